import { tuneEngineForShortRun } from '../common/engine.js'
import { LIST_INPUTS } from '../options/list.js'
import { resolveListSettings } from '../options/list-settings.js'
import { warnAboutGitHubLimits } from '../output/matrix/github-limits.js'
import { renderListSummary } from '../output/summary/list.js'
import { runList } from '../pipeline/list.js'
import { createListReport } from '../pipeline/list-summary.js'
import { createPhaseLogger } from '../pipeline/phases.js'
import { runAction } from './run-action.js'

tuneEngineForShortRun()
void runAction(
  LIST_INPUTS,
  async ({ options, runContext, workspace, findLocation, writeStacks, publishSummary }) => {
    const settings = resolveListSettings(options, workspace)
    const result = await runList(findLocation(options), settings, runContext)
    const { stacks, changes } = result.selection

    const logPhase = createPhaseLogger(runContext)
    const { matrix, waves } = await result.buildMatrices()
    const deleted = result.buildDeletedMatrix()
    warnAboutGitHubLimits({ matrix, waves, deleted }, runContext.warn)
    logPhase('Built the matrices')
    const file = writeStacks(settings.outputFile, await result.serializeStacks())
    await result.writeTriggers()
    logPhase(`Wrote ${file}`)
    const report = await createListReport(result)

    return {
      file,
      matrix,
      count: stacks.length,
      'has-stacks': stacks.length > 0,
      waves,
      deleted,
      'has-deleted': deleted && deleted.include.length > 0,
      'base-sha': changes && (changes.base?.sha ?? ''),
      'summary-file': await publishSummary('list', options, (maxBytes) => renderListSummary(report, maxBytes))
    }
  }
)
