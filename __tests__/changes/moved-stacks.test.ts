import { describe, expect, test } from '@jest/globals'
import { createBlock, createExpression, createStackFiles } from '../support/files.js'
import {
  analyzePullRequest,
  createResources,
  createStack,
  createStackWithId,
  testRemovalCases
} from './removals.js'

const MOVED = /moved.*"\/a" to "\/b"/
const DATABASE = createResources('db')
const PROVIDERS =
  createBlock('terraform', { required_version: '>= 1.6' }) +
  createBlock('provider "aws"', { region: 'eu-west-1', profile: 'prod', max_retries: 5 })
const TAGS = { team: 'core', stage: 'prod', owner: 'ops' }
const GENERATED_HEADER = '// TERRAMATE: GENERATED AUTOMATICALLY DO NOT EDIT\n\n'

const createModuleCall = (source: string, attributes = {}, label = 'main') =>
  createBlock(`module "${label}"`, { source, ...attributes })

describe('a move is recognized by the stack id', () => {
  testRemovalCases([
    ['in any letter case', createStackWithId('a'), { a: null, ...createStackWithId('b', 'DB') }, [], MOVED],
    [
      'in a directory that was already a stack',
      { ...createStackWithId('a'), ...createStackFiles(['b']) },
      { a: null, ...createStackWithId('b') },
      [],
      MOVED
    ],
    [
      'if a file remains',
      { ...createStackWithId('a'), 'a/notes': '' },
      { 'a/stack.tm.hcl': null, ...createStackWithId('b') },
      [],
      MOVED
    ],
    [
      'below a .tmskip',
      { ...createStackWithId('a'), 'old/.tmskip': '' },
      { a: null, ...createStackWithId('old/a'), 'old/a/reason': '' },
      [],
      /to "\/old\/a"/
    ],
    [
      'in a dot directory, after a comment',
      createStackWithId('a'),
      { a: null, '.old/s.tm': '/* old */ stack { id = "db" }' },
      [],
      /to "\/.old"/
    ],
    [
      'if another stack takes its directory',
      createStackWithId('a'),
      { ...createStackWithId('a', 'new'), ...createStackWithId('b') },
      [],
      MOVED
    ],
    [
      'if two stacks are swapped',
      { ...createStackWithId('a'), ...createStackWithId('b', 'app') },
      { ...createStackWithId('a', 'app'), ...createStackWithId('b') },
      [],
      /"\/a" to "\/b", "\/b" to "\/a"/
    ],
    ['but not if a stack only gets another id', createStackWithId('a'), createStackWithId('a', 'new'), []],
    [
      'but not if a new stack has another id',
      createStackWithId('a'),
      { a: null, ...createStackWithId('b', 'other') },
      ['/a']
    ]
  ])

  test('outside the project root', async () => {
    const files = {
      ...createStackFiles(['infra/a', 'infra/kept', 'infra-2/b']),
      ...createStackWithId('infra/c')
    }
    const change = { 'infra/a': null, 'infra-2': null, 'infra/c': null, ...createStackWithId('other/c') }
    const { paths, warnings } = await analyzePullRequest(files, change, { prefix: '/infra' })
    expect(paths).toEqual(['/a'])
    expect(warnings).toEqual([expect.stringContaining('"/c" to "../other/c"')])
  })
})

describe('a move is recognized by an identical tree', () => {
  testRemovalCases([
    [
      'with nested stacks',
      { ...createStack('a', '# parent'), ...createStack('a/x', '# child') },
      { a: null, ...createStack('b/c', '# parent'), ...createStack('b/c/x', '# child') },
      [],
      /"\/a" to "\/b\/c", "\/a\/x" to/
    ],
    [
      'in a dot directory',
      createStack('a', '# code'),
      { a: null, ...createStack('.old/a', '# code') },
      [],
      /to "\/.old\/a"/
    ],
    [
      'but not by a copy that existed before',
      { ...createStack('a'), ...createStack('b') },
      { a: null },
      ['/a']
    ]
  ])
})

