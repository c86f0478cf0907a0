import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { createBlock, createExpression } from '../support/files.js'
import {
  ENVIRONMENTS,
  NEEDS_ENVIRONMENT,
  defineInput,
  createDefinitionFiles,
  createInstanceBlock,
  captureLoadError,
  defineProbeStack,
  loadProbeValue,
  loadProbeValues
} from './support.js'

const UUID = '0a1b2c3d-0000-4000-8000-00000000abcd'
const defineExport = (name: string, value: string) =>
  createBlock(`define bundle export "${name}"`, { value: createExpression(value) })
const defineAlias = (expression: string) =>
  createBlock('define bundle', { alias: createExpression(expression) })

const HUB = {
  ...createDefinitionFiles(
    'hub',
    defineAlias('"main"'),
    defineInput('zone', { default: 7 }),
    defineExport('twice', 'bundle.input.zone.value * 2')
  ),
  'z/hub.tm': createInstanceBlock('hub', { source: '/catalog/hub', uuid: UUID })
}
const createLookupProject = (expression: string) => ({
  ...HUB,
  ...createDefinitionFiles('web', defineProbeStack(expression)),
  'a/web.tm': createInstanceBlock('web')
})

test.each([
  [
    'tm_bundle("hub", "main")',
    {
      class: 'hub',
      alias: 'main',
      uuid: UUID,
      environment: { available: false },
      input: { zone: { value: 7 } },
      export: { twice: { value: 14 } }
    }
  ],
  [`tm_bundle("hub", "${UUID}").alias`, 'main'],
  ['tm_try(tm_bundle("hub", "main").alias, "swallowed")', 'main'],
  ['tm_can(tm_bundle("hub", "main"))', true],
  ['true ? 1 : tm_bundle("hub", "main").alias', '1'],
  ['tm_try(tm_bundle("hub", "gone"), "missed")', 'missed'],
  ['tm_try(tm_bundle("other", "main"), "missed")', 'missed'],
  ['tm_try(tm_bundle("web", "/a:web"), "itself")', 'itself']
])('the lookup %s returns %j', async (expression, value) => {
  expect(await loadProbeValue(createLookupProject(expression))).toEqual(value)
})

test.each([
  [
    'tm_bundle("hub", "gone")',
    /bundle.tm.hcl:9: Bundle "web" \(\/a\/web.tm:1\): .*no bundle of class "hub" with the alias "gone"/
  ],
  ['tm_bundle("web", "/a:web")', /Lookup cycle/]
])('the lookup %s fails', async (expression, message) => {
  expect(await captureLoadError(createLookupProject(expression))).toMatch(message)
})

test('tm_try does not catch an error in the bundle that is looked up', async () => {
  const broken = createDefinitionFiles('hub', defineAlias('"main"'), defineExport('x', 'global.gone'))
  expect(
    await captureLoadError({ ...createLookupProject('tm_try(tm_bundle("hub", "main"), 1)'), ...broken })
  ).toMatch(/Bundle "hub".*global.gone/)
})

describe('a lookup in an environment', () => {
  const environmentBlocks = createBlock('environment "qa"') + createBlock('environment "live"')
  const createProject = (expression: string, inputs = {}) => ({
    ...HUB,
    ...ENVIRONMENTS,
    ...createDefinitionFiles('db', NEEDS_ENVIRONMENT, defineAlias('"db"')),
    ...createDefinitionFiles(
      'web',
      NEEDS_ENVIRONMENT,
      defineInput('db', { type: createExpression('bundle("db")'), default: null }),
      defineProbeStack(expression, createExpression('"/${bundle.environment.id}"'))
    ),
    'a.tm':
      createInstanceBlock('a', { inputs }, environmentBlocks) +
      createInstanceBlock('db', { source: '/catalog/db' }, environmentBlocks)
  })

  test.each([
    ['tm_bundle("db", "db").environment.id', {}, ['qa', 'live']],
    ['tm_bundle("db", "db", "qa").environment.id', {}, ['qa', 'qa']],
    ['tm_try(tm_bundle("hub", "main").alias, "missed")', {}, ['missed', 'missed']],
    ['tm_bundle("hub", "main", "").alias', {}, ['main', 'main']],
    ['bundle.input.db.value.environment.id', { db: 'db' }, ['qa', 'live']],
    ['bundle.input.db.value.environment.id', { db: ['db', 'live'] }, ['live', 'live']]
  ])('%s with the inputs %j returns %j', async (expression, inputs, [qa, live]) => {
    expect(await loadProbeValues(createProject(expression, inputs))).toEqual({ '/qa': qa, '/live': live })
  })
})

