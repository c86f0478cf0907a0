import { getOrInsertComputed } from '../common/cache.js'
import type { DirectoryEntries, EntryKind } from '../fs/file-tree.js'
import { ROOT, getBaseName, getParentPath } from '../fs/paths.js'
import { SUBMODULE_MODE, SYMLINK_MODE, type TreeEntry } from './objects.js'

function getEntryKind(mode: string): EntryKind {
  if (mode === SUBMODULE_MODE) return 'directory'
  return mode === SYMLINK_MODE ? 'symlink' : 'file'
}

/** Returns the directories that contain `entries`, by path. A submodule is an entry without a listing. */
export function buildDirectoryIndex(entries: Iterable<TreeEntry>): Map<string, DirectoryEntries> {
  const directories = new Map<string, Map<string, EntryKind>>()
  const addEntry = (path: string, kind: EntryKind): void => {
    const siblings = getOrInsertComputed(directories, getParentPath(path), (directory) => {
      if (directory !== ROOT) addEntry(directory, 'directory')
      return new Map<string, EntryKind>()
    })
    siblings.set(getBaseName(path), kind)
  }
  for (const { path, mode } of entries) addEntry(path, getEntryKind(mode))
  return directories
}
