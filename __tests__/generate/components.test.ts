import { describe, expect, test } from '@jest/globals'
import { createInputModel } from '../../src/inputs/index.js'
import { resolveAddress } from '../../src/project/bundles/addresses.js'
import { getInstalledPath } from '../../src/project/bundles/package-cache.js'
import { createBlock, createExpression, createStackFiles } from '../support/files.js'
import { loadFiles } from '../support/project.js'
import {
  computeValues,
  createFileBlock,
  createGlobals,
  createHclBlock,
  generateFiles,
  listChangedKeys,
  loadGenerator
} from './support.js'

const createMetadata = (kind: string, name: string) =>
  `define ${kind} metadata {\nclass = "${name}"\nname = "${name}"\nversion = "1.0.0"\n}\n`

const QUEUE = {
  'catalog/queue/a.tm':
    createMetadata('component', 'queue') +
    'define component {\ninput "name" {\ntype = string\n}\ninput "label" {\ndefault = "q-${component.input.name.value}"\n}\n}\n' +
    createGlobals('team = "ignored"') +
    createHclBlock(
      'main.tf',
      'source = tm_source("./module")\nlabel = component.input.label.value\nteam = global.team'
    ) +
    createFileBlock('name.txt', 'component.input.name.value'),
  'globals.tm': createGlobals('team = "web"')
}

const createInstance = (settings: string, source = '/catalog/queue') =>
  `component "jobs" {\nsource = "${source}"\n${settings}\n}\n`

const createBundle = (component: string) => ({
  'catalog/shop/a.tm':
    createMetadata('bundle', 'shop') +
    'define bundle {\nalias = bundle.input.name.value\ninput "name" {}\n}\n' +
    `define bundle stack "main" {\nmetadata {\npath = "/\${bundle.input.name.value}"\n}\n${component}}\n`
})

const createBundleInstance = (name: string) =>
  `bundle "${name}" {\nsource = "/catalog/shop"\ninputs = { name = "${name}" }\n}\n`

describe('a component', () => {
  test('generates its files in the scope of the stack, and prefixes the HCL files', async () => {
    const generated = await generateFiles({
      ...QUEUE,
      ...createStackFiles(['app/child']),
      'app/a.tm': createInstance('inputs = { name = terramate.stack.name, undeclared = 1 }')
    })
    expect(generated).toEqual({
      contents: {
        '/app/component_jobs_main.tf': 'label = "q-app"; source = "../catalog/queue/module"; team = "web"',
        '/app/name.txt': 'app'
      },
      errors: {}
    })
  })

  test('prefers an inputs block to the inputs attribute', async () => {
    const instance = createInstance('inputs = { name = "a" }\ninputs {\nname = "b"\n}')
    expect((await generateFiles({ ...QUEUE, 'app/a.tm': instance })).contents['/app/name.txt']).toBe('b')
  })

  test('generates nothing if its condition is false', async () => {
    expect((await computeValues({ ...QUEUE, 'app/a.tm': createInstance('condition = false') })).size).toBe(0)
  })

  test('with a missing input keeps the values that do not need it', async () => {
    const { contents, errors } = await generateFiles({ ...QUEUE, 'app/a.tm': createInstance('') })
    expect(contents['/app/component_jobs_main.tf']).toContain('source = "../catalog/queue/module"')
    expect(errors['/app/name.txt']).toMatch(/"name"/)
  })

  test('of a bundle sees the inputs of the bundle', async () => {
    const bundle = createBundle(createInstance('inputs = { name = bundle.input.name.value }', '../queue'))
    const { contents } = await generateFiles({ ...QUEUE, ...bundle, 'a.tm': createBundleInstance('eu') })
    expect(contents['/eu/name.txt']).toBe('eu')
  })

  test('lists its definition and the files that its inputs read as sources', async () => {
    const { generator, app } = await loadGenerator({
      ...QUEUE,
      'name.txt': 'a',
      'app/a.tm': createInstance(
        'condition = !tm_fileexists("../off")\ninputs = { name = tm_file("../name.txt") }'
      )
    })
    const { paths, reads } = generator.getConfigSources(app)
    expect(paths).toContain('/catalog/queue')
    expect(reads.map(({ path }) => path).sort()).toEqual(['/name.txt', '/off'])
  })

  test('without a definition differs whenever code that it could use differs', async () => {
    const files = { ...QUEUE, 'app/a.tm': createInstance('', '/absent') }
    expect(await listChangedKeys(files, { 'README.md': 'text' })).toEqual([])
    expect(await listChangedKeys(files, { 'globals.tm': createGlobals('team = "ops"') })).toEqual([
      'component jobs'
    ])
  })
})

