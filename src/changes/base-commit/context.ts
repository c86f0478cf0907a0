// The inputs and the result of base selection, and the steps that all strategies share.
import { GitError, quote } from '../../common/errors.js'
import type { RunContext } from '../../common/run-context.js'
import type { CommitHistory } from '../../git/commit-history.js'
import type { Commit } from '../../git/objects.js'
import type { WorkflowEvent } from '../../github/event.js'
import type { BaseCommit } from '../model.js'

export interface BaseContext {
  readonly history: CommitHistory
  readonly head: Commit
  /** Undefined outside GitHub Actions. */
  readonly event: WorkflowEvent | undefined
  readonly defaultBranch: string
  readonly token: string | undefined
  readonly runContext: RunContext
}

export interface WorkflowBaseContext extends BaseContext {
  readonly event: WorkflowEvent
}

export interface BaseSelection extends BaseCommit {
  /** Further commits to compare with. The checkout has these and `sha`. */
  readonly additionalShas?: readonly string[]
}

export const SET_BASE_HINT = 'Set base to the commit or tag that was deployed last'

export const createEmptyBase = (reason: string): BaseCommit => ({
  sha: undefined,
  description: `empty, because ${reason}`
})

export const createHeadBase = ({ head }: BaseContext, reason: string): BaseCommit => ({
  sha: head.sha,
  description: `HEAD itself, because ${reason}`
})

/** Returns the distinct commits that `base` compares with, `base.sha` first. */
export const listComparedShas = ({ sha, additionalShas = [] }: BaseSelection): string[] => [
  ...new Set(sha === undefined ? additionalShas : [sha, ...additionalShas])
]

export async function fetchBaseCommit(
  { history }: BaseContext,
  sha: string,
  description: string
): Promise<BaseCommit> {
  await history.fetchMissingCommits([sha], `the base ${sha}, ${description}`)
  return { sha, description }
}

/** `commitName` names `commit` in messages. */
export async function resolveFirstParent(
  context: BaseContext,
  commitName = 'HEAD',
  commit = context.head
): Promise<BaseCommit> {
  const [parent] = commit.parents
  if (parent === undefined) return createEmptyBase(`${commitName} is the first commit`)
  return fetchBaseCommit(context, parent, `the first parent of ${commitName}`)
}

/** `tipName` names `tip` in messages. */
export async function resolveMergeBase(
  { history, head }: BaseContext,
  tip: string,
  tipName: string
): Promise<BaseCommit> {
  const description = `the merge base with ${tipName}`
  const sha = await history.findMergeBase(head.sha, tip, `the history that leads to ${description}`)
  if (sha === undefined)
    throw new GitError(`HEAD shares no history with ${tipName}. Set base to a commit to compare with.`)
  return { sha, description }
}

/** Returns true if `sha` is HEAD or one of its ancestors. */
export async function isAncestorOfHead({ history, head }: BaseContext, sha: string): Promise<boolean> {
  if (head.sha === sha || head.parents.includes(sha)) return true
  return (await history.findMergeBase(head.sha, sha, `the event's commit ${sha}`)) === sha
}

/** Returns true if the checkout is not of the event's repository, so that the event says nothing about it. */
export async function isOtherRepository({ history, head, event }: WorkflowBaseContext): Promise<boolean> {
  return head.sha !== event.sha && (await history.remote.getRelation()) === 'other'
}

/** Returns false if git would read `name` as an option, a pattern or a revision operator. */
export const isRefName = (name: string): boolean => !/^-|^$|[\p{Cc} ~^:?*[\\]|\.\.|@\{/u.test(name)

export const getTrackingRef = ({ history }: BaseContext, branch: string): string =>
  `refs/remotes/${history.remote.name}/${branch}`

/** Returns true if the remote-tracking ref of `branch` can be used without asking the remote. */
export async function isTrackingRefCurrent(
  { history, head, event }: BaseContext,
  branch: string
): Promise<boolean> {
  if (!event) return true
  // A shallow checkout updates only the ref that it checks out. On a reused runner, the others are outdated.
  if (history.repository.isShallow() && (branch !== event.branch || head.sha !== event.sha)) return false
  return (
    event.headRepository === undefined ||
    event.headRepository === event.repository ||
    (await history.remote.getRelation()) !== 'fork'
  )
}

/** Returns the tip of the remote's `branch`, which the checkout may lack, or undefined without such a branch. */
export async function resolveBranchTip(context: BaseContext, branch: string): Promise<string | undefined> {
  const { history } = context
  if (!isRefName(branch))
    throw new GitError(
      `Invalid base branch ${quote(branch)}: expected a branch name. Correct it, or set base.`
    )
  if (await isTrackingRefCurrent(context, branch)) {
    const [trackedCommit] = await history.findCommits([getTrackingRef(context, branch)])
    if (trackedCommit) return trackedCommit.sha
  }
  const [tip] = await history.remote.resolveRefs([`refs/heads/${branch}`], `the base branch ${quote(branch)}`)
  return tip
}
