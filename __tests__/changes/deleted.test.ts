import { describe, expect, test } from '@jest/globals'
import { discoverStacks } from '../../src/discovery/index.js'
import type { Project } from '../../src/project/model.js'
import {
  type DetectionOptions,
  detectChangeSet,
  detectInWorkflow,
  readCheckoutState,
  traceGitCommands
} from '../support/detect.js'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import {
  type Commit,
  GIT_ENV,
  Origin,
  createPullRequest,
  createPullRequestEvent,
  createPushEvent
} from '../support/git.js'
import { createInputBlock, createNumberedNames } from '../support/list.js'
import { createRecordingContext } from '../support/project.js'
import {
  analyzePullRequest,
  analyzeRemovals,
  createResources,
  createStack,
  createStackWithId,
  testRemovalCases
} from './removals.js'

const STACK_A = createStackFiles(['a'])
const DELETE_CODE = { 'a/stack.tm.hcl': null, 'a/main.tf': null }

describe('deleted', () => {
  testRemovalCases([
    [
      'lists a deleted stack and its nested stacks',
      createStackFiles(['a', 'a/b', 'zü rich', 'kept']),
      { a: null, 'zü rich': null },
      ['/a', '/a/b', '/zü rich']
    ],
    [
      'lists a parent whose nested stack remains',
      { ...STACK_A, ...createStack('a/b') },
      { 'a/stack.tm.hcl': null },
      ['/a']
    ],
    ["omits the base's own warnings", { ...STACK_A, 'a/new.tm.hcl': 'novelty {}\n' }, { a: null }, ['/a']],
    ['omits a stack below a new .tmskip', STACK_A, { 'a/.tmskip': '' }, []],
    ['omits a stack that was skipped at the base', { ...STACK_A, 'a/.tmskip': '' }, { a: null }, []],
    ['omits a stack whose code remains', createStack('a'), { 'a/stack.tm.hcl': null }, []],
    [
      'omits a stack whose file remains without the stack block',
      STACK_A,
      { 'a/stack.tm.hcl': '# none\n' },
      []
    ],
    [
      'omits a stack whose file is renamed',
      STACK_A,
      { 'a/stack.tm.hcl': null, 'a/main.tm': 'stack {}\n' },
      []
    ],
    [
      'omits a stack whose lock file remains, with a warning',
      { ...createStack('a'), 'a/.terraform.lock.hcl': '' },
      DELETE_CODE,
      [],
      /files remain.*"\/a" \(".terraform.lock.hcl"\)/
    ],
    [
      'omits a stack whose local state remains, with a warning',
      { ...createStack('a'), 'a/terraform.tfstate': '' },
      DELETE_CODE,
      [],
      /files remain.*"\/a" \("terraform.tfstate"\)/
    ],
    [
      'omits a stack whose documentation remains, with a warning',
      { ...createStack('a'), 'a/README.md': '' },
      DELETE_CODE,
      [],
      /files remain.*README\.md/
    ],
    [
      'omits a stack whose units remain in subdirectories, with a warning',
      { ...STACK_A, 'a/vpc/terragrunt.hcl': '' },
      { 'a/stack.tm.hcl': null },
      [],
      /files remain.*vpc\/terragrunt\.hcl/
    ],
    [
      'omits a stack whose directory becomes a symlink',
      { ...createStack('a'), ...createStack('b') },
      { a: { link: 'b' } },
      []
    ]
  ])

  test('is in reverse run order, and applies the filter', async () => {
    const files = createStackFiles({
      db: { tags: ['data'] },
      app: { after: ['/db'] },
      zone: { before: ['/db'] }
    })
    const { paths, listDeletedStacks } = await analyzePullRequest(files, { db: null, app: null, zone: null })
    expect(paths).toEqual(['/app', '/db', '/zone'])
    expect(listDeletedStacks(({ tags }) => tags.includes('data')).map(({ stack }) => stack.path)).toEqual([
      '/db'
    ])
  })

  test('is in reverse path order, with a warning, if the base has a cycle', async () => {
    const files = createStackFiles({ a: { after: ['/b'] }, b: { after: ['/a'] } })
    expect(await analyzePullRequest(files, { a: null, b: null })).toMatchObject({
      paths: ['/b', '/a'],
      warnings: [expect.stringMatching(/no valid run order/)]
    })
  })

  test('reports the stacks that take data from a deleted stack', async () => {
    const backend = createBlock('sharing_backend "tofu"', {
      type: createExpression('terraform'),
      filename: 'sharing.tf',
      command: ['tofu', 'output']
    })
    const files = {
      'sharing.tm': backend,
      ...createStackWithId('db'),
      ...createStackFiles(['app', 'other']),
      'app/input.tm': createInputBlock('db')
    }
    const { consumers } = await analyzePullRequest(files, { db: null })
    expect([...consumers].map(([{ path }, producers]) => [path, producers])).toEqual([['/app', ['/db']]])
  })
})

