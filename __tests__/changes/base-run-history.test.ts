import { describe, expect, test } from '@jest/globals'
import { sendJson, startServer } from '../support/http-server.js'
import { type DetectionOptions, detectChangeSet, detectInWorkflow } from '../support/detect.js'
import { type GitServerOptions, TOKEN, startGitServer } from '../support/git-server.js'
import {
  Origin,
  type WorkflowEvent,
  createPullRequestEvent,
  createPushEvent,
  createWorkflowEnv
} from '../support/git.js'

type Runs = NonNullable<GitServerOptions['runs']>

const origin = new Origin()
const [older, deployed, failed, previous, head, newer] = origin.commitChain('main', [
  { older: '', reverted: 'good' },
  { older: null },
  { reverted: 'bad', pending: '' },
  { reverted: 'good' },
  { pushed: '' },
  { newer: '' }
])
const pushCheckout = origin.checkout(head, { branch: 'main' })
const PUSH = createPushEvent('main', previous, head)
const UNKNOWN_SHA = 'f'.repeat(40)

const SINCE_SUCCESS = ['/pending', '/pushed']
const WITH_FAILED_RUN = ['/pending', '/pushed', '/reverted']
const ALL_FILES = WITH_FAILED_RUN

const createFailedRun = (head_sha: string, fields = {}) => ({ head_sha, conclusion: 'failure', ...fields })
const formatDay = (day: number) => new Date(Date.UTC(2026, 0, day)).toISOString()
const createTimes = (startDay: number, endDay = startDay) => ({
  created_at: formatDay(startDay),
  run_started_at: formatDay(startDay),
  updated_at: formatDay(endDay)
})
const SUCCESS = { head_sha: deployed, ...createTimes(100, 101) }

const detectWithRuns = (runs: Runs, options?: DetectionOptions, event: WorkflowEvent = PUSH) =>
  detectInWorkflow(pushCheckout.copy(), event, runs, options)

async function detectWithServer(serverEnv: Record<string, string>, options: DetectionOptions = {}) {
  const checkout = pushCheckout.copy()
  return detectChangeSet(
    checkout,
    { ...createWorkflowEnv(checkout, PUSH), ...serverEnv },
    { token: TOKEN, ...options }
  )
}

describe('the run history', () => {
  const createOlderRuns = (length: number, day: number) =>
    Array.from({ length }, (_, index) => ({ id: -index - 1, head_sha: older, ...createTimes(day) }))

  test.each<[string, Runs, string[]]>([
    [
      'starts at the last successful run',
      [SUCCESS, { head_sha: older, ...createTimes(98, 99) }],
      SINCE_SUCCESS
    ],
    ['includes a failed run', [createFailedRun(failed), SUCCESS], WITH_FAILED_RUN],
    [
      'includes a canceled and a skipped run',
      [{ head_sha: failed, conclusion: 'cancelled' }, { head_sha: older, conclusion: 'skipped' }, SUCCESS],
      ['/older', ...WITH_FAILED_RUN]
    ],
    [
      'finds a success on a later page',
      [
        ...Array.from({ length: 120 }, (_, index) => createFailedRun(failed, { id: 1000 - index })),
        { ...SUCCESS, id: 9 }
      ],
      WITH_FAILED_RUN
    ],
    [
      'excludes other branches and events',
      [{ head_sha: failed, head_branch: 'x' }, { head_sha: failed, event: 'schedule' }, SUCCESS],
      SINCE_SUCCESS
    ],
    ['excludes an earlier attempt of the current run', [{ id: 100, head_sha: head }, SUCCESS], SINCE_SUCCESS],
    [
      'excludes a newer run that is queued',
      [{ id: 101, head_sha: newer, status: 'pending', conclusion: null }, SUCCESS],
      SINCE_SUCCESS
    ],
    [
      'includes a newer run that failed',
      [createFailedRun(newer, { id: 101 }), SUCCESS],
      ['/newer', ...SINCE_SUCCESS]
    ],
    [
      'includes an older run that was re-run',
      [SUCCESS, createFailedRun(older, { ...createTimes(102), created_at: formatDay(90) })],
      ['/older', ...SINCE_SUCCESS]
    ],
    [
      'includes an older run that finished late',
      [SUCCESS, { head_sha: older, ...createTimes(90, 102) }],
      ['/older', ...SINCE_SUCCESS]
    ],
    [
      'includes an older run that awaits an approval',
      [SUCCESS, { head_sha: older, ...createTimes(90), status: 'waiting', conclusion: null }],
      ['/older', ...SINCE_SUCCESS]
    ],
    [
      'includes a re-run on a later page',
      [
        SUCCESS,
        ...createOlderRuns(150, 90),
        createFailedRun(failed, { id: -999, ...createTimes(102), created_at: formatDay(80) })
      ],
      WITH_FAILED_RUN
    ]
  ])('%s', async (_, runs, expectedPaths) => {
    expect(await detectWithRuns(runs)).toMatchObject({ sha: previous, paths: expectedPaths, warnings: [] })
  })

  test('reads no further page once the runs are too old to be re-run', async () => {
    const { requests } = await detectWithRuns([SUCCESS, ...createOlderRuns(300, 10)])
    expect(requests.map(({ path }) => path.split('/actions/')[1])).toEqual(['runs/100', 'workflows/5/runs'])
  })

  test("adds nothing to a workflow's first push run", async () => {
    expect(await detectWithRuns([])).toMatchObject({ sha: previous, paths: ['/pushed'], warnings: [] })
  })

  test.each<[string, Runs, RegExp, string[]]>([
    ['earlier runs without a success', [createFailedRun(failed)], /no successful run/, [previous, failed]],
    [
      'a run whose commit cannot be fetched',
      [createFailedRun(UNKNOWN_SHA), SUCCESS],
      /cannot be fetched.*f{40}/,
      [previous, deployed]
    ]
  ])(
    'selects every stack, and keeps the compared commits, after %s',
    async (_, runs, warning, expectedShas) => {
      const { sha, paths, warnings, changes } = await detectWithRuns(runs)
      expect([sha, paths, warnings]).toEqual([undefined, ALL_FILES, [expect.stringMatching(warning)]])
      expect(changes.snapshots.map((snapshot) => snapshot.sha)).toEqual(expectedShas)
    }
  )

  test('warns if a newer run has succeeded', async () => {
    expect(await detectWithRuns([{ id: 101, head_sha: newer }])).toMatchObject({
      paths: ['/newer', '/pushed'],
      warnings: [expect.stringMatching(/newer run, 101/)]
    })
  })

  test('includes the failed runs of another branch that has no success', async () => {
    const [first, second, third] = origin.commitChain(
      'feature',
      [{ reverted: 'bad' }, { reverted: 'good' }, { other: '' }],
      [head]
    )
    const checkout = origin.checkout(third, { branch: 'feature' })
    const detection = await detectInWorkflow(checkout, createPushEvent('feature', second, third), [
      createFailedRun(first)
    ])
    expect(detection).toMatchObject({ sha: head, paths: ['/other', '/reverted'], warnings: [] })
  })

  test('extends a schedule to the last successful run', async () => {
    const event = { name: 'schedule', ref: 'refs/heads/main', sha: head }
    expect(await detectWithRuns([SUCCESS], {}, event)).toMatchObject({ sha: previous, paths: SINCE_SUCCESS })
  })

  test.each([502, 200])('retries a response with status %d and no valid body', async (status) => {
    const runs = [{ id: 100, head_sha: head, conclusion: null }, SUCCESS]
    const { env } = await startGitServer({ runs, failures: [status] })
    expect((await detectWithServer(env)).paths).toEqual(SINCE_SUCCESS)
  })

  test.each<[string, DetectionOptions]>([
    ['the token lacks the permission', {}],
    ['there is no token', { token: '' }]
  ])('names the permission and the alternative if %s', async (_, options) => {
    const { env } = await startGitServer({})
    await expect(detectWithServer(env, options)).rejects.toThrow(/actions: read.*github\.event\.before/)
  })

  test('rejects a run without a valid SHA', async () => {
    await expect(detectWithRuns([{ head_sha: 'main' }])).rejects.toThrow(/expected a list of workflow runs/)
  })
})

