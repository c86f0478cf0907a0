// The values of abstract evaluation: sets of candidates, in which a part of a string may be unknown.
import { Problem, isRecoverable } from '../../common/errors.js'
import { LimitExceededError } from '../../common/limits.js'
import { sortStrings } from '../../common/sort.js'
import { PathOutsideRootError } from '../../fs/file-tree.js'
import { UNKNOWN_SEGMENT } from '../../fs/path-spec.js'
import { HclError } from '../error.js'
import type { Scope } from '../eval/scope.js'
import { formatNumber } from '../values/numbers.js'
import {
  type LazyObject,
  type LazyValue,
  type Value,
  createObject,
  createTuple,
  forceValue,
  isLazy,
  isMapping,
  isNumber,
  isSequence
} from '../values/value.js'

/** The value exists only at run time. This is not an `HclError`, so `try` and `can` do not catch it. */
class UnknownValueError extends Problem {}

export interface AbstractValue {
  /** The possible values. If `unknownReason` is set, strings may contain `UNKNOWN_SEGMENT`. */
  readonly candidates: readonly LazyValue[]
  /** Why the value is not known. If it is absent, there is exactly one candidate. */
  readonly unknownReason?: Problem | undefined
}

/** Evaluates a value on demand. */
export type AbstractThunk = () => AbstractValue

export interface AbstractEntry {
  readonly key: AbstractValue
  readonly value: AbstractThunk
}

export type AbstractCall = (args: readonly AbstractValue[]) => AbstractValue

export interface AbstractScope extends Scope {
  /** Takes precedence over `getVariable`, and can return a value that is not known. */
  readonly getAbstractVariable?: ((name: string) => AbstractValue | undefined) | undefined
  /** Intercepts every function call except `try` and `can`. */
  readonly callAbstract?:
    ((name: string, args: readonly AbstractValue[], callDefault: AbstractCall) => AbstractValue) | undefined
}

export const createKnownValue = (value: LazyValue): AbstractValue => ({ candidates: [value] })

export const createUnknownValue = (unknownReason: Problem): AbstractValue => ({
  candidates: [UNKNOWN_SEGMENT],
  unknownReason
})

/** `description` names the value, such as `var.name`. */
export function createUnknownValueError(description: string): Problem {
  // Unknown values are routine, and capturing a stack trace would cost more than evaluating the expression.
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  const error = new UnknownValueError(`Cannot evaluate ${description} statically.`)
  Error.stackTraceLimit = stackTraceLimit
  return error
}

/** Returns true if `unknownReason` is an error in the code, which would also occur at run time. */
export const isCodeError = (unknownReason: Problem): boolean =>
  unknownReason instanceof HclError || unknownReason instanceof PathOutsideRootError

/** Returns true if `error` makes a value unknown instead of failing the run. */
export const isAnalysisError = (error: unknown): error is Problem =>
  isRecoverable(error) || error instanceof LimitExceededError

export const containsUnknown = (candidate: LazyValue): boolean =>
  typeof candidate === 'string' && candidate.includes(UNKNOWN_SEGMENT)

export const findUnknownReason = (values: readonly AbstractValue[]): Problem | undefined =>
  values.find(({ unknownReason }) => unknownReason)?.unknownReason

/** Runs `evaluate`, and converts an analysis error into an unknown value. */
export function catchAsUnknown(evaluate: AbstractThunk): AbstractValue {
  try {
    return evaluate()
  } catch (error) {
    if (isAnalysisError(error)) return createUnknownValue(error)
    throw error
  }
}

export const tryEvaluate = (evaluate: () => LazyValue): AbstractValue =>
  catchAsUnknown(() => createKnownValue(evaluate()))

/** Returns the union of the candidates of `values`. A single value is returned unchanged. */
export function joinValues(values: readonly AbstractValue[], unknownReason: Problem): AbstractValue {
  if (values.length < 2) return values[0] ?? { candidates: [], unknownReason }
  const candidates = new Set<LazyValue>()
  for (const value of values) for (const candidate of value.candidates) candidates.add(candidate)
  return { candidates: [...candidates], unknownReason }
}

