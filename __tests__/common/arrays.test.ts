import { expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { findDuplicateIndex, flatMapArray } from '../../src/common/arrays.js'
import { sortByKey, sortStrings } from '../../src/common/sort.js'

const PARAMETERS = { seed: 1, numRuns: 300 }
/** The lengths are on both sides of the thresholds at which the functions change their algorithm. */
const createArrays = <T>(element: fc.Arbitrary<T>) => fc.array(element, { maxLength: 30, size: 'max' })
const TEXT = fc.string({ unit: fc.constantFrom('a', 'B', '/', 'é', 'ｘ', '🙂'), maxLength: 2 })
const compareBytes = (left: string, right: string) => Buffer.compare(Buffer.from(left), Buffer.from(right))

test('sortStrings and sortByKey are stable sorts by UTF-8 bytes', () => {
  const property = fc.property(createArrays(TEXT), (texts) => {
    const entries = [...texts.entries()]
    expect(sortStrings(texts)).toEqual(texts.toSorted(compareBytes))
    expect(sortByKey(entries, ([, text]) => text)).toEqual(
      entries.toSorted((left, right) => compareBytes(left[1], right[1]))
    )
  })
  fc.assert(property, PARAMETERS)
})

test('flatMapArray equals flatMap, and returns none of the mapped arrays', () => {
  const property = fc.property(fc.array(fc.array(fc.nat(), { maxLength: 2 })), (arrays) => {
    const expected = arrays.flat()
    const result = flatMapArray(arrays, (array) => array)
    expect(result).toEqual(expected)
    expect(arrays).not.toContain(result)
  })
  fc.assert(property, PARAMETERS)
})

test('findDuplicateIndex returns the length of the longest prefix of distinct elements, or -1', () => {
  const property = fc.property(createArrays(fc.nat(200)), (items) => {
    const expected = items.findIndex((_, index) => new Set(items.slice(0, index + 1)).size <= index)
    expect(findDuplicateIndex(items)).toBe(expected)
  })
  fc.assert(property, PARAMETERS)
})
