// Finds the Terragrunt units that belong to a stack.
import { flatMapArray, shrinkArray } from '../../common/arrays.js'
import { getOrInsertComputed, memoize, once } from '../../common/cache.js'
import { type Problem, quote, wrapError } from '../../common/errors.js'
import { type RepositoryPath, getParentPath } from '../../fs/paths.js'
import { SKIP_FILE } from '../../project/config-loader.js'
import type { Stack } from '../../project/model.js'
import type { RootModule } from '../../terraform/model.js'
import { tryAnalyze } from '../../terragrunt/errors.js'
import { UnitLoader } from '../../terragrunt/loader.js'
import type { TerragruntConfig } from '../../terragrunt/model.js'
import { RootModuleBuilder, type UnitRuns } from '../../terragrunt/root-modules.js'
import { lacksValues } from '../../terragrunt/variables.js'
import type { AnalysisContext } from '../model.js'
import { createModuleLoader } from './terraform-roots.js'

/** A unit that a stack runs. */
export interface Unit {
  readonly config: TerragruntConfig
  /** True if the unit's file is in a remote source, so that `config` only approximates it. */
  readonly isAssumed: boolean
}

const UNIT_LOADER = Symbol('unit loader')

function createUnitLoader(context: AnalysisContext): UnitLoader {
  const { project, repository } = context
  const sources = { repository, layout: project.repository, parser: project.resources.parser }
  // Without Terramate files nothing is generated, so the units that discovery loaded are valid for every context.
  if (project.directories.length === 0) {
    return project.tree.getDerived(
      UNIT_LOADER,
      () => new UnitLoader({ ...sources, findGeneratedFile: () => undefined })
    )
  }
  const { layout } = context.getShared(createModuleLoader)
  return new UnitLoader({
    ...sources,
    findGeneratedFile: (directory, name) =>
      layout.listGeneratedFiles(directory, (generatedName) => generatedName === name).at(-1)?.content
  })
}

export class StackUnits {
  readonly loader: UnitLoader
  private readonly builder: RootModuleBuilder
  private readonly runsByConfig = new Map<TerragruntConfig, UnitRuns>()

  constructor(private readonly context: AnalysisContext) {
    this.loader = createUnitLoader(context)
    this.builder = new RootModuleBuilder(context.repository)
  }

  findStack(directory: RepositoryPath): Stack | undefined {
    return this.context.project.findStack(this.context.repository.toProjectPath(directory))
  }

  /** Returns every unit file and stack file of the project. */
  readonly listProjectFiles = once((): RepositoryPath[] => {
    const { project, repository } = this.context
    return flatMapArray(project.directoryPaths, (path) =>
      this.loader.listConfigFiles(repository.toRepositoryPath(path))
    )
  })

  /** Returns the files of the project that are only included or copied by others. */
  readonly getTemplateFiles = once(() => this.loader.collectTemplateFiles(this.listProjectFiles()))

  /** Returns the unit files and stack files in the directory tree of `stack`, without child stacks and templates. */
  readonly listStackFiles = memoize((stack: Stack): readonly RepositoryPath[] => {
    const { loader } = this
    const { repository } = this.context
    const directory = repository.toRepositoryPath(stack.path)
    const isExcluded = (path: RepositoryPath): boolean =>
      this.findStack(path) !== undefined || repository.tree.list(path).has(SKIP_FILE)
    const isUnit = (file: RepositoryPath): boolean =>
      !this.getTemplateFiles().has(file) && !this.needsValues(file)
    const nestedFiles = loader.listNestedConfigFiles(directory, isExcluded).filter(isUnit)
    return shrinkArray(loader.listConfigFiles(directory).concat(nestedFiles))
  })

  /** Returns true if `file` cannot be evaluated without the `values` of a `unit` or `stack` block. */
  needsValues(file: RepositoryPath): boolean {
    return tryAnalyze(() => lacksValues(this.loader.loadConfig(file))) ?? false
  }

  /**
   * Handles an error in `file`, which belongs to `stack`. It is a warning if the stack may never run the file: a file
   * in a subdirectory, or a discovered template. Otherwise this returns the error that must fail the run.
   */
  handleError(stack: Stack, file: RepositoryPath, error: Problem): Problem | undefined {
    const { repository } = this.context
    if (this.isOptional(stack, file)) {
      repository.warnOnce(error.message, error.where ?? { file: repository.toProjectPath(file) })
      return undefined
    }
    if (!stack.discovered) return error
    const hint = `If ${quote(stack.path)} is not deployed, add a ${SKIP_FILE} file to it.`
    return wrapError(error, { message: `${error.message} ${hint}` })
  }

  isOptional(stack: Stack, file: RepositoryPath): boolean {
    if (this.findStack(getParentPath(file)) !== stack) return true
    return stack.discovered !== undefined && this.needsValues(file)
  }

  /** Returns the unit `config`, or the units that the stack file `config` generates. */
  listUnits(config: TerragruntConfig): Unit[] {
    if (!config.isStackFile) return [{ config, isAssumed: false }]
    return flatMapArray(this.loader.expandStackFile(config).components, (component) =>
      component.config && !component.config.isStackFile
        ? [{ config: component.config, isAssumed: !component.localSource }]
        : []
    )
  }

  getRuns({ config, isAssumed }: Unit): UnitRuns {
    return getOrInsertComputed(this.runsByConfig, config, () => this.builder.buildRuns(config, isAssumed))
  }
}

export const createStackUnits = (context: AnalysisContext): StackUnits => new StackUnits(context)

/** Returns the root modules of the units of a stack or a directory. A unit that fails to load has none; its other analyses report why. */
export function listUnitRootModules(target: Stack | RepositoryPath, context: AnalysisContext): RootModule[] {
  const units = context.getShared(createStackUnits)
  const listRootModules = (file: RepositoryPath): RootModule[] =>
    flatMapArray(units.listUnits(units.loader.loadConfig(file)), (unit) =>
      units.getRuns(unit).runs.map(({ rootModule }) => rootModule)
    )
  const files =
    typeof target === 'string' ? units.loader.listConfigFiles(target) : units.listStackFiles(target)
  return flatMapArray(files, (file) => tryAnalyze(() => listRootModules(file)) ?? [])
}
