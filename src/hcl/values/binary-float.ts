// Terramate computes with 512-bit binary floats, so 1.1 * 1.1 is not exactly 1.21, which affects `ceil` and `==`.
import type { Decimal } from 'decimal.js'

/** The denominator is positive. */
export type Ratio = readonly [numerator: bigint, denominator: bigint]

const MANTISSA_BITS = 512
/** A decimal with at most this many digits is unchanged by conversion to binary and back. */
const SAFE_DIGITS = 153
export const ROUND_TRIP_DIGITS = 156

const getMagnitude = (integer: bigint): bigint => (integer < 0n ? -integer : integer)

const getBitLength = (integer: bigint): number => getMagnitude(integer).toString(2).length

/** Rounds to the nearest float, with ties to even. */
export function roundToFloat([numerator, denominator]: Ratio): Ratio {
  const scaleRatio = (shift: number): Ratio =>
    shift < 0
      ? [getMagnitude(numerator), denominator << BigInt(-shift)]
      : [getMagnitude(numerator) << BigInt(shift), denominator]
  let shift = MANTISSA_BITS - getBitLength(numerator) + getBitLength(denominator)
  let [scaledNumerator, scaledDenominator] = scaleRatio(shift)
  if (scaledNumerator >= scaledDenominator << BigInt(MANTISSA_BITS))
    [scaledNumerator, scaledDenominator] = scaleRatio(--shift)
  let mantissa = scaledNumerator / scaledDenominator
  if (2n * (scaledNumerator % scaledDenominator) + (mantissa & 1n) > scaledDenominator) mantissa++
  if (numerator < 0n) mantissa = -mantissa
  return shift < 0 ? [mantissa << BigInt(-shift), 1n] : [mantissa, 1n << BigInt(shift)]
}

export function toFloat(decimal: Decimal): Ratio {
  const [whole = '', fraction = ''] = decimal.toFixed().split('.')
  return roundToFloat([BigInt(whole + fraction), 10n ** BigInt(fraction.length)])
}

/** Returns the shortest decimal that converts back to the given float. */
export function toShortestDecimal(
  [numerator, denominator]: Ratio,
  DecimalConstructor: Decimal.Constructor
): Decimal {
  const exact = new DecimalConstructor(String(numerator)).dividedBy(String(denominator))
  for (let digits = SAFE_DIGITS; digits < ROUND_TRIP_DIGITS; digits++) {
    const candidate = exact.toSignificantDigits(digits)
    const [scaledNumerator, scaledDenominator] = toFloat(candidate)
    if (scaledNumerator * denominator === numerator * scaledDenominator) return candidate
  }
  return exact.toSignificantDigits(ROUND_TRIP_DIGITS)
}
