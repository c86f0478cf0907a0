// One use of a module: its scope, and a record of what the analysis has read from the caller and the root module.
import { flatMapArray } from '../common/arrays.js'
import { checkAndMarkSeen, getOrInsertComputed } from '../common/cache.js'
import type { BoundedPathSpec } from '../fs/path-spec.js'
import { type RepositoryPath, isWithin, resolvePath } from '../fs/paths.js'
import { createBindingScopes, filterUsedBindings } from '../hcl/abstract/bindings.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import {
  type AbstractScope,
  type AbstractValue,
  createUnknownValue,
  createUnknownValueError
} from '../hcl/abstract/value.js'
import { type Attribute } from '../hcl/syntax/ast.js'
import { formatExpression } from '../hcl/values/format.js'
import { type Precision, tryApproximation } from './approximation.js'
import type { ModuleLoader } from './loader.js'
import { type ModuleCall, resolveModuleCalls } from './module-sources.js'
import type { ParsedModule } from './parsed-module.js'
import type { PathFlow } from './path-flow.js'
import { countParentSegments } from './path-text.js'
import type { RootInputs } from './root-inputs.js'
import { type ScopeSource, createModuleScope } from './scope.js'
import type { ValueKeyFormatter } from './value-key.js'
import { applyDefault, applyTypeConstraint } from './variable-types.js'

/** Reads one fact about the context of `instance`, as a part of a cache key. */
export type KeyPart = (instance: ModuleInstance) => string

/** What all instances below one root module share. */
export interface RootContext {
  readonly loader: ModuleLoader
  readonly inputs: RootInputs
  readonly keyFormatter: ValueKeyFormatter
  /** If true, a root variable can also have a value that no file gives, as it can on the command line. */
  readonly hasOpenVariables: boolean
  /** Terraform's working directory, with symlinks resolved. */
  readonly directory: RepositoryPath
  /** Set once a call has been approximated. Until then, both precisions give the same values. */
  hasApproximatedCall?: boolean
}

export interface Caller {
  readonly instance: ModuleInstance
  /** The label of the `module` block. */
  readonly label: string
}

export interface InstanceOptions {
  readonly caller?: Caller | undefined
  /** Receives the facts that the instance reads from its context. See `ContextCache`. */
  readonly keyParts?: Map<string, KeyPart> | undefined
  /** If true, the cache serves different modules, so the locals and variables that are read become key parts too. */
  readonly isCodeInKey?: boolean
}

/** A fact about the root module. */
interface RootPart {
  readonly id: string
  readonly read: (context: RootContext) => string
}

/** Bounds the number of instances in one run through the step limit. */
export const STEPS_PER_INSTANCE = 200

/** Above this many parts, a key contains `ROOT_DIRECTORIES` in place of further facts, so that it stays cheap. */
const MAX_KEY_PARTS = 64

/** It determines every other `RootPart`. */
const ROOT_DIRECTORIES: RootPart = {
  id: 'directories',
  read: ({ directory, inputs }) => `${directory}\0${inputs.root.ownerDirectory}`
}

const createAncestorPart = (count: number): RootPart => ({
  id: `ancestor ${count}`,
  read: ({ directory }) => resolvePath(directory, '../'.repeat(count)) ?? ''
})

const createContainmentPart = (path: RepositoryPath): RootPart => ({
  id: `inside ${path}`,
  read: ({ directory, inputs }) =>
    `${isWithin(directory, path)} ${isWithin(inputs.root.ownerDirectory, path)}`
})

// Key parts outlive the instances that add them, so they are created outside the class and capture no instance.
const createRootKeyPart =
  (part: RootPart): KeyPart =>
  (instance) =>
    instance.readRoot(part)

const createArgumentKeyPart =
  (name: string, precision: Precision): KeyPart =>
  (instance) =>
    instance.formatArgumentKey(name, precision)

const formatAttributes = (attributes: readonly Attribute[]): string =>
  attributes.map(({ name, expression }) => `${name} = ${formatExpression(expression)}`).join('\n')

const createLocalKeyPart =
  (name: string): KeyPart =>
  ({ module }) =>
    formatAttributes(module.findLocal(name))

const createVariableKeyPart =
  (name: string): KeyPart =>
  ({ module }) =>
    formatAttributes(
      ['default', 'type'].flatMap((attributeName) => module.findAttributes('variable', name, attributeName))
    )

const readRootIdentity: KeyPart = ({ context }) => context.keyFormatter.formatIdentity(context)

/** The calls of the modules whose sources are all literals, which are the same in every instance. */
const literalCalls = new WeakMap<ParsedModule, readonly ModuleCall[]>()

interface VariableArguments {
  readonly values: readonly AbstractValue[]
  readonly mayUseDefault: boolean
}

export class ModuleInstance implements ScopeSource {
  readonly module: ParsedModule
  readonly context: RootContext
  readonly caller: Caller | undefined
  /** True if the result of this instance is cached for other root modules. */
  readonly isShared: boolean
  /** Set by `PathFlowCache`. As the value of a `WeakMap`, it would survive every minor garbage collection. */
  flow: PathFlow | undefined
  private readonly options: InstanceOptions
  private calls: readonly ModuleCall[] | undefined
  private approximateScope: AbstractScope | undefined
  private exactScope: AbstractScope | undefined
  private argumentCache: Map<string, VariableArguments> | undefined
  private recordedRootParts: Set<string> | undefined
  private callsByLabel: ReadonlyMap<string, readonly ModuleCall[]> | undefined

  constructor(module: ParsedModule, context: RootContext, options: InstanceOptions = {}) {
    this.module = module
    this.context = context
    this.caller = options.caller
    this.isShared = options.keyParts !== undefined
    this.options = options
  }

