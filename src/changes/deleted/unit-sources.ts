// Units that take their source from an included file all have the same `source` line, whatever they deploy.
import type { RepositoryPath } from '../../fs/paths.js'
import { createStackUnits } from '../../inputs/analyzers/terragrunt-units.js'
import type { AnalysisContext } from '../../inputs/model.js'
import { listBlocks } from '../../terragrunt/blocks.js'
import { tryAnalyze } from '../../terragrunt/errors.js'
import { findSourceName } from '../../terragrunt/sources.js'

/** Returns the last path segment of the evaluated source of the unit in `directory`, if there is one and it is known. */
export function findUnitSourceName(directory: RepositoryPath, analysis: AnalysisContext): string | undefined {
  const { loader } = analysis.getShared(createStackUnits)
  const file = loader.files.findUnitFile(directory)
  if (file === undefined) return undefined
  return tryAnalyze(() => findSourceName(listBlocks(loader.loadConfig(file).listLayers(), 'terraform')))
}
