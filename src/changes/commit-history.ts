import type { RunContext } from '../common/run-context.js'
import { CommitHistory } from '../git/commit-history.js'
import type { GitRepository } from '../git/repository.js'
import { isGitHubActions } from '../git/runner.js'
import { type WorkflowEvent, readEvent } from '../github/event.js'
import type { RootConfig } from '../project/root-config.js'

/** Connects the checkout to the remote that supplies missing commits. `event` is undefined outside a workflow. */
export function openCommitHistory(
  git: GitRepository,
  rootConfig: RootConfig,
  token: string | undefined,
  runContext: RunContext
): { history: CommitHistory; event: WorkflowEvent | undefined } {
  const event = isGitHubActions(runContext.env) ? readEvent(runContext.env) : undefined
  // actions/checkout always names the remote origin, whatever `default_remote` says.
  const name = (!event && rootConfig.git.defaultRemote) || 'origin'
  const remoteOptions = { name, token, repository: event?.repository, fork: event?.headRepository }
  return { history: new CommitHistory(git, remoteOptions), event }
}
