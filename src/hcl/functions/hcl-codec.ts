import { quote } from '../../common/errors.js'
import type { Arguments } from '../eval/scope.js'
import { asString } from '../values/convert.js'
import { HclError, withCallLocation } from '../error.js'
import { evaluateExpression } from '../eval/evaluate.js'
import { parseFile } from '../syntax/parse.js'
import { isIdentifier } from '../syntax/scanner.js'
import { formatString } from '../values/format.js'
import {
  type Mapping,
  type Value,
  checkSize,
  isMapping,
  isSequence,
  createObject,
  getSortedEntries
} from '../values/value.js'
import { type FunctionTable, defineStringFunction, defineFunction, withLinearCost } from './define.js'

const isMultiline = (value: Value): boolean =>
  isSequence(value) || (isMapping(value) && value.entries.size > 0)

function formatSingleLine(value: Value): string {
  if (typeof value === 'string') return formatString(value)
  return isMapping(value) ? '{}' : asString(value ?? 'null')
}

/** Uses the layout of `terramate fmt`. */
function encodeHcl(args: Arguments): string {
  let text = ''

  function writeLine(indent: string, content: string): void {
    text += `${indent}${content}\n`
    checkSize(text.length)
  }

  function writeValue(value: Value, indent: string, prefix: string, suffix: string): void {
    if (!isMultiline(value)) return writeLine(indent, prefix + formatSingleLine(value) + suffix)
    writeLine(indent, prefix + (isSequence(value) ? '[' : '{'))
    if (isSequence(value)) for (const item of value.items) writeValue(item, `${indent}  `, '', ',')
    else if (isMapping(value)) writeEntries(value, `${indent}  `)
    writeLine(indent, (isSequence(value) ? ']' : '}') + suffix)
  }

  function writeEntries(mapping: Mapping, indent: string): void {
    // The `=` of consecutive single-line entries is aligned.
    let group: [string, Value][] = []
    const flushGroup = (): void => {
      const width = group.reduce((maxWidth, [key]) => Math.max(maxWidth, key.length), 0)
      for (const [key, value] of group) writeValue(value, indent, `${key.padEnd(width)} = `, '')
      group = []
    }
    for (const [key, value] of getSortedEntries(mapping)) {
      if (indent === '' && !isIdentifier(key)) {
        throw new HclError(`Invalid attribute name ${quote(key)}: expected an identifier.`)
      }
      if (isMultiline(value)) flushGroup()
      group.push([isIdentifier(key) ? key : formatString(key), value])
      if (isMultiline(value)) flushGroup()
    }
    flushGroup()
  }

  writeEntries(args.getMapping(0), '')
  return text
}

function decodeHcl(text: string, { scope: { files, limiter } }: Arguments): Value {
  limiter.chargeSteps(text.length)
  const { attributes, blocks } = parseFile({ path: 'the text', text })
  if (blocks.length > 0) throw new HclError('Invalid text: expected only attributes, but found a block.')
  const emptyScope = { getVariable: () => undefined, getFunction: () => undefined, files, limiter }
  return createObject(
    new Map(attributes.map(({ name, expression }) => [name, evaluateExpression(expression, emptyScope)]))
  )
}

export const HCL_CODEC: FunctionTable = {
  hcldecode: defineStringFunction((text, args) => withCallLocation(() => decodeHcl(text, args))),
  hclencode: withLinearCost(defineFunction(1, encodeHcl))
}
