import { execFileSync } from 'node:child_process'
import { describe, expect, test } from '@jest/globals'
import { listPlannedChanges } from '../../src/plans/planned-changes.js'
import { redactPlan } from '../../src/plans/redact.js'
import { listUnreviewedChanges } from '../../src/plans/verify.js'
import type { PlannedChanges } from '../../src/tfjson/index.js'
import { runAction, runCli } from '../support/bundle.js'
import { type Files, createTempDirectory } from '../support/files.js'
import { GIT_ENV } from '../support/git.js'
import { readFixture } from '../tfjson/fixtures.js'
import { createResourceChange, createStackList } from './support.js'

const CONTEXT = { displayName: 'The plan', hint: '' }
const REPLACE = ['delete', 'create']

const planResource = (...args: Parameters<typeof createResourceChange>): PlannedChanges => ({
  resource_changes: [createResourceChange(...args)]
})
const planUpdate = (after: object) => planResource(['update'], {}, { after })
const planOutput = (action: string): PlannedChanges => ({ output_changes: { url: { actions: [action] } } })
const TAINTED = planResource(
  REPLACE,
  { action_reason: 'replace_because_tainted' },
  { after_unknown: { id: true } }
)

function compareWithRedacted(reviewed: PlannedChanges, plan: PlannedChanges, isStale: boolean) {
  const reviewedChanges = listPlannedChanges(redactPlan(reviewed, CONTEXT), CONTEXT)
  return listUnreviewedChanges(listPlannedChanges(plan, CONTEXT), reviewedChanges, isStale)
}

describe('listUnreviewedChanges', () => {
  test.each<[string, PlannedChanges, PlannedChanges]>([
    ['an applied plan', planResource(['delete']), {}],
    ['other values for a subset of the attributes', planUpdate({ a: 1, b: 1 }), planUpdate({ a: 2 })],
    ['new drift', {}, { resource_drift: [createResourceChange(['update'])] }],
    ['the tainted object of a failed creation', planResource(['create']), TAINTED],
    ['the creation that completes a replacement', planResource(REPLACE), planResource(['create'])],
    [
      'the deposed object of a replacement',
      planResource(['create', 'delete']),
      planResource(['delete'], { deposed: '1a' })
    ],
    ['an update of an output that a partial apply created', planOutput('create'), planOutput('update')]
  ])('accepts %s', (_, reviewed, plan) => {
    expect(compareWithRedacted(reviewed, plan, false)).toEqual([])
  })

  test.each<[string, PlannedChanges, PlannedChanges, boolean]>([
    ['create a.b', {}, planResource(['create']), false],
    ['create a.b', planResource(['create'], { address: 'a.c' }), planResource(['create']), false],
    ['update a.b (b)', planUpdate({ a: 1 }), planUpdate({ a: 1, b: 1 }), false],
    ['replace a.b (b)', planResource(REPLACE), planResource(REPLACE, {}, { after: { b: 1 } }), false],
    ['import a.b', {}, planResource(['no-op'], {}, { importing: { id: 'x' } }), false],
    [
      'move a.y to a.b',
      planResource(['no-op'], { previous_address: 'a.x' }),
      planResource(['no-op'], { previous_address: 'a.y' }),
      false
    ],
    ['invoke action.a.b', {}, { action_invocations: [{ address: 'action.a.b' }] }, false],
    ['remove output url', planOutput('update'), planOutput('delete'), false],
    ['replace a.b', planResource(['create']), planResource(REPLACE), true],
    ['replace a.b', planUpdate({ a: 1 }), TAINTED, true],
    ['delete a.b', planResource(REPLACE), planResource(['delete']), true],
    ['delete a.b', planResource(['delete'], { deposed: '1a' }), planResource(['delete']), true],
    ['replace a.b', {}, TAINTED, true],
    [
      'replace a.b (b)',
      TAINTED,
      planResource(REPLACE, { action_reason: 'replace_because_tainted' }, { after: { b: 1 } }),
      false
    ],
    ['delete a.b (deposed)', planResource(REPLACE), planResource(['delete'], { deposed: '1a' }), true],
    ['create a.b', planResource(['create', 'delete']), planResource(['create']), false],
    ['forget a.b', {}, planResource(['forget']), true]
  ])('reports "%s" (case %#)', (description, reviewed, plan, countsWhenStale) => {
    expect(compareWithRedacted(reviewed, plan, false)).toEqual([description])
    expect(compareWithRedacted(reviewed, plan, true)).toEqual(countsWhenStale ? [description] : [])
  })
})

