// The `component` blocks of each stack, and their metadata for the stack JSON.
import { checkAndMarkSeen, getOrInsertComputed, memoize } from '../../common/cache.js'
import { type Problem, type Warn, isRecoverable, quote } from '../../common/errors.js'
import { redactSecrets } from '../../common/redact.js'
import { sortByKey } from '../../common/sort.js'
import type { ProjectPath } from '../../fs/paths.js'
import { type Scope, withVariable } from '../../hcl/eval/scope.js'
import type { ConfigLoader } from '../config-loader.js'
import { readString } from '../fields.js'
import type { Component, DefinitionMetadata, Stack } from '../model.js'
import type { ScopeFactory } from '../scopes.js'
import { type SourceAddress, resolveAddress } from './addresses.js'
import { readBoolean, readDefinition } from './attributes.js'
import { COMPONENT_SCHEMA } from './block-schemas.js'
import type { StackDeclaration } from './contributions.js'
import type { DefinitionLoader } from './definition-loader.js'
import type { BundleEvaluator } from './evaluator.js'
import { type MergedBlock, mergeBlocks } from './merged-block.js'
import { getInstalledPath } from './package-cache.js'
import { getDeclaringAddress } from './resolver.js'
import { mapSourceLocation } from './source-map.js'

export interface ComponentDeclaration {
  readonly name: string
  readonly block: MergedBlock
  /** The bundle whose stack declares it, or undefined if it is in the stack's own files. */
  readonly bundle: BundleEvaluator | undefined
}

export interface ComponentContext {
  readonly configLoader: ConfigLoader
  readonly scopes: ScopeFactory
  readonly definitionLoader: DefinitionLoader
  readonly declarationsByPath: ReadonlyMap<ProjectPath, readonly StackDeclaration[]>
  readonly warn: Warn
}

/** A component whose `source` and `condition` have been evaluated. */
interface AddressedComponent {
  readonly declaration: ComponentDeclaration
  readonly instance: Component['instance']
  readonly address: SourceAddress | undefined
}

const EMPTY_DEFINITION: DefinitionMetadata = { class: '', name: '', version: '', description: '' }

export const addBundleVariable = (scope: Scope, { bundle }: ComponentDeclaration): Scope =>
  bundle ? withVariable(scope, 'bundle', bundle.namespace) : scope

/** Resolves `source`, the value of the component's `source` attribute. */
export const resolveComponentAddress = (
  { block, bundle }: ComponentDeclaration,
  source: string
): SourceAddress =>
  resolveAddress(
    source,
    bundle?.resolved.address ?? getDeclaringAddress(block.getRequiredAttribute('source'))
  )

export class ComponentResolver {
  private readonly componentsByStack = new Map<Stack, readonly Component[]>()
  private readonly reportedErrors = new Set<string>()

  constructor(private readonly context: ComponentContext) {}

  /** Sorted by name. The stack's own block hides a bundle's of the same name, even if its condition is false. */
  readonly listDeclarations = memoize((stackPath: ProjectPath): ComponentDeclaration[] => {
    const { configLoader, declarationsByPath, warn } = this.context
    const declarations = new Map<string, ComponentDeclaration>()
    const { blocks } = configLoader.loadDirectory(stackPath)
    for (const [name, block] of mergeBlocks(blocks, 'component', COMPONENT_SCHEMA, warn)) {
      declarations.set(name, { name, block, bundle: undefined })
    }
    for (const { bundle, stack } of declarationsByPath.get(stackPath) ?? []) {
      if (!stack.enabled) continue
      for (const [name, block] of stack.block.getBlocks('component')) {
        getOrInsertComputed(declarations, name, () => ({ name, block, bundle }))
      }
    }
    return sortByKey(declarations.values(), ({ name }) => name)
  })

  /** Evaluates all sources before it fetches any, so that too many remote sources are rejected at once. */
  async resolveComponents(stacks: readonly Stack[]): Promise<Map<Stack, readonly Component[]>> {
    const pending = stacks
      .filter((stack) => !this.componentsByStack.has(stack))
      .map((stack) => ({
        stack,
        addressed: this.listDeclarations(stack.path).flatMap(
          (declaration) => this.resolveSource(declaration, stack) ?? []
        )
      }))
    const addresses = pending.flatMap(({ addressed }) => addressed.flatMap(({ address }) => address ?? []))
    await this.context.definitionLoader.prefetchPackages(addresses, 'component')
    for (const { stack, addressed } of pending) {
      const components: Component[] = []
      for (const component of addressed) components.push(await this.loadComponent(component, stack))
      this.componentsByStack.set(stack, components)
    }
    const entries = stacks.map((stack) => [stack, this.componentsByStack.get(stack) ?? []] as const)
    return new Map(entries.filter(([, components]) => components.length > 0))
  }

  /** Returns undefined if the component's condition is false. */
  private resolveSource(declaration: ComponentDeclaration, stack: Stack): AddressedComponent | undefined {
    const { name, block } = declaration
    const scope = addBundleVariable(this.context.scopes.getStackScope(stack), declaration)
    const instance = { name, source: '', resolved_source: '' }
    try {
      const source = readString(block.getRequiredAttribute('source'), scope)
      instance.source = redactSecrets(source)
      const address = resolveComponentAddress(declaration, source)
      instance.resolved_source = getInstalledPath(address, 'component')
      return readBoolean(block.attributes.get('condition'), scope, true)
        ? { declaration, instance, address }
        : undefined
    } catch (error) {
      if (!isRecoverable(error)) throw error
      this.warnAboutMissingDefinition(declaration, stack, error)
      return { declaration, instance, address: undefined }
    }
  }

  private async loadComponent(
    { declaration, instance, address }: AddressedComponent,
    stack: Stack
  ): Promise<Component> {
    const { definitionLoader, scopes } = this.context
    const { bundle } = declaration
    let definition = EMPTY_DEFINITION
    try {
      const definitionPackage = address && (await definitionLoader.loadPackage(address, 'component'))
      const metadata = definitionPackage?.blocks.get('')?.findBlock('metadata')
      if (metadata) definition = readDefinition(metadata, scopes.createRootScope())
    } catch (error) {
      if (!isRecoverable(error)) throw error
      this.warnAboutMissingDefinition(declaration, stack, error)
    }
    return {
      instance,
      definition,
      bundle: bundle ? { class: bundle.class, alias: bundle.getAlias(), uuid: bundle.uuid } : null
    }
  }

  /** Warns once for each block and error, however many stacks have that block. */
  private warnAboutMissingDefinition(
    { name, block: { block } }: ComponentDeclaration,
    stack: Stack,
    error: Problem
  ): void {
    if (checkAndMarkSeen(this.reportedErrors, `${block.source.path}\0${block.start}\0${error.message}`))
      return
    const description = `The component ${quote(name)} of ${quote(stack.path)} is listed without its definition`
    this.context.warn(`${description}: ${error.message}`, mapSourceLocation(error.where ?? block))
  }
}
