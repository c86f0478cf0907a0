import { type VerifyOptions, VERIFY_OPTIONS, resolveVerifySettings } from '../options/plans.js'
import { verifyPlans } from '../pipeline/plans-verify.js'
import { runAction } from './run-action.js'

void runAction<VerifyOptions>(VERIFY_OPTIONS, async ({ options, runContext, workspace, findLocation }) => {
  const settings = resolveVerifySettings(options, workspace)
  return { count: await verifyPlans(findLocation(options), settings, runContext) }
})
