import { GitHubError } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { getJsonFields } from '../http/json.js'
import { GitHubClient } from './client.js'
import { COMMIT_SHA_PATTERN } from './event.js'

const PAGE_SIZE = 100
/** GitHub lists at most 1,000 runs for a filter. */
const MAX_PAGE_COUNT = 10
/** A run can be re-run, or wait for an approval, for 30 days. The rest is a margin for its duration. */
const MAX_RUN_LIFETIME_MS = 35 * 24 * 60 * 60 * 1000
const WAITING_STATUSES = new Set<unknown>(['pending', 'requested', 'queued'])

/** Times are in milliseconds since the epoch, and NaN if GitHub omits them. */
export interface WorkflowRun {
  readonly id: number
  readonly sha: string
  readonly branch: string | undefined
  readonly eventName: string | undefined
  /** Empty until the latest attempt is completed. */
  readonly conclusion: string | undefined
  /** False while the first attempt waits for a runner or for its concurrency group. */
  readonly hasStarted: boolean
  readonly isCompleted: boolean
  readonly createdAt: number
  /** The start of the latest attempt. */
  readonly startedAt: number
  /** For a completed run, the end of the latest attempt. */
  readonly updatedAt: number
}

export interface RunQuery {
  /** `owner/name`. */
  readonly repository: string
  /** The current run, which identifies the workflow. */
  readonly runId: number
  readonly branch: string
  readonly eventName: string
  readonly token: string
  /** Appended to a permission error: how to work without `actions: read`. */
  readonly permissionHint: string
}

/** Returns one page of a workflow's runs, newest first. Page numbers start at 1. */
type RunPageReader = (filter: { branch?: string; event?: string }, page: number) => Promise<WorkflowRun[]>

const createResponseError = (): GitHubError =>
  new GitHubError('Invalid response from GitHub: expected a list of workflow runs. Check GITHUB_API_URL.')

const parseTime = (value: unknown): number => (typeof value === 'string' ? Date.parse(value) : NaN)

/** A null, such as the branch of a run that has none, becomes the empty string. */
function decodeString(value: unknown): string | undefined {
  if (value === undefined) return undefined
  return typeof value === 'string' ? value : ''
}

export function decodeRun(value: unknown): WorkflowRun {
  const fields = getJsonFields(value)
  const { id, head_sha: sha, status } = fields
  if (typeof id !== 'number' || typeof sha !== 'string' || !COMMIT_SHA_PATTERN.test(sha))
    throw createResponseError()
  return {
    id,
    sha,
    branch: decodeString(fields.head_branch),
    eventName: decodeString(fields.event),
    conclusion: decodeString(fields.conclusion),
    hasStarted: !WAITING_STATUSES.has(status) || Number(fields.run_attempt) > 1,
    isCompleted: status === undefined || status === 'completed',
    createdAt: parseTime(fields.created_at),
    startedAt: parseTime(fields.run_started_at),
    updatedAt: parseTime(fields.updated_at)
  }
}

/** Returns the reader of the workflow to which `run`, the API's description of a run, belongs. */
export function createRunPageReader(client: GitHubClient, repository: string, run: unknown): RunPageReader {
  const workflowId = getJsonFields(run).workflow_id
  if (typeof workflowId !== 'number') throw createResponseError()
  const path = `/repos/${repository}/actions/workflows/${workflowId}/runs`
  return async (filter, page) => {
    const query = { ...filter, exclude_pull_requests: true, per_page: PAGE_SIZE, page }
    const runs = getJsonFields(await client.get(path, query)).workflow_runs
    if (!Array.isArray(runs)) throw createResponseError()
    return runs.map(decodeRun)
  }
}

/** Reads pages until the remaining runs are too old to have been active after the last successful run. */
async function readRunPages(
  readPage: (page: number) => Promise<WorkflowRun[]>,
  query: RunQuery
): Promise<WorkflowRun[]> {
  // A run that lacks a field may be a match, so it is kept.
  const isMatch = ({ branch = query.branch, eventName = query.eventName }: WorkflowRun): boolean =>
    branch === query.branch && eventName === query.eventName
  const runs: WorkflowRun[] = []
  for (let page = 1; page <= MAX_PAGE_COUNT; page++) {
    const pageRuns = await readPage(page)
    runs.push(...pageRuns.filter(isMatch))
    const lastSuccess = runs.find(({ id, conclusion }) => conclusion === 'success' && id !== query.runId)
    const age = (lastSuccess?.createdAt ?? NaN) - (pageRuns.at(-1)?.createdAt ?? NaN)
    if (pageRuns.length < PAGE_SIZE || age > MAX_RUN_LIFETIME_MS) break
  }
  return runs
}

/** Lists the other runs of the current workflow for `query.branch` and `query.eventName`, newest first. */
export async function listWorkflowRuns(query: RunQuery, runContext: RunContext): Promise<WorkflowRun[]> {
  const { repository, runId, branch, eventName, token, permissionHint } = query
  const client = new GitHubClient(runContext, { token, permission: 'actions: read', hint: permissionHint })
  try {
    const currentRun = await client.get(`/repos/${repository}/actions/runs/${runId}`)
    const readPage = createRunPageReader(client, repository, currentRun)
    // A filter on `status` would hide the failed runs, so runs of every status are listed.
    const filteredRuns = await readRunPages((page) => readPage({ branch, event: eventName }, page), query)
    // A filtered list can be stale. If it lacks the current run, it may lack others.
    const isStale = !filteredRuns.some(({ id }) => id === runId)
    const runs = isStale ? await readRunPages((page) => readPage({}, page), query) : filteredRuns
    return runs.filter(({ id }) => id !== runId)
  } finally {
    client.close()
  }
}
