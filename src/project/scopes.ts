import { memoize, once } from '../common/cache.js'
import { type ProjectPath, ROOT } from '../fs/paths.js'
import type { FileAccess, Scope } from '../hcl/eval/scope.js'
import type { StepLimiter } from '../hcl/eval/step-limiter.js'
import { TraceCache, createExpressionCache } from '../hcl/eval/trace-cache.js'
import { findReproducibleFunction, findTerramateFunction } from '../hcl/functions/index.js'
import { type LazyObject, type Value, getValueSize } from '../hcl/values/value.js'
import type { ConfigLoader } from './config-loader.js'
import { GlobalEvaluator } from './globals/namespace.js'
import { GlobalResolver } from './globals/resolver.js'
import { createMetadataFactory } from './metadata.js'
import type { Stack } from './model.js'

type OnRead = FileAccess['onRead']

const getNoVariable = (): undefined => undefined

/** Creates the scopes in which Terramate evaluates the different kinds of blocks. */
export class ScopeFactory {
  readonly globalResolver: GlobalResolver
  private readonly sharedGlobalValues = new TraceCache<Value>(getValueSize)
  private readonly expressionCache = createExpressionCache()
  private readonly createMetadata: (stack: Stack | undefined) => LazyObject
  private readonly getDirectoryEvaluator = memoize((directory: ProjectPath) =>
    this.createEvaluator(directory, this.createRootScope())
  )
  /** Only the last stack's is kept, so that memory does not grow with the number of stacks. */
  private lastGeneration: { readonly stack: Stack; readonly evaluator: GlobalEvaluator } | undefined

  /** @param listStackPaths Returns `terramate.stacks.list`. It is called after the `stack` blocks have been read. */
  constructor(
    private readonly configLoader: ConfigLoader,
    readonly limiter: StepLimiter,
    target: string | undefined,
    listStackPaths: () => readonly ProjectPath[]
  ) {
    this.globalResolver = new GlobalResolver(configLoader, limiter)
    this.createMetadata = createMetadataFactory({ fsRoot: configLoader.tree.fsRoot, target, listStackPaths })
  }

  /** For `stack` and `terramate` blocks: functions, and no variables. */
  createFunctionScope(directory: ProjectPath, onRead?: OnRead): Scope {
    const { tree } = this.configLoader
    return {
      getVariable: getNoVariable,
      getFunction: findTerramateFunction,
      files: onRead ? { tree, directory, onRead } : { tree, directory },
      limiter: this.limiter
    }
  }

  /** For blocks outside any stack: `terramate` without `stack`, and no globals. */
  createRootScope(onRead?: OnRead): Scope {
    return this.addMetadata(this.createFunctionScope(ROOT, onRead), undefined, findReproducibleFunction)
  }

  /** For a bundle instance: the root scope with the globals of `directory`. */
  createDirectoryScope(directory: ProjectPath, onRead: OnRead): Scope {
    return this.getDirectoryEvaluator(directory).createScope('omitted', onRead)
  }

  /** For row fields, sharing blocks and component instances. */
  getStackScope(stack: Stack): Scope {
    // Most of these expressions are literals, so the variables are not created until one is read.
    const getFullScope = once(() =>
      this.createStackEvaluator(stack, findTerramateFunction).createScope('catchable')
    )
    return {
      getVariable: (name) => getFullScope().getVariable(name),
      getFunction: findTerramateFunction,
      files: { tree: this.configLoader.tree, directory: stack.path },
      limiter: this.limiter,
      cache: this.expressionCache
    }
  }

  /** See `Project.createGenerationScope`. */
  createGenerationScope(stack: Stack | undefined, onRead?: OnRead): Scope {
    if (!stack) return this.createRootScope(onRead)
    if (this.lastGeneration?.stack !== stack) {
      this.lastGeneration = { stack, evaluator: this.createStackEvaluator(stack, findReproducibleFunction) }
    }
    return this.lastGeneration.evaluator.createScope('uncatchable', onRead)
  }

  private addMetadata(scope: Scope, stack: Stack | undefined, getFunction: Scope['getFunction']): Scope {
    const getMetadata = once(() => this.createMetadata(stack))
    return {
      ...scope,
      getFunction,
      getVariable: (name) => (name === 'terramate' ? getMetadata() : undefined)
    }
  }

  private createStackEvaluator(stack: Stack, getFunction: Scope['getFunction']): GlobalEvaluator {
    // The cache also shares the stack-independent parts of an expression that depends on the stack.
    const functionScope = { ...this.createFunctionScope(stack.path), cache: this.expressionCache }
    return this.createEvaluator(stack.path, this.addMetadata(functionScope, stack, getFunction))
  }

  private createEvaluator(directory: ProjectPath, baseScope: Scope): GlobalEvaluator {
    return new GlobalEvaluator(this.globalResolver, this.sharedGlobalValues, directory, baseScope)
  }
}
