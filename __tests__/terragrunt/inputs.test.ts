import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { type Files, createBlock, createExpression, createStackFiles, writeFiles } from '../support/files.js'
import { createCheckout, listCheckout } from '../support/reasons.js'
import {
  REMOTE_SOURCE,
  createInclude,
  createLocals,
  createModuleCall,
  createRawBlock,
  createSource,
  detectChange
} from './support.js'

const UNIT = 'live/eu/app/terragrunt.hcl'
const STACK = '/live/eu/app'
const LOCAL_SOURCE = 'source = "../../../lib//app"\n'

/** `unit` is the text of the unit file, or several files. */
const createProject = (unit: string | Files): Files => ({
  ...createStackFiles([STACK.slice(1)]),
  'lib/app/main.tf': '',
  'lib/db/main.tf': '',
  'live/root.hcl': '',
  ...(typeof unit === 'string' ? { [UNIT]: unit } : unit)
})

const withRootConfig = (unit: string, rootConfig: string, otherFiles: Files = {}) => ({
  [UNIT]: unit,
  'live/root.hcl': rootConfig,
  ...otherFiles
})

/** Returns the elements of `files` whose change selects the stack. */
async function filterInputs(unit: string | Files, files: readonly string[]) {
  const project = { ...Object.fromEntries(files.map((file) => [file, ''])), ...createProject(unit) }
  const inputs: string[] = []
  for (const file of files) {
    const { paths, warnings } = await detectChange(project, { [file]: project[file] })
    expect(warnings).toEqual([])
    if (paths.includes(STACK)) inputs.push(file)
  }
  return inputs
}

