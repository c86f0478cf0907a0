import { describe, expect, test } from '@jest/globals'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import {
  createInclude,
  createLocals,
  createModuleCall,
  createRawBlock,
  createSource,
  detectChange
} from './support.js'

const STACK_FILE = 'live/dev/terragrunt.stack.hcl'
const CATALOG_UNIT = 'catalog/unit/terragrunt.hcl'
const CATALOG_STACK = 'catalog/stack/terragrunt.stack.hcl'
const SOURCE_FROM_VALUES = createSource('"${get_repo_root()}/modules//${values.name}"')
const CANDIDATES = ['modules/a/main.tf', 'modules/b/main.tf', 'live/root.hcl', 'live/data.txt', 'README.md']

const createUnit = (attributes = {}, body = '') =>
  createBlock(
    'unit "u"',
    { source: '${get_repo_root()}/catalog/unit', path: 'u', values: { name: 'a' }, ...attributes },
    body
  )

const createStack = (attributes = {}, body = '') =>
  createBlock(
    'stack "s"',
    { source: '${get_repo_root()}/catalog/stack', path: 's', values: { name: 'b' }, ...attributes },
    body
  )

const createProject = (files: Files): Files => ({
  ...createStackFiles(['live/dev']),
  ...Object.fromEntries(CANDIDATES.map((file) => [file, ''])),
  [STACK_FILE]: createUnit(),
  [CATALOG_UNIT]: SOURCE_FROM_VALUES,
  ...files
})

/** Returns the elements of `candidates` whose change selects the stack. */
async function filterInputs(files: Files, candidates = CANDIDATES) {
  const project = createProject(files)
  const inputs: string[] = []
  for (const file of candidates) {
    const { paths, warnings } = await detectChange(project, { [file]: project[file] ?? '' })
    expect(warnings).toEqual([])
    if (paths.length > 0) inputs.push(file)
  }
  return inputs
}

