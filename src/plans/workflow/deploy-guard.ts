// Checks that a deploy job may still run. "Re-run failed jobs" repeats a job without repeating the list job.
import { GitHubError, type Warn, quote } from '../../common/errors.js'
import type { Environment } from '../../common/run-context.js'
import type { GitHubClient } from '../../github/client.js'
import { type WorkflowRun, createRunPageReader, decodeRun } from '../../github/workflow-runs.js'
import { getJsonFields } from '../../http/json.js'
import type { ParsedDeletedRow } from '../deleted-rows.js'

function getRunPath({ GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: runId }: Environment): string {
  if (repository && runId) return `/repos/${repository}/actions/runs/${runId}`
  throw new GitHubError('GITHUB_REPOSITORY or GITHUB_RUN_ID is not set: plans/guard runs only in a workflow.')
}

function toRecords(value: unknown, description: string): Readonly<Record<string, unknown>>[] {
  if (Array.isArray(value)) return value.map(getJsonFields)
  throw new GitHubError(
    `Invalid response from the GitHub API: expected ${description}. Check GITHUB_API_URL.`
  )
}

function mayHaveDeployed({ eventName, conclusion, hasStarted }: WorkflowRun, isRerun: boolean): boolean {
  if (eventName?.startsWith('pull_request')) return false
  // A first attempt has held the concurrency group since it started, so a canceled or unfinished run applied nothing.
  if (!isRerun) return conclusion === 'success' || conclusion === 'failure'
  return hasStarted && conclusion !== 'skipped' && conclusion !== 'startup_failure'
}

/** Throws if a later run of this workflow and branch may have deployed another commit. */
export async function assertNoNewerDeploy(client: GitHubClient, env: Environment): Promise<void> {
  const response = await client.get(getRunPath(env))
  const { id, sha, branch } = decodeRun(response)
  const isRerun = Number(env.GITHUB_RUN_ATTEMPT) > 1
  // The first page has the runs after this one.
  const runs = await createRunPageReader(client, String(env.GITHUB_REPOSITORY), response)({ branch }, 1)
  const newerRun = runs.find((run) => run.id > id && run.sha !== sha && mayHaveDeployed(run, isRerun))
  if (!newerRun) return
  throw new GitHubError(
    `Run ${newerRun.id} has deployed the newer commit ${newerRun.sha}, fully or in part, and this job would revert it. ` +
      'Re-run the newest run instead: it includes the changes of this one.'
  )
}

/** Throws unless a reviewer approved `environment` in this run. */
export async function assertApproved(
  client: GitHubClient,
  env: Environment,
  environment: string
): Promise<void> {
  const reviews = toRecords(await client.get(`${getRunPath(env)}/approvals`), 'a list of approvals')
  const isApproved = reviews.some(
    ({ state, environments }) =>
      state === 'approved' &&
      toRecords(environments, 'a list of environments').some(
        ({ name }) => String(name).toLowerCase() === environment.toLowerCase()
      )
  )
  if (isApproved) return
  throw new GitHubError(
    `No reviewer approved the environment ${quote(environment)} in this run, so no deleted stack is destroyed. Add required reviewers ` +
      'to that environment and re-run the failed jobs, or set destroy-environment to "" to leave deleted stacks alone.'
  )
}

/** Returns those of `dirs` that are in `deletedRows`, the stacks that are deleted at the tip of the branch. */
export function filterStillDeleted(
  dirs: readonly string[],
  deletedRows: readonly ParsedDeletedRow[],
  warn: Warn
): string[] {
  const deletedDirs = new Set(deletedRows.map(({ dir }) => dir))
  for (const dir of dirs) {
    if (!deletedDirs.has(dir))
      warn(`The stack in ${quote(dir)} is not destroyed: a later commit restored or moved it.`)
  }
  return dirs.filter((dir) => deletedDirs.has(dir))
}
