// Project and repository paths are normalized, start with `/`, and use `/` on every operating system.
import { posix, relative, sep } from 'node:path'
import { normalizeUnicode } from '../common/text.js'

declare const PATH_KIND: unique symbol

/** A plain string converts to any kind of path, but one kind never converts to another. */
type Path<Kind extends string> = string & { readonly [PATH_KIND]?: Kind }

/** A normalized path from the project root, such as `/` or `/stacks/app`. */
export type ProjectPath = Path<'project'>

/** A normalized path from git's top level. It equals the `ProjectPath` unless the `root` option is set. */
export type RepositoryPath = Path<'repository'>

/** An absolute path in the file system. */
export type FsPath = Path<'fs'>

export const ROOT = '/'

export const joinPath = (directory: string, name: string): string =>
  directory === ROOT ? `/${name}` : `${directory}/${name}`

/** The parent of the root is the root. */
export const getParentPath = (path: string): string => path.slice(0, path.lastIndexOf('/')) || ROOT

export const getBaseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** Returns true if `path` is `directory` or one of its descendants. */
export const isWithin = (path: string, directory: string): boolean =>
  directory === ROOT ||
  (path.startsWith(directory) && (path.length === directory.length || path[directory.length] === '/'))

/** Returns `path` followed by its ancestors, ending with the root. */
export function listAncestors(path: string): string[] {
  const paths = [path]
  for (let ancestor = path; ancestor !== ROOT;) {
    ancestor = getParentPath(ancestor)
    paths.push(ancestor)
  }
  return paths
}

/**
 * Returns a function that lists the items of a directory followed by those of its ancestors, nearest first.
 * `listLocalItems` is called at most once for each directory.
 */
export function createInheritedLookup<T>(
  listLocalItems: (directory: string) => readonly T[]
): (path: string) => readonly T[] {
  const cache = new Map<string, readonly T[]>()
  return (path) => {
    const cachedItems = cache.get(path)
    if (cachedItems) return cachedItems
    const uncachedDirectories: string[] = []
    let ancestor = path
    for (; !cache.has(ancestor); ancestor = getParentPath(ancestor)) {
      uncachedDirectories.push(ancestor)
      if (ancestor === ROOT) break
    }
    return uncachedDirectories.reduceRight(
      (inheritedItems, directory) => {
        const localItems = listLocalItems(directory)
        const items = localItems.length > 0 ? localItems.concat(inheritedItems) : inheritedItems
        cache.set(directory, items)
        return items
      },
      cache.get(ancestor) ?? []
    )
  }
}

/** Consecutive segments other than the empty one, `.` and `..`. The count bounds the backtracking stack. */
const NAMED_SEGMENTS = /(?!\.\.?(?:\/|$))[^/]+(?:\/(?!\.\.?(?:\/|$))[^/]+){0,100}/y

/** Resolves `rawPath` from `directory`, or from the root if it starts with `/`. Undefined if it leaves the root. */
export function resolvePath(directory: string, rawPath: string): string | undefined {
  let path = rawPath.startsWith('/') ? ROOT : directory
  for (let start = 0; start < rawPath.length;) {
    NAMED_SEGMENTS.lastIndex = start
    if (NAMED_SEGMENTS.test(rawPath)) {
      path = joinPath(path, rawPath.slice(start, NAMED_SEGMENTS.lastIndex))
      start = NAMED_SEGMENTS.lastIndex + 1
    } else if (rawPath.startsWith('..', start)) {
      if (path === ROOT) return undefined
      path = getParentPath(path)
      start += '../'.length
    } else {
      start++
    }
  }
  return path
}

/** Returns the relative path from the directory `from` to `to`, or `.` if they are equal. */
export function getRelativePath(from: string, to: string): string {
  let commonAncestor = from
  let parentSegments = ''
  while (!isWithin(to, commonAncestor)) {
    commonAncestor = getParentPath(commonAncestor)
    parentSegments += '../'
  }
  const childSegments = to.slice(commonAncestor === ROOT ? 1 : commonAncestor.length + 1)
  return childSegments ? parentSegments + childSegments : parentSegments.slice(0, -1) || '.'
}

/** `prefix` is the project root in the repository. */
export function toRepositoryPath(path: ProjectPath, prefix: RepositoryPath): RepositoryPath {
  if (prefix === ROOT) return path as string
  return path === ROOT ? prefix : prefix + path
}

/** The inverse of `toRepositoryPath`. The result for a path outside the project starts with `/..`. */
export function toProjectPath(path: RepositoryPath, prefix: RepositoryPath): ProjectPath {
  if (prefix === ROOT) return path as string
  const relativePath = isWithin(path, prefix)
    ? getRelativePath(prefix, path)
    : getRelativePath(normalizeUnicode(prefix), normalizeUnicode(path))
  return relativePath === '.' ? ROOT : `/${relativePath}`
}

/** Returns true if `path`, a result of `toProjectPath`, is outside the project. */
export const isOutsideProject = (path: ProjectPath): boolean => isWithin(path, '/..')

/** Unlike `toForwardSlashes`, converts on every system, because `rawPath` can have been written on Windows. */
export const replaceBackslashes = (rawPath: string): string =>
  rawPath.includes('\\') ? rawPath.replaceAll('\\', '/') : rawPath

export const toForwardSlashes = (fsPath: string): string => fsPath.replaceAll(sep, '/')

/** Returns the relative path from `from` to `to` with `/` as the separator, or `.` if they are equal. */
export const getRelativeFsPath = (from: FsPath, to: FsPath): string =>
  toForwardSlashes(relative(from, to)) || '.'

/** Converts `fsPath` to a path whose root is `fsRoot`. Undefined if it is outside `fsRoot`. */
export function fromFsPath(fsRoot: FsPath, fsPath: FsPath): string | undefined {
  if (isWithin(fsPath, fsRoot) && !/\.\.|\\/.test(fsPath))
    return resolvePath(ROOT, fsPath.slice(fsRoot.length))
  let relativePath = getRelativeFsPath(fsRoot, fsPath)
  // HCL converts every string to NFC, including a path built from an `fsRoot` in NFD.
  if (relativePath.startsWith('..')) {
    relativePath = getRelativeFsPath(normalizeUnicode(fsRoot), normalizeUnicode(fsPath))
  }
  const isOnOtherDrive = sep !== posix.sep && /^([a-z]:|\/)/i.test(relativePath)
  return isOnOtherDrive ? undefined : resolvePath(ROOT, relativePath)
}
