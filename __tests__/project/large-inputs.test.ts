// Oversized inputs: each either loads, or is rejected with the name of a limit.
import { expect, test } from '@jest/globals'
import { LIMITS } from '../../src/common/limits.js'
import { createDiskTree } from '../../src/fs/disk.js'
import { openProject } from '../../src/project/load.js'
import { createRunResources } from '../../src/project/resources.js'
import {
  defineInput,
  defineStack,
  createDefinitionFiles,
  createInstanceBlock,
  createYamlInstance
} from '../bundles/support.js'
import {
  type Files,
  createBlock,
  createExpression,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { createRecordingContext } from '../support/project.js'
import { listFiles, createNumberedNames } from '../support/list.js'

const LARGE_FILE = { text: 'x'.repeat(15_000_000) }
const createStacksNamedByFile = (count: number) =>
  createStackFiles(
    Object.fromEntries(
      createNumberedNames(count).map((name) => [name, { name: createExpression('tm_file("../text")') }])
    )
  )
const createInstances = (count: number) => ({
  'all.tm': createNumberedNames(count)
    .map((name) => createInstanceBlock(name))
    .join('')
})
const createYamlProject = (text: string) => ({
  ...createDefinitionFiles('web'),
  'a.tm.yml': createYamlInstance(`  inputs:\n${text}`)
})

const OVERSIZED_PROJECTS: [string, () => Files, keyof typeof LIMITS, string?][] = [
  ['long names in rows', () => ({ ...LARGE_FILE, ...createStacksNamedByFile(5) }), 'rows'],
  [
    'long fields in rows',
    () => ({ ...LARGE_FILE, ...createStackFiles(createNumberedNames(5)) }),
    'rows',
    'a = tm_file("../text")'
  ],
  ['long names in memory', () => ({ ...LARGE_FILE, ...createStacksNamedByFile(15) }), 'runSteps'],
  [
    'many spellings of one reference',
    () => ({
      ...createStackFiles(createNumberedNames(200, 'all/')),
      ...createStackFiles({ a: { after: createNumberedNames(6000).map((name) => `/all/${name}/..`) } })
    }),
    'stackReferences'
  ],
  [
    'a long import glob',
    () => ({ 'a/i.tm': createBlock('import', { source: `/${'[a]'.repeat(30_000)}` }) }),
    'regex'
  ],
  ['a long YAML list', () => createYamlProject(`    x: [${'1,'.repeat(300_000)}]`), 'yamlNodes'],
  [
    'aliases of a long text',
    () => createYamlProject(`    x: [&a ${'x'.repeat(100_000)}${', *a'.repeat(200)}]`),
    'configurationFile'
  ],
  [
    'many instances of many stacks',
    () => ({
      ...createDefinitionFiles('web', ...createNumberedNames(400).map((path) => defineStack(path, { path }))),
      ...createInstances(400)
    }),
    'bundleStacks'
  ],
  [
    'many instances of many inputs',
    () => ({
      ...createDefinitionFiles(
        'web',
        ...createNumberedNames(1500).map((name) => defineInput(name, { default: 1 }))
      ),
      ...createInstances(1500)
    }),
    'runSteps'
  ]
]

test.each(OVERSIZED_PROJECTS)('listStacks rejects %s', async (...[, files, limit, rowFields]) => {
  await expect(listFiles(files(), { rowFields })).rejects.toThrow(LIMITS[limit].label)
})

test('the warnings of one file are truncated, and do not hide those of another', async () => {
  const { warnings } = await listFiles({
    'a/many.tm': 'novelty {}\n'.repeat(5000),
    ...createStackFiles({ b: { after: ['/gone'] } })
  })
  expect(warnings.slice(999)).toMatchObject([
    { message: expect.stringContaining('novelty'), location: { line: 1000, column: 1 } },
    { message: expect.stringContaining('over 1000 warnings'), location: { file: '/a/many.tm' } },
    { message: expect.stringContaining('/gone') }
  ])
})

test('a tag reference can have 50,000 tags', async () => {
  const tags = createNumberedNames(50_000)
  const files = createStackFiles({
    a: { after: [`tag:${tags.join(':')}`] },
    b: { tags },
    c: { tags: tags.slice(1) }
  })
  expect((await listFiles(files, { runOrder: true })).getStack('/a').after.stacks).toMatchObject([
    { path: { absolute: '/b' } }
  ])
})

test('the file that exceeds the total of parsed configuration is rejected', async () => {
  const { runContext } = createRecordingContext()
  const resources = createRunResources(runContext)
  // Stands for earlier files that leave room for 12,000 nodes.
  resources.parser.chargeMemory({ path: '', text: '' }, LIMITS.parsedConfiguration.max / 160 - 12_000)
  const text = createBlock('globals', { a: Array(5000).fill(1) })
  const tree = createDiskTree(createTempDirectory({ 'a.tm': text, 'b/b.tm': text, 'b/c/c.tm': text }))
  await expect(
    openProject({ tree, repository: undefined, resources }, runContext).load()
  ).rejects.toMatchObject({
    message: expect.stringContaining(LIMITS.parsedConfiguration.label),
    location: { file: '/b/c/c.tm' }
  })
})

test('too many remote sources are rejected before any is fetched', async () => {
  const text = createNumberedNames(LIMITS.fetches.max + 1)
    .map((name) => createInstanceBlock(name, { source: `git::https://git.invalid/${name}.git` }))
    .join('')
  const tree = createDiskTree(createTempDirectory({ 'all.tm': text }))
  const { runContext, log } = createRecordingContext({ GIT_ALLOW_PROTOCOL: 'file' })
  await expect(openProject({ tree, repository: undefined }, runContext).load()).rejects.toThrow(
    LIMITS.fetches.label
  )
  expect(log).toEqual([])
})
