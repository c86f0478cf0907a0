// `stack_filter` blocks. Their globs differ from those of minimatch: `**` spans directories inside a segment too.
import { getOrInsertComputed } from '../common/cache.js'
import { ConfigError, quote } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { normalizeUnicode } from '../common/text.js'
import type { Scope } from '../hcl/eval/scope.js'
import type { Attribute, Block } from '../hcl/syntax/ast.js'
import { readStringList } from '../project/fields.js'

interface GlobToken {
  readonly matches: (character: string) => boolean
  /** True for `*` and `**`, which match any number of characters. */
  readonly isRepeated: boolean
  /** True for a `**` between two separators. If it matches nothing, one separator stands for both. */
  readonly isWholeSegment: boolean
}

interface Glob {
  readonly tokens: readonly GlobToken[]
  /** Substrings of every matching path, which rule out most paths faster than the tokens do. */
  readonly literals: readonly string[]
}

const GLOB_TOKEN = /\*+|\[!?[^\]]+\]|\\.|./gsu

function createCharacterMatcher(text: string): GlobToken['matches'] {
  if (text === '*' || text === '?') return (character) => character !== '/'
  if (text.startsWith('**')) return () => true
  if (!text.startsWith('[')) {
    const literal = text.replace(/^\\/, '')
    return (character) => character === literal
  }
  const isNegated = text.startsWith('[!')
  const members = Array.from(text.slice(isNegated ? 2 : 1, -1))
  const [first = '', separator, last = ''] = members
  const isRange = members.length === 3 && separator === '-'
  return (character) =>
    isNegated !== (isRange ? first <= character && character <= last : members.includes(character))
}

function parseGlob(rawPattern: string, attribute: Attribute): Glob {
  if (rawPattern.length > LIMITS.regex.max) {
    throw new LimitExceededError(`The pattern ${quote(rawPattern)}`, LIMITS.regex, attribute)
  }
  const texts: string[] = (/^[*/]/.test(rawPattern) ? rawPattern : `**/${rawPattern}`).match(GLOB_TOKEN) ?? []
  if (texts.includes('[')) {
    throw new ConfigError(
      `Invalid ${attribute.name} pattern ${quote(rawPattern)}: expected "]" after "[".`,
      attribute
    )
  }
  const tokens = texts.map((text, index) => ({
    matches: createCharacterMatcher(text),
    isRepeated: text.startsWith('*'),
    isWholeSegment: text === '**' && texts[index - 1] === '/' && texts[index + 1] === '/'
  }))
  const literalText = texts.map((text) => (/^[*?[\\]/.test(text) ? '*' : text)).join('')
  return { tokens, literals: literalText.split('*').filter(({ length }) => length > 1) }
}

/** Tracks the token indexes that each prefix of `path` reaches, so that no pattern causes backtracking. */
function matchesGlob({ tokens, literals }: Glob, path: string, { limiter }: Scope): boolean {
  limiter.chargeSize(path.length)
  if (!literals.every((literal) => path.includes(literal))) return false
  let indexes = new Set([0])
  for (const character of [...Array.from(path), undefined]) {
    const nextIndexes = new Set<number>()
    // The iteration also visits the indexes that it adds.
    for (const index of indexes) {
      const token = tokens[index]
      if (token?.isRepeated) indexes.add(index + 1)
      if (character === undefined || !token?.matches(character)) continue
      nextIndexes.add(token.isRepeated ? index : index + 1)
      if (tokens[index + 1]?.isWholeSegment) nextIndexes.add(index + 3)
    }
    limiter.chargeSize(indexes.size * 8)
    if (character === undefined) return indexes.has(tokens.length)
    if (nextIndexes.size === 0) break
    indexes = nextIndexes
  }
  return false
}

/** The patterns are constants, so they are parsed once for all stacks. */
const globsByAttribute = new WeakMap<Attribute, readonly Glob[]>()

/** Returns true if `block` has no `stack_filter`, or if all attributes of one of them match `stackPath`. */
export function matchesStackFilters(block: Block, stackPath: string, scope: Scope): boolean {
  const filters = block.blocks.filter(({ type }) => type === 'stack_filter')
  const matchesAttribute = (attribute: Attribute): boolean =>
    getOrInsertComputed(globsByAttribute, attribute, () =>
      readStringList(attribute, scope, 'allowed').map((pattern) => parseGlob(pattern, attribute))
    ).some((glob) => matchesGlob(glob, normalizeUnicode(stackPath), scope))
  return filters.length === 0 || filters.some(({ attributes }) => attributes.every(matchesAttribute))
}
