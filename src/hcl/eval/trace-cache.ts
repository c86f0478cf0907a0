// Shares results between scopes. An evaluation is a deterministic function of what it reads from its scope, so a
// trace of those reads tells whether another scope would give the same result.
import { getOrInsertComputed, memoize, once } from '../../common/cache.js'
import { isRecoverable } from '../../common/errors.js'
import { type LazyObject, type LazyValue, type Value, getValueSize, isLazy } from '../values/value.js'
import type { ExpressionCache, FileAccess, Scope } from './scope.js'

/** A path that a file function has read or tested. With `pattern`, the directory that a `fileset` searched. */
export interface FileRead {
  readonly path: string
  readonly pattern: string | undefined
}

/** One read from a scope. `objectIndex` is the index of the earlier query that returned the lazy object. */
interface Query {
  readonly kind: 'variable' | 'function' | 'directory' | 'attribute' | 'keys'
  readonly name: string
  readonly objectIndex: number
}

/** A decision tree: inner nodes hold a query with one branch for each answer, and leaves hold a result. */
interface DecisionNode<Result> {
  query?: Query | undefined
  branches?: Map<unknown, DecisionNode<Result>>
  leaf?: { readonly result: Result; readonly reads: readonly FileRead[] }
}

interface KeyState<Result> {
  readonly root: DecisionNode<Result>
  missAllowance: number
}

/** A key is no longer cached after this many misses, plus `MISSES_PER_HIT` for each hit. */
const INITIAL_MISS_ALLOWANCE = 48
const MISSES_PER_HIT = 4
const MAX_RETAINED_SIZE = 128 * 1024 * 1024
/** The approximate memory of a `DecisionNode`, in bytes. */
const NODE_SIZE = 256
const NO_OBJECT = -1
/** The only function whose result differs between two calls with the same arguments in one run. */
const RANDOM_FUNCTION = 'tm_uuid'

/** The branch for all lazy objects, which are told apart by later queries. Other answers compare by identity. */
const LAZY_OBJECT = Symbol('lazy object')

const isLazyAnswer = (answer: unknown): answer is LazyObject =>
  answer !== undefined && isLazy(answer as LazyValue)

const getBranchKey = (answer: unknown): unknown => (isLazyAnswer(answer) ? LAZY_OBJECT : answer)

function runQuery({ kind, name, objectIndex }: Query, scope: Scope, answers: readonly unknown[]): unknown {
  switch (kind) {
    case 'variable':
      return scope.getVariable(name)
    case 'function':
      return scope.getFunction(name)
    case 'directory':
      return scope.files.directory
    case 'attribute':
      return (answers[objectIndex] as LazyObject).get(name)
    case 'keys':
      return JSON.stringify([...(answers[objectIndex] as LazyObject).keys()])
  }
}

/** Collects distinct file reads, in order. */
export class FileReadCollector {
  private readsByKey: Map<string, FileRead> | undefined

  readonly onRead = (path: string, pattern?: string): void => {
    this.readsByKey ??= new Map()
    this.readsByKey.set(pattern === undefined ? path : `${path}\0${pattern}`, { path, pattern })
  }

  listReads(): readonly FileRead[] {
    return this.readsByKey ? [...this.readsByKey.values()] : NO_READS
  }
}

export const NO_READS: readonly FileRead[] = []

/** A class, because V8 makes an object literal with a getter a slow dictionary in the old generation. */
class TracedFileAccess implements FileAccess {
  constructor(
    readonly tree: FileAccess['tree'],
    private readonly getDirectory: () => string,
    readonly onRead: NonNullable<FileAccess['onRead']>
  ) {}

  get directory(): string {
    return this.getDirectory()
  }
}

/** Records each distinct query that an evaluation makes through `scope`. */
class Trace {
  readonly queries: Query[] = []
  readonly answers: unknown[] = []
  readonly readCollector = new FileReadCollector()
  readonly scope: Scope
  isReusable = true

  constructor(private readonly outerScope: Scope) {
    const { files } = outerScope
    const getDirectory = once(() => this.record('directory', '', NO_OBJECT) as string)
    this.scope = {
      ...outerScope,
      getVariable: memoize((name) => this.recordValue('variable', name, NO_OBJECT)),
      getFunction: memoize((name) => {
        if (name === RANDOM_FUNCTION) this.isReusable = false
        return this.record('function', name, NO_OBJECT) as ReturnType<Scope['getFunction']>
      }),
      files: new TracedFileAccess(files.tree, getDirectory, (path, pattern) => {
        this.readCollector.onRead(path, pattern)
        files.onRead?.(path, pattern)
      })
    }
  }

