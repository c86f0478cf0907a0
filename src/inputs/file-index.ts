// Matches path specs with a list of files: the changed files for change detection, all files for the hash.
import { getOrInsertComputed, memoize, once } from '../common/cache.js'
import { normalizeUnicode } from '../common/text.js'
import { PathOutsideRootError, type FileTree } from '../fs/file-tree.js'
import {
  type BoundedPathSpec,
  type GlobSpec,
  canMatchBelow,
  getSpecKey,
  resolveInside
} from '../fs/path-spec.js'
import {
  ROOT,
  type RepositoryPath,
  createInheritedLookup,
  getBaseName,
  getParentPath,
  joinPath
} from '../fs/paths.js'
import type { Stack } from '../project/model.js'
import type { AnalysisContext } from './model.js'
import { createStackOwnership } from './ownership.js'
import { type SymlinkResolver, createSymlinkResolver } from './symlinks.js'
import { TrigramIndex } from './trigram-index.js'

export interface RepositoryFile {
  readonly path: RepositoryPath
  readonly isSubmodule: boolean
  /** True for the evaluated value of a generated file. No stack owns it. */
  readonly isGenerated?: boolean | undefined
}

export interface IndexedFile extends RepositoryFile {
  /** The position in the list that the `FileIndex` was created from. */
  readonly index: number
  /** `path` in NFC, with its directory in the letter case that the disk has. */
  readonly key: RepositoryPath
}

/** Sorted by `index`, without duplicates. Lists are shared, so equal identity implies equal content. */
export type FileList = readonly IndexedFile[]

export const NO_FILES: FileList = []

/** After this many tests of patterns for each file, building a trigram index costs less than more scans. */
const MAX_SCANS_PER_FILE = 8

/** Returns the union of `lists`. The result is one of them if all others are empty or identical to it. */
export function mergeFileLists(lists: readonly FileList[]): FileList {
  if (lists.length < 2) return lists[0] ?? NO_FILES
  const nonEmptyLists = lists.filter((list) => list.length > 0)
  const [firstList = NO_FILES] = nonEmptyLists
  if (nonEmptyLists.every((list) => list === firstList)) return firstList
  return [...new Set([...new Set(nonEmptyLists)].flat())].sort((left, right) => left.index - right.index)
}

/** Returns the elements of `shortList` that are in `longList`, in a time that depends mainly on `shortList`. */
export function intersectFileLists(shortList: FileList, longList: FileList): FileList {
  if (shortList.length > longList.length) return intersectFileLists(longList, shortList)
  return shortList.filter((file) => {
    let start = 0
    for (let end = longList.length; start < end;) {
      const middle = (start + end) >>> 1
      if ((longList[middle]?.index ?? 0) < file.index) start = middle + 1
      else end = middle
    }
    return longList[start] === file
  })
}

/** Returns the message of the error for a `path` that leaves `tree`. It identifies the last symlink. */
function findExitMessage(tree: FileTree, path: RepositoryPath): string | undefined {
  try {
    tree.resolve(path)
    return undefined
  } catch (error) {
    if (error instanceof PathOutsideRootError) return error.message
    throw error
  }
}

/** An index of files in which no lookup scans the whole list. Results are memoized. */
export class FileIndex {
  private readonly tree: FileTree
  private readonly symlinks: SymlinkResolver
  private readonly filesByKey = new Map<RepositoryPath, FileList>()
  private readonly filesByOwner = new Map<Stack, IndexedFile[]>()
  private readonly descendantsByDirectory = new Map<RepositoryPath, IndexedFile[]>()
  private readonly childrenByDirectory = new Map<RepositoryPath, IndexedFile[]>()
  private readonly matchesBySpec = new Map<string, FileList>()
  private scanCount = 0
  private readonly listAncestorFiles = createInheritedLookup(
    (directory) => this.filesByKey.get(directory) ?? NO_FILES
  )
  private readonly getTrigramIndex = once(() => new TrigramIndex(this.files, ({ key }) => key))
  private readonly listSubmodules = once(() => this.files.filter(({ isSubmodule }) => isSubmodule))
  /** A path outside the repository never changes, but a symlink that leads there can. */
  private readonly groupFilesByExit = once(() =>
    Map.groupBy(this.files, ({ path }) => findExitMessage(this.tree, path))
  )

  constructor(
    readonly files: FileList,
    private readonly context: AnalysisContext
  ) {
    this.tree = context.repository.tree
    this.symlinks = context.getShared(createSymlinkResolver)
    const ownership = context.getShared(createStackOwnership)
    const listAncestorLists = createInheritedLookup((directory) => [
      getOrInsertComputed(this.descendantsByDirectory, directory, () => [])
    ])
    for (const file of this.files) {
      const directory = getParentPath(file.key)
      this.filesByKey.set(file.key, this.filesByKey.get(file.key)?.concat(file) ?? [file])
      getOrInsertComputed(this.childrenByDirectory, directory, () => []).push(file)
      for (const list of listAncestorLists(directory)) list.push(file)
      for (const owner of file.isGenerated ? [] : ownership.listOwners(file.key)) {
        getOrInsertComputed(this.filesByOwner, owner, () => []).push(file)
      }
    }
  }