describe('BundleScheduler', () => {
  const pathFromName = createExpression('"/${bundle.input.name.value}"')
  /** Each instance exports the depth of its parent plus one. */
  const createLinkedBundles = (
    parents: Record<string, string | null>,
    depth: string,
    extraBlocks = defineAlias('bundle.input.name.value') + defineInput('parent')
  ) => ({
    ...createDefinitionFiles(
      'web',
      defineInput('name'),
      extraBlocks,
      createBlock('define bundle lets', { depth: createExpression(depth) }),
      defineExport('depth', 'bundle.let.depth'),
      defineProbeStack('bundle.let.depth', pathFromName)
    ),
    'a.tm': Object.entries(parents)
      .map(([name, parent]) => createInstanceBlock(name, { inputs: { name, parent } }))
      .join('')
  })
  const PARENT = 'tm_bundle("web", bundle.input.parent.value).export.depth.value + 1'
  const createParentChain = (length: number, last: string | null) =>
    Object.fromEntries(
      Array.from({ length }, (_, index) => [`n${index}`, index + 1 < length ? `n${index + 1}` : last])
    )

  test.each([
    ['tm_try', 'gone', `tm_try(${PARENT}, 1)`, undefined],
    ['a conditional', '', `bundle.input.parent.value == "" ? 1 : ${PARENT}`, undefined],
    [
      'typed inputs',
      null,
      'bundle.input.parent.value == null ? 1 : bundle.input.parent.value.export.depth.value + 1',
      defineAlias('bundle.input.name.value') +
        defineInput('parent', { type: createExpression('bundle("web")') })
    ],
    [
      'aliases that contain lookups',
      '',
      `bundle.input.parent.value == "" ? 1 : ${PARENT}`,
      defineAlias('bundle.let.depth > 0 ? bundle.input.name.value : ""') + defineInput('parent')
    ]
  ])('resolves a chain of 1,000 lookups that uses %s', async (_, last, depth, extraBlocks) => {
    expect(
      (await loadProbeValues(createLinkedBundles(createParentChain(1000, last), depth, extraBlocks)))['/n0']
    ).toBe(1000)
  })

  test('breaks a cycle at one of its members, not at a bundle that waits for it', async () => {
    const depths = await loadProbeValues(
      createLinkedBundles({ a: 'x', x: 'y', y: 'x' }, `tm_try(${PARENT}, 1)`)
    )
    expect(depths).toEqual({ '/x': 1, '/y': 2, '/a': 2 })
  })

  test('names a member of a cycle that no tm_try catches', async () => {
    expect(await captureLoadError(createLinkedBundles({ a: 'x', x: 'y', y: 'x' }, PARENT))).toMatch(
      /Bundle "x".*Lookup cycle.*"y"/
    )
  })

  test('resolves any forest of lookups, in any order of names', async () => {
    const forest = fc
      .uniqueArray(fc.nat(99), { minLength: 1, maxLength: 12 })
      .chain((ids) =>
        fc.tuple(
          fc.constant(ids),
          fc.tuple(...ids.map((_, index) => fc.integer({ min: -1, max: index - 1 })))
        )
      )
    const property = fc.property(forest, async ([ids, parentIndexes]) => {
      const getDepth = (index: number): number => (index < 0 ? 0 : getDepth(parentIndexes[index]) + 1)
      const parents = Object.fromEntries(ids.map((id, index) => [`n${id}`, `n${ids[parentIndexes[index]]}`]))
      expect(await loadProbeValues(createLinkedBundles(parents, `tm_try(${PARENT}, 1)`))).toEqual(
        Object.fromEntries(ids.map((id, index) => [`/n${id}`, getDepth(index)]))
      )
    })
    await fc.assert(property, { seed: 5, numRuns: 30 })
  })
})
