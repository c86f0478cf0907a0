// Converts a YAML syntax tree to a value. Scalars follow Terraform's own mix of YAML 1.1 and 1.2.
import { quote } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { HclError } from '../error.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { normalizeString } from '../syntax/unicode.js'
import { asMapping, asNumber, asString, convertValue } from '../values/convert.js'
import { createInfinity, parseNumber } from '../values/numbers.js'
import { type Value, createObject, createTuple } from '../values/value.js'
import { decodeBase64 } from './bytes.js'
import { createUnsupportedError } from './define.js'
import { createTimestamp, formatTimestamp } from './timestamps.js'
import {
  CORE_TAG_PREFIX,
  type ParsedYaml,
  type YamlCollection,
  type YamlNode,
  type YamlScalar,
  YamlSyntaxError,
  estimateNodeCount,
  forEachEntry,
  parseYaml
} from './yaml-syntax.js'

const STEPS_PER_CHARACTER = 0.25
const STEPS_PER_NODE = 8
const MERGE_KEY = '<<'
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/
const NULL = /^(|~|null|Null|NULL)$/
const INFINITY = /^[+-]?\.(inf|Inf|INF)$/
const NOT_A_NUMBER = /^\.(nan|NaN|NAN)$/
/** Terraform applies implicit types only to a scalar that starts with one of these characters, or is empty. */
const MAY_HAVE_IMPLICIT_TYPE = /^(?:[-+.\dyYnNtTfFoO~]|$)/
const IMPLICIT_PREFIXED_INTEGER = /^0(o[0-7]+|x[\da-fA-F]+)$/
const PREFIXED_INTEGER = /^(?<sign>[-+]?)(?<digits>0(?:b[01]+|o[0-7]+|x[\da-f]+))$/i
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt](?=.*[Z+-])| +(?!.*[Z+-]))(\d\d?):(\d\d?):(\d\d?)([.,]\d+)?(Z|[+-]\d\d:\d\d)?)?$/
const SCALAR_TYPES = ['str', 'binary', 'null', 'bool', 'int', 'float', 'timestamp']

/** Line breaks in Go's parser, and ordinary characters in YAML 1.2. */
const UNICODE_LINE_BREAK = /[\u2028\u2029]/

function rejectUnicodeLineBreaks(text: string): void {
  if (UNICODE_LINE_BREAK.test(text))
    throw createUnsupportedError('the YAML has U+2028 or U+2029 outside quotes')
}

function parseTimestamp(text: string): string | undefined {
  const timestamp = createTimestamp(TIMESTAMP.exec(text))
  return timestamp && formatTimestamp(timestamp)
}

function parseTaggedNumber(text: string): Value | undefined {
  const numeral = text.replaceAll('_', '')
  const { sign, digits } = PREFIXED_INTEGER.exec(numeral)?.groups ?? {}
  if (digits === undefined) return parseNumber(numeral)
  const magnitude = BigInt(digits)
  const fits64Bits = sign === '-' ? magnitude <= 2n ** 63n : magnitude < 2n ** 64n
  return fits64Bits ? asNumber(`${sign}${magnitude}`) : undefined
}

/** Returns undefined if `text` has no implicit type. As in Terraform, an implicit type overrides `tag`. */
function parseImplicitValue(text: string, tag: string | undefined): Value | undefined {
  if (TRUE.test(text)) return true
  if (FALSE.test(text)) return false
  if (NULL.test(text)) return null
  if (INFINITY.test(text)) return createInfinity(text.startsWith('-'))
  if (tag === undefined && NOT_A_NUMBER.test(text)) throw new HclError('HCL has no value for .nan.')
  if (!IMPLICIT_PREFIXED_INTEGER.test(text))
    return parseNumber(text) ?? (tag ? undefined : parseTimestamp(text))
  const number = parseTaggedNumber(text)
  if (number === undefined) throw new HclError(`The integer ${quote(text)} does not fit in 64 bits.`)
  return number
}

