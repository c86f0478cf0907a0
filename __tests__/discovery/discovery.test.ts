import { describe, expect, test } from '@jest/globals'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { createCheckout, listCheckout } from '../support/reasons.js'
import {
  REMOTE_SOURCE,
  createDependency,
  createModuleCall,
  createSource,
  detectChange,
  listProject
} from '../terragrunt/support.js'

const PROVIDER = createBlock('provider "aws"')
const createBackend = (key?: string) =>
  createBlock('terraform', {}, createBlock('backend "s3"', key ? { bucket: 'b', key } : {}))
const INCLUDE_PARENT = createBlock('include', { path: createExpression('find_in_parent_folders()') })
const createComponent = (type: string, source: string) =>
  createBlock(`${type} "c"`, { source, path: 'c', values: { a: 1 } })

describe('discover: terraform', () => {
  test.each<[string, Files, string[]]>([
    ['a backend block', { 'a/main.tf': createBackend('a') }, ['/a']],
    ['a cloud block', { 'a/main.tofu': createBlock('terraform', {}, createBlock('cloud')) }, ['/a']],
    ['a backend in JSON', { 'a/main.tf.json': '{"terraform": {"backend": {"s3": {}}}}' }, ['/a']],
    [
      'a root module with a syntax error, but no other module with one',
      {
        'a/main.tf': `${createBackend('a')}locals {`,
        'b/main.tf': PROVIDER + createModuleCall('../c'),
        'c/main.tf': `${PROVIDER}locals {`,
        'd/main.tf': 'resource "a" "b" {\n provider = aws.peer'
      },
      ['/a', '/b']
    ],
    ['a root module at the project root', { 'main.tf': PROVIDER }, ['/']],
    [
      'no module that only requires a provider',
      { 'a/main.tf': createBlock('terraform', {}, createBlock('required_providers')) },
      []
    ],
    [
      'no called module with a provider',
      {
        'a/main.tf': PROVIDER + createModuleCall('../b'),
        'b/main.tf': createModuleCall('../c'),
        'c/main.tf': PROVIDER
      },
      ['/a']
    ],
    [
      'a called module with a backend',
      { 'a/main.tf': PROVIDER + createModuleCall('../b'), 'b/main.tf': createBackend('b') },
      ['/a', '/b']
    ],
    [
      'no module that generated code calls',
      {
        ...createStackFiles(['a']),
        'a/g.tm.hcl': createBlock(
          'generate_hcl "_m.tf"',
          {},
          createBlock('content', {}, createModuleCall('../b'))
        ),
        'b/main.tf': PROVIDER
      },
      ['/a']
    ],
    [
      'no source of a unit with a provider or an empty backend',
      {
        'a/terragrunt.hcl': createSource('"../m"'),
        'b/terragrunt.hcl': createSource('"../n"'),
        'm/main.tf': PROVIDER,
        'n/main.tf': createBackend()
      },
      []
    ],
    [
      'nothing in a dot directory or below .tmskip',
      { '.a/main.tf': PROVIDER, 'b/.tmskip': '', 'b/c/main.tf': PROVIDER },
      []
    ]
  ])('finds %s', async (_, files, paths) => {
    expect((await listProject(files, { discover: 'terraform' })).paths).toEqual(paths)
  })
})

