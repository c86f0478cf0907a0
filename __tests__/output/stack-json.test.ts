import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '@jest/globals'
import { Ajv } from 'ajv'
import { listStacks, stacksSchema } from '../../src/index.js'
import { writeJsonArray } from '../../src/output/stack-json/json-array.js'
import { MONOREPO, PROJECT } from '../support/bundle.js'
import { createStackFiles, createTempDirectory } from '../support/files.js'
import { createPullRequest } from '../support/git.js'
import { listFiles, createNumberedNames } from '../support/list.js'

test('a stack has every field of the format', async () => {
  const files = createStackFiles({
    net: { id: 'n' },
    'net/dns': { tags: ['dns'] },
    'net/vpc': { id: 'v', description: 'About', after: ['tag:dns', '../dns'] }
  })
  const dns = { id: null, path: { absolute: '/net/dns', relative: '../dns' } }
  const emptyRelation = { refs: [], stacks: [] }
  expect((await listFiles(files)).getStack('/net/vpc')).toStrictEqual({
    id: 'v',
    name: 'vpc',
    description: 'About',
    path: { absolute: '/net/vpc' },
    tags: [],
    watch: [],
    is_nested: true,
    parent: { id: 'n', path: { absolute: '/net', relative: '..' } },
    raw: {
      id: 'v',
      name: '',
      description: 'About',
      tags: [],
      before: [],
      after: ['tag:dns', '../dns'],
      wants: [],
      wanted_by: [],
      watch: []
    },
    before: emptyRelation,
    after: {
      refs: [
        { ref: '../dns', type: 'path', stacks: [dns] },
        { ref: 'tag:dns', type: 'tag', stacks: [dns] }
      ],
      stacks: [dns]
    },
    wants: emptyRelation,
    wanted_by: emptyRelation
  })
})

test('host paths use / and start at the working directory', async () => {
  const { getStack, workspace } = await listFiles(createStackFiles({ a: { wants: ['/b'] }, b: {} }), {
    workingDirectory: 'a',
    includeHostDir: true
  })
  const root = workspace.replaceAll(path.sep, '/')
  expect([getStack('/a').path.host, getStack('/a').wants.stacks[0].path.host]).toEqual([
    { abs: `${root}/a`, rel: '.' },
    { abs: `${root}/b`, rel: '../b' }
  ])
})

test('stacksSchema describes every field of the output, and rejects an invalid stack', async () => {
  // Closed, so that a field that the schema lacks fails too.
  const closed = JSON.parse(JSON.stringify(stacksSchema), (_, value) =>
    value?.type === 'object' ? { ...value, additionalProperties: false } : value
  )
  const validate = new Ajv().compile(closed)
  const { checkout, env } = createPullRequest(createStackFiles(['a', 'b']), { 'a/x': '' })
  const lists = await Promise.all([
    listStacks({ root: MONOREPO, includeHostDir: true }),
    listStacks({ root: path.join(PROJECT, 'fixtures/bundles') }),
    listStacks({ workspace: checkout.directory, env, includeChangeStatus: true, includeInputs: true })
  ])
  const stacks = lists.flatMap((list) => list.stacks)
  expect([validate(stacks), validate.errors]).toEqual([true, null])
  expect(stacks.flatMap(Object.keys)).toEqual(
    expect.arrayContaining(['sharing', 'bundles', 'components', 'status'])
  )
  expect(validate([{ ...stacks[0], parent: 'a' }])).toBe(false)
})

test('serializeStacks rejects more than 2 GiB before building it, and names the references', async () => {
  const long = 'x'.repeat(200)
  const createLayer = (name: string, attributes: Record<string, unknown>) =>
    createNumberedNames(2200, `${name}/`).map((dir) => [dir, attributes])
  const files = createStackFiles(
    Object.fromEntries([...createLayer(long, {}), ...createLayer('b', { after: [`/${long}`] })])
  )
  await expect(listFiles(files)).rejects.toThrow(/2 GiB.*after = "\/x+" \(in 2200 stacks, matching 2200\)/)
})

test('writeJsonArray writes one element on each line, and creates directories', () => {
  const file = path.join(createTempDirectory(), 'new/directory/out.json')
  writeJsonArray(file, [{ a: 1 }, { b: 2 }])
  expect(fs.readFileSync(file, 'utf8')).toBe('[\n{"a":1},\n{"b":2}\n]\n')
  writeJsonArray(file, [])
  expect(fs.readFileSync(file, 'utf8')).toBe('[]\n')
})

test('writeJsonArray leaves only the previous file when it fails', () => {
  const directory = createTempDirectory({ 'out.json': 'old' })
  function* yieldThenThrow() {
    yield 'x'.repeat(100_000)
    throw new Error('midway')
  }
  expect(() => writeJsonArray(path.join(directory, 'out.json'), yieldThenThrow())).toThrow('midway')
  expect([fs.readdirSync(directory), fs.readFileSync(path.join(directory, 'out.json'), 'utf8')]).toEqual([
    ['out.json'],
    'old'
  ])
  expect(() => writeJsonArray(directory, [])).toThrow(/not a regular file/)
  expect(() => writeJsonArray(path.join(directory, 'out.json/below'), [])).toThrow(
    /Cannot write ".*out.json.below"/
  )
})
