import { EMPTY_ARRAY } from '../common/arrays.js'
import { getOrInsertComputed, memoize } from '../common/cache.js'
import { type Problem, quote } from '../common/errors.js'
import { PathOutsideRootError } from '../fs/file-tree.js'
import { ROOT, type RepositoryPath, getBaseName, getParentPath, joinPath } from '../fs/paths.js'
import { filterUsedBindings } from '../hcl/abstract/bindings.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import { findFileReferences } from '../hcl/abstract/file-references.js'
import {
  type AbstractScope,
  type AbstractValue,
  containsUnknown,
  getStringCandidates,
  requireKnownValue
} from '../hcl/abstract/value.js'
import { HclError } from '../hcl/error.js'
import type { Block, Body, Expression } from '../hcl/syntax/ast.js'
import { findSetting, isKnownAs } from './blocks.js'
import { tryAnalyze } from './errors.js'
import { STACK_AUTOINCLUDE_FILE, STACK_FILE, UNIT_AUTOINCLUDE_FILE } from './file-names.js'
import type { TerragruntFiles } from './files.js'
import { PATH_FUNCTIONS, callTerragruntFunction, getTerragruntFunction } from './functions.js'
import type { ConfigLayer, GeneratedSettings, Include, PathReference, TerragruntConfig } from './model.js'
import { ReaderDependence } from './reader-dependence.js'
import { resolveReference } from './references.js'
import { evaluateVariable, exposeConfig } from './variables.js'
import { VARIANCE, VarianceAnalyzer } from './variance.js'

/** What the units of one project share about a file that they include. */
interface SharedFile {
  readonly varianceAnalyzer: VarianceAnalyzer
  /** By the units' parent directory, or by `''` for results that are equal for all units. */
  readonly resultsByScope: Map<string, Map<object, unknown>>
  readonly hasSharedReadsByParent: Map<RepositoryPath, boolean>
}

/** The state that the configurations of one project share. */
export class ConfigContext {
  readonly sharedFiles = new Map<RepositoryPath, SharedFile>()
  readonly referencesByBody = new Map<Body, readonly PathReference[]>()
  readonly readerDependence = new ReaderDependence()
  /** Returns the context of no particular unit, in which read configurations are evaluated once for all units. */
  readonly getNeutralUnit = memoize((files: TerragruntFiles): UnitContext => ({
    shared: this,
    files,
    directory: ROOT
  }))
}

/** The state that one unit shares with the files that it includes or reads. */
interface UnitContext {
  readonly shared: ConfigContext
  readonly files: TerragruntFiles
  readonly directory: RepositoryPath
  openedConfigs?: Map<RepositoryPath, TerragruntConfig>
}

interface ConfigOptions {
  readonly body?: Body | undefined
  readonly includer?: TerragruntConfig | undefined
  readonly generatedSettings?: GeneratedSettings | undefined
}

const STACK_FILES = new Set([STACK_FILE, STACK_AUTOINCLUDE_FILE])
const AUTOINCLUDE_FILES = new Set([UNIT_AUTOINCLUDE_FILE, STACK_AUTOINCLUDE_FILE])

const findPathReferences = (body: Body): PathReference[] =>
  findFileReferences(body, PATH_FUNCTIONS).map((reference) => {
    const { name, position, enclosingBindings } = reference
    // The paths that a parent search tests depend on the unit, even if its arguments do not.
    const expressions = name === 'find_in_parent_folders' ? [position] : position.args
    const collections = filterUsedBindings(enclosingBindings, expressions).map(({ collection }) => collection)
    return { ...reference, operands: [...expressions, ...collections] }
  })

class LazyConfig implements TerragruntConfig {
  readonly files: TerragruntFiles
  readonly body: Body
  readonly directory: RepositoryPath
  readonly originalDirectory: RepositoryPath
  readonly includer: TerragruntConfig | undefined
  readonly isStackFile: boolean
  readonly generatedSettings: GeneratedSettings | undefined
  private cachedScope: AbstractScope | undefined
  private exposedValue: AbstractValue | undefined
  private includes: readonly Include[] | undefined
  private layers: readonly ConfigLayer[] | undefined
  private autoinclude: TerragruntConfig | undefined

  constructor(
    private readonly unit: UnitContext,
    readonly file: RepositoryPath,
    { body, includer, generatedSettings }: ConfigOptions
  ) {
    this.files = unit.files
    this.body = body ?? unit.files.loadBody(file)
    this.directory = includer?.directory ?? getParentPath(file)
    this.originalDirectory = unit.directory
    this.includer = includer
    this.isStackFile = includer?.isStackFile ?? STACK_FILES.has(getBaseName(file))
    this.generatedSettings = generatedSettings
  }

