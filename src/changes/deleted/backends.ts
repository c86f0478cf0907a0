// A removed stack whose state another directory uses has moved there, whatever its code looks like.
import { type RepositoryPath, getBaseName, getParentPath, toRepositoryPath } from '../../fs/paths.js'
import { createStateResolver } from '../../inputs/analyzers/terraform-state.js'
import type { Stack } from '../../project/model.js'
import { listFileNames } from './directories.js'
import { isRootModuleFile } from './file-kinds.js'
import type { RemovalContext } from './model.js'

/** A root module need not be a stack. It can also be below a .tmskip, in a dot directory or outside the project. */
async function listCodeDirectories({
  project,
  layout,
  changeSet,
  snapshot
}: RemovalContext): Promise<Set<RepositoryPath>> {
  const trackedFiles = await changeSet.baseContext.history.repository.listIndex()
  const files = [
    ...trackedFiles.filter(({ isSkipped }) => !isSkipped),
    ...snapshot.files.filter(({ status }) => status !== 'deleted')
  ]
  return new Set([
    // These include the directories of submodules, and those that a sparse checkout hides.
    ...project.directoryPaths
      .filter((path) => listFileNames(project.tree, path).some(isRootModuleFile))
      .map((path) => toRepositoryPath(path, layout.prefix)),
    ...files.filter(({ path }) => isRootModuleFile(getBaseName(path))).map(({ path }) => getParentPath(path))
  ])
}

/** Maps each complete backend address in the working tree to a directory that uses it. */
async function indexBackends(context: RemovalContext): Promise<Map<string, RepositoryPath>> {
  const { project, analysis, layout } = context
  const resolver = analysis.getShared(createStateResolver)
  const directoriesByKey = new Map<string, RepositoryPath>()
  const stacksByDirectory = new Map(
    project.stacks.map((stack) => [toRepositoryPath(stack.path, layout.prefix), stack])
  )
  for (const directory of (await listCodeDirectories(context)).union(stacksByDirectory)) {
    for (const key of resolver.listBackendKeys(stacksByDirectory.get(directory) ?? directory))
      directoriesByKey.set(key, directory)
  }
  return directoriesByKey
}

/** Maps each of `baseStacks` to the directories that still use its backend address. */
export async function findBackendUsers(
  context: RemovalContext,
  baseStacks: readonly Stack[]
): Promise<Map<Stack, RepositoryPath[]>> {
  const baseResolver = context.baseAnalysis.getShared(createStateResolver)
  const backends = baseStacks.map((stack) => ({ stack, keys: baseResolver.listBackendKeys(stack) }))
  if (backends.every(({ keys }) => keys.length === 0)) return new Map()
  const directoriesByKey = await indexBackends(context)
  return new Map(
    backends.map(({ stack, keys }) => [
      stack,
      [...new Set(keys.flatMap((key) => directoriesByKey.get(key) ?? []))]
    ])
  )
}
