// The run history: the last successful run of the workflow, and every run that may have deployed since.
import { GitHubError, OptionError, formatTruncatedList, quote } from '../../common/errors.js'
import { formatCount } from '../../common/text.js'
import type { WorkflowRun } from '../../github/workflow-runs.js'
import {
  type BaseContext,
  type BaseSelection,
  SET_BASE_HINT,
  type WorkflowBaseContext,
  createEmptyBase,
  isAncestorOfHead,
  isOtherRepository,
  listComparedShas
} from './context.js'

export const LAST_SUCCESS = 'last-success'

const NO_SUCCESS_REASON = 'this workflow has no successful run for this branch and event'

interface RunHistory {
  readonly lastSuccess: WorkflowRun | undefined
  /** True if `lastSuccess` was created after the current run. */
  readonly isOutdated: boolean
  readonly hasEarlierRuns: boolean
  /** The distinct commits of `lastSuccess` and of the runs since, newest run first. */
  readonly shas: readonly string[]
}

/** Returns true if `workflowRun` may have applied a part of its commit after `lastSuccess` applied the same stack. */
function isActiveSince(workflowRun: WorkflowRun, lastSuccess: WorkflowRun | undefined): boolean {
  if (!lastSuccess || workflowRun.id >= lastSuccess.id || !workflowRun.isCompleted) return true
  return workflowRun.startedAt > lastSuccess.startedAt || workflowRun.updatedAt > lastSuccess.startedAt
}

async function loadRunHistory(context: WorkflowBaseContext, branch: string): Promise<RunHistory> {
  const { event, token, runContext } = context
  const runId = Number(runContext.env.GITHUB_RUN_ID)
  const alternative = event.name === 'push' ? '"base: ${{ github.event.before }}"' : '"base: HEAD~1"'
  const permissionHint = `To detect changes without the run history, set ${alternative}; the changes of failed runs are then not included.`
  if (!event.repository || !runId) {
    throw new GitHubError(
      `Cannot read the run history: GITHUB_REPOSITORY or GITHUB_RUN_ID is not set. ${permissionHint}`
    )
  }
  if (!token) {
    throw new GitHubError(
      `Cannot read the run history without a token that has the permission "actions: read". Set token, or GITHUB_TOKEN. ${permissionHint}`
    )
  }
  const { listWorkflowRuns } = await import('../../github/workflow-runs.js')
  const query = { repository: event.repository, runId, branch, eventName: event.name, token, permissionHint }
  // A newer run that is still queued has deployed nothing. An older one can start before the current run ends.
  const runs = (await listWorkflowRuns(query, runContext)).filter(
    ({ id, hasStarted }) => hasStarted || id < runId
  )
  const lastSuccess = runs.find(({ conclusion }) => conclusion === 'success')
  const activeRuns = runs.filter((otherRun) => isActiveSince(otherRun, lastSuccess))
  return {
    lastSuccess,
    isOutdated: lastSuccess !== undefined && lastSuccess.id > runId,
    hasEarlierRuns: runs.some(({ id }) => id < runId),
    shas: [...new Set(activeRuns.map(({ sha }) => sha))]
  }
}

/** Returns a selection that marks every stack as changed. It keeps the commits of `base`, for `deleted`. */
const selectAllStacks = (base: BaseSelection, reason: string): BaseSelection => ({
  ...createEmptyBase(reason),
  additionalShas: listComparedShas(base)
})

function selectAllWithoutSuccess(
  { runContext }: BaseContext,
  base: BaseSelection,
  { hasEarlierRuns }: RunHistory
): BaseSelection {
  if (hasEarlierRuns) {
    runContext.warn(
      `Every stack counts as changed, because ${NO_SUCCESS_REASON}. The next successful run ends this; to select fewer stacks now, set base.`
    )
  }
  return selectAllStacks(base, NO_SUCCESS_REASON)
}