describe('terraform.source', () => {
  const LIBRARY = '${get_repo_root()}/lib'
  test.each<[string, string | Files]>([
    ['relative, with //', createSource('"../../../lib//app"')],
    [
      'relative without a leading dot',
      { [UNIT]: createSource('"m"'), 'live/eu/app/m/main.tf': createModuleCall('../../../../lib/app') }
    ],
    [
      'built with get_path_to_repo_root',
      createSource('"${get_path_to_repo_root()}//lib/${basename(get_path_from_repo_root())}"')
    ],
    [
      'from an included file',
      withRootConfig(
        createInclude(),
        createSource('"${get_parent_terragrunt_dir()}/../lib//${basename(path_relative_to_include())}"')
      )
    ],
    [
      'built with path_relative_from_include and a label',
      withRootConfig(
        createInclude() +
          createInclude({}, 'eu') +
          createSource('"${path_relative_from_include("root")}/../lib/app"'),
        '',
        { 'live/eu/eu.hcl': '' }
      )
    ],
    [
      'set in the unit and in an include',
      withRootConfig(createInclude() + createSource(`"${LIBRARY}/app"`), createSource(`"${LIBRARY}/db"`))
    ],
    [
      'set in two includes',
      withRootConfig(createInclude() + createInclude({}, 'eu'), createSource(`"${LIBRARY}/db"`), {
        'live/eu/eu.hcl': createSource(`"${LIBRARY}/app"`)
      })
    ],
    [
      'from an exposed include',
      withRootConfig(
        createInclude({ expose: true }) + createSource('include.root.locals.s'),
        createLocals({ s: `"${LIBRARY}/app"`, id: 'get_aws_account_id()' })
      )
    ],
    [
      'from a bare exposed include',
      withRootConfig(
        createBlock('include', { path: '../../root.hcl', expose: true }) + createSource('include.inputs.s'),
        `inputs = { s = "${LIBRARY}/app", t = timestamp() }`
      )
    ],
    [
      'from a file that is read, in its own directory',
      withRootConfig(
        createSource('read_terragrunt_config("../../root.hcl").locals.s'),
        createLocals({ s: '"${get_terragrunt_dir()}/../lib/${basename(get_original_terragrunt_dir())}"' })
      )
    ],
    [
      'from a merge with unknown parts',
      withRootConfig(
        createLocals({
          all: 'merge(read_terragrunt_config("../../root.hcl").locals, { u = run_cmd("x") })'
        }) + createSource(`"${LIBRARY}/\${local.all.m}"`),
        createLocals({ m: '"app"', e: 'get_env("E")' })
      )
    ],
    [
      'from YAML',
      { [UNIT]: createSource(`"${LIBRARY}/\${yamldecode(file("../m.yaml")).m}"`), 'live/eu/m.yaml': 'm: app' }
    ],
    [
      'from a variable file',
      {
        [UNIT]: createSource(`"${LIBRARY}/\${jsondecode(read_tfvars_file("../m.tfvars")).m}"`),
        'live/eu/m.tfvars': 'm = "app"'
      }
    ],
    [
      'from a feature default',
      withRootConfig(
        createInclude() + createSource(`"${LIBRARY}/\${feature.m.value}"`),
        createBlock('feature "m"', { default: 'app' })
      )
    ],
    [
      'from values',
      { [UNIT]: createSource(`"${LIBRARY}/\${values.m}"`), 'live/eu/app/terragrunt.values.hcl': 'm = "app"' }
    ],
    [
      'the fallback of try',
      createSource(`try(read_terragrunt_config(find_in_parent_folders("no.hcl")).locals.s, "${LIBRARY}/app")`)
    ],
    ['built from the location of .git', createSource('"${dirname(find_in_parent_folders(".git"))}/lib/app"')],
    [
      'in JSON',
      {
        [`${UNIT}.json`]: JSON.stringify({
          include: { root: { path: '../../root.hcl' } },
          locals: { m: 'app' },
          terraform: { source: `${LIBRARY}/\${local.m}` }
        })
      }
    ]
  ])('makes a local module an input when it is %s', async (_, unit) => {
    const result = await detectChange(createProject(unit), { 'lib/app/main.tf': '#', 'lib/db/main.tf': '#' })
    expect(result).toMatchObject({ causes: [`${STACK} terragrunt /lib/app/main.tf`], warnings: [] })
  })

  test.each<[string, string | Files]>([
    ['a git URL', createSource('"git::https://example.com/lib.git//app?ref=${get_env("REF")}"')],
    ['an scp address', createSource('"git@example.com:o/lib.git//app"')],
    ['a registry address', createSource('"tfr:///o/app/aws?version=1"')],
    ['a GitHub address', createSource('"github.com/o/lib//app"')],
    [
      'set in an include with no_merge',
      withRootConfig(createInclude({ merge_strategy: 'no_merge' }), createSource(`"${LIBRARY}/app"`))
    ]
  ])('adds no input when it is %s', async (_, unit) => {
    expect(await detectChange(createProject(unit), { 'lib/app/main.tf': '#' })).toMatchObject({
      causes: [],
      warnings: []
    })
  })

  test('appears as a relative path in the reason when it is absolute', async () => {
    const { stacks } = await detectChange(createProject(createSource(`"${LIBRARY}//app"`)), {
      'lib/app/main.tf': '#'
    })
    const because = `module "${STACK}" changed because`
    expect(stacks[0].status?.change_reasons?.[0].message).toBe(
      `stack changed because ${because} ${because} module "../../../lib/app" has unmerged changes`
    )
  })

  test('does not make the whole directory that find_in_parent_folders finds an input', async () => {
    const files = createProject(createSource('"${find_in_parent_folders("lib")}//app"'))
    expect((await detectChange(files, { 'lib/db/main.tf': '#' })).causes).toEqual([])
    expect((await detectChange(files, { 'lib/app/main.tf': '#' })).paths).toEqual([STACK])
  })

  test('gets a warning when the directory does not exist', async () => {
    const { warnings } = await detectChange(createProject(createSource('"../missing"')), { 'README.md': '' })
    expect(warnings).toEqual([expect.stringMatching(/terragrunt.hcl:2: .*"\/live\/eu\/missing"/)])
  })
})