describe('discover: terragrunt', () => {
  test.each<[string, Files, string[]]>([
    [
      'units and stack files',
      { 'a/terragrunt.hcl': '', 'b/terragrunt.hcl.json': '{}', 'c/terragrunt.stack.hcl': '' },
      ['/a', '/b', '/c']
    ],
    ['no file that a unit includes', { 'terragrunt.hcl': '', 'a/terragrunt.hcl': INCLUDE_PARENT }, ['/a']],
    [
      'no file that a declared stack includes',
      { ...createStackFiles(['a']), 'terragrunt.hcl': '', 'a/terragrunt.hcl': INCLUDE_PARENT },
      ['/a']
    ],
    [
      'an included file that has an include itself',
      { 'terragrunt.hcl': '', 'a/terragrunt.hcl': INCLUDE_PARENT, 'a/b/terragrunt.hcl': INCLUDE_PARENT },
      ['/a', '/a/b']
    ],
    [
      'the target of a symlinked unit file',
      { 'a/terragrunt.hcl': '', 'b/terragrunt.hcl': { link: '../a/terragrunt.hcl' } },
      ['/a', '/b']
    ],
    [
      'a unit that another unit reads',
      { 'a/terragrunt.hcl': '', 'b/terragrunt.hcl': 'inputs = read_terragrunt_config("../a").inputs' },
      ['/a', '/b']
    ],
    [
      'no source of a unit block',
      { 'a/terragrunt.stack.hcl': createComponent('unit', '../u'), 'u/terragrunt.hcl': '' },
      ['/a']
    ],
    [
      'no source of a stack block that needs values',
      {
        'a/terragrunt.stack.hcl': createComponent('stack', '../s'),
        's/terragrunt.stack.hcl': createComponent('unit', '${get_repo_root()}/u${values.a}'),
        'u1/terragrunt.hcl': ''
      },
      ['/a']
    ]
  ])('finds %s', async (_, files, paths) => {
    expect(await listProject(files, { discover: 'terragrunt' })).toMatchObject({ paths, warnings: [] })
  })

  test('suggests .tmskip for a unit that cannot be evaluated', async () => {
    const files = { 'a/terragrunt.hcl': INCLUDE_PARENT }
    await expect(listProject(files, { discover: 'terragrunt', runOrder: true })).rejects.toThrow(
      /"\/a" is not deployed, add a \.tmskip/
    )
  })

  test('only warns about an unused template that needs values', async () => {
    const files = { 'a/terragrunt.hcl': createDependency(createExpression('values.path')) }
    const { paths, warnings } = await listProject(files, { discover: 'terragrunt', runOrder: true })
    expect({ paths, warnings }).toEqual({ paths: ['/a'], warnings: [expect.stringContaining('values')] })
  })
})

describe('a discovered stack', () => {
  test('has no id, the name of its directory, and the kind terragrunt if both kinds apply', async () => {
    const files = {
      'a/main.tf': PROVIDER,
      'b/main.tf': PROVIDER,
      'b/terragrunt.hcl': '',
      'c/main.tf': PROVIDER,
      ...createStackFiles(['c'])
    }
    const { stacks } = await listProject(files, { discover: ['terraform', 'terragrunt'] })
    expect(stacks.map(({ id, name, discovered }) => [id, name, discovered])).toEqual([
      [null, 'a', 'terraform'],
      [null, 'b', 'terragrunt'],
      [null, 'c', undefined]
    ])
  })

  test('is deleted with its directory, in reverse dependency order, unless its backend moved', async () => {
    const createState = (key: string) =>
      createBlock('remote_state', { backend: 's3', config: { bucket: 'b', key } })
    const checkout = createCheckout({
      'terragrunt.hcl': '',
      'a/terragrunt.hcl': INCLUDE_PARENT + createState('a'),
      'b/terragrunt.hcl': INCLUDE_PARENT + createState('b') + createDependency('../a'),
      'old/terragrunt.hcl': INCLUDE_PARENT + createState('moved')
    })
    checkout.commit({
      a: null,
      b: null,
      old: null,
      'new/unit/terragrunt.hcl': INCLUDE_PARENT + REMOTE_SOURCE + createState('moved')
    })
    const { deleted, warnings } = await listCheckout(checkout, {
      discover: 'terragrunt',
      changed: true,
      base: 'HEAD~1'
    })
    expect(deleted?.include.map(({ name }) => name)).toEqual(['b', 'a'])
    expect(warnings).toEqual([expect.stringMatching(/\/old.*\/new\/unit/)])
  })
})

describe('a change outside every stack', () => {
  const FILES: Files = {
    ...createStackFiles(['stack']),
    'stack/main.tf': createModuleCall('../called'),
    'called/main.tf': PROVIDER,
    'root/main.tf': createBackend('root'),
    'unit/terragrunt.hcl': '',
    'module/main.tf': ''
  }

  test.each([
    ['root/main.tf', /"\/root".* add terraform /],
    ['unit/files/policy.json', /"\/unit".* add terragrunt /]
  ])('gets a warning when it is %s', async (file, warning) => {
    expect((await detectChange(FILES, { [file]: FILES[file] ?? '' })).warnings).toEqual([
      expect.stringMatching(warning)
    ])
  })

  test.each(['called/main.tf', 'module/main.tf', 'README.md'])(
    'gets no warning when it is %s',
    async (file) => {
      expect((await detectChange(FILES, { [file]: FILES[file] ?? '' })).warnings).toEqual([])
    }
  )
})
