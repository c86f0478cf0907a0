// HCL's implicit conversions and type unification.
import { compareUtf8 } from '../../common/sort.js'
import { quote } from '../../common/errors.js'
import { HclError } from '../error.js'
import { type HclNumber, compareNumbers, formatNumber, createInfinity, parseNumber } from './numbers.js'
import {
  type Mapping,
  type LazyValue,
  type Sequence,
  type StructuralType,
  type Type,
  type Value,
  describeType,
  isExpressionValue,
  isMapping,
  isNumber,
  isSequence,
  getKind,
  createMapping,
  listMemberTypes,
  createObject,
  isSameType,
  createSequence,
  getSortedEntries,
  createTuple
} from './value.js'

function throwTypeMismatch(expected: string, value: LazyValue): never {
  throw new HclError(
    `Expected ${expected}, but found ${typeof value === 'string' ? quote(value) : describeType(value)}.`
  )
}

export function asString(value: LazyValue): string {
  if (typeof value === 'string') return value
  if (typeof value === 'boolean') return String(value)
  return isNumber(value) ? formatNumber(value) : throwTypeMismatch('a string', value)
}

export function asNumber(value: LazyValue): HclNumber {
  if (isNumber(value)) return value
  if (typeof value === 'string' && /^[+-]?[iI]nf$/.test(value)) return createInfinity(value.startsWith('-'))
  return (typeof value === 'string' ? parseNumber(value) : undefined) ?? throwTypeMismatch('a number', value)
}

/** Accepts the range of Go's `int64`. An integer that is not a safe integer is rounded to the nearest double. */
export function asInteger(value: LazyValue): number {
  const number = asNumber(value)
  if (typeof number === 'number') return number
  const { decimal } = number
  if (decimal.isInteger() && decimal.gte('-9223372036854775808') && decimal.lte('9223372036854775807'))
    return decimal.toNumber()
  return throwTypeMismatch('a 64-bit integer', formatNumber(number))
}

export function asBoolean(value: LazyValue): boolean {
  if (value === true || value === 'true' || value === '1') return true
  if (value === false || value === 'false' || value === '0') return false
  return throwTypeMismatch('true or false', value)
}

export const asSequence = (value: LazyValue): Sequence =>
  isSequence(value) ? value : throwTypeMismatch('a list', value)

export const asMapping = (value: LazyValue): Mapping =>
  isMapping(value) ? value : throwTypeMismatch('an object', value)

export function getType(value: Value): Type {
  if (value === null) return 'dynamic'
  if (typeof value === 'string') return 'string'
  if (typeof value === 'number') return 'number'
  if (typeof value === 'boolean') return 'bool'
  switch (value.kind) {
    case 'bigNumber':
      return 'number'
    case 'expression':
      return 'expression'
    case 'tuple':
      return { kind: 'tuple', elements: value.items.map(getType) }
    case 'object':
      return {
        kind: 'object',
        attributes: new Map([...value.entries].map(([key, item]) => [key, getType(item)]))
      }
    default:
      return { kind: value.kind, element: value.element }
  }
}

/** Returns true if the types are all tuples of the same length, or all objects with the same attribute names. */
function haveSameShape([first, ...others]: readonly StructuralType[]): boolean {
  return others.every((type) => {
    if (type.kind === 'tuple')
      return first?.kind === 'tuple' && first.elements.length === type.elements.length
    if (type.kind !== 'object' || first?.kind !== 'object') return false
    const { attributes } = first
    return (
      attributes.size === type.attributes.size &&
      [...type.attributes.keys()].every((key) => attributes.has(key))
    )
  })
}

function unifyMembers(types: readonly StructuralType[]): Type | undefined {
  const [first] = types
  const keys = first?.kind === 'object' ? [...first.attributes.keys()] : undefined
  const rows = types.map((type) =>
    keys && type.kind === 'object' ? keys.map((key) => type.attributes.get(key)) : listMemberTypes(type)
  )
  const members = (rows[0] ?? []).map((_, index) => unifyTypes(rows.map((row) => row[index] ?? 'dynamic')))
  if (!members.every((type) => type !== undefined)) return undefined
  if (!keys) return { kind: 'tuple', elements: members }
  return { kind: 'object', attributes: new Map(keys.map((key, index) => [key, members[index] ?? 'dynamic'])) }
}

