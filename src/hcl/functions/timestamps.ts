import { quote } from '../../common/errors.js'
import { HclError } from '../error.js'

export interface Timestamp {
  /** The local time in its zone, to the second, stored in the UTC fields. */
  readonly clock: Date
  readonly nanoseconds: number
  /** Minutes east of UTC. */
  readonly offset: number
}

const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)$/

export const padNumber = (number: number, digits = 2): string => String(number).padStart(digits, '0')

/** `match` has the groups year, month, day, hour, minute, second, fraction and zone. Undefined if the time is invalid. */
export function createTimestamp(match: RegExpExecArray | null): Timestamp | undefined {
  if (!match) return undefined
  const [, year, month, day, hour = 0, minute = 0, second = 0, fraction = '.', zone = 'Z'] = match
  const padField = (field: string | number | undefined): string => padNumber(Number(field))
  const isoText = `${year}-${padField(month)}-${padField(day)}T${padField(hour)}:${padField(minute)}:${padField(second)}.000Z`
  const clock = new Date(isoText)
  const [hours, minutes] = [Number(zone.slice(1, 3)), Number(zone.slice(4))]
  if (clock.toJSON() !== isoText || hours > 23 || minutes > 59) return undefined
  const offset = (zone.startsWith('-') ? -1 : 1) * (hours * 60 + minutes)
  return { clock, nanoseconds: Number(fraction.slice(1, 10).padEnd(9, '0')), offset }
}

export function parseTimestamp(text: string): Timestamp {
  const timestamp = createTimestamp(RFC_3339.exec(text))
  if (!timestamp)
    throw new HclError(`Invalid timestamp ${quote(text)}: expected RFC 3339, such as "2024-12-31T23:59:00Z".`)
  return timestamp
}

export const formatOffset = (offset: number, separator: string): string =>
  `${offset < 0 ? '-' : '+'}${padNumber(Math.floor(Math.abs(offset) / 60))}${separator}${padNumber(Math.abs(offset) % 60)}`

export const formatTimestamp = ({ clock, offset }: Timestamp): string =>
  clock.toISOString().replace(/^\+0*|\.\d+Z$/g, '') + (offset === 0 ? 'Z' : formatOffset(offset, ':'))