describe('a move is recognized by resource and module text', () => {
  const renamedResources = DATABASE.replaceAll('"db_', '"database_')
  const movedBlocks = [0, 1]
    .map(
      (index) => `moved {\n  from = terraform_data.db_${index}\n  to = terraform_data.database_${index}\n}\n`
    )
    .join('')
  const jsonDatabase = JSON.stringify({
    resource: {
      terraform_data: Object.fromEntries(
        [0, 1, 2, 3].map((index) => [`db_${index}`, { input: `db value ${index}` }])
      )
    }
  })
  const labels = createModuleCall(
    '../labels',
    { team: 'core', stage: 'prod', region: 'eu', owner: 'ops', tier: 1, cost: 2, zone: 3, kind: 4 },
    'labels'
  )
  const createGenerateBlock = (content: string) =>
    createBlock('generate_hcl "main.tf"', {}, createBlock('content', {}, content))

  testRemovalCases([
    [
      'if only a relative source changes',
      createStack('a', createModuleCall('../modules/db')),
      { a: null, ...createStack('prod/a', createModuleCall('../../modules/db')) },
      [],
      /"\/a" to "\/prod\/a"/
    ],
    [
      'if the module version changes too',
      createStack('a', createModuleCall('git::https://example.com/db?ref=v1')),
      { a: null, ...createStack('b', createModuleCall('git::https://example.com/db?ref=v2')) },
      [],
      MOVED
    ],
    [
      'if the stack gets a new id',
      { ...createStack('a'), ...createStackWithId('a') },
      { a: null, ...createStack('b'), ...createStackWithId('b', 'new') },
      [],
      MOVED
    ],
    [
      'if the code is reformatted, with CRLF and comments',
      createStack('a'),
      { a: null, ...createStack('b', DATABASE.replaceAll(' = ', '    = ').replaceAll('\n', ' # moved\r\n')) },
      [],
      MOVED
    ],
    [
      'if the code is spread over new files',
      createStack('a', DATABASE + createResources('dns')),
      { a: null, ...createStack('b'), 'b/dns.tofu': createResources('dns') },
      [],
      MOVED
    ],
    [
      'if the code is converted to JSON',
      createStack('a'),
      { a: null, ...createStackFiles(['b']), 'b/main.tf.json': jsonDatabase },
      [],
      MOVED
    ],
    [
      'if the code is converted from JSON',
      { ...createStackFiles(['a']), 'a/main.tf.json': jsonDatabase },
      { a: null, ...createStack('b') },
      [],
      MOVED
    ],
    [
      'if all values are edited',
      createStack('a'),
      { a: null, ...createStack('b', DATABASE.replaceAll('value', 'setting')) },
      [],
      MOVED
    ],
    [
      'if all resources are renamed',
      createStack('a'),
      { a: null, ...createStack('b', renamedResources) },
      [],
      MOVED
    ],
    [
      'if moved blocks name the former addresses',
      createStack('a', createResources('db', 2)),
      {
        a: null,
        ...createStack('b', createResources('db', 2).replaceAll('"db_', '"database_') + movedBlocks)
      },
      [],
      MOVED
    ],
    [
      'if it is appended to an existing stack',
      { ...createStack('a'), ...createStack('b', createResources('app', 40)) },
      { a: null, 'b/main.tf': createResources('app', 40) + DATABASE },
      [],
      MOVED
    ],
    [
      'if the existing stack already has its shared blocks',
      { ...createStack('a', labels + DATABASE), ...createStack('b', labels) },
      { a: null, 'b/db.tf': DATABASE },
      [],
      MOVED
    ],
    [
      'if two stacks are merged',
      { ...createStack('a'), ...createStack('c', createResources('dns')) },
      { a: null, c: null, ...createStack('b', DATABASE + createResources('dns')) },
      [],
      /"\/a" to "\/b", "\/c" to "\/b"/
    ],
    [
      'if the stack is split',
      createStack('a', ['x', 'y', 'z'].map((name) => createResources(name)).join('')),
      {
        a: null,
        ...createStack('x', createResources('x')),
        ...createStack('y', createResources('y')),
        ...createStack('z', createResources('z'))
      },
      [],
      /"\/a" to "\/x" and "\/y" and "\/z"/
    ],
    [
      'if the code becomes a module',
      createStack('a'),
      { a: null, 'modules/db/main.tf': DATABASE },
      [],
      /to "\/modules\/db"/
    ],
    [
      'if the code moves to a subdirectory',
      createStack('a'),
      { 'a/stack.tm.hcl': null, 'a/main.tf': null, ...createStack('a/prod', DATABASE + PROVIDERS) },
      [],
      /to "\/a\/prod"/
    ],
    [
      'if the code becomes a generate_hcl block',
      createStack('a'),
      { a: null, ...createStackFiles(['b']), 'b/main.tm.hcl': createGenerateBlock(DATABASE) },
      [],
      MOVED
    ],
    [
      "in the stack's own generate_hcl block",
      { ...createStackFiles(['a']), 'a/main.tm.hcl': createGenerateBlock(DATABASE) },
      { a: null, ...createStack('b') },
      [],
      MOVED
    ],
    [
      'in a subdirectory of the stack',
      { ...createStackFiles(['a']), 'a/tf/main.tf': DATABASE },
      { a: null, ...createStack('b') },
      [],
      MOVED
    ],
    [
      'in a file with a syntax error',
      createStack('a', `${DATABASE}resource {`),
      { a: null, ...createStack('b') },
      [],
      MOVED
    ],
    [
      'if a lock file remains',
      { ...createStack('a'), 'a/.terraform.lock.hcl': '' },
      { 'a/stack.tm.hcl': null, 'a/main.tf': null, ...createStack('b') },
      [],
      MOVED
    ],
    [
      'if blocks and lists are written on one line',
      createStack('a', 'resource "x" "a" {\n  ports = [\n1,\n2,\n3,\n  ]\n}\nresource "x" "b" {\n}\n'),
      { a: null, ...createStack('b', 'resource "x" "a" { ports = [1, 2, 3] }\nresource "x" "b" {}\n') },
      [],
      MOVED
    ],
    [
      'if a long block comment is dropped',
      createStack('a', `${DATABASE}/*\n${createResources('old', 9)}*/\n`),
      { a: null, ...createStack('b') },
      [],
      MOVED
    ],
    [
      'if its module moves to another directory',
      createStack('a', createModuleCall('../modules/db')),
      { a: null, ...createStack('b', createModuleCall('../lib/db/')) },
      [],
      MOVED
    ],
    [
      'if its module moves to another repository',
      createStack('a', createModuleCall('./db')),
      { a: null, ...createStack('b', createModuleCall('git::https://example.com/lib//aws/db?ref=v1')) },
      [],
      MOVED
    ],
    [
      'if its resource becomes a module call',
      createStack('a', createBlock('resource "bucket" "main"', TAGS)),
      { a: null, ...createStack('b', createModuleCall('../bucket', TAGS)) },
      [],
      MOVED
    ],
    [
      'but not by the same arguments of another resource type',
      createStack('a', createBlock('resource "bucket" "main"', TAGS)),
      { a: null, ...createStack('b', createBlock('resource "queue" "main"', TAGS)) },
      ['/a']
    ],
    [
      'but not by another registry module of the same provider',
      createStack('a', createModuleCall('example/cache/aws')),
      { a: null, ...createStack('b', createModuleCall('example/mail/aws')) },
      ['/a']
    ],
    [
      'but not by the output of an inherited generate_file block',
      {
        'common.tm': createBlock('generate_file "common.tf.json"', { content: jsonDatabase }),
        ...createStack('a', createResources('cache', 1)),
        'a/common.tf.json': jsonDatabase
      },
      { a: null, ...createStack('b', createResources('mail', 1)), 'b/common.tf.json': jsonDatabase },
      ['/a']
    ],
    [
      'but not by provider blocks',
      { ...createStack('a', createResources('db', 1) + PROVIDERS) },
      { a: null, ...createStack('b', createResources('mail', 1) + PROVIDERS) },
      ['/a']
    ],
    [
      'but not by a call of the same module with other arguments',
      createStack('a', createModuleCall('../service', { name: 'cache' }, 'cache')),
      { a: null, ...createStack('b', createModuleCall('../service', { name: 'mail' }, 'mail')) },
      ['/a']
    ],
    [
      'but not by the same label for another module',
      createStack('a', createModuleCall('../cache')),
      { a: null, ...createStack('b', createModuleCall('../mail')) },
      ['/a']
    ],
    [
      'but not by generated files',
      { ...createStack('a', createResources('cache', 1)), 'a/_main.tf': GENERATED_HEADER + DATABASE },
      { a: null, ...createStack('b', createResources('mail', 1)), 'b/_main.tf': GENERATED_HEADER + DATABASE },
      ['/a']
    ],
    [
      'but not by the code of a nested stack',
      { ...createStack('a', createResources('parent', 1)), ...createStack('a/x') },
      { a: null, ...createStack('b') },
      ['/a'],
      /"\/a\/x" to "\/b"/
    ],
    [
      'but not by an edited copy that existed before',
      { ...createStack('a'), ...createStack('b') },
      { a: null, 'b/main.tf': DATABASE + createResources('dns', 1) },
      ['/a']
    ],
    [
      'but not by a copy whose file is renamed',
      { ...createStack('a'), ...createStack('b') },
      { a: null, 'b/main.tf': null, 'b/db.tf': DATABASE },
      ['/a']
    ],
    [
      'but not by a minority of its resources, which gets a warning',
      createStack('a'),
      { a: null, ...createStack('b', createResources('db', 1)) },
      ['/a'],
      /some of their resources were added elsewhere: "\/a" to "\/b"/
    ]
  ])
})

