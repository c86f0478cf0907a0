import { describe, expect, test } from '@jest/globals'
import { detectChangeSet, detectInWorkflow } from '../support/detect.js'
import { type Checkout, GIT_ENV, NO_COMMIT, createPushEvent } from '../support/git.js'
import {
  TAG_PUSH_EVENT,
  createEvent,
  createGitConfigFile,
  createPullEvent,
  feature2,
  fork,
  mainTip,
  origin,
  root,
  testBaseCases,
  testMerge,
  updatedFeature
} from './base-cases.js'

describe('the base option', () => {
  const event = createEvent('workflow_dispatch', 'feature', feature2)
  testBaseCases([
    ['prefers a branch to the tag of the same name', event, fork, { base: 'main', fullClone: true }],
    ['accepts a remote branch', event, fork, { base: 'origin/main' }],
    ['accepts a full branch ref', event, fork, { base: 'refs/heads/main' }],
    ['accepts a full tag ref', event, root, { base: 'refs/tags/main' }],
    ['accepts an annotated tag', event, fork, { base: 'v1', fullClone: true }],
    ['accepts the parent of a tag', event, root, { base: 'v1^' }],
    ['accepts an upper-case SHA that is not an ancestor', event, mainTip, { base: mainTip.toUpperCase() }],
    ['accepts an abbreviated SHA', event, root, { base: root.slice(0, 9), fullClone: true }],
    ['accepts HEAD~3', event, root, { base: 'HEAD~3' }],
    ['accepts a second parent', createPullEvent(), feature2, { base: 'HEAD^2' }],
    ['accepts the ref of a pull request', event, testMerge, { base: 'refs/pull/1/merge' }],
    ['falls back to the event for the null SHA', event, fork, { base: NO_COMMIT }],
    [
      'gives before if it names the pushed branch',
      createPushEvent('main', root, mainTip),
      root,
      { base: 'main' }
    ],
    [
      'gives the first parent, with a warning, if it names the dispatched branch',
      createEvent('workflow_dispatch', 'main', mainTip),
      fork,
      { base: 'main', warning: /last-success/ }
    ],
    ['rejects a branch that contains the pushed tag', TAG_PUSH_EVENT, /tag is part of/, { base: 'main' }],
    ['rejects a commit before the first', event, /Invalid base "HEAD~9"/, { base: 'HEAD~9' }],
    ['rejects an unknown name', event, /Invalid base "mian"/, { base: 'mian' }],
    ['rejects a range', event, /Invalid base/, { base: 'HEAD..HEAD' }],
    ['rejects a pattern', event, /Invalid base/, { base: 'ma*' }],
    ['rejects a refspec', event, /Invalid base/, { base: 'main:refs/heads/x' }],
    ['rejects a git option', event, /Invalid base/, { base: '--all' }]
  ])

  test('ignores a remote-tracking ref that an earlier job left', async () => {
    const checkout = origin.checkout(updatedFeature, { branch: 'updated', depth: 3 })
    checkout.git('update-ref', 'refs/remotes/origin/main', fork)
    const dispatch = createEvent('workflow_dispatch', 'updated', updatedFeature)
    expect((await detectInWorkflow(checkout, dispatch, [], { base: 'main' })).sha).toBe(mainTip)
  })

  test.each([
    ['a SHA', fork],
    ['the null SHA', NO_COMMIT]
  ])('needs no API request with %s', async (_, before) => {
    const checkout = origin.checkout(feature2, { branch: 'feature' })
    const { requests } = await detectInWorkflow(checkout, createPushEvent('feature', before, feature2), [], {
      base: before
    })
    expect(requests).toEqual([])
  })
})

describe('the base outside GitHub Actions', () => {
  const clone = origin.clone()
  const removeRemote = ({ git }: Checkout) => git('remote', 'remove', 'origin')
  test.each<[string, (checkout: Checkout) => unknown, string | RegExp, string?]>([
    ['is the first parent at the tip', () => 0, fork],
    ['is the first parent behind the tip', ({ git }) => git('reset', '--hard', fork), root],
    ['is the first parent if detached behind the tip', ({ git }) => git('checkout', fork), root],
    [
      'is the tip if HEAD is ahead of it',
      (checkout) => [checkout.commit({ a: '' }), checkout.commit({ b: '' })],
      mainTip
    ],
    ['is the merge base on another branch', ({ git }) => git('checkout', 'feature'), fork],
    ['is HEAD on a branch without commits', ({ git }) => git('checkout', '-b', 'new'), mainTip],
    ['is the first parent without a remote', removeRemote, fork],
    [
      'is the merge base with the local branch without a remote',
      (checkout) => [checkout.git('checkout', 'feature'), removeRemote(checkout)],
      fork
    ],
    [
      'is an error if detached without a remote',
      (checkout) => [checkout.git('checkout', feature2), removeRemote(checkout)],
      /no branch "origin\/main"/
    ],
    [
      'is an error if default_remote does not exist',
      ({ write }) => write(createGitConfigFile({ default_remote: 'up' })),
      /no branch "up\/main"/
    ],
    [
      'follows default_branch',
      ({ write }) => write(createGitConfigFile({ default_branch: 'feature' })),
      fork
    ],
    ["prefers a local branch to the remote's", ({ git }) => git('branch', 'feature', root), root, 'feature'],
    ['can be @{upstream}', (checkout) => checkout.commit({ a: '' }), mainTip, '@{upstream}'],
    ['cannot be last-success', () => 0, /only in a GitHub Actions workflow/, 'last-success']
  ])('%s', async (...[, prepare, expected, base]) => {
    const checkout = clone.copy()
    prepare(checkout)
    const detection = detectChangeSet(checkout, GIT_ENV, { base })
    if (expected instanceof RegExp) await expect(detection).rejects.toThrow(expected)
    else expect((await detection).sha).toBe(expected)
  })

  test('is fetched for a shallow clone of another branch', async () => {
    const checkout = origin.clone('--depth=1', '--branch=feature')
    expect((await detectChangeSet(checkout, GIT_ENV)).sha).toBe(fork)
  })

  test('comes from TM_ARG_GIT_CHANGE_BASE unless the base option is set', async () => {
    const env = { ...GIT_ENV, TM_ARG_GIT_CHANGE_BASE: 'HEAD~2' }
    const checkout = clone.copy()
    expect((await detectChangeSet(checkout, env)).sha).toBe(root)
    expect((await detectChangeSet(checkout, env, { base: 'HEAD' })).sha).toBe(mainTip)
  })
})
