// Decodes the fields of a workflow event that determine the base commit.
import { readFileSync } from 'node:fs'
import { GitHubError, getErrorMessage } from '../common/errors.js'
import type { Environment } from '../common/run-context.js'

export interface PullRequest {
  /** Undefined for a `workflow_run` that does not list exactly one pull request. */
  readonly number: number | undefined
  readonly headSha: string
  /** The payload field that holds `headSha`, for error hints. */
  readonly headField: string
  /** A `workflow_run` lists none for a fork, and several if its head has several pull requests. */
  readonly baseBranches: readonly string[]
  /** The payload's `base.sha`, which can lag behind the base branch. */
  readonly baseSha: string | undefined
  /** After the merge: the merge commit, the squash commit, or the last rebased commit. */
  readonly mergeSha: string | undefined
  /** 1 if the payload has no count. */
  readonly commitCount: number
}

export type EventDetails =
  | ({ readonly kind: 'pull request' } & PullRequest)
  | { readonly kind: 'merge queue'; readonly baseBranch: string; readonly baseSha: string }
  /** `before` is the null SHA for a new branch or tag. */
  | { readonly kind: 'push'; readonly before: string }
  | { readonly kind: 'ref deletion' }
  /** A `workflow_run` that follows any event but a pull request. `ref` is a branch or tag name. */
  | { readonly kind: 'workflow run'; readonly headSha: string; readonly ref: string | undefined }
  /** A comment on a pull request. Its payload names no commit. */
  | { readonly kind: 'comment'; readonly number: number }
  /** `workflow_dispatch`, `repository_dispatch` or `schedule`. */
  | { readonly kind: 'dispatch' }
  | { readonly kind: 'other' }

export interface WorkflowEvent {
  readonly name: string
  readonly details: EventDetails
  /** `GITHUB_SHA`: the commit that actions/checkout takes by default. */
  readonly sha: string | undefined
  /** The name in `GITHUB_REF`, if that is a branch. */
  readonly branch: string | undefined
  /** The name in `GITHUB_REF`, if that is a tag. */
  readonly tag: string | undefined
  readonly defaultBranch: string | undefined
  /** `owner/name`. */
  readonly repository: string | undefined
  /** `owner/name` of the repository that a pull request comes from. */
  readonly headRepository: string | undefined
}

/** SHAs become git arguments, so every SHA from GitHub is validated. */
export const COMMIT_SHA_PATTERN = /^[\da-f]{40,64}$/

const DISPATCH_EVENTS = new Set(['workflow_dispatch', 'repository_dispatch', 'schedule'])

/** Returns the value at the dot-separated `path` of `value`. */
const getField = (value: unknown, path: string): unknown =>
  path
    .split('.')
    .reduce((parent, name) => (parent as Record<string, unknown> | null | undefined)?.[name], value)

function getString(value: unknown, path: string): string | undefined {
  const field = getField(value, path)
  return typeof field === 'string' && field !== '' ? field : undefined
}

const getSha = (value: unknown, path: string): string | undefined =>
  getString(value, path)?.match(COMMIT_SHA_PATTERN)?.[0]

const getNumber = (value: unknown, path: string): number | undefined =>
  Number(getField(value, path)) || undefined

function requireField<T>(
  payload: unknown,
  path: string,
  read: (value: unknown, path: string) => T | undefined
): T {
  const value = read(payload, path)
  if (value !== undefined) return value
  throw new GitHubError(`Cannot determine the base: the event payload has no valid ${path}. Set base.`)
}

const stripPrefix = (ref: string | undefined, prefix: string): string | undefined =>
  ref?.startsWith(prefix) ? ref.slice(prefix.length) : undefined

function decodePullRequest(eventName: string, payload: unknown, env: Environment): PullRequest {
  const pull = getField(payload, 'pull_request')
  const headField = 'pull_request.head.sha'
  const headSha = requireField(payload, headField, getSha)
  const baseBranch = requireField(payload, 'pull_request.base.ref', getString)
  // A pull_request_target can run on a branch other than the one that the pull request was merged into.
  const isOnBaseBranch = eventName !== 'pull_request_target' || env.GITHUB_REF === `refs/heads/${baseBranch}`
  const mergeSha =
    getSha(pull, 'merge_commit_sha') ?? (isOnBaseBranch ? getSha(env, 'GITHUB_SHA') : undefined)
  return {
    number: getNumber(pull, 'number'),
    headSha,
    headField,
    baseBranches: [baseBranch],
    baseSha: getSha(pull, 'base.sha'),
    mergeSha: getField(pull, 'merged') === true ? mergeSha : undefined,
    commitCount: getNumber(pull, 'commits') ?? 1
  }
}

/** Lists `workflow_run.pull_requests`, without those from or into other repositories. */
function listRunPullRequests(payload: unknown): { pull: unknown; field: string }[] {
  const matchesRepository = (pull: unknown, side: string, repositoryField: string): boolean => {
    const id = getField(pull, `${side}.repo.id`)
    const expectedId = getField(payload, `${repositoryField}.id`)
    return !id || !expectedId || id === expectedId
  }
  return [getField(payload, 'workflow_run.pull_requests') ?? []]
    .flat()
    .map((pull, index) => ({ pull, field: `workflow_run.pull_requests[${index}]` }))
    .filter(
      ({ pull }) =>
        matchesRepository(pull, 'base', 'repository') &&
        matchesRepository(pull, 'head', 'workflow_run.head_repository')
    )
}

