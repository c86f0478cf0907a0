import { getOrInsertComputed } from '../../common/cache.js'
import { sortStrings } from '../../common/sort.js'
import { getAttribute } from '../values/access.js'
import type { Arguments } from '../eval/scope.js'
import { asMapping, asSequence, asString, convertValue } from '../values/convert.js'
import { HclError } from '../error.js'
import {
  type Mapping,
  type LazyValue,
  type Value,
  isLazy,
  createMapping,
  createObject,
  isSameType,
  createSequence,
  getSortedEntries,
  createStringList,
  createTuple
} from '../values/value.js'
import { type FunctionTable, defineVariadic, defineFunction } from './define.js'

function lookUpKey(args: Arguments): LazyValue {
  const target = args.getOperand(0)
  const key = args.getString(1)
  if (args.length === 2) return getAttribute(target, key)
  if (isLazy(target)) {
    const value = target.get(key)
    return value === undefined ? args.getOperand(2) : value
  }
  const { kind, entries, element } = asMapping(target)
  const defaultValue = kind === 'map' ? convertValue(args.getNullable(2), element) : args.getOperand(2)
  return entries.has(key) ? getAttribute(target, key) : defaultValue
}

function mergeMappings(args: Arguments): Mapping {
  const values = args.mapRest(0, (index) => args.getNullable(index))
  const parts = values.filter((part) => part !== null).map(asMapping)
  const entries = new Map<string, Value>()
  for (const part of parts) for (const [key, value] of part.entries) entries.set(key, value)
  const element = parts[0]?.element
  const haveSameMapType =
    element &&
    parts.length === values.length &&
    parts.every((part) => part.kind === 'map' && isSameType(part.element, element))
  return haveSameMapType ? createMapping('map', entries, element) : createObject(entries)
}

function transposeMapping(args: Arguments): Mapping {
  const keysByItem = new Map<string, string[]>()
  for (const [key, list] of getSortedEntries(args.getMapping(0))) {
    for (const item of asSequence(list).items)
      getOrInsertComputed(keysByItem, asString(item), () => []).push(key)
  }
  const entries = new Map([...keysByItem].map(([item, keys]) => [item, createStringList(keys)]))
  return createMapping('map', entries, { kind: 'list', element: 'string' })
}

function zipMapping(args: Arguments): Mapping {
  const keys = args.getStrings(0)
  const { kind, items, element } = args.getOrderedSequence(1)
  if (keys.length !== items.length) {
    throw new HclError(
      `Expected the same number of keys and values, but found ${keys.length} and ${items.length}.`
    )
  }
  const entries = new Map(keys.map((key, index) => [key, items[index] ?? null]))
  return createMapping(kind === 'list' ? 'map' : 'object', entries, element)
}

export const MAPS: FunctionTable = {
  keys: defineFunction(1, (args) => {
    const { kind, entries } = args.getMapping(0)
    return (kind === 'map' ? createStringList : createTuple)(sortStrings(entries.keys()))
  }),
  lookup: { arity: [2, 3], selects: true, call: lookUpKey },
  merge: defineVariadic(0, mergeMappings),
  transpose: defineFunction(1, transposeMapping),
  values: defineFunction(1, (args) => {
    const source = args.getMapping(0)
    const values = getSortedEntries(source).map(([, value]) => value)
    return createSequence(source.kind === 'map' ? 'list' : 'tuple', values, source.element)
  }),
  zipmap: defineFunction(2, zipMapping)
}
