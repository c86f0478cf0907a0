import { expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import type { Row } from '../../src/index.js'
import { type Files, createBlock, createStackFiles } from '../support/files.js'
import { createInputBlock, listFiles, createNumberedNames } from '../support/list.js'

const TAGGED = { tags: ['x'] }
const listRowDirs = (row: Row) => (row.dirs ?? [row.dir]) as string[]

test.each<[string, Files, string[]]>([
  [
    'stacks in the order in which they become ready',
    createStackFiles({
      a: TAGGED,
      b: TAGGED,
      c: { ...TAGGED, after: ['/b'] },
      d: { ...TAGGED, after: ['/a'] }
    }),
    ['/a', '/b', '/d', '/c']
  ],
  [
    'parents before children',
    createStackFiles({ a: { ...TAGGED, after: ['/z'] }, 'a/m/b': TAGGED, z: TAGGED }),
    ['/z', '/a', '/a/m/b']
  ],
  [
    'the root stack anywhere',
    createStackFiles({ '.': { ...TAGGED, after: ['/z'] }, z: TAGGED }),
    ['/z', '/']
  ],
  [
    'through an unselected stack',
    createStackFiles({ a: { ...TAGGED, after: ['/m'] }, m: { after: ['/z'] }, z: TAGGED }),
    ['/z', '/a']
  ],
  [
    'by the edges of an unselected stack',
    createStackFiles({ a: TAGGED, m: { after: ['/z'], before: ['/a'] }, z: TAGGED }),
    ['/z', '/a']
  ],
  [
    'through an unselected parent',
    createStackFiles({ a: { after: ['/z'] }, 'a/b': TAGGED, z: TAGGED }),
    ['/z', '/a/b']
  ],
  [
    'by path when only an unselected parent has an edge',
    createStackFiles({ a: {}, 'a/b': TAGGED, z: TAGGED }),
    ['/a/b', '/z']
  ],
  [
    'a producer before its consumer',
    { ...createStackFiles({ a: TAGGED, z: { ...TAGGED, id: 'z' } }), 'a/in.tm': createInputBlock('z') },
    ['/z', '/a']
  ],
  [
    "by Terragrunt's dependencies",
    {
      ...createStackFiles({ a: TAGGED, z: TAGGED }),
      'a/terragrunt.hcl': createBlock('dependencies', { paths: ['../z'] })
    },
    ['/z', '/a']
  ]
])('runOrder sorts %s', async (_, files, expected) => {
  expect((await listFiles(files, { tags: 'x', runOrder: true })).paths).toEqual(expected)
})

test('a data edge against the declared order is dropped, with a warning', async () => {
  const files = {
    ...createStackFiles({ a: { before: ['/m'] }, m: { before: ['/z'] }, z: { id: 'z' } }),
    'a/in.tm': createInputBlock('z')
  }
  const { paths, warningText } = await listFiles(files, { runOrder: true })
  expect(paths).toEqual(['/a', '/m', '/z'])
  expect(warningText).toMatch(/"\/a" depends on "\/z", but/)
})

test('a dropped data edge does not affect how the ties of a partial selection break', async () => {
  const files = {
    ...createStackFiles({
      a: { after: ['/m'] },
      b: { id: 'b', after: ['/z'] },
      m: { tags: ['skip'], after: ['/z'] },
      z: {}
    }),
    'z/in.tm': createInputBlock('b')
  }
  expect((await listFiles(files, { noTags: 'skip', runOrder: true })).paths).toEqual(['/z', '/b', '/a'])
})

test.each<[string, Files, string[][]]>([
  [
    'a parent that takes data from its child',
    {
      ...createStackFiles({
        top: {},
        'top/a': {},
        'top/a/keys': { id: 'k' },
        'top/a/keys/x': {},
        'top/a/z': {}
      }),
      'top/a/in.tm': createInputBlock('k')
    },
    [['top'], ['top/a/keys'], ['top/a'], ['top/a/keys/x', 'top/a/z']]
  ],
  [
    'a stack that takes data from its grandchild, which still follows its own parent',
    { ...createStackFiles({ a: {}, 'a/b': {}, 'a/b/c': { id: 'c' } }), 'a/in.tm': createInputBlock('c') },
    [['a/b'], ['a/b/c'], ['a']]
  ],
  [
    'a parent that takes data from its child through another stack',
    {
      ...createStackFiles({ a: {}, 'a/b': { id: 'b' }, m: { id: 'm' } }),
      'a/in.tm': createInputBlock('m'),
      'm/in.tm': createInputBlock('b')
    },
    [['a/b'], ['m'], ['a']]
  ],
  [
    'a parent that is also declared after the child',
    { ...createStackFiles({ a: { after: ['b'] }, 'a/b': { id: 'b' } }), 'a/in.tm': createInputBlock('b') },
    [['a/b'], ['a']]
  ]
])('a data edge overrides nesting for %s', async (_, files, expected) => {
  const { waves, warningText } = await listFiles(files, { maxWaves: 9 })
  expect([waves!.map(({ include }) => include.flatMap(listRowDirs)), warningText]).toEqual([expected, ''])
})

test('runOrder keeps every stack of a selection in which a data edge overrides nesting', async () => {
  const files = {
    ...createStackFiles({ a: TAGGED, 'a/b': { ...TAGGED, id: 'b' }, z: {} }),
    'a/in.tm': createInputBlock('b')
  }
  expect((await listFiles(files, { tags: 'x', runOrder: true })).paths).toEqual(['/a/b', '/a'])
})

test('reverse puts dependents first, each in the earliest wave that the reversed order allows', async () => {
  const files = createStackFiles({ app: { after: ['/db'] }, db: {}, other: {} })
  const { paths, waves } = await listFiles(files, { reverse: true, maxWaves: 2 })
  expect(paths).toEqual(['/app', '/other', '/db'])
  expect(waves!.map(({ include }) => include.flatMap(listRowDirs))).toEqual([['app', 'other'], ['db']])
})

test.each<[string, Files, RegExp]>([
  [
    'declared',
    createStackFiles({
      0: { after: ['/a'] },
      a: { before: ['/b'] },
      b: { before: ['/c'] },
      c: { before: ['/a'] }
    }),
    /: \/a → \/b → \/c → \/a\./
  ],
  [
    "through a stack's own tag",
    createStackFiles({ a: { ...TAGGED, after: ['tag:x'] }, b: TAGGED }),
    /: \/a → \/a\./
  ],
  [
    'of a parent after its child',
    createStackFiles({ a: { after: ['b'] }, 'a/b': {} }),
    /: \/a → \/a\/b → \/a\./
  ],
  [
    'of data',
    {
      ...createStackFiles({ a: { id: 'a' }, b: { id: 'b' } }),
      'a/in.tm': createInputBlock('b'),
      'b/in.tm': createInputBlock('a')
    },
    /: \/a → \/b → \/a\. Sharing/
  ]
])('a cycle, %s, is an error only when the order is needed', async (_, files, message) => {
  await expect(listFiles(files, { runOrder: true })).rejects.toThrow(message)
  expect((await listFiles(files)).paths).toContain('/a')
})

test('runOrder sorts a chain of 3,000 stacks without a stack overflow', async () => {
  const names = createNumberedNames(3000)
  const files = createStackFiles(
    Object.fromEntries(
      names.map((name, index) => [
        name,
        { tags: index ? ['x'] : [], after: names.slice(index + 1, index + 2).map((next) => `/${next}`) }
      ])
    )
  )
  const { paths, waves } = await listFiles(files, { tags: 'x', runOrder: true, maxWaves: 3000, maxJobs: 1 })
  expect([paths[0], paths.at(-1), waves!.length]).toEqual(['/s02999', '/s00001', 2999])
})

/** Stack i may follow only stacks before it, by any of the four edge kinds, so there is no cycle. */
const randomProject = fc
  .array(
    fc.record({
      name: fc.nat(99),
      selected: fc.boolean(),
      kind: fc.nat(1),
      links: fc.array(fc.tuple(fc.nat(), fc.constantFrom('after', 'before', 'tag', 'input')), {
        maxLength: 2
      })
    }),
    { minLength: 1, maxLength: 12, size: 'max' }
  )
  .map((specs) => {
    const stacks = specs.map((spec, index) => ({
      ...spec,
      dir: `n${spec.name}-${index}`,
      earlier: new Set<string>(),
      fields: {
        id: `id${index}`,
        tags: [`t${index}`, ...(spec.selected ? ['x'] : [])],
        after: new Set<string>(),
        before: new Set<string>()
      }
    }))
    const files: Files = {}
    stacks.forEach((stack, index) => {
      for (const [targetIndex, edgeKind] of index > 0 ? stack.links : []) {
        const target = stacks[targetIndex % index]
        for (const dir of [target.dir, ...target.earlier]) stack.earlier.add(dir)
        if (edgeKind === 'before') target.fields.before.add(`/${stack.dir}`)
        else if (edgeKind === 'input')
          files[`${stack.dir}/${target.dir}.tm`] = createInputBlock(target.fields.id, target.dir)
        else stack.fields.after.add(edgeKind === 'tag' ? `tag:${target.fields.tags[0]}` : `../${target.dir}`)
      }
    })
    for (const { dir, fields, kind } of stacks) {
      files[`${dir}/stack.tm`] =
        createBlock('stack', { ...fields, after: [...fields.after], before: [...fields.before] }) +
        createBlock('globals', { kind })
    }
    const selected = stacks.filter((stack) => stack.selected)
    const pairs = selected.flatMap((late) =>
      selected.filter(({ dir }) => late.earlier.has(dir)).map((early) => [early.dir, late.dir])
    )
    return { files, selected, pairs }
  })

test('in the array and in batches, each stack appears once and follows all of its predecessors', async () => {
  await fc.assert(
    fc.property(
      randomProject,
      fc.integer({ min: 1, max: 6 }),
      async ({ files, selected, pairs }, maxJobs) => {
        const { paths, matrix } = await listFiles(files, { tags: 'x', runOrder: true, maxJobs })
        const order = paths.map((path) => path.slice(1))
        const batches = matrix.include.map(listRowDirs)
        const expected = selected.map(({ dir }) => dir).sort()
        expect([order.toSorted(), batches.flat().sort()]).toEqual([expected, expected])
        expect(batches.length).toBeLessThanOrEqual(maxJobs)
        if (pairs.length === 0) expect(batches.length).toBe(Math.min(maxJobs, expected.length))
        for (const [early, late] of pairs) {
          for (const list of [order, batches.find((batch) => batch.includes(late))!]) {
            expect(list.slice(0, list.indexOf(late))).toContain(early)
          }
        }
      }
    ),
    { seed: 6, numRuns: 120 }
  )
})

test('in waves, each stack appears once, in the earliest possible wave, in a batch with its row fields', async () => {
  await fc.assert(
    fc.property(
      randomProject,
      fc.integer({ min: 2, max: 6 }),
      async ({ files, selected, pairs }, maxJobs) => {
        const { waves } = await listFiles(files, {
          tags: 'x',
          maxWaves: 12,
          maxJobs,
          rowFields: 'kind = global.kind'
        })
        const getDepth = (dir: string): number =>
          Math.max(-1, ...pairs.filter(([, late]) => late === dir).map(([early]) => getDepth(early))) + 1
        const assignments = waves!.flatMap(({ include }, wave) =>
          include.flatMap((row) => listRowDirs(row).map((dir) => [dir, wave, row.kind]))
        )
        expect(assignments.sort()).toEqual(selected.map(({ dir, kind }) => [dir, getDepth(dir), kind]).sort())
        expect(waves!.filter(({ include }) => include.length < 1 || include.length > maxJobs)).toEqual([])
        const keys = waves!.flatMap(({ include }) => include.map(({ key }) => key))
        expect(new Set(keys).size).toBe(keys.length)
      }
    ),
    { seed: 7, numRuns: 120 }
  )
})
