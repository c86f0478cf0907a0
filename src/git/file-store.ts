import { posix } from 'node:path'
import { once } from '../common/cache.js'
import { GitError, quote } from '../common/errors.js'
import type { DirectoryEntries, FileStore, FileTree } from '../fs/file-tree.js'
import { listAncestors } from '../fs/paths.js'
import { buildDirectoryIndex } from './directory-index.js'
import { type GitObject, SUBMODULE_MODE, type TreeEntry } from './objects.js'

type Blobs = readonly (GitObject | undefined)[]

export interface GitFileStoreOptions {
  readonly entries: readonly TreeEntry[]
  /** The entries whose content comes from git. */
  readonly blobEntries: readonly TreeEntry[]
  readonly preloadedBlobs: Blobs
  /** Reads blobs that were not preloaded. */
  readonly readBlobs?: (ids: readonly string[]) => Blobs
  /** Supplies the other entries and the content of submodules, which needs no process and no fetch. */
  readonly workingTree?: FileTree
  /** Ends the error message for a file whose content is not available. */
  readonly missingBlobHint: string
}

/** The files of a commit: a base commit of the checkout, or a fetched source. */
export class GitFileStore implements FileStore {
  private readonly directories: ReadonlyMap<string, DirectoryEntries>
  private readonly submodules: ReadonlySet<string>
  private readonly blobIdsByPath: ReadonlyMap<string, string>
  private readonly contentsById = new Map<string, Buffer>()
  private readonly groupByExtension = once(() =>
    Map.groupBy(this.options.blobEntries, ({ path }) => posix.extname(path))
  )

  constructor(private readonly options: GitFileStoreOptions) {
    const { entries, blobEntries, preloadedBlobs } = options
    this.directories = buildDirectoryIndex(entries)
    this.submodules = new Set(entries.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path))
    this.blobIdsByPath = new Map(blobEntries.map(({ path, id }) => [path, id]))
    this.addBlobs(preloadedBlobs)
  }

  list(directory: string): DirectoryEntries {
    const entries = this.directories.get(directory)
    if (entries) return entries
    const { workingTree } = this.options
    const isInSubmodule = listAncestors(directory).some((path) => this.submodules.has(path))
    return workingTree && isInSubmodule ? workingTree.list(directory) : new Map()
  }

  read(file: string, maxBytes: number): Uint8Array {
    const { workingTree } = this.options
    if (workingTree && !this.blobIdsByPath.has(file)) return workingTree.readBytes(file)
    return this.readBlob(file).subarray(0, maxBytes)
  }

  readLink(link: string): string {
    const { workingTree } = this.options
    if (workingTree && !this.blobIdsByPath.has(link))
      return posix.relative(posix.dirname(link), workingTree.resolve(link).path)
    return this.readBlob(link).toString()
  }

  private addBlobs(blobs: Blobs): void {
    for (const blob of blobs) if (blob) this.contentsById.set(blob.id, blob.content)
  }

  private readBlob(path: string): Buffer {
    const { readBlobs, missingBlobHint } = this.options
    const id = this.blobIdsByPath.get(path) ?? ''
    if (readBlobs && !this.contentsById.has(id)) {
      // One process reads all files with this extension: if one stack reads its description.txt, the others will.
      const similarEntries = this.groupByExtension().get(posix.extname(path)) ?? []
      this.addBlobs(readBlobs(similarEntries.map((entry) => entry.id)))
    }
    const content = this.contentsById.get(id)
    if (content) return content
    throw new GitError(`Cannot read ${quote(path)}: ${missingBlobHint}`)
  }
}