describe('plans/verify', () => {
  const CREATE = readFixture('create.json')
  const ALL_ACTIONS_PLAN = readFixture('everything.json')
  const INPUTS = { file: 'list.json', root: '.', 'reviewed-directory': 'reviewed' }

  const createWorkspace = (files: Files, stale = false) =>
    createTempDirectory({ 'list.json': createStackList(['a', 'b'], { plan: { stale } }), ...files })
  const verifyFiles = (files: Files, inputs = {}, stale = false) =>
    runAction(createWorkspace(files, stale), { ...INPUTS, ...inputs }, {}, 'plans/verify')

  test('verifies only the plans that exist, including that of a deleted stack', () => {
    const files = {
      'a/plan.json': CREATE,
      'old/plan.json': CREATE,
      'reviewed/a/plan.json': ALL_ACTIONS_PLAN,
      'reviewed/old/plan.json': CREATE
    }
    expect(verifyFiles(files).outputs).toEqual({ count: '2' })
  })

  test('finds the stale flag through root', () => {
    expect(verifyFiles({ 'infra/a/plan.json': CREATE }, { root: 'infra' }, true).outputs).toEqual({
      count: '1'
    })
  })

  test.each<[string, Files, object, RegExp]>([
    [
      'an unreviewed change',
      { 'a/plan.json': ALL_ACTIONS_PLAN, 'reviewed/a/plan.json': CREATE },
      {},
      /"\/a".*unreviewed changes.*replace terraform_data\.swapped/
    ],
    [
      'a plan of an unlisted stack',
      { 'c/plan.json': CREATE },
      {},
      /no reviewed plan.*create terraform_data\.new/
    ],
    ['an errored plan', { 'a/plan.json': readFixture('errored.json') }, {}, /errored plan/],
    ['no plan', { 'reviewed/a/plan.json': CREATE }, {}, /Found no "plan\.json" to verify/],
    ["the list action's file", { 'list.json': createStackList(['a']) }, {}, /has no status\.plan/],
    [
      'one directory for both',
      { 'a/plan.json': CREATE },
      { 'reviewed-directory': '.' },
      /other than plans-directory/
    ]
  ])('fails for %s', (_, files, inputs, expected) => {
    const { status, errors, log } = verifyFiles(files, inputs)
    expect([status, errors]).toEqual([1, [expect.stringMatching(expected)]])
    expect(log).not.toContain('s3cret')
  })

  test('rejects a reviewed plan that is committed to git', () => {
    const workspace = createWorkspace({ 'a/plan.json': CREATE, 'reviewed/a/plan.json': CREATE })
    execFileSync('git', ['init', '-q'], { cwd: workspace, env: GIT_ENV })
    execFileSync('git', ['add', 'reviewed'], { cwd: workspace, env: GIT_ENV })
    const { errors } = runAction(workspace, INPUTS, {}, 'plans/verify')
    expect(errors).toEqual([expect.stringMatching(/reviewed\/a\/plan\.json" is committed to git/)])
  })

  test('is also a CLI command', () => {
    const args = [
      'plans',
      'verify',
      ...Object.entries(INPUTS).flatMap(([name, value]) => [`--${name}`, value])
    ]
    const runCommand = (plan: string) =>
      runCli(createWorkspace({ 'a/plan.json': plan, 'reviewed/a/plan.json': CREATE }), args)
    expect(runCommand(CREATE)).toMatchObject({ status: 0, stdout: '', stderr: '' })
    expect(runCommand(ALL_ACTIONS_PLAN)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('delete terraform_data.keyed')
    })
  })
})
