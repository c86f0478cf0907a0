// Git reports a submodule as one changed path, so the stacks inside it need their own checks.
import { GitError, Problem, formatTruncatedList, isRecoverable, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { sortUnique } from '../common/sort.js'
import {
  type RepositoryPath,
  getBaseName,
  getParentPath,
  isOutsideProject,
  isWithin,
  toProjectPath
} from '../fs/paths.js'
import { SUBMODULE_MODE } from '../git/objects.js'
import { isTerramateFile, isYamlInstance } from '../project/config-loader.js'
import type { Project } from '../project/model.js'
import type { GitChangeSet } from './change-set.js'
import { listFileNames } from './deleted/directories.js'
import { isUnitFile } from './deleted/file-kinds.js'
import type { ChangedFile } from './model.js'

const CHECKOUT_HINT =
  'Set "submodules: recursive" on actions/checkout, or list the submodule in ignore-paths.'

/** Returns the files that can declare a stack in the commit `sha` of `submodule`, or the error of the fetch. */
async function listStackFiles(
  { baseContext: { history }, includesDiscoveredStacks }: GitChangeSet,
  submodule: RepositoryPath,
  sha: string
): Promise<RepositoryPath[] | Problem> {
  const canDeclareStack = (name: string): boolean =>
    isTerramateFile(name) || isYamlInstance(name) || (includesDiscoveredStacks && isUnitFile(name))
  try {
    const entries = await history.listSubmoduleFiles(submodule, sha)
    // The loader does not enter dot directories.
    return entries
      .filter(({ path }) => !path.includes('/.') && canDeclareStack(getBaseName(path)))
      .map(({ path }) => submodule + path)
  } catch (error) {
    if (!isRecoverable(error)) throw error
    return error
  }
}

async function assertNoHiddenStacks(
  changeSet: GitChangeSet,
  submodules: readonly RepositoryPath[],
  runContext: RunContext
): Promise<void> {
  const { history, head } = changeSet.baseContext
  for (const { path, mode, id } of await history.repository.listTree(head.sha, submodules)) {
    const stackFiles = mode === SUBMODULE_MODE ? await listStackFiles(changeSet, path, id) : []
    if (stackFiles instanceof Problem) {
      runContext.warn(
        `The submodule ${quote(path)} changed and is not checked out, so any stacks in it are not listed. ${CHECKOUT_HINT} ${stackFiles.message}`
      )
    } else if (stackFiles.length > 0) {
      throw new GitError(
        `The submodule ${quote(path)} changed and contains stack configuration (${formatTruncatedList(stackFiles.map(quote), 3)}), but it is not checked out. ${CHECKOUT_HINT}`
      )
    }
  }
}

/** The base project reads a submodule from the working tree, so `deleted` cannot contain its stacks. */
async function warnAboutDeletedDirectories(
  changeSet: GitChangeSet,
  { path, baseEntry }: ChangedFile,
  runContext: RunContext
): Promise<void> {
  if (baseEntry?.mode !== SUBMODULE_MODE) return
  const stackFiles = await listStackFiles(changeSet, path, baseEntry.id)
  // The warning is only advice, so a previous commit that cannot be fetched is not reported.
  if (stackFiles instanceof Problem) return
  const directories = sortUnique(stackFiles.map(getParentPath)).filter(
    (directory) => listFileNames(changeSet.layout.tree, directory).length === 0
  )
  if (directories.length === 0) return
  runContext.warn(
    `The update of the submodule ${quote(path)} deleted these directories, which may have been stacks: ${formatTruncatedList(directories.map(quote))}. The stacks of a submodule are never in "deleted", so destroy them manually.`
  )
}

/**
 * Throws if one of `files` is an added or updated submodule that contains Terramate files and is not checked
 * out, because its changed stacks would be missing from the result. Warns about stacks that an update deleted.
 */
export async function assertSubmodulesCheckedOut(
  project: Project,
  changeSet: GitChangeSet,
  files: readonly ChangedFile[],
  runContext: RunContext
): Promise<void> {
  const { tree, prefix } = changeSet.layout
  const emptySubmodules: RepositoryPath[] = []
  for (const file of files) {
    if (!file.isSubmodule || file.status === 'deleted') continue
    const directory = toProjectPath(file.path, prefix)
    if (isOutsideProject(directory) || project.configLoader.isSkipped(directory)) continue
    if (tree.list(file.path).size === 0) emptySubmodules.push(file.path)
    else if (project.stacks.some(({ path }) => isWithin(path, directory)))
      await warnAboutDeletedDirectories(changeSet, file, runContext)
  }
  if (emptySubmodules.length > 0) await assertNoHiddenStacks(changeSet, emptySubmodules, runContext)
}
