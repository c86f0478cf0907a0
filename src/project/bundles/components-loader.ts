// Loads components for code generation: their definitions, schemas, environments and inputs.
import { getOrInsertComputed } from '../../common/cache.js'
import { ConfigError, quote, withErrorLocation } from '../../common/errors.js'
import type { ProjectPath } from '../../fs/paths.js'
import { ErrorCollector } from '../../hcl/eval/error-collector.js'
import { type Scope, withVariable } from '../../hcl/eval/scope.js'
import { withUncatchableErrors } from '../../hcl/eval/uncatchable.js'
import type { Body } from '../../hcl/syntax/ast.js'
import { type LazyObject, createLazyRecord } from '../../hcl/values/value.js'
import { readString } from '../fields.js'
import { type SourceAddress, resolveAddress } from './addresses.js'
import { readBoolean } from './attributes.js'
import type { BundleRegistry } from './components-lookups.js'
import type {
  BundleDependencies,
  ComponentInstance,
  ComponentLoader,
  ComponentRequest
} from './components-model.js'
import {
  type ComponentContext,
  type ComponentDeclaration,
  type ComponentResolver,
  addBundleVariable,
  resolveComponentAddress
} from './components.js'
import type { DefinitionPackage } from './definition-loader.js'
import { type Environments, NO_ENVIRONMENT } from './environments.js'
import { InputTypeChecker } from './input-type-checker.js'
import { createInputNamespace } from './inputs.js'
import type { MergedBlock } from './merged-block.js'

/** A component whose own attributes have been evaluated. */
interface AddressedComponent {
  readonly declaration: ComponentDeclaration
  readonly request: ComponentRequest
  /** Undefined if its condition is false or its source cannot be evaluated. */
  readonly address: SourceAddress | undefined
  readonly isDeferred: boolean
  /** The id of its environment, or empty for none. */
  readonly environment: string
  readonly errors: ErrorCollector
}

/** The `input` and `schema` blocks that a definition's types can name, by namespace. */
type Schemas = Map<string, ReadonlyMap<string, MergedBlock>>

export class GenerationComponentLoader implements ComponentLoader {
  private readonly instanceBodies = new Map<MergedBlock, Body>()

  constructor(
    private readonly context: ComponentContext,
    private readonly resolver: ComponentResolver,
    private readonly registry: BundleRegistry,
    private readonly environments: Environments
  ) {}

  async loadInstances(requests: readonly ComponentRequest[]): Promise<ComponentInstance[][]> {
    const addressedLists = requests.map((request) =>
      this.resolver
        .listDeclarations(request.stackPath)
        .map((declaration) => this.resolveAttributes(declaration, request))
    )
    const addresses = addressedLists
      .flat()
      .flatMap(({ address, isDeferred }) => (address && !isDeferred ? address : []))
    await this.context.definitionLoader.prefetchPackages(addresses, 'component')
    const instanceLists: ComponentInstance[][] = []
    for (const components of addressedLists) {
      const instances: ComponentInstance[] = []
      for (const component of components) instances.push(await this.loadInstance(component))
      instanceLists.push(instances)
    }
    return instanceLists
  }

  getBundleDependencies(stackPath: ProjectPath): BundleDependencies {
    const bundles = (this.context.declarationsByPath.get(stackPath) ?? []).map(({ bundle }) => bundle)
    return {
      directories: bundles.map(({ resolved }) => resolved.instance.declaration.directory),
      hasLookups: bundles.some(({ hasLookups }) => hasLookups)
    }
  }

  addBundleFunctions(scope: Scope): Scope {
    return this.registry.addFunctions(scope, '')
  }

  /** A condition that cannot be evaluated counts as true. */
  private resolveAttributes(
    declaration: ComponentDeclaration,
    request: ComponentRequest
  ): AddressedComponent {
    const { name, block } = declaration
    const scope = addBundleVariable(request.createScope(), declaration)
    const errors = new ErrorCollector(scope.limiter)
    if (errors.tryEvaluate(() => readBoolean(block.attributes.get('condition'), scope, true)) === false) {
      return { declaration, request, address: undefined, isDeferred: false, environment: '', errors }
    }
    const address = errors.tryEvaluate(() =>
      withErrorLocation(block.block, () =>
        resolveComponentAddress(declaration, readString(block.getRequiredAttribute('source'), scope))
      )
    )
    const environment = errors.tryEvaluate(() => this.readEnvironment(declaration, scope)) ?? ''
    const isDeferred = address?.remote !== undefined && !request.shouldFetch(name)
    return { declaration, request, address, isDeferred, environment, errors }
  }

