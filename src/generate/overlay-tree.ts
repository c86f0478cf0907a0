import { posix } from 'node:path'
import { getOrInsertComputed } from '../common/cache.js'
import { type DirectoryEntries, type EntryKind, FileTree } from '../fs/file-tree.js'
import { type FsPath, type ProjectPath, getBaseName, getParentPath, listAncestors } from '../fs/paths.js'

/** Files that exist only in memory. Paths are absolute paths of the underlying tree. */
interface Overlay {
  /** Returns the entries that the files add to `directory`, or undefined if there are none. */
  listEntries(directory: string): DirectoryEntries | undefined
  findContent(file: string): string | undefined
}

/** Creates a tree at `fsRoot` in which the files of `overlay` are added to those of `tree`, or replace them. */
export function applyOverlay(tree: FileTree, overlay: Overlay, fsRoot: FsPath): FileTree {
  return new FileTree(
    {
      list(directory) {
        const addedEntries = overlay.listEntries(directory)
        if (!addedEntries) return tree.list(directory)
        const entries = new Map(tree.list(directory))
        // An existing entry that leads to an added file can be a symlink, and keeps its kind.
        for (const [name, kind] of addedEntries)
          if (kind === 'file' || !entries.has(name)) entries.set(name, kind)
        return entries
      },
      read(file) {
        const content = overlay.findContent(file)
        return content === undefined ? tree.readBytes(file) : Buffer.from(content)
      },
      readLink: (link) => posix.relative(getParentPath(link), tree.resolve(link).path) || '.',
      hasCaseVariant: (path) => tree.resolve(path).kind !== 'missing'
    },
    fsRoot
  )
}

/** Creates a tree at `fsRoot` with the files of `tree`, and with `contents` as added or replaced files. */
export function createOverlayTree(
  tree: FileTree,
  contents: ReadonlyMap<ProjectPath, string>,
  fsRoot: FsPath
): FileTree {
  const entriesByDirectory = new Map<string, Map<string, EntryKind>>()
  for (const file of contents.keys()) {
    for (const path of listAncestors(file).slice(0, -1)) {
      const entries = getOrInsertComputed(
        entriesByDirectory,
        getParentPath(path),
        () => new Map<string, EntryKind>()
      )
      entries.set(getBaseName(path), path === file ? 'file' : 'directory')
    }
  }
  const overlay: Overlay = {
    listEntries: (directory) => entriesByDirectory.get(directory),
    findContent: (file) => contents.get(file)
  }
  return applyOverlay(tree, overlay, fsRoot)
}
