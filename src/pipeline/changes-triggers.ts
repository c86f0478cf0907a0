// The `write-triggers` stage of the list pipeline.
import { openCommitHistory } from '../changes/commit-history.js'
import { writeTriggerFiles } from '../changes/reasons/write-triggers.js'
import { isRecoverable } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import type { Project, Stack } from '../project/model.js'

/** `terramate --changed` fails unless `HEAD^` resolves, whatever its base is. A depth-1 checkout lacks it. */
async function fetchParentCommit(
  { repository, rootConfig }: Project,
  token: string | undefined,
  runContext: RunContext
): Promise<void> {
  const git = repository?.git
  if (!git?.isShallow()) return
  const [head, parent] = await git.findCommits(['HEAD', 'HEAD^'])
  if (!head?.parents[0] || parent) return
  try {
    const { history } = openCommitHistory(git, rootConfig, token, runContext)
    await history.resolveWithDeepening(head.sha, 'HEAD^', 'the parent of HEAD', 2)
  } catch (error) {
    if (!isRecoverable(error)) throw error
    runContext.warn(
      `Terramate needs the parent of HEAD to read the written triggers. Set "fetch-depth: 2" on actions/checkout. ${error.message}`
    )
  }
}

/** Prepares the checkout so that `terramate run --changed -B HEAD` selects `stacks`. */
export async function writeTriggers(
  project: Project,
  stacks: readonly Stack[],
  token: string | undefined,
  runContext: RunContext
): Promise<void> {
  await fetchParentCommit(project, token, runContext)
  await writeTriggerFiles(project, stacks, runContext)
}
