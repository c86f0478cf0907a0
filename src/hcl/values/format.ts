// Canonical HCL text of values and expressions: valid syntax on one line, without comments or alignment.
import { getOrInsertComputed } from '../../common/cache.js'
import type { Loop, ObjectItem, TraversalStep } from '../syntax/ast.js'
import { isIdentifier } from '../syntax/scanner.js'
import { createUnicodePattern } from '../syntax/unicode.js'
import { formatNumber } from './numbers.js'
import {
  type ExpressionValue,
  type Mapping,
  type ResidualExpression,
  type Sequence,
  type Value,
  checkSize,
  getSortedEntries,
  isNumber,
  isSequence
} from './value.js'

const NEEDS_NO_ESCAPE = /^[ !#&-[\]-~]*$/
const getEscapePattern = createUnicodePattern(String.raw`["\\]|[$%](?=\{)|(?! )[\p{C}\p{Z}]`, 'g')

function escapeCharacter(character: string): string {
  if (character === '$' || character === '%') return character + character
  if ('"\\\n\r\t'.includes(character)) return JSON.stringify(character).slice(1, -1)
  const digits = (character.codePointAt(0) ?? 0).toString(16)
  return digits.length > 4 ? `\\U${digits.padStart(8, '0')}` : `\\u${digits.padStart(4, '0')}`
}

const escapeString = (text: string): string =>
  NEEDS_NO_ESCAPE.test(text) ? text : text.replace(getEscapePattern(), escapeCharacter)

/** HCL has no literal for an infinity. */
const INFINITIES = new Map(Object.entries({ '+Inf': '(1 / 0)', '-Inf': '(-1 / 0)' }))

const formatNumeral = (text: string): string => INFINITIES.get(text) ?? text

/** Formats `text` as a quoted HCL string. */
export const formatString = (text: string): string => `"${escapeString(text)}"`

/** Joins the text of `items`, and enforces the value size limit before the result is built. */
export function joinFormatted<T>(items: Iterable<T>, format: (item: T) => string, separator: string): string {
  let text: string | undefined
  for (const item of items) {
    text = text === undefined ? format(item) : text + separator + format(item)
    checkSize(text.length)
  }
  return text ?? ''
}

function formatCollection(value: Sequence | Mapping): string {
  if (isSequence(value)) return `[${joinFormatted(value.items, formatValue, ', ')}]`
  const formatEntry = ([key, item]: [string, Value]): string =>
    `${isIdentifier(key) ? key : formatString(key)} = ${formatValue(item)}`
  return `{${joinFormatted(getSortedEntries(value), formatEntry, ', ')}}`
}

/** Many stacks embed the same global, so the text of a collection of at least this size is cached. */
const MIN_CACHED_SIZE = 512
const collectionTexts = new WeakMap<Sequence | Mapping, string>()

export function formatValue(value: Value): string {
  if (typeof value === 'string') return formatString(value)
  if (value === null || typeof value === 'boolean') return String(value)
  if (isNumber(value)) return formatNumeral(formatNumber(value))
  if (value.kind === 'expression') return value.text
  if (value.size < MIN_CACHED_SIZE) return formatCollection(value)
  return getOrInsertComputed(collectionTexts, value, formatCollection)
}

function formatSteps(steps: readonly TraversalStep<Value>[]): string {
  const formatStep = (step: TraversalStep<Value>): string => {
    if (step.kind === 'member') return `.${step.name}`
    return step.kind === 'index' ? `[${formatExpression(step.key)}]` : `[*]${formatSteps(step.each)}`
  }
  return joinFormatted(steps, formatStep, '')
}

function formatLoop({ keyName, valueName, collection }: Loop<Value>): string {
  return `for ${keyName ? `${keyName}, ` : ''}${valueName} in ${formatExpression(collection)}`
}

function formatObjectItem({ key, value, isBareKey }: ObjectItem<Value>): string {
  const name = isBareKey && key.kind === 'literal' && typeof key.value === 'string' ? key.value : undefined
  return `${name ?? formatExpression(key)} = ${formatExpression(value)}`
}

/** Formats `part` as it appears between the quotes of a template. */
function formatTemplatePart(part: ResidualExpression): string {
  if (part.wrappers) return `\${${formatExpression(part)}}`
  if (part.kind === 'literal' && typeof part.value === 'string') {
    // A trailing `$` would escape the interpolation that follows it.
    return escapeString(part.value).replace(/\$$/, '\\u0024')
  }
  if (part.kind === 'template') return joinFormatted(part.parts, formatTemplatePart, '')
  if (part.kind === 'templateFor')
    return `%{${formatLoop(part.loop)}}${formatTemplatePart(part.body)}%{endfor}`
  return `\${${formatExpression(part)}}`
}

function formatNode(node: ResidualExpression): string {
  switch (node.kind) {
    case 'literal':
      return formatValue(node.value)
    case 'number':
      return formatNumeral(node.text)
    case 'variable':
      return node.name
    case 'tuple':
      return `[${joinFormatted(node.items, formatExpression, ', ')}]`
    case 'object':
      return `{${joinFormatted(node.items, formatObjectItem, ', ')}}`
    case 'template':
      return `"${joinFormatted(node.parts, formatTemplatePart, '')}"`
    case 'templateFor':
      return `"${formatTemplatePart(node)}"`
    case 'call':
      return `${node.name}(${joinFormatted(node.args, formatExpression, ', ')}${node.expand ? '...' : ''})`
    case 'traversal':
      return formatExpression(node.target) + formatSteps(node.steps)
    case 'unary':
      return node.operator + formatExpression(node.operand)
    case 'operation':
      return (
        formatExpression(node.first) +
        joinFormatted(node.rest, ({ operator, operand }) => ` ${operator} ${formatExpression(operand)}`, '')
      )
    case 'conditional':
      return `${formatExpression(node.condition)} ? ${joinFormatted([node.whenTrue, node.whenFalse], formatExpression, ' : ')}`
    case 'for': {
      const key = node.key ? `${formatExpression(node.key)} => ` : ''
      const condition = node.condition ? ` if ${formatExpression(node.condition)}` : ''
      const text = `${formatLoop(node.loop)} : ${key}${formatExpression(node.value)}${node.grouped ? '...' : ''}${condition}`
      return node.key ? `{${text}}` : `[${text}]`
    }
  }
}

export function formatExpression(expression: ResidualExpression): string {
  let text = formatNode(expression)
  checkSize(text.length)
  for (const wrapper of expression.wrappers ?? '') text = wrapper === '(' ? `(${text})` : `"\${${text}}"`
  return text
}

export function createExpressionValue(expression: ResidualExpression): ExpressionValue {
  const text = formatExpression(expression)
  return { kind: 'expression', expression, text, size: text.length, depth: 0 }
}
