// The variables of a Terragrunt file, and the object that `read_terragrunt_config` or an exposed include gives for it.
import { type RepositoryPath, getBaseName, getParentPath, joinPath, resolvePath } from '../fs/paths.js'
import {
  type AbstractThunk,
  type AbstractValue,
  createKnownValue,
  createUnknownValue,
  createUnknownValueError,
  getStringCandidates,
  joinOrUnknown,
  joinValues
} from '../hcl/abstract/value.js'
import { type Expression, listChildExpressions, listNestedAttributes } from '../hcl/syntax/ast.js'
import { summarizeSyntax } from '../hcl/syntax/references.js'
import {
  collectGenerateSettings,
  createLazyObject,
  evaluateInputs,
  findLastSetting,
  findRemoteState,
  findSetting,
  getLabel,
  isKnownAs,
  listAttributeEntries,
  listBlocks
} from './blocks.js'
import { GENERATED_DIRECTORY, VALUES_FILE } from './file-names.js'
import type { Include, ScopedBlock, TerragruntConfig } from './model.js'

type Entries = [name: string, value: AbstractThunk][]

const DEPENDENCY_OUTPUTS = createUnknownValue(createUnknownValueError('the outputs of a dependency'))

/** Returns the directory that a `unit` or `stack` block of `stackFile` generates, if its `path` is known. */
export function findGeneratedDirectory(
  stackFile: TerragruntConfig,
  block: ScopedBlock
): RepositoryPath | undefined {
  const path = findSetting(block, 'path')?.value
  if (!path || path.unknownReason) return undefined
  const isBesideStackFile = isKnownAs(findSetting(block, 'no_dot_terragrunt_stack')?.value, 'true')
  const baseDirectory = isBesideStackFile
    ? stackFile.directory
    : joinPath(stackFile.directory, GENERATED_DIRECTORY)
  return resolvePath(baseDirectory, `./${getStringCandidates(path).join()}`)
}

/** Returns an object with one attribute for each label among the blocks of `type`. */
function createLabeledObject(
  config: TerragruntConfig,
  type: string,
  listEntries: (blocks: readonly ScopedBlock[]) => Entries
): AbstractValue {
  const blocksByLabel = Map.groupBy(listBlocks(config.listLayers(), type), ({ body }) => getLabel(body))
  const entries: Entries = Array.from(blocksByLabel, ([label, blocks]) => [
    label,
    () => createLazyObject(`${type}.${label}`, listEntries(blocks))
  ])
  return createLazyObject(type, entries)
}

const evaluateFeatures = (config: TerragruntConfig): AbstractValue =>
  createLabeledObject(config, 'feature', (blocks) => {
    const getDefault: AbstractThunk = () =>
      findLastSetting(blocks, 'default')?.value ??
      createUnknownValue(createUnknownValueError('a feature flag'))
    return [
      ['default', getDefault],
      ['value', getDefault]
    ]
  })

/** Implements `unit.NAME.path` and `stack.NAME.path`. */
const evaluateGeneratedPaths = (stackFile: TerragruntConfig, type: string): AbstractValue =>
  createLabeledObject(stackFile, type, (blocks) => {
    const getPath: AbstractThunk = () => {
      const block = blocks.at(-1)
      const directory = block && findGeneratedDirectory(stackFile, block)
      if (directory === undefined) return createUnknownValue(createUnknownValueError(`the path of a ${type}`))
      return createKnownValue(stackFile.files.tree.toFsPath(directory))
    }
    return [['path', getPath]]
  })

const evaluateLocals = (config: TerragruntConfig): AbstractValue =>
  createLazyObject(
    'local',
    listAttributeEntries(listBlocks([{ body: config.body, evaluator: config }], 'locals'))
  )

const getLocals = (config: TerragruntConfig): AbstractValue =>
  config.scope.getAbstractVariable?.('local') ?? evaluateLocals(config)

const evaluateAttributes = (name: string, config: TerragruntConfig): AbstractValue =>
  createLazyObject(name, listAttributeEntries([{ body: config.body, evaluator: config }]))

