// The `terragrunt` inputs of a stack: those of each unit and stack file in its directory tree.
import { getOrInsertComputed, memoize } from '../../common/cache.js'
import { type Problem, type SourcePosition, addErrorLocation } from '../../common/errors.js'
import { LimitExceededError } from '../../common/limits.js'
import type { BoundedPathSpec } from '../../fs/path-spec.js'
import { type RepositoryPath, getParentPath, joinPath } from '../../fs/paths.js'
import { isCodeError } from '../../hcl/abstract/value.js'
import type { Stack } from '../../project/model.js'
import type { FileInput } from '../../terraform/model.js'
import { listAncestorConfigFiles, listInputReads, listValueReads } from '../../terragrunt/input-paths.js'
import { listCommandReads } from '../../terragrunt/commands.js'
import { tryAnalyze } from '../../terragrunt/errors.js'
import { VALUES_FILE } from '../../terragrunt/file-names.js'
import type { TerragruntConfig } from '../../terragrunt/model.js'
import { type ReferencedPaths, resolveReference } from '../../terragrunt/references.js'
import type { UnitRun, UnitRuns } from '../../terragrunt/root-modules.js'
import type { LocalSource } from '../../terragrunt/sources.js'
import type { Component } from '../../terragrunt/stack-file.js'
import { loadValuesFile, usesValues } from '../../terragrunt/variables.js'
import {
  type AnalysisContext,
  EMPTY_INPUT_SET,
  type InputAnalyzer,
  type InputSet,
  type StackInput,
  createLazyInputSet,
  createUnknownInput
} from '../model.js'
import { analyzeRootModule, listVariableNames, warnAboutMissingModule } from './terraform.js'
import { type StackUnits, type Unit, createStackUnits } from './terragrunt-units.js'

const createFileInput = (path: RepositoryPath, declaredAt?: SourcePosition): StackInput => ({
  type: 'terragrunt',
  spec: { kind: 'file', path },
  declaredAt
})

const convertUnknownReason = ({ message, where }: Problem): StackInput => createUnknownInput(message, where)

const convertRead = ({ spec, position, unknownReason }: FileInput): StackInput =>
  unknownReason
    ? convertUnknownReason(addErrorLocation(unknownReason, position))
    : { type: 'terragrunt', spec, declaredAt: position }

/** Collects the inputs of one file or unit. */
class InputSetBuilder implements InputSet {
  readonly inputs: StackInput[] = []
  readonly subsets: InputSet[] = []
  readonly errors: Problem[] = []

  /** @param isOptional Returns true if the analyzed file may never run. */
  constructor(readonly isOptional: () => boolean = () => false) {}

  /** An error in the code would also stop Terragrunt. For any other reason, every path is possible. */
  addUnknownReason(unknownReason: Problem | undefined): void {
    if (!unknownReason) return
    if (isCodeError(unknownReason)) this.errors.push(unknownReason)
    else this.inputs.push(convertUnknownReason(unknownReason))
  }

  /** Runs `work`, and records the error that ends it. */
  catchErrors(work: () => void): this {
    tryAnalyze(work, (error) => {
      if (error instanceof LimitExceededError) this.inputs.push(convertUnknownReason(error))
      else this.errors.push(error)
    })
    return this
  }
}

class TerragruntAnalyzer {
  readonly units: StackUnits
  private readonly referenceSets = new WeakMap<ReferencedPaths, InputSet>()
  /** The sets are lazy, because configurations can read each other. */
  private readonly getReadConfigSet = memoize((config: TerragruntConfig): InputSet =>
    createLazyInputSet(() => {
      const builder = new InputSetBuilder()
      return builder.catchErrors(() => this.addConfig(builder, config, true))
    })
  )

  constructor(private readonly context: AnalysisContext) {
    this.units = context.getShared(createStackUnits)
  }

  analyzeFile(stack: Stack, file: RepositoryPath): InputSet {
    const { units } = this
    const builder = new InputSetBuilder(() => units.isOptional(stack, file))
    builder.catchErrors(() => {
      const config = units.loader.loadConfig(file)
      if (config.isStackFile) this.addStackFile(builder, config)
      else this.addUnit(builder, { config, isAssumed: false })
    })
    const { inputs, subsets } = builder
    const errors = builder.errors.flatMap((error) => units.handleError(stack, file, error) ?? [])
    const unit = getParentPath(file)
    if (units.findStack(unit) === stack) return { inputs, subsets, errors }
    return { inputs: [{ ...createFileInput(file), unit, includes: { inputs, subsets } }] }
  }

