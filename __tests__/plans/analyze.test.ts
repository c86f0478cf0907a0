import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { analyzePlans } from '../../src/pipeline/plans-library.js'
import { LIMITS } from '../../src/common/limits.js'
import {
  type Files,
  createBlock,
  writeFiles,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { captureErrorMessage } from '../support/errors.js'
import { MONOREPO, PROJECT } from '../support/bundle.js'
import { GIT_ENV } from '../support/git.js'
import { PROGRAMS, readFixture } from '../tfjson/fixtures.js'
import {
  SHARING_BACKEND,
  analyzeWorkspace,
  createSharingInput,
  createStackList,
  createPlan,
  createResourceChange,
  analyzeFiles
} from './support.js'

const CREATE = readFixture('create.json')
const UNCHANGED = readFixture('unchanged.json')
const OUTPUTS = readFixture('outputs.json')
const ALL_ACTIONS_PLAN = readFixture('everything.json')

/** Returns the fields of `status.plan` that are neither 0 nor false. */
async function getNonZeroStatus(plan: string) {
  const { getStacks } = await analyzeFiles({ a: plan })
  return Object.fromEntries(Object.entries(getStacks()[0].status.plan).filter(([, value]) => value))
}

describe.each(PROGRAMS)('status.plan for %s', (program) => {
  test.each([
    ['unchanged', {}],
    ['ephemeral', {}],
    ['create', { needs_apply: true, create: 1 }],
    ['read', { needs_apply: true, create: 1 }],
    ['outputs', { needs_apply: true, outputs: 1 }],
    ['drift', { needs_apply: true, create: 1, drift: 1 }],
    [
      'everything',
      { needs_apply: true, create: 1, update: 1, delete: 1, replace: 2, import: 1, move: 1, forget: 1 }
    ]
  ])('counts the fixture %s', async (name, expected) => {
    expect(await getNonZeroStatus(readFixture(`${name}.json`, program))).toEqual(expected)
  })

  test("agrees with the program's own summary line", async () => {
    const [
      {
        status: { plan }
      }
    ] = (await analyzeFiles({ a: readFixture('everything.json', program) })).getStacks()
    expect(readFixture('everything.txt', program)).toContain(
      `Plan: ${plan.import} to import, ${plan.create + plan.replace} to add, ${plan.update} to change, ${plan.delete + plan.replace} to destroy`
    )
  })
})

test.each([
  [
    'drift alone',
    { resource_drift: [createResourceChange(['update']), createResourceChange(['no-op'])] },
    { drift: 1 }
  ],
  [
    'nothing for a removed data source',
    { resource_changes: [createResourceChange(['delete'], { mode: 'data' })] },
    {}
  ],
  [
    'nothing for an unchanged previous address',
    { resource_changes: [createResourceChange(['no-op'], { previous_address: 'a.b' })] },
    {}
  ],
  ['nothing for a null list', { resource_changes: null }, {}],
  ['nothing for an invalid field outside the changes', { configuration: 1 }, {}],
  [
    'action invocations',
    { action_invocations: [{ address: 'action.a.b' }, {}] },
    { needs_apply: true, invoke: 2 }
  ],
  [
    'a deposed object',
    { resource_changes: [createResourceChange(['delete'], { deposed: '1a' })] },
    { needs_apply: true, delete: 1 }
  ],
  [
    'a replacement that forgets',
    { resource_changes: [createResourceChange(['forget', 'create'])] },
    { needs_apply: true, create: 1, forget: 1 }
  ],
  [
    'a deferred delete',
    { deferred_changes: [{ resource_change: createResourceChange(['delete']) }] },
    { needs_apply: true, deferred: 1 }
  ],
  ['a removed output', { output_changes: { o: { actions: ['delete'] } } }, { needs_apply: true, outputs: 1 }],
  [
    'an import of unknown id that is moved and updated',
    {
      resource_changes: [
        createResourceChange([], {
          previous_address: 'a.a',
          change: { actions: ['update'], importing: { unknown: true } }
        })
      ]
    },
    { needs_apply: true, update: 1, import: 1, move: 1 }
  ]
])('status.plan counts %s', async (_, fields, expected) => {
  expect(await getNonZeroStatus(createPlan(fields))).toEqual(expected)
})

test('an incomplete plan produces a warning and a row in the summary', async () => {
  const { getRows, warnings, renderSummary } = await analyzeFiles({
    a: createPlan({ complete: false }),
    b: createPlan({ complete: true })
  })
  expect([getRows(), warnings]).toEqual([[], [expect.stringMatching(/incomplete.*: "\/a"\. .*-target/)]])
  expect(renderSummary()).toContain('Incomplete plan')
})

describe('the matrices', () => {
  const chain = createStackFiles({ a: { after: ['/b'] }, b: { after: ['/c'] }, c: {} })

  test('separate the stacks to apply from the drifted ones', async () => {
    const drifted = createPlan({ resource_drift: [createResourceChange(['delete'])] })
    const result = (await analyzeFiles({ a: CREATE, b: drifted, c: ALL_ACTIONS_PLAN })).getResult()
    expect(result).toMatchObject({ count: 2, hasDestroy: true, hasDrift: true })
    expect(result.matrix.include).toMatchObject([
      { dir: 'a', destroy: false, stale: false },
      { dir: 'c', destroy: true }
    ])
    expect(result.drifted.include).toMatchObject([{ dir: 'b' }])
    expect(result.formatText()).toBe('a\nc\n')
  })

  test('keep their order through a stack that needs no apply', async () => {
    const { getResult, getStacks } = await analyzeFiles({ a: CREATE, b: UNCHANGED, c: CREATE }, chain, {
      maxWaves: 2,
      runOrder: true
    })
    expect(getResult().waves).toMatchObject([{ include: [{ dir: 'c' }] }, { include: [{ dir: 'a' }] }])
    expect(getStacks().map(({ path }) => path.absolute)).toEqual(['/c', '/b', '/a'])
  })

  test('flag a batch as destructive if any of its stacks is', async () => {
    const { getRows } = await analyzeFiles(
      { a: CREATE, b: ALL_ACTIONS_PLAN },
      {},
      { maxJobs: 1, rowFields: 'env = "prod"' }
    )
    expect(getRows()).toMatchObject([{ dirs: ['a', 'b'], destroy: true, stale: false, env: 'prod' }])
  })
})

describe('staleness', () => {
  const sharing = {
    ...createStackFiles({ a: { id: 'a' }, b: { id: 'b' }, c: {}, d: { after: ['/a'] } }),
    'root.tm': SHARING_BACKEND,
    'b/input.tm': createSharingInput('a'),
    'c/input.tm': createSharingInput('b')
  }

  test('follows data to any depth, and not after', async () => {
    const { getRows, warnings } = await analyzeFiles(
      { a: OUTPUTS, b: UNCHANGED, c: UNCHANGED, d: UNCHANGED },
      sharing
    )
    expect(getRows().map(({ dir, stale }) => [dir, stale])).toEqual([
      ['a', false],
      ['b', true],
      ['c', true]
    ])
    expect(warnings).toEqual([])
  })

  test('needs a change of outputs', async () => {
    expect((await analyzeFiles({ a: ALL_ACTIONS_PLAN, b: UNCHANGED }, sharing)).getRows()).toMatchObject([
      { dir: 'a' }
    ])
  })

  test('passes through a consumer that is not listed, and warns about it', async () => {
    const { getRows, warnings, renderSummary } = await analyzeFiles({ a: OUTPUTS, c: UNCHANGED }, sharing)
    expect(getRows()).toMatchObject([{ dir: 'a' }, { dir: 'c', stale: true }])
    expect(warnings).toEqual([expect.stringMatching(/stale: "\/b"\. .*include-all-dependents/)])
    expect(renderSummary()).toMatch(/not in the list: 1 stack\s+<code>\/b</)
  })

  test('accepts a missing plan, but not an errored one', async () => {
    const { getRows, getStacks, renderSummary } = await analyzeFiles(
      { a: OUTPUTS, b: null, c: null },
      sharing
    )
    expect(getRows()).toMatchObject([{ dir: 'a' }, { dir: 'b', stale: true }, { dir: 'c', stale: true }])
    expect(getStacks()[1].status.plan).toMatchObject({ needs_apply: true, create: 0 })
    expect(renderSummary()).toContain('No plan yet: to be planned after <code>/a</code> is applied')
    expect((await analyzeFiles({ a: UNCHANGED, b: null }, sharing)).getResult).toThrow(/"\/b".*is missing/)
    expect((await analyzeFiles({ a: OUTPUTS, b: readFixture('errored.json') }, sharing)).getResult).toThrow(
      /errored plan/
    )
  })

  test.each<[string, Files, Files, RegExp]>([
    [
      'its producer',
      { a: OUTPUTS, b: UNCHANGED },
      createStackFiles({ b: { id: 'b', before: ['/a'] } }),
      /"\/b" takes data from "\/a"/
    ],
    [
      'a stale producer',
      { a: OUTPUTS, b: UNCHANGED, c: UNCHANGED },
      createStackFiles({ c: { before: ['/b'] } }),
      /"\/c" takes data from "\/b"/
    ]
  ])('rejects waves in which a stack precedes %s', async (_, plans, files, expected) => {
    expect((await analyzeFiles(plans, { ...sharing, ...files }, { maxWaves: 3 })).getResult).toThrow(expected)
    expect(
      (await analyzeFiles({ ...plans, a: CREATE }, { ...sharing, ...files }, { maxWaves: 3 })).getRows()
    ).toHaveLength(1)
  })

  test("follows Terragrunt's dependency blocks", async () => {
    const units = {
      'a/terragrunt.hcl': '',
      'b/terragrunt.hcl': createBlock('dependency "a"', { config_path: '../a' })
    }
    expect((await analyzeFiles({ a: OUTPUTS, b: UNCHANGED }, units)).getRows()).toMatchObject([
      { stale: false },
      { stale: true }
    ])
  })
})

describe('a plan file', () => {
  test.each<[string, string, Files, object]>([
    ['the root stack', '.', { 'plan.json': CREATE }, {}],
    [
      'plans-directory and plan-file',
      'a',
      { 'downloads/a/out/p.json': CREATE },
      { plansDirectory: 'downloads', planFile: 'out/p.json' }
    ],
    [
      'another Unicode normalization',
      'caf\u00e9',
      { 'downloads/cafe\u0301/plan.json': CREATE },
      { plansDirectory: 'downloads' }
    ],
    [
      'a root below the workspace',
      'infra/a',
      { 'infra/a/plan.json': CREATE, 'list.json': createStackList(['a']) },
      { root: 'infra' }
    ],
    [
      'a plan-file above the stack',
      '.',
      { 'downloads/p.json': CREATE, 'downloads/in/x': '' },
      { plansDirectory: 'downloads/in', planFile: '../p.json' }
    ]
  ])('is found with %s', async (_, dir, files, options) => {
    expect((await analyzeFiles({ [dir]: null }, files, options)).getRows()).toMatchObject([{ dir }])
  })
})

describe('an unusable plan', () => {
  const SECRETS = readFixture('secrets.json')
  const createDeepPlan = (levels: number) => `{"planned_values":${'['.repeat(levels)}${']'.repeat(levels)}}`

  test.each<[string, Files[string], RegExp]>([
    ['missing', null, /plans\/redact.*merge-multiple[^]*is missing/],
    ['errored', readFixture('errored.json'), /plan again[^]*errored plan/],
    ['empty', ' \r\n', /show -json[^]*is empty/],
    ['binary', Buffer.from('PK\x03\x04\xff s3cret', 'latin1'), /show -json[^]*binary plan/],
    ['UTF-16', Buffer.from(`\ufeff${SECRETS}`, 'utf16le'), /as UTF-8[^]*is UTF-16/],
    ['big-endian UTF-16 without a mark', Buffer.from(SECRETS, 'utf16le').swap16(), /is UTF-16/],
    ['a log stream', readFixture('stream.txt'), /show -json[^]*`plan -json`/],
    ['a log stream of one line', readFixture('stream.txt').split('\n')[0]!, /`plan -json`/],
    ['as text', readFixture('everything.txt'), /show -json[^]*plan as text/],
    [
      "after a wrapper's line",
      `[command]/bin/terraform-bin show -json\n${SECRETS}`,
      /terraform_wrapper: false/
    ],
    ["before a wrapper's line", `${SECRETS}::debug::stdout: s3cret\n`, /terraform_wrapper: false/],
    ['after a log line', `terramate: Entering stack in /a\n${SECRETS}`, /2>&1[^]*other text before/],
    ['written twice', SECRETS + SECRETS, /second document, at line 2/],
    ['truncated', SECRETS.slice(0, SECRETS.indexOf('s3cret') + 8), /truncated/],
    ['a state', readFixture('state.json'), /contains a state, not a plan/],
    ['an empty state', readFixture('empty-state.json'), /contains a state, not a plan/],
    ['a raw state', '{"version":4,"lineage":"s3cret"}', /raw state/],
    ['encrypted', '{"encrypted_data":"s3cret"}', /show -json[^]*encrypted/],
    ['of a future format', createPlan({ format_version: '2.1' }), /upgrade[^]*format_version 2\.1/],
    [
      'with an unknown action',
      createPlan({ resource_changes: [createResourceChange(['warp'])] }),
      /upgrade[^]*\["warp"\] in resource_changes\[0\]/
    ],
    [
      'with an action that is not a word',
      createPlan({ resource_drift: [createResourceChange(['s3cret!'])] }),
      /unknown action/
    ],
    ['with no action', createPlan({ output_changes: { o: { actions: [] } } }), /unknown action \[\]/],
    [
      'with changes of the wrong type',
      createPlan({ resource_changes: { s3cret: 1 } }),
      /resource_changes must be an array/
    ],
    ['too deep', createDeepPlan(200), /200 levels/],
    ['large and too deep', createDeepPlan(2_000_000), /200 levels/]
  ])('fails the run without quoting it: %s', async (_, plan, expected) => {
    const { getResult, renderSummary } = await analyzeFiles({ bad: plan, good: CREATE })
    const message = captureErrorMessage(getResult)
    expect(message).toMatch(expected)
    expect(message).toContain('"/bad": "bad/plan.json"')
    expect(renderSummary()).toMatch(/\/bad[^]*\/good/)
    expect(message + renderSummary()).not.toContain('s3cret')
  })

  test('can be a directory, an escaping symlink or an oversized file', async () => {
    const outside = createTempDirectory({
      'plan.json': CREATE,
      'downloads/c/plan.json': '',
      'downloads/a/plan.json/x': '',
      'downloads/b/plan.json': { link: '../../plan.json' }
    })
    fs.truncateSync(path.join(outside, 'downloads/c/plan.json'), LIMITS.jsonRead.max + 1)
    const { getResult } = await analyzeFiles(
      { a: null, b: null, c: null },
      {},
      { plansDirectory: path.join(outside, 'downloads') }
    )
    expect(captureErrorMessage(getResult)).toMatch(/not a regular file[^]*outside plans-directory[^]*256 MiB/)
  })

  test('is named for every stack, with one shared hint', async () => {
    const dirs = Array.from({ length: 40 }, (_, index) => `s${index}`)
    const { getResult } = await analyzeFiles(
      Object.fromEntries(dirs.map((dir) => [dir, null])),
      {},
      { plansDirectory: 'none' }
    )
    expect(captureErrorMessage(getResult).match(/(?<=^- "\/)\w+|merge-multiple/gm)).toEqual([
      'merge-multiple',
      ...dirs
    ])
  })
})

describe('a committed plan file', () => {
  function createCheckout(files: Files) {
    const workspace = createTempDirectory({
      ...createStackFiles(['a', 'b']),
      'list.json': createStackList(['a']),
      ...files
    })
    for (const args of [
      ['init', '-q'],
      ['add', '.']
    ])
      execFileSync('git', args, { cwd: workspace, env: GIT_ENV })
    return workspace
  }

  test.each<[string, Files, string]>([
    ['a regular file', { 'a/plan.json': UNCHANGED }, '.'],
    ['a file in plans-directory', { 'plans/a/plan.json': UNCHANGED }, 'plans'],
    ["a symlink to another stack's new plan", { 'a/plan.json': { link: '../b/plan.json' } }, '.'],
    ["a symlink to another stack's directory", { 'plans/a': { link: 'b' } }, 'plans']
  ])('is rejected when it is %s', async (_, files, plansDirectory) => {
    const workspace = writeFiles(createCheckout(files), { [`${plansDirectory}/b/plan.json`]: UNCHANGED })
    expect((await analyzeWorkspace(workspace, { plansDirectory })).getResult).toThrow(
      /"a\/plan\.json" is committed to git/
    )
  })

  test('is accepted after a plan job overwrites it', async () => {
    const workspace = writeFiles(createCheckout({ 'a/plan.json': UNCHANGED }), { 'a/plan.json': CREATE })
    expect((await analyzeWorkspace(workspace)).getRows()).toMatchObject([{ dir: 'a' }])
  })
})

describe('the input deleted', () => {
  const rows = ['old', 'empty'].map((dir) => ({ dir, sha: 'abc', environment: 'prod' }))
  const deleted = JSON.stringify({ include: rows })
  const destroyPlan = createPlan({ resource_changes: [createResourceChange(['delete'])] })

  test('adds destroy plans to the summary, and keeps the rows that destroy anything', async () => {
    const files = { 'old/plan.json': destroyPlan, 'empty/plan.json': UNCHANGED }
    const { getResult, getStacks, renderSummary } = await analyzeFiles({ a: UNCHANGED }, files, { deleted })
    expect(getResult()).toMatchObject({ count: 0, hasDestroy: true, deleted: { include: [rows[0]] } })
    expect(getStacks()).toHaveLength(1)
    expect(renderSummary()).toMatch(
      /0 of 1 stack to apply, 1 deleted stack to destroy[^]*\/old.*the stack was deleted/
    )
  })

  test('requires a plan for each row', async () => {
    expect((await analyzeFiles({}, { 'old/plan.json': destroyPlan }, { deleted })).getResult).toThrow(
      /"\/empty".*is missing/
    )
  })

  test('is rejected unless it is a matrix of deleted stacks', async () => {
    await expect(analyzeFiles({}, {}, { deleted: '{"include":[{"dir":"a"}]}' })).rejects.toThrow(
      /include\[0\]\.sha must be a string/
    )
  })
})

describe('analyzePlans', () => {
  test('reads a stack list of the previous release and preserves every field', async () => {
    const file = path.join(PROJECT, 'fixtures/plans/stacks-b4b234d.json')
    const stacks: { path: { absolute: string }; status: object }[] = JSON.parse(fs.readFileSync(file, 'utf8'))
    const plansDirectory = createTempDirectory(
      Object.fromEntries(stacks.map((stack) => [`.${stack.path.absolute}/plan.json`, CREATE]))
    )
    const result = await analyzePlans({
      workspace: MONOREPO,
      root: '.',
      file,
      plansDirectory,
      maxWaves: 4,
      env: GIT_ENV
    })
    const plan = expect.objectContaining({ create: 1 })
    expect(result.stacks).toEqual(stacks.map((stack) => ({ ...stack, status: { ...stack.status, plan } })))
    expect(result).toMatchObject({ count: 4, hasDestroy: false, drifted: { include: [] }, warnings: [] })
    expect(result.waves?.[0]?.include).toMatchObject([{ dir: 'stacks/staging/network' }])
    expect(result.summary).toContain('stack depends on')
  })

  test('rejects an unknown option', async () => {
    await expect(analyzePlans({ file: 'list.json', planDirectory: '.' } as never)).rejects.toThrow(
      /Unknown option "planDirectory"/
    )
  })
})

describe('the stack list', () => {
  const entry = { name: 'a"],{\\', path: { absolute: '/a' }, status: { changed: true }, later: [{}] }

  test.each([
    ['on one line', JSON.stringify([entry])],
    ['indented, with a BOM and CRLF', `\ufeff${JSON.stringify([entry], null, 2)}\n`.replaceAll('\n', '\r\n')]
  ])('keeps every field when it is %s', async (_, list) => {
    const { getStacks } = await analyzeFiles({ a: CREATE }, { 'list.json': list })
    expect(getStacks()).toEqual([
      { ...entry, status: { changed: true, plan: expect.objectContaining({ create: 1 }) } }
    ])
  })

  test('keeps numbers and special keys as written, and replaces an earlier status.plan', async () => {
    const start = '{"__proto__":[9007199254740993,1.0],"path":{"absolute":"/a"},"status":{"plan":{'
    const { getResult } = await analyzeFiles({ a: UNCHANGED }, { 'list.json': `[${start}"old":1}}}]` })
    expect([...getResult().stacks]).toEqual([
      `${start}"needs_apply":false,"create":0,"update":0,"delete":0,"replace":0,"import":0,"move":0,"forget":0,"outputs":0,"drift":0,"deferred":0,"invoke":0,"stale":false}}}`
    ])
  })

  test('may be empty', async () => {
    expect((await analyzeFiles({}, { 'list.json': '[ ]\n' })).getResult()).toMatchObject({
      count: 0,
      hasDestroy: false,
      matrix: { include: [] }
    })
  })

  test('gives one row for a stack that it lists twice', async () => {
    const { getRows, getStacks } = await analyzeFiles(
      { a: CREATE },
      { 'list.json': createStackList(['a', 'a']) }
    )
    expect([getRows().length, getStacks().length]).toEqual([1, 2])
  })

  test.each<[string, Files[string], RegExp]>([
    ['missing', null, /does not exist.*artifact/],
    ['empty', '', /is empty/],
    ['a matrix', '{"include":[]}', /not a JSON array/],
    ['truncated after an entry', createStackList(['a']).slice(0, -1), /truncated/],
    ['with a trailing comma', createStackList(['a']).replace(/]$/, ',]'), /trailing comma/],
    ['written twice', createStackList(['a']).repeat(2), /second document/],
    ['UTF-16', Buffer.from(`\ufeff${createStackList(['a'])}`, 'utf16le'), /UTF-16/],
    ['of rows', '[{"dir":"a"}]', /Entry 1 .*path must be an object/],
    [
      'of another commit',
      createStackList(['a', 'removed', '../up']),
      /not in the project.*"\/removed", "\/up"/
    ]
  ])('is rejected when it is %s', async (_, list, expected) => {
    await expect(analyzeFiles({ a: CREATE }, { 'list.json': list })).rejects.toThrow(expected)
  })
})
