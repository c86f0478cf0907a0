import { getOrInsertComputed } from '../../common/cache.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { sortStrings } from '../../common/sort.js'
import type { Expression } from '../syntax/ast.js'
import { type HclNumber, compareNumbers } from './numbers.js'

/** `dynamic` is the type of `null`, and the element type of a collection whose elements have no known type. */
export type Type =
  | 'string'
  | 'number'
  | 'bool'
  | 'dynamic'
  | 'expression'
  | { readonly kind: 'list' | 'set' | 'map'; readonly element: Type }
  | { readonly kind: 'tuple'; readonly elements: readonly Type[] }
  | { readonly kind: 'object'; readonly attributes: ReadonlyMap<string, Type> }

export type StructuralType = Exclude<Type, string>

interface Measured {
  /** The approximate bytes of the value with every shared part expanded. It bounds the cost of any traversal. */
  readonly size: number
  readonly depth: number
}

interface Collection extends Measured {
  /** The type of every element of a list, set or map. */
  readonly element: Type
}

export interface Sequence extends Collection {
  readonly kind: 'tuple' | 'list' | 'set'
  readonly items: readonly Value[]
}

export interface Mapping extends Collection {
  readonly kind: 'object' | 'map'
  /** Unordered. Use `getSortedEntries` to iterate. */
  readonly entries: ReadonlyMap<string, Value>
}

/** Unevaluated code as a value, from `tm_hcl_expression` or `tm_ternary`. It occurs only in code generation. */
export interface ExpressionValue extends Measured {
  readonly kind: 'expression'
  readonly expression: ResidualExpression
  /** The canonical text of `expression`. */
  readonly text: string
}

export type Value = null | string | boolean | HclNumber | Sequence | Mapping | ExpressionValue

/** An expression whose literals can hold any value, as partial evaluation produces it. Parsed code is a subtype. */
export type ResidualExpression = Expression<Value>

/** An object whose attributes are evaluated on first access, such as `global`. */
export interface LazyObject {
  readonly kind: 'lazy'
  /** The object's name in error messages. */
  readonly name: string
  /** Can include keys for which `get` returns undefined. */
  keys(): Iterable<string>
  get(key: string): LazyValue | undefined
}

export type LazyValue = Value | LazyObject

const WORD_SIZE = 8

export function getKind(value: LazyValue): string {
  if (value === null) return 'null'
  return typeof value === 'object' ? value.kind : typeof value
}

export const isNumber = (value: LazyValue): value is HclNumber =>
  typeof value === 'number' || getKind(value) === 'bigNumber'

export const isSequence = (value: LazyValue): value is Sequence =>
  typeof value === 'object' && value !== null && 'items' in value

export const isMapping = (value: LazyValue): value is Mapping =>
  typeof value === 'object' && value !== null && 'entries' in value

export const isLazy = (value: LazyValue): value is LazyObject => getKind(value) === 'lazy'

export const isExpressionValue = (value: LazyValue): value is ExpressionValue =>
  getKind(value) === 'expression'

export function getValueSize(value: Value): number {
  if (typeof value === 'string') return WORD_SIZE + value.length
  if (typeof value !== 'object' || value === null) return WORD_SIZE
  // The cost of arbitrary-precision arithmetic grows with the digit count, and far exceeds that of a copy.
  return value.kind === 'bigNumber' ? 32 * WORD_SIZE + Math.abs(value.decimal.e || 0) : value.size
}

/** Enforces the value size limit. Call it before building a value that can be much larger than its inputs. */
export function checkSize(size: number): void {
  if (size > LIMITS.valueSize.max) throw new LimitExceededError('A value', LIMITS.valueSize)
}

export function listMemberTypes(type: StructuralType): readonly Type[] {
  if (type.kind === 'tuple') return type.elements
  return type.kind === 'object' ? [...type.attributes.values()] : [type.element]
}

const typeSizes = new WeakMap<StructuralType, number>()

/** The element type counts toward a collection's size, because an empty list can have a type of any size. */
function getTypeSize(type: Type): number {
  if (typeof type === 'string') return 0
  return getOrInsertComputed(typeSizes, type, () =>
    listMemberTypes(type).reduce((sum, member) => sum + WORD_SIZE + getTypeSize(member), 0)
  )
}

function measureValues(values: Iterable<Value>, baseSize: number): Measured {
  let size = baseSize
  let depth = 0
  for (const value of values) {
    size += getValueSize(value)
    if (typeof value === 'object' && value !== null && value.kind !== 'bigNumber')
      depth = Math.max(depth, value.depth)
  }
  checkSize(size)
  if (depth >= LIMITS.nesting.max) throw new LimitExceededError('A value', LIMITS.nesting)
  return { size, depth: depth + 1 }
}

