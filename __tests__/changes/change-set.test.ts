import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { findChanges } from '../../src/changes/change-set.js'
import {
  type Detection,
  type DetectionOptions,
  detectChangeSet,
  readCheckoutState,
  traceGitCommands
} from '../support/detect.js'
import { createStackFiles, createTempDirectory } from '../support/files.js'
import {
  Checkout,
  GIT_ENV,
  NO_COMMIT,
  Origin,
  createPullRequest,
  createPushEvent,
  createWorkflowEnv
} from '../support/git.js'

const formatFiles = ({ changes }: Detection) =>
  changes.files.map(
    ({ path, status, isSubmodule }) => `${status} ${path}${isSubmodule ? ' (submodule)' : ''}`
  )

const SUBMODULES = '[submodule "lib"]\n\tpath = lib\n\turl = ../lib.git\n\tignore = all\n'

test('findChanges reports every kind of committed change, independent of the git configuration', async () => {
  const { checkout, env } = createPullRequest(
    { edited: '1', moved: 'same', mode: '', lib: { gitlink: '1'.repeat(40) }, '.gitmodules': SUBMODULES },
    {
      edited: '2',
      moved: null,
      'zü rich/new': 'same',
      mode: { executable: '' },
      lib: { gitlink: '2'.repeat(40) }
    }
  )
  const diffSettings =
    '[color]\nui = always\n[diff]\nrenames = copies\nignoreSubmodules = all\nnoprefix = true\n'
  const statusSettings =
    '[status]\nbranch = true\nshort = true\nshowStash = true\nshowUntrackedFiles = no\n[fetch]\nprune = true\n'
  checkout.write({ 'untracked/file': '' })
  const HOME = createTempDirectory({ '.gitconfig': diffSettings + statusSettings })
  expect(formatFiles(await detectChangeSet(checkout, { ...env, HOME }))).toEqual([
    'modified /edited',
    'modified /lib (submodule)',
    'modified /mode',
    'deleted /moved',
    'added /untracked/file',
    'added /zü rich/new'
  ])
})

describe('findChanges, in the working tree,', () => {
  const origin = new Origin()
  origin.commit('main', {
    'a b': 'one\ntwo\n',
    binary: '\0\n',
    '.gitignore': '*.log\n'
  })
  const clone = origin.clone()
  const stageFiles = (checkout: Checkout, files: Parameters<Checkout['write']>[0]) => [
    checkout.write(files),
    checkout.git('add', ...Object.keys(files))
  ]
  const editFiles = ({ write }: Checkout) => write({ 'a b': 'new', untracked: '' })

  test.each<[string, (checkout: Checkout) => unknown, string[], DetectionOptions?]>([
    ['reports modified and untracked files', editFiles, ['modified /a b', 'added /untracked']],
    ['omits untracked files if disabled', editFiles, ['modified /a b'], { untracked: false }],
    ['omits uncommitted files if disabled', editFiles, ['added /untracked'], { uncommitted: false }],
    ['omits both if disabled', editFiles, [], { untracked: false, uncommitted: false }],
    [
      'reports staged files',
      (checkout) => stageFiles(checkout, { 'a b': 'new', added: '' }),
      ['modified /a b', 'added /added']
    ],
    [
      'reports a staged edit that is reverted on disk',
      (checkout) => [stageFiles(checkout, { 'a b': 'new' }), checkout.write({ 'a b': 'one\ntwo\n' })],
      ['modified /a b']
    ],
    [
      'reports a committed edit that is reverted on disk',
      (checkout) => [checkout.commit({ 'a b': 'new' }), checkout.write({ 'a b': 'one\ntwo\n' })],
      ['modified /a b']
    ],
    [
      'reports a committed file that is deleted on disk',
      (checkout) => [checkout.commit({ added: '' }), checkout.write({ added: null })],
      ['deleted /added']
    ],
    ['reports a deleted file', ({ write }) => write({ 'a b': null }), ['deleted /a b']],
    ['reports both paths of a rename', ({ git }) => git('mv', 'a b', 'c'), ['deleted /a b', 'added /c']],
    [
      'reports a file that is removed from the index',
      ({ git }) => git('rm', '--cached', 'a b'),
      ['modified /a b']
    ],
    [
      'omits an ignored file in an untracked directory',
      ({ write }) => write({ 'new/x.log': '', 'new/ü.tf': '' }),
      ['added /new/ü.tf']
    ],
    ['omits a mode change', ({ directory }) => fs.chmodSync(`${directory}/a b`, 0o755), []],
    ['omits a staged mode change', ({ git }) => git('update-index', '--chmod=+x', 'a b'), []],
    ['omits a change of line endings', ({ write }) => write({ 'a b': 'one\r\ntwo\r\n' }), []],
    [
      'omits a staged change of line endings',
      (checkout) => stageFiles(checkout, { 'a b': 'one\r\ntwo\r\n' }),
      []
    ],
    ['reports a removed final newline', ({ write }) => write({ 'a b': 'one\ntwo' }), ['modified /a b']],
    [
      'reports a carriage return in a binary file',
      ({ write }) => write({ binary: '\0\r\n' }),
      ['modified /binary']
    ],
    ['reports a nested repository', ({ git }) => git('init', '-q', 'nested'), ['added /nested (submodule)']],
    [
      'reports a merge conflict',
      (checkout) => {
        checkout.commit({ 'a b': 'theirs' })
        checkout.git('checkout', '-q', '-b', 'ours', 'origin/main')
        checkout.git('update-ref', 'refs/remotes/origin/main', checkout.commit({ 'a b': 'ours' }))
        expect(() => checkout.git('merge', 'main')).toThrow()
      },
      ['modified /a b']
    ]
  ])('%s', async (...[, prepare, expected, options]) => {
    const checkout = clone.copy()
    prepare(checkout)
    const files = formatFiles(await detectChangeSet(checkout, GIT_ENV, { base: 'origin/main', ...options }))
    expect(files).toEqual(expected)
  })

  test('omits a file with committed CRLF under eol=lf', async () => {
    const { checkout, env } = createPullRequest(
      { crlf: 'one\r\n', '.gitattributes': '* text eol=lf\n' },
      { a: '' }
    )
    fs.utimesSync(path.join(checkout.directory, 'crlf'), 1, 1)
    expect(checkout.git('status', '--porcelain')).toBe('M crlf')
    expect((await detectChangeSet(checkout, env)).paths).toEqual(['/a'])
  })

  test('omits the output file', async () => {
    const checkout = clone.copy()
    checkout.write({ 'out/stacks.json': '[]', 'out/other.json': '[]' })
    const outputFile = path.join(checkout.directory, 'out', 'stacks.json')
    expect((await detectChangeSet(checkout, GIT_ENV, { base: 'HEAD', outputFile })).paths).toEqual([
      '/out/other.json'
    ])
  })

  test('reports a submodule at another commit, despite ignore = all', async () => {
    const checkout = clone.copy()
    checkout.git('clone', '-q', origin.url, 'lib')
    checkout.commit({ '.gitmodules': SUBMODULES })
    checkout.git('add', '--force', 'lib')
    checkout.commit({})
    new Checkout(path.join(checkout.directory, 'lib')).commit({ bump: '' })
    expect(formatFiles(await detectChangeSet(checkout, GIT_ENV, { base: 'HEAD' }))).toEqual([
      'modified /lib (submodule)'
    ])
  })
})

