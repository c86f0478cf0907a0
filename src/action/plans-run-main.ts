import { resolve } from 'node:path'
import { type RunOptions, RUN_OPTIONS, resolveRunSettings } from '../options/plans-workflow.js'
import { runStacks } from '../pipeline/plans-run.js'
import { runAction } from './run-action.js'

void runAction<RunOptions>(RUN_OPTIONS, async ({ options, runContext, workspace, findLocation }) => {
  const settings = resolveRunSettings(options, workspace)
  const location = findLocation({ root: resolve(settings.checkoutDirectory, options.root ?? '.') })
  await runStacks(location, settings, runContext)
  return { count: settings.dirs.length }
})
