import { describe, expect, test } from '@jest/globals'
import { type Detection, detectChangeSet, detectInWorkflow } from '../support/detect.js'
import {
  GIT_ENV,
  NO_COMMIT,
  Origin,
  type WorkflowEvent,
  createPullRequest,
  createPushEvent
} from '../support/git.js'

const TRIGGER = '.tmtriggers/app/ignore-change.tm.hcl'

const origin = new Origin()
const [deployed, earlier, beforeTrigger, withTrigger, head] = origin.commitChain('main', [
  { initial: '' },
  { 'app/earlier': '', 'app/twice': '1' },
  { 'app/before': '' },
  { [TRIGGER]: '', 'app/same': '', 'app/twice': '2' },
  { 'app/later': '' }
])
const checkout = origin.checkout(head, { branch: 'main' })

const listUncovered = async ({ changes }: Detection) =>
  [...(await changes.listUncoveredPaths(`/${TRIGGER}`))].sort()

describe('listUncoveredPaths', () => {
  const dispatch = { name: 'workflow_dispatch', ref: 'refs/heads/main', sha: head }
  const outsideCommit = ['/app/before', '/app/earlier', '/app/later', '/app/twice']

  test.each<[string, WorkflowEvent, string | undefined, string[]]>([
    [
      'is empty if the current push is the whole comparison',
      createPushEvent('main', deployed, head),
      undefined,
      []
    ],
    [
      'lists the changes of earlier pushes',
      createPushEvent('main', earlier, head),
      undefined,
      ['/app/earlier', '/app/twice']
    ],
    [
      'lists the changes of earlier pushes with a SHA as base',
      createPushEvent('main', earlier, head),
      deployed,
      ['/app/earlier', '/app/twice']
    ],
    ['is empty if the base lies inside the push', createPushEvent('main', deployed, head), beforeTrigger, []],
    [
      "lists all but the trigger's commit if an earlier push added it",
      createPushEvent('main', withTrigger, head),
      undefined,
      outsideCommit
    ],
    ["lists all but the trigger's commit for a dispatch", dispatch, undefined, outsideCommit]
  ])('%s', async (_, event, base, expectedPaths) => {
    expect(
      await listUncovered(await detectInWorkflow(checkout.copy(), event, [{ head_sha: deployed }], { base }))
    ).toEqual(expectedPaths)
  })

  test('lists the changes of the previous merge queue entry', async () => {
    origin.git('branch', 'release', deployed)
    const payload = { merge_group: { base_ref: 'refs/heads/release', base_sha: earlier } }
    const event = {
      name: 'merge_group',
      ref: 'refs/heads/gh-readonly-queue/release/pr-2',
      sha: head,
      payload
    }
    expect(await listUncovered(await detectInWorkflow(checkout.copy(), event))).toEqual([
      '/app/earlier',
      '/app/twice'
    ])
  })

  test('is empty for a new branch', async () => {
    const [, tip] = origin.commitChain('feature', [{ 'app/x': '' }, { [TRIGGER]: 'edited' }], [head])
    const event = createPushEvent('feature', NO_COMMIT, tip)
    expect(
      await listUncovered(await detectInWorkflow(origin.checkout(tip, { branch: 'feature' }), event))
    ).toEqual([])
  })

  test('is empty for a pull request', async () => {
    const pullRequest = createPullRequest({ initial: '' }, { [TRIGGER]: '', 'app/x': '' })
    expect(await listUncovered(await detectChangeSet(pullRequest.checkout, pullRequest.env))).toEqual([])
  })

  test('is empty outside GitHub Actions', async () => {
    expect(await listUncovered(await detectChangeSet(checkout.copy(), GIT_ENV, { base: deployed }))).toEqual(
      []
    )
  })
})