describe('a unit', () => {
  const createExtraArguments = (attributes: Record<string, unknown>) =>
    createBlock('terraform', {}, createBlock('extra_arguments "a"', attributes))
  const SHARED_FILE = { 'live/x': '' }
  test.each<[string, string | Files, Files]>([
    ['an include', createInclude(), { 'live/root.hcl': '#' }],
    ['a deleted include', createInclude(), { 'live/root.hcl': null }],
    [
      'a bare include of the parent unit',
      {
        [UNIT]: createBlock('include', { path: createExpression('find_in_parent_folders()') }),
        'live/terragrunt.hcl': ''
      },
      { 'live/terragrunt.hcl': '#' }
    ],
    ['a new file that find_in_parent_folders finds first', createInclude(), { 'live/eu/root.hcl': '' }],
    [
      'a deleted file that find_in_parent_folders found first',
      { [UNIT]: createInclude(), 'live/eu/root.hcl': '' },
      { 'live/eu/root.hcl': null }
    ],
    [
      'a deleted optional file',
      { [UNIT]: createLocals({ a: 'find_in_parent_folders("x", "")' }), ...SHARED_FILE },
      { 'live/x': null }
    ],
    [
      'a deleted optional configuration',
      { [UNIT]: createLocals({ a: 'read_terragrunt_config("../../x", {})' }), ...SHARED_FILE },
      { 'live/x': null }
    ],
    [
      'optional files in a loop',
      createLocals({ a: '[for n in ["w", "x"] : try(file(find_in_parent_folders(n)), "")]' }),
      SHARED_FILE
    ],
    [
      "another unit's configuration",
      { [UNIT]: createLocals({ a: 'read_terragrunt_config("../db")' }), 'live/eu/db/terragrunt.hcl': '' },
      { 'live/eu/db/terragrunt.hcl': '#' }
    ],
    [
      'a file that a read configuration reads',
      withRootConfig(
        createLocals({ a: 'read_terragrunt_config("../../root.hcl")' }),
        'inputs = { a = file("x") }'
      ),
      SHARED_FILE
    ],
    [
      'a file reachable through configurations that read each other',
      withRootConfig(
        createLocals({ a: 'read_terragrunt_config("../../root.hcl")' }),
        createLocals({ a: 'read_terragrunt_config("eu/app")', b: 'file("x")' })
      ),
      SHARED_FILE
    ],
    [
      'a file relative to the included file',
      withRootConfig(createInclude(), createLocals({ a: 'file("x")' })),
      SHARED_FILE
    ],
    [
      'a deleted autoinclude file beside an include',
      withRootConfig(createInclude(), '', { 'live/terragrunt.autoinclude.hcl': '' }),
      { 'live/terragrunt.autoinclude.hcl': null }
    ],
    [
      'a file that its autoinclude file reads',
      { [UNIT]: '', 'live/eu/app/terragrunt.autoinclude.hcl': 'inputs = { a = file("../../x") }' },
      SHARED_FILE
    ],
    [
      'a file that a template reads',
      {
        [UNIT]: 'inputs = { a = templatefile("t.tpl", { d = "../.." }) }',
        'live/eu/app/t.tpl': '${file("${d}/x")}'
      },
      SHARED_FILE
    ],
    [
      'a script that run_cmd runs',
      createLocals({ a: 'run_cmd("--terragrunt-quiet", "sh", "-c", "../../x | cat")' }),
      SHARED_FILE
    ],
    [
      'a script beside the read configuration that runs it',
      withRootConfig(
        createLocals({ a: 'read_terragrunt_config("../../root.hcl")' }),
        createLocals({ a: 'run_cmd("sh", "x")' })
      ),
      SHARED_FILE
    ],
    [
      'a file that a partly known configuration reads',
      {
        [UNIT]: createLocals({ a: 'read_terragrunt_config("../${get_env("E")}.hcl")' }),
        'live/eu/dev.hcl': createLocals({ a: 'file("../x")' })
      },
      SHARED_FILE
    ],
    [
      'a file with a partly known name in a parent directory',
      createLocals({ a: 'file(find_in_parent_folders("${get_env("E")}.yaml"))' }),
      { 'live/dev.yaml': '' }
    ],
    [
      '-backend-config in TF_CLI_ARGS_init',
      createExtraArguments({ env_vars: { TF_CLI_ARGS_init: '-reconfigure -backend-config=../../x' } }),
      SHARED_FILE
    ],
    ['its terraform_binary', 'terraform_binary = "${get_repo_root()}/live/x"', SHARED_FILE],
    ['the argument of sops_decrypt_file', 'inputs = yamldecode(sops_decrypt_file("../../x"))', SHARED_FILE],
    ['the argument of mark_as_read', createLocals({ a: 'mark_as_read("../../x")' }), SHARED_FILE],
    [
      'a template in a generate block',
      createBlock('generate "g"', {
        contents: createExpression('templatefile("../../x", { a = dependency.d.outputs.a })')
      }),
      SHARED_FILE
    ],
    [
      'a file in remote_state',
      createBlock('remote_state', { config: createExpression('jsondecode(file("../../x"))') }),
      SHARED_FILE
    ],
    ['a fileset', 'inputs = { a = fileset(get_repo_root(), "live/*") }', SHARED_FILE],
    [
      'a required variable file',
      withRootConfig(
        createInclude(),
        createExtraArguments({ required_var_files: ['${get_parent_terragrunt_dir()}/x'] })
      ),
      SHARED_FILE
    ],
    [
      'an optional variable file with a partly known name',
      createExtraArguments({ optional_var_files: createExpression('["../../${get_env("E")}.tfvars"]') }),
      { 'live/prod.tfvars': '' }
    ],
    [
      'the argument -var-file=PATH',
      createExtraArguments({ arguments: ['-lock=false', '-var-file=../../x'] }),
      SHARED_FILE
    ],
    [
      'the arguments -var-file PATH',
      createExtraArguments({ arguments: ['-var-file', '../../x'] }),
      SHARED_FILE
    ]
  ])('is changed by %s', async (_, unit, change) => {
    const { causes } = await detectChange(createProject(unit), { ...change, 'README.md': '' })
    expect(causes).toEqual([`${STACK} terragrunt /${Object.keys(change)[0]}`])
  })

  test('is not changed by a file above the one that find_in_parent_folders finds', async () => {
    expect((await detectChange(createProject(createInclude()), { 'root.hcl': '' })).causes).toEqual([])
  })

  test('is changed by an include above the project root', async () => {
    const { directory } = createCheckout(createProject(createInclude()))
    writeFiles(directory, { 'live/root.hcl': '#' })
    const { causes } = await listCheckout({ directory }, { root: 'live/eu', changed: true, base: 'HEAD' })
    expect(causes).toEqual(['/app terragrunt /../root.hcl'])
  })

  test('has no inputs when change_detection.terragrunt.enabled is "off"', async () => {
    const off = createBlock(
      'terramate',
      {},
      createBlock(
        'config',
        {},
        createBlock('change_detection', {}, createBlock('terragrunt', { enabled: 'off' }))
      )
    )
    expect(
      (await detectChange(createProject({ [UNIT]: createInclude(), 't.tm': off }), { 'live/root.hcl': '#' }))
        .causes
    ).toEqual([])
  })
})