  private record(kind: Query['kind'], name: string, objectIndex: number): unknown {
    const query = { kind, name, objectIndex }
    try {
      const answer = runQuery(query, this.outerScope, this.answers)
      this.queries.push(query)
      this.answers.push(answer)
      return answer
    } catch (error) {
      // The evaluation can catch `error`, and its result then depends on a query without an answer.
      this.isReusable = false
      throw error
    }
  }

  private recordValue(kind: Query['kind'], name: string, objectIndex: number): LazyValue | undefined {
    const value = this.record(kind, name, objectIndex) as LazyValue | undefined
    if (!isLazyAnswer(value)) return value
    const index = this.answers.length - 1
    const listKeys = once(() => JSON.parse(this.record('keys', '', index) as string) as string[])
    return {
      kind: 'lazy',
      name: value.name,
      keys: listKeys,
      get: memoize((key) => this.recordValue('attribute', key, index))
    }
  }
}

const isSameQuery = (left: Query | undefined, right: Query): boolean =>
  left?.kind === right.kind && left.name === right.name && left.objectIndex === right.objectIndex

/** All scopes passed to one instance must have the same file tree. Errors are not cached. */
export class TraceCache<Result> {
  private readonly states = new Map<object, KeyState<Result>>()
  private retainedSize = 0

  /** @param getSize Returns the approximate memory of a result, in bytes. */
  constructor(private readonly getSize: (result: Result) => number) {}

  /**
   * `compute` must depend only on `key` and on the scope that it receives, and its result must not contain a lazy
   * object. When a result is reused, its file reads are reported to `scope` again.
   */
  getOrCompute(key: object, scope: Scope, compute: (scope: Scope) => Result): Result {
    const state = this.states.get(key)
    if (!state) {
      // Most keys are evaluated only once, so the first evaluation is not traced.
      if (this.reserveMemory(NODE_SIZE))
        this.states.set(key, { root: {}, missAllowance: INITIAL_MISS_ALLOWANCE })
      return compute(scope)
    }
    if (state.missAllowance <= 0) return compute(scope)

    const leaf = scope.limiter.runExpression(() => this.findLeaf(state.root, scope))
    if (leaf) {
      state.missAllowance += MISSES_PER_HIT
      const { onRead } = scope.files
      if (onRead) for (const { path, pattern } of leaf.reads) onRead(path, pattern)
      return leaf.result
    }
    state.missAllowance--
    const trace = new Trace(scope)
    const result = compute(trace.scope)
    if (trace.isReusable) this.storeResult(state.root, trace, result)
    return result
  }

  /** Repeats only queries that an evaluation in `scope` would make too, so an untaken branch stays unevaluated. */
  private findLeaf(root: DecisionNode<Result>, scope: Scope): DecisionNode<Result>['leaf'] {
    const answers: unknown[] = []
    let node: DecisionNode<Result> | undefined = root
    try {
      while (node?.query) {
        scope.limiter.chargeSteps(1)
        const answer = runQuery(node.query, scope, answers)
        answers.push(answer)
        node = node.branches?.get(getBranchKey(answer))
      }
    } catch (error) {
      if (!isRecoverable(error)) throw error
      scope.limiter.chargeCaughtError()
      return undefined
    }
    return node?.leaf
  }

  private storeResult(
    root: DecisionNode<Result>,
    { queries, answers, readCollector }: Trace,
    result: Result
  ): void {
    const reads = readCollector.listReads()
    if (!this.reserveMemory(this.getSize(result) + (queries.length + reads.length) * NODE_SIZE)) return
    let node = root
    queries.forEach((query, index) => {
      // A cache inside `compute` can change the order of the queries. Either trace is valid; the newer one is kept.
      if (!node.branches || !isSameQuery(node.query, query)) {
        node.query = query
        node.branches = new Map()
      }
      node = getOrInsertComputed(node.branches, getBranchKey(answers[index]), () => ({}))
    })
    node.query = undefined
    node.leaf = { result, reads }
  }

  private reserveMemory(size: number): boolean {
    if (this.retainedSize + size > MAX_RETAINED_SIZE) return false
    this.retainedSize += size
    return true
  }
}

/** Creates a cache for `Scope.cache`. */
export const createExpressionCache = (): ExpressionCache =>
  new TraceCache<Value | undefined>((value) => getValueSize(value ?? null))