describe('a filtered run list that lacks the current run', () => {
  async function detectWithStaleFilter(runs: object[]) {
    const server = await startServer(({ url: { searchParams } }, response) => {
      const rows = searchParams.has('branch') ? [{ head_sha: older }] : runs
      const end = Number(searchParams.get('page')) * 100
      const workflow_runs = rows
        .map((run, index) => ({ id: 99 - index, conclusion: 'success', ...run }))
        .slice(end - 100, end)
      sendJson(response, 200, { workflow_id: 5, workflow_runs })
    })
    return detectWithServer({ GITHUB_API_URL: server.url }, { base: 'last-success' })
  }
  const matchingRun = { head_sha: deployed, head_branch: 'main', event: 'push' }
  const createUnrelatedRuns = (length: number) =>
    Array.from({ length }, (_, index) => ({
      ...matchingRun,
      head_sha: newer,
      ...[{ head_branch: 'x' }, { head_branch: null }, { event: 'schedule' }][index % 3]
    }))

  test('is replaced by the unfiltered list, without other branches and events', async () => {
    const { sha, paths } = await detectWithStaleFilter([
      createFailedRun(failed),
      ...createUnrelatedRuns(150),
      matchingRun
    ])
    expect([sha, paths]).toEqual([deployed, WITH_FAILED_RUN])
  })

  test('has no success if that lies beyond the last page', async () => {
    expect((await detectWithStaleFilter([...createUnrelatedRuns(1000), matchingRun])).sha).toBeUndefined()
  })
})

describe('base: last-success', () => {
  const options = { base: 'last-success' }

  test('is the commit of the last successful run, with the runs since', async () => {
    expect(await detectWithRuns([createFailedRun(failed), SUCCESS], options)).toMatchObject({
      sha: deployed,
      paths: WITH_FAILED_RUN
    })
  })

  test.each<[string, Runs, number]>([
    ['without an earlier run', [], 0],
    ['with a warning if no earlier run has succeeded', [createFailedRun(failed)], 1],
    ['with a warning if the successful commit cannot be fetched', [{ head_sha: UNKNOWN_SHA }], 1]
  ])('selects every stack %s', async (_, runs, warningCount) => {
    const { sha, paths, warnings } = await detectWithRuns(runs, options)
    expect([sha, paths, warnings.length]).toEqual([undefined, ALL_FILES, warningCount])
  })

  test.each<[string, Runs, WorkflowEvent, RegExp]>([
    ['a newer run has succeeded', [{ id: 101, head_sha: newer }], PUSH, /newer run, 101/],
    ['HEAD does not contain GITHUB_SHA', [], createPushEvent('main', head, newer), /not an ancestor of HEAD/],
    [
      'the event is a pull request',
      [],
      createPullRequestEvent({ base: deployed, head, sha: head }),
      /pull request/
    ]
  ])('is an error if %s', async (_, runs, event, expectedError) => {
    await expect(detectWithRuns(runs, options, event)).rejects.toThrow(expectedError)
  })
})