  private readEnvironment({ block, bundle }: ComponentDeclaration, scope: Scope): string {
    if (bundle) return bundle.environment
    const attribute = block.attributes.get('environment')
    if (!attribute) return ''
    const id = readString(attribute, scope)
    if (this.environments.has(id)) return id
    throw new ConfigError(
      `Invalid environment ${quote(id)}: expected the id of an environment block.`,
      attribute
    )
  }

  private async loadInstance(component: AddressedComponent): Promise<ComponentInstance> {
    const { declaration, address, isDeferred, errors } = component
    const { name, block } = declaration
    const code =
      address && !isDeferred
        ? await errors.tryLoad(this.context.definitionLoader.loadPackage(address, 'component'), block.block)
        : undefined
    // The directory of a local definition that is missing or invalid is an origin too, so that its repair is a change.
    const origins = [...(code?.origins ?? (address && address.remote === undefined ? [address.path] : []))]
    const syntax = [this.getInstanceBody(block), ...(code ? listDefineBlocks(code) : [])]

    const definition = code?.blocks.get('')
    const schemas: Schemas = new Map()
    for (const [namespace, uses] of definition?.getBlocks('uses') ?? []) {
      const schemaPackage =
        code && (await errors.tryLoad(this.loadSchemas(uses, code.address, component), uses.block))
      if (!schemaPackage) continue
      schemas.set(namespace, schemaPackage.blocks)
      origins.push(...schemaPackage.origins)
      syntax.push(...listDefineBlocks(schemaPackage))
    }
    const extendScope = (stackScope: Scope): Scope =>
      this.createScope(stackScope, component, definition, schemas)
    return {
      name,
      declaredAt: block.block,
      syntax,
      origins,
      code,
      isDeferred,
      error: errors.error,
      extendScope
    }
  }

  private async loadSchemas(
    uses: MergedBlock,
    base: SourceAddress,
    component: AddressedComponent
  ): Promise<DefinitionPackage> {
    const scope = addBundleVariable(component.request.createScope(), component.declaration)
    const source = readString(uses.getRequiredAttribute('source'), scope)
    // An absolute path is in the project, even if the component is remote.
    const address = resolveAddress(source, source.startsWith('/') ? { remote: undefined, path: '/' } : base)
    return await this.context.definitionLoader.loadPackage(address, 'schema')
  }

  private getInstanceBody(block: MergedBlock): Body {
    return getOrInsertComputed(this.instanceBodies, block, () => ({
      attributes: [...block.attributes.values(), ...(block.findBlock('inputs')?.attributes.values() ?? [])],
      blocks: []
    }))
  }

  private createScope(
    stackScope: Scope,
    { declaration, environment }: AddressedComponent,
    definition: MergedBlock | undefined,
    schemas: Schemas
  ): Scope {
    const { block } = declaration
    const baseScope = this.registry.addFunctions(addBundleVariable(stackScope, declaration), environment)
    const getEnvironment = (): typeof NO_ENVIRONMENT => this.environments.get(environment) ?? NO_ENVIRONMENT
    const createInputs = (): LazyObject => {
      const inputBlocks = definition?.getBlocks('input') ?? new Map<string, MergedBlock>()
      const inputArguments = {
        attribute: block.attributes.get('inputs'),
        block: block.findBlock('inputs')?.attributes,
        where: block.block
      }
      const inputs = createInputNamespace('component.input', inputArguments, inputBlocks, {
        argumentScope: withVariable(
          baseScope,
          'component',
          createLazyRecord('component', { environment: getEnvironment })
        ),
        defaultScope: scope,
        typeChecker: new InputTypeChecker(new Map([...schemas, ['input', inputBlocks]]), scope),
        findBundle: this.registry.createLookup(environment)
      })
      return withUncatchableErrors(inputs)
    }
    const namespace = createLazyRecord('component', { environment: getEnvironment, input: createInputs })
    const scope = withVariable(baseScope, 'component', namespace)
    return scope
  }
}

const listDefineBlocks = ({ directory }: DefinitionPackage): Body[] =>
  directory.blocks.filter(({ type }) => type === 'define')
