// The default base in a workflow. It depends on HEAD as well as on the event, because a job can check out any ref.
import { GitError, formatTruncatedList, quote } from '../../common/errors.js'
import { isNullId } from '../../git/objects.js'
import type { PullRequest } from '../../github/event.js'
import type { BaseCommit } from '../model.js'
import { assertCommitCheckedOut, assertPullRequestCheckedOut } from './checkout-guards.js'
import {
  type BaseSelection,
  type WorkflowBaseContext,
  createHeadBase,
  isAncestorOfHead,
  isOtherRepository,
  resolveBranchTip,
  resolveFirstParent,
  resolveMergeBase
} from './context.js'
import { addRunHistory } from './from-run-history.js'
import {
  createBaseRequiredError,
  resolvePreEventBase,
  resolvePrePullRequestBase,
  resolvePrePushBase,
  warnAboutEmptyBranch
} from './pre-event.js'

/** For these events, actions/checkout takes the default branch, not the triggering code. */
const DEFAULT_BRANCH_EVENTS = new Set(['pull_request_target', 'workflow_run'])

const TEST_MERGE_NAME = "the pull request's merge"

/** `fallbackTip` replaces a `branch` that has been deleted since the event. */
async function resolveBranchMergeBase(
  context: WorkflowBaseContext,
  branch: string,
  fallbackTip?: string
): Promise<BaseCommit> {
  const tip = (await resolveBranchTip(context, branch)) ?? fallbackTip
  if (tip !== undefined) return resolveMergeBase(context, tip, quote(branch))
  throw new GitError(
    `The repository has no branch ${quote(branch)} to compare with. Set base, or correct terramate.config.git.default_branch.`
  )
}

async function compareWithBranch(
  context: WorkflowBaseContext,
  branch: string,
  fallbackTip?: string
): Promise<BaseSelection> {
  const base = await resolveBranchMergeBase(context, branch, fallbackTip)
  return base.sha === context.head.sha ? resolvePreEventBase(context) : base
}

async function resolvePullRequestBase(
  context: WorkflowBaseContext,
  pull: PullRequest
): Promise<BaseSelection> {
  const { head, event, defaultBranch } = context
  if (head.sha === pull.mergeSha) return resolvePrePullRequestBase(context, pull)
  if (DEFAULT_BRANCH_EVENTS.has(event.name)) await assertPullRequestCheckedOut(context, pull)
  if (pull.baseBranches.length > 1) {
    throw new GitError(
      `Cannot determine the base: the head of the triggering run has pull requests into ${formatTruncatedList(pull.baseBranches.map(quote))}. Set base to the branch to compare with.`
    )
  }
  return compareWithBranch(context, pull.baseBranches[0] ?? defaultBranch, pull.baseSha)
}

/** The payload of a comment names no commit, but actions/checkout keeps the ref that it fetched. */
async function isTestMerge({ history, head }: WorkflowBaseContext, pullNumber: number): Promise<boolean> {
  if (head.parents.length < 2) return false
  const [merge] = await history.findCommits([`refs/remotes/pull/${pullNumber}/merge`])
  return merge?.sha === head.sha
}

async function resolveMergeQueueBase(
  context: WorkflowBaseContext,
  baseBranch: string,
  previousEntrySha: string
): Promise<BaseSelection> {
  const base = await compareWithBranch(context, baseBranch)
  // An entry that reverts the previous one differs only from that entry. HEAD may be another ref, though.
  const containsPreviousEntry = await isAncestorOfHead(context, previousEntrySha)
  return containsPreviousEntry ? { ...base, additionalShas: [previousEntrySha] } : base
}

/** Returns true if HEAD is `GITHUB_SHA`, or a later commit of the event's branch. */
async function isEventBranchCheckedOut(context: WorkflowBaseContext): Promise<boolean> {
  const { event, head, history } = context
  if (event.sha === undefined || head.sha === event.sha) return true
  // A dispatch can check out another branch that contains `GITHUB_SHA`. Its runs did not deploy that branch.
  const isOnBranch =
    event.details.kind === 'push' ||
    (await history.repository.getCurrentRef()) === `refs/heads/${event.branch}`
  return isOnBranch && isAncestorOfHead(context, event.sha)
}

