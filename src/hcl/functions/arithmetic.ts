import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { quote } from '../../common/errors.js'
import { asNumber } from '../values/convert.js'
import { HclError } from '../error.js'
import {
  type HclNumber,
  applyArithmetic,
  compareNumbers,
  fromDecimal,
  toBigInt,
  toDecimal
} from '../values/numbers.js'
import type { Arguments, HclFunction } from '../eval/scope.js'
import { describeType } from '../values/value.js'
import { type FunctionTable, defineVariadic, defineFunction, withLinearCost } from './define.js'

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
const MAX_CASE_INSENSITIVE_BASE = 36

const defineRounding = (method: 'abs' | 'ceil' | 'floor'): HclFunction =>
  defineFunction(1, (args) => {
    const number = args.getNumber(0)
    return typeof number === 'number' ? Math[method](number) : fromDecimal(number.decimal[method]())
  })

/** Terraform also computes these functions in 64-bit floating point. */
const defineFloatFunction = (compute: (left: number, right: number) => number): HclFunction =>
  defineFunction(2, (args) => {
    const getFloat = (index: number): number => toDecimal(args.getNumber(index)).toNumber()
    return fromDecimal(toDecimal(compute(getFloat(0), getFloat(1))))
  })

const defineExtremum = (sign: number): HclFunction =>
  defineVariadic(1, (args) =>
    args
      .mapRest(0, (index) => args.getNumber(index))
      .reduce((extremum, number) => (compareNumbers(number, extremum) === sign ? number : extremum))
  )

/** Returns an argument that Go reads as a 64-bit integer, without the precision limit of `getInteger`. */
export function getInt64(args: Arguments, index: number): bigint {
  const integer = toBigInt(args.getNumber(index))
  if (BigInt.asIntN(64, integer) !== integer)
    throw new HclError(`Argument ${index + 1} does not fit in 64 bits.`)
  return integer
}

function parseInteger(args: Arguments): HclNumber {
  const text = args.getValue(0)
  const base = args.getInteger(1)
  if (typeof text !== 'string') throw new HclError(`Expected a string, but found ${describeType(text)}.`)
  if (base < 2 || base > DIGITS.length)
    throw new HclError(`Invalid base ${base}: expected 2 to ${DIGITS.length}.`)
  if (text.length > LIMITS.exponent.max) throw new LimitExceededError('A number', LIMITS.exponent)

  const unsigned = text.replace(/^[+-]/, '')
  const digits = Array.from(base > MAX_CASE_INSENSITIVE_BASE ? unsigned : unsigned.toLowerCase(), (digit) =>
    DIGITS.indexOf(digit)
  )
  if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base)) {
    throw new HclError(`Invalid number ${quote(text)}: expected an integer in base ${base}.`)
  }
  const magnitude = digits.reduce((sum, digit) => sum * BigInt(base) + BigInt(digit), 0n)
  return asNumber(String(text.startsWith('-') ? -magnitude : magnitude))
}

export const ARITHMETIC: FunctionTable = {
  abs: defineRounding('abs'),
  ceil: defineRounding('ceil'),
  floor: defineRounding('floor'),
  log: defineFloatFunction((number, base) => Math.log(number) / Math.log(base)),
  max: defineExtremum(1),
  min: defineExtremum(-1),
  parseint: withLinearCost(defineFunction(2, parseInteger)),
  pow: defineFloatFunction(Math.pow),
  signum: defineFunction(1, (args) => Math.sign(Number(getInt64(args, 0)))),
  sum: defineFunction(1, (args) => {
    const { items } = args.getSequence(0)
    if (items.length === 0) throw new HclError('Cannot sum an empty list.')
    return items.map(asNumber).reduce((sum, number) => applyArithmetic('+', sum, number, args.scope.limiter))
  })
}