describe('a move of a stack without resource text is recognized', () => {
  const createGeneratedStack = (directory: string, globals: Record<string, unknown>) => ({
    ...createStackFiles([directory]),
    [`${directory}/globals.tm.hcl`]: createBlock('globals', globals),
    [`${directory}/_main.tf`]: GENERATED_HEADER + createModuleCall('../service', { path: directory })
  })
  const createUnit = (directory: string, source: string, name: string) => ({
    ...createStackFiles([directory]),
    [`${directory}/terragrunt.hcl`]:
      createBlock('terraform', { source }) + `inputs = {\n  name = "${name}"\n}\n`
  })
  const createIncludingUnit = (directory: string, component: string) => ({
    ...createStackFiles([directory]),
    [`common/${component}.hcl`]: createBlock('locals', {
      url: `git::https://example.com/modules.git//${component}`
    }),
    [`${directory}/terragrunt.hcl`]:
      createBlock('include "common"', { path: `../common/${component}.hcl`, expose: true }) +
      createBlock('terraform', { source: createExpression('"${include.common.locals.url}?ref=v1"') })
  })
  const cache = createGeneratedStack('a', { name: 'cache', size: 1, stage: 'prod' })

  testRemovalCases([
    [
      'by all of its globals',
      cache,
      { a: null, ...createGeneratedStack('b', { name: 'cache', size: 1, stage: 'prod' }) },
      [],
      MOVED
    ],
    [
      'by its directory name and most of its globals',
      cache,
      { a: null, ...createGeneratedStack('eu/a', { name: 'cache', size: 2, stage: 'prod' }) },
      [],
      /to "\/eu\/a"/
    ],
    [
      'but not by some of its globals alone',
      cache,
      { a: null, ...createGeneratedStack('b', { name: 'mail', size: 1, stage: 'prod' }) },
      ['/a']
    ],
    [
      'by the source and inputs of its Terragrunt unit',
      createUnit('a', '../modules/db', 'db'),
      { a: null, ...createUnit('eu/b', '../../modules/db', 'db') },
      [],
      /to "\/eu\/b"/
    ],
    [
      'by the source of a unit that has nothing else',
      { ...createStackFiles(['a']), 'a/terragrunt.hcl': createBlock('terraform', { source: '../db' }) },
      {
        a: null,
        ...createStackFiles(['eu/b']),
        'eu/b/terragrunt.hcl': createBlock('terraform', { source: '../../db' })
      },
      [],
      /to "\/eu\/b"/
    ],
    [
      'by the source that a unit takes from an included file',
      createIncludingUnit('a', 'web'),
      { a: null, ...createIncludingUnit('a2', 'db'), ...createIncludingUnit('b', 'web') },
      [],
      MOVED
    ],
    [
      'but not by an equal source expression that has another value',
      createIncludingUnit('a', 'web'),
      { a: null, ...createIncludingUnit('b', 'db') },
      ['/a']
    ],
    [
      'but not by the source alone',
      createUnit('a', '../modules/db', 'db'),
      { a: null, ...createUnit('b', '../modules/db', 'other') },
      ['/a']
    ],
    [
      'by a terragrunt.stack.hcl that declares its path',
      createUnit('live/a', '../../db', 'db'),
      {
        'live/a': null,
        'live/terragrunt.stack.hcl': createBlock('unit "db"', { source: '../units/db', path: 'a' })
      },
      [],
      /"\/live\/a" to "\/live"/
    ],
    [
      'by the move of a nested stack',
      { ...createStackFiles({ a: { tags: ['old'] } }), ...createStackWithId('a/x') },
      { a: null, ...createStackFiles(['b']), ...createStackWithId('b/x') },
      [],
      /"\/a\/x" to "\/b\/x", "\/a" to "\/b"/
    ],
    [
      'by a submodule that replaces its directory',
      createStackFiles(['envs/a']),
      { envs: { gitlink: '1'.repeat(40) } },
      [],
      /"\/envs\/a" to "\/envs"/
    ]
  ])
})

