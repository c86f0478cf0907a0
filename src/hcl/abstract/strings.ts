// Operations on strings that contain unknown segments.
import { flatMapArray } from '../../common/arrays.js'
import { UNKNOWN_SEGMENT } from '../../fs/path-spec.js'

const MAX_COMBINATIONS = 1024

// eslint-disable-next-line no-control-regex
const TAGGED_SEGMENT = /\0\x01(\d+)\0/g

/** Returns one partial string that covers all `candidates`: their common prefix, then an unknown segment. */
function widenCandidates(candidates: readonly unknown[]): string {
  let prefix: string | undefined
  for (const candidate of candidates) {
    const text = typeof candidate === 'string' ? removeTags(candidate) : ''
    prefix ??= text
    let length = 0
    while (length < prefix.length && prefix[length] === text[length]) length++
    prefix = prefix.slice(0, length)
  }
  return (prefix ?? '') + UNKNOWN_SEGMENT
}

/** Returns the Cartesian product of `operands`. The largest operands are widened until the product is small. */
export function combineCandidates<T>(operands: readonly (readonly T[])[]): (T | string)[][] {
  if (operands.every(({ length }) => length === 1)) return [flatMapArray(operands, (list) => list)]
  const lists: (readonly (T | string)[])[] = [...operands]
  let count = 1
  const ambiguousLists = [...lists.entries()].filter(([, list]) => list.length > 1)
  for (const [index, list] of ambiguousLists.sort(([, a], [, b]) => a.length - b.length)) {
    if (count * list.length > MAX_COMBINATIONS) lists[index] = [widenCandidates(list)]
    else count *= list.length
  }
  let combinations: (T | string)[][] = [[]]
  for (const list of lists) {
    const [first] = list
    if (list.length === 1 && first !== undefined)
      for (const combination of combinations) combination.push(first)
    else combinations = combinations.flatMap((combination) => list.map((item) => [...combination, item]))
  }
  return combinations
}

/**
 * Creates an unknown segment that carries `tag`. Concatenation preserves the tag and functions that edit text
 * remove it, so a tag in a result proves that the segment is unmodified.
 */
export const createTaggedSegment = (tag: number): string => `\0\x01${tag}\0`

export const removeTags = (text: string): string => text.replace(TAGGED_SEGMENT, UNKNOWN_SEGMENT)

/** If `text` ends with a tagged segment, returns its tag and the text before it. */
export function splitTrailingTag(text: string): { prefix: string; tag: number } | undefined {
  if (!text.endsWith(UNKNOWN_SEGMENT)) return undefined
  const match = [...text.matchAll(TAGGED_SEGMENT)].at(-1)
  if (!match || match.index + match[0].length < text.length) return undefined
  return { prefix: text.slice(0, match.index), tag: Number(match[1]) }
}
