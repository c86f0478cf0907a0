import { type RedactOptions, REDACT_OPTIONS, resolveRedactSettings } from '../options/plans.js'
import { redactPlans } from '../pipeline/plans-redact.js'
import { runAction } from './run-action.js'

void runAction<RedactOptions>(REDACT_OPTIONS, async ({ options, runContext, workspace }) => ({
  directory: await redactPlans(resolveRedactSettings(options, workspace), runContext)
}))