/** Fetches `runShas` and adds them to `base`. If one of them cannot be fetched, every stack is selected. */
async function addRunCommits(
  { history, runContext }: BaseContext,
  base: BaseSelection,
  runShas: readonly string[]
): Promise<BaseSelection> {
  const missingShas = await history.fetchAvailableCommits(runShas, 'the commits of earlier workflow runs')
  const isAvailable = (sha: string): boolean => !missingShas.includes(sha)
  const additionalShas = [...(base.additionalShas ?? []), ...runShas].filter(isAvailable)
  if (missingShas.length > 0) {
    runContext.warn(
      `Every stack counts as changed, because the commit of an earlier workflow run cannot be fetched, as after a force push: ${formatTruncatedList(missingShas)}. Stacks that existed only in that commit are not in "deleted".`
    )
    const sha = base.sha !== undefined && isAvailable(base.sha) ? base.sha : undefined
    return selectAllStacks({ ...base, sha, additionalShas }, 'the commit of an earlier run cannot be fetched')
  }
  const addedCount = listComparedShas({ ...base, additionalShas }).length - listComparedShas(base).length
  const suffix = addedCount > 0 ? `, with ${formatCount(addedCount, 'commit')} of other runs` : ''
  return { sha: base.sha, description: base.description + suffix, additionalShas }
}

/** Extends the base of a push, a dispatch or a schedule. The API requests run while `pendingBase` is fetched. */
export async function addRunHistory(
  context: WorkflowBaseContext,
  branch: string,
  pendingBase: Promise<BaseSelection>
): Promise<BaseSelection> {
  const { event, defaultBranch, runContext } = context
  const [baseResult, historyResult] = await Promise.allSettled([pendingBase, loadRunHistory(context, branch)])
  if (baseResult.status === 'rejected') throw baseResult.reason
  if (historyResult.status === 'rejected') throw historyResult.reason
  const runHistory = historyResult.value
  if (runHistory.isOutdated) {
    runContext.warn(
      `A newer run, ${runHistory.lastSuccess?.id}, has already succeeded on ${quote(branch)}. The stacks that it changed count as changed, and deploying them from this run reverts its work. Start a new run instead.`
    )
  }
  const base = await addRunCommits(context, baseResult.value, runHistory.shas)
  // The first push run of a workflow is complete with `before`. A dispatch has no such bound.
  const isUnbounded = !runHistory.lastSuccess && (runHistory.hasEarlierRuns || event.name !== 'push')
  return isUnbounded && branch === defaultBranch ? selectAllWithoutSuccess(context, base, runHistory) : base
}

const createLastSuccessError = (reason: string): OptionError =>
  new OptionError(`Cannot use base "${LAST_SUCCESS}": ${reason}.`)

/** Returns the branch or tag whose runs `last-success` follows. */
async function resolveLastSuccessRef(context: WorkflowBaseContext): Promise<string> {
  const { event, head } = context
  const { kind } = event.details
  if (kind === 'pull request' || kind === 'comment') {
    throw createLastSuccessError(
      'every run of a pull request must plan all of its changes. Leave base empty for this event'
    )
  }
  const ref = event.branch ?? event.tag
  if (ref === undefined)
    throw createLastSuccessError(`this ${event.name} event has no branch. ${SET_BASE_HINT}`)
  if (await isOtherRepository(context)) {
    throw createLastSuccessError(
      `the checkout is not of ${event.repository}, to which the runs belong. Set base to a revision`
    )
  }
  // GitHub records a run under GITHUB_SHA, whatever it checks out, and the next run starts from that commit.
  if (event.sha !== undefined && !(await isAncestorOfHead(context, event.sha))) {
    throw createLastSuccessError(
      `GITHUB_SHA ${event.sha} is not an ancestor of HEAD ${head.sha}. Remove "ref" from actions/checkout, or set base to a revision`
    )
  }
  return ref
}

export async function resolveBaseFromLastSuccess(context: BaseContext): Promise<BaseSelection> {
  const { event } = context
  if (!event)
    throw createLastSuccessError('it works only in a GitHub Actions workflow. Set base to a revision')
  const workflowContext = { ...context, event }
  const runHistory = await loadRunHistory(workflowContext, await resolveLastSuccessRef(workflowContext))
  const { lastSuccess, isOutdated, shas } = runHistory
  if (!lastSuccess) {
    const base = await addRunCommits(context, createEmptyBase(NO_SUCCESS_REASON), shas)
    return selectAllWithoutSuccess(context, base, runHistory)
  }
  if (isOutdated) {
    throw createLastSuccessError(
      `a newer run, ${lastSuccess.id}, has succeeded, and this run would revert its work. Start a new run instead`
    )
  }
  const description = `the commit of the last successful run, ${lastSuccess.id}`
  return addRunCommits(context, { sha: lastSuccess.sha, description }, shas)
}
