import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '@jest/globals'
import type { StackRow } from '../../src/index.js'
import { MONOREPO, PROJECT, runCli } from '../support/bundle.js'
import { createBlock, createStackFiles, createTempDirectory } from '../support/files.js'
import { createPullRequest } from '../support/git.js'
import { getPaths } from '../support/list.js'

const runInMonorepo = (...args: string[]) => runCli(MONOREPO, [...args, '--root', '.'])

test.each([
  [
    ['--tags', 'data', '--tags=shared'],
    'stacks/production/database stacks/shared/dns stacks/staging/database'
  ],
  [['list', '-C', 'stacks/staging', '--run-order'], 'network database services/api services/web'],
  [['--chdir', 'stacks/staging/database', '--include-all-dependencies'], '. ../network'],
  [['--no-tags', 'staging,production', '--changed=false', '--why'], 'stacks/shared/dns'],
  [['--tags=shared', '--changed', '--changed=false', '--verbose=0'], 'stacks/shared/dns'],
  [
    ['--tags=shared', '--log-level=warn', '--log-fmt', 'json', '--log-destination=stdout'],
    'stacks/shared/dns'
  ]
])("%j prints Terramate's text", (args, expected) => {
  expect(runInMonorepo(...args)).toMatchObject({
    status: 0,
    stdout: `${expected.replaceAll(' ', '\n')}\n`,
    stderr: ''
  })
})

test('the json, matrix and waves formats print JSON', () => {
  const parseOutput = (...args: string[]) =>
    JSON.parse(runInMonorepo('--tags', 'staging:network,staging:data', '--format', ...args).stdout)
  expect(getPaths(parseOutput('json'))).toEqual(['/stacks/staging/database', '/stacks/staging/network'])
  expect(parseOutput('matrix', '--row-fields', 'role = global.deploy_role').include[0].role).toBe(
    'arn:aws:iam::111111111111:role/deploy'
  )
  expect(
    parseOutput('waves', '--max-waves', '2').map(({ include }: { include: StackRow[] }) => include[0].name)
  ).toEqual(['network', 'database'])
})

test('--why prints the first reason, and --format deleted the deleted stacks', () => {
  const { checkout, env } = createPullRequest(createStackFiles(['a', 'b', 'c']), {
    'a/x': '',
    'c/stack.tm.hcl': null
  })
  expect(runCli(checkout.directory, ['-c', '--why'], env).stdout).toBe('a - stack has unmerged changes\n')
  expect(JSON.parse(runCli(checkout.directory, ['--format', 'deleted'], env).stdout).include).toMatchObject([
    { dir: 'c' }
  ])
})

test.each(['text', 'json', 'matrix'])('a move gets its warning with --format %s', (format) => {
  const { checkout, env } = createPullRequest(createStackFiles({ a: { id: 'one' } }), {
    'a/stack.tm.hcl': null,
    ...createStackFiles({ b: { id: 'one' } })
  })
  expect(runCli(checkout.directory, ['-c', '--format', format], env).stderr).toMatch(/moved.*"\/a" to "\/b"/)
})

test('--output-file holds what --format json prints', () => {
  const file = path.join(createTempDirectory(), 'out.json')
  const { stdout } = runInMonorepo('--format=json', '--output-file', file)
  expect([fs.readFileSync(file, 'utf8'), JSON.parse(stdout).length]).toEqual([stdout, 9])
})

test('warnings go to stderr, unless --quiet is set', () => {
  const directory = createTempDirectory(createStackFiles({ a: { after: ['/missing'] } }))
  expect(runCli(directory, ['--root=.', '--run-order'])).toMatchObject({
    stdout: 'a\n',
    stderr: expect.stringMatching(/^warning: a\/stack.tm.hcl:1: .*missing/)
  })
  for (const quiet of ['--quiet', '--log-level=error'])
    expect(runCli(directory, ['--root=.', '--run-order', quiet]).stderr).toBe('')
})

test('outside git, the root is where required_version is set', () => {
  const directory = createTempDirectory({
    'root.tm': createBlock('terramate', { required_version: '>= 0.1' }),
    ...createStackFiles(['a/b'])
  })
  expect(getPaths(JSON.parse(runCli(path.join(directory, 'a'), ['--format', 'json']).stdout))).toEqual([
    '/a/b'
  ])
  expect(runCli(createTempDirectory(), [])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no git repository.*set root/)
  })
})

test('JSON on stdout holds no workflow command', () => {
  const { stdout } = runCli(createTempDirectory(createStackFiles({ a: { name: '###[error]' } })), [
    '--root=.',
    '--format=json'
  ])
  expect([stdout.includes('##['), JSON.parse(stdout)[0].name]).toEqual([false, '###[error]'])
})

test.each([
  [['--tag', 'x'], /--tag\. Did you mean "--tags".*--help/],
  [['stray'], /stray/],
  [['--format', 'yaml'], /Invalid --format "yaml"/],
  [['--format', 'waves'], /needs --max-waves/],
  [['--log-level', 'loud'], /Invalid --log-level "loud"/],
  [['--token', 'x'], /--token/],
  [['plans'], /\bfile\b/],
  [['explain'], /expected one stack/],
  [['tfjson'], /tfjson FILE/]
])('%j is rejected', (args, message) => {
  expect(runCli(createTempDirectory({ '.git/HEAD': '' }), args)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message)
  })
})

test.each([
  [['--help'], '--include-change-status'],
  [['plans', '-h'], '--plans-directory DIR']
])('%j lists the flags', (args, flag) => {
  expect(runCli(MONOREPO, args)).toMatchObject({ status: 0, stdout: expect.stringContaining(flag) })
})

test('--version prints the version in package.json', () => {
  const { version } = JSON.parse(fs.readFileSync(path.join(PROJECT, 'package.json'), 'utf8'))
  expect(runCli(MONOREPO, ['--version']).stdout).toBe(`${version}\n`)
})

test.each([
  [{ TM_ARG_TAGS: 'shared' }, [], 'stacks/shared/dns'],
  [{ TM_ARG_NO_TAGS: 'staging,production', TM_ARG_CHANGED: '0' }, [], 'stacks/shared/dns'],
  [{ TM_ARG_CHDIR: 'stacks/shared' }, [], 'dns'],
  [{ TM_ARG_TAGS: 'data', TM_ARG_CHANGED: '1' }, ['--tags=shared', '--no-changed'], 'stacks/shared/dns']
])('the variables %j with the flags %j select %s', (env, args, expected) => {
  expect(runCli(MONOREPO, ['--root=.', ...args], env)).toMatchObject({ stdout: `${expected}\n`, stderr: '' })
})

test('--changed follows wants, unless --no-include-wanted is set', () => {
  const { checkout, env } = createPullRequest(createStackFiles({ a: { wants: ['/b'] }, b: {} }), {
    'a/x': ''
  })
  expect(runCli(checkout.directory, ['--changed'], env).stdout).toBe('a\nb\n')
  expect(runCli(checkout.directory, ['--changed', '--no-include-wanted'], env).stdout).toBe('a\n')
})

test('--max-waves prints the waves separated by blank lines', () => {
  expect(runInMonorepo('-C', 'stacks/staging', '--tags=network,data', '--max-waves=2').stdout).toBe(
    'network\n\ndatabase\n'
  )
})
