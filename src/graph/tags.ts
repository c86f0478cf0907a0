import { OptionError, quote } from '../common/errors.js'
import { TAG_SYNTAX_HINT, isTag } from '../project/fields.js'
import type { Stack } from '../project/model.js'

/** Alternatives, each a list of tags that are all required. */
export type TagQuery = readonly (readonly string[])[]

export interface TagFilter {
  /** Empty for no restriction. */
  readonly anyOf: TagQuery
  readonly noneOf: readonly string[]
}

/** `:` is AND and binds tighter than `,`. A missing operand of `:` is kept as the empty string. */
export function parseTagQuery(text: string): TagQuery {
  const query = text
    .split(',')
    .filter((alternative) => alternative.trim() !== '')
    .map((alternative) => alternative.split(':').map((tag) => tag.trim()))
  const invalidTag = query.flat().find((tag) => tag !== '' && !isTag(tag))
  if (invalidTag === undefined) return query
  throw new OptionError(
    `Invalid tag ${quote(invalidTag)} in the query ${quote(text)}. ${TAG_SYNTAX_HINT} Join tags with ":" or ",".`
  )
}

export function parseTagFilter(tags: readonly string[], noTags: readonly string[]): TagFilter {
  const anyOf = tags.flatMap(parseTagQuery)
  if (tags.length > 0 && (anyOf.length === 0 || anyOf.flat().includes(''))) {
    throw new OptionError(
      `Invalid tags ${quote(tags.join('\n'))}: a tag is missing, so the query cannot match. Check for an unset variable.`
    )
  }
  const noneOf = noTags.flatMap(parseTagQuery)
  const conjunction = noneOf.find(({ length }) => length > 1)
  if (conjunction)
    throw new OptionError(
      `Invalid no-tags ${quote(conjunction.join(':'))}: expected tags separated by commas, not a colon.`
    )
  return { anyOf, noneOf: noneOf.flat() }
}

/** Binary search, since a stack may have thousands of tags. Tags are ASCII and `tags` is sorted. */
function hasTag({ tags }: Stack, tag: string): boolean {
  let low = 0
  let high = tags.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((tags[middle] ?? '') < tag) low = middle + 1
    else high = middle
  }
  return tags[low] === tag
}

export const hasAllTags = (stack: Stack, requiredTags: readonly string[]): boolean =>
  requiredTags.every((tag) => tag !== '' && hasTag(stack, tag))

export const matchesTagQuery = (stack: Stack, { anyOf }: TagFilter): boolean =>
  anyOf.length === 0 || anyOf.some((requiredTags) => hasAllTags(stack, requiredTags))

export const hasNoExcludedTag = (stack: Stack, { noneOf }: TagFilter): boolean =>
  !noneOf.some((tag) => hasTag(stack, tag))
