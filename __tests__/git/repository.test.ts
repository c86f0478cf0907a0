import { describe, expect, test } from '@jest/globals'
import { createDiskTree } from '../../src/fs/disk.js'
import { FileTree } from '../../src/fs/file-tree.js'
import { ABSENT_MODE } from '../../src/git/objects.js'
import { createTempDirectory } from '../support/files.js'
import { openHistory, openRepository } from '../support/git-repository.js'
import { Origin } from '../support/git.js'

const SPECIAL_CHARACTER_NAME = ':a "b"\\\nc'
const origin = new Origin()
const [first, second, third] = origin.commitChain('main', [
  { 'a/one.txt': '1', 'a/kept.txt': 'kept', '.gitignore': '*.log\n' },
  { 'a/one.txt': '2', ':two': '' },
  { 'a/one.txt': null }
])
const getPaths = (entries: readonly { path: string }[]) => entries.map(({ path }) => path)

describe('GitRepository', () => {
  const repository = openRepository(origin.clone().directory)

  test('diffCommits returns one list for each base, also for a base without differences', async () => {
    const diffs = await repository.diffCommits(third, [third, first, third, second])
    expect(diffs.map(getPaths)).toEqual([[], ['/:two', '/a/one.txt'], [], ['/a/one.txt']])
    expect(diffs[3]).toMatchObject([{ oldMode: '100644', newMode: ABSENT_MODE }])
  })

  test('listTree returns the same entries for few and for many paths', async () => {
    const missingPaths = Array.from({ length: 2000 }, (_, index) => `/missing-${index}`)
    const entries = await repository.listTree(second, ['/a', '/:two'])
    expect(getPaths(entries)).toEqual(['/:two', '/a/kept.txt', '/a/one.txt'])
    expect(await repository.listTree(second, ['/a', '/:two', ...missingPaths])).toEqual(entries)
  })

  test('findCommits resolves the ancestors of cached commits as git does', async () => {
    await repository.findCommits([first, second, third])
    const findSha = async (revision: string) => (await repository.findCommits([revision]))[0]?.sha
    const revisions = ['~', '~1', '^', '^1', '~2', '^2', '~0', '~11'].map((suffix) => third + suffix)
    expect(await Promise.all([...revisions, `${first}~1`].map(findSha))).toEqual([
      ...Array(4).fill(second),
      first,
      undefined,
      third,
      undefined,
      undefined
    ])
  })

  test('findCommits returns undefined for a missing commit', async () => {
    expect(await repository.findCommits(['HEAD', 'f'.repeat(40)])).toEqual([
      { sha: third, parents: [second], committedAt: 1_700_000_180 },
      undefined
    ])
  })

  test('filterIgnored applies the ignore rules to paths that do not exist', async () => {
    expect(await repository.filterIgnored(['/a/x.log', '/a/x.tf'])).toEqual(new Set(['/a/x.log']))
    expect(await repository.filterIgnored(['/a/x.tf'])).toEqual(new Set())
  })

  test('readStatus and hashFiles accept any file name', async () => {
    const checkout = origin.clone()
    checkout.write({ [SPECIAL_CHARACTER_NAME]: 'kept', 'x.log': '', ':two': 'edited' })
    const edited = openRepository(checkout.directory)
    expect(await edited.readStatus({ untracked: true })).toMatchObject([
      { kind: 'changed', path: '/:two', states: '.M' },
      { kind: 'untracked', path: `/${SPECIAL_CHARACTER_NAME}` }
    ])
    const [id] = await edited.hashFiles([`/${SPECIAL_CHARACTER_NAME}`])
    expect(await edited.listIndex()).toContainEqual({
      path: '/a/kept.txt',
      mode: '100644',
      id,
      isSkipped: false
    })
  })

  test("reads another user's checkout only in a workflow", async () => {
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' }
    await expect(openRepository(repository.topLevel, env).findCommits(['HEAD'])).rejects.toThrow(
      /safe\.directory/
    )
    expect(
      await openRepository(repository.topLevel, { ...env, GITHUB_ACTIONS: 'true' }).getCurrentRef()
    ).toBe('refs/heads/main')
  })

  test('names the missing program if git is not on PATH', async () => {
    const withoutGit = openRepository(repository.topLevel, { PATH: createTempDirectory() })
    await expect(withoutGit.getCurrentRef()).rejects.toThrow(/Cannot run git.*ENOENT.*PATH/)
  })
})

describe('CommitHistory', () => {
  test('openCommit reads changed files from git, and the others from the working tree', async () => {
    const checkout = origin.checkout(third, { filter: 'blob:none' })
    const history = openHistory(checkout.directory)
    await history.fetchMissingCommits([first], 'the base')
    const store = await history.openCommit(first, createDiskTree(checkout.directory), () => false)
    const tree = new FileTree(store, checkout.directory)
    expect([...tree.list('/').keys()]).toEqual(['.gitignore', 'a'])
    expect([tree.readText('/a/one.txt'), tree.readText('/a/kept.txt')]).toEqual(['1', 'kept'])
  })

  test('fetchAvailableCommits fetches the commits that exist, and returns the others', async () => {
    const history = openHistory(origin.checkout(third).directory)
    const missingShas = ['e'.repeat(40), 'f'.repeat(40)]
    expect(
      (await history.fetchAvailableCommits([missingShas[0], first, missingShas[1]], 'the runs')).sort()
    ).toEqual(missingShas)
    expect(await history.findCommits([first])).toMatchObject([{ sha: first, parents: [] }])
  })
})
