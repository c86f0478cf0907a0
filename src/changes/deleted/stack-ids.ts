import { type FileTree, PathOutsideRootError } from '../../fs/file-tree.js'
import { type RepositoryPath, getBaseName, getParentPath } from '../../fs/paths.js'
import { isTerramateFile } from '../../project/config-loader.js'

/** Does not parse: a skipped file need not be valid, and a false match only prevents a destroy. */
function findStackId(text: string): string | undefined {
  const start = text.search(/\bstack\s*\{/)
  return start < 0 ? undefined : /\bid\s*=\s*"([\w-]+)"/.exec(text.slice(start))?.[1]
}

/**
 * Maps each stack id in the Terramate files among `paths`, in lower case, to its directory. This also finds stacks
 * that no project contains: below a .tmskip, in a dot directory, or outside the project root.
 */
export function indexStackIds(tree: FileTree, paths: readonly RepositoryPath[]): Map<string, RepositoryPath> {
  const directoriesById = new Map<string, RepositoryPath>()
  for (const path of paths) {
    if (!isTerramateFile(getBaseName(path))) continue
    try {
      const id = tree.resolve(path).kind === 'file' && findStackId(tree.readText(path))
      if (id) directoriesById.set(id.toLowerCase(), getParentPath(path))
    } catch (error) {
      if (!(error instanceof PathOutsideRootError)) throw error
    }
  }
  return directoriesById
}
