import { describe, expect, test } from '@jest/globals'
import { detectInWorkflow } from '../support/detect.js'
import {
  type Commit,
  NO_COMMIT,
  Origin,
  type WorkflowEvent,
  createPullRequestEvent,
  createPushEvent
} from '../support/git.js'
import {
  TAG_PUSH_EVENT,
  afterMerge,
  createEvent,
  createGitConfigFile,
  createPullEvent,
  feature1,
  feature2,
  fork,
  mainTip,
  origin,
  orphanCommit,
  rebasedTip,
  root,
  squashCommit,
  testBaseCases,
  testMerge,
  updatedFeature
} from './base-cases.js'

const NOT_CHECKED_OUT = /not checked out/
const UNKNOWN_SHA = 'f'.repeat(40)
const PULL = createPullEvent()

const toTargetEvent = (event: WorkflowEvent, sha = mainTip) => ({
  ...event,
  name: 'pull_request_target',
  ref: 'refs/heads/main',
  sha
})
const createMergedEvent = (sha: string, into: string) => ({
  ...createPullRequestEvent(
    { base: mainTip, head: feature2, sha, into },
    { merged: true, merge_commit_sha: sha }
  ),
  ref: `refs/heads/${into}`
})
const MERGED = createMergedEvent(testMerge, 'merged/merge')
const REBASED = createMergedEvent(rebasedTip, 'merged/rebase')

describe('the base of a pull request', () => {
  testBaseCases([
    ['is the first parent of the test merge, although base.sha lags', PULL, mainTip, { fullClone: true }],
    ['is the same for a review', { ...PULL, name: 'pull_request_review' }, mainTip],
    ['is the merge base if the head is checked out', PULL, fork, { head: feature2, fullClone: true }],
    [
      'is the merge base if the head is a merge commit',
      createPullEvent({ head: { sha: updatedFeature } }),
      mainTip,
      { head: updatedFeature }
    ],
    [
      'is the merge base if the head has advanced',
      createPullEvent({ head: { sha: feature1 } }),
      fork,
      { head: feature2 }
    ],
    [
      'falls back to base.sha if the base branch is deleted',
      createPullEvent({}, 'deleted'),
      fork,
      { head: feature2 }
    ],
    ['is an error if the base branch is checked out', PULL, /not checked out.*head\.sha/, { head: mainTip }],
    ['is the first parent of its merge commit', MERGED, mainTip],
    ['is the merge base if it is merged and the head is checked out', MERGED, fork, { head: feature2 }],
    ['precedes its merge commit if the branch has advanced', MERGED, mainTip, { head: afterMerge }],
    ['precedes its squash commit', createMergedEvent(squashCommit, 'merged/squash'), mainTip],
    ['precedes all of its rebased commits', REBASED, mainTip, { fullClone: true }],
    [
      'is an error if head.sha is invalid',
      createPullEvent({ head: { sha: '--help' } }),
      /no valid pull_request\.head\.sha/
    ]
  ])

  test.each<[string, Commit[]]>([
    ['squashed', [{ size: 'small', first: '' }]],
    ['rebased', [{ size: 'small' }, { first: '' }]]
  ])('covers a %s revert of a commit that base.sha lags behind', async (_, mergedCommits) => {
    const server = new Origin()
    const [base, reverted] = server.commitChain('main', [{ size: 'small' }, { size: 'large' }])
    const [, head] = server.commitChain('feature', [{ size: 'small' }, { first: '' }], [reverted])
    const sha = server.commitChain('main', mergedCommits).at(-1)!
    const event = createPullRequestEvent(
      { base, head, sha },
      { merged: true, merge_commit_sha: sha, commits: 2 }
    )
    expect(await detectInWorkflow(server.checkout(sha), event)).toMatchObject({
      sha: base,
      paths: ['/first', '/size']
    })
  })

  test('needs no API request', async () => {
    expect((await detectInWorkflow(origin.checkout(testMerge), PULL)).requests).toEqual([])
  })
})

