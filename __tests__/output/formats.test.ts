import { describe, expect, test } from '@jest/globals'
import { minimatch } from 'minimatch'
import { parse } from 'yaml'
import { runCli } from '../support/bundle.js'
import {
  type Files,
  createBlock,
  createExpression,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { createPullRequest } from '../support/git.js'
import { createInputBlock } from '../support/list.js'

const FILES: Files = {
  ...createStackFiles({
    'live/network': { id: 'network', tags: ['core'] },
    'live/database': { after: ['/live/network'] },
    'live/app': { after: ['/live/database'], watch: ['/config/app.yaml'], wants: ['/live/dns'] },
    'live/app/jobs': {},
    'live/dns': { tags: ['core'] }
  }),
  'live/dns/input.tm': createInputBlock('network'),
  'live/app/main.tf': createBlock('module "service"', { source: '../../modules/service' }),
  'modules/service/main.tf': createBlock('locals', {
    policy: createExpression('file("${path.module}/../../policies/read.json")'),
    teams: createExpression('fileset("${path.module}/../../teams", "*.{yaml,yml}")')
  }),
  'policies/read.json': '{}',
  'config/app.yaml': '',
  'skipped/.tmskip': ''
}
const workspace = createTempDirectory(FILES)
const runInWorkspace = (...args: string[]) => runCli(workspace, [...args, '--root=.'])

describe('--format dot', () => {
  test('labels each edge with its kind, also one through an unselected stack', () => {
    const { stdout } = runInWorkspace('--format=dot', '--paths=!live/database')
    expect(stdout.split('\n').filter((line) => line.includes('->'))).toEqual([
      '  "/live/network" -> "/live/app" [label="indirect"];',
      '  "/live/app" -> "/live/app/jobs" [label="nesting"];',
      '  "/live/network" -> "/live/dns" [label="sharing"];'
    ])
  })

  test('keeps a name as text', () => {
    const { stdout } = runCli(createTempDirectory(createStackFiles(['a&lt;]; b'])), [
      '--root=.',
      '--format=dot'
    ])
    expect(stdout).toContain('  "/a&lt;]; b" [label="/a&amp;lt;]; b"];\n')
  })
})

test('--format mermaid encodes the characters of a name that could be markup', () => {
  const files = createStackFiles({ 'a]`(b)': {}, c: { after: ['/a]`(b)'] } })
  expect(runCli(createTempDirectory(files), ['--root=.', '--format=mermaid']).stdout).toBe(
    'flowchart LR\n  s0["/a#93;#96;#40;b#41;"]\n  s1["/c"]\n  s0 -->|after| s1\n'
  )
})

test('--format markdown prints the summary', () => {
  expect(runInWorkspace('--format=markdown', '--tags=core').stdout).toMatch(
    /^## Terramate stacks: 2 of 5 selected[^]*```mermaid/
  )
})

describe('--format atlantis', () => {
  const readProjects = (...args: string[]) =>
    parse(runInWorkspace('--format=atlantis', ...args).stdout).projects

  test('keeps the order through an unselected stack', () => {
    expect(readProjects('--paths=live/{app,network}')).toMatchObject([
      { name: 'live/app', dir: 'live/app', execution_order_group: 1, depends_on: ['live/network'] },
      { name: 'live/network', execution_order_group: 0 }
    ])
  })

  test.each([
    ['live/app/main.tf', true],
    ['live/app/jobs/main.tf', false],
    ['modules/service/variables.tf', true],
    ['policies/read.json', true],
    ['policies/write.json', false],
    ['teams/a.yml', true],
    ['config/app.yaml', true],
    ['live/globals.tm.hcl', true],
    ['live/app/stack.tm.hcl', true]
  ])('has a when_modified whose match of %s is %s', (file, expected) => {
    const patterns: string[] = readProjects('--paths=live/app')[0].autoplan.when_modified
    const isMatch = (pattern: string) => {
      const glob = new URL(pattern.replace(/^!/, ''), 'file:///live/app/').pathname
      return minimatch(`/${file}`, glob) || minimatch(`/${file}`, `${glob}/**`)
    }
    expect(patterns.findLast(isMatch)?.startsWith('!') === false).toBe(expected)
  })

  test('replaces a name that Atlantis rejects, and fails for a directory that it rejects', () => {
    const runAtlantisFormat = (directory: string) =>
      runCli(createTempDirectory(createStackFiles([directory])), ['--root=.', '--format=atlantis'])
    expect(parse(runAtlantisFormat('my app').stdout).projects).toMatchObject([
      { name: expect.stringMatching(/^my-app__\w+$/), dir: 'my app' }
    ])
    expect(runAtlantisFormat('a..b')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('/a..b')
    })
  })
})

