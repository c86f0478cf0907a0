import { execFileSync, execSync } from 'node:child_process'
import path from 'node:path'
import { beforeAll, expect, test } from '@jest/globals'
import { listStacks } from '../../src/index.js'
import { MONOREPO, PROJECT } from '../support/bundle.js'
import { createTempDirectory, writeFiles } from '../support/files.js'

const consumer = createTempDirectory({ 'package.json': '{}' })
const runShell = (command: string) =>
  execSync(command, { cwd: consumer, encoding: 'utf8', stdio: 'pipe' }).trim()
const runNode = (...args: string[]) =>
  execFileSync(process.execPath, args, { cwd: consumer, encoding: 'utf8' }).trim()

beforeAll(() => {
  const [{ filename }] = JSON.parse(runShell(`npm pack --json --offline "${path.resolve(PROJECT)}"`))
  runShell(`npm install --offline --no-audit --no-fund ./${filename}`)
})

test('the installed CLI runs, with the libraries that it loads lazily', () => {
  writeFiles(consumer, {
    'project/a/s.tm':
      'stack {\n name = tm_regex("b.", tm_yamldecode("k: abc").k)\n description = tm_tostring(1 / 4)\n}\n'
  })
  const [stack] = JSON.parse(runShell('npx --offline --no terramate-list -- --root project --format json'))
  expect(stack).toMatchObject({ name: 'bc', description: '0.25' })
})

test('the library can be imported and required, and has its schema as a file', () => {
  const root = JSON.stringify(MONOREPO)
  const imported = `import { listStacks } from 'terramate-list-action'; console.log((await listStacks({ root: ${root} })).stacks.length)`
  expect(runNode('--input-type=module', '-e', imported)).toBe('9')
  const comparison =
    "JSON.stringify(require('terramate-list-action').stacksSchema) === JSON.stringify(require('terramate-list-action/stacks.schema.json'))"
  expect(runNode('-p', comparison)).toBe('true')
})

test('the type declarations need no other package', () => {
  const program = `import { type StackJson, decodePlan, listStacks } from 'terramate-list-action'
    export const first: StackJson | undefined = (await listStacks({ tags: ['a'], maxJobs: 2 })).stacks[0]
    export const version: string = decodePlan('{}').format_version
    // @ts-expect-error The types are real.
    await listStacks({ changed: 'yes' })`
  writeFiles(consumer, { 'use.mts': program })
  const tsc = path.join(PROJECT, 'node_modules/@typescript/native/bin/tsc')
  expect(
    runNode(
      tsc,
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2025',
      '--lib',
      'es2025',
      'use.mts'
    )
  ).toBe('')
})

test.each([
  [{ tag: 'a' }, /Unknown option "tag".*Did you mean "tags"/],
  [{ changed: 'false' }, /Invalid option changed: expected true or false/]
])('the library rejects %j', async (options, message) => {
  await expect(listStacks(options as object)).rejects.toThrow(message)
})
