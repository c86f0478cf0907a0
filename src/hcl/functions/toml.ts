import { loadToml } from '../../common/lazy-modules.cjs'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { normalizeString } from '../syntax/unicode.js'
import { asNumber, asString } from '../values/convert.js'
import { HclError } from '../error.js'
import { toDecimal } from '../values/numbers.js'
import {
  type Mapping,
  type Value,
  checkSize,
  createObject,
  createTuple,
  isMapping,
  isNumber,
  isSequence,
  getSortedEntries
} from '../values/value.js'
import { type FunctionTable, defineDecoder, defineFunction, withLinearCost } from './define.js'

const STEPS_PER_CHARACTER = 4

function convertTomlValue(data: unknown, depth: number): Value {
  if (depth > LIMITS.nesting.max) throw new LimitExceededError('This TOML', LIMITS.nesting)
  if (typeof data === 'string') return normalizeString(data)
  if (typeof data === 'boolean') return data
  if (typeof data === 'number' || typeof data === 'bigint') return asNumber(String(data))
  if (data instanceof Date) return data.toISOString().replace(/\.?0{1,3}(?<=\.\d{3})/, '')
  if (Array.isArray(data)) return createTuple(data.map((item) => convertTomlValue(item, depth + 1)))
  const entries = Object.entries(data as object)
  return createObject(
    new Map(entries.map(([key, item]) => [normalizeString(key), convertTomlValue(item, depth + 1)]))
  )
}

function decodeToml(text: string, limiter: StepLimiter): Value {
  limiter.chargeSteps(text.length * STEPS_PER_CHARACTER)
  const { TomlError, parse } = loadToml()
  try {
    return convertTomlValue(parse(text, { integersAsBigInt: true }), 0)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    if (error.message.includes('excessively nested'))
      throw new LimitExceededError('This TOML', LIMITS.nesting)
    // The library's message continues with an excerpt of the text, which can contain a credential.
    throw new HclError(`${error.message.split('\n', 1).join('')}. See line ${error.line} of the text.`)
  }
}

// The library cannot encode Terramate's layout, which has single quotes and writes every number as a float.

const formatString = (text: string): string =>
  /[^ -&(-~\x80-\uffff]/.test(text.replaceAll('\t', '')) ? JSON.stringify(text) : `'${text}'`

const formatKey = (name: string): string => (/^[\w-]+$/.test(name) ? name : formatString(name))

const listNonNullEntries = (table: Mapping): [string, Value][] =>
  getSortedEntries(table).filter(([, value]) => value !== null)

/** Returns the tables that `value` is written as: itself, the elements of an array of tables, or none. */
function listTables(value: Value): readonly Mapping[] {
  if (isMapping(value)) return [value]
  return isSequence(value) && value.items.every(isMapping) ? value.items : []
}

function formatInline(value: Value): string {
  if (value === null) throw new HclError('Cannot encode null as TOML.')
  if (isSequence(value)) return `[${value.items.map(formatInline).join(', ')}]`
  if (isMapping(value)) {
    const entries = listNonNullEntries(value).map(
      ([key, item]) => `${formatKey(key)} = ${formatInline(item)}`
    )
    return `{${entries.join(', ')}}`
  }
  if (!isNumber(value)) return typeof value === 'string' ? formatString(value) : asString(value)
  const float = toDecimal(value).toNumber()
  if (!Number.isFinite(float)) throw new HclError('The number is too large for TOML.')
  return Number.isInteger(float) ? `${BigInt(float)}.0` : toDecimal(float).toFixed()
}

function encodeToml(root: Value): string {
  if (!isMapping(root)) return formatInline(root)
  let text = ''

  function writeText(addition: string): void {
    text += addition
    checkSize(text.length)
  }

  function writeTable(table: Mapping, header: string, prefix: string): void {
    writeText(header)
    const entries = listNonNullEntries(table)
    const inlineEntries = entries.filter(([, value]) => listTables(value).length === 0)
    for (const [key, value] of inlineEntries) writeText(`${formatKey(key)} = ${formatInline(value)}\n`)
    let separator = inlineEntries.length > 0 ? '\n' : ''
    for (const [key, value] of entries) {
      const path = prefix + formatKey(key)
      for (const nested of listTables(value)) {
        writeTable(nested, separator + (isMapping(value) ? `[${path}]\n` : `[[${path}]]\n`), `${path}.`)
        separator = '\n'
      }
    }
  }

  writeTable(root, '', '')
  return text
}

export const TOML: FunctionTable = {
  tomldecode: defineDecoder(decodeToml),
  tomlencode: withLinearCost(defineFunction(1, (args) => encodeToml(args.getValue(0))))
}
