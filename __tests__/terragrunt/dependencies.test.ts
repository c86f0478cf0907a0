import { describe, expect, test } from '@jest/globals'
import { createUnitDependencyResolver } from '../../src/inputs/analyzers/terragrunt-dependencies.js'
import { createAnalysisContext } from '../../src/inputs/context.js'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { loadFiles } from '../support/project.js'
import { createDependency, createInclude, createLocals, createRawBlock, listProject } from './support.js'

const createDependencies = (paths: unknown) => createBlock('dependencies', { paths })

/** Returns the edges to the stack `/app`, whose unit file is `unit`, as `KIND PATH`. */
async function resolveEdges(unit: string, files: Files = {}) {
  const { project, runContext, warnings } = await loadFiles({
    ...createStackFiles(['app', 'db', 'net']),
    'app/terragrunt.hcl': unit,
    ...files
  })
  const resolveDependencies = createUnitDependencyResolver(
    await createAnalysisContext({ ...project, repository: undefined }, runContext)
  )
  const { data, order } = resolveDependencies(project.findStack('/app')!)
  return {
    edges: [...data.map(({ path }) => `data ${path}`), ...order.map(({ path }) => `order ${path}`)],
    warnings
  }
}

const ROOT_DEPENDENCY = { 'root.hcl': createDependency('../db') }
const LOCAL_UNIT_BLOCK = createBlock('unit "u"', { source: '../catalog/u', path: 'u' })