  get scope(): AbstractScope {
    return (this.cachedScope ??= this.createScope())
  }

  evaluate(expression: Expression): AbstractValue {
    if (!this.includer || expression.kind === 'literal') return evaluateAbstract(expression, this.scope)
    return this.shareResult(expression, [expression], () => evaluateAbstract(expression, this.scope))
  }

  shareResult<Result>(key: object, expressions: readonly Expression[], compute: () => Result): Result {
    // A file that a stack file includes is evaluated with the variables of that stack file.
    if (!this.includer || this.isStackFile) return compute()
    const { varianceAnalyzer, resultsByScope } = this.getSharedFile(this.file)
    const variance = varianceAnalyzer.getVariance(expressions)
    if (variance === VARIANCE.unit || (variance === VARIANCE.readConfig && !this.hasSharedReads()))
      return compute()
    const scopeKey = variance === VARIANCE.file ? '' : getParentPath(this.directory)
    const results = getOrInsertComputed(resultsByScope, scopeKey, () => new Map<object, unknown>())
    return getOrInsertComputed(results, key, compute) as Result
  }

  expose(): AbstractValue {
    return (this.exposedValue ??= exposeConfig(this))
  }

  listReferences(): readonly PathReference[] {
    return getOrInsertComputed(this.unit.shared.referencesByBody, this.body, findPathReferences)
  }

  listIncludes(): readonly Include[] {
    if (!this.includes) {
      // Terragrunt evaluates the path of an include as if the file had no includes.
      this.includes = EMPTY_ARRAY
      try {
        this.includes = this.body.blocks
          .filter(({ type }) => type === 'include')
          .map((block) => this.loadInclude(block))
      } catch (error) {
        this.includes = undefined
        throw error
      }
    }
    return this.includes
  }

  getAutoincludePath(): RepositoryPath | undefined {
    const name = this.getAutoincludeName()
    return name && joinPath(getParentPath(this.file), name)
  }

  loadAutoinclude(): TerragruntConfig | undefined {
    const name = this.getAutoincludeName()
    const file = name && this.files.findFile(getParentPath(this.file), name)
    if (!file) return undefined
    // The autoinclude file of a unit is a configuration of its own, and may have includes.
    const includer = this.isStackFile ? this : this.includer
    return (this.autoinclude ??= new LazyConfig(this.unit, file, {
      includer,
      generatedSettings: this.generatedSettings
    }))
  }

  listLayers(): readonly ConfigLayer[] {
    return (this.layers ??= this.collectLayers())
  }

  openConfig(file: RepositoryPath): TerragruntConfig {
    const { shared } = this.unit
    const neutralUnit = shared.getNeutralUnit(this.files)
    const sharedConfig = openInUnit(neutralUnit, file)
    const isShared = this.unit === neutralUnit || !shared.readerDependence.dependsOnReader(sharedConfig)
    return isShared ? sharedConfig : openInUnit(this.unit, file)
  }

  /** Returns true if every `read_terragrunt_config` in this file has the same result for all sibling units. */
  private hasSharedReads(): boolean {
    const { varianceAnalyzer, hasSharedReadsByParent } = this.getSharedFile(this.file)
    const { shared } = this.unit
    const isSharedFile = (file: RepositoryPath): boolean =>
      !shared.readerDependence.dependsOnReader(openInUnit(shared.getNeutralUnit(this.files), file))
    const isSharedRead = (reference: PathReference): boolean => {
      if (reference.name !== 'read_terragrunt_config') return true
      if (varianceAnalyzer.getVariance(reference.operands) > VARIANCE.parentDirectory) return false
      const { baseDirectory, configFiles } = resolveReference(this, reference)
      return baseDirectory === undefined && configFiles.every(isSharedFile)
    }
    const parent = getParentPath(this.directory)
    const cachedResult = hasSharedReadsByParent.get(parent)
    if (cachedResult !== undefined) return cachedResult
    // A file that is read can include this one, and then finds this provisional result.
    hasSharedReadsByParent.set(parent, false)
    const result = tryAnalyze(() => this.listReferences().every(isSharedRead)) ?? false
    hasSharedReadsByParent.set(parent, result)
    return result
  }

