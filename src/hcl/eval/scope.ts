// What an expression can refer to, and the interface of the functions that it calls.
import type { FileTree } from '../../fs/file-tree.js'
import { HclError } from '../error.js'
import { asInteger, asMapping, asNumber, asSequence, asString, convertToList } from '../values/convert.js'
import type { HclNumber } from '../values/numbers.js'
import {
  type LazyValue,
  type Mapping,
  type ResidualExpression,
  type Sequence,
  type Value,
  forceValue
} from '../values/value.js'
import type { StepLimiter } from './step-limiter.js'

export interface HclFunction {
  /** The minimum and the maximum number of arguments. */
  readonly arity: readonly [number, number]
  /** If true, an argument is evaluated only when `call` reads it. */
  readonly lazy?: boolean
  /** If true, `call` returns a part of an argument without traversing it, so argument sizes are not charged. */
  readonly selects?: boolean
  call(args: Arguments): LazyValue
}

/** The files that the file functions can read. */
export interface FileAccess {
  readonly tree: FileTree
  /** The base of relative paths. */
  readonly directory: string
  /** Called before a function reads or tests `path`. For `fileset`, `path` is the base directory of `pattern`. */
  readonly onRead?: (path: string, pattern?: string) => void
}

/** Reuses the values of calls and loops from other scopes. Undefined stands for a lazy object, which is not reused. */
export interface ExpressionCache {
  getOrCompute(key: object, scope: Scope, compute: (scope: Scope) => Value | undefined): Value | undefined
}

export interface Scope {
  readonly getVariable: (name: string) => LazyValue | undefined
  readonly getFunction: (name: string) => HclFunction | undefined
  readonly files: FileAccess
  readonly limiter: StepLimiter
  readonly cache?: ExpressionCache | undefined
}

export const withVariable = (scope: Scope, name: string, value: LazyValue): Scope => ({
  ...scope,
  getVariable: (requested) => (requested === name ? value : scope.getVariable(requested))
})

export const withFunction = (scope: Scope, name: string, definition: HclFunction): Scope => ({
  ...scope,
  getFunction: (requested) => (requested === name ? definition : scope.getFunction(requested))
})

/** The arguments of one call, by index. The typed getters apply HCL's conversions and reject null. */
export class Arguments {
  /**
   * @param getOperand Returns an argument without conversion. For a lazy function, each call evaluates it.
   * @param expressions The syntax of the arguments. Only a lazy function that is called without `...` has it.
   */
  constructor(
    readonly scope: Scope,
    readonly length: number,
    readonly getOperand: (index: number) => LazyValue,
    readonly expressions?: readonly ResidualExpression[]
  ) {}

  getNullable(index: number): Value {
    return forceValue(this.getOperand(index))
  }

  getValue(index: number): NonNullable<Value> {
    const value = this.getNullable(index)
    if (value === null) throw new HclError(`Argument ${index + 1} must not be null.`)
    return value
  }

  getString(index: number): string {
    return asString(this.getValue(index))
  }

  getNumber(index: number): HclNumber {
    return asNumber(this.getValue(index))
  }

  getInteger(index: number): number {
    return asInteger(this.getValue(index))
  }

  getSequence(index: number): Sequence {
    return asSequence(this.getValue(index))
  }

  /** Returns a list or a tuple. A set is rejected, because its elements have no index. */
  getOrderedSequence(index: number): Sequence {
    const sequence = this.getSequence(index)
    if (sequence.kind === 'set')
      throw new HclError('Expected a list, but found a set. Convert it with tolist.')
    return sequence
  }

  /** Returns the argument converted to a list, whose elements all have the same type. */
  getList(index: number): Sequence {
    const sequence = this.getSequence(index)
    return sequence.kind === 'list' ? sequence : convertToList(sequence.items, sequence.element)
  }

  getStrings(index: number): string[] {
    return this.getSequence(index).items.map(asString)
  }

  getMapping(index: number): Mapping {
    return asMapping(this.getValue(index))
  }

  /** Calls `read` with each argument index from `firstIndex` to the last, and returns the results. */
  mapRest<T>(firstIndex: number, read: (index: number) => T): T[] {
    return Array.from({ length: this.length - firstIndex }, (_, offset) => read(firstIndex + offset))
  }
}
