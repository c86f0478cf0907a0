import { GitError } from '../../common/errors.js'
import type { RunContext } from '../../common/run-context.js'
import type { CommitHistory } from '../../git/commit-history.js'
import { isNullId } from '../../git/objects.js'
import type { WorkflowEvent } from '../../github/event.js'
import type { RootConfig } from '../../project/root-config.js'
import type { BaseContext, BaseSelection } from './context.js'
import { resolveBaseFromBranches } from './from-branches.js'
import { resolveBaseFromEvent } from './from-event.js'
import { resolveBaseFromRevision } from './from-revision.js'
import { LAST_SUCCESS, resolveBaseFromLastSuccess } from './from-run-history.js'

export async function createBaseContext(
  source: { history: CommitHistory; event: WorkflowEvent | undefined; token: string | undefined },
  gitConfig: RootConfig['git'],
  runContext: RunContext
): Promise<BaseContext> {
  const { history, event } = source
  if (history.repository.isShallow()) history.remote.preloadConfig()
  // In a full clone, reading the first parent now usually saves a git process.
  const [head] = await history.findCommits(['HEAD', 'HEAD^'])
  if (!head) throw new GitError('Cannot detect changes: the repository has no commit. Create a commit first.')
  return {
    ...source,
    head,
    defaultBranch: gitConfig.defaultBranch ?? event?.defaultBranch ?? 'main',
    runContext
  }
}

/** Selects the commits to compare with, and fetches them. `baseOption` is the value of the `base` option. */
export function resolveBase(
  context: BaseContext,
  baseOption: string | undefined,
  gitConfig: RootConfig['git']
): Promise<BaseSelection> {
  const { event, runContext } = context
  const base = baseOption?.trim() || (event ? undefined : runContext.env.TM_ARG_GIT_CHANGE_BASE?.trim())
  if (base === LAST_SUCCESS) return resolveBaseFromLastSuccess(context)
  // `base: ${{ github.event.before }}` is the null SHA on a new branch.
  if (base && !(event && isNullId(base))) return resolveBaseFromRevision(context, base)
  if (event) return resolveBaseFromEvent({ ...context, event }, !base)
  return resolveBaseFromBranches(context, gitConfig.defaultRemote !== undefined)
}
