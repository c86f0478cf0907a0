// One history, and a runner for tables of the base that an event and a `base` option select in it.
import { expect, test } from '@jest/globals'
import { getOrInsertComputed } from '../../src/common/cache.js'
import { detectInWorkflow, readCheckoutState } from '../support/detect.js'
import { createBlock } from '../support/files.js'
import {
  type Checkout,
  NO_COMMIT,
  Origin,
  type WorkflowEvent,
  createPullRequestEvent
} from '../support/git.js'

// root - fork - mainTip                   main; the `merged/*` branches continue it
//          \       \
//           \       testMerge             refs/pull/1/merge
//            \     /
//   feature1 - feature2                   feature
export const origin = new Origin()
export const [root, fork, mainTip] = origin.commitChain('main', [{ root: '' }, { fork: '' }, { tip: '' }])
export const [feature1, feature2] = origin.commitChain('feature', [{ first: '' }, { second: '' }], [fork])
export const testMerge = origin.commit('refs/pull/1/merge', { first: '', second: '' }, [mainTip, feature2])
export const squashCommit = origin.commit('merged/squash', { first: '', second: '' }, [mainTip])
export const [, rebasedTip] = origin.commitChain('merged/rebase', [{ first: '' }, { second: '' }], [mainTip])
export const afterMerge = origin.commit('merged/merge', { later: '' }, [testMerge])
export const updatedFeature = origin.commit('updated', { tip: '' }, [feature2, mainTip])
export const orphanCommit = origin.commit('orphan', { orphan: '' }, [])
origin.git('branch', 'fresh', fork)
origin.git('tag', '-a', '-m', 'Release', 'v1', fork)
origin.git('tag', 'main', root)

export const createPullEvent = (fields = {}, into = 'main') =>
  createPullRequestEvent({ base: fork, head: feature2, sha: testMerge, into }, fields)

export const createEvent = (name: string, branch: string, sha: string, payload = {}) => ({
  name,
  ref: `refs/heads/${branch}`,
  sha,
  payload
})

export const TAG_PUSH_EVENT = { name: 'push', ref: 'refs/tags/v1', sha: fork, payload: { before: NO_COMMIT } }

export const createGitConfigFile = (attributes: Record<string, string>) => ({
  'terramate.tm.hcl': createBlock('terramate', {}, createBlock('config', {}, createBlock('git', attributes)))
})

interface CaseOptions {
  /** HEAD, if it is not the event's commit. */
  head?: string
  base?: string
  runs?: Record<string, unknown>[]
  warning?: RegExp
  /** Repeats the case on a full clone. */
  fullClone?: true
}

/** `expected` is the base, null if every stack is selected, or an error. */
type BaseCase = [title: string, event: WorkflowEvent, expected: string | null | RegExp, options?: CaseOptions]

const checkouts = new Map<string, Checkout>()

async function runCase([, event, expected, { head, base, runs, warning } = {}]: BaseCase, depth: number) {
  const branch = head ? '' : (/^refs\/heads\/(.*)/.exec(event.ref)?.[1] ?? '')
  const headSha = head ?? event.sha
  const checkout = getOrInsertComputed(checkouts, `${headSha} ${branch} ${depth}`, () =>
    origin.checkout(headSha, { branch, depth })
  ).copy()
  const initialState = readCheckoutState(checkout)
  const detection = detectInWorkflow(checkout, event, runs, { base })
  if (expected instanceof RegExp) return expect(detection).rejects.toThrow(expected)
  const { sha, warnings } = await detection
  expect(sha ?? null).toBe(expected)
  expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : [])
  expect(readCheckoutState(checkout)).toEqual(initialState)
  if (depth === 0) expect(checkout.git('rev-parse', '--is-shallow-repository')).toBe('false')
}

export const testBaseCases = (cases: BaseCase[]) =>
  test.each(cases)('%s', async (...baseCase) => {
    await runCase(baseCase, 1)
    if (baseCase[3]?.fullClone) await runCase(baseCase, 0)
  })
