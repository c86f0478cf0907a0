// HCL numbers have about 150 significant digits. Safe integers, the common case, are native numbers.
import type { Decimal } from 'decimal.js'
import { loadDecimalJs } from '../../common/lazy-modules.cjs'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { once } from '../../common/cache.js'
import { ROUND_TRIP_DIGITS, type Ratio, roundToFloat, toShortestDecimal, toFloat } from './binary-float.js'
import { HclError } from '../error.js'

/** A number that is not a safe integer. */
export interface BigNumber {
  readonly kind: 'bigNumber'
  readonly decimal: Decimal
}

export type HclNumber = number | BigNumber

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%'

const SHORT_INTEGER = /^-?\d{1,15}$/
const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/

const MAX_NUMERAL_LENGTH = 2 * LIMITS.exponent.max
const STEPS_PER_BIG_OPERATION = 300
const STEPS_PER_DIGIT = 3

const getDecimalConstructor = once(() =>
  loadDecimalJs().Decimal.clone({ precision: 2 * ROUND_TRIP_DIGITS, rounding: 6 })
)

export const toDecimal = (number: HclNumber | string): Decimal =>
  typeof number === 'object' ? number.decimal : new (getDecimalConstructor())(number)

export function fromDecimal(decimal: Decimal): HclNumber {
  if (decimal.isNaN()) throw new HclError('The result is not a number.')
  if (Math.abs(decimal.e) > LIMITS.exponent.max) throw new LimitExceededError('A number', LIMITS.exponent)
  const native = decimal.isInteger() ? decimal.toNumber() : NaN
  return Number.isSafeInteger(native) ? native + 0 : { kind: 'bigNumber', decimal }
}

/** Returns undefined if `text` is not a decimal numeral. */
export function parseNumber(text: string): HclNumber | undefined {
  if (SHORT_INTEGER.test(text)) return Number(text) + 0
  if (!NUMERAL.test(text.slice(0, MAX_NUMERAL_LENGTH))) return undefined
  // For an exponent outside its range, decimal.js would return zero or infinity.
  if (text.length > MAX_NUMERAL_LENGTH || /e[+-]?0*[1-9]\d{9}/i.test(text))
    throw new LimitExceededError('A number', LIMITS.exponent)
  return fromDecimal(toDecimal(text).toSignificantDigits(ROUND_TRIP_DIGITS))
}

export const createInfinity = (isNegative: boolean): HclNumber =>
  fromDecimal(toDecimal(isNegative ? -Infinity : Infinity))

export const isInfinite = (number: HclNumber): boolean =>
  typeof number === 'object' && !number.decimal.isFinite()

export function formatNumber(number: HclNumber): string {
  if (typeof number === 'number') return String(number)
  if (number.decimal.isFinite()) return number.decimal.toFixed()
  return number.decimal.isNegative() ? '-Inf' : '+Inf'
}

export function toBigInt(number: HclNumber): bigint {
  if (typeof number === 'number' || number.decimal.isInteger()) return BigInt(formatNumber(number))
  throw new HclError(`Expected an integer, but found ${formatNumber(number)}.`)
}

export const compareNumbers = (a: HclNumber, b: HclNumber): number =>
  typeof a === 'number' && typeof b === 'number' ? Math.sign(a - b) : toDecimal(a).comparedTo(toDecimal(b))

const NATIVE_OPERATIONS: Readonly<Record<ArithmeticOperator, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (a % b === 0 ? a / b : NaN),
  '%': (a, b) => a % b
}

const DECIMAL_METHODS = { '+': 'plus', '-': 'minus', '*': 'times', '/': 'dividedBy', '%': 'modulo' } as const

function applyBinaryArithmetic(operator: ArithmeticOperator, [a, b]: Ratio, [c, d]: Ratio): Ratio {
  if (operator === '*') return roundToFloat([a * c, b * d])
  if (operator === '/') return roundToFloat(c < 0n ? [-a * d, b * -c] : [a * d, b * c])
  if (operator !== '%') return roundToFloat([a * d + (operator === '+' ? c : -c) * b, b * d])
  const [numerator, denominator] = applyBinaryArithmetic('/', [a, b], [c, d])
  return applyBinaryArithmetic('-', [a, b], applyBinaryArithmetic('*', [c, d], [numerator / denominator, 1n]))
}

export function applyArithmetic(
  operator: ArithmeticOperator,
  a: HclNumber,
  b: HclNumber,
  limiter: { chargeSteps(steps: number): void }
): HclNumber {
  if (operator === '%' && b === 0) return a
  const native = typeof a === 'number' && typeof b === 'number' ? NATIVE_OPERATIONS[operator](a, b) : NaN
  // Adding zero turns -0 into 0.
  if (Number.isSafeInteger(native)) return native + 0
  const [left, right] = [toDecimal(a), toDecimal(b)]
  if (isInfinite(a) || isInfinite(b) || b === 0) return fromDecimal(left[DECIMAL_METHODS[operator]](right))
  limiter.chargeSteps(STEPS_PER_BIG_OPERATION + STEPS_PER_DIGIT * (Math.abs(left.e) + Math.abs(right.e)))
  return fromDecimal(
    toShortestDecimal(applyBinaryArithmetic(operator, toFloat(left), toFloat(right)), getDecimalConstructor())
  )
}

export const negateNumber = (number: HclNumber): HclNumber =>
  typeof number === 'number' ? 0 - number : fromDecimal(number.decimal.negated())
