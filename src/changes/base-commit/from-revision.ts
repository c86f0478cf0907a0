// The base that the `base` option names.
import { OptionError, quote } from '../../common/errors.js'
import { isObjectId } from '../../git/objects.js'
import { assertPullRequestCheckedOut } from './checkout-guards.js'
import {
  type BaseContext,
  type BaseSelection,
  fetchBaseCommit,
  getTrackingRef,
  isOtherRepository,
  isRefName,
  isTrackingRefCurrent,
  resolveMergeBase
} from './context.js'
import { resolvePreEventBase } from './pre-event.js'

const MAX_ANCESTOR_DEPTH = 1_000_000

interface Revision {
  readonly sha: string
  readonly isBranch: boolean
}

const toBranch = (sha: string | undefined): Revision | undefined =>
  sha ? { sha, isBranch: true } : undefined
const toCommit = (sha: string | undefined): Revision | undefined =>
  sha ? { sha, isBranch: false } : undefined

async function resolveFullRef(
  { history }: BaseContext,
  ref: string,
  description: string
): Promise<Revision | undefined> {
  const [localCommit] = await history.findCommits([ref])
  if (ref.startsWith('refs/remotes/')) return toBranch(localCommit?.sha)
  return toCommit(localCommit?.sha ?? (await history.remote.resolveRefs([ref], description))[0])
}

/** Looks up full ref names, because in git's own lookup order a tag hides the branch of the same name. */
async function resolveName(
  context: BaseContext,
  name: string,
  description: string
): Promise<Revision | undefined> {
  const { history, head, event } = context
  if (name === 'HEAD' || name === '@') return toCommit(head.sha)
  if (isObjectId(name)) return toCommit(name.toLowerCase())
  const branchPrefixes = ['refs/heads/', getTrackingRef(context, ''), `${history.remote.name}/`]
  const prefix = branchPrefixes.find((candidate) => name.startsWith(candidate)) ?? ''
  if (!prefix && name.startsWith('refs/')) return resolveFullRef(context, name, description)

  const branch = name.slice(prefix.length)
  const localRef = prefix === 'refs/heads/' ? name : `refs/heads/${name}`
  const commits = await history.findCommits([
    getTrackingRef(context, branch),
    localRef,
    `refs/remotes/${name}`,
    name
  ])
  const [trackedSha, localSha, otherRemoteSha, anySha] = commits.map((commit) => commit?.sha)
  const isCurrent = await isTrackingRefCurrent(context, branch)
  // Outside a workflow, `main` is the user's local branch. In a workflow, that is at best a copy of the remote's.
  if (!event && localSha) return toBranch(localSha)
  if (isCurrent && trackedSha) return toBranch(trackedSha)
  if (otherRemoteSha && !prefix) return toBranch(otherRemoteSha)
  const isAbbreviatedSha = /^[\da-f]{4,}$/i.test(name)
  if (isAbbreviatedSha && anySha?.startsWith(name.toLowerCase())) return toCommit(anySha)

  const localRevision = toBranch(localSha ?? trackedSha) ?? toCommit(anySha)
  if ((localRevision && isCurrent) || !(await history.remote.exists())) return localRevision
  const remoteRefs = [`refs/heads/${branch}`, `refs/tags/${name}`]
  const [tipSha, tagSha] = await history.remote.resolveRefs(remoteRefs, description)
  const revision = toBranch(tipSha) ?? localRevision ?? toCommit(tagSha)
  if (revision || !isAbbreviatedSha) return revision
  // A server accepts only full SHAs, so an abbreviated one is searched in the history of HEAD.
  return toCommit(await history.resolveWithDeepening(head.sha, name, description))
}

/** `suffix` is a sequence of `~n` and `^n` operators. */
async function resolveAncestor(
  { history }: BaseContext,
  sha: string,
  suffix: string,
  description: string
): Promise<string | undefined> {
  const distance = suffix.matchAll(/~(\d+)|[~^]/g).reduce((sum, [, count]) => sum + Number(count ?? 1), 0)
  const depth = Math.min(distance + 1, MAX_ANCESTOR_DEPTH)
  return history.resolveWithDeepening(sha, sha + suffix, description, depth)
}

async function resolveRevision(context: BaseContext, text: string): Promise<Revision | undefined> {
  if (/^-|\p{Cc}/u.test(text)) return undefined
  const description = `the base ${quote(text)}`
  const { name = '', suffix = '' } =
    /^(?<name>[^~^]*)(?<suffix>(?:[~^]\d*|\^\{(?:commit)?\})*)$/.exec(text)?.groups ?? {}
  // Only the checkout can resolve forms such as `@{upstream}`.
  if (!isRefName(name)) return toCommit(await context.history.repository.resolveRevision(text))
  const revision = await resolveName(context, name, description)
  if (!revision || !suffix) return revision
  return toCommit(await resolveAncestor(context, revision.sha, suffix, description))
}

/** A `base` determines the comparison, but does not put the pull request into the checkout. */
async function assertTargetEventCheckedOut(context: BaseContext): Promise<void> {
  const { event } = context
  if (event?.name !== 'pull_request_target') return
  const workflowContext = { ...context, event }
  const { details } = event
  if (details.kind === 'pull request' && !(await isOtherRepository(workflowContext)))
    await assertPullRequestCheckedOut(workflowContext, details)
}

export async function resolveBaseFromRevision(context: BaseContext, text: string): Promise<BaseSelection> {
  const { head, event } = context
  const revision = await resolveRevision(context, text)
  if (!revision) {
    throw new OptionError(
      `Invalid base ${quote(text)}: expected a branch, a tag or a SHA of the repository, HEAD~n within its history, or last-success.`
    )
  }
  await assertTargetEventCheckedOut(context)
  if (!revision.isBranch)
    return fetchBaseCommit(context, revision.sha, `the commit that ${quote(text)} names`)
  const base = await resolveMergeBase(context, revision.sha, quote(text))
  return event && base.sha === head.sha ? resolvePreEventBase({ ...context, event }) : base
}
