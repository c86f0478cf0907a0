import { type PlansOptions, PLANS_INPUTS, resolvePlansSettings } from '../options/plans.js'
import type { ReportOptions } from '../options/shared.js'
import { warnAboutGitHubLimits } from '../output/matrix/github-limits.js'
import { type PlansResult, runPlans } from '../pipeline/plans.js'
import { runAction } from './run-action.js'

void runAction<PlansOptions & ReportOptions>(
  PLANS_INPUTS,
  async ({ options, runContext, workspace, findLocation, writeStacks, publishSummary }) => {
    const settings = resolvePlansSettings(options, workspace)
    const report = await runPlans(findLocation(options), settings, runContext)
    let result: PlansResult
    let summaryFile: string | undefined
    try {
      result = report.getResult()
      warnAboutGitHubLimits(
        { matrix: result.matrix, waves: result.waves, drifted: result.drifted },
        runContext.warn
      )
    } finally {
      // The summary of the usable plans is published even if other plans are missing or invalid.
      summaryFile = await publishSummary('plans', options, (maxBytes) =>
        report.renderSummary(maxBytes, options.commentKey)
      )
    }
    return {
      file: writeStacks(settings.outputFile, result.stacks),
      matrix: result.matrix,
      waves: result.waves,
      count: result.count,
      'has-stacks': result.count > 0,
      'has-destroy': result.hasDestroy,
      'has-drift': result.hasDrift,
      drifted: result.drifted,
      deleted: result.deleted,
      'summary-file': summaryFile
    }
  }
)
