// Evaluates one instance: its inputs, lets, alias, exports and stacks, each in the scope that Terramate gives it.
import { getBaseName } from '../../fs/paths.js'
import { evaluateLazily } from '../../hcl/eval/evaluate.js'
import { type HclFunction, type Scope, withVariable } from '../../hcl/eval/scope.js'
import type { Attribute, Block } from '../../hcl/syntax/ast.js'
import { type LazyObject, type LazyValue, createLazyRecord, createRecord } from '../../hcl/values/value.js'
import { readString } from '../fields.js'
import { createMapConflictError } from '../globals/definitions.js'
import { isUnset } from '../globals/tree.js'
import { LazyNamespace, wrapInValueObject } from '../lazy-namespace.js'
import { evaluateMapBlock } from '../map-block.js'
import { type BundleStack, readBundleStack } from './bundle-stack.js'
import { InputTypeChecker } from './input-type-checker.js'
import { createInputNamespace } from './inputs.js'
import { withInstanceContext } from './instances.js'
import type { MergedBlock } from './merged-block.js'
import type { ResolvedBundle } from './resolver.js'
import type { BundleLookup, BundleScheduler, BundleTask } from './scheduler.js'

// The attributes of `bundle`: in the instance's inputs, in defaults and lets, and everywhere else.
const ARGUMENT_KEYS = ['class', 'uuid', 'environment', 'file'] as const
const DEFAULT_KEYS = [...ARGUMENT_KEYS, 'input'] as const
const ALL_KEYS = [...DEFAULT_KEYS, 'let'] as const

type BundleKey = (typeof ALL_KEYS)[number]

function createLetNamespace(
  lets: MergedBlock | undefined,
  outerScope: Scope
): LazyNamespace<Attribute | Block> {
  const declarations = new Map<string, Attribute | Block>()
  lets?.attributes.forEach((attribute, name) => {
    if (!isUnset(attribute)) declarations.set(name, attribute)
  })
  lets?.getBlocks('map').forEach(({ block }, name) => {
    if (declarations.has(name)) throw createMapConflictError(name, block)
    declarations.set(name, block)
  })
  const namespace: LazyNamespace<Attribute | Block> = new LazyNamespace('let', declarations, (origin) =>
    'expression' in origin ? evaluateLazily(origin.expression, scope) : evaluateMapBlock(origin, scope)
  )
  const scope = withVariable(outerScope, 'let', namespace)
  return namespace
}

/** Creates `tm_bundle`. */
export const createLookupFunction = (findBundle: BundleLookup): HclFunction => ({
  arity: [2, 3],
  call: (args) =>
    findBundle(args.getString(0), args.getString(1), args.length > 2 ? args.getString(2) : undefined)
})

export class BundleEvaluator implements BundleTask {
  readonly class: string
  readonly environment: string
  readonly uuid: string | null
  /** The variable `bundle`, as stacks and components see it. */
  readonly namespace: LazyObject
  /** Empty until `evaluateAll` has returned. */
  stacks: readonly BundleStack[] = []
  /** True once it has looked up another bundle, through `tm_bundle` or an input of a bundle type. */
  hasLookups = false
  private readonly scope: Scope
  private readonly inputs: LazyNamespace<MergedBlock>
  private readonly lets: LazyNamespace<Attribute | Block>
  private readonly exports: LazyNamespace<MergedBlock>
  private alias: string | undefined
  private lookupResult: LazyObject | undefined

  constructor(
    readonly resolved: ResolvedBundle,
    scheduler: BundleScheduler
  ) {
    const { instance, block, scope: outerScope } = resolved
    this.class = resolved.definition.class
    this.environment = instance.environment?.id ?? ''
    this.uuid = resolved.uuid

    const findBundle: BundleLookup = (bundleClass, key, environment) => {
      this.hasLookups = true
      return scheduler.findBundle(bundleClass, key, environment ?? this.environment)
    }
    const baseScope: Scope = {
      ...outerScope,
      getFunction: (name) =>
        name === 'tm_bundle' ? createLookupFunction(findBundle) : outerScope.getFunction(name)
    }
    const argumentScope = withVariable(baseScope, 'bundle', this.createNamespace(ARGUMENT_KEYS))
    const defaultScope = withVariable(baseScope, 'bundle', this.createNamespace(DEFAULT_KEYS))
    this.namespace = this.createNamespace(ALL_KEYS)
    this.scope = withVariable(baseScope, 'bundle', this.namespace)

    const { inputs: attribute, where } = instance.declaration
    const typeChecker = new InputTypeChecker(resolved.schemas, defaultScope)
    this.inputs = withInstanceContext(instance, () =>
      createInputNamespace(
        'bundle.input',
        { attribute, block: instance.inputBlock, where },
        block.getBlocks('input'),
        {
          argumentScope,
          defaultScope,
          typeChecker,
          findBundle
        }
      )
    )
    this.lets = withInstanceContext(instance, () => createLetNamespace(block.findBlock('lets'), defaultScope))
    this.exports = new LazyNamespace('export', block.getBlocks('export'), (declaration, name) =>
      wrapInValueObject(
        `export.${name}`,
        evaluateLazily(declaration.getRequiredAttribute('value').expression, this.scope)
      )
    )
  }

  getAlias(): string {
    const { block, instance } = this.resolved
    const attribute = block.attributes.get('alias')
    this.alias ??= attribute
      ? withInstanceContext(instance, () => readString(attribute, this.scope))
      : `${instance.workdir}:${instance.declaration.name}`
    return this.alias
  }

  evaluateAll(): void {
    const { block, instance } = this.resolved
    withInstanceContext(instance, () => {
      this.inputs.evaluateAll()
      this.lets.evaluateAll()
      this.exports.evaluateAll()
      this.stacks = Array.from(block.getBlocks('stack').values(), (stack) =>
        readBundleStack(stack, instance.workdir, this.scope)
      )
    })
  }

  getLookupResult(): LazyObject {
    this.lookupResult ??= createLazyRecord('tm_bundle(…)', {
      class: () => this.class,
      alias: () => this.getAlias(),
      uuid: () => this.uuid,
      environment: () => this.resolved.environment,
      input: () => this.inputs,
      export: () => this.exports
    })
    return this.lookupResult
  }

  private createNamespace(keys: readonly BundleKey[]): LazyObject {
    const getAttribute = (name: string): LazyValue | undefined => {
      const key = keys.find((candidate) => candidate === name)
      return key && this.getMember(key)
    }
    return { kind: 'lazy', name: 'bundle', keys: () => keys, get: getAttribute }
  }

  private getMember(key: BundleKey): LazyValue {
    switch (key) {
      case 'class':
      case 'uuid':
        return this[key]
      case 'environment':
        return this.resolved.environment
      case 'input':
        return this.inputs
      case 'let':
        return this.lets
      case 'file': {
        const { path } = this.resolved.instance.declaration.where.source
        const absolute = this.scope.files.tree.toFsPath(path)
        return createRecord({ path: createRecord({ absolute, relative: path, basename: getBaseName(path) }) })
      }
    }
  }
}
