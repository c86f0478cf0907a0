import type { StepLimiter } from '../eval/step-limiter.js'
import { HclError } from '../error.js'
import type { Arguments, HclFunction } from '../eval/scope.js'
import { createUnicodePattern } from '../syntax/unicode.js'
import { checkSize, createStringList } from '../values/value.js'
import { splitGraphemes, sliceGraphemes } from './graphemes.js'
import { replaceMatches } from './regex.js'
import {
  type FunctionTable,
  defineVariadic,
  defineStringFunction,
  defineFunction,
  withLinearCost
} from './define.js'

const NOT_ASCII = /[^\0-\x7f]/
const MAX_LINEAR_SEARCH_LENGTH = 128
const getSpacePattern = createUnicodePattern(String.raw`\p{White_Space}`)
const getWordStartPattern = createUnicodePattern(
  String.raw`(?<=^|[^\w\x80-\u{10ffff}]|\p{White_Space})\p{L}`,
  'g'
)

/** Go maps each code point to exactly one code point: `ß` is unchanged, and a final `Σ` is not special. */
function convertCase(text: string, method: 'toLowerCase' | 'toUpperCase', limiter: StepLimiter): string {
  if (!NOT_ASCII.test(text)) return text[method]()
  limiter.chargeSteps(text.length)
  return Array.from(text, (character) => {
    const mapped = character[method]()
    if (mapped.length === character.length) return mapped
    return character === 'İ' ? 'i' : character
  }).join('')
}

export const convertToLowerCase = (text: string, limiter: StepLimiter): string =>
  convertCase(text, 'toLowerCase', limiter)

function trimTrailing(text: string, shouldTrim: (character: string) => boolean): string {
  let end = text.length
  while (end > 0) {
    const width = (text.codePointAt(end - 2) ?? 0) > 0xffff ? 2 : 1
    if (!shouldTrim(text.slice(end - width, end))) break
    end -= width
  }
  return text.slice(0, end)
}

function trimBothEnds(text: string, shouldTrim: (character: string) => boolean): string {
  let start = 0
  for (const character of text) {
    if (!shouldTrim(character)) break
    start += character.length
  }
  return trimTrailing(text.slice(start), shouldTrim)
}

/** V8's substring search takes linear time only if `part` is short. */
const chargeSearch = (text: string, part: string, limiter: StepLimiter): void =>
  limiter.chargeSize(text.length * Math.floor(part.length / MAX_LINEAR_SEARCH_LENGTH))

function splitString(text: string, separator: string, limiter: StepLimiter): string[] {
  chargeSearch(text, separator, limiter)
  // Steps are charged before splitting, because the parts use far more memory than `text`.
  if (separator === '') {
    limiter.chargeSteps(text.length)
    return Array.from(text)
  }
  for (
    let index = text.indexOf(separator);
    index >= 0;
    index = text.indexOf(separator, index + separator.length)
  ) {
    limiter.chargeSteps(1)
  }
  return text.split(separator)
}

export function joinStrings(parts: readonly string[], separator: string): string {
  checkSize(parts.reduce((size, part) => size + part.length, separator.length * (parts.length - 1)))
  return parts.join(separator)
}

function replaceSubstrings(args: Arguments): string {
  const [text, search, replacement] = [args.getString(0), args.getString(1), args.getString(2)]
  const { limiter } = args.scope
  if (search.length > 1 && search.startsWith('/') && search.endsWith('/')) {
    return replaceMatches(text, search.slice(1, -1), replacement, limiter)
  }
  const parts = splitString(text, search, limiter)
  return joinStrings(search === '' ? ['', ...parts, ''] : parts, replacement)
}

function indentLines(args: Arguments): string {
  const width = args.getInteger(0)
  if (width < 0) throw new HclError(`Invalid number of spaces ${width}: expected a non-negative integer.`)
  checkSize(width)
  return joinStrings(splitString(args.getString(1), '\n', args.scope.limiter), `\n${' '.repeat(width)}`)
}

const defineTwoStringFunction = (call: (text: string, part: string) => string | boolean): HclFunction =>
  defineFunction(2, (args) => call(args.getString(0), args.getString(1)))

export const STRINGS: FunctionTable = {
  chomp: defineStringFunction((text) =>
    trimTrailing(text, (character) => character === '\n' || character === '\r')
  ),
  endswith: defineTwoStringFunction((text, suffix) => text.endsWith(suffix)),
  indent: defineFunction(2, indentLines),
  join: defineVariadic(2, (args) =>
    joinStrings(args.mapRest(1, (index) => args.getStrings(index)).flat(), args.getString(0))
  ),
  lower: defineStringFunction((text, { scope }) => convertToLowerCase(text, scope.limiter)),
  replace: defineFunction(3, replaceSubstrings),
  split: defineFunction(2, (args) =>
    createStringList(splitString(args.getString(1), args.getString(0), args.scope.limiter))
  ),
  startswith: defineTwoStringFunction((text, prefix) => text.startsWith(prefix)),
  strcontains: defineFunction(2, (args) => {
    const [text, part] = [args.getString(0), args.getString(1)]
    chargeSearch(text, part, args.scope.limiter)
    return text.includes(part)
  }),
  strrev: withLinearCost(
    defineStringFunction((text, { scope }) =>
      Array.from(splitGraphemes(text, scope.limiter)).reverse().join('')
    )
  ),
  substr: defineFunction(3, (args) => {
    const [start, count] = [args.getInteger(1), args.getInteger(2)]
    // With a negative offset, Terramate also treats a length of zero as the rest of the string.
    const extendsToEnd = count < 0 || (count === 0 && start < 0)
    return sliceGraphemes(args.getString(0), args.scope.limiter, start, extendsToEnd ? Infinity : count)
  }),
  title: withLinearCost(
    defineStringFunction((text, { scope: { limiter } }) =>
      text.replace(getWordStartPattern(), (letter) => convertCase(letter, 'toUpperCase', limiter))
    )
  ),
  trim: defineTwoStringFunction((text, characters) => {
    const cutset = new Set(characters)
    return trimBothEnds(text, (character) => cutset.has(character))
  }),
  trimprefix: defineTwoStringFunction((text, prefix) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text
  ),
  trimspace: defineStringFunction((text) =>
    trimBothEnds(text, (character) => getSpacePattern().test(character))
  ),
  trimsuffix: defineTwoStringFunction((text, suffix) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text
  ),
  upper: defineStringFunction((text, { scope }) => convertCase(text, 'toUpperCase', scope.limiter))
}