describe('a new stack with the same directory name and no code', () => {
  testRemovalCases([
    [
      'is the destination of a stack without an id',
      createStackFiles({ a: { tags: ['old'] } }),
      { a: null, ...createStackFiles(['eu/a']) },
      [],
      /to "\/eu\/a"/
    ],
    [
      'is not the destination of a stack with another id',
      createStackFiles({ a: { id: 'old', name: 'a', description: 'a' } }),
      { a: null, ...createStackFiles({ 'eu/a': { id: 'new', name: 'a', description: 'a' } }) },
      ['/a']
    ]
  ])
})

describe('a renamed directory', () => {
  testRemovalCases([
    [
      'also moves a stack that is rewritten',
      { ...createStack('eu/a'), ...createStack('eu/b', createResources('old')) },
      { eu: null, ...createStack('europe/a'), ...createStack('europe/b', createResources('new')) },
      [],
      /"\/eu\/b" to "\/europe\/b"/
    ],
    [
      'does not hide a stack that is deleted with it',
      { ...createStack('eu/a'), ...createStack('eu/b', createResources('old')) },
      { eu: null, ...createStack('europe/a') },
      ['/eu/b'],
      /"\/eu\/a" to "\/europe\/a"/
    ]
  ])
})

describe('a move is recognized by the backend address', () => {
  const createBackend = (attributes: Record<string, unknown>, type = 's3') =>
    createBlock('terraform', {}, createBlock(`backend "${type}"`, attributes))
  const backend = createBackend({ bucket: 'state', key: 'db.tfstate' })
  const files = createStack('a', backend + DATABASE)
  const otherCode = createResources('other')
  const generatedBackend = createBlock(
    'generate_hcl "_backend.tf"',
    {},
    createBlock('content', {}, createBackend({ bucket: 'state', key: createExpression('global.key') }))
  )
  const createGlobals = (directory: string, key: string) => ({
    [`${directory}/globals.tm`]: createBlock('globals', { key })
  })

  testRemovalCases([
    ['of a new stack', files, { a: null, ...createStack('b', backend + otherCode) }, [], MOVED],
    ['of an unchanged stack', { ...files, ...createStack('b', backend) }, { a: null }, [], MOVED],
    [
      'of an unchanged root module that is not a stack',
      { ...files, 'b/main.tf': backend },
      { a: null },
      [],
      MOVED
    ],
    [
      'of an unchanged root module below a .tmskip',
      { ...files, 'b/.tmskip': '', 'b/main.tf': backend },
      { a: null },
      [],
      MOVED
    ],
    [
      'of a new root module in a dot directory',
      files,
      { a: null, '.old/main.tf': backend },
      [],
      /to "\/.old"/
    ],
    [
      'in generated code that is not committed',
      { 'backend.tm': generatedBackend, ...createStack('a'), ...createGlobals('a', 'db') },
      { a: null, ...createStack('b', otherCode), ...createGlobals('b', 'db') },
      [],
      MOVED
    ],
    [
      'of a local state',
      {
        ...createStack('a', createBackend({ path: '../state/db' }, 'local')),
        ...createStack('eu/b', createBackend({ path: '../../state/db' }, 'local'))
      },
      { a: null },
      [],
      /to "\/eu\/b"/
    ],
    [
      'but not by another key',
      { ...files, ...createStack('b', createBackend({ bucket: 'state', key: 'b.tfstate' })) },
      { a: null },
      ['/a']
    ],
    [
      'but not by an incomplete address',
      {
        ...createStack('a', createBackend({ key: 'state' })),
        ...createStack('b', createBackend({ key: 'state' }))
      },
      { a: null },
      ['/a']
    ]
  ])
})
