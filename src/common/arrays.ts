import { checkAndMarkSeen } from './cache.js'

/** Up to this many elements, a quadratic search is faster than building a set. */
const MAX_LINEAR_SEARCH_LENGTH = 16

/** Shared by empty results that would otherwise be allocated and retained for each stack. */
export const EMPTY_ARRAY: readonly never[] = []

/** Copies `items` to release spare capacity: V8 reserves 17 elements on the first `push`. */
export const shrinkArray = <T>(items: readonly T[]): readonly T[] =>
  items.length > 0 ? items.slice() : EMPTY_ARRAY

/** Returns the index of the first element that equals an earlier one, or -1. */
export function findDuplicateIndex(items: readonly unknown[]): number {
  const seen = items.length > MAX_LINEAR_SEARCH_LENGTH ? new Set() : undefined
  return items.findIndex((item, index) => (seen ? checkAndMarkSeen(seen, item) : items.indexOf(item) < index))
}

/** Equivalent to `items.flatMap(mapItem)`, which is several times slower in V8. For code that runs per stack. */
export function flatMapArray<T, R>(items: readonly T[], mapItem: (item: T) => readonly R[]): R[] {
  let results: R[] | undefined
  // Below V8's top tier, `for…of` allocates an object for each element.
  for (let index = 0; index < items.length; index++) {
    const itemResults = mapItem(items[index] as T)
    if (itemResults.length === 0) continue
    // A copy has the exact capacity, whereas the first `push` reserves 17 elements.
    if (results) for (const result of itemResults) results.push(result)
    else results = itemResults.slice()
  }
  return results ?? []
}
