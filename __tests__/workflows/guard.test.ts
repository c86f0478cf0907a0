import { describe, expect, test } from '@jest/globals'
import { GitHubClient } from '../../src/github/client.js'
import { createLibraryContext } from '../../src/pipeline/diagnostics.js'
import {
  assertApproved,
  assertNoNewerDeploy,
  filterStillDeleted
} from '../../src/plans/workflow/deploy-guard.js'
import { runAction } from '../support/bundle.js'
import { sendJson, startServer } from '../support/http-server.js'
import { createTempDirectory } from '../support/files.js'

const OLD_SHA = 'a'.repeat(40)
const NEW_SHA = 'b'.repeat(40)
const CURRENT_RUN = {
  id: 5,
  workflow_id: 1,
  head_branch: 'main',
  head_sha: OLD_SHA,
  event: 'push',
  status: 'in_progress'
}
const ENV = { GITHUB_REPOSITORY: 'octo/infra', GITHUB_RUN_ID: '5' }

/** Returns the error message of `check`, or undefined. The mock API answers every list request with `reply`. */
async function runCheck(responseBody: unknown, check: (client: GitHubClient) => Promise<void>) {
  const { url } = await startServer((request, response) =>
    sendJson(response, 200, request.url.pathname.endsWith('/runs/5') ? CURRENT_RUN : responseBody)
  )
  const client = new GitHubClient(createLibraryContext({ GITHUB_API_URL: url }).runContext, {
    token: 'mock-token',
    permission: 'actions: read'
  })
  try {
    await check(client)
    return undefined
  } catch (error) {
    return (error as Error).message
  } finally {
    client.close()
  }
}

describe('assertNoNewerDeploy', () => {
  const REJECTION = expect.stringContaining(`newer commit ${NEW_SHA}`)

  test.each<[string, object, unknown, unknown]>([
    ['a successful run', { conclusion: 'success' }, REJECTION, REJECTION],
    ['a failed run', { conclusion: 'failure' }, REJECTION, REJECTION],
    ['a canceled run', { conclusion: 'cancelled' }, undefined, REJECTION],
    ['a pending run', { status: 'pending' }, undefined, undefined],
    ['a pending re-run', { status: 'pending', run_attempt: 2 }, undefined, REJECTION],
    ['an older run', { id: 4, conclusion: 'success' }, undefined, undefined],
    ['a run of the same commit', { head_sha: OLD_SHA, conclusion: 'success' }, undefined, undefined],
    ['a pull request run', { event: 'pull_request', conclusion: 'success' }, undefined, undefined]
  ])('classifies %s, on a first attempt and on a re-run', async (_, fields, ...expected) => {
    const responseBody = {
      workflow_runs: [
        { id: 6, head_sha: NEW_SHA, event: 'push', status: 'completed', ...fields },
        CURRENT_RUN
      ]
    }
    const checkAttempt = (attempt: string) =>
      runCheck(responseBody, (client) => assertNoNewerDeploy(client, { ...ENV, GITHUB_RUN_ATTEMPT: attempt }))
    expect([await checkAttempt('1'), await checkAttempt('2')]).toEqual(expected)
  })

  test('fails if the response has no list of runs', async () => {
    expect(await runCheck({}, (client) => assertNoNewerDeploy(client, ENV))).toContain(
      'expected a list of workflow runs'
    )
  })
})

test.each<[string, object[], boolean]>([
  ['an approval', [{ state: 'approved', environments: [{ name: 'Destroy' }] }], true],
  ['an unprotected environment', [], false],
  ['a rejection', [{ state: 'rejected', environments: [{ name: 'destroy' }] }], false],
  [
    'an approval of another environment',
    [{ state: 'approved', environments: [{ name: 'production' }] }],
    false
  ]
])('assertApproved classifies %s', async (_, reviews, isApproved) => {
  const message = await runCheck(reviews, (client) => assertApproved(client, ENV, 'destroy'))
  expect(message).toEqual(isApproved ? undefined : expect.stringContaining('No reviewer approved'))
})

test('filterStillDeleted keeps the order, and warns about a restored stack', () => {
  const warnings: string[] = []
  const rows = ['a', 'c', 'd'].map((dir) => ({ dir, sha: '1' }))
  expect(filterStillDeleted(['c', 'b', 'a'], rows, (message) => warnings.push(message))).toEqual(['c', 'a'])
  expect(warnings).toEqual([expect.stringContaining('"b" is not destroyed')])
})

test('plans/batch joins only consecutive rows with the same commit and row fields', () => {
  const include = ['a 1 dev', 'b 1 dev', 'c 1 prod', 'd 1 dev', 'e 2 dev'].map((row) => {
    const [dir, sha, environment] = row.split(' ')
    return { key: dir, name: dir, dir, id: null, tags: [dir], sha, environment }
  })
  const batchRows = (deleted: string) =>
    JSON.parse(runAction(createTempDirectory(), { deleted }, {}, 'plans/batch').outputs.matrix!).include
  expect(batchRows(JSON.stringify({ include }))).toEqual([
    { key: 'deleted.1', dirs: ['a', 'b'], sha: '1', environment: 'dev' },
    { key: 'deleted.2', dirs: ['c'], sha: '1', environment: 'prod' },
    { key: 'deleted.3', dirs: ['d'], sha: '1', environment: 'dev' },
    { key: 'deleted.4', dirs: ['e'], sha: '2', environment: 'dev' }
  ])
  expect(batchRows('')).toEqual([])
})
