import { defineLeaf } from './validators.js'
import { type Named, isJsonArray, isJsonObject } from './values.js'

/** A Terraform type as JSON. The third element of an object type names its optional attributes. */
export type ValueType =
  | 'string'
  | 'number'
  | 'bool'
  | 'dynamic'
  | readonly ['list' | 'set' | 'map', ValueType]
  | readonly ['tuple', readonly ValueType[]]
  | readonly ['object', AttributeTypes, (readonly string[])?]

// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- an alias could not refer to itself
export interface AttributeTypes extends Named<ValueType> {}

function isValueType(type: unknown): type is ValueType {
  if (!isJsonArray(type))
    return type === 'string' || type === 'number' || type === 'bool' || type === 'dynamic'
  const [kind, inner, optional = []] = type
  if (kind === 'object') {
    const hasValidOptionalNames = isJsonArray(optional) && optional.every((name) => typeof name === 'string')
    return (
      type.length <= 3 &&
      hasValidOptionalNames &&
      isJsonObject(inner) &&
      Object.values(inner).every(isValueType)
    )
  }
  if (type.length !== 2) return false
  if (kind === 'tuple') return isJsonArray(inner) && inner.every(isValueType)
  return (kind === 'list' || kind === 'set' || kind === 'map') && isValueType(inner)
}

// A leaf validator, because the attribute names in an output's type are keys of its value and may be secrets.
export const valueTypeValidator = defineLeaf('a Terraform type', isValueType)