/** Returns the type to which values of all `inputTypes` convert, or undefined if there is none. */
export function unifyTypes(inputTypes: readonly Type[]): Type | undefined {
  const types = [...new Set(inputTypes)].filter((type) => type !== 'dynamic')
  if (types.length <= 1) return types[0] ?? 'dynamic'
  if (types.every((type) => typeof type === 'string')) return types.includes('string') ? 'string' : undefined
  if (!types.every((type) => typeof type === 'object')) return undefined

  if (haveSameShape(types)) return unifyMembers(types)

  const kinds = new Set(types.map(({ kind }) => kind))
  const isKeyed = kinds.has('object') || kinds.has('map')
  if (isKeyed && (kinds.has('tuple') || kinds.has('list') || kinds.has('set'))) return undefined
  const sequenceKind = kinds.has('set') && !kinds.has('list') ? 'set' : 'list'
  const kind = isKeyed ? 'map' : sequenceKind
  const element = unifyTypes(types.flatMap(listMemberTypes))
  // If a set is unified with another kind, the first type of the resulting kind is used unchanged.
  const preferredType = kinds.has('set') && kinds.size > 1 && types.find((type) => type.kind === kind)
  return element && (preferredType || { kind, element })
}

/** Returns a string that is the same for two values exactly when they are equal. */
export function computeFingerprint(value: Value): string {
  if (isSequence(value))
    return `${value.kind}[${value.items.map((item) => `${computeFingerprint(item)};`).join('')}]`
  if (isMapping(value)) {
    const entries = getSortedEntries(value).map(
      ([key, item]) => `${computeFingerprint(key)}:${computeFingerprint(item)};`
    )
    return `${value.kind}{${entries.join('')}}`
  }
  if (isExpressionValue(value)) return `(${value.text})`
  return isNumber(value) ? formatNumber(value) : JSON.stringify(value)
}

function sortSetElements(items: readonly Value[]): Value[] {
  const compare = (
    [leftFingerprint, left]: [string, Value],
    [rightFingerprint, right]: [string, Value]
  ): number => {
    if (left === null || right === null) return left === null ? 1 : -1
    if (isNumber(left) && isNumber(right)) return compareNumbers(left, right)
    if (typeof left === 'string' && typeof right === 'string') return compareUtf8(left, right)
    return compareUtf8(leftFingerprint, rightFingerprint)
  }
  return [...new Map(items.map((item) => [computeFingerprint(item), item]))]
    .sort(compare)
    .map(([, item]) => item)
}

/** Converts `values` to `element`, and then to their common type if `element` can contain `dynamic`. */
function convertElements(values: readonly Value[], element: Type): [Value[], Type] {
  const converted = values.map((value) => convertValue(value, element))
  if (typeof element === 'string' && element !== 'dynamic') return [converted, element]
  const commonType = unifyTypes([element, ...converted.map(getType)])
  if (!commonType) throw new HclError('The elements of a list, set or map must all have the same type.')
  return [converted.map((value) => convertValue(value, commonType)), commonType]
}

export function convertToList(items: readonly Value[], element: Type = 'dynamic'): Sequence {
  return createSequence('list', ...convertElements(items, element))
}

export function convertToSet(items: readonly Value[], element: Type = 'dynamic'): Sequence {
  const [converted, commonType] = convertElements(items, element)
  return createSequence('set', sortSetElements(converted), commonType)
}

function convertToMap(entries: ReadonlyMap<string, Value>, element: Type = 'dynamic'): Mapping {
  const [values, commonType] = convertElements([...entries.values()], element)
  return createMapping(
    'map',
    new Map([...entries.keys()].map((key, index) => [key, values[index] ?? null])),
    commonType
  )
}

function convertToStructuralType(value: Value, type: StructuralType): Value {
  if ('element' in type && getKind(value) === type.kind && isSameType(type, getType(value))) return value
  switch (type.kind) {
    case 'list':
    case 'set': {
      const { items, element } = asSequence(value)
      return (type.kind === 'list' ? convertToList : convertToSet)(
        items,
        type.element === 'dynamic' ? element : type.element
      )
    }
    case 'map': {
      const { entries, element } = asMapping(value)
      return convertToMap(entries, type.element === 'dynamic' ? element : type.element)
    }
    case 'tuple': {
      const { items } = asSequence(value)
      if (items.length !== type.elements.length)
        throwTypeMismatch(`a tuple of ${type.elements.length}`, value)
      return createTuple(type.elements.map((element, index) => convertValue(items[index] ?? null, element)))
    }
    case 'object': {
      const { entries } = asMapping(value)
      const attributes = [...type.attributes].map(([key, element]): [string, Value] => {
        if (!entries.has(key)) throwTypeMismatch(`an object with the attribute ${quote(key)}`, value)
        return [key, convertValue(entries.get(key) ?? null, element)]
      })
      return createObject(new Map(attributes))
    }
  }
}

/** Null converts to every type. */
export function convertValue(value: Value, type: Type): Value {
  if (value === null || type === 'dynamic') return value
  if (type === 'expression')
    return isExpressionValue(value) ? value : throwTypeMismatch('an expression', value)
  if (type === 'string') return asString(value)
  if (type === 'number') return asNumber(value)
  return type === 'bool' ? asBoolean(value) : convertToStructuralType(value, type)
}
