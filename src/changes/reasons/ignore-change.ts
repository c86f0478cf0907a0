import { quote } from '../../common/errors.js'
import type { RepositoryPath } from '../../fs/paths.js'
import type { FileSelection } from '../../inputs/file-selection.js'
import type { AnalysisContext } from '../../inputs/model.js'
import type { Stack } from '../../project/model.js'
import { formatChangeReason } from './format.js'
import type { CauseMap, ChangeCause } from './model.js'
import type { Trigger } from './triggers.js'

/** Returns the files that were changed outside the pull request, queue entry or push that added `triggerFile`. */
export type TriggerScope = (triggerFile: RepositoryPath) => Promise<ReadonlySet<RepositoryPath>>

/** Returns true if one of `uncoveredPaths` contributes to `cause`. */
function isUncovered(
  cause: ChangeCause,
  uncoveredPaths: ReadonlySet<RepositoryPath>,
  changes: FileSelection
): boolean {
  if (uncoveredPaths.size === 0) return false
  // Any changed file can match an unknown path, and can affect the value of a file with `context = root`.
  const isUnattributed = cause.files.length === 0 || cause.files.some(({ isGenerated }) => isGenerated)
  const files = isUnattributed ? changes.includedFiles.files : cause.files
  return files.some(({ path }) => uncoveredPaths.has(path))
}

/**
 * Removes from `causes` those that an `ignore-change` trigger covers. Warns about each stack that is then unchanged,
 * and returns those stacks with their trigger files.
 */
export async function applyIgnoreTriggers(
  causes: CauseMap,
  triggers: ReadonlyMap<Stack, readonly Trigger[]>,
  changes: FileSelection,
  listUncoveredPaths: TriggerScope | undefined,
  { repository, runContext }: AnalysisContext
): Promise<Map<Stack, RepositoryPath>> {
  const hiddenStacks = new Map<Stack, RepositoryPath>()
  for (const [stack, stackTriggers] of triggers) {
    const stackCauses = causes.get(stack)
    const triggerFiles = stackTriggers
      .filter(({ type }) => type === 'ignore-change')
      .map(({ file }) => file.path)
    const [triggerFile] = triggerFiles
    if (!stackCauses || triggerFile === undefined) continue
    let uncoveredPaths: ReadonlySet<RepositoryPath> | undefined
    for (const path of triggerFiles) {
      const paths = (await listUncoveredPaths?.(path)) ?? new Set()
      uncoveredPaths = uncoveredPaths?.intersection(paths) ?? paths
    }
    const uncoveredCauses = stackCauses.filter((cause) =>
      isUncovered(cause, uncoveredPaths ?? new Set(), changes)
    )
    const [hiddenCause] = stackCauses
    if (uncoveredCauses.length > 0) causes.set(stack, uncoveredCauses)
    else if (hiddenCause) {
      causes.delete(stack)
      hiddenStacks.set(stack, triggerFile)
      const message = formatChangeReason(hiddenCause, repository).message.trim()
      runContext.warn(
        `An ignore-change trigger hides stack ${quote(stack.path)} (${message}). Remove the trigger to deploy the stack.`,
        { file: repository.toProjectPath(triggerFile) }
      )
    }
  }
  return hiddenStacks
}
