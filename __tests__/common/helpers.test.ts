import { describe, expect, test } from '@jest/globals'
import { memoizeRecursive } from '../../src/common/cache.js'
import { findNearMiss, findNearestName } from '../../src/common/nearest-name.js'
import { collectReachable } from '../../src/common/reachability.js'

const NAMES = ['production', 'staging', 'dev']

test.each([
  ['prodution', 'production', 'production'],
  ['PRODUCTION', 'production', 'production'],
  ['stgaign', 'staging', 'staging'],
  ['dve', 'dev', 'dev'],
  ['d', 'dev', undefined],
  ['preproduction', 'production', undefined],
  ['x'.repeat(200), undefined, undefined]
])('for %s, findNearestName returns %s and findNearMiss returns %s', (name, nearest, nearMiss) => {
  expect([findNearestName(name, NAMES), findNearMiss(name, NAMES)]).toEqual([nearest, nearMiss])
})

test('collectReachable visits each node of a cyclic graph once, breadth first', () => {
  const graph: Record<string, string[]> = { a: ['b', 'c'], b: ['d', 'a'], c: ['d'], d: [], e: ['a'] }
  expect([...collectReachable(['a'], (node) => graph[node])]).toEqual(['a', 'b', 'c', 'd'])
})

describe('memoizeRecursive', () => {
  test('computes each key once, and passes a cycle to onCycle', () => {
    const successors: Record<string, string> = { a: 'b', b: 'c', c: 'b' }
    const computedKeys: string[] = []
    const getValue: (key: string) => string = memoizeRecursive(
      (key: string) => {
        computedKeys.push(key)
        return getValue(successors[key])
      },
      (cycle) => cycle.join(' ')
    )
    expect([getValue('a'), getValue('c'), computedKeys]).toEqual(['b c b', 'b c b', ['a', 'b', 'c']])
  })

  test('computes a key again after an error', () => {
    const results = [undefined, 'value']
    const getValue = memoizeRecursive(
      () => results.shift()!.toUpperCase(),
      () => 'cycle'
    )
    expect(() => getValue('key')).toThrow(TypeError)
    expect(getValue('key')).toBe('VALUE')
  })
})
