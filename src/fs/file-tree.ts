import { isAbsolute } from 'node:path'
import { EMPTY_ARRAY } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import { ConfigError, Problem, quote } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { decodeText, normalizeUnicode } from '../common/text.js'
import {
  type FsPath,
  ROOT,
  fromFsPath,
  getBaseName,
  getParentPath,
  joinPath,
  resolvePath,
  toForwardSlashes
} from './paths.js'

export type EntryKind = 'file' | 'directory' | 'symlink' | 'other'

/** A directory's entries by name, in no particular order. */
export type DirectoryEntries = ReadonlyMap<string, EntryKind>

/** The storage behind a `FileTree`, such as a disk or a commit. It only receives paths that it has listed. */
export interface FileStore {
  list(directory: string): DirectoryEntries
  /** Returns at most `maxBytes` bytes. They are valid only until the next call. */
  read(file: string, maxBytes: number): Uint8Array
  readLink(link: string): string
  /** Returns true if `path`, which differs from a listed entry only in letter case, opens that entry. */
  hasCaseVariant?(path: string): boolean
  /** Announces that `directories` will be read in this order, with their files that match `namePattern`. */
  readAhead?(directories: readonly string[], namePattern: RegExp): void
}

export interface ResolvedPath {
  /** The target, spelled as stored. Segments from the first missing one on are spelled as requested. */
  readonly path: string
  readonly kind: Exclude<EntryKind, 'symlink'> | 'missing'
  /** The symlinks that were followed. */
  readonly links: readonly string[]
}

/** A path resolves outside the tree or into `.git`. Untrusted configuration must not read either. */
export class PathOutsideRootError extends Problem {}

const MAX_LINK_DEPTH = 40
/** Up to this many entries, scanning a directory for a name costs less than retaining an index of it. */
const MAX_SCANNED_ENTRIES = 16
export const NO_ENTRIES: DirectoryEntries = new Map()
const RESOLVED_ROOT: ResolvedPath = { path: ROOT, kind: 'directory', links: [] }

const foldName = (name: string): string => normalizeUnicode(name).toLowerCase()

const isGitDirectoryName = (name: string): boolean => name.length === 4 && name.toLowerCase() === '.git'

/** Read-only, cached access to a directory tree. It follows symlinks, but never out of the tree. */
export class FileTree {
  /** The root in the file system, with `/` as the separator. */
  readonly fsRoot: string
  /** Keyed by stored path, so no key contains a symlink. */
  private readonly entriesByDirectory = new Map<string, DirectoryEntries>()
  private readonly resolvedPaths = new Map<string, ResolvedPath>([[ROOT, RESOLVED_ROOT]])
  private readonly linkTargets = new Map<string, ResolvedPath>()
  private readonly foldedNamesByDirectory = new Map<string, Map<string, string[]>>()
  private readonly derivedValues = new Map<symbol, unknown>()

  constructor(
    private readonly store: FileStore,
    fsRoot: FsPath
  ) {
    this.fsRoot = toForwardSlashes(fsRoot)
  }

  toFsPath(path: string): string {
    return path === ROOT ? this.fsRoot : this.fsRoot.replace(/\/$/, '') + path
  }

  /** Returns the value that the first call with `key` created. For caches that are valid as long as this tree. */
  getDerived<T>(key: symbol, create: () => T): T {
    return getOrInsertComputed(this.derivedValues, key, create) as T
  }

  /** Returns the tree whose root is `directory`. Its paths and symlinks cannot leave `directory`. */
  createSubtree(directory: string): FileTree {
    if (directory === ROOT) return this
    const { store } = this
    const toOuterPath = (path: string): string => (path === ROOT ? directory : directory + path)
    const subtreeStore: FileStore = {
      list: (path) => this.list(toOuterPath(path)),
      read: (path, maxBytes) => store.read(directory + path, maxBytes),
      readLink: (path) => store.readLink(directory + path),
      hasCaseVariant: (path) => store.hasCaseVariant?.(directory + path) ?? false,
      readAhead: (paths, namePattern) => store.readAhead?.(paths.map(toOuterPath), namePattern)
    }
    return new FileTree(subtreeStore, this.toFsPath(directory))
  }

  /** Resolves `rawPath` as a program running in `directory` does: an absolute path is a file system path. */
  resolveProgramPath(directory: string, rawPath: string): string | undefined {
    return isAbsolute(rawPath) ? fromFsPath(this.fsRoot, rawPath) : resolvePath(directory, rawPath)
  }

  /** Returns no entries unless `path` resolves to a directory. */
  list(path: string): DirectoryEntries {
    const cached = this.entriesByDirectory.get(path)
    if (cached) return cached
    if (this.findListedKind(path) === 'directory') return this.listStoredDirectory(path)
    const resolved = this.resolve(path)
    return resolved.kind === 'directory' ? this.listStoredDirectory(resolved.path) : NO_ENTRIES
  }

  /** See `FileStore.readAhead`. It changes no result. `directories` must contain no symlink. */
  readAhead(directories: readonly string[], namePattern: RegExp): void {
    this.store.readAhead?.(directories, namePattern)
  }

  /** @throws PathOutsideRootError */
  resolve(path: string): ResolvedPath {
    const resolved = this.findResolvedPath(path)
    if (resolved) return resolved
    return this.findListedKind(path) === 'file'
      ? { path, kind: 'file', links: EMPTY_ARRAY }
      : this.resolveUncached(path)
  }

  readBytes(path: string): Uint8Array {
    return new Uint8Array(this.readTransientBytes(path))
  }

