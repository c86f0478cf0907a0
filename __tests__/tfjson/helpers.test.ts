import { describe, expect, test } from '@jest/globals'
import * as tf from '../../src/tfjson/index.js'
import { PROGRAMS, readFixture } from './fixtures.js'

test.each<[tf.Actions, string[]]>([
  [['no-op'], ['isNoOp']],
  [['create'], ['isCreate']],
  [['read'], ['isRead']],
  [['open'], ['isOpen']],
  [['update'], ['isUpdate']],
  [['delete'], ['isDelete']],
  [['forget'], ['isForget']],
  [
    ['delete', 'create'],
    ['isDestroyBeforeCreate', 'isReplace']
  ],
  [
    ['create', 'delete'],
    ['isCreateBeforeDestroy', 'isReplace']
  ],
  [['create', 'forget'], ['isForgetAndCreate']],
  [['forget', 'create'], ['isForgetAndCreate']],
  [['create', 'create'], []],
  [[], []]
])('the actions %j satisfy only %j', async (actions, expected) => {
  const predicates = Object.entries(await import('../../src/tfjson/actions.js'))
  expect(
    predicates
      .filter(([, predicate]) => predicate(actions))
      .map(([name]) => name)
      .sort()
  ).toEqual(expected)
})

describe.each(PROGRAMS)('plans of %s', (program) => {
  const everything = tf.decodePlan(readFixture('everything.json', program))
  const secrets = tf.decodePlan(readFixture('secrets.json', program))
  const getChange = (plan: tf.Plan, name: string) =>
    plan.resource_changes!.find((resource) => resource.name === name)!.change

  test('isImport and isMove select imported and moved resources', () => {
    expect(everything.resource_changes!.filter(tf.isImport).map(({ change }) => change.importing)).toEqual([
      { id: 's3cret-import-id' }
    ])
    expect(everything.resource_changes!.filter(tf.isMove).map(({ name }) => name)).toEqual(['new_name'])
  })

  test('valueAt resolves replace_paths', () => {
    const { before, after, replace_paths } = getChange(everything, 'swapped')
    expect(replace_paths!.map((path) => [tf.valueAt(before, path), tf.valueAt(after, path)])).toEqual([
      [1, 2]
    ])
  })

  test('stateModules and configModules list parents first', () => {
    const addresses = ['module.outer', 'module.outer.module.inner']
    expect(tf.stateModules(everything.planned_values).map(({ address }) => address)).toEqual([
      undefined,
      ...addresses
    ])
    expect([...tf.configModules(everything.configuration).keys()]).toEqual(['', ...addresses])
    expect(tf.stateResources(tf.decodeState(readFixture('state.json', program)).values).at(-1)?.address).toBe(
      `${addresses[1]}.terraform_data.deep`
    )
    expect(tf.stateResources(tf.decodeState(readFixture('empty-state.json', program)).values)).toEqual([])
  })

  test('markedPaths, isMarked and maskMarked read the mark trees', () => {
    const { after, after_sensitive, after_unknown } = getChange(secrets, 'vault')
    expect(tf.markedPaths(after_sensitive)).toEqual([['input', 'password']])
    expect(tf.isMarked(after_unknown, ['output', 'password'])).toBe(true)
    expect(tf.isMarked(after_unknown, ['input'])).toBe(false)
    expect(tf.encodeDocument(tf.valueAt(tf.maskMarked(after!, after_sensitive, '***'), ['input']))).toBe(
      '{"__proto__":0.1,"password":"***","s3cret-key":9007199254740993}'
    )
  })

  test('readExpression distinguishes null from an unknown value', () => {
    const getExpressions = (name: string) =>
      secrets.configuration!.root_module!.resources!.find((resource) => resource.name === name)!.expressions!
    expect(tf.readExpression(getExpressions('reader').triggers_replace!)).toEqual({ kind: 'null' })
    expect(tf.readExpression(getExpressions('reader').input!)).toEqual({
      kind: 'unknown',
      references: ['terraform_data.vault.id', 'terraform_data.vault']
    })
    expect(tf.readExpression(getExpressions('clock').input!)).toEqual({ kind: 'unknown', references: [] })
  })

  test('failedChecks returns only failed checks', () => {
    expect(tf.failedChecks(secrets).map(({ address }) => address.to_display)).toEqual(['check.strength'])
    expect(tf.failedChecks(everything)).toEqual([])
  })

  test("blockType returns a resource's object type", () => {
    const { provider_schemas } = tf.decodeProviderSchemas(readFixture('schemas.json', program))
    const { block } =
      provider_schemas!['registry.terraform.io/hashicorp/random']!.resource_schemas!.random_pet!
    expect(tf.blockType(block!)).toMatchObject(['object', { keepers: ['map', 'string'], length: 'number' }])
  })
})

test.each<[string, tf.Expression, string]>([
  ['false', { constant_value: false }, 'constant'],
  ['a constant that looks like an expression', { constant_value: { references: ['a'] } }, 'constant'],
  ['a constant beside references', { constant_value: 1, references: ['var.a'] }, 'unknown'],
  ['no references', { references: [] }, 'unknown'],
  ['a list of blocks', [{ port: { constant_value: 1 } }], 'blocks'],
  ['a single block', { create: { constant_value: '5m' } }, 'block'],
  ['a block with an argument called references', { references: { constant_value: 1 } }, 'block'],
  ['a block with blocks called references', { references: [{ id: {} }] }, 'block']
])('readExpression classifies %s', (_, expression, kind) => {
  const document = {
    format_version: '1.2',
    configuration: { provider_config: { p: { expressions: { expression } } } }
  }
  expect(
    tf.readExpression(tf.decodePlan(document).configuration!.provider_config!.p!.expressions!.expression!)
      .kind
  ).toBe(kind)
})

test('the mark functions index lists and ignore inherited properties', () => {
  const marks = { list: [false, { key: true }] }
  expect(tf.markedPaths(marks)).toEqual([['list', 1, 'key']])
  expect(tf.maskMarked({ list: [1, { key: 2 }] }, marks, null)).toEqual({ list: [1, { key: null }] })
  expect(tf.isMarked(true)).toBe(true)
  expect(tf.valueAt(marks, ['constructor'])).toBeUndefined()
  expect(tf.valueAt(marks, ['list', 'length'])).toBeUndefined()
})

const INNER = ['object', { port: 'number' }]

test.each([
  ['single', INNER],
  ['group', INNER],
  ['list', ['list', INNER]],
  ['set', ['set', INNER]],
  ['map', ['map', INNER]]
])('attributeType and blockType apply the nesting mode %s', (nesting_mode, expected) => {
  const attributes = { port: { type: 'number' as const } }
  expect(tf.attributeType({ nested_type: { nesting_mode, attributes } })).toEqual(expected)
  expect(tf.blockType({ block_types: { rule: { nesting_mode, block: { attributes } } } })).toEqual([
    'object',
    { rule: expected }
  ])
})