describe('inputs', () => {
  const FILES = ['data/a.json', 'data/b.json', 'README.md']
  const createInputs = (expression: string) =>
    `inputs = { p = ${expression}, id = dependency.x.outputs.id }\n`
  const withModule = (expression: string, module: string) => ({
    [UNIT]: createBlock('terraform', {}, LOCAL_SOURCE) + createInputs(expression),
    'lib/app/main.tf': module
  })
  const VARIABLE = createBlock('variable "p"')

  test.each<[string, string | Files, string[]]>([
    [
      'a file passed to a remote module',
      REMOTE_SOURCE + createInputs('[{ f = "${get_repo_root()}/data/a.json" }]'),
      ['data/a.json']
    ],
    [
      'a directory passed to a remote module',
      REMOTE_SOURCE + createInputs('"${get_repo_root()}/data"'),
      ['data/a.json', 'data/b.json']
    ],
    ['nothing for a directory above the unit', REMOTE_SOURCE + createInputs('get_repo_root()'), []],
    [
      'nothing for a path relative to a downloaded module',
      REMOTE_SOURCE + createInputs('"../../../data/a.json"'),
      []
    ],
    ['a file passed to a declared variable', withModule('"../../data/a.json"', VARIABLE), ['data/a.json']],
    ['nothing for an undeclared variable', withModule('"${get_repo_root()}/data/a.json"', ''), []],
    [
      'only the file that a local module reads in a directory',
      withModule('"${get_repo_root()}/data"', VARIABLE + createLocals({ a: 'file("${var.p}/b.json")' })),
      ['data/b.json']
    ],
    [
      'only the value that overrides an included one',
      withRootConfig(
        createInclude() + REMOTE_SOURCE + createInputs('["${get_repo_root()}/data/b.json"]'),
        createInputs('["${get_repo_root()}/data/a.json"]')
      ),
      ['data/b.json']
    ],
    [
      'both lists of a deep merge',
      withRootConfig(
        createInclude({ merge_strategy: 'deep' }) +
          REMOTE_SOURCE +
          createInputs('["${get_repo_root()}/data/b.json"]'),
        createInputs('["${get_repo_root()}/data/a.json"]')
      ),
      ['data/a.json', 'data/b.json']
    ],
    [
      'the known part of deep_merge',
      REMOTE_SOURCE +
        createInputs(
          'deep_merge({ a = { f = "${get_repo_root()}/data/a.json" } }, null, { a = { g = get_env("G") } }).a.f'
        ),
      ['data/a.json']
    ]
  ])('add %s', async (_, unit, expectedInputs) => {
    expect(await filterInputs(unit, FILES)).toEqual(expectedInputs)
  })
})

