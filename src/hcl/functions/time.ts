import { quote } from '../../common/errors.js'
import type { Arguments } from '../eval/scope.js'
import { HclError } from '../error.js'
import { type FunctionTable, defineFunction } from './define.js'
import { type Timestamp, formatOffset, formatTimestamp, padNumber, parseTimestamp } from './timestamps.js'

const MONTHS = 'January February March April May June July August September October November December'
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'
const DATE_TOKEN = /''|'(?:[^']|'')*'?|([a-zA-Z])\1*/g
const DURATION_PART = /(?=\.?\d)(\d{0,19})(?:\.(\d{0,18})\d*)?(ns|[uµμ]s|ms|s|m|h)/gy
const SECOND = 1_000_000_000n
const UNITS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  ms: 1_000_000n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND
}
const MICROSECOND = 1000n
const STEPS_PER_LAYOUT_CHARACTER = 20

/** Lists the results of a `formatdate` letter that is repeated once, twice, and so on. */
function listDateFormats(letter: string, { clock, offset }: Timestamp): (string | undefined)[] {
  const listNumericFormats = (number: number): string[] => [String(number), padNumber(number)]
  const listNameFormats = (names: string, index: number): (string | undefined)[] => {
    const name = names.split(' ')[index]
    return [name?.slice(0, 3), name]
  }
  const [year, month, hour] = [clock.getUTCFullYear(), clock.getUTCMonth(), clock.getUTCHours()]
  const [compact, separated] = [formatOffset(offset, ''), formatOffset(offset, ':')]
  const formats: Record<string, (string | undefined)[]> = {
    Y: [undefined, padNumber(year % 100), undefined, padNumber(year, 4)],
    M: [...listNumericFormats(month + 1), ...listNameFormats(MONTHS, month)],
    D: listNumericFormats(clock.getUTCDate()),
    E: [undefined, undefined, ...listNameFormats(WEEKDAYS, clock.getUTCDay())],
    h: listNumericFormats(hour),
    H: listNumericFormats(hour % 12 || 12),
    A: [undefined, hour < 12 ? 'AM' : 'PM'],
    a: [undefined, hour < 12 ? 'am' : 'pm'],
    m: listNumericFormats(clock.getUTCMinutes()),
    s: listNumericFormats(clock.getUTCSeconds()),
    Z: [offset === 0 ? 'Z' : separated, undefined, offset === 0 ? 'UTC' : compact, compact, separated]
  }
  return formats[letter] ?? []
}

function formatDate(args: Arguments): string {
  const [layout, timestamp] = [args.getString(0), parseTimestamp(args.getString(1))]
  args.scope.limiter.chargeSteps(layout.length * STEPS_PER_LAYOUT_CHARACTER)
  return layout.replace(DATE_TOKEN, (token, letter?: string) => {
    if (token === "''") return "'"
    if (letter === undefined) {
      if (token.length < 2 || !token.endsWith("'"))
        throw new HclError("Invalid format: expected a closing ' after the literal text.")
      return token.slice(1, -1).replaceAll("''", "'")
    }
    const text = listDateFormats(letter, timestamp)[token.length - 1]
    if (text === undefined)
      throw new HclError(`Unknown date verb ${quote(token)}. Put literal text in single quotes.`)
    return text
  })
}

/** Parses a duration in Go's notation, and returns nanoseconds. */
function parseDuration(text: string): bigint {
  const unsigned = text.replace(/^[+-]/, '')
  let total = 0n
  let parsedLength = 0
  for (const [part, whole = '', fraction = '', unit = ''] of unsigned.matchAll(DURATION_PART)) {
    total += (BigInt(whole + fraction) * (UNITS[unit] ?? MICROSECOND)) / 10n ** BigInt(fraction.length)
    parsedLength += part.length
  }
  if (unsigned !== '0' && (parsedLength === 0 || parsedLength < unsigned.length || total >= 2n ** 63n)) {
    throw new HclError(`Invalid duration ${quote(text)}: expected a form such as "1h30m".`)
  }
  return text.startsWith('-') ? -total : total
}

function addDuration(args: Arguments): string {
  const { clock, nanoseconds, offset } = parseTimestamp(args.getString(0))
  args.scope.limiter.chargeSteps(args.getString(1).length)
  const shift = BigInt(nanoseconds) + parseDuration(args.getString(1))
  const seconds = Number(shift / SECOND) - (shift % SECOND < 0n ? 1 : 0)
  return formatTimestamp({ clock: new Date(clock.getTime() + seconds * 1000), nanoseconds: 0, offset })
}

const getEpochMilliseconds = ({ clock, offset }: Timestamp): number => clock.getTime() - offset * 60_000

export const TIME: FunctionTable = {
  formatdate: defineFunction(2, formatDate),
  timeadd: defineFunction(2, addDuration),
  timecmp: defineFunction(2, (args) => {
    const [left, right] = [parseTimestamp(args.getString(0)), parseTimestamp(args.getString(1))]
    return Math.sign(
      getEpochMilliseconds(left) - getEpochMilliseconds(right) || left.nanoseconds - right.nanoseconds
    )
  }),
  timestamp: defineFunction(0, () => formatTimestamp({ clock: new Date(), nanoseconds: 0, offset: 0 }))
}