/** As `joinValues`, but the result is unknown if `values` is empty. `description` names the value. */
export function joinOrUnknown(values: readonly AbstractValue[], description: string): AbstractValue {
  if (values.length === 1 && values[0]) return values[0]
  const unknownReason = createUnknownValueError(description)
  return values.length === 0 ? createUnknownValue(unknownReason) : joinValues(values, unknownReason)
}

/** Returns the candidates that convert to strings, converted. */
export function getStringCandidates({ candidates }: AbstractValue): string[] {
  const strings: string[] = []
  for (const candidate of candidates) {
    if (typeof candidate === 'string' || typeof candidate === 'boolean') strings.push(String(candidate))
    else if (isNumber(candidate)) strings.push(formatNumber(candidate))
  }
  return strings
}

/** The `name` of an `AbstractCollection` that represents a tuple, list or set. */
export const LIST = 'list'

/** An object or list whose elements are evaluated on demand, so that an unknown one does not hide the others. */
export class AbstractCollection implements LazyObject {
  readonly kind = 'lazy'
  /** `undefined` marks an element whose evaluation is in progress. */
  private readonly elements = new Map<string, AbstractValue | undefined>()
  private forcedValue: AbstractValue | undefined

  constructor(
    readonly name: string,
    /** In a list, the keys are the indexes. */
    readonly attributes: ReadonlyMap<string, AbstractThunk>,
    /** Why the set of keys is not known. */
    readonly unknownReason?: Problem,
    /** The entries whose keys contain `UNKNOWN_SEGMENT`. */
    readonly unkeyedEntries: readonly AbstractEntry[] = []
  ) {}

  keys(): Iterable<string> {
    if (this.unknownReason) throw this.unknownReason
    return this.attributes.keys()
  }

  get(key: string): LazyValue | undefined {
    const element = this.getAbstract(key)
    return element && requireKnownValue(element)
  }

  getAbstract(key: string): AbstractValue | undefined {
    if (this.elements.has(key)) {
      return (
        this.elements.get(key) ??
        createUnknownValue(new HclError(`${this.name}.${key} refers to itself. Break the cycle.`))
      )
    }
    const evaluate = this.findAttribute(key)
    if (!evaluate) return undefined
    this.elements.set(key, undefined)
    try {
      const element = evaluate()
      this.elements.set(key, element)
      return element
    } catch (error) {
      this.elements.delete(key)
      throw error
    }
  }

  /** Evaluates every element, at any depth. The result is a tuple, an object, or unknown. */
  force(): AbstractValue {
    if (this.unknownReason) return createUnknownValue(this.unknownReason)
    return (this.forcedValue ??= catchAsUnknown(() => this.forceElements()))
  }

  protected findAttribute(key: string): AbstractThunk | undefined {
    return this.attributes.get(key)
  }

  private forceElements(): AbstractValue {
    const entries = new Map<string, Value>()
    for (const key of this.attributes.keys()) {
      const { candidates, unknownReason } = forceAbstractValue(
        this.getAbstract(key) ?? createKnownValue(null)
      )
      if (unknownReason) return createUnknownValue(unknownReason)
      entries.set(key, forceValue(candidates[0] ?? null))
    }
    return createKnownValue(this.name === LIST ? createTuple([...entries.values()]) : createObject(entries))
  }
}

/** Replaces a known collection by its concrete value. The result is unknown if any element is. */
export function forceAbstractValue(value: AbstractValue): AbstractValue {
  const [candidate] = value.candidates
  return !value.unknownReason && candidate instanceof AbstractCollection ? candidate.force() : value
}

export const isAbstractList = (candidate: LazyValue): boolean =>
  candidate instanceof AbstractCollection ? candidate.name === LIST : isSequence(candidate)

/**
 * Converts `value` for the exact evaluator: a list becomes a tuple, and an object stays lazy.
 * @throws the `unknownReason` of `value`
 */