describe('deleted, with bundles,', () => {
  const definition =
    createBlock('define bundle metadata', { class: 'net', name: 'net', version: '1.0.0' }) +
    createBlock(
      'define bundle stack "vpc"',
      {},
      createBlock('metadata', { path: '/vpc', name: 'vpc', tags: ['managed'] })
    )
  const createInstance = (name: string) => createBlock(`bundle "${name}"`, { source: '/catalog' })
  const withoutInstance = { 'catalog/bundle.tm.hcl': definition, ...createStackFiles(['vpc']) }
  const files = { ...withoutInstance, 'live/net.tm.hcl': createInstance('main') }
  const withImport = {
    ...withoutInstance,
    'live/net.tm.hcl': createBlock('import', { source: '/.lib/net.hcl' }),
    '.lib/net.hcl': createInstance('main')
  }
  const yamlInstance =
    'apiVersion: terramate.io/cli/v1\nkind: BundleInstance\nmetadata:\n  name: main\nspec:\n  source: /catalog\n'
  const ORPHANED = /nothing destroys them: "\/vpc" \(of "main"\)/

  testRemovalCases([
    ['lists a stack that is deleted with its instance', files, { live: null, vpc: null }, ['/vpc']],
    ['omits a stack that its instance still declares', files, { vpc: null }, []],
    ['omits a stack that was never generated', { ...files, vpc: null }, { live: null }, []],
    ['does not warn about a renamed instance', files, { 'live/net.tm.hcl': createInstance('other') }, []],
    ['warns about the orphan of a deleted instance file', files, { live: null }, [], ORPHANED],
    [
      'warns about the orphan of a removed bundle block',
      files,
      { 'live/net.tm.hcl': '# none\n' },
      [],
      ORPHANED
    ],
    ['warns about the orphan of a skipped instance', files, { 'live/.tmskip': '' }, [], ORPHANED],
    [
      'warns about the orphan of a YAML instance',
      { ...withoutInstance, 'net.tm.yml': yamlInstance },
      { 'net.tm.yml': null },
      [],
      ORPHANED
    ],
    ['warns about the orphan of a removed import', withImport, { 'live/net.tm.hcl': '' }, [], ORPHANED],
    ['warns about the orphan of an edited imported file', withImport, { '.lib/net.hcl': '' }, [], ORPHANED],
    [
      'warns about the orphan of an edited definition',
      files,
      { 'catalog/bundle.tm.hcl': definition.replace('"/vpc"', '"/network"') },
      [],
      ORPHANED
    ]
  ])

  test('reports the tags that an orphan lost', async () => {
    const { orphans } = await analyzePullRequest(files, { live: null })
    expect([...orphans].map(([{ path }, [{ metadata }]]) => [path, metadata.tags])).toEqual([
      ['/vpc', ['managed']]
    ])
  })
})

