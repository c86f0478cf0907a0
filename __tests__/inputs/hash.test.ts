import fs from 'node:fs'
import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import type { ListStacksOptions } from '../../src/index.js'
import {
  type Files,
  createBlock,
  createExpression,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { createCheckout, listCheckout } from '../support/reasons.js'
import { createModuleBlock } from '../terraform/support.js'

const createRead = (expression: string) => createBlock('locals', { value: createExpression(expression) })
const createGlobals = (size: number, owner: string) => createBlock('globals', { size, owner })

const PROJECT: Files = {
  ...createStackFiles({
    'live/app': { watch: ['/docs/app.md'] },
    'live/app/child': {},
    'live/db': {},
    unit: {}
  }),
  '.gitignore': '_*\n',
  'live/globals.tm': createGlobals(1, 'platform'),
  'live/generate.tm': createBlock('generate_file "_size"', {
    content: createExpression('"size ${global.size}"')
  }),
  'live/db/size.tm': createBlock('globals', { size: 9 }),
  'live/app/main.tf': createModuleBlock('../../modules/service'),
  'live/app/child/shared.txt': { link: '../../../shared/x.txt' },
  'live/db/main.tf': createRead('fileset("../../data", "*.json")'),
  'unit/terragrunt.hcl': createBlock('terraform', { source: '../modules/iam' }),
  'modules/service/main.tf': createModuleBlock('../iam'),
  'modules/iam/main.tf': createRead('file("${path.module}/../../policies/read.json")'),
  'modules/iam/README.md': 'text',
  'policies/read.json': '{}',
  'policies/unused.json': '{}',
  'data/a.json': '{}',
  'docs/app.md': 'text',
  'shared/x.txt': 'text'
}

async function getHashes(checkout: { directory: string }, options: ListStacksOptions = {}) {
  const { stacks } = await listCheckout(checkout, { includeInputs: true, ...options })
  return Object.fromEntries(stacks.map(({ path, input_hash: hash }) => [path.absolute, hash]))
}

describe('input_hash', () => {
  const baseCheckout = createCheckout(PROJECT)

  test('covers a git-ignored file that another stack generates', async () => {
    const files = { ...PROJECT, 'live/db/main.tf': createRead('file("../app/_size")') }
    const hashes = await getHashes(createCheckout(files))
    const editedHashes = await getHashes(
      createCheckout({ ...files, 'live/globals.tm': createGlobals(2, 'platform') })
    )
    expect(editedHashes['/live/db']).not.toBe(hashes['/live/db'])
    expect(editedHashes['/unit']).toBe(hashes['/unit'])
  })

  test('differs exactly for the changed stacks', async () => {
    const textFiles = [
      'live/app/x',
      'live/app/_x',
      'live/app/child/x',
      'modules/iam/README.md',
      'modules/service/x',
      'modules/other/x',
      'policies/read.json',
      'policies/unused.json',
      'data/a.json',
      'data/b.json',
      'data/b.txt',
      'docs/app.md',
      'shared/x.txt'
    ]
    const editArbitrary = fc.oneof(
      { weight: 3, arbitrary: fc.tuple(fc.constantFrom(...textFiles), fc.constantFrom('edited', null)) },
      fc.tuple(
        fc.constant('live/globals.tm'),
        fc.constantFrom(createGlobals(2, 'platform'), createGlobals(1, 'security'))
      )
    )
    const ignorePaths = '**/*.md'
    const baseHashes = await getHashes(baseCheckout, { ignorePaths })
    const editsArbitrary = fc.array(editArbitrary, { minLength: 1, maxLength: 3 })
    const property = fc.asyncProperty(editsArbitrary, fc.boolean(), async (edits, isCommitted) => {
      const checkout = baseCheckout.copy()
      const files = Object.fromEntries(edits.filter(([path, content]) => content !== null || path in PROJECT))
      if (isCommitted) checkout.commit(files)
      else checkout.write(files)
      const base = isCommitted ? 'HEAD~1' : 'HEAD'
      const { stacks } = await listCheckout(checkout, {
        includeInputs: true,
        includeChangeStatus: true,
        base,
        ignorePaths
      })
      for (const { path, input_hash: hash, status } of stacks) {
        expect([path.absolute, hash !== baseHashes[path.absolute]]).toEqual([path.absolute, status?.changed])
      }
    })
    await fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 25) })
  }, 120_000)

  test('is the same before and after a commit, and without a repository', async () => {
    const edits: Files = {
      'live/app/main.tf': '# edited',
      'data/b.json': '[]',
      'live/db/x': { link: '../../shared/x.txt' },
      'docs/app.md': null
    }
    const checkout = baseCheckout.copy()
    checkout.write(edits)
    const expectedHashes = await getHashes(checkout)
    checkout.commit({})
    expect(await getHashes(checkout)).toEqual(expectedHashes)
    expect(
      await getHashes({ directory: createTempDirectory({ ...PROJECT, ...edits }) }, { root: '.' })
    ).toEqual(expectedHashes)
  })

  test('depends on the mode in git, and on the name of a file', async () => {
    const checkout = baseCheckout.copy()
    const hashes = [(await getHashes(checkout))['/live/db']]
    checkout.git('update-index', '--chmod=+x', 'data/a.json')
    hashes.push((await getHashes(checkout))['/live/db'])
    checkout.git('mv', 'data/a.json', 'data/b.json')
    hashes.push((await getHashes(checkout))['/live/db'])
    expect(new Set(hashes).size).toBe(3)
  })

  test('uses the line endings that git stores', async () => {
    const checkout = createCheckout({
      ...createStackFiles(['a']),
      '.gitattributes': '* text=auto',
      'a/x': 'one\ntwo\n'
    })
    const expectedHashes = await getHashes(checkout)
    checkout.write({ 'a/x': 'one\r\ntwo\r\n' })
    expect(await getHashes(checkout)).toEqual(expectedHashes)
  })

  test('follows the commit and the uncommitted files of a submodule', async () => {
    const checkout = createCheckout({
      ...createStackFiles(['a']),
      'a/main.tf': createModuleBlock('../lib/net')
    })
    const submodule = createCheckout({ 'net/main.tf': '' })
    fs.cpSync(submodule.directory, `${checkout.directory}/lib`, { recursive: true })
    checkout.commit({})
    const hashes = [(await getHashes(checkout))['/a']]
    checkout.write({ 'lib/net/main.tf': '# edited' })
    hashes.push((await getHashes(checkout))['/a'])
    checkout.git('-C', 'lib', 'commit', '-qam', 'Edit')
    hashes.push((await getHashes(checkout))['/a'])
    expect(new Set(hashes).size).toBe(3)
  })
})