  getCalls(): readonly ModuleCall[] {
    const { module, context } = this
    if (this.calls) return this.calls
    this.calls =
      literalCalls.get(module) ?? resolveModuleCalls(context.loader, module, () => this.getScope('exact'))
    if (this.caller && this.calls.every(({ isLiteral }) => isLiteral)) literalCalls.set(module, this.calls)
    return this.calls
  }

  getScope(precision: Precision): AbstractScope {
    if (precision === 'exact') return (this.exactScope ??= createModuleScope(this, precision))
    return (this.approximateScope ??= createModuleScope(this, precision))
  }

  /** Records that the analysis of this instance depends on the result of `read`. */
  addKeyPart(id: string, read: KeyPart): void {
    const { keyParts } = this.options
    if (keyParts && !keyParts.has(id)) keyParts.set(id, read)
  }

  /** Returns the result of `part`, and records that this instance and its callers depend on it. */
  readRoot(part: RootPart): string {
    for (let instance = this as ModuleInstance | undefined; instance; instance = instance.caller?.instance) {
      const { keyParts } = instance.options
      if (!keyParts) continue
      instance.recordedRootParts ??= new Set()
      if (checkAndMarkSeen(instance.recordedRootParts, part.id)) break
      if (keyParts.has(part.id)) continue
      const addedPart = keyParts.size < MAX_KEY_PARTS ? part : ROOT_DIRECTORIES
      keyParts.set(addedPart.id, createRootKeyPart(addedPart))
    }
    return part.read(this.context)
  }

  getWorkingDirectory(): RepositoryPath {
    this.readRoot(ROOT_DIRECTORIES)
    return this.context.directory
  }

  /** Records how the meaning of `rawPath` depends on the root module. Sibling stacks often agree on it. */
  recordPath(rawPath: string, spec?: BoundedPathSpec): void {
    if (!this.isShared && !this.caller) return
    const count = countParentSegments(rawPath)
    if (count !== undefined) this.readRoot(createAncestorPart(count))
    if (spec && spec.kind !== 'file') this.readRoot(createContainmentPart(spec.path))
  }

  findLocal(name: string): readonly Attribute[] {
    if (this.options.isCodeInKey) this.addKeyPart(`local ${name}`, createLocalKeyPart(name))
    return this.module.findLocal(name)
  }

  getVariable(name: string, precision: Precision): AbstractValue {
    if (this.isShared) this.addKeyPart(`${precision} ${name}`, createArgumentKeyPart(name, precision))
    if (this.options.isCodeInKey) this.addKeyPart(`variable ${name}`, createVariableKeyPart(name))
    const { module, context } = this
    const { values, mayUseDefault } = this.getArguments(name, precision)
    const scope = context.inputs.createConstantScope()
    const getDefaults = (): AbstractValue[] =>
      module
        .findAttributes('variable', name, 'default')
        .map(({ expression }) => evaluateAbstract(expression, scope))
    const value = applyDefault(
      mayUseDefault ? [...getDefaults(), ...values] : values,
      getDefaults,
      `var.${name}`
    )
    const [type] = module.findAttributes('variable', name, 'type')
    return type ? applyTypeConstraint(value, type.expression, scope) : value
  }

  /** Returns an instance of each local module that the block `label` can call. They serve to evaluate outputs. */
  listCallees(label: string): ModuleInstance[] {
    const { context } = this
    // Outputs depend on the code of other modules, which no key part describes.
    if (this.options.isCodeInKey) this.addKeyPart('outputs', readRootIdentity)
    context.loader.repository.limiter.chargeSteps(STEPS_PER_INSTANCE)
    this.callsByLabel ??= Map.groupBy(this.getCalls(), (call) => call.label)
    return flatMapArray(this.callsByLabel.get(label) ?? [], ({ sources }) => sources).flatMap(
      ({ directory }) =>
        directory === undefined
          ? []
          : new ModuleInstance(context.loader.loadSharedModule(directory), context, {
              caller: { instance: this, label }
            })
    )
  }

  formatArgumentKey(name: string, precision: Precision): string {
    const formatKey = (): string => {
      const { values, mayUseDefault } = this.getArguments(name, precision)
      return `${mayUseDefault} ${values.map((value) => this.context.keyFormatter.formatKey(value)).join()}`
    }
    return tryApproximation(formatKey) ?? ''
  }

  private getArguments(name: string, precision: Precision): VariableArguments {
    const { caller } = this
    this.argumentCache ??= new Map()
    return getOrInsertComputed(this.argumentCache, `${precision} ${name}`, () =>
      caller ? evaluateCallArguments(caller, name, precision) : getRootArguments(this.context, name)
    )
  }
}

function getRootArguments({ inputs, hasOpenVariables }: RootContext, name: string): VariableArguments {
  const { values, overridesDefault, isFinal } = inputs.getAssignments(name)
  const otherValues =
    hasOpenVariables && !isFinal ? [createUnknownValue(createUnknownValueError(`var.${name}`))] : []
  return { values: [...values, ...otherValues], mayUseDefault: !overridesDefault }
}

/** Returns the values of the argument `name` of the call, in every iteration of its `for_each`. */
function evaluateCallArguments(
  { instance, label }: Caller,
  name: string,
  precision: Precision
): VariableArguments {
  const { module } = instance
  const values = flatMapArray(module.findAttributes('module', label, name), ({ expression }) => {
    const bindings = filterUsedBindings(module.getCallBindings(label), [expression])
    const scopes = createBindingScopes(bindings, instance.getScope(precision))
    return scopes.map((scope) => evaluateAbstract(expression, scope))
  })
  return { values, mayUseDefault: false }
}
