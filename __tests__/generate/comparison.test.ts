import { describe, expect, test } from '@jest/globals'
import { createDiskTree } from '../../src/fs/disk.js'
import { computePortableValues, createComparisonFilter, loadCodeGenerator } from '../../src/generate/index.js'
import { type Files, createStackFiles, writeFiles } from '../support/files.js'
import {
  createFileBlock,
  createGlobals,
  createRootConfig,
  createHclBlock,
  listChangedKeys,
  loadGenerator
} from './support.js'

describe('createComparisonFilter', () => {
  const BLOCKS = {
    direct: 'global.a',
    indirect: 'global.fromA',
    other: 'global.b',
    name: 'terramate.stack.name',
    dynamic: 'global["${"b"}x" == "" ? "a" : "b"]',
    file: 'global.exists ? "1" : "2"',
    undefined: 'tm_try(global.absent, "")'
  }
  const ALWAYS_EVALUATED = ['dynamic', 'file', 'undefined']
  const createConfig = (globals: string) =>
    createGlobals(`${globals}\nfromA = tm_upper(global.a)\nexists = tm_fileexists("x")`) +
    Object.entries(BLOCKS)
      .map(([label, content]) => createFileBlock(label, content))
      .join('')
  const FILES = { 'a.tm': createConfig('a = "1"\nb = "1"') }

  async function listEvaluatedFiles(edits: Files) {
    const versions = [await loadGenerator(FILES), await loadGenerator({ ...FILES, ...edits })]
    const filter = createComparisonFilter(versions[0].project, versions[1].project, ['/app'])
    const names = []
    for (const { generator, app } of versions) {
      const values = (await generator.computeConfigValues([app], filter)).get(app)!
      names.push(Array.from(values.values(), ({ name }) => name.slice('/app/'.length)))
    }
    expect(names[0]).toEqual(names[1])
    return names[0]
  }

  test.each([
    ['a comment', { 'a.tm': `# note\n${FILES['a.tm']}` }, []],
    ['a global', { 'a.tm': createConfig('a = "2"\nb = "1"') }, ['direct', 'indirect']],
    ['an override', { 'app/g.tm': createGlobals('b = "2"') }, ['other']],
    ['the stack block', createStackFiles({ app: { name: 'new' } }), ['direct', 'indirect', 'name', 'other']]
  ])('keeps the values that an edit to %s can affect', async (_, edits, expected) => {
    expect(await listEvaluatedFiles(edits)).toEqual([...expected, ...ALWAYS_EVALUATED].sort())
  })
})

describe('computePortableValues', () => {
  async function computeDigest(content: (fsRoot: string) => string, files: Files = {}) {
    const { project } = await loadGenerator(files)
    const { fsRoot } = project.tree
    writeFiles(fsRoot, { 'a.tm': createFileBlock('a', content(fsRoot)) })
    const generator = await loadCodeGenerator(await project.reload(createDiskTree(fsRoot)))
    const [values] = (await computePortableValues(generator, generator.project.stacks)).values()
    return values.get('file /app/a')!.digest
  }

  test('does not depend on the name of the checkout', async () => {
    const createContent = () => 'terramate.root.path.fs.basename'
    expect(await computeDigest(createContent)).toBe(await computeDigest(createContent))
  })

  test('depends on a file that is read through the literal checkout path', async () => {
    const createContent = (fsRoot: string) => `tm_file(tm_abspath("${fsRoot}/data"))`
    expect(await computeDigest(createContent, { data: '1' })).not.toBe(
      await computeDigest(createContent, { data: '2' })
    )
  })
})

test('the header style changes the digests of HCL files only', async () => {
  const files = { 'a.tm': createHclBlock('a.tf', '') + createFileBlock('a.txt', '""') }
  const edits = { 'root.tm': createRootConfig('generate {\nhcl_magic_header_comment_style = "#"\n}') }
  expect(await listChangedKeys(files, edits)).toEqual(['file /app/a.tf'])
})

test('a file that fails on an undefined global depends on every global', async () => {
  const files = { 'a.tm': createFileBlock('a', 'global.ignored'), 'g.tm': createGlobals('a = 1') }
  expect(await listChangedKeys(files, { 'g.tm': createGlobals('a = 2') })).toEqual(['file /app/a'])
})
