// Evaluates the `global` namespace of one stack or directory. Only the globals that are read are evaluated.
import { checkAndMarkSeen, getOrInsertComputed, memoize, memoizeRecursive } from '../../common/cache.js'
import { Problem, isRecoverable } from '../../common/errors.js'
import type { ProjectPath } from '../../fs/paths.js'
import { HclError } from '../../hcl/error.js'
import { evaluateExpression } from '../../hcl/eval/evaluate.js'
import type { FileAccess, Scope } from '../../hcl/eval/scope.js'
import { type FileRead, FileReadCollector, NO_READS, type TraceCache } from '../../hcl/eval/trace-cache.js'
import type { Attribute, Block } from '../../hcl/syntax/ast.js'
import {
  type LazyObject,
  type LazyValue,
  type Mapping,
  type Value,
  describeType,
  isMapping
} from '../../hcl/values/value.js'
import { evaluateMapBlock } from '../map-block.js'
import type { GlobalResolver } from './resolver.js'
import { type GlobalNode, isUnset } from './tree.js'

/**
 * What reading a global that has failed does.
 * - `dependency`: throws an error that `tm_try` does not catch. Terramate fails a global that needs a failed one.
 * - `uncatchable`: the same, and the message names the global. Code generation fails on any failed global.
 * - `catchable`: throws an error that `tm_try` catches.
 * - `omitted`: as `catchable`, and an object that is read as a whole omits the global. For scopes without a stack,
 *   where every global that refers to the stack fails.
 */
export type FailurePolicy = 'dependency' | 'uncatchable' | 'catchable' | 'omitted'

/** Not an `HclError`, so that `tm_try` and `tm_can` do not catch it. */
class FailedGlobalError extends Problem {}

interface GlobalResult {
  /** Undefined if the global is unset or has failed. */
  readonly value: Value | undefined
  readonly error: Problem | undefined
  /** Includes the reads of the globals that it refers to. */
  readonly reads: readonly FileRead[]
}

const createResult = (value: Value | undefined): GlobalResult => ({
  value,
  error: undefined,
  reads: NO_READS
})

const isObject = (value: Value): value is Mapping => isMapping(value) && value.kind === 'object'

const evaluateOrigin = (origin: Attribute | Block, scope: Scope): Value =>
  'expression' in origin ? evaluateExpression(origin.expression, scope) : evaluateMapBlock(origin, scope)

function createCycleResult(cycle: readonly GlobalNode[]): GlobalResult {
  const message = `Reference cycle: ${cycle.map(({ name }) => name).join(' → ')}. Remove one of these references.`
  return { value: undefined, error: new FailedGlobalError(message, cycle[0]?.origin), reads: NO_READS }
}

/** Holds the results of the globals of `directory`, so that each is evaluated at most once. */
export class GlobalEvaluator {
  readonly findNode = memoize((name: string) => this.resolver.findTree(this.directory, name)?.root)
  readonly getResult = memoizeRecursive((node: GlobalNode) => this.evaluateNode(node), createCycleResult)

  /**
   * @param baseScope Provides everything but `global`.
   * @param sharedValues Shares values with the evaluators of other directories.
   */
  constructor(
    private readonly resolver: GlobalResolver,
    private readonly sharedValues: TraceCache<Value>,
    private readonly directory: ProjectPath,
    readonly baseScope: Scope
  ) {}

  listNames(): Set<string> {
    return this.resolver.listNames(this.directory)
  }

  /** `onRead` receives the file reads of expressions in the returned scope, and of the globals that they read. */
  createScope(policy: FailurePolicy, onRead?: FileAccess['onRead']): Scope {
    const { baseScope } = this
    const namespace = new GlobalNamespace(this, policy, onRead)
    return {
      ...baseScope,
      files: onRead ? { ...baseScope.files, onRead } : baseScope.files,
      getVariable: (name) => (name === 'global' ? namespace : baseScope.getVariable(name))
    }
  }