describe('deleted, with an invalid base,', () => {
  const REPAIRED = /invalid files were read from the working tree.*\/b\/.*:1/
  const drafts = Object.fromEntries(createNumberedNames(20).map((name) => [`b/${name}.tm`, 'globals {']))
  testRemovalCases([
    [
      'reads an edited invalid file from the working tree',
      { ...createStack('a'), 'b/stack.tm.hcl': 'stack {' },
      { a: null, ...createStackFiles(['b']) },
      ['/a'],
      REPAIRED
    ],
    [
      'omits a deleted invalid file',
      { ...STACK_A, 'b/globals.tm': 'globals {' },
      { a: null, b: null },
      ['/a'],
      REPAIRED
    ],
    [
      'omits any number of deleted files with syntax errors',
      { ...STACK_A, ...drafts },
      { a: null, b: null },
      ['/a'],
      REPAIRED
    ],
    [
      'warns about a deleted stack whose own file is invalid',
      { 'b/stack.tm.hcl': 'stack {' },
      { b: null },
      [],
      REPAIRED
    ],
    [
      'names the deleted directories if the error is in an unchanged file',
      { ...STACK_A, 'b/import.tm': createBlock('import', { source: '/lib/x.hcl' }) },
      { a: null, 'lib/x.hcl': '' },
      [],
      /does not load.*may have been stacks: "\/a"/
    ]
  ])
})

describe('deleted, in the working tree,', () => {
  const pullRequest = createPullRequest(
    { ...createStack('a'), '.gitignore': '*.tfstate' },
    { other: '' },
    { depth: 2 }
  )
  test.each<[string, Files, string[], DetectionOptions?]>([
    ['lists an uncommitted deletion', { a: null }, ['/a']],
    ['omits it if uncommitted changes are disabled', { a: null }, [], { uncommitted: false }],
    ['omits an uncommitted move', { a: null, ...(createStack('b') as Files) }, []],
    [
      'omits it if untracked files are disabled',
      { a: null, ...(createStack('b') as Files) },
      [],
      { untracked: false }
    ],
    ['omits a stack with a remaining git-ignored file', { a: null, 'a/local.tfstate': '' }, []],
    ['lists a stack of which only a subdirectory remains', { a: null, 'a/.terraform/x.tfstate': '' }, ['/a']]
  ])('%s', async (...[, files, expectedPaths, options]) => {
    const checkout = pullRequest.checkout.copy()
    checkout.write(files)
    expect((await analyzeRemovals(await detectChangeSet(checkout, pullRequest.env, options))).paths).toEqual(
      expectedPaths
    )
  })

  test('omits a stack with a remaining file that a sparse checkout hides', async () => {
    const { checkout, env } = createPullRequest(
      { ...createStack('a'), ...createStack('b') },
      { 'a/stack.tm.hcl': null }
    )
    checkout.git('sparse-checkout', 'set', 'b')
    expect((await analyzeRemovals(await detectChangeSet(checkout, env))).paths).toEqual([])
  })
})

describe('deleted, across pushes,', () => {
  /** The first of `commits` was deployed, the runs up to `headIndex` failed, and the later commits have no run yet. */
  async function analyzePush(commits: Commit[], headIndex = commits.length - 1) {
    const origin = new Origin()
    const shas = origin.commitChain('main', [{ README: '', ...commits[0] }, ...commits.slice(1)])
    const runs = shas
      .slice(0, headIndex)
      .map((head_sha, index) => ({ head_sha, conclusion: index === 0 ? 'success' : 'failure' }))
    const event = createPushEvent('main', shas[headIndex - 1], shas[headIndex])
    const result = await analyzeRemovals(
      await detectInWorkflow(origin.checkout(event.sha, { branch: 'main' }), event, runs.reverse())
    )
    return { ...result, commitIndexes: result.rows.map(({ sha }) => shas.indexOf(sha)) }
  }

  test('gives each stack the newest commit that contains it, dependents first', async () => {
    const files = createStackFiles({
      db: { id: 'db' },
      app: { id: 'app', after: ['/db'] },
      cdn: { id: 'cdn', after: ['/app'] }
    })
    expect(await analyzePush([files, { cdn: null, db: null }, { README: '1' }, { app: null }])).toMatchObject(
      { paths: ['/cdn', '/app', '/db'], commitIndexes: [0, 2, 0] }
    )
  })

  test('lists a stack that only a failed run deployed', async () => {
    expect(await analyzePush([{}, createStack('a'), { a: null }, { README: '1' }])).toMatchObject({
      paths: ['/a'],
      commitIndexes: [1],
      warnings: []
    })
  })

  test('omits a stack that a failed run moved and a later push rewrote', async () => {
    const commits = [
      createStack('a'),
      { a: null, ...createStack('b') },
      { 'b/main.tf': createResources('new') }
    ]
    expect(await analyzePush(commits)).toMatchObject({
      paths: [],
      warnings: [expect.stringMatching(/"\/a" to "\/b"/)]
    })
  })

  test('lists both directories of a stack that moved and was then deleted', async () => {
    expect(
      (await analyzePush([createStack('a'), { a: null, ...createStack('b') }, { b: null }])).paths
    ).toEqual(['/b', '/a'])
  })

  test.each<[string, Commit, string[], RegExp?]>([
    ['omits a stack that a later push restored', createStack('a'), [], /current tip.*"\/a"/],
    ['omits a stack that a later push restored elsewhere', createStack('b'), [], /"\/a" to "\/b"/],
    ['lists a stack that a later push did not restore', createStack('b', createResources('other')), ['/a']]
  ])('%s', async (...[, laterCommit, expectedPaths, warning]) => {
    expect(await analyzePush([createStack('a'), { a: null }, laterCommit], 1)).toMatchObject({
      paths: expectedPaths,
      warnings: warning ? [expect.stringMatching(warning)] : []
    })
  })

  test('is computed even if the run history selects every stack', async () => {
    const origin = new Origin()
    const [before, head] = origin.commitChain('main', [{ README: '', ...createStack('a') }, { a: null }])
    const runs = [{ head_sha: before, conclusion: 'failure' }]
    const detection = await detectInWorkflow(
      origin.checkout(head, { branch: 'main' }),
      createPushEvent('main', before, head),
      runs
    )
    expect([detection.sha, (await analyzeRemovals(detection)).paths]).toEqual([undefined, ['/a']])
  })
})

