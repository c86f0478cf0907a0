// The base outside GitHub Actions, where there is no event. It follows Terramate's rules.
import { GitError, quote } from '../../common/errors.js'
import type { BaseCommit } from '../model.js'
import {
  type BaseContext,
  getTrackingRef,
  isRefName,
  resolveBranchTip,
  resolveFirstParent,
  resolveMergeBase
} from './context.js'

/** `isRemoteConfigured` is true if `terramate.config.git.default_remote` is set. */
export async function resolveBaseFromBranches(
  context: BaseContext,
  isRemoteConfigured: boolean
): Promise<BaseCommit> {
  const { history, head, defaultBranch } = context
  const remoteBranch = `${history.remote.name}/${defaultBranch}`
  const createMissingBranchError = (): GitError =>
    new GitError(
      `There is no branch ${quote(remoteBranch)} to compare with. Fetch it, set base, or correct terramate.config.git.`
    )
  if (!isRefName(remoteBranch)) throw createMissingBranchError()

  const localRef = `refs/heads/${defaultBranch}`
  const [[trackedCommit, localCommit], currentRef] = await Promise.all([
    history.findCommits([getTrackingRef(context, defaultBranch), localRef]),
    history.repository.getCurrentRef()
  ])
  const canFetch = !trackedCommit && history.repository.isShallow() && (await history.remote.exists())
  const tip = canFetch ? await resolveBranchTip(context, defaultBranch) : trackedCommit?.sha
  if (tip) {
    const base = await resolveMergeBase(context, tip, quote(remoteBranch))
    const isOnOtherBranch = currentRef !== undefined && currentRef !== localRef
    return base.sha === head.sha && !isOnOtherBranch ? resolveFirstParent(context) : base
  }
  if (isRemoteConfigured) throw createMissingBranchError()
  if (currentRef === localRef) return resolveFirstParent(context)
  if (currentRef === undefined || !localCommit) throw createMissingBranchError()
  return resolveMergeBase(context, localCommit.sha, quote(defaultBranch))
}