describe('a hook', () => {
  const FILES = ['lib/tool.sh', 'live/eu/tool.sh', 'tools/tool.sh', 'tools/Makefile']
  const createHook = (attributes: Record<string, unknown>, source = LOCAL_SOURCE) =>
    createBlock(
      'terraform',
      {},
      source + createBlock('before_hook "h"', { commands: ['plan'], execute: ['../tool.sh'], ...attributes })
    )

  test.each<[string, string | Files, string[]]>([
    ['resolves a path from the source directory', createHook({}), ['lib/tool.sh']],
    ['resolves a path from the unit directory without a source', createHook({}, ''), ['live/eu/tool.sh']],
    [
      'resolves a path from the unit directory for read-config',
      createHook({ commands: ['read-config'] }),
      ['live/eu/tool.sh']
    ],
    [
      'resolves a bare word from working_dir',
      createHook({ working_dir: '${get_repo_root()}', execute: ['sh', '-c', 'sh tools/tool.sh'] }),
      ['tools/tool.sh']
    ],
    [
      'reads its working_dir',
      createHook({ working_dir: '${get_repo_root()}/tools', execute: ['make'] }),
      ['tools/tool.sh', 'tools/Makefile']
    ],
    ['reads nothing when "if" is false', createHook({ if: false }), []],
    [
      'reads nothing when the unit overrides it',
      withRootConfig(createInclude() + createHook({ execute: ['true'] }), createHook({})),
      []
    ]
  ])('%s', async (_, unit, expectedInputs) => {
    expect(await filterInputs(unit, FILES)).toEqual(expectedInputs)
  })
})

