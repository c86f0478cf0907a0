// Scans the brackets and commas of JSON that is too large to pass to a parser unchecked.
import { LIMITS, LimitExceededError } from '../common/limits.js'

export interface ArrayElement {
  readonly bytes: Uint8Array
  /** False if the element has no number, in which case `JSON.parse` is lossless. */
  readonly hasNumbers: boolean
}

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}')
const BOM = Buffer.from('\ufeff')

const isWhitespace = (byte: number | undefined): boolean =>
  byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09

function skipWhitespace(bytes: Buffer, offset: number): number {
  while (isWhitespace(bytes[offset])) offset++
  return offset
}

/** Returns the element at offset `start`, or undefined if no comma or closing bracket follows it. */
function scanElement(bytes: Uint8Array, start: number, displayName: string): ArrayElement | undefined {
  let depth = 0
  let delimiterCount = 0
  let hasNumbers = false
  for (let offset = start; offset < bytes.length; offset++) {
    const byte = bytes[offset] ?? 0
    if (byte === QUOTE) {
      for (offset++; offset < bytes.length && bytes[offset] !== QUOTE; offset++) {
        if (bytes[offset] === BACKSLASH) offset++
      }
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (++depth > LIMITS.nesting.max) throw new LimitExceededError(displayName, LIMITS.nesting)
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT || byte === COMMA) {
      if (depth === 0) return { bytes: bytes.subarray(start, offset), hasNumbers }
      if (byte !== COMMA) depth--
      // The size limit alone does not bound memory: the two bytes of `{}` take 60 when parsed.
      delimiterCount += byte === COMMA ? 1 : 2
      if (delimiterCount > LIMITS.jsonMarks.max) throw new LimitExceededError(displayName, LIMITS.jsonMarks)
    } else if (byte >= 0x30 && byte <= 0x39) {
      hasNumbers = true
    }
  }
  return undefined
}

/** Throws if the document in `bytes` exceeds the limit on nesting or on brackets and commas. */
export function checkStructureLimits(bytes: Uint8Array, displayName: string): void {
  scanElement(bytes, 0, displayName)
}

/** Calls `onElement` with each unparsed element of a JSON array. Returns false if `bytes` is not a complete array. */
export function splitArray(
  bytes: Buffer,
  displayName: string,
  onElement: (element: ArrayElement) => void
): boolean {
  const start = skipWhitespace(bytes, BOM.equals(bytes.subarray(0, BOM.length)) ? BOM.length : 0)
  if (bytes[start] !== OPEN_ARRAY) return false
  let offset = skipWhitespace(bytes, start + 1)
  let hasMore = bytes[offset] !== CLOSE_ARRAY
  while (hasMore) {
    const element = scanElement(bytes, offset, displayName)
    if (!element?.bytes.length) return false
    onElement(element)
    offset += element.bytes.length
    hasMore = bytes[offset] === COMMA
    if (hasMore) offset = skipWhitespace(bytes, offset + 1)
  }
  return bytes[offset] === CLOSE_ARRAY && skipWhitespace(bytes, offset + 1) === bytes.length
}
