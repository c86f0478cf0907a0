import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import type { BatchRow, StackJson } from '../../src/index.js'
import { MONOREPO, PROJECT, runAction } from '../support/bundle.js'
import {
  type Files,
  createBlock,
  createExpression,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { createPullRequest } from '../support/git.js'
import { createInputBlock, createNumberedNames, getPaths } from '../support/list.js'

const runOnFiles = (files: Files, inputs = {}) =>
  runAction(createTempDirectory(files), { root: '.', ...inputs })

function runOnPullRequest(files: Files, change: Files, inputs = {}) {
  const { checkout, env, base } = createPullRequest(files, change)
  return { ...runAction(checkout.directory, { changed: true, ...inputs }, env), base, checkout }
}

describe('the list action', () => {
  test('sets every output for a pull request at depth 1', () => {
    const files = createStackFiles({ a: { id: 'a', tags: ['t'] }, b: {}, db: {}, app: { after: ['/db'] } })
    const {
      outputs,
      stacks: array,
      base,
      log,
      checkout
    } = runOnPullRequest(files, { 'a/main.tf': '', 'db/stack.tm.hcl': null, 'app/stack.tm.hcl': null })
    const createRow = (name: string) => ({ key: name, name, dir: name, id: null, tags: [] })
    expect(outputs).toEqual({
      file: expect.stringMatching(/stacks\.json$/),
      matrix: JSON.stringify({ include: [{ ...createRow('a'), id: 'a', tags: ['t'] }] }),
      count: '1',
      'has-stacks': 'true',
      deleted: JSON.stringify({ include: ['app', 'db'].map((name) => ({ ...createRow(name), sha: base })) }),
      'has-deleted': 'true',
      'base-sha': base,
      'summary-file': expect.stringMatching(/summary\.md$/)
    })
    expect(array[0].status).toEqual({
      changed: true,
      change_reasons: [
        {
          message: 'stack has unmerged changes',
          type: 'files',
          file: '/a/main.tf',
          files: ['/a/main.tf'],
          file_count: 1
        }
      ]
    })
    expect(log).toMatch(new RegExp(`The base is ${base}[^]*Selected 1 stack \\(\\d+ ms\\)`))
    expect(checkout.git('status', '--porcelain')).toBe('')
  })

  test('sets empty matrices for an empty selection', () => {
    const { outputs, stacks: array } = runOnFiles(createStackFiles(['a']), { tags: 'none', 'max-waves': 1 })
    expect([outputs, array]).toEqual([
      {
        file: expect.any(String),
        matrix: '{"include":[]}',
        count: '0',
        'has-stacks': 'false',
        waves: '[]',
        'summary-file': expect.any(String)
      },
      []
    ])
  })

  test('gives the reason why a dependency filter or wants added a stack', () => {
    const files = {
      ...createStackFiles({ a: { id: 'a' }, b: { wants: ['/c'] }, c: {}, d: {} }),
      'b/in.tm': createInputBlock('a')
    }
    const { stacks: array } = runOnPullRequest(
      files,
      { 'a/x': '' },
      { 'dependency-filters': 'include-all-dependents', 'include-wanted': 'True' }
    )
    expect(array.slice(1).map((stack: StackJson) => stack.status?.change_reasons)).toEqual([
      [{ message: 'stack depends on "/a"', type: 'dependency', file: null, files: [], file_count: 0 }],
      [{ message: 'stack is wanted by "/b"', type: 'wanted', file: null, files: [], file_count: 0 }]
    ])
  })

  test('gives dir from the workspace, and paths from the root', () => {
    const { outputs, stacks: array } = runAction(PROJECT, { root: 'fixtures/monorepo', tags: 'shared' })
    expect([getPaths(array), JSON.parse(outputs.matrix).include[0].dir]).toEqual([
      ['/stacks/shared/dns'],
      'fixtures/monorepo/stacks/shared/dns'
    ])
  })

  test("keeps the matrix and the summary of 10,000 stacks within GitHub's limits", () => {
    const files = createStackFiles(
      Object.fromEntries(
        createNumberedNames(10_000, 'accounts/live/eu-west-1/app-').map((dir) => [
          dir,
          { name: '<&>'.repeat(200) }
        ])
      )
    )
    const { outputs, warnings, summary } = runOnFiles(files, { 'max-jobs': 256 })
    const { include } = JSON.parse(outputs.matrix)
    expect([include.length, new Set(include.flatMap((row: BatchRow) => row.dirs)).size, warnings]).toEqual([
      256,
      10_000,
      []
    ])
    expect(Buffer.byteLength(summary)).toBeLessThan(1 << 20)
    expect(summary).toMatch(/Abridged to the first \d+ of 10000/)
  })
})

test('a deleted working-directory gives no stack, and its stacks in deleted', () => {
  const { outputs, warnings } = runOnPullRequest(
    createStackFiles(['live/a', 'old/b']),
    { 'old/b/stack.tm.hcl': null, 'live/a/x': '' },
    { 'working-directory': 'old' }
  )
  expect([outputs.count, JSON.parse(outputs.deleted).include, warnings]).toEqual([
    '0',
    [expect.objectContaining({ dir: 'old/b' })],
    []
  ])
})

test('a working-directory that never existed fails change detection', () => {
  expect(
    runOnPullRequest(createStackFiles(['a']), { 'a/x': '' }, { 'working-directory': 'typo' }).errors
  ).toEqual([expect.stringContaining('typo')])
})

test.each(['**/*.md, a/docs/**', '- "**/*.md"\r\n- a/docs', "'a\\docs\\*'\n# text\n**/*.{md,txt}"])(
  'ignore-paths accepts %j',
  (ignorePaths) => {
    const { stacks } = runOnPullRequest(
      createStackFiles(['a', 'b']),
      { 'a/README.md': '', 'a/docs/x.png': '', 'b/docs/x.png': '' },
      { 'ignore-paths': ignorePaths }
    )
    expect(getPaths(stacks)).toEqual(['/b'])
  }
)

test('output-file expands a leading ~', () => {
  const home = createTempDirectory()
  const { outputs } = runAction(
    MONOREPO,
    { root: '.', 'output-file': '~/stacks.json' },
    { HOME: home, USERPROFILE: home }
  )
  expect([path.resolve(outputs.file), fs.readdirSync(home)]).toEqual([
    path.join(home, 'stacks.json'),
    ['stacks.json']
  ])
})

describe('a failure', () => {
  test('is annotated at its location in the repository, and sets no output', () => {
    const { status, errors, outputs } = runOnPullRequest(
      { 'infra/a/s.tm': 'stack {\n  tags = [,]\n}\n' },
      { x: '' },
      { root: 'infra' }
    )
    expect([status, outputs, errors]).toEqual([
      1,
      {},
      [expect.stringMatching(/^::error file=infra\/a\/s.tm,line=2,col=11::/)]
    ])
  })

  test.each([
    [{ changed: 'yes' }, /Invalid changed "yes": expected true or false/],
    [{ 'max-jobs': 'ten' }, /Invalid max-jobs "ten"/],
    [{ 'working-directory': 'missing' }, /Invalid working-directory "missing": there is no directory/],
    [{ 'output-file': 'out/' }, /trailing slash names a directory/],
    [{ 'output-file': '$RUNNER_TEMP/a.json' }, /variables are not expanded/],
    [{ root: 'a', 'working-directory': 'b' }, /outside the root/],
    [{ 'ignore-paths': '!x' }, /"!x": negation/],
    [{ 'enable-change-detection': 'git' }, /Invalid enable-change-detection "git"/],
    [{ 'enable-change-detection': 'git-untracked', 'disable-change-detection': 'git-untracked' }, /in both/],
    [{ 'row-fields': 'a = 1\nb = =' }, /row-fields:2: Expected a value/]
  ])('names the input in %j', (inputs, message) => {
    const { status, errors, outputs } = runOnFiles(createStackFiles(['a', 'b']), inputs)
    expect([status, outputs, errors]).toEqual([1, {}, [expect.stringMatching(message)]])
  })

  test('writes no file', () => {
    const workspace = createTempDirectory(createStackFiles(['a', 'a/b']))
    expect(runAction(workspace, { root: '.', 'max-waves': 1, 'output-file': 'out.json' }).status).toBe(1)
    expect(fs.readdirSync(workspace)).toEqual(['a'])
  })
})

describe('the summary', () => {
  test('lists the selected stacks with their reasons and order, and the deleted stacks', () => {
    const files = createStackFiles({
      net: { watch: ['/ranges'] },
      mid: { after: ['/net'] },
      app: { after: ['/mid', '/net'] },
      old: {}
    })
    const { summary, base } = runOnPullRequest(files, { ranges: '', 'app/x': '', 'old/stack.tm.hcl': null })
    for (const part of [
      '2 of 3 selected',
      base.slice(0, 12),
      '/ranges',
      '/app/x',
      'Deleted since the base: 1 stack',
      '/old',
      's2 -->|after| s0'
    ]) {
      expect(summary).toContain(part)
    }
    expect(summary).not.toContain('/mid')
  })

  test('draws no edge that others imply', () => {
    const { summary } = runAction(MONOREPO, { root: '.', tags: 'staging', 'max-waves': 4 })
    expect(summary.match(/-->/g)).toHaveLength(3)
  })

  test('draws waves when there are too many stacks', () => {
    const { summary } = runOnFiles(
      {
        ...createStackFiles({ hub: { before: ['/apps'] } }),
        ...createStackFiles(createNumberedNames(60, 'apps/'))
      },
      { 'max-waves': 2 }
    )
    expect(summary).toMatch(/Wave 2<br>\/apps\/00000<br>and 59 more[^]*Abridged/)
  })

  test('reports a cycle without failing a run that needs no order', () => {
    const { status, summary } = runOnFiles(createStackFiles({ a: { after: ['/b'] }, b: { after: ['/a'] } }))
    expect([status, summary]).toEqual([0, expect.stringMatching(/cannot be drawn.*cycle/)])
  })

  test('is only in summary-file with summary: false', () => {
    const { summary, outputs } = runOnFiles(createStackFiles(['a']), { summary: false })
    expect([summary, fs.readFileSync(outputs['summary-file'], 'utf8')]).toEqual([
      '',
      expect.stringContaining('<code>/a</code>')
    ])
  })

  test('lists the unselected consumers, and the changed files that select no stack', () => {
    const files = { ...createStackFiles({ a: { id: 'a' }, b: {}, c: {} }), 'b/in.tm': createInputBlock('a') }
    const { summary } = runOnPullRequest(files, { 'a/x': '', 'scripts/run.sh': '' })
    expect(summary).toMatch(/Consumers that are not selected: 1[^]*<code>\/b<\/code> \| <code>\/a<\/code>/)
    expect(summary).toMatch(/select no stack: 1[^]*\/scripts\/run\.sh/)
  })
})

describe("a pull request's files", () => {
  test('stay text in the log and the summary', () => {
    const text = '\n::notice::one ##[notice]two <b>three</b> [four](https://example.com) | `five` \u001b[2J'
    const {
      log,
      summary,
      stacks: array
    } = runOnFiles(createStackFiles({ 'a];b': { name: text, after: [text, '/c'] }, c: {} }))
    expect(array[0].name).toBe(text)
    expect(log).not.toMatch(/^\s*::notice|##\[/m)
    expect(log + summary).not.toContain('\u001b')
    expect(summary).not.toMatch(/<b>|\[four]|https:\/\/|`five|a];b/)
  })

  test.each<[string, Files]>([
    [
      'a function',
      createStackFiles({ a: { name: createExpression('tm_try(tm_file("../../private.tm"), "")') } })
    ],
    ['a symlink', { 'a/s.tm': { link: '../../private.tm' } }],
    ['an import', { 'a/s.tm': createBlock('import', { source: '../../private.tm' }) }],
    [
      'a global',
      {
        ...createStackFiles(['a']),
        'a/in.tm': createInputBlock(createExpression('tm_file("../../private.tm")'))
      }
    ]
  ])('cannot read outside the project through %s', (_, files) => {
    const inside = Object.fromEntries(
      Object.entries(files).map(([name, content]) => [`project/${name}`, content])
    )
    const { status, log } = runOnFiles(
      { ...inside, 'private.tm': createBlock('stack', { name: 'top-secret' }) },
      { root: 'project' }
    )
    expect([status, log]).toEqual([1, expect.stringMatching(/outside/)])
    expect(log).not.toContain('top-secret')
  })
})

test('the plans action reads what the list action wrote', () => {
  const createPlanJson = (actions: string[]) =>
    JSON.stringify({
      format_version: '1.2',
      terraform_version: '1.11.5',
      planned_values: {},
      resource_changes: [
        {
          address: 'terraform_data.a',
          mode: 'managed',
          type: 'terraform_data',
          name: 'a',
          change: { actions }
        }
      ]
    })
  const workspace = createTempDirectory({
    ...createStackFiles(['a', 'b']),
    'a/plan.json': createPlanJson(['no-op']),
    'b/plan.json': createPlanJson(['delete'])
  })
  const { file } = runAction(workspace, { root: '.' }).outputs
  const { outputs, summary } = runAction(workspace, { root: '.', file }, {}, 'plans')
  expect(outputs).toMatchObject({
    count: '1',
    'has-stacks': 'true',
    'has-destroy': 'true',
    'has-drift': 'false'
  })
  expect(JSON.parse(outputs.matrix).include).toMatchObject([{ dir: 'b', destroy: true, stale: false }])
  expect(summary).toContain('/b')
})

test('a listing does not load the HTTP client', () => {
  const directory = createTempDirectory({
    'preload.cjs':
      "process.on('exit', () => require('fs').writeFileSync(__dirname + '/loaded', Object.keys(require.cache).join('\\n')))"
  })
  runAction(
    MONOREPO,
    { root: '.' },
    { NODE_OPTIONS: `--require ${JSON.stringify(path.join(directory, 'preload.cjs'))}` }
  )
  const loadedFiles = fs.readFileSync(path.join(directory, 'loaded'), 'utf8').split('\n')
  const listDefiningFiles = (className: string) =>
    fs
      .globSync('dist/core/*.js', { cwd: PROJECT })
      .map((file) => path.join(PROJECT, file))
      .filter((file) => fs.readFileSync(file, 'utf8').includes(`class ${className}{`))
  const isLoaded = (file: string) => loadedFiles.includes(file)
  expect(listDefiningFiles('FileTree').map(isLoaded)).toContain(true)
  expect(new Set(listDefiningFiles('HttpClient').map(isLoaded))).toEqual(new Set([false]))
})
