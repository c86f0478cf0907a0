// A file size limit makes a write stop short, as a full disk does.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '@jest/globals'
import { PROJECT, runAction } from '../support/bundle.js'
import { createStackFiles, createTempDirectory } from '../support/files.js'
import { createNumberedNames } from '../support/list.js'
import { describeOnPosix } from '../support/platform.js'

const workspace = createTempDirectory(
  createStackFiles(createNumberedNames(400, 'accounts/production/service-'))
)

function runShell(script: string, env: Record<string, string> = {}) {
  const directory = createTempDirectory({ output: 'earlier=1\n' })
  const variables = { NODE: process.execPath, DIST: path.join(PROJECT, 'dist'), TEMP: directory, ...env }
  const result = spawnSync('bash', ['--norc', '-c', `trap '' XFSZ; ${script}`], {
    cwd: workspace,
    env: { PATH: process.env.PATH, ...variables },
    encoding: 'utf8'
  })
  return { ...result, directory }
}

describeOnPosix('the CLI', () => {
  test.each(['text', 'json'])('fails when stdout takes only a part of the %s format', (format) => {
    const { status, stderr } = runShell(
      `ulimit -f 4; "$NODE" "$DIST/cli/index.js" --root . --format ${format} > "$TEMP/out"`
    )
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: Cannot write to stdout/)])
  })

  test('names an output-file that does not fit, and leaves no part of it', () => {
    const { status, stderr, directory } = runShell(
      'ulimit -f 4; "$NODE" "$DIST/cli/index.js" --root . --output-file "$TEMP/stacks.json"'
    )
    expect([status, stderr, fs.readdirSync(directory)]).toEqual([
      1,
      expect.stringMatching(/Cannot write ".*stacks\.json"/),
      ['output']
    ])
  })

  test('succeeds when stderr is full', () => {
    const { status, stdout } = runShell(
      'ulimit -f 0; "$NODE" "$DIST/cli/index.js" --root . --no-tags unknown 2> "$TEMP/log"'
    )
    expect([status, stdout.split('\n').length]).toEqual([0, 401])
  })

  test('writes everything to a slow pipe, and exits quietly when the reader closes it', () => {
    const command = '"$NODE" "$DIST/cli/index.js" --root . --format json'
    expect(JSON.parse(runShell(`${command} | (sleep 0.5; cat)`).stdout)).toHaveLength(400)
    expect(runShell(`set -o pipefail; ${command} | head -n 1`)).toMatchObject({
      status: 0,
      stdout: '[\n',
      stderr: ''
    })
  })
})

describeOnPosix('the list action', () => {
  test('sets no output when GITHUB_OUTPUT takes only a part of them', () => {
    const script = `head -c 1020000 /dev/zero >> "$TEMP/output"; ulimit -f 1000; GITHUB_OUTPUT="$TEMP/output" RUNNER_TEMP="$TEMP" "$NODE" "$DIST/list/index.js"`
    const { status, stdout, directory } = runShell(script, { INPUT_ROOT: '.' })
    expect([status, stdout]).toEqual([1, expect.stringMatching(/::error::Cannot write ".*output"/)])
    expect(fs.statSync(path.join(directory, 'output')).size).toBe('earlier=1\n'.length + 1_020_000)
  })

  test('sets its outputs, with a warning, when the job summary cannot be written', () => {
    const { status, outputs, warnings } = runAction(
      workspace,
      { root: '.', 'max-jobs': 9 },
      { GITHUB_STEP_SUMMARY: workspace }
    )
    expect([status, outputs.count, warnings]).toEqual([
      0,
      '400',
      [expect.stringMatching(/summary is not saved/)]
    ])
  })
})
