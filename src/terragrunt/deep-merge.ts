import {
  createAbstractObject,
  createAbstractTuple,
  listAbstractEntries,
  listElementThunks
} from '../hcl/abstract/collections.js'
import {
  AbstractCollection,
  type AbstractValue,
  catchAsUnknown,
  isAbstractList,
  joinValues,
  selectElements
} from '../hcl/abstract/value.js'
import { type LazyValue, isMapping } from '../hcl/values/value.js'

const isObject = (candidate: LazyValue): boolean =>
  isMapping(candidate) || (candidate instanceof AbstractCollection && !isAbstractList(candidate))

/** Merges objects key by key at any depth and concatenates lists. For other values, `override` wins. */
export function mergeDeeply(base: AbstractValue, override: AbstractValue): AbstractValue {
  if (override.unknownReason) return joinValues([base, override], override.unknownReason)
  const [baseValue = null] = base.candidates
  const [overrideValue = null] = override.candidates
  if (!isObject(overrideValue) && !isAbstractList(overrideValue)) return override
  if (base.unknownReason) return joinValues([base, override], base.unknownReason)
  if (isAbstractList(baseValue) && isAbstractList(overrideValue)) {
    return createAbstractTuple([...listElementThunks(base), ...listElementThunks(override)])
  }
  if (!isObject(baseValue) || !isObject(overrideValue)) return override
  const mergedEntries = listAbstractEntries(override).map(({ key, value }) => ({
    key,
    value: (): AbstractValue => {
      const [baseElement] = selectElements(base, key)
      return baseElement ? catchAsUnknown(() => mergeDeeply(baseElement, value())) : value()
    }
  }))
  return createAbstractObject([...listAbstractEntries(base), ...mergedEntries])
}
