import { ConfigError, withErrorLocation } from '../common/errors.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import { type Scope, withVariable } from '../hcl/eval/scope.js'
import { type Block, findAttribute } from '../hcl/syntax/ast.js'
import { listElements } from '../hcl/values/access.js'
import { type Mapping, type Value, createObject, createRecord } from '../hcl/values/value.js'
import { readString } from './fields.js'
import { getRequiredAttribute, getSingleLabel } from './schema.js'

const STEPS_PER_ELEMENT = 4

/** Returns the name in the `iterator` attribute of `block`, or `defaultName` if there is none. */
export function getIteratorName(block: Block, defaultName: string): string {
  const iterator = findAttribute(block, 'iterator')
  if (!iterator) return defaultName
  if (iterator.expression.kind === 'variable') return iterator.expression.name
  throw new ConfigError('Invalid iterator: expected a name without quotes, as in iterator = item.', iterator)
}

function evaluateEntryValue(block: Block, scope: Scope): Value {
  const valueBlock = block.blocks.find(({ type }) => type === 'value')
  if (!valueBlock) return evaluateExpression(getRequiredAttribute(block, 'value').expression, scope)
  const entries = new Map<string, Value>()
  for (const { name, expression } of valueBlock.attributes)
    entries.set(name, evaluateExpression(expression, scope))
  for (const nested of valueBlock.blocks) entries.set(getSingleLabel(nested), evaluateMapBlock(nested, scope))
  return createObject(entries)
}

function evaluateEntries(block: Block, scope: Scope): Mapping {
  const iteratorName = getIteratorName(block, 'element')
  const keyAttribute = getRequiredAttribute(block, 'key')
  const collection = evaluateExpression(getRequiredAttribute(block, 'for_each').expression, scope)
  const entries = new Map<string, Value>()
  for (const [, item] of listElements(collection)) {
    scope.limiter.chargeSteps(STEPS_PER_ELEMENT)
    const key = readString(keyAttribute, withVariable(scope, iteratorName, createRecord({ new: item })))
    const element = createRecord({ new: item, old: entries.get(key) })
    entries.set(key, evaluateEntryValue(block, withVariable(scope, iteratorName, element)))
  }
  return createObject(entries)
}

/** Evaluates a `map` block of `globals` or `lets`. */
export const evaluateMapBlock = (block: Block, scope: Scope): Mapping =>
  withErrorLocation(block, () => scope.limiter.runExpression(() => evaluateEntries(block, scope)))