describe('the base of a pull_request_target', () => {
  const event = toTargetEvent(PULL)
  testBaseCases([
    ['is an error on the default checkout', event, /not checked out.*head\.sha/],
    [
      'is an error on the default checkout, for another base branch',
      toTargetEvent(createPullEvent({}, 'fresh')),
      NOT_CHECKED_OUT
    ],
    ['is an error if an unrelated branch is checked out', event, NOT_CHECKED_OUT, { head: squashCommit }],
    ['is an error on the default checkout, with a SHA as base', event, NOT_CHECKED_OUT, { base: fork }],
    [
      'is an error on the default checkout, with another branch as base',
      event,
      NOT_CHECKED_OUT,
      { base: 'fresh' }
    ],
    ['is the given SHA if the head is checked out', event, root, { head: feature2, base: root }],
    ['is the merge base if the head is checked out', event, fork, { head: feature2 }],
    ['is the first parent of the test merge', event, mainTip, { head: testMerge }],
    ['precedes the merged commits', toTargetEvent(REBASED, rebasedTip), mainTip],
    ['is an error if it was merged into another branch', toTargetEvent(REBASED), NOT_CHECKED_OUT],
    [
      'is an error if it was merged into another branch without merge_commit_sha',
      toTargetEvent(createPullEvent({ merged: true }, 'merged/rebase')),
      NOT_CHECKED_OUT
    ],
    [
      'uses GITHUB_SHA if merge_commit_sha is missing',
      toTargetEvent(createPullEvent({ merged: true }), testMerge),
      mainTip
    ]
  ])

  test("ignores the remote-tracking ref of the event's branch that an earlier job left", async () => {
    const checkout = origin.checkout(updatedFeature, { depth: 3 })
    checkout.git('update-ref', 'refs/remotes/origin/main', fork)
    const { sha } = await detectInWorkflow(
      checkout,
      toTargetEvent(createPullEvent({ head: { sha: updatedFeature } }))
    )
    expect(sha).toBe(mainTip)
  })
})

describe('the base of a pull request comment', () => {
  const event = createEvent('issue_comment', 'main', mainTip, { issue: { number: 1, pull_request: {} } })
  testBaseCases([
    ['is the first parent of a test merge into any branch', event, feature2, { head: updatedFeature }],
    ['is an error on the default checkout', event, /not checked out.*issue\.number/],
    ['is the merge base if the head is checked out', event, fork, { head: feature2 }]
  ])

  test('is the merge base if HEAD is a merge commit but not the test merge', async () => {
    const checkout = origin.checkout(updatedFeature, { branch: 'updated' })
    checkout.git('fetch', '-q', '--depth=1', 'origin', 'refs/pull/1/merge:refs/remotes/pull/1/merge')
    expect((await detectInWorkflow(checkout, event)).sha).toBe(mainTip)
  })
})