describe('createUnitDependencyResolver', () => {
  test.each<[string, string, Files, string[]]>([
    [
      'a dependency block and a dependencies block',
      createDependency('../net') + createDependencies(['../db', '../net']),
      {},
      ['data /net', 'order /db']
    ],
    ['an absolute path', createDependency('${get_repo_root()}/db/'), {}, ['data /db']],
    [
      'the path of a unit file',
      createDependency('../db/terragrunt.hcl'),
      { 'db/terragrunt.hcl': '' },
      ['data /db']
    ],
    ['a symlink', createDependency('../l'), { l: { link: 'db' } }, ['data /db']],
    ['a disabled dependency', createDependency('../db', { enabled: false }), {}, []],
    [
      'a dependency that may be enabled',
      createDependency('../db', { enabled: createExpression('get_env("E", "false")') }),
      {},
      ['data /db']
    ],
    [
      'a conditional path',
      createDependency(createExpression('get_env("E") == "" ? "../db" : "../net"')),
      {},
      ['data /db', 'data /net']
    ],
    [
      'included blocks, relative to the unit',
      createInclude(),
      { 'root.hcl': createDependency('../db') + createDependencies(['../net']) },
      ['data /db', 'order /net']
    ],
    [
      'a block that overrides a disabled one',
      createInclude() + createDependency('../net'),
      { 'root.hcl': createDependency('../db', { enabled: false }) },
      ['data /net']
    ],
    [
      'a deep merge',
      createInclude({ merge_strategy: 'deep' }) + createBlock('dependency "d"', { skip_outputs: true }),
      { 'root.hcl': createDependency('../db') },
      ['data /db']
    ],
    [
      'an include with no_merge',
      createInclude({ merge_strategy: 'no_merge' }),
      { 'root.hcl': createDependency('../db') },
      []
    ],
    [
      'dependencies blocks in the unit and in an include',
      createInclude() + createDependencies(['../db']),
      { 'root.hcl': createDependencies(['../net']) },
      ['order /db', 'order /net']
    ],
    [
      'a unit that is not a stack',
      createDependency('../x'),
      { 'x/terragrunt.hcl': createDependency('../db') + createDependencies(['../net']) },
      ['data /db', 'order /net']
    ],
    [
      'a dependency block behind a dependencies block',
      createDependencies(['../x']),
      { 'x/terragrunt.hcl': createDependency('../db') },
      ['order /db']
    ],
    [
      'a stack that has dependencies itself',
      createDependency('../db'),
      { 'db/terragrunt.hcl': createDependency('../net') },
      ['data /db']
    ],
    [
      'a cycle of units that are not stacks',
      createDependency('../x'),
      {
        'x/terragrunt.hcl': createDependency('../y'),
        'y/terragrunt.hcl': createDependency('../x') + createDependency('../db', {}, 'e')
      },
      ['data /db']
    ],
    [
      'the JSON syntax',
      '',
      {
        'app/terragrunt.hcl.json':
          '{"dependency":{"d":{"config_path":"../db"}},"dependencies":{"paths":["../net"]}}'
      },
      ['data /db', 'order /net']
    ],
    [
      'a unit with an unknown source',
      createBlock('terraform', { source: createExpression('run_cmd("x")') }) + createDependency('../db'),
      {},
      ['data /db']
    ],
    [
      'an overridden block',
      createInclude() + createDependency('../net'),
      ROOT_DEPENDENCY,
      ['data /db', 'data /net']
    ],
    [
      'an overridden block with a missing path',
      createInclude() + createDependency('../net'),
      { 'root.hcl': createDependency('../missing') },
      ['data /net']
    ],
    [
      'a block that a deep merge disables',
      createInclude({ merge_strategy: 'deep' }) + createDependency('../db', { enabled: false }),
      ROOT_DEPENDENCY,
      []
    ],
    [
      'a block that a deep merge redirects',
      createInclude({ merge_strategy: 'deep' }) + createDependency('../net'),
      ROOT_DEPENDENCY,
      ['data /net']
    ],
    [
      'a block that an autoinclude file replaces',
      createDependency('../db'),
      { 'app/terragrunt.autoinclude.hcl': createDependency('../net') },
      ['data /net']
    ],
    [
      'an exposed include with no_merge',
      createInclude({ merge_strategy: 'no_merge', expose: true }),
      ROOT_DEPENDENCY,
      ['data /db']
    ],
    [
      'a configuration that an include reads',
      createInclude(),
      {
        'root.hcl': createLocals({ a: 'read_terragrunt_config("../shared/x/y.hcl")' }),
        'shared/x/y.hcl': createDependency('../../db') + createDependencies(['../../net'])
      },
      ['data /db']
    ],
    [
      'a file with a custom name',
      createDependency('../db/replica.hcl'),
      { 'db/replica.hcl': createDependency('../net') },
      ['data /db', 'data /net']
    ],
    [
      'an expansion block',
      createRawBlock(
        'dependency "d"',
        { config_path: '"../${each.key}"' },
        createRawBlock('expansion', { for_each: 'toset(["db", "net"])' })
      ),
      {},
      ['data /db', 'data /net']
    ],
    [
      'a unit in a subdirectory of the dependent',
      '',
      { 'app/x/terragrunt.hcl': createDependency('../../db') + createDependency('..', {}, 'e') },
      ['data /db']
    ],
    [
      'a unit in a subdirectory of another stack',
      createDependency('../db/x'),
      { 'db/x/terragrunt.hcl': '' },
      ['data /db']
    ],
    [
      'a unit that another stack generates',
      createDependency('../db/.terragrunt-stack/u'),
      { 'db/terragrunt.stack.hcl': LOCAL_UNIT_BLOCK, 'catalog/u/terragrunt.hcl': '' },
      ['data /db']
    ],
    [
      'a stack file that is not in a stack',
      createDependency('../x'),
      {
        'x/terragrunt.stack.hcl': LOCAL_UNIT_BLOCK,
        'catalog/u/terragrunt.hcl': createDependency('../../../net')
      },
      ['data /net']
    ],
    [
      'the values of a generated unit',
      '',
      {
        'app/terragrunt.stack.hcl': createBlock('unit "u"', {
          source: '../catalog/u',
          path: 'u',
          values: { db: '../../../db' }
        }),
        'catalog/u/terragrunt.hcl': createDependency(createExpression('values.db'))
      },
      ['data /db']
    ],
    [
      'the values of a remote unit',
      '',
      {
        'app/terragrunt.stack.hcl': createBlock('unit "u"', {
          source: 'github.com/o/r//u',
          path: 'u',
          values: { db: '../../../db' }
        }),
        'db/terragrunt.hcl': ''
      },
      ['data /db']
    ],
    [
      'an autoinclude block',
      '',
      {
        'app/terragrunt.stack.hcl': createBlock(
          'unit "u"',
          { source: 'github.com/o/r//u', path: 'u' },
          createBlock('autoinclude', {}, createDependency('${get_terragrunt_dir()}/../net'))
        )
      },
      ['data /net']
    ]
  ])('resolves %s', async (_, unit, files, edges) => {
    expect(await resolveEdges(unit, files)).toEqual({ edges, warnings: [] })
  })

  test.each([
    [
      'the default of get_env',
      createDependency(createExpression('"../${get_env("E", "db")}"')),
      ['data /db'],
      /hcl:2: .*may be missing: .*get_env/
    ],
    ['a missing unit', createDependency('../missing'), [], /hcl:2: .*"..\/missing"/],
    ['a unit outside the repository', createDependencies(['../../x']), [], /hcl:2: .*not in the repository/]
  ])('warns about %s', async (_, unit, edges, warning) => {
    expect(await resolveEdges(unit)).toEqual({ edges, warnings: [expect.stringMatching(warning)] })
  })

  test('keeps the known dependencies of a unit in a subdirectory that has an error', async () => {
    const files = { 'app/x/terragrunt.hcl': createInclude({}, 'missing') + createDependency('../../db') }
    expect(await resolveEdges(createDependency('x'), files)).toEqual({
      edges: ['data /db'],
      warnings: [expect.stringContaining('missing.hcl')]
    })
  })

  test('warns instead of forming a cycle when a stack contains units before and after the dependent', async () => {
    const files = { 'db/x/terragrunt.hcl': '', 'db/y/terragrunt.hcl': createDependency('../../app') }
    expect(await resolveEdges(createDependency('../db/x'), files)).toEqual({
      edges: [],
      warnings: [expect.stringMatching(/"\/app" depends on .* "\/db"/)]
    })
  })

  test.each([
    ['a path', createDependency(createExpression('run_cmd("x")'))],
    ['a list of paths', createDependencies(createExpression('split(",", run_cmd("x"))'))],
    ['an include', createRawBlock('include', { path: 'run_cmd("x")' })]
  ])('fails when run_cmd decides %s', async (_, unit) => {
    await expect(resolveEdges(unit)).rejects.toMatchObject({
      message: expect.stringMatching(/dependencies of "\/app": .*run_cmd/),
      location: { file: '/app/terragrunt.hcl' }
    })
  })
})

test.each([
  [
    'remote_state',
    createBlock('remote_state', {
      backend: 's3',
      config: { bucket: 'b', key: '${path_relative_to_include()}.tfstate' }
    })
  ],
  [
    'a generated backend',
    createBlock('generate "b"', {
      path: 'backend.tf',
      contents: createExpression(
        '<<EOT\nterraform {\n  backend "s3" {\n    bucket = "b"\n    key = "${path_relative_to_include()}.tfstate"\n  }\n}\nEOT'
      )
    })
  ]
])('terraform_remote_state in a source matches the address from %s', async (_, rootConfig) => {
  const files = {
    'root.hcl': rootConfig,
    'app/terragrunt.hcl': `${createInclude() + createBlock('terraform', { source: '../module' })}inputs = { producer = "net" }`,
    'net/terragrunt.hcl': createInclude(),
    'module/main.tf':
      createBlock('variable "producer"') +
      createBlock('data "terraform_remote_state" "p"', {
        backend: 's3',
        config: { bucket: 'b', key: '${var.producer}.tfstate' }
      })
  }
  expect((await listProject(files, { discover: 'terragrunt', runOrder: true })).paths).toEqual([
    '/net',
    '/app'
  ])
})
