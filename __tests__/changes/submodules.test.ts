import { describe, expect, test } from '@jest/globals'
import { assertSubmodulesCheckedOut } from '../../src/changes/submodules.js'
import { detectChangeSet } from '../support/detect.js'
import { createStackFiles } from '../support/files.js'
import { type Checkout, type Commit, Origin, createPullRequest } from '../support/git.js'

const library = new Origin()
const [initial, withModule, withStack] = library.commitChain('main', [
  { README: '', ...createStackFiles(['legacy']) },
  { 'vpc/main.tf': '', legacy: null },
  createStackFiles(['billing'])
])

/** Updates the submodule `teams` to `sha`, and returns the warnings. */
async function updateSubmodule(sha: string, files: Commit = {}, prepare?: (checkout: Checkout) => unknown) {
  const gitmodules = `[submodule "teams"]\n\tpath = vendor/teams\n\turl = ../${library.url.split('/').at(-1)}\n`
  const { checkout, env } = createPullRequest(
    { ...files, '.gitmodules': gitmodules, 'vendor/teams': { gitlink: initial } },
    { 'vendor/teams': { gitlink: sha } }
  )
  prepare?.(checkout)
  const { loader, changes, runContext, warnings } = await detectChangeSet(checkout, env)
  await assertSubmodulesCheckedOut(await loader.load(), changes, changes.files, runContext)
  return warnings
}

describe('assertSubmodulesCheckedOut', () => {
  test('rejects an updated submodule with a stack', async () => {
    await expect(updateSubmodule(withStack)).rejects.toThrow(
      /submodule "\/vendor\/teams".*billing\/stack\.tm\.hcl.*not checked out/
    )
  })

  test('accepts it if it is checked out, and warns about a stack that the update deleted', async () => {
    expect(
      await updateSubmodule(withStack, {}, ({ git }) => git('clone', '-q', library.url, 'vendor/teams'))
    ).toEqual([expect.stringMatching(/may have been stacks: "\/vendor\/teams\/legacy"/)])
  })

  test('accepts it below a .tmskip', async () => {
    expect(await updateSubmodule(withStack, { 'vendor/.tmskip': '' })).toEqual([])
  })

  test('accepts a submodule without Terramate files', async () => {
    expect(await updateSubmodule(withModule)).toEqual([])
  })

  test("warns if the submodule's commit cannot be fetched", async () => {
    expect(await updateSubmodule('1'.repeat(40))).toEqual([
      expect.stringMatching(/"\/vendor\/teams" changed and is not checked out/)
    ])
  })
})
