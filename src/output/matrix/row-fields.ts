import { checkAndMarkSeen } from '../../common/cache.js'
import { OptionError, formatLocation, isRecoverable, quote } from '../../common/errors.js'
import { evaluateExpression } from '../../hcl/eval/evaluate.js'
import { formatNumber } from '../../hcl/values/numbers.js'
import { parseFile } from '../../hcl/syntax/parse.js'
import type { Attribute } from '../../hcl/syntax/ast.js'
import { type Value, isMapping, isNumber, isSequence, getSortedEntries } from '../../hcl/values/value.js'
import type { Project, Stack } from '../../project/model.js'

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json }

export type RowFields = Readonly<Record<string, Json>>

const INPUT_NAME = 'row-fields'
const BUILT_IN_FIELDS = ['key', 'name', 'dir', 'dirs', 'id', 'tags', 'sha', 'input_hash', 'destroy', 'stale']

export function parseRowFields(text: string): readonly Attribute[] {
  const { attributes, blocks } = parseFile({ path: INPUT_NAME, text: `${text}\n` })
  if (blocks[0])
    throw new OptionError(
      'Invalid row-fields: expected one attribute per line, such as environment = global.env.',
      blocks[0]
    )
  // GitHub expressions are case-insensitive, so `matrix.Name` and `matrix.name` are the same field.
  const usedNames = new Set(BUILT_IN_FIELDS)
  const duplicate = attributes.find(({ name }) => checkAndMarkSeen(usedNames, name.toLowerCase()))
  if (duplicate)
    throw new OptionError(
      `A row already has the field ${quote(duplicate.name)}. Choose another name.`,
      duplicate
    )
  return attributes
}

function toJson(value: Value): Json {
  if (value === null || typeof value !== 'object') return value
  if (isSequence(value)) return value.items.map(toJson)
  if (isMapping(value))
    return Object.fromEntries(getSortedEntries(value).map(([key, item]) => [key, toJson(item)]))
  // An expression value occurs only in generated code.
  if (!isNumber(value)) return null
  // GitHub reads numbers as doubles. A number that would lose digits, such as a long account id, becomes a string.
  const native = value.decimal.toNumber()
  return !value.decimal.isInteger() && Number.isFinite(native) && value.decimal.equals(native)
    ? native
    : formatNumber(value)
}

export function evaluateRowFields(
  attributes: readonly Attribute[],
  project: Project,
  stack: Stack
): RowFields {
  if (attributes.length === 0) return {}
  const scope = project.getScope(stack)
  const entries = attributes.map(({ name, expression }): [string, Json] => {
    try {
      const value = evaluateExpression(expression, scope)
      if (value === null)
        throw new OptionError('The expression is null. Provide a default, for example with tm_coalesce.')
      return [name, toJson(value)]
    } catch (error) {
      if (!isRecoverable(error)) throw error
      const isInProject = error.where && formatLocation(error.where).startsWith('/')
      const description = `${INPUT_NAME}: ${name} has no value for the stack ${quote(stack.path)}`
      throw new OptionError(`${description}. ${error.message}`, isInProject ? error.where : stack.declaredAt)
    }
  })
  return Object.fromEntries(entries)
}
