// Attribute access, indexing and iteration.
import { quote } from '../../common/errors.js'
import { formatCount } from '../../common/text.js'
import { HclError } from '../error.js'
import { asInteger, asString } from './convert.js'
import {
  type LazyValue,
  type Value,
  describeType,
  getSortedEntries,
  isLazy,
  isMapping,
  isSequence
} from './value.js'

export function getAttribute(target: LazyValue, name: string): LazyValue {
  if (!isLazy(target) && !isMapping(target)) {
    throw new HclError(`Cannot read the attribute ${quote(name)} of ${describeType(target)}.`)
  }
  const value = isLazy(target) ? target.get(name) : target.entries.get(name)
  if (value !== undefined) return value
  throw new HclError(
    isLazy(target)
      ? `${target.name}.${name} is not defined.`
      : `The ${target.kind} has no key ${quote(name)}.`
  )
}

export function getElement(target: LazyValue, key: Value): LazyValue {
  if (isLazy(target) || isMapping(target)) return getAttribute(target, asString(key))
  if (!isSequence(target) || target.kind === 'set')
    throw new HclError(`Cannot index ${describeType(target)}.`)
  const index = asInteger(key)
  const item = target.items[index]
  if (item !== undefined) return item
  throw new HclError(
    `Invalid index ${index}: the ${target.kind} has ${formatCount(target.items.length, 'element')}.`
  )
}

/** Lists the keys and values that a `for` iterates over. */
export function listElements(collection: Value): [key: Value, value: Value][] {
  if (isMapping(collection)) return getSortedEntries(collection)
  if (!isSequence(collection)) throw new HclError(`Cannot iterate over ${describeType(collection)}.`)
  return collection.items.map((item, index) => [collection.kind === 'set' ? item : index, item])
}