describe('explain', () => {
  test('gives the reasons, the input tree with locations, and the edges', () => {
    const { checkout, env } = createPullRequest(FILES, { 'policies/read.json': '[]' })
    const { stdout } = runCli(checkout.directory, ['explain', 'live/app', '--changed'], env)
    expect(stdout).toMatch(/^Selected$/m)
    expect(stdout).toMatch(/read: .*\n +\/policies\/read\.json\n/)
    expect(stdout).toMatch(
      /module: \/modules\/service\/ .*\/live\/app\/main\.tf:\d.*\n.*read: \/policies\/read\.json \(at \/modules\/service\/main\.tf:2\)/
    )
    expect(stdout).toContain(
      'runs after /live/database (stack.after)\n  runs before /live/app/jobs (nesting: a parent runs first)\n  wants /live/dns (stack.wants)\n'
    )
  })

  test('lists Terramate files without a glob for each directory, and the files that select no stack', () => {
    const { stdout } = runInWorkspace('explain', 'live/dns', '--changed-files=policies/write.json')
    expect(stdout).toContain('Changed files that select no stack: /policies/write.json\n')
    expect(stdout).toContain(
      '├─ /live/dns/input.tm\n     ├─ /live/dns/stack.tm.hcl\n     └─ a new *.tm or *.tm.hcl file above the stack\n'
    )
  })

  test.each([
    [
      {
        '.tmtriggers/live/app/skip.tm.hcl':
          'trigger {\n  ctime = 1\n  reason = "none"\n  type = ignore-change\n}\n',
        'live/app/new.tf': ''
      },
      'live/app',
      'The ignore-change trigger /.tmtriggers/live/app/skip.tm.hcl hides its changes.'
    ],
    [
      { 'live/globals.tm': createBlock('globals', { unused: 1 }) },
      'live/app',
      'configuration the same: /live/globals.tm'
    ],
    [{ 'live/network/new.tf': '' }, 'live/dns', 'only with include-all-dependents: /live/network'],
    [{ 'live/app/README.md': '' }, 'live/app', 'Changed files that ignore-paths matches: /live/app/README.md']
  ])('says why %j does not change %s', (change, name, expected) => {
    const { checkout, env } = createPullRequest(FILES, change)
    const { stdout } = runCli(
      checkout.directory,
      ['explain', name, '--changed', '--ignore-paths=**/*.md'],
      env
    )
    expect(stdout).toMatch(/^Not changed$/m)
    expect(stdout).toContain(`${expected}\n`)
  })

  test('lists each path of a Terragrunt unit once, and groups those that do not exist', () => {
    const directory = createTempDirectory({
      'root.hcl': '',
      'live/app/own.txt': '',
      'live/app/terragrunt.hcl':
        'include {\n  path = find_in_parent_folders("root.hcl")\n}\ninputs = { text = file("own.txt") }\n'
    })
    const { stdout } = runCli(directory, ['explain', 'live/app', '--root=.', '--discover=terragrunt'])
    expect(stdout.match(/[├└].*/g)).toEqual([
      '├─ own files: /live/app/ (at /live/app/terragrunt.hcl)',
      '├─ Terragrunt: /root.hcl (at /live/app/terragrunt.hcl:1)',
      '└─ files that do not exist, but that Terragrunt would use',
      '├─ /live/root.hcl',
      '└─ /terragrunt.autoinclude.hcl'
    ])
  })

  test.each([
    [['--tags=core'], /Not selected\n.*"tags".*"core".*no tags/],
    [['--paths=!live/app'], /Not selected\n.*"paths".*"!live\/app"/],
    [['-C', 'live/dns'], /Not selected\n.*working directory "\/live\/dns"/],
    [['--changed-files=README.md'], /Not selected\n.*"changed"/],
    [['--only-all-dependents'], /Not selected\n.*dependency filters/]
  ])('names the filter that excludes the stack with %j', (args, expected) => {
    expect(runInWorkspace('explain', '/live/app', ...args).stdout).toMatch(expected)
  })

  test.each([
    ['live/ap', /Did you mean "live\/app"/],
    ['modules/service', /no stack block/],
    ['skipped', /\.tmskip/]
  ])('gives the reason why %s is not a stack', (name, expected) => {
    expect(runInWorkspace('explain', name)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(expected)
    })
  })
})
