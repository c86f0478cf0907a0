import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '@jest/globals'
import { listStacks } from '../../src/index.js'
import { createTempDirectory } from '../support/files.js'

test('the example project lists the complete stack object in vpc.expected.json', async () => {
  const workspace = createTempDirectory()
  fs.cpSync('fixtures/bundles', workspace, { recursive: true })
  const expected = JSON.parse(fs.readFileSync(path.join(workspace, 'vpc.expected.json'), 'utf8'))
  const { stacks, warnings } = await listStacks({ workspace, root: '.', tags: ['network:core'], env: {} })
  expect(stacks).toEqual([expected])
  expect(warnings).toEqual([])
})