function decodeWorkflowRun(payload: unknown): EventDetails {
  const triggeringEvent = getString(payload, 'workflow_run.event')
  if (!triggeringEvent?.startsWith('pull_request')) {
    const headSha = requireField(payload, 'workflow_run.head_sha', getSha)
    return { kind: 'workflow run', headSha, ref: getString(payload, 'workflow_run.head_branch') }
  }
  const pulls = listRunPullRequests(payload)
  const [first] = pulls
  const baseBranches = [...new Set(pulls.flatMap(({ pull }) => getString(pull, 'base.ref') ?? []))]
  // After a pull_request_target, `head_sha` can be a commit of the default branch.
  const followsTarget = triggeringEvent === 'pull_request_target'
  const listedHeadSha = followsTarget ? getSha(first?.pull, 'head.sha') : undefined
  const runHeadField = followsTarget ? 'workflow_run.head_commit.id' : 'workflow_run.head_sha'
  return {
    kind: 'pull request',
    number: pulls.length === 1 ? getNumber(first?.pull, 'number') : undefined,
    headSha: listedHeadSha ?? requireField(payload, runHeadField, getSha),
    headField: first && listedHeadSha ? `${first.field}.head.sha` : runHeadField,
    baseBranches,
    baseSha: baseBranches.length > 1 ? undefined : getSha(first?.pull, 'base.sha'),
    mergeSha: undefined,
    commitCount: 1
  }
}

function decodeDetails(eventName: string, payload: unknown, env: Environment): EventDetails {
  if (eventName.startsWith('pull_request'))
    return { kind: 'pull request', ...decodePullRequest(eventName, payload, env) }
  if (eventName === 'workflow_run') return decodeWorkflowRun(payload)
  if (eventName === 'merge_group') {
    return {
      kind: 'merge queue',
      baseBranch: requireField(payload, 'merge_group.base_ref', getString).replace(/^refs\/heads\//, ''),
      baseSha: requireField(payload, 'merge_group.base_sha', getSha)
    }
  }
  if (eventName === 'delete' || (eventName === 'push' && getField(payload, 'deleted') === true))
    return { kind: 'ref deletion' }
  if (eventName === 'push') return { kind: 'push', before: requireField(payload, 'before', getSha) }
  if (eventName === 'issue_comment' && getField(payload, 'issue.pull_request'))
    return { kind: 'comment', number: Number(getField(payload, 'issue.number')) }
  return { kind: DISPATCH_EVENTS.has(eventName) ? 'dispatch' : 'other' }
}

function readPayload(file: string | undefined): unknown {
  try {
    return file ? JSON.parse(readFileSync(file, 'utf8')) : {}
  } catch (error) {
    const reason = error instanceof SyntaxError ? 'it is not JSON' : getErrorMessage(error)
    throw new GitHubError(`Cannot read the event payload: ${reason}. Check GITHUB_EVENT_PATH.`)
  }
}

export function readEvent(env: Environment): WorkflowEvent {
  const name = env.GITHUB_EVENT_NAME ?? ''
  const payload = readPayload(env.GITHUB_EVENT_PATH)
  const branch = stripPrefix(env.GITHUB_REF, 'refs/heads/')
  return {
    name,
    // Decoded on access, because an explicit `base` does not need a complete payload.
    get details() {
      return decodeDetails(name, payload, env)
    },
    sha: getSha(env, 'GITHUB_SHA'),
    branch,
    tag: stripPrefix(env.GITHUB_REF, 'refs/tags/'),
    // The payload of a schedule can lack `repository`, but a schedule always runs on the default branch.
    defaultBranch:
      getString(payload, 'repository.default_branch') ?? (name === 'schedule' ? branch : undefined),
    repository: getString(env, 'GITHUB_REPOSITORY'),
    headRepository:
      getString(payload, 'pull_request.head.repo.full_name') ??
      getString(payload, 'workflow_run.head_repository.full_name')
  }
}

/** Returns `event.details`, or kind `other` if the payload is incomplete. For callers that only refine a result. */
export function getDetailsOrDefault(event: WorkflowEvent): EventDetails {
  try {
    return event.details
  } catch (error) {
    if (error instanceof GitHubError) return { kind: 'other' }
    throw error
  }
}

export interface PullRequestIdentity {
  /** `owner/name`. */
  readonly repository: string
  readonly number: number
  readonly headSha: string
}

/** Returns the pull request of a `pull_request*` event, or of a `workflow_run` that lists exactly one. */
export function findPullRequest(env: Environment): PullRequestIdentity | undefined {
  if (!/^(?:pull_request|workflow_run$)/.test(env.GITHUB_EVENT_NAME ?? '')) return undefined
  const event = readEvent(env)
  const details = getDetailsOrDefault(event)
  if (details.kind !== 'pull request' || details.number === undefined || !event.repository) return undefined
  return { repository: event.repository, number: details.number, headSha: details.headSha }
}