  /** Adds the files that `config` includes or reads. With `hasOptionalSiblings`, also those that may be beside it. */
  private addConfig(builder: InputSetBuilder, config: TerragruntConfig, hasOptionalSiblings: boolean): void {
    if (hasOptionalSiblings) {
      const autoincludePath = config.getAutoincludePath()
      if (autoincludePath !== undefined) builder.inputs.push(createFileInput(autoincludePath))
      if (usesValues(config))
        builder.inputs.push(createFileInput(joinPath(getParentPath(config.file), VALUES_FILE)))
    }
    for (const reference of config.listReferences()) {
      const paths = resolveReference(config, reference)
      builder.subsets.push(
        getOrInsertComputed(this.referenceSets, paths, ({ reads }) => ({ inputs: reads.map(convertRead) }))
      )
      for (const file of paths.configFiles)
        builder.subsets.push(this.getReadConfigSet(config.openConfig(file)))
      // The error can come from a file that exists only at run time, so a unit that certainly runs is not failed.
      const { unknownReason } = paths
      if (unknownReason && builder.isOptional()) builder.addUnknownReason(unknownReason)
      else if (unknownReason) builder.inputs.push(convertUnknownReason(unknownReason))
    }
    for (const { block, paths, configs, unknownReason } of config.listIncludes()) {
      for (const path of paths) builder.inputs.push(createFileInput(path, block))
      builder.addUnknownReason(addErrorLocation(unknownReason, block))
      for (const included of configs) this.addConfig(builder, included, true)
    }
    const autoinclude = config.loadAutoinclude()
    if (autoinclude) this.addConfig(builder, autoinclude, false)
    const valuesFile = loadValuesFile(config)
    if (valuesFile) builder.subsets.push(this.getReadConfigSet(valuesFile))
  }

  private addStackFile(builder: InputSetBuilder, stackFile: TerragruntConfig): void {
    this.addConfig(builder, stackFile, false)
    const { components, unknownReasons } = this.units.loader.expandStackFile(stackFile)
    for (const unknownReason of unknownReasons) builder.addUnknownReason(unknownReason)
    for (const component of components) builder.catchErrors(() => this.addComponent(builder, component))
  }

  private addComponent(builder: InputSetBuilder, { localSource, position, config }: Component): void {
    const sourceInput = localSource && this.createSourceInput(localSource, position)
    if (sourceInput) builder.inputs.push(sourceInput)
    if (!config) return
    if (config.isStackFile) this.addConfig(builder, config, false)
    else if (localSource) this.addUnit(builder, { config, isAssumed: false })
    else this.addAssumedUnit(builder, config, position)
  }

  /** The unit may not use what is assumed for it, so errors are dropped. */
  private addAssumedUnit(builder: InputSetBuilder, config: TerragruntConfig, position: SourcePosition): void {
    const assumed = new InputSetBuilder(() => true)
    assumed.catchErrors(() => this.addUnit(assumed, { config, isAssumed: true }))
    const valueReads = listValueReads(config, position)
    builder.subsets.push({
      inputs: [
        ...assumed.inputs,
        ...valueReads.map(convertRead),
        ...listAncestorConfigFiles(config).map((path) => createFileInput(path, position))
      ],
      subsets: assumed.subsets
    })
  }

  private addUnit(builder: InputSetBuilder, unit: Unit): void {
    builder.catchErrors(() => this.addConfig(builder, unit.config, false))
    builder.catchErrors(() => {
      const unitRuns = this.units.getRuns(unit)
      const { source, runs } = unitRuns
      builder.addUnknownReason(source?.unknownReason)
      for (const localSource of source?.localSources ?? []) {
        if (source && localSource.directory === undefined)
          this.createSourceInput(localSource, source.position)
      }
      for (const run of runs) this.addRun(builder, unit.config, unitRuns, run)
    })
  }

  private addRun(
    builder: InputSetBuilder,
    config: TerragruntConfig,
    { source, listPathInputs }: UnitRuns,
    run: UnitRun
  ): void {
    const { rootModule, localSource, isRemote, unknownReason } = run
    const moduleInputs = analyzeRootModule(rootModule, this.context)
    const isOwnDirectory = rootModule.directory === config.directory
    const sourceInput =
      source && localSource && !isOwnDirectory && this.createSourceInput(localSource, source.position)
    if (sourceInput) builder.inputs.push({ ...sourceInput, includes: moduleInputs })
    else builder.subsets.push(moduleInputs)
    if (unknownReason) builder.inputs.push(convertUnknownReason(unknownReason))

    // The analysis of local code finds what it reads in a directory. A variable that it does not declare is unused.
    const isUsed = (name: string, spec: BoundedPathSpec): boolean =>
      isRemote || (spec.kind !== 'directory' && listVariableNames(rootModule, this.context).has(name))
    const inputReads = listInputReads(config, listPathInputs(), rootModule.directory, isUsed)
    for (const read of inputReads.concat(listCommandReads(config, rootModule.directory)))
      builder.inputs.push(convertRead(read))
  }

  private createSourceInput(
    { source, directory }: LocalSource,
    position: SourcePosition
  ): StackInput | undefined {
    const spec = directory === undefined ? undefined : ({ kind: 'directory', path: directory } as const)
    warnAboutMissingModule(this.context.repository, { text: source, spec }, position)
    return spec && { type: 'terragrunt', spec, declaredAt: position, source }
  }
}

const createTerragruntAnalyzer = (context: AnalysisContext): TerragruntAnalyzer =>
  new TerragruntAnalyzer(context)

export const analyzeTerragrunt: InputAnalyzer = (stack, context) => {
  if (context.project.rootConfig.changeDetection.terragrunt === 'off') return EMPTY_INPUT_SET
  const analyzer = context.getShared(createTerragruntAnalyzer)
  const subsets = analyzer.units.listStackFiles(stack).map((file) => analyzer.analyzeFile(stack, file))
  return subsets.length > 1 ? { inputs: [], subsets } : (subsets[0] ?? EMPTY_INPUT_SET)
}