export function requireKnownValue(value: AbstractValue): LazyValue {
  const { candidates, unknownReason } = value.candidates.some(isAbstractList)
    ? forceAbstractValue(value)
    : value
  if (unknownReason) throw unknownReason
  return candidates[0] ?? null
}

export const bindVariables = (
  scope: AbstractScope,
  variables: ReadonlyMap<string, AbstractThunk>
): AbstractScope => ({
  getAbstractVariable: (name) => variables.get(name)?.() ?? scope.getAbstractVariable?.(name),
  getVariable(name) {
    const value = variables.get(name)?.()
    return value ? requireKnownValue(value) : scope.getVariable(name)
  },
  getFunction: scope.getFunction,
  callAbstract: scope.callAbstract,
  files: scope.files,
  limiter: scope.limiter
})

/** Returns the attribute or element `key` of `candidate`, or undefined if it has none. */
function findElement(candidate: LazyValue, key: string): AbstractValue | undefined {
  if (candidate instanceof AbstractCollection) return candidate.getAbstract(key)
  let element: LazyValue | undefined
  if (isMapping(candidate)) element = candidate.entries.get(key)
  else if (isSequence(candidate)) element = candidate.items[Number(key)]
  else if (isLazy(candidate)) {
    try {
      element = candidate.get(key)
    } catch (error) {
      if (isAnalysisError(error)) return createUnknownValue(error)
      throw error
    }
  }
  return element === undefined ? undefined : createKnownValue(element)
}

function listKeys(candidate: LazyValue): Iterable<string> {
  if (candidate instanceof AbstractCollection) {
    return candidate.name === LIST ? candidate.attributes.keys() : sortStrings(candidate.attributes.keys())
  }
  if (isMapping(candidate)) return sortStrings(candidate.entries.keys())
  return isLazy(candidate) ? sortStrings(candidate.keys()) : []
}

/** Returns the entries that a loop over `candidate` visits, in iteration order where that is known. */
export function listCandidateEntries(candidate: LazyValue, getUnknownReason: () => Problem): AbstractEntry[] {
  const getUnknown: AbstractThunk = () => createUnknownValue(getUnknownReason())
  if (containsUnknown(candidate)) return [{ key: getUnknown(), value: getUnknown }]
  if (isSequence(candidate)) {
    return candidate.items.map((item, index) => ({
      key: createKnownValue(candidate.kind === 'set' ? item : index),
      value: () => createKnownValue(item)
    }))
  }
  const isList = isAbstractList(candidate)
  const entries: AbstractEntry[] = Array.from(listKeys(candidate), (key) => ({
    key: createKnownValue(isList ? Number(key) : key),
    value: () => findElement(candidate, key) ?? getUnknown()
  }))
  return candidate instanceof AbstractCollection ? entries.concat(candidate.unkeyedEntries) : entries
}

/**
 * Returns the possible values of `target[key]`, one for each matching element. They have `unknownReason`
 * unless both `target` and `key` are known.
 */
export function selectElements(
  target: AbstractValue,
  key: AbstractValue,
  unknownReason: Problem | undefined = target.unknownReason ?? key.unknownReason
): AbstractValue[] {
  const elements: AbstractValue[] = []
  const names = getStringCandidates(key)
  const hasUnknownName = names.some(containsUnknown)
  const getUnknownReason = (): Problem => unknownReason ?? createUnknownValueError('this element')
  for (const candidate of target.candidates) {
    if (hasUnknownName || containsUnknown(candidate)) {
      for (const { value } of listCandidateEntries(candidate, getUnknownReason)) elements.push(value())
      continue
    }
    for (const name of names) {
      const element = findElement(candidate, name)
      if (element) elements.push(element)
    }
    if (candidate instanceof AbstractCollection) {
      for (const { value } of candidate.unkeyedEntries) elements.push(value())
    }
  }
  if (!target.unknownReason && !key.unknownReason) return elements
  return elements.map(({ candidates }) => ({ candidates, unknownReason }))
}
