import { flatMapArray } from '../common/arrays.js'
import { resolveInside } from '../fs/path-spec.js'
import { type ProjectPath, type RepositoryPath, getBaseName } from '../fs/paths.js'
import { createStackUnits } from '../inputs/analyzers/terragrunt-units.js'
import type { AnalysisContext } from '../inputs/model.js'
import type { DiscoveredStack, Project } from '../project/model.js'
import { listBlocks } from '../terragrunt/blocks.js'
import { tryAnalyze } from '../terragrunt/errors.js'
import { STACK_FILE, UNIT_FILES } from '../terragrunt/file-names.js'
import type { TerragruntConfig } from '../terragrunt/model.js'
import { resolveSource } from '../terragrunt/sources.js'

export function hasTerragruntFiles({ tree }: Project, directory: ProjectPath): boolean {
  const entries = tree.list(directory)
  return entries.has(STACK_FILE) || UNIT_FILES.some((name) => entries.has(name))
}

/** Returns the directories among `candidates` that have a unit or a stack file that is deployed by itself. */
export function findUnits(context: AnalysisContext, candidates: readonly ProjectPath[]): DiscoveredStack[] {
  const { project, repository } = context
  const units = context.getShared(createStackUnits)
  // A stack file that another one copies can also be deployed in place, unless it needs values.
  const isDeployed = (file: RepositoryPath): boolean =>
    !units.getTemplateFiles().has(file) || (getBaseName(file) === STACK_FILE && !units.needsValues(file))
  return flatMapArray(candidates, (path) => {
    if (!hasTerragruntFiles(project, path)) return []
    const file = units.loader.listConfigFiles(repository.toRepositoryPath(path)).find(isDeployed)
    return file === undefined
      ? []
      : [{ path, kind: 'terragrunt', declaredAt: { file: repository.toProjectPath(file) } }]
  })
}

/** Returns the directories, with symlinks resolved, that the project's units use as their `terraform.source`. */
export function collectUnitSources(context: AnalysisContext): Set<RepositoryPath> {
  const units = context.getShared(createStackUnits)
  const directories = new Set<RepositoryPath>()
  const addSources = (config: TerragruntConfig): void => {
    const source = resolveSource(config, listBlocks(config.listLayers(), 'terraform'))
    for (const { directory } of source?.localSources ?? []) {
      const resolved = directory === undefined ? undefined : resolveInside(context.repository.tree, directory)
      if (resolved && resolved.path !== config.directory) directories.add(resolved.path)
    }
  }
  for (const file of units.listProjectFiles()) {
    tryAnalyze(() => {
      for (const { config } of units.listUnits(units.loader.loadConfig(file))) addSources(config)
    })
  }
  return directories
}