function parseTaggedValue(text: string, type: string): Value | undefined {
  if (type === 'int' || type === 'float') return parseTaggedNumber(text)
  if (type === 'timestamp') return parseTimestamp(text)
  return type === 'null' ? null : undefined
}

function convertScalar({ text: rawText, style, tag }: YamlScalar): Value {
  if (style !== 'quoted') rejectUnicodeLineBreaks(rawText)
  const text = normalizeString(rawText)
  const type = tag?.replace(CORE_TAG_PREFIX, '')
  if (type !== undefined && !SCALAR_TYPES.includes(type))
    throw new HclError(`Unsupported tag ${quote(tag ?? '')}.`)
  if (type === 'binary') decodeBase64(text)
  if (type === 'str' || type === 'binary') return text
  if (MAY_HAVE_IMPLICIT_TYPE.test(text)) {
    const value = style === 'quoted' ? text : parseImplicitValue(text, tag)
    // Terraform infers the type `string` for a block scalar, and then converts its value: `yes` becomes "true".
    if (value !== undefined) return style === 'block' && !tag ? convertValue(value, 'string') : value
  }
  const value = type === undefined ? text : parseTaggedValue(text, type)
  if (value === undefined) throw new HclError(`Cannot parse ${quote(text)} as ${quote(tag ?? '')}.`)
  return value
}

class ValueBuilder {
  /** An alias shares the value of its anchor, so the size limit rejects an alias bomb before it is expanded. */
  private readonly collections = new Map<YamlCollection, Value>()

  constructor(private readonly limiter: StepLimiter) {}

  convertNode(node: YamlNode): Value {
    if (node.kind === 'scalar') return convertScalar(node)
    if (node.kind === 'alias') {
      const { target } = node
      const value = target?.kind === 'scalar' ? convertScalar(target) : target && this.collections.get(target)
      if (value === undefined)
        throw new HclError(`The alias ${quote(node.name)} has no complete anchor before it.`)
      if (typeof value === 'string') this.limiter.chargeSize(value.length)
      return value
    }
    if (node.tag && node.tag !== CORE_TAG_PREFIX + (node.kind === 'mapping' ? 'map' : 'seq')) {
      throw new HclError(`Unsupported tag ${quote(node.tag)}.`)
    }
    const value =
      node.kind === 'mapping'
        ? this.convertMapping(node)
        : createTuple(node.children.map((child) => this.convertNode(child)))
    this.collections.set(node, value)
    return value
  }

  private convertMapping(node: YamlCollection): Value {
    const entries = new Map<string, Value>()
    forEachEntry(node, (keyNode, valueNode) => {
      if (keyNode.kind !== 'scalar') throw new HclError('Invalid mapping key: expected a string.')
      const key = asString(convertScalar(keyNode))
      const value = this.convertNode(valueNode)
      if (key !== MERGE_KEY || keyNode.tag) return void entries.set(key, value)
      const mergedEntries = asMapping(value).entries
      this.limiter.chargeSteps(mergedEntries.size)
      for (const [mergedKey, mergedValue] of mergedEntries) entries.set(mergedKey, mergedValue)
    })
    return createObject(entries)
  }
}

function parseText(text: string): ParsedYaml {
  try {
    return parseYaml(text)
  } catch (error) {
    if (!(error instanceof YamlSyntaxError)) throw error
    if (error.exceedsNestingLimit) throw new LimitExceededError('This YAML', LIMITS.nesting)
    rejectUnicodeLineBreaks(text)
    throw new HclError(`Invalid YAML at line ${error.line} of the text: ${error.message}.`)
  }
}

export function decodeYaml(text: string, limiter: StepLimiter): Value {
  limiter.chargeSteps(text.length * STEPS_PER_CHARACTER + estimateNodeCount(text) * STEPS_PER_NODE)
  const [document, secondDocument] = parseText(text).documents
  if (document && !secondDocument) return new ValueBuilder(limiter).convertNode(document)
  rejectUnicodeLineBreaks(text)
  throw new HclError('Invalid YAML: expected exactly one document.')
}
