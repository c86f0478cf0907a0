// Minimal cases of the bugs that `npm run differential` found. The expected values are from Terramate 0.17.2.
import { describe, expect, test } from '@jest/globals'
import { createStackFiles } from './support/files.js'
import { createInputBlock, listFiles } from './support/list.js'

describe('global evaluation', () => {
  test.each([
    ['an unset in a labeled block creates no object', ['globals "a" "b" { c = unset }', '', ''], {}],
    [
      'an unset in a labeled block keeps the enclosing object',
      ['globals { a = { b = 1 } }', 'globals "a" { b = unset }', 'globals "a" "c" { d = unset }'],
      { a: {} }
    ],
    [
      'a labeled block below the first definition also extends an object that overrides it',
      ['globals { a = { root = 1 } }', 'globals "a" { middle = 1 }', 'globals { a = { leaf = 1 } }'],
      { a: { leaf: 1, middle: 1 } }
    ],
    [
      'an overridden key is dropped when the object of its first definition is replaced',
      ['globals "a" { x = 0 }', 'globals { a = { middle = 1 } }', 'globals "a" { x = 2 }'],
      { a: { middle: 1 } }
    ]
  ])('%s', async (_, [root, middle, leaf], expected) => {
    const files = { 'g.tm': root, 'm/g.tm': middle, 'm/l/g.tm': leaf, 'm/l/stack.tm': 'stack {}' }
    const { matrix } = await listFiles(files, { rowFields: 'all = global' })
    expect(matrix.include[0].all).toEqual(expected)
  })

  test.each([
    ['a nested block other than map', 'inner {}', /"inner".*"map"/],
    ['a map without a label', 'map {}', /label/],
    ['a map without for_each', 'map "a" {\n key = "k"\n value = 1\n }', /for_each/],
    ['a map without a key', 'map "a" {\n for_each = []\n value = 1\n }', /key/]
  ])('rejects %s even if no global is read', async (_, body, message) => {
    await expect(listFiles({ 'stack.tm': `stack {}\nglobals {\n ${body}\n}\n` })).rejects.toThrow(message)
  })
})

describe('dependency filters on the cycles /a -> /b -> /a and /c -> /c', () => {
  const files = {
    ...createStackFiles({
      a: { id: 'a', tags: ['a'] },
      b: { id: 'b', tags: ['b'] },
      c: { id: 'c', tags: ['c'] }
    }),
    'a/input.tm': createInputBlock('b'),
    'b/input.tm': createInputBlock('a'),
    'c/input.tm': createInputBlock('c')
  }

  test.each([
    ['exclude-all-dependencies', 'a', ['/a']],
    ['exclude-all-dependents', 'a', ['/a']],
    ['exclude-all-dependents', 'a,b,c', ['/c']],
    ['only-all-dependencies', 'a', ['/b']],
    ['only-all-dependents', 'a,b,c', ['/a', '/b']],
    ['only-direct-dependencies', 'c', ['/c']],
    ['only-direct-dependents', 'a,c', ['/b', '/c']]
  ])('%s with the tags %s selects %j', async (dependencyFilters, tags, expected) => {
    expect((await listFiles(files, { dependencyFilters, tags })).paths).toEqual(expected)
  })
})
