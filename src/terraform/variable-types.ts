// Applies the parts of a variable's type constraint that change its value: `optional` defaults, and sets.
import { createAbstractList, createAbstractObject, listAbstractEntries } from '../hcl/abstract/collections.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import { callWithAbstractArguments } from '../hcl/abstract/functions.js'
import { DynamicNamespace } from '../hcl/abstract/namespaces.js'
import {
  AbstractCollection,
  type AbstractEntry,
  type AbstractScope,
  type AbstractValue,
  createKnownValue,
  findUnknownReason,
  getStringCandidates,
  isAbstractList,
  joinOrUnknown,
  selectElements
} from '../hcl/abstract/value.js'
import { type Expression, type ObjectItem, listChildExpressions } from '../hcl/syntax/ast.js'
import { isMapping, isSequence } from '../hcl/values/value.js'

const changesValue = (type: Expression): boolean =>
  (type.kind === 'call' && (type.name === 'optional' || type.name === 'set')) ||
  listChildExpressions(type).some(changesValue)

/** Returns the union of `values`, and of the defaults if `values` is empty or can be null. */
export function applyDefault(
  values: readonly AbstractValue[],
  getDefaults: () => readonly AbstractValue[],
  description: string
): AbstractValue {
  const mayBeUnset = values.length === 0 || values.some(({ candidates }) => candidates.includes(null))
  return joinOrUnknown(mayBeUnset ? [...values, ...getDefaults()] : values, description)
}

function convertAttribute(
  object: AbstractValue,
  { key, value: type }: ObjectItem,
  scope: AbstractScope
): AbstractEntry {
  const keyValue = evaluateAbstract(key, scope)
  const [innerType = type, defaultValue] = type.kind === 'call' && type.name === 'optional' ? type.args : []
  const getDefaults = (): AbstractValue[] => [
    defaultValue ? evaluateAbstract(defaultValue, scope) : createKnownValue(null)
  ]
  const description = `the attribute ${getStringCandidates(keyValue).join()}`
  return {
    key: keyValue,
    value() {
      const values = selectElements(object, keyValue)
      const value = applyDefault(values, getDefaults, description)
      return applyTypeConstraint(value, innerType, scope)
    }
  }
}

function convertCollection(collection: AbstractValue, type: Expression, scope: AbstractScope): AbstractValue {
  const [argument] = type.kind === 'call' ? type.args : []
  if (type.kind !== 'call' || !argument) return collection
  if (type.name === 'object' && argument.kind === 'object') {
    const entries = argument.items.map((item) => convertAttribute(collection, item, scope))
    return createAbstractObject(entries)
  }
  const entries = listAbstractEntries(collection).map(({ key, value }) => ({
    key,
    value: () => applyTypeConstraint(value(), argument, scope)
  }))
  if (!collection.candidates.some(isAbstractList))
    return createAbstractObject(entries, collection.unknownReason)
  const list = createAbstractList(
    entries.map(({ value }) => value),
    collection.unknownReason
  )
  // A set has another order than the list that it comes from, and its keys are its elements.
  return type.name === 'set'
    ? callWithAbstractArguments({ ...type, name: 'toset' }, 'toset', [list], scope)
    : list
}

/** Converts `value` to the type constraint `type`. */
export function applyTypeConstraint(
  value: AbstractValue,
  type: Expression,
  scope: AbstractScope
): AbstractValue {
  if (!changesValue(type)) return value
  const convertedValues = value.candidates.map((candidate): AbstractValue => {
    const isCollection =
      candidate instanceof AbstractCollection || isSequence(candidate) || isMapping(candidate)
    if (!isCollection || candidate instanceof DynamicNamespace) return createKnownValue(candidate)
    const unknownReason = candidate instanceof AbstractCollection ? candidate.unknownReason : undefined
    return convertCollection({ candidates: [candidate], unknownReason }, type, scope)
  })
  return {
    candidates: convertedValues.flatMap(({ candidates }) => candidates),
    unknownReason: findUnknownReason([value, ...convertedValues])
  }
}
