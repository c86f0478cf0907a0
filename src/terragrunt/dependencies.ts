// The paths in the `dependency` and `dependencies` blocks of one unit.
import { flatMapArray } from '../common/arrays.js'
import { memoize } from '../common/cache.js'
import { ConfigError, type Problem, type SourcePosition, quote } from '../common/errors.js'
import { LimitExceededError } from '../common/limits.js'
import { collectReachable } from '../common/reachability.js'
import type { RepositoryPath } from '../fs/paths.js'
import { listElementThunks } from '../hcl/abstract/collections.js'
import { containsUnknown, getStringCandidates, isCodeError } from '../hcl/abstract/value.js'
import {
  type Setting,
  expandBlock,
  findSetting,
  getLabel,
  isDisabled,
  isKnownAs,
  listBlocks
} from './blocks.js'
import type { ConfigLayer, ScopedBlock, TerragruntConfig } from './model.js'
import { listReadConfigs } from './references.js'

export interface DependencyPath {
  /** A `dependency` block passes data. A `dependencies` block only orders. */
  readonly kind: 'data' | 'order'
  readonly rawPath: string
  /** Undefined if the path is outside the repository. */
  readonly path: RepositoryPath | undefined
  readonly position: SourcePosition
  /** True if the unit may not use the path, so that it does not have to exist. */
  readonly isOptional: boolean
}

interface DependencyBlock extends ScopedBlock {
  readonly layerKind: ConfigLayer['kind']
}

/** Throws unless `hasKnownPath`, as for the default of `get_env`, or unless a limit caused `unknownReason`. */
function reportUnknownPath(
  config: TerragruntConfig,
  unknownReason: Problem,
  hasKnownPath: boolean,
  position: SourcePosition
): void {
  const { repository } = config.files
  const description = `the dependencies of ${quote(repository.toProjectPath(config.directory))}`
  const where = unknownReason.where ?? position
  if (isCodeError(unknownReason))
    throw new ConfigError(`Cannot determine ${description}: ${unknownReason.message}`, where)
  const reason = `${unknownReason.message} Use a constant path.`
  if (!hasKnownPath && !(unknownReason instanceof LimitExceededError)) {
    throw new ConfigError(`Cannot determine ${description}: ${reason}`, where)
  }
  repository.warnOnce(`Some of ${description} may be missing: ${reason}`, where)
}

function resolvePaths(
  config: TerragruntConfig,
  kind: DependencyPath['kind'],
  { value, position }: Setting,
  isOptional: boolean
): DependencyPath[] {
  const candidates = getStringCandidates(value)
  const rawPaths = candidates.filter((candidate) => !containsUnknown(candidate))
  if (value.unknownReason && rawPaths.length < candidates.length && !isOptional) {
    reportUnknownPath(config, value.unknownReason, rawPaths.length > 0, position)
  }
  return rawPaths.map((rawPath) => {
    const path = config.files.tree.resolveProgramPath(config.directory, rawPath)
    return { kind, rawPath, path, position, isOptional }
  })
}

/**
 * `blocks` have the same label, in increasing order of precedence. As in Terragrunt, a block that a shallow merge
 * overrides still counts, but not one that an autoinclude replaces or that a deep merge redirects or disables.
 */
function resolveDependencyBlocks(
  config: TerragruntConfig,
  blocks: readonly DependencyBlock[],
  isOptional: boolean
): DependencyPath[] {
  return blocks.flatMap((block, index) => {
    const overrides = blocks.slice(index + 1)
    const isDeep = block.layerKind === 'deep'
    const isReplaced = overrides.some(({ layerKind }) => layerKind === 'autoinclude')
    const isOverridden = overrides.some((override) => findSetting(override, 'config_path'))
    if (isReplaced || (isDeep && (isOverridden || overrides.some(isDisabled)))) return []
    const isReenabled =
      isDeep && overrides.some((override) => isKnownAs(findSetting(override, 'enabled')?.value, 'true'))
    return expandBlock(block).flatMap((instance) => {
      const path = isDisabled(instance) && !isReenabled ? undefined : findSetting(instance, 'config_path')
      return path ? resolvePaths(config, 'data', path, isOptional || isOverridden) : []
    })
  })
}

function listDataPaths(config: TerragruntConfig, isOptional: boolean): DependencyPath[] {
  const blocks = flatMapArray(config.listLayers(), (layer) =>
    listBlocks([layer], 'dependency').map((block): DependencyBlock => ({ ...block, layerKind: layer.kind }))
  )
  if (blocks.length === 0) return []
  const groups = Map.groupBy(blocks, ({ body }) => getLabel(body))
  return flatMapArray([...groups.values()], (group) => resolveDependencyBlocks(config, group, isOptional))
}

const listOrderPaths = (unit: TerragruntConfig, isOptional: boolean): DependencyPath[] =>
  flatMapArray(listBlocks(unit.listLayers(), 'dependencies'), (block) => {
    const paths = findSetting(block, 'paths')
    if (!paths) return []
    return flatMapArray(listElementThunks(paths.value), (getValue) =>
      resolvePaths(unit, 'order', { value: getValue(), position: paths.position }, isOptional)
    )
  })

/** Returns the included files whose values `config` can use although they are not merged into it. */
const listUnmergedIncludes = (config: TerragruntConfig): TerragruntConfig[] =>
  flatMapArray(config.listIncludes(), ({ block, configs }) => {
    const scopedBlock = { body: block, evaluator: config }
    const isUnmerged = isKnownAs(findSetting(scopedBlock, 'merge_strategy')?.value, 'no_merge')
    return isUnmerged && isKnownAs(findSetting(scopedBlock, 'expose')?.value, 'true') ? configs : []
  })

/** Returns the configurations, other than merged ones, whose values `config` or one of its includes can use. */
function listUsedConfigs(config: TerragruntConfig): TerragruntConfig[] {
  const autoinclude = config.loadAutoinclude()
  const parts = [
    config,
    ...flatMapArray(config.listIncludes(), ({ configs }) => configs),
    ...(autoinclude ? [autoinclude] : [])
  ]
  return [...flatMapArray(parts, listReadConfigs), ...listUnmergedIncludes(config)]
}

/** Many units can read the same configuration, so the results for those are kept. */
export class DependencyPathFinder {
  private readonly listUsedConfigs = memoize(listUsedConfigs)
  private readonly listIndirectPaths = memoize((config: TerragruntConfig) => listDataPaths(config, true))

  /**
   * Returns the dependencies of `unit`, including the `dependency` blocks of the configurations that it reads.
   * @throws ConfigError if a path of the unit cannot be evaluated, unless `isOptional`
   */
  listPaths(unit: TerragruntConfig, isOptional = false): DependencyPath[] {
    for (const { unknownReason, configs, block } of unit.listIncludes()) {
      if (unknownReason && !isOptional) reportUnknownPath(unit, unknownReason, configs.length > 0, block)
    }
    const usedConfigs = collectReachable(listUsedConfigs(unit), this.listUsedConfigs)
    return listDataPaths(unit, isOptional).concat(
      flatMapArray([...usedConfigs], this.listIndirectPaths),
      listOrderPaths(unit, isOptional)
    )
  }
}
