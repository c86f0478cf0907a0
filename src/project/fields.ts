// Reads and validates the fields of a stack, for both `stack` blocks and bundles.
import { EMPTY_ARRAY, findDuplicateIndex } from '../common/arrays.js'
import { ConfigError, quote } from '../common/errors.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import type { Scope } from '../hcl/eval/scope.js'
import type { Attribute } from '../hcl/syntax/ast.js'
import { type Value, describeType, isSequence } from '../hcl/values/value.js'

const TAG = /^[a-z0-9]([a-z0-9._/-]*[a-z0-9])?$/

/** A field stays in memory until the run ends, so it costs more steps than an intermediate value of its size. */
const STEPS_PER_RETAINED_CHARACTER = 0.5

export const TAG_SYNTAX_HINT = 'Use lowercase letters and digits, with . _ - or / only between them.'

export const isTag = (text: string): boolean => TAG.test(text)

export const createTypeError = (
  attribute: Attribute,
  expected: string,
  value: Value,
  hint = ''
): ConfigError =>
  new ConfigError(
    `Invalid ${attribute.name}: expected ${expected}, but found ${describeType(value)}. ${hint}`.trimEnd(),
    attribute
  )

/** Returns `value`, the value of `attribute`, if it is a string. As in Terramate, `1` is not converted. */
export function requireString(attribute: Attribute, value: Value, { limiter }: Scope): string {
  if (typeof value !== 'string') throw createTypeError(attribute, 'a string', value)
  limiter.chargeSteps(value.length * STEPS_PER_RETAINED_CHARACTER)
  return value
}

export const readString = (attribute: Attribute, scope: Scope): string =>
  requireString(attribute, evaluateExpression(attribute.expression, scope), scope)

/** Reads a list of strings, where null is the empty list. The elements of `tags` are validated as tags. */
export function readStringList(
  attribute: Attribute,
  scope: Scope,
  duplicates: 'refused' | 'allowed'
): readonly string[] {
  const { name } = attribute
  const value = evaluateExpression(attribute.expression, scope)
  if (value === null) return EMPTY_ARRAY
  if (!isSequence(value) || value.kind === 'set') {
    const hint = isSequence(value) ? 'Wrap it in tm_tolist.' : 'Write it as ["…"].'
    throw createTypeError(attribute, 'a list of strings', value, hint)
  }
  const { items } = value
  if (items.length === 0) return EMPTY_ARRAY
  const duplicateIndex = duplicates === 'refused' ? findDuplicateIndex(items) : -1
  return items.map((item, index) => {
    if (typeof item !== 'string') throw createTypeError(attribute, 'only strings', item)
    if (index === duplicateIndex) {
      throw new ConfigError(`${name} contains ${quote(item)} twice. Remove one.`, attribute)
    }
    if (name === 'tags' && item !== '' && !isTag(item)) {
      throw new ConfigError(`Invalid tag ${quote(item)}. ${TAG_SYNTAX_HINT}`, attribute)
    }
    return requireString(attribute, item, scope)
  })
}
