// The state before the event. It is the base when HEAD is already part of the branch that it is compared with.
import { GitError, quote } from '../../common/errors.js'
import { isNullId } from '../../git/objects.js'
import type { PullRequest } from '../../github/event.js'
import type { BaseCommit } from '../model.js'
import { assertCommitCheckedOut, createNotCheckedOutError, isMergeCheckedOut } from './checkout-guards.js'
import {
  type BaseSelection,
  SET_BASE_HINT,
  type WorkflowBaseContext,
  createEmptyBase,
  createHeadBase,
  fetchBaseCommit,
  isAncestorOfHead,
  isOtherRepository,
  resolveBranchTip,
  resolveFirstParent,
  resolveMergeBase
} from './context.js'

export const createBaseRequiredError = (reason: string): GitError =>
  new GitError(`Cannot determine the base: ${reason}. ${SET_BASE_HINT}.`)

/** A fast-forwarded branch is indistinguishable from a new one, although it may have changes to deploy. */
export function warnAboutEmptyBranch({ runContext }: WorkflowBaseContext, branch: string): void {
  runContext.warn(
    `The branch ${quote(branch)} has no commit of its own, so no commit counts as changed, even if it was fast-forwarded. ${SET_BASE_HINT}.`
  )
}

function resolveEmptyBranchBase(context: WorkflowBaseContext, branch: string): BaseCommit {
  if (context.event.name !== 'create') warnAboutEmptyBranch(context, branch)
  return createHeadBase(context, 'the branch has no commit of its own')
}

async function resolveLastCommitBase(
  context: WorkflowBaseContext,
  sha = context.head.sha
): Promise<BaseCommit> {
  const { event, history, head, runContext } = context
  const hint =
    event.branch === undefined
      ? `It has no branch, so last-success does not apply. ${SET_BASE_HINT}`
      : 'Set "base: last-success" to cover everything since the last successful run'
  runContext.warn(
    `A ${event.name} event has no commit range, so only the last commit counts as changed. ${hint}.`
  )
  const [commit] = await history.findCommits([sha])
  return resolveFirstParent(context, sha === head.sha ? 'HEAD' : 'the triggering commit', commit)
}

export async function resolvePrePushBase(context: WorkflowBaseContext, before: string): Promise<BaseCommit> {
  const { event, defaultBranch } = context
  if (event.sha !== undefined) await assertCommitCheckedOut(context, event.sha)
  if (!isNullId(before)) return fetchBaseCommit(context, before, 'the commit before the push')
  if (event.branch === defaultBranch) return createEmptyBase('this is the first push')
  return createHeadBase(context, 'the new branch has no commit of its own')
}

export async function resolvePrePullRequestBase(
  context: WorkflowBaseContext,
  pull: PullRequest
): Promise<BaseSelection> {
  const { head, history } = context
  const isMerged = await isMergeCheckedOut(context, pull)
  if (!isMerged && !(await isAncestorOfHead(context, pull.headSha))) throw createNotCheckedOutError(context)
  const reason = 'the pull request is part of its base branch, and the event names no earlier commit'
  if (pull.baseSha === undefined) throw createBaseRequiredError(reason)
  // `baseSha` itself can be ahead of HEAD, and the stacks that it added would then appear deleted.
  const base = await resolveMergeBase(context, pull.baseSha, "the pull request's base commit")
  if (base.sha === head.sha && head.sha !== pull.headSha) throw createBaseRequiredError(reason)
  if (!isMerged || pull.mergeSha === undefined || base.sha === undefined) return base

  // `baseSha` can lag, which hides that the pull request reverted a later commit. The previous branch tip is 1
  // commit below `mergeSha` after a squash, and `commitCount` after a rebase; the event omits the merge method.
  const firstParents = await history.listFirstParents(pull.mergeSha, base.sha)
  return { ...base, additionalShas: [1, pull.commitCount].flatMap((index) => firstParents[index] ?? []) }
}

async function resolvePreWorkflowRunBase(
  context: WorkflowBaseContext,
  headSha: string,
  ref: string | undefined
): Promise<BaseCommit> {
  await assertCommitCheckedOut(context, headSha)
  if (ref === context.defaultBranch) return resolveLastCommitBase(context, headSha)
  if (ref !== undefined && (await resolveBranchTip(context, ref))) return resolveEmptyBranchBase(context, ref)
  throw createBaseRequiredError('the triggering run was for a tag or for a deleted branch')
}

export async function resolvePreEventBase(context: WorkflowBaseContext): Promise<BaseSelection> {
  const { event, head, defaultBranch } = context
  const { details } = event
  if (await isOtherRepository(context))
    throw createBaseRequiredError(
      'HEAD is part of the base branch, and the event is about another repository'
    )
  if (event.tag !== undefined) throw createBaseRequiredError('the tag is part of the base branch')
  switch (details.kind) {
    case 'pull request':
      return resolvePrePullRequestBase(context, details)
    case 'merge queue':
      if (event.sha !== undefined) await assertCommitCheckedOut(context, event.sha)
      return fetchBaseCommit(context, details.baseSha, "the parent of the merge queue's entry")
    case 'push':
      return resolvePrePushBase(context, details.before)
    case 'ref deletion':
      return createHeadBase(context, 'deleting a branch or a tag changes no file')
    case 'workflow run':
      return resolvePreWorkflowRunBase(context, details.headSha, details.ref)
    case 'comment':
      throw createNotCheckedOutError(context)
    case 'dispatch':
    case 'other':
      return head.sha === event.sha && event.branch !== undefined && event.branch !== defaultBranch
        ? resolveEmptyBranchBase(context, event.branch)
        : resolveLastCommitBase(context)
  }
}
