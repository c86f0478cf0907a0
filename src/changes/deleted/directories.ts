// Queries about the directory of a stack that a change removed.
import { PathOutsideRootError, type FileTree } from '../../fs/file-tree.js'
import { type ProjectPath, joinPath } from '../../fs/paths.js'
import type { Project, Stack } from '../../project/model.js'
import { isRootModuleFile } from './file-kinds.js'

/** Returns the names of the entries directly in `directory` that are not directories. */
export function listFileNames(tree: FileTree, directory: string): string[] {
  try {
    return [...tree.list(directory)].filter(([, kind]) => kind !== 'directory').map(([name]) => name)
  } catch (error) {
    // A symlink to a directory outside the project has replaced `directory`. It may lead to the stack's code.
    if (error instanceof PathOutsideRootError) return ['']
    throw error
  }
}

/** Returns the directories below `stack` that belong to it: no nested stack, and no dot directory. */
export function listOwnSubdirectories(project: Project, stack: Stack): ProjectPath[] {
  const directories = [stack.path]
  for (const directory of directories) {
    for (const [name, kind] of project.tree.list(directory)) {
      const path = joinPath(directory, name)
      if (kind === 'directory' && !name.startsWith('.') && !project.findStack(path)) directories.push(path)
    }
  }
  return directories.slice(1)
}

/**
 * A stack without code in its own directory runs the units or root modules below it. Returns their files that
 * `workingTree` still has.
 */
export function listRemainingUnitFiles(
  baseProject: Project,
  stack: Stack,
  workingTree: FileTree
): ProjectPath[] {
  if (listFileNames(baseProject.tree, stack.path).some(isRootModuleFile)) return []
  return listOwnSubdirectories(baseProject, stack).flatMap((directory) =>
    listFileNames(workingTree, directory)
      .filter(isRootModuleFile)
      .map((name) => joinPath(directory, name))
  )
}