describe('a generate block', () => {
  const CALL = createModuleCall('../db')
  const createGenerate = (contents: string, attributes = {}) =>
    createBlock('terraform', {}, LOCAL_SOURCE) +
    createBlock('generate "g"', {
      path: 'g.tf',
      contents: createExpression(`<<EOT\n${contents}EOT`),
      ...attributes
    })

  test.each<[string, string | Files]>([
    ['has constant contents', createGenerate(CALL)],
    [
      'has unknown parts',
      createGenerate(
        `\${run_cmd("x")}\n${CALL}locals {\n  a = \${get_env("A")}\n  b = "\${get_env("B")}"\n}\n`
      )
    ],
    [
      'renders a template with an unknown variable',
      {
        [UNIT]: createGenerate('${templatefile("g.tpl", { id = dependency.d.outputs.id })}\n'),
        'live/eu/app/g.tpl': `${CALL}locals {\n  id = "\${id}"\n}\n`
      }
    ],
    [
      'writes JSON',
      createGenerate('${jsonencode({ module = { m = { source = "../db" } } })}\n', { path: 'g.tf.json' })
    ],
    [
      'is copied as an attribute',
      withRootConfig(
        `${createBlock('terraform', {}, LOCAL_SOURCE)}generate = read_terragrunt_config("../../root.hcl").generate`,
        createGenerate(CALL)
      )
    ]
  ])('calls a module when it %s', async (_, unit) => {
    expect(await filterInputs(unit, ['lib/db/main.tf', 'README.md'])).toEqual(['lib/db/main.tf'])
  })

  test.each<[string, string | Files]>([
    ['is disabled', createGenerate(CALL, { disable: true })],
    ['does not write Terraform code', createGenerate(CALL, { path: 'g.txt' })],
    ['skips an existing file', createGenerate(CALL, { path: 'main.tf', if_exists: 'skip' })],
    ['is overridden by the unit', withRootConfig(createInclude() + createGenerate(''), createGenerate(CALL))]
  ])('calls no module when it %s', async (_, unit) => {
    expect(await filterInputs(unit, ['lib/db/main.tf'])).toEqual([])
  })
})

test.each([
  ['*.yaml', ['t/a.yaml']],
  ['**.yaml', ['t/a.yaml', 't/x/a.yaml', 't/x/y/b.yaml']],
  ['**/*.yaml', ['t/x/a.yaml', 't/x/y/b.yaml']],
  ['**/a.yaml', ['t/a.yaml', 't/x/a.yaml']],
  ['{*.txt,x/**}', ['t/x/a.yaml', 't/x/y/b.yaml', 't/c.txt']]
])('mark_glob_as_read matches %s as Terragrunt does', async (glob, expectedInputs) => {
  const unit = createLocals({
    paths: `mark_glob_as_read("--terragrunt-boundary=/", "../../../t/${glob}")`,
    texts: '[for path in local.paths : file(path)]'
  })
  expect(await filterInputs(unit, ['t/a.yaml', 't/x/a.yaml', 't/x/y/b.yaml', 't/c.txt'])).toEqual(
    expectedInputs
  )
})

