const FIRST_SURROGATE = 0xd800
const FIRST_AFTER_SURROGATES = 0xe000
const MAX_INSERTION_SORT_LENGTH = 8
const SURROGATE_OR_ABOVE = /[\ud800-\uffff]/

/** Maps a UTF-16 code unit to its rank in code point order, where surrogates follow all other code units. */
function getCodePointRank(codeUnit: number): number {
  if (codeUnit < FIRST_SURROGATE) return codeUnit
  return codeUnit < FIRST_AFTER_SURROGATES ? codeUnit + 0x2000 : codeUnit - 0x800
}

/** Compares two strings by their UTF-8 bytes, which is the sort order of Terramate and git. */
export function compareUtf8(left: string, right: string): number {
  const commonLength = Math.min(left.length, right.length)
  for (let index = 0; index < commonLength; index++) {
    const leftUnit = left.charCodeAt(index)
    const rightUnit = right.charCodeAt(index)
    if (leftUnit !== rightUnit) return getCodePointRank(leftUnit) - getCodePointRank(rightUnit)
  }
  return left.length - right.length
}

/** A stable sort. `Array.prototype.sort` allocates a kilobyte even for two elements, and most lists are that short. */
function sortInPlace<T>(items: T[], compare: (left: T, right: T) => number): T[] {
  if (items.length > MAX_INSERTION_SORT_LENGTH) return items.sort(compare)
  for (let end = 1; end < items.length; end++) {
    const item = items[end] as T
    let index = end
    for (; index > 0 && compare(items[index - 1] as T, item) > 0; index--)
      items[index] = items[index - 1] as T
    items[index] = item
  }
  return items
}

/** Returns `strings` in UTF-8 byte order. */
export function sortStrings(strings: Iterable<string>): string[] {
  const sorted = [...strings]
  if (sorted.length <= MAX_INSERTION_SORT_LENGTH) return sortInPlace(sorted, compareUtf8)
  // The default comparator is much faster, and gives the same order for code units below the surrogates.
  return sorted.some((text) => SURROGATE_OR_ABOVE.test(text)) ? sorted.sort(compareUtf8) : sorted.sort()
}

export const sortUnique = (strings: Iterable<string>): string[] => sortStrings(new Set(strings))

export const sortByKey = <T>(items: Iterable<T>, getKey: (item: T) => string): T[] =>
  sortInPlace([...items], (left, right) => compareUtf8(getKey(left), getKey(right)))