describe('the base of a push', () => {
  const push = createPushEvent('main', fork, mainTip)
  testBaseCases([
    ['is before on the default branch', createPushEvent('main', root, mainTip), root],
    ['is before after a force push', createPushEvent('main', feature2, mainTip), feature2],
    [
      'is fetched if a full clone lacks before',
      createPushEvent('main', testMerge, mainTip),
      testMerge,
      { fullClone: true }
    ],
    [
      'is an error if before cannot be fetched',
      createPushEvent('main', UNKNOWN_SHA, mainTip),
      /Cannot fetch.*Set base/
    ],
    ['is empty for the first push', createPushEvent('main', NO_COMMIT, mainTip), null],
    ['is before if a later commit is checked out', push, fork, { head: rebasedTip }],
    ['is an error if other code is checked out', push, NOT_CHECKED_OUT, { head: feature2 }],
    ['is an error if the payload lacks before', createEvent('push', 'main', mainTip), /no valid before/],
    [
      'is the merge base on another branch',
      createPushEvent('feature', feature1, feature2),
      fork,
      { fullClone: true }
    ],
    [
      'is the merge base on another branch whose before cannot be fetched',
      createPushEvent('feature', UNKNOWN_SHA, feature2),
      fork
    ],
    ['is HEAD for a new branch without commits', createPushEvent('fresh', NO_COMMIT, fork), fork],
    ['is before for a fast-forwarded branch', createPushEvent('fresh', root, fork), root],
    [
      'is HEAD, with a warning, for a reset branch whose before cannot be fetched',
      createPushEvent('fresh', UNKNOWN_SHA, fork),
      fork,
      { warning: /no commit of its own/ }
    ],
    [
      'is an error for a branch with an unrelated history',
      createPushEvent('orphan', NO_COMMIT, orphanCommit),
      /shares no history/
    ],
    [
      'is HEAD for a deleted branch',
      createEvent('push', 'main', mainTip, { deleted: true, before: feature2 }),
      mainTip
    ],
    ['is an error for a tag', TAG_PUSH_EVENT, /tag.*Set base/]
  ])

  test('covers what a merge of the default branch brings to another branch', async () => {
    const checkout = origin.checkout(updatedFeature, { branch: 'updated' })
    expect(
      await detectInWorkflow(checkout, createPushEvent('updated', feature2, updatedFeature))
    ).toMatchObject({ sha: mainTip, paths: ['/first', '/second', '/tip'] })
  })

  test('follows terramate.config.git.default_branch, but not default_remote', async () => {
    const checkout = origin.checkout(feature2, { branch: 'feature' })
    checkout.write(createGitConfigFile({ default_branch: 'feature', default_remote: 'upstream' }))
    expect((await detectInWorkflow(checkout, createPushEvent('feature', feature1, feature2))).sha).toBe(
      feature1
    )
  })
})

describe('the base of a merge queue entry', () => {
  const createQueueEvent = (base_ref: string, base_sha = feature1, sha = feature2) =>
    createEvent('merge_group', 'gh-readonly-queue/x', sha, { merge_group: { base_ref, base_sha } })
  testBaseCases([
    ['is the merge base with the target branch', createQueueEvent('refs/heads/main'), fork],
    ['is the previous entry once the entry is merged', createQueueEvent('refs/heads/feature'), feature1]
  ])

  test('covers a revert of the previous entry', async () => {
    const server = new Origin()
    const base = server.commit('main', { size: 'small' })
    const [previous, head] = server.commitChain('queue', [{ size: 'large' }, { size: 'small' }])
    expect(
      await detectInWorkflow(server.checkout(head), createQueueEvent('refs/heads/main', previous, head))
    ).toMatchObject({ sha: base, paths: ['/size'] })
  })
})

describe('the base of a dispatch or a schedule', () => {
  const dispatch = createEvent('workflow_dispatch', 'main', mainTip)
  const runs = [{ head_sha: root }]
  testBaseCases([
    ['is the first parent after a successful run', dispatch, fork, { runs }],
    ['is empty for the first run', dispatch, null],
    ['is empty on the first commit', createEvent('workflow_dispatch', 'main', root), null, { runs }],
    ['is the merge base on another branch', createEvent('workflow_dispatch', 'feature', feature2), fork],
    ['is the merge base if another branch is checked out', dispatch, fork, { head: feature2 }],
    [
      'is the merge base if the checkout is another branch that contains GITHUB_SHA',
      dispatch,
      mainTip,
      { head: updatedFeature }
    ],
    [
      'is the first parent, with a warning, if an older commit is checked out',
      dispatch,
      root,
      { head: fork, warning: /only the last commit/ }
    ],
    [
      'is HEAD, with a warning, for the first run on a fast-forwarded branch',
      createEvent('workflow_dispatch', 'fresh', fork),
      fork,
      { warning: /"fresh" has no commit of its own.*Set base/ }
    ],
    [
      'is the first parent for a schedule whose payload lacks the repository',
      createEvent('schedule', 'feature', feature2, { repository: undefined }),
      feature1,
      { runs }
    ],
    [
      'is the first parent for a repository_dispatch',
      createEvent('repository_dispatch', 'main', mainTip),
      fork,
      { runs }
    ]
  ])
})