describe('deleted, across branches,', () => {
  const origin = new Origin()
  const [fork, mainTip] = origin.commitChain('main', [
    { README: '', ...createStack('a') },
    createStack('gained', createResources('gained'))
  ])
  const head = origin.commit('feature', { a: null }, [fork])
  const pullEvent = createPullRequestEvent({ base: fork, head, sha: head })
  const ADDED_ON_BASE = {
    paths: ['/a'],
    warnings: [expect.stringMatching(/another branch added.*"\/gained"/)]
  }

  test.each([
    ['a pull request', pullEvent],
    ['a push to another branch', createPushEvent('feature', fork, head)]
  ])('omits a stack that the base gained after the merge base, for %s', async (_, event) => {
    const detection = await detectInWorkflow(origin.checkout(head), event, [], { base: mainTip })
    expect(await analyzeRemovals(detection)).toMatchObject(ADDED_ON_BASE)
  })

  test('omits it outside GitHub Actions too', async () => {
    const detection = await detectChangeSet(origin.clone('--branch=feature'), GIT_ENV, { base: mainTip })
    expect(await analyzeRemovals(detection)).toMatchObject(ADDED_ON_BASE)
  })

  test('omits a stack that a later push to the pull request restored', async () => {
    origin.commit('refs/pull/2/head', createStack('a'), [head])
    const event = createPullRequestEvent({ base: fork, head, sha: head }, { number: 2 })
    expect((await analyzeRemovals(await detectInWorkflow(origin.checkout(head), event))).paths).toEqual([])
  })

  test('lists a stack that a force push dropped', async () => {
    const dropped = origin.commit('dropped', createStack('dropped', createResources('dropped')), [mainTip])
    const checkout = origin.checkout(mainTip, { branch: 'main' })
    const detection = await detectInWorkflow(checkout, createPushEvent('main', dropped, mainTip))
    expect((await analyzeRemovals(detection)).paths).toEqual(['/dropped'])
  })
})