test('findChanges reports every tracked file as added if there is no base', async () => {
  const origin = new Origin()
  const [, head] = origin.commitChain('main', [{ 'a/b': '' }, { lib: { gitlink: '1'.repeat(40) } }])
  const checkout = origin.checkout(head, { branch: 'main' })
  const detection = await detectChangeSet(
    checkout,
    createWorkflowEnv(checkout, createPushEvent('main', NO_COMMIT, head))
  )
  expect(formatFiles(detection)).toEqual(['added /a/b', 'added /lib (submodule)'])
})

test.each([
  ['blob:none', 1],
  ['tree:0', 1],
  ['tree:0', 0]
])('findChanges supports a partial clone with the filter %s at depth %d', async (filter, depth) => {
  const { checkout, env } = createPullRequest(
    { 'a/b/c': '1', 'd/e': '1' },
    { 'a/b/c': '2', d: null },
    { filter, depth }
  )
  const initialState = readCheckoutState(checkout)
  expect((await detectChangeSet(checkout, env)).paths).toEqual(['/a/b/c', '/d/e'])
  expect(readCheckoutState(checkout)).toEqual(initialState)
})

test("findChanges trusts another user's checkout only in a workflow", async () => {
  const { checkout, env } = createPullRequest({ a: '1' }, { a: '2' }, { depth: 2 })
  const otherOwnerEnv = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' }
  expect((await detectChangeSet(checkout, { ...env, ...otherOwnerEnv })).paths).toEqual(['/a'])
  await expect(detectChangeSet(checkout, { ...GIT_ENV, ...otherOwnerEnv })).rejects.toThrow(/safe\.directory/)
})

test('findChanges starts a constant number of git processes', async () => {
  const stackFiles = createStackFiles(Array.from({ length: 200 }, (_, index) => `s${index}`))
  const { checkout, env: workflowEnv } = createPullRequest({ a: '' }, stackFiles)
  const { env, listCommands } = traceGitCommands(workflowEnv)
  expect((await detectChangeSet(checkout, env)).paths).toHaveLength(200)
  expect(listCommands()).toEqual(['cat-file', 'cat-file', 'config', 'diff-tree', 'fetch', 'status'])
})

test('findChanges fails with a hint without a repository or a commit', async () => {
  const { checkout, env } = createPullRequest({ a: '1' }, { a: '2' })
  const { loader, options, runContext } = await detectChangeSet(checkout, env)
  await expect(findChanges({ ...loader, repository: undefined }, options, runContext)).rejects.toThrow(
    /actions\/checkout/
  )
  const emptyCheckout = new Checkout(createTempDirectory())
  emptyCheckout.git('init', '-q')
  await expect(detectChangeSet(emptyCheckout, GIT_ENV)).rejects.toThrow(/no commit/)
})