  /** Returns an index of the files that satisfy `predicate`. Both indexes share their `IndexedFile` objects. */
  filterFiles(predicate: (file: IndexedFile) => boolean): FileIndex {
    const files = this.files.filter(predicate)
    return files.length === this.files.length ? this : new FileIndex(files, this.context)
  }

  listOwnedFiles(stack: Stack): FileList {
    return this.filesByOwner.get(stack) ?? NO_FILES
  }

  /** Returns the files that `stack` owns, and the entries at or above its `directory`. */
  matchStackDirectory(stack: Stack, directory: RepositoryPath): FileList {
    const containers = this.listFilesAtOrAbove(directory)
    const ownedFiles = this.listOwnedFiles(stack)
    return containers.length === 0 ? ownedFiles : mergeFileLists([containers, ownedFiles])
  }

  /** Returns the entries at `path` or above it. An entry above it is a submodule, or is or was a symlink. */
  private listFilesAtOrAbove(path: RepositoryPath): FileList {
    const key = normalizeUnicode(path)
    const files = this.filesByKey.get(key) ?? NO_FILES
    const ancestors = this.listAncestorFiles(getParentPath(key))
    return ancestors.length === 0 ? files : ancestors.toReversed().concat(files)
  }

  /** Returns the files that `spec` matches, directly or through symlinks. */
  matchSpec(spec: BoundedPathSpec): FileList {
    if (this.files.length === 0) return NO_FILES
    // Most specs need one lookup, which costs less than a cache key.
    const needsScan = spec.kind === 'glob' && this.descendantsByDirectory.has(normalizeUnicode(spec.path))
    if (!needsScan && this.symlinks.isDirect(spec)) return this.matchDirectly(spec)
    return getOrInsertComputed(this.matchesBySpec, getSpecKey(spec), () => {
      const specs = this.symlinks.expandSpec(spec)
      return mergeFileLists(
        specs.flatMap((expanded) => [this.matchDirectly(expanded), this.matchExit(expanded)])
      )
    })
  }

  private matchDirectly(spec: BoundedPathSpec): FileList {
    const entries = this.listFilesAtOrAbove(spec.path)
    const descendants = spec.kind !== 'file' && this.descendantsByDirectory.get(normalizeUnicode(spec.path))
    if (!descendants) return entries
    return mergeFileLists(
      spec.kind === 'glob' ? [entries, ...this.matchPattern(spec, descendants)] : [entries, descendants]
    )
  }

  /** Returns the symlinks that leave the repository through the same symlink as the path of `spec`. */
  private matchExit({ path }: BoundedPathSpec): FileList {
    const exitMessage = findExitMessage(this.tree, path)
    return exitMessage === undefined ? NO_FILES : (this.groupFilesByExit().get(exitMessage) ?? NO_FILES)
  }

  private matchPattern({ path, pattern }: GlobSpec, descendants: FileList): FileList[] {
    const directory = normalizeUnicode(path)
    const prefix = directory === ROOT ? ROOT : `${directory}/`
    let candidates = pattern.depth === 1 ? (this.childrenByDirectory.get(directory) ?? NO_FILES) : descendants
    if (this.scanCount > MAX_SCANS_PER_FILE * this.files.length) {
      const preselected = this.getTrigramIndex().listCandidates(pattern.literals)
      if (preselected.length < candidates.length) candidates = preselected
    }
    this.scanCount += candidates.length
    const selectFiles = (files: FileList, test: (relativePath: string) => boolean): FileList =>
      files.filter(({ key }) => key.startsWith(prefix) && test(key.slice(prefix.length)))
    return [
      selectFiles(candidates, (relativePath) => pattern.matches(relativePath)),
      // Git reports a submodule as one entry, and not the files in it.
      selectFiles(this.listSubmodules(), (relativePath) => canMatchBelow(pattern, relativePath))
    ]
  }
}

/** Creates the index of `files`, which must be sorted by path. */
export function createFileIndex(files: readonly RepositoryFile[], context: AnalysisContext): FileIndex {
  // On a case-insensitive disk, git's `App/` can be the disk's `app/`.
  const getDiskDirectory = memoize((directory: RepositoryPath) => {
    const resolved = resolveInside(context.repository.tree, directory)
    return resolved?.links.length === 0 ? resolved.path : directory
  })
  const indexedFiles = files.map(({ path, isSubmodule, isGenerated }, index) => {
    const key = normalizeUnicode(joinPath(getDiskDirectory(getParentPath(path)), getBaseName(path)))
    return { path, isSubmodule, isGenerated, index, key }
  })
  return new FileIndex(indexedFiles, context)
}
