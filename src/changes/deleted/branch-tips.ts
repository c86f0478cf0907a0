// A stack that HEAD lacks can be live on a branch: a later push restored it, or HEAD is older than the stack.
import { memoize, once } from '../../common/cache.js'
import { quote } from '../../common/errors.js'
import { type RepositoryPath, getParentPath } from '../../fs/paths.js'
import { type EventDetails, type WorkflowEvent, getDetailsOrDefault } from '../../github/event.js'
import { isAncestorOfHead, isOtherRepository, isRefName } from '../base-commit/context.js'
import type { BaseSnapshot } from '../base-snapshot.js'
import type { GitChangeSet } from '../change-set.js'

const DESCRIPTION = 'the commits that show whether a deleted stack still exists on a branch'

const toBranchRef = (branch: string | undefined): string | undefined => branch && `refs/heads/${branch}`

/** Returns the ref to which further commits for the event are pushed. */
function getEventRef(event: WorkflowEvent, details: EventDetails): string | undefined {
  switch (details.kind) {
    case 'pull request':
      if (details.mergeSha !== undefined) return toBranchRef(details.baseBranches[0])
      return details.number === undefined ? undefined : `refs/pull/${details.number}/head`
    case 'comment':
      return `refs/pull/${details.number}/head`
    case 'workflow run':
      return toBranchRef(details.ref)
    case 'merge queue':
      return undefined
    default:
      // An event without a branch, such as a tag push, deploys a commit of the default branch.
      return toBranchRef(event.branch ?? event.defaultBranch)
  }
}

export class BranchTips {
  /** Returns the current tip of the event's branch. */
  readonly loadEventTip = once(async (): Promise<BaseSnapshot | undefined> => {
    const { event } = this.changeSet.baseContext
    const details = event && getDetailsOrDefault(event)
    const ref = event && details && getEventRef(event, details)
    const sha = ref && (await this.resolveTip(ref))
    const isUnchangedPullRequest = details?.kind === 'pull request' && sha === details.headSha
    if (!sha || isUnchangedPullRequest) return undefined
    await this.changeSet.baseContext.history.fetchMissingCommits([sha], DESCRIPTION)
    return this.changeSet.createSnapshot(sha)
  })

  /** Asks the remote, because a remote-tracking ref is as old as the checkout. */
  private readonly resolveTip = memoize(async (ref: string): Promise<string | undefined> => {
    const { baseContext } = this.changeSet
    const { history, event } = baseContext
    if (!event || !isRefName(ref) || !(await history.remote.exists())) return undefined
    if (await isOtherRepository({ ...baseContext, event })) return undefined
    const description = `${quote(ref)}, to verify that a deleted stack does not exist there`
    const [sha] = await history.remote.resolveRefs([ref], description)
    return sha
  })

  constructor(private readonly changeSet: GitChangeSet) {}

  /** Returns those of `directories` that have a file in the commit `sha`. */
  async filterExisting(
    sha: string | undefined,
    directories: readonly RepositoryPath[]
  ): Promise<Set<RepositoryPath>> {
    if (sha === undefined || directories.length === 0) return new Set()
    const { history } = this.changeSet.baseContext
    await history.fetchMissingCommits([sha], DESCRIPTION)
    await history.fetchMissingTrees([sha])
    const entries = await history.repository.listTree(sha, directories)
    return new Set(entries.map(({ path }) => getParentPath(path))).intersection(new Set(directories))
  }

  /** Returns those of `directories` that another branch gained between its merge base with HEAD and `sha`. */
  async filterAddedOnOtherBranch(
    sha: string,
    directories: readonly RepositoryPath[]
  ): Promise<Set<RepositoryPath>> {
    const { baseContext } = this.changeSet
    const { history, head, event, defaultBranch } = baseContext
    const kind = event && getDetailsOrDefault(event).kind
    let candidates = directories
    // Such an event deploys its own branch, so a stack that a force push dropped is deleted, unless it is live elsewhere.
    if (kind === 'push' || kind === 'dispatch') {
      if (event?.branch === defaultBranch || head.parents.includes(sha)) return new Set()
      candidates = [
        ...(await this.filterExisting(await this.resolveTip(`refs/heads/${defaultBranch}`), directories))
      ]
    }
    if (candidates.length === 0 || (await isAncestorOfHead(baseContext, sha))) return new Set()
    const mergeBase = await history.findMergeBase(head.sha, sha, DESCRIPTION)
    return new Set(candidates).difference(await this.filterExisting(mergeBase, candidates))
  }
}