/** `items` must already have the type `element`, and for a set be distinct and sorted. See `convert.ts`. */
export function createSequence(kind: Sequence['kind'], items: readonly Value[], element: Type): Sequence {
  const { size, depth } = measureValues(items, WORD_SIZE + getTypeSize(element))
  return { kind, items, element, size, depth }
}

export function createMapping(
  kind: Mapping['kind'],
  entries: ReadonlyMap<string, Value>,
  element: Type
): Mapping {
  let baseSize = WORD_SIZE + getTypeSize(element)
  for (const key of entries.keys()) baseSize += key.length
  const { size, depth } = measureValues(entries.values(), baseSize)
  return { kind, entries, element, size, depth }
}

export const createTuple = (items: readonly Value[]): Sequence => createSequence('tuple', items, 'dynamic')

export const createStringList = (items: readonly string[]): Sequence =>
  createSequence('list', items, 'string')

export const createObject = (entries: ReadonlyMap<string, Value>): Mapping =>
  createMapping('object', entries, 'dynamic')

/** Creates an object with fixed attribute names. Attributes whose value is undefined are omitted. */
export function createRecord(attributes: Readonly<Record<string, Value | undefined>>): Mapping {
  const entries = new Map<string, Value>()
  for (const name of Object.keys(attributes)) {
    const value = attributes[name]
    if (value !== undefined) entries.set(name, value)
  }
  return createObject(entries)
}

/** Creates a lazy object with fixed attribute names. Each attribute is computed at most once. */
export function createLazyRecord(
  name: string,
  attributes: Readonly<Record<string, () => LazyValue | undefined>>
): LazyObject {
  const cache = new Map<string, LazyValue | undefined>()
  return {
    kind: 'lazy',
    name,
    keys: () => Object.keys(attributes),
    get(key) {
      if (!cache.has(key) && Object.hasOwn(attributes, key)) cache.set(key, attributes[key]?.())
      return cache.get(key)
    }
  }
}

/** Returns the entries in HCL's iteration order, which is the byte order of the keys. */
export const getSortedEntries = ({ entries }: Mapping): [string, Value][] =>
  sortStrings(entries.keys()).map((key) => [key, entries.get(key) ?? null])

const forcedObjects = new WeakMap<LazyObject, Mapping>()

/** Evaluates every attribute of `value` if it is a lazy object, at any depth. */
export function forceValue(value: LazyValue, depth = 0): Value {
  if (typeof value !== 'object' || value?.kind !== 'lazy') return value
  return getOrInsertComputed(forcedObjects, value, () => {
    if (depth >= LIMITS.nesting.max) throw new LimitExceededError(value.name, LIMITS.nesting)
    const entries = new Map<string, Value>()
    for (const key of value.keys()) {
      const attribute = value.get(key)
      if (attribute !== undefined) entries.set(key, forceValue(attribute, depth + 1))
    }
    return createObject(entries)
  })
}

export function isSameType(a: Type, b: Type | undefined): boolean {
  if (a === b || typeof a === 'string' || typeof b !== 'object') return a === b
  if (a.kind === 'tuple') {
    return (
      b.kind === a.kind &&
      a.elements.length === b.elements.length &&
      a.elements.every((type, index) => isSameType(type, b.elements[index]))
    )
  }
  if (a.kind === 'object') {
    return (
      b.kind === a.kind &&
      a.attributes.size === b.attributes.size &&
      [...a.attributes].every(([key, type]) => isSameType(type, b.attributes.get(key)))
    )
  }
  return b.kind === a.kind && isSameType(a.element, b.element)
}

/** Implements `==`, under which values of different types are never equal. */
export function areValuesEqual(a: Value, b: Value): boolean {
  if (a === b) return true
  if (isNumber(a) && isNumber(b)) return compareNumbers(a, b) === 0
  if (getKind(a) !== getKind(b)) return false
  if (isSequence(a) && isSequence(b)) {
    return (
      isSameType(a.element, b.element) &&
      a.items.length === b.items.length &&
      a.items.every((item, index) => areValuesEqual(item, b.items[index] ?? null))
    )
  }
  if (!isMapping(a) || !isMapping(b) || a.entries.size !== b.entries.size) return false
  return (
    isSameType(a.element, b.element) &&
    [...a.entries].every(
      ([key, value]) => b.entries.has(key) && areValuesEqual(value, b.entries.get(key) ?? null)
    )
  )
}

/** Returns the kind of `value` with its article, for an error message. It never includes the value itself. */
export function describeType(value: LazyValue): string {
  if (value === null) return 'null'
  if (isNumber(value)) return 'a number'
  if (isExpressionValue(value)) return 'an unevaluated expression'
  const kind = getKind(value)
  return kind === 'object' || kind === 'lazy' ? 'an object' : `a ${kind}`
}