  private getAutoincludeName(): string | undefined {
    if (this.generatedSettings?.autoinclude || AUTOINCLUDE_FILES.has(getBaseName(this.file))) return undefined
    if (!this.isStackFile) return UNIT_AUTOINCLUDE_FILE
    return this.includer ? undefined : STACK_AUTOINCLUDE_FILE
  }

  private getSharedFile(file: RepositoryPath): SharedFile {
    return getOrInsertComputed(this.unit.shared.sharedFiles, file, () => ({
      varianceAnalyzer: new VarianceAnalyzer(this.files.loadBody(file)),
      resultsByScope: new Map(),
      hasSharedReadsByParent: new Map()
    }))
  }

  private createScope(): AbstractScope {
    const variables = new Map<string, AbstractValue | undefined>()
    const getAbstractVariable = (name: string): AbstractValue | undefined =>
      getOrInsertComputed(variables, name, () => evaluateVariable(this, name))
    return {
      getAbstractVariable,
      getVariable(name) {
        const value = getAbstractVariable(name)
        return value && requireKnownValue(value)
      },
      getFunction: (name) => getTerragruntFunction(this, name),
      callAbstract: (name, args, callDefault) => callTerragruntFunction(this, name, args, callDefault),
      files: {
        tree: this.files.view.dataTree,
        directory: this.isStackFile ? this.directory : getParentPath(this.file)
      },
      limiter: this.files.repository.limiter
    }
  }

  private collectLayers(): ConfigLayer[] {
    const layers: ConfigLayer[] = []
    const addLayers = (config: TerragruntConfig, kind: ConfigLayer['kind']): void => {
      for (const { body, evaluator } of config.listLayers()) layers.push({ body, evaluator, kind })
    }
    for (const { block, configs } of this.listIncludes()) {
      const strategy = findSetting({ body: block, evaluator: this }, 'merge_strategy')?.value
      if (isKnownAs(strategy, 'no_merge')) continue
      for (const config of configs)
        addLayers(config, strategy?.candidates.includes('deep') ? 'deep' : 'shallow')
    }
    layers.push({ body: this.body, evaluator: this, kind: 'shallow' })
    const generatedAutoinclude = this.generatedSettings?.autoinclude
    if (generatedAutoinclude) layers.push({ ...generatedAutoinclude, kind: 'autoinclude' })
    const autoinclude = this.loadAutoinclude()
    if (autoinclude) addLayers(autoinclude, 'autoinclude')
    return layers
  }

  private loadInclude(block: Block): Include {
    const path = findSetting({ body: block, evaluator: this }, 'path')?.value
    let unknownReason = path?.unknownReason
    const paths: RepositoryPath[] = []
    const configs: TerragruntConfig[] = []
    for (const rawPath of path ? getStringCandidates(path) : []) {
      if (containsUnknown(rawPath)) continue
      const file = this.files.tree.resolveProgramPath(this.directory, rawPath)
      const error = this.findIncludeError(block, rawPath, file)
      unknownReason ??= error
      if (file === undefined) continue
      paths.push(file)
      if (!error) configs.push(new LazyConfig(this.unit, file, { includer: this }))
    }
    if (configs.length === 0)
      unknownReason ??= new HclError('Invalid include: expected a string as its path.', block)
    return { block, paths, configs, unknownReason }
  }

  private findIncludeError(
    block: Block,
    rawPath: string,
    file: RepositoryPath | undefined
  ): Problem | undefined {
    if (file === undefined) {
      const message = `The included file ${quote(rawPath)} is outside the repository. Move the file into it.`
      return new PathOutsideRootError(message, block)
    }
    if (this.files.getKind(file) !== 'file') {
      const path = quote(this.files.repository.toProjectPath(file))
      return new HclError(
        `The included file ${path} does not exist. Correct the path, or add the file.`,
        block
      )
    }
    if (!this.includer) return undefined
    return new HclError('An included file cannot include another file. Include both from the unit.', block)
  }
}

function openInUnit(unit: UnitContext, file: RepositoryPath): TerragruntConfig {
  unit.openedConfigs ??= new Map()
  return getOrInsertComputed(unit.openedConfigs, file, () => new LazyConfig(unit, file, {}))
}

/** Loads the unit file or stack file `file`. `options.body` replaces its content. */
export const loadConfig = (
  shared: ConfigContext,
  files: TerragruntFiles,
  file: RepositoryPath,
  options: Omit<ConfigOptions, 'includer'> = {}
): TerragruntConfig => new LazyConfig({ shared, files, directory: getParentPath(file) }, file, options)
