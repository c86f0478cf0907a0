// Regular expressions in Go's syntax, on an engine that does not backtrack.
import type { Matcher, RE2JS } from 're2js'
import { loadRe2 } from '../../common/lazy-modules.cjs'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { quote } from '../../common/errors.js'
import { type StepLimiter, memoizePerRun } from '../eval/step-limiter.js'
import { HclError } from '../error.js'
import { createUnicodePattern } from '../syntax/unicode.js'
import {
  type Type,
  type Value,
  checkSize,
  createObject,
  createSequence,
  getValueSize,
  createTuple
} from '../values/value.js'
import { type FunctionTable, defineFunction } from './define.js'

const MAX_REPEAT_COUNT = 1000
const STEPS_PER_COPY = 4
const STATES_PER_STEP = 8
const REPEAT = /\{(?:\d*,)?(\d+),?\}/g
const getGroupReferencePattern = createUnicodePattern(
  String.raw`\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))`,
  'g'
)

const compilePattern = memoizePerRun((pattern, limiter): RE2JS => {
  if (pattern.length > LIMITS.regex.max) throw new LimitExceededError('This pattern', LIMITS.regex)
  // A counted repeat is compiled to that many copies of its operand.
  const copies = [...pattern.matchAll(REPEAT)].reduce(
    (product, [, count]) => product * (Number(count) || 1),
    1
  )
  limiter.chargeSteps(pattern.length * Math.min(copies, MAX_REPEAT_COUNT) * STEPS_PER_COPY)
  const { RE2JS, RE2JSSyntaxException } = loadRe2()
  return limiter.chargeCpuTime(() => {
    try {
      return RE2JS.compile(pattern)
    } catch (error) {
      if (!(error instanceof RE2JSSyntaxException)) throw error
      throw new HclError(`Invalid regular expression ${quote(pattern)}: ${quote(error.message)}.`)
    }
  })
})

/** Yields the same matcher, positioned at each match. As in Go, an empty match right after a match is skipped. */
function* findMatches(regex: RE2JS, text: string, limiter: StepLimiter): Generator<Matcher> {
  limiter.chargeSteps((regex.programSize() * text.length) / STATES_PER_STEP)
  const matcher = regex.matcher(text)
  let previousEnd = -1
  for (let from = 0; from <= text.length && limiter.chargeCpuTime(() => matcher.find(from));) {
    const [start, end] = [matcher.start(), matcher.end()]
    if (end > previousEnd) yield matcher
    previousEnd = end
    const nextCharacterLength = (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1
    from = end > start ? end : end + nextCharacterLength
  }
}

/** A match is converted to its text, to a tuple of its groups, or to an object of its named groups. */
function createMatchConverter(regex: RE2JS): { type: Type; convertMatch: (match: Matcher) => Value } {
  const namedGroups = Object.entries(regex.namedGroups())
  const groups = Array.from({ length: regex.groupCount() }, (_, index) => index + 1)
  if (groups.length === 0) return { type: 'string', convertMatch: (match) => match.group() }
  if (namedGroups.length === 0) {
    return {
      type: { kind: 'tuple', elements: groups.map(() => 'string') },
      convertMatch: (match) => createTuple(groups.map((group) => match.group(group)))
    }
  }
  if (namedGroups.length < groups.length)
    throw new HclError('Invalid pattern: expected all groups to be named, or none.')
  return {
    type: { kind: 'object', attributes: new Map(namedGroups.map(([name]) => [name, 'string'])) },
    convertMatch: (match) =>
      createObject(new Map(namedGroups.map(([name, group]) => [name, match.group(group)])))
  }
}

export function replaceMatches(
  text: string,
  pattern: string,
  replacement: string,
  limiter: StepLimiter
): string {
  const regex = compilePattern(pattern, limiter)
  const namedGroups = new Map(Object.entries(regex.namedGroups()))
  let result = ''
  let copiedLength = 0
  for (const match of findMatches(regex, text, limiter)) {
    limiter.chargeSteps(replacement.length)
    let size = result.length
    result += text.slice(copiedLength, match.start())
    result += replacement.replace(getGroupReferencePattern(), (_, braced?: string, unbraced?: string) => {
      const name = braced ?? unbraced
      if (name === undefined) return '$'
      const group = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : (namedGroups.get(name) ?? Infinity)
      const captured = (group <= regex.groupCount() && match.group(group)) || ''
      size += captured.length
      checkSize(size)
      return captured
    })
    copiedLength = match.end()
  }
  return result + text.slice(copiedLength)
}

export const REGEX: FunctionTable = {
  regex: defineFunction(2, (args) => {
    const regex = compilePattern(args.getString(0), args.scope.limiter)
    const { convertMatch } = createMatchConverter(regex)
    for (const match of findMatches(regex, args.getString(1), args.scope.limiter)) return convertMatch(match)
    throw new HclError('The pattern matches no part of the string.')
  }),
  regexall: defineFunction(2, (args) => {
    const regex = compilePattern(args.getString(0), args.scope.limiter)
    const { type, convertMatch } = createMatchConverter(regex)
    let size = 0
    const values = Array.from(findMatches(regex, args.getString(1), args.scope.limiter), (match) => {
      const value = convertMatch(match)
      size += getValueSize(value)
      checkSize(size)
      return value
    })
    return createSequence('list', values, type)
  })
}
