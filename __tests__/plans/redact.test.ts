import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { SECRET, checkRedaction, planWithSecrets } from '../../scripts/fuzz/plan-case.js'
import { decodePlan } from '../../src/tfjson/index.js'
import { runAction, runCli } from '../support/bundle.js'
import { createTempDirectory, writeFiles } from '../support/files.js'
import { GIT_ENV } from '../support/git.js'
import { PROGRAMS, readFixture } from '../tfjson/fixtures.js'
import { createPlan, createResourceChange } from './support.js'

const listFiles = (directory: string) =>
  fs
    .globSync(['**/*', '.*/**/*'], { cwd: directory })
    .filter((name) => fs.statSync(path.join(directory, name)).isFile())
    .map((name) => name.replaceAll(path.sep, '/'))
    .sort()

describe('redactPlan', () => {
  test.each(
    PROGRAMS.flatMap((program) =>
      ['everything', 'secrets', 'drift', 'read', 'outputs', 'ephemeral'].map((name) => [program, name])
    )
  )('keeps the summary of the %s fixture %s, and none of its values', (program, name) => {
    const text = checkRedaction(Buffer.from(readFixture(`${name}.json`, program)))
    expect(text).not.toMatch(/s3cret|9007199254|[\da-f]{8}-[\da-f]{4}|note\.txt|"before|"after"/)
    expect(decodePlan(text).format_version).toBe('1.2')
  })

  test('copies no secret from any field of a real plan, known or unknown', async () => {
    const property = fc.property(planWithSecrets, (bytes) => {
      expect(bytes.toString()).toContain(SECRET)
      expect(checkRedaction(bytes)).not.toContain(SECRET)
    })
    await fc.assert(property, { seed: 1, numRuns: 300 })
  })
})

describe('plans/redact', () => {
  const SECRETS = readFixture('secrets.json')

  test('copies every plan to the same relative path, and no other file', () => {
    const workspace = createTempDirectory({
      'plans/plan.json': SECRETS,
      'plans/.hidden/café b/plan.json': SECRETS,
      'plans/a/plan.json': readFixture('errored.json'),
      'plans/a/tfplan': SECRET,
      'plans/a/old-plan.json': SECRETS,
      'plans/a/.terraform/modules/m/plan.json': 'a file of a downloaded module'
    })
    const { outputs } = runAction(workspace, { 'plans-directory': 'plans' }, {}, 'plans/redact')
    expect(listFiles(outputs.directory!)).toEqual(['.hidden/café b/plan.json', 'a/plan.json', 'plan.json'])
    expect(fs.readFileSync(`${outputs.directory}/a/plan.json`, 'utf8')).toBe(
      '{"format_version":"1.2","errored":true}\n'
    )
  })

  test('skips a committed plan with a warning', () => {
    const workspace = createTempDirectory({ 'a/plan.json': SECRETS })
    for (const args of [
      ['init', '-q'],
      ['add', '.']
    ])
      execFileSync('git', args, { cwd: workspace, env: GIT_ENV })
    const { outputs, warnings } = runAction(
      writeFiles(workspace, { 'b/plan.json': SECRETS }),
      {},
      {},
      'plans/redact'
    )
    expect([listFiles(outputs.directory!), warnings]).toEqual([
      ['b/plan.json'],
      [expect.stringContaining('is committed to git')]
    ])
  })

  test('fails without an output, and names every invalid plan without quoting it', () => {
    const workspace = createTempDirectory({
      'a/plan.json': SECRETS.slice(0, -20),
      'b/plan.json': createPlan({ resource_changes: [createResourceChange([`${SECRET}!`])] })
    })
    const { status, outputs, log } = runAction(workspace, {}, {}, 'plans/redact')
    expect([status, outputs]).toEqual([1, {}])
    expect(log).toMatch(/a\/plan\.json" is truncated.*b\/plan\.json" has the unknown action/)
    expect(log).not.toContain(SECRET)
  })

  test('warns if it finds no plan', () => {
    const { outputs, warnings } = runAction(
      createTempDirectory(),
      { 'plans-directory': 'none' },
      {},
      'plans/redact'
    )
    expect([listFiles(outputs.directory!), warnings]).toEqual([
      [],
      [expect.stringContaining('nothing to redact')]
    ])
  })
})

test('terramate-list plans redact prints its output directory, which must be empty', () => {
  const workspace = createTempDirectory({ 'in/a/out/p.json': readFixture('create.json') })
  const args = [
    'plans',
    'redact',
    '--plans-directory',
    'in',
    '--plan-file',
    'out/p.json',
    '--output-directory',
    'copies'
  ]
  expect(listFiles(runCli(workspace, args).stdout.trim())).toEqual(['a/out/p.json'])
  expect(runCli(workspace, args).stderr).toContain('expected a new or empty directory')
})
