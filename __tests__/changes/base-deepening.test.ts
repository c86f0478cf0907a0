import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { detectChangeSet, detectInWorkflow, traceGitCommands } from '../support/detect.js'
import { NO_COMMIT, Origin, createPushEvent, createWorkflowEnv } from '../support/git.js'
import { createPullEvent, feature2, fork, mainTip, origin, testMerge } from './base-cases.js'

const createEmptyCommits = (count: number) => Array.from({ length: count }, () => ({}))

/** Returns the base of a push that creates the branch `work` at `head`. */
async function detectNewBranch(server: Origin, head: string, depth = 1) {
  const checkout = server.checkout(head, { branch: 'work', depth })
  const { sha } = await detectInWorkflow(checkout, createPushEvent('work', NO_COMMIT, head))
  return { sha, checkout }
}

describe('deepening a shallow clone', () => {
  test('continues past a common ancestor that is not the newest', async () => {
    const server = new Origin()
    const [older, newer] = server.commitChain('main', createEmptyCommits(2))
    const sideTip = server.commitChain('side', createEmptyCommits(50), [newer]).at(-1)!
    const head = server.commit('work', {}, [sideTip, older])
    expect((await detectNewBranch(server, head)).sha).toBe(newer)
  })

  test('never truncates the history that the checkout has', async () => {
    const server = new Origin()
    const mergeBase = server.commitChain('main', createEmptyCommits(100))[89]
    const { sha, checkout } = await detectNewBranch(server, server.commit('work', {}, [mergeBase]), 60)
    expect(sha).toBe(mergeBase)
    expect(Number(checkout.git('rev-list', '--count', 'HEAD'))).toBeGreaterThanOrEqual(60)
  })

  test('works below a commit that an earlier step created', async () => {
    const checkout = origin.checkout(feature2)
    checkout.commit({ formatted: '' })
    const { sha, paths } = await detectInWorkflow(checkout, createPullEvent())
    expect([sha, paths]).toEqual([fork, ['/first', '/formatted', '/second']])
  })

  test('fetches nothing if the checkout has the base', async () => {
    const checkout = origin.checkout(testMerge, { depth: 2 })
    const { env, listCommands } = traceGitCommands(createWorkflowEnv(checkout, createPullEvent()))
    expect((await detectChangeSet(checkout, env)).sha).toBe(mainTip)
    expect(listCommands()).not.toContain('fetch')
  })

  test('finds a merge base of the full history in random commit graphs', async () => {
    const step = fc.record({
      isOnMain: fc.boolean(),
      isMerge: fc.boolean(),
      length: fc.constantFrom(1, 5, 40)
    })
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), async (steps) => {
      const server = new Origin()
      const tips = { main: server.commit('main', {}), work: server.commit('work', {}) }
      for (const { isOnMain, isMerge, length } of steps) {
        const [branch, otherBranch] = isOnMain ? (['main', 'work'] as const) : (['work', 'main'] as const)
        const parents = isMerge ? [tips[branch], tips[otherBranch]] : undefined
        tips[branch] = server.commitChain(branch, createEmptyCommits(length), parents).at(-1)!
      }
      const { sha } = await detectNewBranch(server, tips.work)
      expect(server.git('merge-base', '--all', 'main', 'work').split('\n')).toContain(sha)
    })
    await fc.assert(property, { seed: 4, numRuns: 6 })
  })
})
