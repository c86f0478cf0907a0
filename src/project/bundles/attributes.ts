// Reads the kinds of attributes that bundles and components have in common.
import { evaluateExpression } from '../../hcl/eval/evaluate.js'
import type { Scope } from '../../hcl/eval/scope.js'
import type { Attribute } from '../../hcl/syntax/ast.js'
import { createTypeError, readString, requireString } from '../fields.js'
import type { DefinitionMetadata } from '../model.js'
import type { MergedBlock } from './merged-block.js'

/** As in Terramate, `"true"` is not converted to a boolean. */
export function readBoolean(attribute: Attribute | undefined, scope: Scope, defaultValue: boolean): boolean {
  if (!attribute) return defaultValue
  const value = evaluateExpression(attribute.expression, scope)
  if (typeof value !== 'boolean') throw createTypeError(attribute, 'true or false', value)
  return value
}

/** Returns the empty string if `attribute` is absent or null. */
export function readOptionalString(attribute: Attribute | undefined, scope: Scope): string {
  return attribute
    ? requireString(attribute, evaluateExpression(attribute.expression, scope) ?? '', scope)
    : ''
}

export const readDefinition = (metadata: MergedBlock, scope: Scope): DefinitionMetadata => ({
  class: readString(metadata.getRequiredAttribute('class'), scope),
  name: readString(metadata.getRequiredAttribute('name'), scope),
  version: readString(metadata.getRequiredAttribute('version'), scope),
  description: readOptionalString(metadata.attributes.get('description'), scope)
})