describe('terragrunt.stack.hcl', () => {
  test.each<[string, Files, string[]]>([
    ['passes values to a unit', {}, ['modules/a/main.tf']],
    [
      'uses the values file of the source without values',
      {
        [STACK_FILE]: createBlock('unit "u"', { source: '../../catalog/unit', path: 'u' }),
        'catalog/unit/terragrunt.values.hcl': 'name = "b"'
      },
      ['modules/b/main.tf']
    ],
    [
      'passes values through a nested stack',
      { [STACK_FILE]: createStack(), [CATALOG_STACK]: createUnit({ values: createExpression('values') }) },
      ['modules/b/main.tf']
    ],
    [
      'resolves a source with update_source_with_cas from the catalog',
      {
        [STACK_FILE]: createStack(),
        [CATALOG_STACK]: createUnit({ source: '../unit', update_source_with_cas: true })
      },
      ['modules/a/main.tf']
    ],
    [
      'evaluates a unit in the generated directory',
      { [CATALOG_UNIT]: createInclude() + createLocals({ a: 'file("../../../data.txt")' }) },
      ['live/root.hcl', 'live/data.txt']
    ],
    [
      'evaluates a unit beside itself with no_dot_terragrunt_stack',
      {
        [STACK_FILE]: createUnit({ no_dot_terragrunt_stack: true }),
        [CATALOG_UNIT]: createLocals({ a: 'file("../../data.txt")' })
      },
      ['live/data.txt']
    ],
    [
      'copies the files of the source',
      {
        [CATALOG_UNIT]: createSource('"${get_repo_root()}/modules/${file("link")}"'),
        'catalog/unit/name': 'b',
        'catalog/unit/link': { link: 'name' }
      },
      ['modules/b/main.tf']
    ],
    [
      'copies Terraform files over the module',
      { 'catalog/unit/extra.tf': createModuleCall('../b') },
      ['modules/a/main.tf', 'modules/b/main.tf']
    ],
    [
      'merges an autoinclude block into a unit',
      {
        [STACK_FILE]:
          createLocals({ name: '"b"' }) +
          createUnit(
            {},
            createBlock('autoinclude', {}, createSource('"${get_repo_root()}/modules/${local.name}"'))
          )
      },
      ['modules/b/main.tf']
    ],
    [
      'merges an autoinclude block into a nested stack',
      {
        [STACK_FILE]: createStack({}, createBlock('autoinclude', {}, createUnit({ values: { name: 'b' } }))),
        [CATALOG_STACK]: createUnit()
      },
      ['modules/b/main.tf']
    ],
    [
      'takes units from an included file',
      {
        [STACK_FILE]: createLocals({ name: '"b"' }) + createBlock('include "i"', { path: '../root.hcl' }),
        'live/root.hcl': createUnit({ values: { name: '${local.name}' } })
      },
      ['modules/b/main.tf', 'live/root.hcl']
    ],
    [
      'expands a unit for each element',
      {
        [STACK_FILE]: createUnit(
          { path: '${each.key}', values: { name: '${each.key}' } },
          createRawBlock('expansion', { for_each: 'toset(["a", "b"])' })
        )
      },
      ['modules/a/main.tf', 'modules/b/main.tf']
    ],
    ['omits a disabled unit', { [STACK_FILE]: createUnit({ enabled: false }) }, []],
    [
      'reads a file for its values',
      {
        [STACK_FILE]: createUnit({ values: createExpression('{ name = "a", text = file("../data.txt") }') })
      },
      ['modules/a/main.tf', 'live/data.txt']
    ]
  ])('%s', async (_, files, expectedInputs) => {
    expect(await filterInputs(files)).toEqual(expectedInputs)
  })

  test('is changed by its own sources and by no other directory of the catalog', async () => {
    const candidates = ['catalog/unit/notes.txt', 'catalog/other/notes.txt']
    expect(await filterInputs({}, candidates)).toEqual(['catalog/unit/notes.txt'])
  })

  test('assumes that a remote unit reads the .hcl files above it and the paths in its values', async () => {
    const files = {
      [STACK_FILE]: createUnit({
        source: 'github.com/o/r//u?ref=v1',
        values: { code: '${get_repo_root()}/modules/b' }
      }),
      'live/root.hcl': createLocals({
        a: 'file("data.txt")',
        b: 'read_terragrunt_config(find_in_parent_folders("missing.hcl"))'
      }),
      'account.hcl': '',
      'other/region.hcl': ''
    }
    expect(await filterInputs(files, [...CANDIDATES, 'account.hcl', 'other/region.hcl'])).toEqual([
      'modules/b/main.tf',
      'live/root.hcl',
      'live/data.txt',
      'account.hcl'
    ])
  })

  test('makes any change select the stack when get_env decides a source', async () => {
    const { causes } = await detectChange(
      createProject({ [STACK_FILE]: createUnit({ source: createExpression('"../${get_env("S")}"') }) }),
      { 'README.md': '' }
    )
    expect(causes).toEqual(['/live/dev unknown null'])
  })

  test('fails when a nested stack generates itself', async () => {
    const files = createProject({ [STACK_FILE]: createStack(), [CATALOG_STACK]: createStack() })
    await expect(detectChange(files, { 'README.md': '' })).rejects.toThrow(/cycle/)
  })
})

test('a stack file that generates more components than the limit is changed by any file', async () => {
  const createLevel = (level: number) =>
    Array.from({ length: 30 }, (_, index) =>
      createBlock(`stack "s${index}"`, { source: `\${get_repo_root()}/catalog/${level}`, path: `s${index}` })
    ).join('')
  const files = createProject({
    [STACK_FILE]: createLevel(1),
    'catalog/1/terragrunt.stack.hcl': createLevel(2),
    'catalog/2/terragrunt.stack.hcl': createLevel(3),
    'catalog/3/terragrunt.stack.hcl': ''
  })
  const { causes, warnings } = await detectChange(files, { 'README.md': '' })
  expect({ causes, warnings }).toEqual({
    causes: ['/live/dev unknown null'],
    warnings: [expect.stringMatching(/limit/i)]
  })
})
