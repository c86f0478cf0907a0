import { quote, resolveLocation } from '../../common/errors.js'
import { type JsonBuilder, JsonSyntaxError, parseJsonText } from '../../common/json-parser.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { HclError } from '../error.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { normalizeString } from '../syntax/unicode.js'
import { asNumber, getType } from '../values/convert.js'
import { formatNumber, isInfinite } from '../values/numbers.js'
import {
  type Value,
  createObject,
  createTuple,
  getSortedEntries,
  isMapping,
  isNumber,
  isSameType,
  isSequence
} from '../values/value.js'

const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g

export function encodeJson(value: Value): string {
  if (isSequence(value)) return `[${value.items.map(encodeJson).join(',')}]`
  if (isMapping(value)) {
    const entries = getSortedEntries(value).map(([key, item]) => `${encodeJson(key)}:${encodeJson(item)}`)
    return `{${entries.join(',')}}`
  }
  if (!isNumber(value)) {
    return JSON.stringify(value).replace(
      ESCAPED_BY_GO,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
    )
  }
  if (isInfinite(value)) throw new HclError('Cannot encode an infinite number as JSON.')
  return formatNumber(value)
}

const VALUE_BUILDER: JsonBuilder<Value> = {
  createString: (text) => normalizeString(text.toWellFormed()),
  createNumber: (text) => asNumber(text),
  createLiteral: (value) => value,
  createArray: (items) => createTuple(items),
  createObject(jsonEntries) {
    const entries = new Map<string, Value>()
    for (const { key: rawKey, value } of jsonEntries) {
      const key = normalizeString(rawKey.toWellFormed())
      const previous = entries.get(key)
      // Terraform keeps the last value of a repeated key, but only if the types are equal.
      if (previous !== undefined && !isSameType(getType(previous), getType(value))) {
        throw new HclError(`Invalid JSON: the key ${quote(key)} is repeated with another type.`)
      }
      entries.set(key, value)
    }
    return createObject(entries)
  }
}

export function decodeJson(text: string, limiter: StepLimiter): Value {
  limiter.chargeSteps(text.length)
  try {
    return parseJsonText(text, VALUE_BUILDER, LIMITS.nesting.max)
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error
    if (error.kind === 'depth') throw new LimitExceededError('This JSON', LIMITS.nesting)
    // Terraform ignores everything from a closing bracket that follows the value.
    if (error.kind === 'trailing' && /[\]}]/.test(text.charAt(error.offset))) {
      return decodeJson(text.slice(0, error.offset), limiter)
    }
    const { line } = resolveLocation({ source: { path: '', text }, start: error.offset })
    throw new HclError(`${error.message} See line ${line} of the text.`)
  }
}
