// Verifies that the checkout contains the code that triggered the event.
import { GitError } from '../../common/errors.js'
import type { EventDetails, PullRequest } from '../../github/event.js'
import { type WorkflowBaseContext, isAncestorOfHead } from './context.js'

function getExpectedRef(details: EventDetails): string {
  if (details.kind === 'comment') return 'refs/pull/${{ github.event.issue.number }}/merge'
  if (details.kind === 'pull request') return `\${{ github.event.${details.headField} }}`
  return details.kind === 'workflow run' ? '${{ github.event.workflow_run.head_sha }}' : '${{ github.sha }}'
}

export function createNotCheckedOutError({ event }: WorkflowBaseContext): GitError {
  // On a pull_request_target, no value of `base` makes the default checkout usable.
  const alternative = event.name === 'pull_request_target' ? '' : ', or set base'
  return new GitError(
    `Cannot detect changes: the code that triggered this ${event.name} event is not checked out. Set "ref: ${getExpectedRef(event.details)}" on actions/checkout${alternative}.`
  )
}

export async function assertCommitCheckedOut(context: WorkflowBaseContext, sha: string): Promise<void> {
  const { head, event } = context
  const isDefaultCheckout = head.sha === event.sha && head.sha !== sha
  if (isDefaultCheckout || !(await isAncestorOfHead(context, sha))) throw createNotCheckedOutError(context)
}

/** Returns true if `pull` is merged and HEAD contains the result. */
export const isMergeCheckedOut = async (context: WorkflowBaseContext, pull: PullRequest): Promise<boolean> =>
  pull.mergeSha !== undefined && (await isAncestorOfHead(context, pull.mergeSha))

export async function assertPullRequestCheckedOut(
  context: WorkflowBaseContext,
  pull: PullRequest
): Promise<void> {
  if (!(await isMergeCheckedOut(context, pull))) await assertCommitCheckedOut(context, pull.headSha)
}