describe('the base project', () => {
  async function traceRemovals(files: Commit, change: Commit, filter = '') {
    const { checkout, env: workflowEnv } = createPullRequest(files, change, { filter })
    const initialState = readCheckoutState(checkout)
    const { env, listCommands } = traceGitCommands(workflowEnv)
    const detection = await detectChangeSet(checkout, env)
    const detectionCommandCount = listCommands().length
    const result = await analyzeRemovals(detection)
    expect(readCheckoutState(checkout)).toEqual(initialState)
    return { ...result, commandCount: listCommands().length - detectionCommandCount }
  }

  test.each(['', 'blob:none', 'tree:0'])(
    'is read with a bounded number of git processes, with the filter "%s"',
    async (filter) => {
      const names = createNumberedNames(60, 'old/s')
      const description = createExpression('tm_file("about.txt")')
      const files = {
        ...createStackFiles(Object.fromEntries(names.map((name) => [name, { description }]))),
        ...Object.fromEntries(names.map((name) => [`${name}/about.txt`, `About ${name}`])),
        ...Object.fromEntries(names.map((name) => [`${name}/main.tf`, createResources(name.slice(4))])),
        'data.json': 'old',
        'same.json': 'same',
        'old/link.json': { link: '../data.json' }
      }
      const { rows, commandCount } = await traceRemovals(files, { old: null, 'data.json': 'new' }, filter)
      expect(rows.map(({ stack }) => stack.description).reverse()).toEqual(
        names.map((name) => `About ${name}`)
      )
      expect(['/old/link.json', '/same.json'].map((file) => rows[0].project.tree.readText(file))).toEqual([
        'old',
        'same'
      ])
      expect(commandCount).toBeLessThanOrEqual(16)
    }
  )

  const importBlock = createBlock('import', { source: '/lib/x.tm.hcl' })
  const files = {
    ...STACK_A,
    'globals.tm.hcl': importBlock + createBlock('globals', { bundle: 1 }),
    'lib/x.tm.hcl': '',
    'a/more.tm.hcl': ''
  }
  test.each<[string, Commit, number]>([
    ['Terraform code or a new stack', { 'a/main.tf': '', ...createStackFiles(['b']) }, 0],
    [
      'edits that keep every stack and import',
      { ...createStackWithId('a'), 'globals.tm.hcl': importBlock, 'a/more.tm.hcl': null },
      1
    ]
  ])('is not loaded for %s', async (_, change, expectedCommandCount) => {
    expect((await traceRemovals(files, change)).commandCount).toBe(expectedCommandCount)
  })
})

describe('deleted, with discover,', () => {
  const createRootModule = (key: string) =>
    createBlock('terraform', {}, createBlock('backend "s3"', { bucket: 'state', key }))
  const createUnit = (key: string, name: string) =>
    createBlock('remote_state', { backend: 's3', config: { bucket: 'state', key } }) +
    createBlock('terraform', { source: `git::https://example.com/${name}` })
  const prepareProject = (project: Project) =>
    Promise.resolve(discoverStacks(project, ['terraform', 'terragrunt'], createRecordingContext().runContext))
  const rootModule = { 'a/main.tf': createRootModule('a') + createResources('db') }
  const unit = { 'a/terragrunt.hcl': createUnit('a', 'db') }

  testRemovalCases(
    [
      ['lists a root module', rootModule, { a: null }, ['/a']],
      ['lists a Terragrunt unit', unit, { a: null }, ['/a']],
      ['omits a module', { 'modules/db/main.tf': createResources('db') }, { modules: null }, []],
      ['omits a root module that becomes a module', rootModule, { 'a/main.tf': createResources('db') }, []],
      [
        'omits a moved root module',
        rootModule,
        { a: null, 'b/main.tf': createRootModule('b') + createResources('db') },
        [],
        /"\/a" to "\/b"/
      ],
      [
        'omits a unit whose remote_state another unit uses',
        unit,
        { a: null, 'b/terragrunt.hcl': createUnit('a', 'other') },
        [],
        /"\/a" to "\/b"/
      ]
    ],
    { prepareProject }
  )
})

test('deleted omits a stack whose code moved into an updated submodule', async () => {
  const library = new Origin()
  const [oldSha, newSha] = library.commitChain('main', [{ README: '' }, createStack('db')])
  const { checkout, env } = createPullRequest(
    { ...createStack('a'), teams: { gitlink: oldSha } },
    { a: null, teams: { gitlink: newSha } }
  )
  checkout.git('clone', '-q', library.url, 'teams')
  expect(await analyzeRemovals(await detectChangeSet(checkout, env))).toMatchObject({
    paths: [],
    warnings: [expect.stringMatching(/"\/a" to "\/teams\/db"/)]
  })
})
