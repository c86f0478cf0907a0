import { flatMapArray } from '../common/arrays.js'
import { collectReachable } from '../common/reachability.js'
import { summarizeSyntax } from '../hcl/syntax/references.js'
import { tryAnalyze } from './errors.js'
import type { TerragruntConfig } from './model.js'
import { listReadConfigs } from './references.js'
import { loadValuesFile } from './variables.js'

/** The only function by which a configuration can tell which unit reads it. */
const READER_FUNCTION = 'get_original_terragrunt_dir'

const listLoadedConfigs = (config: TerragruntConfig): TerragruntConfig[] =>
  [
    ...flatMapArray(config.listIncludes(), ({ configs }) => configs),
    ...listReadConfigs(config),
    config.loadAutoinclude(),
    loadValuesFile(config)
  ].filter((loaded) => loaded !== undefined)

/** Determines which results of `read_terragrunt_config` are the same for every unit. */
export class ReaderDependence {
  private readonly results = new Map<TerragruntConfig, boolean>()

  /** Returns true if `config`, or a file that it loads at any depth, uses the directory of the reading unit. */
  dependsOnReader(config: TerragruntConfig): boolean {
    const cachedResult = this.results.get(config)
    if (cachedResult !== undefined) return cachedResult
    const configs = tryAnalyze(() =>
      collectReachable([config], (current) => (this.results.has(current) ? [] : listLoadedConfigs(current)))
    )
    const usesReader = (current: TerragruntConfig): boolean =>
      this.results.get(current) ?? summarizeSyntax(current.body).functionNames.has(READER_FUNCTION)
    if (!configs || configs.values().some(usesReader)) {
      this.results.set(config, true)
      return true
    }
    for (const independentConfig of configs) this.results.set(independentConfig, false)
    return false
  }
}