function exposeUnitConfig(config: TerragruntConfig): AbstractValue {
  const layers = config.listLayers()
  const entries: Entries = listAttributeEntries(layers)
  for (const type of ['terraform', 'dependencies']) {
    const blocks = listBlocks(layers, type)
    if (blocks.length > 0) entries.push([type, () => createLazyObject(type, listAttributeEntries(blocks))])
  }
  const remoteState = findRemoteState(config)
  if (remoteState) entries.push(['remote_state', () => remoteState.value])
  const listDependencyEntries = (blocks: readonly ScopedBlock[]): Entries => [
    ...listAttributeEntries(blocks),
    ['outputs', () => DEPENDENCY_OUTPUTS],
    ['inputs', () => DEPENDENCY_OUTPUTS]
  ]
  const listGenerateEntries = (): Entries =>
    Array.from(collectGenerateSettings(config), ([label, { value }]) => [label, () => value])
  entries.push(
    ['locals', () => getLocals(config)],
    ['inputs', () => evaluateInputs(config)],
    ['feature', () => evaluateFeatures(config)],
    ['dependency', () => createLabeledObject(config, 'dependency', listDependencyEntries)],
    ['generate', () => createLazyObject('generate', listGenerateEntries())]
  )
  return createLazyObject('config', entries)
}

/** Returns the object by which another file sees `config`. */
export function exposeConfig(config: TerragruntConfig): AbstractValue {
  if (getBaseName(config.file) === VALUES_FILE) return evaluateAttributes('values', config)
  if (!config.isStackFile) return exposeUnitConfig(config)
  const listComponentEntries = (blocks: readonly ScopedBlock[]): Entries => [
    ['name', () => createKnownValue(blocks[0] ? getLabel(blocks[0].body) : null)],
    ...listAttributeEntries(blocks.slice(-1))
  ]
  return createLazyObject('config', [
    ['local', () => getLocals(config)],
    ['unit', () => createLabeledObject(config, 'unit', listComponentEntries)],
    ['stack', () => createLabeledObject(config, 'stack', listComponentEntries)]
  ])
}

function exposeInclude({ configs, unknownReason }: Include): AbstractValue {
  const values = configs.map((config) => config.expose())
  if (!unknownReason) return joinOrUnknown(values, 'this include')
  return joinValues([...values, createUnknownValue(unknownReason)], unknownReason)
}

function evaluateIncludes(config: TerragruntConfig): AbstractValue {
  const includes = config.listIncludes()
  const [first] = includes
  if (first?.block.labels.length === 0 && includes.length === 1) return exposeInclude(first)
  const entries: Entries = includes.map((include) => [getLabel(include.block), () => exposeInclude(include)])
  return createLazyObject('include', entries)
}

export const usesValues = ({ body }: TerragruntConfig): boolean =>
  summarizeSyntax(body).references.some(({ root, isLoopVariable }) => root === 'values' && !isLoopVariable)

function requiresValues(expression: Expression): boolean {
  if (expression.kind === 'variable') return expression.name === 'values'
  const isGuard = expression.kind === 'call' && (expression.name === 'try' || expression.name === 'can')
  return !isGuard && listChildExpressions(expression).some(requiresValues)
}

/** Returns true for a template that needs the `values` of a `unit` or `stack` block, and cannot run by itself. */
export const lacksValues = (config: TerragruntConfig): boolean =>
  usesValues(config) &&
  listNestedAttributes(config.body).some(({ expression }) => requiresValues(expression)) &&
  config.files.findFile(getParentPath(config.file), VALUES_FILE) === undefined

/** Loads the `terragrunt.values.hcl` beside `config`, if there is one. */
export function loadValuesFile(config: TerragruntConfig): TerragruntConfig | undefined {
  const file = config.files.findFile(getParentPath(config.file), VALUES_FILE)
  return file === undefined || file === config.file ? undefined : config.openConfig(file)
}

const evaluateValues = (config: TerragruntConfig): AbstractValue | undefined =>
  config.generatedSettings?.getValues?.() ??
  loadValuesFile(config)?.expose() ??
  config.includer?.scope.getAbstractVariable?.('values')

/** Returns the value of the variable `name` in `config`, or undefined if there is no such variable. */
export function evaluateVariable(config: TerragruntConfig, name: string): AbstractValue | undefined {
  if (config.isStackFile && config.includer) return config.includer.scope.getAbstractVariable?.(name)
  switch (name) {
    case 'local':
      return evaluateLocals(config)
    case 'values':
      return evaluateValues(config)
    case 'dependency':
      return DEPENDENCY_OUTPUTS
    case 'include':
      return evaluateIncludes(config)
    case 'feature':
      return evaluateFeatures(config.includer ?? config)
    case 'unit':
    case 'stack':
      return config.isStackFile ? evaluateGeneratedPaths(config, name) : undefined
    default:
      return undefined
  }
}