describe('an included file', () => {
  const STACKS = ['dev/a', 'dev/b', 'prod/a']

  test.each([
    ['the parent directory', 'file(find_in_parent_folders("name"))', ['/dev/a', '/dev/b']],
    [
      'the unit directory',
      'replace(path_relative_to_include(), "/", "-") == "dev-b" ? "dev" : "prod"',
      ['/dev/b']
    ],
    [
      'the unit that reads another file',
      'read_terragrunt_config("${get_repo_root()}/reader.hcl").locals.name',
      ['/dev/a', '/dev/b']
    ],
    [
      'a configuration in the parent directory',
      'read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.name',
      ['/dev/a', '/dev/b']
    ],
    [
      'a configuration at a relative path',
      'read_terragrunt_config("own.hcl", { locals = { name = "prod" } }).locals.name',
      ['/dev/b']
    ],
    [
      'a configuration that uses the name of the reader',
      'read_terragrunt_config(find_in_parent_folders("unit.hcl")).locals.name',
      ['/dev/b']
    ]
  ])('gives each unit its own value of a local that depends on %s', async (_, expression, expectedPaths) => {
    const files = {
      ...createStackFiles(STACKS),
      ...Object.fromEntries(STACKS.map((stack) => [`${stack}/terragrunt.hcl`, createInclude()])),
      'root.hcl': createLocals({ name: expression, path: '"data/${local.name}"', text: 'file(local.path)' }),
      'reader.hcl': createLocals({ name: 'read_terragrunt_config("inner.hcl").locals.name' }),
      'inner.hcl': createLocals({ name: 'basename(dirname(get_original_terragrunt_dir()))' }),
      'unit.hcl': createLocals({ name: 'basename(get_original_terragrunt_dir()) == "b" ? "dev" : "prod"' }),
      'dev/env.hcl': createLocals({ name: '"dev"' }),
      'prod/env.hcl': createLocals({ name: '"prod"' }),
      'dev/b/own.hcl': createLocals({ name: '"dev"' }),
      'dev/name': 'dev',
      'prod/name': 'prod'
    }
    expect((await detectChange(files, { 'data/dev': '' })).paths).toEqual(expectedPaths)
  })
})

describe('a unit in a subdirectory of a stack', () => {
  const NESTED_UNIT = 'live/eu/app/cache/terragrunt.hcl'
  const SOURCE = createSource('"${get_repo_root()}/lib/db"')

  test('changes the stack, and is named in the reason', async () => {
    const { stacks } = await detectChange(createProject({ [NESTED_UNIT]: SOURCE }), { 'lib/db/main.tf': '#' })
    expect(stacks[0].status?.change_reasons?.[0].message).toContain('module "/live/eu/app/cache" changed')
  })

  test('belongs only to the nearest stack', async () => {
    const files = createProject({ [NESTED_UNIT]: SOURCE, ...createStackFiles(['live/eu/app/cache']) })
    expect((await detectChange(files, { 'lib/db/main.tf': '#' })).paths).toEqual(['/live/eu/app/cache'])
  })

  test('is not analyzed alone if another unit includes it', async () => {
    const files = createProject({
      ...createStackFiles(['live']),
      [UNIT]: createBlock('include', { path: createExpression('find_in_parent_folders()') }),
      'live/eu/terragrunt.hcl': createLocals({
        a: 'read_terragrunt_config(find_in_parent_folders("region.hcl"))'
      }),
      'live/eu/region.hcl': ''
    })
    expect(await detectChange(files, { 'README.md': '' })).toMatchObject({ causes: [], warnings: [] })
  })

  test('gets a warning instead of an error when it is invalid', async () => {
    const result = await detectChange(createProject({ [NESTED_UNIT]: createInclude({}, 'missing') }), {
      'README.md': ''
    })
    expect(result).toMatchObject({ causes: [], warnings: [expect.stringContaining('missing.hcl')] })
  })
})

test('a unit that Terramate generates and git ignores is analyzed', async () => {
  const generate = createBlock(
    'generate_hcl "terragrunt.hcl"',
    {},
    createBlock('content', {}, createInclude())
  )
  const files = createProject({
    'live/eu/app/generate.tm.hcl': generate,
    'live/root.hcl': createBlock('terraform', {}, LOCAL_SOURCE)
  })
  expect((await detectChange(files, { 'lib/app/main.tf': '#' })).causes).toEqual([
    `${STACK} terragrunt /lib/app/main.tf`
  ])
})

