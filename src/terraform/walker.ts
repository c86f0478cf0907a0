// Visits the module instances below a root module. A module is analyzed once for each distinct context.
import { getOrInsertComputed } from '../common/cache.js'
import { type Problem, quote } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { isAnalysisError } from '../hcl/abstract/value.js'
import { ContextCache } from './context-cache.js'
import { type Caller, ModuleInstance, type RootContext, STEPS_PER_INSTANCE } from './instance.js'
import type { ModuleLoader } from './loader.js'
import type { RootModule } from './model.js'
import type { TextFilter } from './module-file.js'
import type { ModuleCall, ModuleSource } from './module-sources.js'
import type { ParsedModule } from './parsed-module.js'
import { RootInputs } from './root-inputs.js'
import { ValueKeyFormatter } from './value-key.js'

/** The result for one module instance. Nodes are shared between root modules, and can form cycles. */
export interface ModuleNode<Facts> {
  readonly facts: Facts
  readonly edges: readonly ModuleEdge<Facts>[]
  /** Errors from reading or parsing the module's files. */
  readonly errors: readonly Problem[]
}

export interface ModuleEdge<Facts> {
  readonly call: ModuleCall
  readonly source: ModuleSource
  /** Undefined if `source` is not one existing directory. */
  readonly callee: ModuleNode<Facts> | undefined
}

export interface ModuleVisitor<Facts> {
  /** See `RootContext`. */
  readonly hasOpenVariables: boolean
  /** Excludes the files that cannot affect the facts, whatever the other files of the module contain. */
  readonly fileFilter: TextFilter
  collectFacts(instance: ModuleInstance): Facts
  /** Returns false if the modules below `instance` have no facts. By default, every call is followed. */
  shouldFollowCalls?(instance: ModuleInstance): boolean
}

interface Frame<Facts> {
  readonly instance: ModuleInstance
  readonly cache: ContextCache<ModuleNode<Facts>> | undefined
  readonly node: { readonly facts: Facts; readonly edges: ModuleEdge<Facts>[]; errors: readonly Problem[] }
  /** The sources that have no edge yet, last first. */
  readonly pendingSources: (readonly [ModuleCall, ModuleSource])[]
}

export class ModuleWalker<Facts> {
  private readonly loader: ModuleLoader
  private readonly visitor: ModuleVisitor<Facts>
  private readonly keyFormatter = new ValueKeyFormatter()
  private readonly calleeCaches = new Map<ParsedModule, ContextCache<ModuleNode<Facts>>>()
  private readonly rootCaches = new Map<ParsedModule, ContextCache<ModuleNode<Facts>>>()

  constructor(loader: ModuleLoader, visitor: ModuleVisitor<Facts>) {
    this.loader = loader
    this.visitor = visitor
  }

  /** Returns the node of `root`, or the error if the walk exceeds a limit. */
  walkRoot(root: RootModule): ModuleNode<Facts> | Problem {
    const { loader, keyFormatter, visitor } = this
    const { module, isShared } = loader.loadRootModule(root, visitor.fileFilter)
    const { directory } = module
    const inputs = new RootInputs(root, loader)
    const context: RootContext = {
      loader,
      inputs,
      keyFormatter,
      directory,
      hasOpenVariables: visitor.hasOpenVariables
    }
    try {
      return this.walkInstances(module, context, isShared)
    } catch (error) {
      if (isAnalysisError(error)) return error
      throw error
    }
  }

  /** Uses an explicit stack, because a chain of modules can be deeper than the call stack. */
  private walkInstances(
    rootModule: ParsedModule,
    context: RootContext,
    isShared: boolean
  ): ModuleNode<Facts> {
    const { loader } = this
    const stack: Frame<Facts>[] = []
    const activeNodes = new Map<ParsedModule, ModuleNode<Facts>>()
    let instanceCount = 0

    const enterModule = (
      module: ParsedModule,
      cache?: ContextCache<ModuleNode<Facts>>,
      caller?: Caller
    ): ModuleNode<Facts> => {
      const instance = new ModuleInstance(module, context, { caller, keyParts: cache?.keyParts })
      const cachedNode = cache?.findResult(instance)
      if (cachedNode) return cachedNode
      if (cache) loader.repository.limiter.chargeSteps(STEPS_PER_INSTANCE)
      if (++instanceCount > LIMITS.moduleInstances.max) {
        const description = quote(loader.repository.toProjectPath(context.inputs.root.ownerDirectory))
        throw new LimitExceededError(description, LIMITS.moduleInstances)
      }
      const frame = this.createFrame(instance, cache)
      stack.push(frame)
      if (caller) activeNodes.set(module, frame.node)
      return frame.node
    }

    const rootNode = enterModule(rootModule, isShared ? getCache(this.rootCaches, rootModule) : undefined)
    for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
      const { instance, cache, node } = frame
      const [call, source] = frame.pendingSources.pop() ?? []
      if (call && source) {
        const module = source.directory === undefined ? undefined : loader.loadSharedModule(source.directory)
        const callee =
          module &&
          (activeNodes.get(module) ??
            enterModule(module, getCache(this.calleeCaches, module), { instance, label: call.label }))
        node.edges.push({ call, source, callee })
      } else {
        cache?.storeResult(instance, node)
        node.errors = instance.module.listErrors()
        activeNodes.delete(instance.module)
        stack.pop()
      }
    }
    return rootNode
  }

  private createFrame(
    instance: ModuleInstance,
    cache: ContextCache<ModuleNode<Facts>> | undefined
  ): Frame<Facts> {
    const pendingSources: [ModuleCall, ModuleSource][] = []
    for (const call of this.visitor.shouldFollowCalls?.(instance) === false ? [] : instance.getCalls()) {
      for (const source of call.sources) pendingSources.push([call, source])
    }
    const node = { facts: this.visitor.collectFacts(instance), edges: [], errors: [] }
    return { instance, cache, node, pendingSources: pendingSources.reverse() }
  }
}

const getCache = <Facts>(
  caches: Map<ParsedModule, ContextCache<ModuleNode<Facts>>>,
  module: ParsedModule
): ContextCache<ModuleNode<Facts>> => getOrInsertComputed(caches, module, () => new ContextCache())
