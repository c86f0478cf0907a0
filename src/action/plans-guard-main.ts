import { GitHubClient } from '../github/client.js'
import { type GuardOptions, GUARD_OPTIONS, parseDirs } from '../options/plans-workflow.js'
import { parseDeletedRows } from '../plans/deleted-rows.js'
import { assertApproved, assertNoNewerDeploy, filterStillDeleted } from '../plans/workflow/deploy-guard.js'
import { runAction } from './run-action.js'

void runAction<GuardOptions>(
  GUARD_OPTIONS,
  async ({ options: { token = '', approvalEnvironment, dirs, deleted = '' }, runContext }) => {
    const client = new GitHubClient(runContext, { token, permission: 'actions: read' })
    try {
      await assertNoNewerDeploy(client, runContext.env)
      if (approvalEnvironment) await assertApproved(client, runContext.env, approvalEnvironment)
    } finally {
      client.close()
    }
    return { dirs: dirs && filterStillDeleted(parseDirs(dirs), parseDeletedRows(deleted), runContext.warn) }
  }
)
