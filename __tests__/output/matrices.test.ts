import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { packBatches } from '../../src/graph/batches.js'
import { computeRowKey } from '../../src/output/matrix/keys.js'
import { warnAboutGitHubLimits } from '../../src/output/matrix/github-limits.js'
import { createBlock, createStackFiles } from '../support/files.js'
import { listFiles, createNumberedNames } from '../support/list.js'

describe('computeRowKey', () => {
  test.each([
    ['/stacks/live/eu-west-1', /^stacks_live_eu-west-1$/],
    ['/', /^root__[\da-f]{16}$/],
    ['/Zürich/my_app', /^zurich_my_app__[\da-f]{16}$/],
    [`/${'long/'.repeat(20)}end`, /_long_end__[\da-f]{16}$/]
  ])('gives %s a readable key', (path, expected) => {
    expect(computeRowKey([path])).toMatch(expected)
  })

  test('gives distinct paths distinct keys that are valid artifact names', async () => {
    const segment = fc.string({
      unit: fc.constantFrom('a', 'A', '-', '_', '.', ' ', 'é', '日', 'x'.repeat(31)),
      minLength: 1,
      maxLength: 3
    })
    const path = fc.array(segment, { maxLength: 3 }).map((parts) => `/${parts.join('/')}`)
    await fc.assert(
      fc.property(fc.uniqueArray(path, { maxLength: 300, size: 'max' }), (paths) => {
        const keys = paths.map((stackPath) => computeRowKey([stackPath]))
        expect([keys.filter((key) => !/^[a-z0-9_-]{1,64}$/.test(key)), new Set(keys).size]).toEqual([
          [],
          paths.length
        ])
      }),
      { seed: 3, numRuns: 30 }
    )
  })
})

describe('batches', () => {
  test('differ by one stack at most, and keep neighbors together', async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 900 }), fc.integer({ min: 1, max: 256 }), (count, maxJobs) => {
        const names = createNumberedNames(count)
        const batches = packBatches([names.map((name) => [name])], maxJobs)
        const sizes = batches.map(({ length }) => length)
        expect([batches.flat(), batches.length]).toEqual([names, Math.min(count, maxJobs)])
        expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1)
      }),
      { seed: 4, numRuns: 50 }
    )
  })

  test('are allocated to partitions in proportion to their sizes', () => {
    const partitions = [
      createNumberedNames(30, 'a'),
      createNumberedNames(10, 'b'),
      createNumberedNames(1, 'c')
    ].map((names) => names.map((name) => [name]))
    expect(packBatches(partitions, 5).map(({ length }) => length)).toEqual([10, 10, 10, 10, 1])
  })

  test('have a key, a name and dirs', async () => {
    const { matrix } = await listFiles(createStackFiles(['a', 'b', 'c']), { maxJobs: 2 })
    expect(matrix.include).toEqual([
      { key: expect.stringMatching(/^a__/), name: 'a and 1 more', dirs: ['a', 'b'] },
      { key: 'c', name: 'c', dirs: ['c'] }
    ])
  })

  test.each([0, 257, 1.5])('max-jobs %d is rejected', async (maxJobs) => {
    await expect(listFiles({}, { maxJobs })).rejects.toThrow(/max-jobs.*1 to 256/)
  })
})

describe('buildMatrices with ordered stacks', () => {
  const HUB = {
    ...createStackFiles({ hub: { before: ['/apps'] }, solo: {} }),
    ...createStackFiles(createNumberedNames(8, 'apps/'))
  }
  const rowFields = 'own = terramate.stack.name == "hub"'

  test.each([
    [{}, /in parallel.*\/hub → \/apps\/00000.*max-waves/],
    [{ maxJobs: 5 }, /9 of the 10 stacks in one batch.*max-waves/],
    [{ maxJobs: 2 }, /9 of the 10 stacks in one batch.*max-waves/],
    [{ maxJobs: 1 }, /^$/],
    [{ maxJobs: 5, maxWaves: 2 }, /^$/],
    [{ maxJobs: 5, maxWaves: 2, rowFields }, /not safe in parallel/]
  ])('with %j warns %s', async (options, message) => {
    expect((await listFiles(HUB, { runOrder: true, ...options })).warningText).toMatch(message)
  })

  test('throws when row-fields split an ordered batch', async () => {
    await expect(listFiles(HUB, { runOrder: true, maxJobs: 5, rowFields })).rejects.toThrow(
      /cannot share a batch.*max-waves/
    )
  })

  test('names the longest chain when max-waves is exceeded', async () => {
    await expect(listFiles(HUB, { maxWaves: 1 })).rejects.toThrow(/needs 2 waves.*\/hub → \/apps\/0000/)
  })
})

describe('row-fields', () => {
  const FILES = { ...createStackFiles(['a', 'b']), 'a/g.tm': createBlock('globals', { env: 'live' }) }

  test('keep their types, and the digits of a long number', async () => {
    const rowFields = ['env = global.env', 'more = { list = [1.5, true], id = 12345678901234567890 }']
    const { matrix } = await listFiles(FILES, { workingDirectory: 'a', rowFields })
    expect(matrix.include).toEqual([
      {
        key: 'a',
        name: 'a',
        dir: 'a',
        id: null,
        tags: [],
        env: 'live',
        more: { id: '12345678901234567890', list: [1.5, true] }
      }
    ])
  })

  test.each([
    ['env = global.env', /env has no value for the stack "\/b".*global.env is not defined/],
    ['env = null', /is null/],
    ['Name = "x"', /already has the field "Name"/],
    ['env: global.env', /Expected "="/],
    ['env {}', /one attribute per line/]
  ])('%s is rejected', async (rowFields, message) => {
    await expect(listFiles(FILES, { rowFields })).rejects.toThrow(message)
  })

  test('need a job for each value', async () => {
    await expect(listFiles(FILES, { rowFields: 'n = terramate.stack.name', maxJobs: 1 })).rejects.toThrow(
      /2 different values/
    )
  })
})

describe('warnAboutGitHubLimits', () => {
  const collectWarnings = (rows: number, dirs: string[]) => {
    const warnings: string[] = []
    warnAboutGitHubLimits(
      { matrix: { include: Array(rows).fill({ key: 'k', name: 'n', dirs }) } },
      (message) => warnings.push(message)
    )
    return warnings
  }

  test('accepts 256 rows, and proposes max-jobs for 257', () => {
    expect([collectWarnings(256, []), collectWarnings(257, [])]).toEqual([
      [],
      [expect.stringMatching(/257 rows.*max-jobs/)]
    ])
  })

  test('counts each UTF-8 byte twice', () => {
    expect([collectWarnings(1, ['é'.repeat(249_000)]), collectWarnings(1, ['é'.repeat(251_000)])]).toEqual([
      [],
      [expect.stringMatching(/1 MB/)]
    ])
  })
})
