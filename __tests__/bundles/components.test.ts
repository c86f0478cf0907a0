import { expect, test } from '@jest/globals'
import { LimitExceededError } from '../../src/common/limits.js'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { loadFiles } from '../support/project.js'
import {
  defineInput,
  defineStack,
  createDefinitionFiles,
  createInstanceBlock,
  createMetadataBlock
} from './support.js'

const CATALOG = {
  'catalog/dns/c.tm':
    createMetadataBlock('component', 'dns') +
    createBlock('generate_hcl "main.tf"', {}, createBlock('content')) +
    createBlock('generate_file "notes.md"', { content: '' }),
  'catalog/cdn/c.tm': createMetadataBlock('component', 'cdn'),
  'catalog/bare/c.tm': createBlock('define component input "x"', { default: 1 })
}
const createComponent = (name: string, attributes = {}) =>
  createBlock(`component "${name}"`, { source: `/catalog/${name}`, ...attributes })

async function listComponents(files: Files) {
  const { project, warnings } = await loadFiles({ ...CATALOG, ...files })
  const byStack = [...(await project.loadComponents(project.stacks))]
  const classes = byStack.map(([{ path }, components]) => [
    path,
    components.map(({ definition }) => definition.class)
  ])
  return {
    components: byStack.flatMap(([, components]) => components),
    classes: Object.fromEntries(classes),
    warnings
  }
}

test('loadComponents returns the source, definition and bundle of a component', async () => {
  const { components } = await listComponents({
    ...createDefinitionFiles(
      'web',
      defineStack('s', { path: '/s' }, createComponent('names', { source: '../dns' }))
    ),
    'a.tm': createInstanceBlock('a')
  })
  expect(components).toMatchObject([
    {
      instance: { name: 'names', source: '../dns', resolved_source: '/catalog/dns' },
      definition: { class: 'dns', name: 'The dns', version: '1.0.0', description: '' },
      bundle: { class: 'web', alias: '/:a', uuid: null }
    }
  ])
})

test('loadComponents returns own and imported components by name, and no inherited ones', async () => {
  const { classes, warnings } = await listComponents({
    ...createStackFiles(['s', 's/child']),
    'lib/cdn.hcl': createComponent('cdn', { source: '../catalog/cdn' }),
    's/c.tm':
      createComponent('dns') +
      createBlock('component "dns" "inputs"', { x: createExpression('never.read') }) +
      createComponent('bare') +
      createBlock('import', { source: '/lib/cdn.hcl' })
  })
  expect([classes, warnings]).toEqual([{ '/s': ['', 'cdn', 'dns'] }, []])
})

test('a component of a stack hides a bundle component of the same name, even if its condition is false', async () => {
  const { classes } = await listComponents({
    ...createDefinitionFiles(
      'web',
      defineStack('s', { path: '/s' }, createComponent('dns') + createComponent('cdn'))
    ),
    ...createStackFiles(['s']),
    'a.tm': createInstanceBlock('a'),
    's/c.tm': createComponent('dns', { condition: false })
  })
  expect(classes).toEqual({ '/s': ['cdn'] })
})

test('the condition of a component sees the bundle, and the globals and merged metadata of its stack', async () => {
  const condition = createExpression(
    'bundle.input.on.value && global.enabled && tm_contains(terramate.stack.tags, "lent")'
  )
  const createStack = (name: string, rest = '') =>
    defineStack(name, { path: `/${name}`, tags: ['lent'] }, createComponent('dns', { condition }) + rest)
  const { classes } = await listComponents({
    ...createDefinitionFiles(
      'web',
      defineInput('on', { default: true }),
      createStack('yes'),
      createStack('no'),
      createStack('left', 'condition = false\n')
    ),
    ...createStackFiles(['yes', 'no', 'left']),
    'a.tm': createInstanceBlock('a') + createBlock('globals', { enabled: true }),
    'no/globals.tm': createBlock('globals', { enabled: false })
  })
  expect(classes).toEqual({ '/yes': ['dns'] })
})

test.each([
  ['definition', { source: '/gone' }, /"\/gone" is not a directory/],
  ['condition', { condition: createExpression('global.gone') }, /global.gone/],
  ['remote source', { source: 's3::https://bucket.invalid/dns.zip' }, /expected a git source/]
])('a component whose %s is not available is listed, with one warning', async (_, attributes, message) => {
  const createStack = (name: string) => defineStack(name, { path: name }, createComponent('dns', attributes))
  const { classes, warnings } = await listComponents({
    ...createDefinitionFiles('web', createStack('s')),
    'a/a.tm': createInstanceBlock('a'),
    'b/b.tm': createInstanceBlock('b')
  })
  expect(classes).toEqual({ '/a/s': [''], '/b/s': [''] })
  expect(warnings).toEqual([expect.stringMatching(message)])
})

test('loadComponents rejects a definition that exceeds a limit', async () => {
  const files = {
    ...createStackFiles(['s']),
    's/c.tm': createComponent('dns'),
    'catalog/dns/c.tm': `a {\nb = ${'['.repeat(300)}${']'.repeat(300)}\n}\n`
  }
  const skippedFiles = { ...files, 'catalog/dns/.tmskip': '' }
  await expect(listComponents(skippedFiles)).rejects.toBeInstanceOf(LimitExceededError)
})