  private evaluateNode({ origin }: GlobalNode): GlobalResult {
    if (!origin || isUnset(origin)) return createResult(undefined)
    if ('expression' in origin && origin.expression.kind === 'literal')
      return createResult(origin.expression.value)
    const collector = new FileReadCollector()
    const scope = this.createScope('dependency', collector.onRead)
    try {
      const value = this.sharedValues.getOrCompute(origin, scope, (tracedScope) =>
        evaluateOrigin(origin, tracedScope)
      )
      return { value, error: undefined, reads: collector.listReads() }
    } catch (error) {
      if (!isRecoverable(error)) throw error
      return { value: undefined, error, reads: collector.listReads() }
    }
  }
}

/** The variable `global`, as one scope sees it. */
class GlobalNamespace implements LazyObject {
  readonly kind = 'lazy'
  readonly name = 'global'
  private extendedObjects: Map<GlobalNode, LazyObject> | undefined
  private reportedNodes: Set<GlobalNode> | undefined

  constructor(
    private readonly evaluator: GlobalEvaluator,
    private readonly policy: FailurePolicy,
    private readonly onRead: FileAccess['onRead']
  ) {}

  keys(): Iterable<string> {
    return this.omitFailedKeys(this.evaluator.listNames(), (name) => this.get(name))
  }

  get(name: string): LazyValue | undefined {
    const node = this.evaluator.findNode(name)
    return node && this.readNode(node)
  }

  /** `getParentMember` returns what the value of the enclosing object has at the key of `node`. */
  private readNode(node: GlobalNode, getParentMember?: () => Value | undefined): LazyValue | undefined {
    const { name, origin, children } = node
    if (origin && children.size === 0 && !node.hasEmptyBlock) return this.readValue(node)

    const getBase = (): Value | undefined => (origin ? this.readValue(node) : getParentMember?.())
    if (!node.isCreatedByLabel) {
      // Its labeled blocks only unset keys, which has no effect on a value that is not an object.
      const base = getBase()
      if (base === undefined || !isObject(base)) return base
    }

    const getBaseEntries = (): ReadonlyMap<string, Value> | undefined => {
      const base = getBase()
      if (base === undefined) return undefined
      if (isObject(base)) return base.entries
      if (node.hasEmptyBlock) return undefined
      throw new HclError(
        `${name} is ${describeType(base)}, which a labeled globals block cannot extend.`,
        origin
      )
    }
    const getMember = (key: string): LazyValue | undefined => {
      const child = children.get(key)
      return child ? this.readNode(child, () => getBaseEntries()?.get(key)) : getBaseEntries()?.get(key)
    }
    this.extendedObjects ??= new Map()
    return getOrInsertComputed(this.extendedObjects, node, () => ({
      kind: 'lazy' as const,
      name,
      keys: () =>
        this.omitFailedKeys(new Set([...(getBaseEntries()?.keys() ?? []), ...children.keys()]), getMember),
      get: getMember
    }))
  }

  private readValue(node: GlobalNode): Value | undefined {
    const { value, error, reads } = this.evaluator.getResult(node)
    if (this.onRead && reads.length > 0) {
      this.reportedNodes ??= new Set()
      if (!checkAndMarkSeen(this.reportedNodes, node))
        for (const { path, pattern } of reads) this.onRead(path, pattern)
    }
    if (error) throw this.convertError(node, error)
    return value
  }

  private convertError({ name }: GlobalNode, error: Problem): Problem {
    // Any other error, such as an unsupported function, must never become catchable.
    if (!(error instanceof HclError || error instanceof FailedGlobalError)) return error
    if (this.policy === 'dependency')
      return new FailedGlobalError(error.message, error.where, { cause: error })
    const ErrorClass = this.policy === 'uncatchable' ? FailedGlobalError : HclError
    return new ErrorClass(`Cannot evaluate ${name}: ${error.message}`, error.where, { cause: error })
  }

  private omitFailedKeys(keys: Set<string>, getMember: (key: string) => unknown): Set<string> {
    if (this.policy !== 'omitted') return keys
    for (const key of keys) {
      try {
        getMember(key)
      } catch (error) {
        if (!(error instanceof HclError)) throw error
        this.evaluator.baseScope.limiter.chargeCaughtError()
        keys.delete(key)
      }
    }
    return keys
  }
}