/**
 * A merge base alone hides what a push merged in from the default branch, and what it reverted. `before` is
 * optional, because a force push can make it unreachable.
 */
async function resolveOtherBranchBase(
  context: WorkflowBaseContext,
  before: string | undefined
): Promise<BaseSelection> {
  const { head, history, defaultBranch } = context
  const mergeBase = await resolveBranchMergeBase(context, defaultBranch)
  const description = 'the commit before the push'
  const hasBefore =
    before !== undefined && (await history.fetchAvailableCommits([before], description)).length === 0
  if (mergeBase.sha !== head.sha) return { ...mergeBase, additionalShas: hasBefore ? [before] : [] }
  return hasBefore
    ? { sha: before, description }
    : createHeadBase(context, 'the branch has no commit of its own')
}

/** The base of a push, a dispatch or a schedule whose `branch` is checked out. */
async function resolveDeploymentBase(context: WorkflowBaseContext, branch: string): Promise<BaseSelection> {
  const { event, head, defaultBranch } = context
  const { details } = event
  const before = details.kind === 'push' ? details.before : undefined
  const isNewBranch = before !== undefined && isNullId(before)
  if (branch === defaultBranch) {
    if (before === undefined) return addRunHistory(context, branch, resolveFirstParent(context))
    const pushBase = resolvePrePushBase(context, before)
    return isNewBranch ? pushBase : addRunHistory(context, branch, pushBase)
  }
  if (isNewBranch) {
    const mergeBase = await compareWithBranch(context, defaultBranch)
    return mergeBase.sha === head.sha ? mergeBase : addRunHistory(context, branch, Promise.resolve(mergeBase))
  }
  const base = await addRunHistory(context, branch, resolveOtherBranchBase(context, before))
  if (base.sha === head.sha && base.additionalShas?.length === 0) warnAboutEmptyBranch(context, branch)
  return base
}

/** `usesRunHistory` is false when `base` is set, because that must work without `actions: read`. */
export async function resolveBaseFromEvent(
  context: WorkflowBaseContext,
  usesRunHistory: boolean
): Promise<BaseSelection> {
  const { event, head, defaultBranch } = context
  if (event.tag !== undefined || event.name === 'release')
    throw createBaseRequiredError('a tag or release event names no earlier commit')
  const { details } = event
  if (details.kind === 'pull request' && head.parents[1] === details.headSha)
    return resolveFirstParent(context, TEST_MERGE_NAME)
  if (await isOtherRepository(context))
    throw createBaseRequiredError(`the checkout is not of ${event.repository}, which the event is about`)

  if (details.kind === 'comment' && (await isTestMerge(context, details.number)))
    return resolveFirstParent(context, TEST_MERGE_NAME)
  if (details.kind === 'pull request') return resolvePullRequestBase(context, details)
  if (details.kind === 'merge queue')
    return resolveMergeQueueBase(context, details.baseBranch, details.baseSha)
  const hasRunHistory = usesRunHistory && (details.kind === 'push' || details.kind === 'dispatch')
  if (hasRunHistory && event.branch !== undefined && (await isEventBranchCheckedOut(context)))
    return resolveDeploymentBase(context, event.branch)

  if (details.kind === 'workflow run') await assertCommitCheckedOut(context, details.headSha)
  const branch = details.kind === 'workflow run' ? details.ref : event.branch
  // For an event without commits of its own, the checkout determines what is compared.
  const followsEvent = details.kind === 'push' || details.kind === 'workflow run' || head.sha === event.sha
  return followsEvent && (branch === defaultBranch || details.kind === 'ref deletion')
    ? resolvePreEventBase(context)
    : compareWithBranch(context, defaultBranch)
}
