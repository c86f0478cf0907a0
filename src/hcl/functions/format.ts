import type { Decimal } from 'decimal.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { quote } from '../../common/errors.js'
import type { Arguments } from '../eval/scope.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { asBoolean, asNumber, asString } from '../values/convert.js'
import { HclError } from '../error.js'
import { type HclNumber, formatNumber, isInfinite, toBigInt, toDecimal } from '../values/numbers.js'
import { normalizeString } from '../syntax/unicode.js'
import {
  type Value,
  checkSize,
  isNumber,
  isSequence,
  getValueSize,
  createStringList
} from '../values/value.js'
import { splitGraphemes, sliceGraphemes } from './graphemes.js'
import { encodeJson } from './json.js'
import { type FunctionTable, defineVariadic } from './define.js'

interface Verb {
  readonly flags: string
  readonly width: number
  readonly precision: number | undefined
  readonly letter: string
}

const STEPS_PER_VERB = 4
const DEFAULT_PRECISION = 6
const VERB = /%(?:%|([0#+ -]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z]))?/g
const RADIXES: Readonly<Record<string, [radix: number, prefix: string]>> = {
  b: [2, '0b'],
  o: [8, '0'],
  d: [10, ''],
  x: [16, '0x'],
  X: [16, '0x']
}

const formatScientific = (number: Decimal, digits?: number): string =>
  number.toExponential(digits).replace(/e([+-])(\d)$/, 'e$10$2')

/** Implements Go's `%g`. Without `precision`, uses the fewest digits that represent `number`. */
function formatGeneral(number: Decimal, precision: number | undefined): string {
  const rounded = precision === undefined ? number : number.toSignificantDigits(precision || 1)
  const maxExponent = precision === undefined ? DEFAULT_PRECISION : precision || 1
  return rounded.e < -4 || rounded.e >= maxExponent ? formatScientific(rounded) : rounded.toFixed()
}

function formatSign(isNegative: boolean, flags: string): string {
  if (isNegative) return '-'
  if (flags.includes('+')) return '+'
  return flags.includes(' ') ? ' ' : ''
}

/** Pads `prefix + digits` to the width of the verb. Zeros go between the two. */
function padNumeral(prefix: string, digits: string, { flags, width }: Verb, allowsZeros: boolean): string {
  if (allowsZeros && flags.includes('0')) return prefix + digits.padStart(width - prefix.length, '0')
  return flags.includes('-') ? (prefix + digits).padEnd(width) : (prefix + digits).padStart(width)
}

function formatInteger(number: bigint, verb: Verb, [radix, radixPrefix]: [number, string]): string {
  const { flags, precision, letter } = verb
  if (precision === 0 && number === 0n) return ''
  const digits = (number < 0n ? -number : number).toString(radix).padStart(precision ?? 0, '0')
  const prefix = formatSign(number < 0n, flags) + (flags.includes('#') ? radixPrefix : '')
  const text = padNumeral(prefix, digits, verb, precision === undefined && !flags.includes('-'))
  return letter === 'X' ? text.toUpperCase() : text
}

function formatMagnitude(magnitude: Decimal, { letter, precision }: Verb): string {
  if (letter === 'f') return magnitude.toFixed(precision ?? DEFAULT_PRECISION)
  if (letter === 'e' || letter === 'E') return formatScientific(magnitude, precision ?? DEFAULT_PRECISION)
  return formatGeneral(magnitude, precision)
}

function formatFloat(number: HclNumber, verb: Verb): string {
  const decimal = toDecimal(number)
  if (isInfinite(number)) return padNumeral(formatSign(decimal.isNegative(), '+'), 'Inf', verb, false)
  const digits = formatMagnitude(decimal.abs(), verb)
  const sign = formatSign(decimal.isNegative(), verb.flags)
  return padNumeral(sign, verb.letter < 'a' ? digits.toUpperCase() : digits, verb, true)
}

/** Implements `%v`. */
function formatDefault(value: Value): string {
  if (!isNumber(value)) return typeof value === 'string' ? value : encodeJson(value)
  return isInfinite(value) ? formatNumber(value) : formatGeneral(toDecimal(value), undefined)
}

function applyVerb(verb: Verb, value: Value, limiter: StepLimiter): string {
  const { flags, width, precision, letter } = verb
  const padText = (text: string): string => {
    const paddingLength = width && Math.max(0, width - splitGraphemes(text, limiter).length)
    const padding = (flags.includes('0') ? '0' : ' ').repeat(paddingLength)
    return flags.includes('-') ? text + padding : padding + text
  }
  if (letter === 'v') return padText(flags.includes('#') ? encodeJson(value) : formatDefault(value))
  if (letter === 't') return String(asBoolean(value))
  if (letter === 's' || letter === 'q') {
    const text = precision ? sliceGraphemes(asString(value), limiter, 0, precision) : asString(value)
    return padText(letter === 'q' ? encodeJson(text) : text)
  }
  if ((precision ?? 0) > LIMITS.exponent.max) throw new LimitExceededError('A number', LIMITS.exponent)
  const radix = RADIXES[letter]
  if (radix) return formatInteger(toBigInt(asNumber(value)), verb, radix)
  if ('eEfgG'.includes(letter)) return formatFloat(asNumber(value), verb)
  throw new HclError(`Unknown format verb %${letter}.`)
}

function formatValues(template: string, values: readonly Value[], limiter: StepLimiter): string {
  let result = ''
  let copiedLength = 0
  let nextPosition = 1
  let maxPosition = 0
  for (const match of template.matchAll(VERB)) {
    const [verbText, flags = '', width, precision, explicitPosition, letter] = match
    limiter.chargeSteps(STEPS_PER_VERB)
    result += template.slice(copiedLength, match.index)
    copiedLength = match.index + verbText.length
    if (verbText === '%%') {
      result += '%'
      continue
    }
    if (!letter) throw new HclError(`Invalid format ${quote(template)}: expected a verb or % after each %.`)
    const position = explicitPosition ? Number(explicitPosition) : nextPosition
    const value = values[position - 1]
    if (value === undefined) throw new HclError(`Missing argument for ${quote(verbText)}.`)
    const verb = {
      flags,
      letter,
      width: Number(width ?? 0),
      precision: precision === undefined ? undefined : Number(precision)
    }
    checkSize(result.length + verb.width)
    limiter.chargeSize(getValueSize(value))
    result += applyVerb(verb, value, limiter)
    maxPosition = Math.max(maxPosition, position)
    nextPosition = position + 1
  }
  if (maxPosition < values.length)
    throw new HclError(`The format ${quote(template)} does not use all arguments.`)
  return result + template.slice(copiedLength)
}

const getFormatValues = (args: Arguments): Value[] => args.mapRest(1, (index) => args.getNullable(index))

function formatList(args: Arguments): Value {
  const { limiter } = args.scope
  const values = getFormatValues(args)
  const [length = 1, otherLength] = new Set(values.filter(isSequence).map(({ items }) => items.length))
  if (otherLength !== undefined) {
    throw new HclError(`Expected lists of the same length, but found ${length} and ${otherLength} elements.`)
  }
  let size = 0
  const lines = Array.from({ length }, (_, index) => {
    const row = values.map((value) => (isSequence(value) ? (value.items[index] ?? null) : value))
    const line = formatValues(args.getString(0), row, limiter)
    limiter.chargeSteps(row.length)
    size += line.length
    checkSize(size)
    return normalizeString(line)
  })
  return createStringList(lines)
}

export const FORMAT: FunctionTable = {
  format: defineVariadic(1, (args) =>
    formatValues(args.getString(0), getFormatValues(args), args.scope.limiter)
  ),
  formatlist: defineVariadic(1, formatList)
}
