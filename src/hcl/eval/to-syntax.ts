// Converts partially evaluated code to the syntax tree that parsing its text would give.
import type { SourcePosition } from '../../common/errors.js'
import { type Expression, createLiteral, mapChildExpressions } from '../syntax/ast.js'
import { isIdentifier } from '../syntax/scanner.js'
import { formatNumber } from '../values/numbers.js'
import {
  type ResidualExpression,
  type Value,
  getSortedEntries,
  isNumber,
  isSequence
} from '../values/value.js'
import type { StepLimiter } from './step-limiter.js'

/** A node stays in memory until the end of the run. */
const STEPS_PER_NODE = 10

function convertValue(value: Value, position: SourcePosition, limiter: StepLimiter): Expression {
  limiter.chargeSteps(STEPS_PER_NODE)
  const { source, start } = position
  if (isNumber(value)) return { kind: 'number', source, start, text: formatNumber(value) }
  if (value === null || typeof value !== 'object') return createLiteral(value, position)
  if (value.kind === 'expression') return convertNode(value.expression, limiter, position)
  if (isSequence(value)) {
    return {
      kind: 'tuple',
      source,
      start,
      items: value.items.map((item) => convertValue(item, position, limiter))
    }
  }
  const items = getSortedEntries(value).map(([key, item]) => ({
    key: createLiteral(key, position),
    value: convertValue(item, position, limiter),
    ambiguous: false,
    isBareKey: isIdentifier(key)
  }))
  return { kind: 'object', source, start, items }
}

/** `position` replaces the positions inside an expression value, whose source can be a string and not a file. */
function convertNode(node: ResidualExpression, limiter: StepLimiter, position?: SourcePosition): Expression {
  limiter.chargeSteps(STEPS_PER_NODE)
  if (node.kind === 'literal') {
    const converted = convertValue(node.value, position ?? node, limiter)
    return node.wrappers ? { ...converted, wrappers: (converted.wrappers ?? '') + node.wrappers } : converted
  }
  const converted = mapChildExpressions(node, (child) => convertNode(child, limiter, position))
  return position ? { ...converted, source: position.source, start: position.start } : converted
}

export const convertToSyntax = (expression: ResidualExpression, limiter: StepLimiter): Expression =>
  limiter.runExpression(() => convertNode(expression, limiter))