describe('a remote component', () => {
  const SOURCE = 'git::https://example.com/catalog.git//queue?ref=v1'
  const installedPath = getInstalledPath(
    resolveAddress(SOURCE, { remote: undefined, path: '/' }),
    'component'
  )
  // The copy that Terramate installs in the project makes a fetch unnecessary.
  const FILES = {
    [`${installedPath.slice(1)}/a.tm`]: QUEUE['catalog/queue/a.tm'],
    'globals.tm': QUEUE['globals.tm'],
    'app/a.tm': createInstance('inputs = { name = "a" }', SOURCE)
  }

  test('resolves tm_source to a URL', async () => {
    expect((await generateFiles(FILES)).contents['/app/component_jobs_main.tf']).toContain(
      'source = "git::https://example.com/catalog.git//queue/module?ref=v1"'
    )
  })

  test('with committed code has the project files that it reads as inputs', async () => {
    const content = createExpression('tm_file("${terramate.root.path.fs.absolute}/owners.txt")')
    const { project, runContext } = await loadFiles({
      ...FILES,
      [`${installedPath.slice(1)}/b.tm`]: createBlock('generate_file "owners.txt"', { content }),
      'app/stack.tm': 'stack {}',
      'app/component_jobs_main.tf': '',
      'owners.txt': ''
    })
    const model = await createInputModel({ ...project, repository: undefined }, runContext)
    expect(model.listInputs(project.findStack('/app')!)).toContainEqual({
      type: 'config',
      kind: 'file',
      path: '/owners.txt'
    })
  })

  test('with committed code is loaded only for computeConfigValues', async () => {
    const { generator, app } = await loadGenerator({ ...FILES, 'app/component_jobs_main.tf': '' })
    expect(generator.listFiles(app)).toEqual([])
    const values = (await generator.computeConfigValues([app])).get(app)!
    expect([...values.keys()]).toEqual(['file /app/component_jobs_main.tf', 'file /app/name.txt'])
  })
})

test('a component input gets the defaults of an imported schema', async () => {
  const { contents } = await generateFiles({
    'schemas/a.tm': 'define schema "Disk" {\nattribute "size" {\ndefault = 10\n}\n}\n',
    'catalog/vm/a.tm':
      createMetadata('component', 'vm') +
      'define component {\nuses schemas "types" {\nsource = "/schemas"\n}\ninput "disk" {\ntype = types.Disk\n}\n}\n' +
      createHclBlock('a.tf', 'disk = component.input.disk.value\nenvironment = component.environment.name'),
    'a.tm': 'environment {\nid = "qa"\nname = "Testing"\n}\n',
    'app/a.tm': createInstance('environment = "qa"\ninputs = { disk = {} }', '/catalog/vm')
  })
  expect(contents['/app/component_jobs_a.tf']).toBe('disk = {size = 10}; environment = "Testing"')
})

describe('bundle lookups in generated code', () => {
  const BUNDLES = { ...createBundle(''), 'a.tm': createBundleInstance('us') + createBundleInstance('eu') }

  test.each([
    ['[for shop in tm_bundles("shop") : shop.alias]', '["eu", "us"]'],
    ['tm_length(tm_bundles("*"))', '2'],
    ['tm_bundle("shop", "us").input.name.value', '"us"'],
    ['tm_bundle("shop", "absent")', 'null']
  ])('evaluate %s', async (expression, expected) => {
    const { contents } = await generateFiles({
      ...BUNDLES,
      'app/a.tm': createHclBlock('a.tf', `a = ${expression}`)
    })
    expect(contents['/app/a.tf']).toBe(`a = ${expected}`)
  })
})
