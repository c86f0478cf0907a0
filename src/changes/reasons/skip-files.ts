import { normalizeUnicode } from '../../common/text.js'
import { resolveInside } from '../../fs/path-spec.js'
import { type RepositoryPath, createInheritedLookup, getBaseName, getParentPath } from '../../fs/paths.js'
import type { FileTree } from '../../fs/file-tree.js'
import { type FileIndex, type FileList, NO_FILES, mergeFileLists } from '../../inputs/file-index.js'
import { SKIP_FILE } from '../../project/config-loader.js'

/** Returns a lookup of the `.tmskip` files that the change removed at or above a directory. */
export function createRemovedSkipFileLookup(
  changedFiles: FileIndex,
  tree: FileTree
): (directory: RepositoryPath) => FileList {
  const isRemoved = (directory: RepositoryPath): boolean =>
    !resolveInside(tree, directory) || !tree.list(directory).has(SKIP_FILE)
  const removedFiles = changedFiles.files.filter(
    ({ path, key }) =>
      key.endsWith(SKIP_FILE) && getBaseName(key) === SKIP_FILE && isRemoved(getParentPath(path))
  )
  if (removedFiles.length === 0) return () => NO_FILES
  const filesByDirectory = Map.groupBy(removedFiles, ({ key }) => getParentPath(key))
  const listInherited = createInheritedLookup((directory) => [filesByDirectory.get(directory) ?? NO_FILES])
  return (directory) => mergeFileLists(listInherited(normalizeUnicode(directory)))
}
