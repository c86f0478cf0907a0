// Reads and writes JSON documents without rounding numbers, and within the limits on size and nesting.
import { isUtf8 } from 'node:buffer'
import { types } from 'node:util'
import { type JsonBuilder, JsonSyntaxError, parseJsonText } from '../common/json-parser.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { checkStructureLimits } from './array-splitter.js'
import { type DocumentContext, DocumentError } from './document-error.js'
import { diagnoseEncoding, diagnoseSyntaxError } from './input-diagnostics.js'
import { ExactNumber, type JsonValue } from './values.js'

// `JSON.parse` has no depth limit, and allocates 50 bytes for each open bracket. Below this size that is
// harmless, and checking the parsed value is faster than scanning the text first.
const LARGE_DOCUMENT_BYTES = 2 * 1024 * 1024

// A double distinguishes all numbers of up to 15 digits. A match inside a string only costs time. The digits are
// spelled out and come first, which lets the regex engine skip ahead instead of testing every character.
const LONG_NUMBER = new RegExp(String.raw`${String.raw`[\d.]`.repeat(16)}(?<=[:,[\s-].{16})`)

const decoder = new TextDecoder()

const EXACT_BUILDER: JsonBuilder<JsonValue> = {
  createString: (value) => value,
  createLiteral: (value) => value,
  createArray: (items) => items,
  createNumber(text) {
    const number = Number(text)
    // Above 2^53, an integer can print as it was written and still have another value.
    const isExact = String(number) === text && Math.abs(number) <= Number.MAX_SAFE_INTEGER
    return isExact ? number : new ExactNumber(text)
  },
  createObject(entries, _start, path) {
    const object: Record<string, JsonValue> = {}
    for (const { key, keyStart, value } of entries) {
      if (Object.hasOwn(object, key)) throw new JsonSyntaxError('duplicate', 'a unique key', keyStart, path)
      if (key !== '__proto__') object[key] = value
      else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
    }
    return object
  }
}

/** Returns the value of `input`, which is JSON text, its UTF-8 bytes or a parsed value. */
export function readJson(input: unknown, context: DocumentContext): JsonValue {
  if (types.isArrayBuffer(input)) return readJson(new Uint8Array(input), context)
  if (ArrayBuffer.isView(input)) {
    return parseExact(
      decodeUtf8(new Uint8Array(input.buffer, input.byteOffset, input.byteLength), context),
      context
    )
  }
  if (typeof input !== 'string') return checkDepth(input, context)
  checkSize(input, context)
  return parseExact(input.replace(/^\ufeff/, ''), context)
}

/**
 * Usually several times faster than `readJson`. Different numbers stay different, but a number may lose its
 * spelling (`1.0` becomes `1`).
 */
export function parseJsonComparable(bytes: Uint8Array, context: DocumentContext): JsonValue {
  const text = decodeUtf8(bytes, context)
  if (LONG_NUMBER.test(text)) return parseExact(text, context)
  let value: JsonValue
  try {
    value = JSON.parse(text) as JsonValue
  } catch {
    // The exact parser reports the same error with a position, and without quoting the text.
    return parseExact(text, context)
  }
  return bytes.length > LARGE_DOCUMENT_BYTES ? value : checkDepth(value, context)
}

/** Returns `document` as one line of JSON, with every number spelled as it was read. */
export function encodeDocument(document: unknown): string {
  const { rawJSON } = JSON as unknown as { rawJSON: (text: string) => unknown }
  return JSON.stringify(document, function (this: Record<string, unknown>, key, value: unknown) {
    // `value` is the result of `toJSON`, so the original comes from the holder.
    const original = this[key]
    return original instanceof ExactNumber || typeof original === 'bigint' ? rawJSON(String(original)) : value
  })
}

function parseExact(text: string, context: DocumentContext): JsonValue {
  try {
    return parseJsonText(text, EXACT_BUILDER, LIMITS.nesting.max)
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error
    if (error.kind === 'depth') throw new LimitExceededError(context.displayName, LIMITS.nesting)
    throw diagnoseSyntaxError(text, error, context)
  }
}

function checkSize(input: string | Uint8Array, { displayName }: DocumentContext): void {
  const size = Buffer.byteLength(input)
  if (size > LIMITS.jsonRead.max) throw new LimitExceededError(displayName, LIMITS.jsonRead)
  if (size > LARGE_DOCUMENT_BYTES)
    checkStructureLimits(typeof input === 'string' ? Buffer.from(input) : input, displayName)
}

function decodeUtf8(bytes: Uint8Array, context: DocumentContext): string {
  checkSize(bytes, context)
  const text = decoder.decode(bytes)
  if (isUtf8(bytes)) return text
  throw diagnoseEncoding(text, context) ?? new DocumentError(context, 'is not UTF-8 text')
}

function checkDepth(value: unknown, context: DocumentContext): JsonValue {
  if (isDeeperThan(value, LIMITS.nesting.max))
    throw new LimitExceededError(context.displayName, LIMITS.nesting)
  return value as JsonValue
}

function isDeeperThan(value: unknown, maxDepth: number): boolean {
  if (typeof value !== 'object' || value === null || value instanceof ExactNumber) return false
  if (maxDepth === 0) return true
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(item, maxDepth - 1))
  for (const key in value) if (isDeeperThan(value[key as keyof object], maxDepth - 1)) return true
  return false
}
