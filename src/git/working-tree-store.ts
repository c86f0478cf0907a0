import { getOrInsertComputed } from '../common/cache.js'
import { FatalError, quote } from '../common/errors.js'
import type { DiskFileStore } from '../fs/disk.js'
import type { DirectoryEntries, EntryKind, FileStore } from '../fs/file-tree.js'
import { joinPath } from '../fs/paths.js'
import { buildDirectoryIndex } from './directory-index.js'
import { type IndexEntry, SYMLINK_MODE } from './objects.js'

const MAX_SYMLINK_LENGTH = 4096

/** The files on disk, plus the entries that a sparse checkout omits, with text files restored to symlinks. */
export class WorkingTreeStore implements FileStore {
  private readonly skippedDirectories: ReadonlyMap<string, DirectoryEntries>
  private readonly trackedSymlinks: ReadonlySet<string>
  private readonly hiddenPaths = new Set<string>()
  private readonly textSymlinks = new Set<string>()
  private readonly directories = new Map<string, DirectoryEntries>()

  /** `hasTextSymlinks` is true if git writes a symlink as a file that contains its target. */
  constructor(
    private readonly disk: DiskFileStore,
    index: readonly IndexEntry[],
    hasTextSymlinks: boolean
  ) {
    this.skippedDirectories = buildDirectoryIndex(index.filter(({ isSkipped }) => isSkipped))
    const symlinks = hasTextSymlinks ? index.filter(({ mode }) => mode === SYMLINK_MODE) : []
    this.trackedSymlinks = new Set(symlinks.map(({ path }) => path))
  }

  list(directory: string): DirectoryEntries {
    return getOrInsertComputed(this.directories, directory, () => {
      const entries = new Map<string, EntryKind>(
        this.hiddenPaths.has(directory) ? [] : this.disk.list(directory)
      )
      for (const [name, kind] of entries) {
        const path = joinPath(directory, name)
        if (kind !== 'file' || !this.trackedSymlinks.has(path)) continue
        entries.set(name, 'symlink')
        this.textSymlinks.add(path)
      }
      for (const [name, kind] of this.skippedDirectories.get(directory) ?? []) {
        if (entries.has(name)) continue
        entries.set(name, kind)
        this.hiddenPaths.add(joinPath(directory, name))
      }
      return entries
    })
  }

  read(file: string, maxBytes: number): Uint8Array {
    this.assertCheckedOut(file)
    return this.disk.read(file, maxBytes)
  }

  readLink(link: string): string {
    this.assertCheckedOut(link)
    if (!this.textSymlinks.has(link)) return this.disk.readLink(link)
    return Buffer.from(this.disk.read(link, MAX_SYMLINK_LENGTH)).toString()
  }

  hasCaseVariant(path: string): boolean {
    return this.disk.hasCaseVariant(path)
  }

  private assertCheckedOut(path: string): void {
    if (!this.hiddenPaths.has(path)) return
    const hint = 'Add its directory to "sparse-checkout", or check out the whole repository.'
    throw new FatalError(`${quote(path)} is needed, but the sparse checkout hides it. ${hint}`)
  }
}