  readText(path: string): string {
    return decodeText(this.readTransientBytes(path))
  }

  /** A directory that has been listed needs no cache entry, because its path is a stored one. */
  private findResolvedPath(path: string): ResolvedPath | undefined {
    if (this.entriesByDirectory.has(path)) return { path, kind: 'directory', links: EMPTY_ARRAY }
    return this.resolvedPaths.get(path)
  }

  /** A fast path for directory walks, which avoids caching a `ResolvedPath` for every entry. */
  private findListedKind(path: string): EntryKind | undefined {
    const name = getBaseName(path)
    return isGitDirectoryName(name) ? undefined : this.entriesByDirectory.get(getParentPath(path))?.get(name)
  }

  private readTransientBytes(path: string): Uint8Array {
    const storedPath = this.findListedKind(path) === 'file' ? path : this.resolveFile(path)
    const limit = LIMITS.configurationFile
    const bytes = this.store.read(storedPath, limit.max + 1)
    if (bytes.length > limit.max) throw new LimitExceededError(quote(path), limit, { file: path })
    return bytes
  }

  private resolveFile(path: string): string {
    const resolved = this.resolve(path)
    if (resolved.kind === 'file') return resolved.path
    const reason = resolved.kind === 'missing' ? 'does not exist' : 'is not a regular file'
    throw new ConfigError(`${quote(path)} ${reason}. Correct the path, or add the file.`)
  }

  private listStoredDirectory(directory: string): DirectoryEntries {
    let entries = this.entriesByDirectory.get(directory)
    if (!entries) {
      entries = this.store.list(directory)
      this.entriesByDirectory.set(directory, entries)
    }
    return entries
  }

  /** Iterates from the nearest cached ancestor, so that a path of any length needs no recursion. */
  private resolveUncached(path: string): ResolvedPath {
    let end = path.length
    let resolved: ResolvedPath | undefined
    while (!resolved) {
      end = path.lastIndexOf('/', end - 1)
      resolved = end <= 0 ? RESOLVED_ROOT : this.findResolvedPath(path.slice(0, end))
    }
    while (end < path.length) {
      if (resolved.kind !== 'directory') {
        return { ...resolved, path: resolved.path + path.slice(end), kind: 'missing' }
      }
      const start = end + 1
      end = path.indexOf('/', start)
      if (end < 0) end = path.length
      resolved = this.resolveSegment(resolved, path.slice(start, end), 0)
      this.resolvedPaths.set(path.slice(0, end), resolved)
    }
    return resolved
  }

  private resolveSegment(directory: ResolvedPath, segment: string, linkDepth: number): ResolvedPath {
    if (isGitDirectoryName(segment)) {
      const path = quote(joinPath(directory.path, segment))
      throw new PathOutsideRootError(`Cannot read ${path}: a .git directory is outside the project.`)
    }
    const entries = this.listStoredDirectory(directory.path)
    const name = entries.has(segment) ? segment : (this.findStoredName(directory.path, segment) ?? segment)
    const path = joinPath(directory.path, name)
    const kind = entries.get(name) ?? 'missing'
    if (kind !== 'symlink') return { path, kind, links: directory.links }
    const target =
      linkDepth < MAX_LINK_DEPTH
        ? getOrInsertComputed(this.linkTargets, path, () => this.resolveLink(path, linkDepth + 1))
        : ({ path, kind: 'missing', links: [] } as const)
    return { ...target, links: [...new Set([...directory.links, path, ...target.links])] }
  }

  private resolveLink(link: string, linkDepth: number): ResolvedPath {
    const rawTarget = toForwardSlashes(this.store.readLink(link))
    const target = isAbsolute(rawTarget) ? fromFsPath(this.fsRoot, rawTarget) : rawTarget
    let resolved = isAbsolute(rawTarget) ? RESOLVED_ROOT : { ...RESOLVED_ROOT, path: getParentPath(link) }
    // Segments are resolved one at a time, because `..` after a symlink is the parent of the symlink's target.
    for (const segment of (target ?? '..').split('/')) {
      if (segment === '' || segment === '.') continue
      if (segment === '..' && resolved.path === ROOT) {
        const hint = 'Link to a file in the project, or replace the symlink with a copy.'
        throw new PathOutsideRootError(`The symlink ${quote(link)} points outside the project. ${hint}`)
      }
      if (segment === '..') resolved = { ...resolved, path: getParentPath(resolved.path) }
      else if (resolved.kind === 'directory') resolved = this.resolveSegment(resolved, segment, linkDepth)
      else resolved = { ...resolved, path: joinPath(resolved.path, segment), kind: 'missing' }
    }
    return resolved
  }

  private listNameVariants(directory: string, foldedName: string): readonly string[] {
    const entries = this.listStoredDirectory(directory)
    if (entries.size <= MAX_SCANNED_ENTRIES)
      return [...entries.keys()].filter((name) => foldName(name) === foldedName)
    const foldedNames = getOrInsertComputed(this.foldedNamesByDirectory, directory, () =>
      Map.groupBy(entries.keys(), foldName)
    )
    return foldedNames.get(foldedName) ?? []
  }

  /** Finds the entry that differs from `name` in Unicode normalization or, on a case-insensitive disk, in case. */
  private findStoredName(directory: string, name: string): string | undefined {
    const variants = this.listNameVariants(directory, foldName(name))
    if (variants.length === 0) return undefined
    const equivalent = variants.find((variant) => normalizeUnicode(variant) === normalizeUnicode(name))
    return equivalent ?? (this.store.hasCaseVariant?.(joinPath(directory, name)) ? variants[0] : undefined)
  }
}