describe('a value that cannot be evaluated statically', () => {
  test.each([
    ['a source', createSource('run_cmd("touch", "ran")'), /run_cmd/],
    ['a source inside try', createSource('try(get_env("S"), "git::https://example.com/m")'), /get_env/],
    ['a source with a default', createSource('"../${get_env("S", "../../lib/app")}"'), /get_env/],
    ['an include', createRawBlock('include', { path: 'get_env("I", "../../root.hcl")' }), /get_env/],
    [
      'the whole path of a configuration',
      createLocals({ c: 'read_terragrunt_config(get_env("C"))' }),
      /get_env/
    ],
    ['the whole path of a file', 'inputs = { a = file(dependency.d.outputs.path) }', /outputs/],
    [
      'a source through an unknown function',
      createSource('try(get_something_new(), "")'),
      /get_something_new/
    ]
  ])('makes any change select the stack when it decides %s', async (_, unit, expectedCause) => {
    const { causes, warnings, workspace } = await detectChange(createProject(unit), { 'README.md': '' })
    expect(causes).toEqual([`${STACK} unknown null`])
    expect(warnings).toEqual([expect.stringMatching(expectedCause)])
    expect(warnings[0]).toMatch(/terragrunt.hcl:\d+: /)
    expect(fs.existsSync(path.join(workspace, STACK, 'ran'))).toBe(false)
  })

  test('has no effect when no path depends on it', async () => {
    const unit = `${createInclude() + createLocals({ a: 'run_cmd("x")', b: 'local.missing' })}inputs = { c = get_env("C") }`
    expect(await detectChange(createProject(unit), { 'README.md': '' })).toMatchObject({
      causes: [],
      warnings: []
    })
  })
})

test.each<[string, string | Files, string, RegExp]>([
  ['a syntax error in an include', withRootConfig(createInclude(), '\nlocals {'), '/live/root.hcl', /./],
  ['an include that is not found', createInclude({}, 'missing'), `/${UNIT}`, /"missing.hcl"/],
  [
    'an include outside the repository',
    createBlock('include', { path: '../../../../x.hcl' }),
    `/${UNIT}`,
    /outside/
  ],
  [
    'an include in an include',
    withRootConfig(createInclude(), createBlock('include', { path: '../../root.hcl' })),
    '/live/root.hcl',
    /cannot include/
  ],
  ['a source from an undefined local', createSource('local.s'), `/${UNIT}`, /local.s is not defined/],
  [
    'a source from a cyclic local',
    createLocals({ a: 'local.a' }) + createSource('local.a'),
    `/${UNIT}`,
    /refers to itself/
  ]
])('change detection fails on %s', async (_, unit, file, message) => {
  await expect(detectChange(createProject(unit), { 'README.md': '' })).rejects.toMatchObject({
    message: expect.stringMatching(message),
    location: { file }
  })
})

test.each(['get_env("HOME")', 'pathexpand("~")'])('a file below %s is not an input', async (home) => {
  const unit = createLocals({ key: `file("\${${home}}/.ssh/id.pub")` })
  expect(await filterInputs(unit, ['README.md', '.ssh/id.pub'])).toEqual([])
})

test.each([
  ['"${get_repo_root()}/functions/api"', 'var.directory'],
  ['get_repo_root()', '"${var.directory}/functions/api"']
])('the input %s is followed into the argument %s of local code', async (input, argument) => {
  const unit = {
    [UNIT]: `${createSource('"../../../lib//app"')}inputs = { directory = ${input} }\n`,
    'lib/app/main.tf':
      createBlock('variable "directory"') +
      createRawBlock('data "archive_file" "z"', { source_dir: argument })
  }
  expect(await filterInputs(unit, ['functions/api/a.py', 'functions/web/a.py'])).toEqual([
    'functions/api/a.py'
  ])
})

test.each([
  '%{ for name in dependency.d.outputs.names ~}\n${name} = 1\n%{ endfor ~}',
  'a_${get_env("A")} = ${get_env("B")}_b'
])('generated code is analyzed after the unknown text %j', async (text) => {
  const contents = `<<EOT\nlocals {\n${text}\nkey = file("\${get_repo_root()}/a.pem")\n}\nEOT`
  const unit = REMOTE_SOURCE + createRawBlock('generate "g"', { path: '"g.tf"', contents })
  expect(await filterInputs(unit, ['a.pem', 'b.pem'])).toEqual(['a.pem'])
})