describe('the base of a workflow_run', () => {
  const createRunEvent = (workflow_run: object) =>
    createEvent('workflow_run', 'main', mainTip, { workflow_run })
  const createPushRun = (head_sha: string, head_branch: string) =>
    createRunEvent({ event: 'push', head_sha, head_branch })
  const createListedPull = (into: string, sha: string, repositoryId = 1) => ({
    base: { ref: into },
    head: { sha, repo: { id: repositoryId } }
  })
  const createPullRun = (head_sha: string, ...pull_requests: object[]) =>
    createRunEvent({ event: 'pull_request', head_sha, head_repository: { id: 1 }, pull_requests })
  const createTargetRun = (id: string, ...pull_requests: object[]) =>
    createRunEvent({ event: 'pull_request_target', head_sha: mainTip, head_commit: { id }, pull_requests })
  const listedPull = createListedPull('main', feature2)
  const twoPullsRun = createPullRun(
    updatedFeature,
    createListedPull('feature', updatedFeature),
    createListedPull('main', updatedFeature)
  )
  testBaseCases([
    ['is an error on the default checkout', createPushRun(fork, 'main'), /workflow_run\.head_sha/],
    [
      'is the first parent, with a warning, on the default branch',
      createPushRun(mainTip, 'main'),
      fork,
      { warning: /last-success/ }
    ],
    [
      "is the merge base for a pull request from a fork's main",
      createRunEvent({ event: 'pull_request', head_sha: feature2, head_branch: 'main', pull_requests: [] }),
      fork,
      { head: feature2 }
    ],
    [
      "is the merge base with the pull request's base branch",
      createPullRun(updatedFeature, { base: { ref: 'feature' } }),
      feature2,
      { head: updatedFeature }
    ],
    [
      'is HEAD, with a warning, on a fast-forwarded branch',
      createPushRun(fork, 'fresh'),
      fork,
      { head: fork, warning: /"fresh" has no commit of its own/ }
    ],
    [
      'follows head_commit.id after a pull_request_target',
      createTargetRun(feature2),
      fork,
      { head: feature2 }
    ],
    [
      'follows the listed head after a pull_request_target',
      createTargetRun(mainTip, listedPull),
      fork,
      { head: feature2 }
    ],
    [
      'names head_commit.id if it is not checked out',
      createTargetRun(feature2),
      /workflow_run\.head_commit\.id/
    ],
    [
      'names the listed head if it is not checked out',
      createTargetRun(mainTip, listedPull),
      /workflow_run\.pull_requests\[0\]\.head\.sha/
    ],
    [
      'is the merge base if the pull request has advanced',
      createPullRun(feature1, listedPull),
      fork,
      { head: feature1 }
    ],
    [
      'ignores a listed pull request from another repository',
      createPullRun(
        updatedFeature,
        createListedPull('feature', updatedFeature, 2),
        createListedPull('main', updatedFeature)
      ),
      mainTip,
      { head: updatedFeature }
    ],
    [
      'is an error for pull requests into two branches',
      twoPullsRun,
      /"feature", "main".*Set base/,
      { head: updatedFeature }
    ],
    [
      'follows base for pull requests into two branches',
      twoPullsRun,
      mainTip,
      { head: updatedFeature, base: 'main' }
    ],
    [
      'follows a test merge for pull requests into two branches',
      createPullRun(feature2, createListedPull('fresh', feature2), listedPull),
      mainTip,
      { head: testMerge }
    ],
    ['is an error for a tag', createPushRun(fork, 'v1'), /tag.*Set base/, { head: fork }]
  ])
})

describe('the base of another event', () => {
  const deployment = { name: 'deployment', ref: '', sha: mainTip }
  testBaseCases([
    ['is HEAD for the creation of a branch', createEvent('create', 'fresh', fork), fork],
    [
      'is the first parent, with a warning, for the deployment of a SHA',
      deployment,
      fork,
      { warning: /no branch.*deployed last\.$/ }
    ],
    [
      'cannot be last-success for the deployment of a SHA',
      deployment,
      /deployment event has no branch.*deployed last/,
      { base: 'last-success' }
    ]
  ])
})
