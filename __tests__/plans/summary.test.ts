import { describe, expect, test } from '@jest/globals'
import { MAX_SUMMARY_BYTES } from '../../src/output/summary/markdown.js'
import { renderPlanSummary } from '../../src/output/summary/plans.js'
import type { PlanAnalysis } from '../../src/plans/analyze.js'
import { summarizePlan } from '../../src/plans/plan-summary.js'
import { listChangedAttributes } from '../../src/plans/planned-changes.js'
import type { Stack } from '../../src/project/model.js'
import type { Change } from '../../src/tfjson/index.js'
import { readFixture } from '../tfjson/fixtures.js'
import { analyzeFiles, createPlan, createResourceChange, createStackList } from './support.js'

const COMMENT_BYTES = 55_000

const toPlainText = (markdown: string) =>
  markdown.replace(/<\/?code>/g, '').replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))

function createAnalysis(
  stackCount: number,
  name: string,
  getActions: (index: number) => string[]
): PlanAnalysis {
  const summarizeActions = (actions: string[]) => {
    const change = createResourceChange(actions, { address: name }, { after: { [name]: 1 } })
    return summarizePlan({ resource_changes: Array(3).fill(change) }, { displayName: '', hint: '' }, 10)
  }
  const plans = Array.from({ length: stackCount }, (_, index) => {
    const stack = { path: `/${name}${index}` } as Stack
    const actions = getActions(index)
    const flags = { needsApply: actions[0] !== 'no-op', staleFrom: undefined, isMissing: false }
    return {
      ...summarizeActions(actions),
      ...flags,
      stack,
      path: stack.path,
      dir: '',
      reasons: [{ message: name, type: 'config', file: null }]
    }
  })
  return { plans, failures: [], unlistedStaleStacks: [] }
}

describe('renderPlanSummary', () => {
  test('gives the totals, then destructive changes, then reasons, addresses and attribute names', async () => {
    const { renderSummary } = await analyzeFiles(
      { a: readFixture('outputs.json'), b: readFixture('unchanged.json'), z: readFixture('everything.json') },
      {
        'list.json': createStackList(['a', 'b', 'z'], {
          change_reasons: [{ message: 'edited <b>@team', type: 'config' }, 'invalid']
        })
      }
    )
    const text = toPlainText(renderSummary())
    expect(text.match(/^#.*/gm)).toEqual([
      '## Plans: 2 of 3 stacks to apply',
      '### ⚠️ Destructive changes: 3 resources in 1 stack',
      '### Stacks',
      '### Changes',
      '### No changes: 1 stack'
    ])
    expect(text).toContain(
      '**1 to delete**, **2 to replace**, 1 to forget, 1 to update, 1 to create, 1 to import, 1 to move, 1 output change.'
    )
    expect(text).toContain('| /z | Delete | terraform_data.keyed["a|b <i>"] | key no longer in for_each |')
    expect(text).toContain('| /z | Replace | terraform_data.swapped | forced by triggers_replace |')
    expect(text).toContain('| /a | 1 output change | edited <b>@team |')
    expect(text).toContain('- Update terraform_data.edited: input, output')
    expect(text).toMatch(/Move terraform_data\.old_name to terraform_data\.new_name[^]*Output url/)
    expect(text).not.toContain('Showing')
    expect(renderSummary()).not.toMatch(/<i>|<b>|@team|a\|b/)
  })

  test('contains no value, nested key, import id, check message or unknown reason', async () => {
    const unusualPlan = createPlan({
      resource_changes: [
        createResourceChange(['delete'], { action_reason: 's3cret' }),
        createResourceChange(
          ['delete', 'create'],
          {},
          { after: { tags: { s3cret: 1 } }, replace_paths: [['tags', 's3cret']] }
        )
      ],
      deferred_changes: [{ reason: 's3cret' }]
    })
    const { renderSummary, getStacks, getRows, warnings } = await analyzeFiles({
      a: readFixture('secrets.json'),
      b: readFixture('everything.json'),
      c: unusualPlan
    })
    expect(JSON.stringify([renderSummary(), getStacks(), getRows(), warnings])).not.toMatch(
      /s3cret|9007199254/
    )
  })

  test('names an attribute whose numbers differ only beyond the precision of a double', async () => {
    const change = createResourceChange(
      ['update'],
      {},
      { before: { size: 'OLD', same: 'OLD' }, after: { size: 'NEW', same: 'OLD' } }
    )
    const plan = createPlan({ resource_changes: [change] })
      .replaceAll('"OLD"', '9007199254740992')
      .replace('"NEW"', '9007199254740993')
    expect(toPlainText((await analyzeFiles({ a: plan })).renderSummary())).toContain('- Update a.b: size\n')
  })

  test("shows every stack's destructive changes beside a large teardown", async () => {
    const teardown = Array.from({ length: 3000 }, (_, index) =>
      createResourceChange(['delete'], { address: `a.b${index}` })
    )
    const { renderSummary } = await analyzeFiles({
      a: createPlan({ resource_changes: teardown }),
      b: readFixture('everything.json')
    })
    expect(toPlainText(renderSummary(5000))).toMatch(
      /changes: 3003 resources[^#]*\| \/b \| Replace[^#]*Showing \d+ of 3003/
    )
  })

  test('drops every other detail before a destructive change', () => {
    const analysis = createAnalysis(1000, 'stacks/app', (index) => [index % 7 === 0 ? 'delete' : 'update'])
    const [header, destructiveSection, ...otherSections] = renderPlanSummary(analysis, COMMENT_BYTES).split(
      '\n### '
    )
    expect(header).toContain('**429 to delete**, 2571 to update')
    expect(destructiveSection?.match(/\| Delete \|/g)).toHaveLength(429)
    expect(otherSections.map((section) => section.includes('Showing'))).toEqual([true, true])
  })

  describe.each([COMMENT_BYTES, MAX_SUMMARY_BYTES])('with a limit of %d bytes', (maxBytes) => {
    test.each([
      ['ordinary names', 'stacks/app'],
      ['long names that need escaping', '_'.repeat(500)]
    ])('fits 3,000 stacks with %s, and states each omission', (_, name) => {
      const { plans } = createAnalysis(3000, name, (index) => [['delete', 'update', 'no-op'][index % 3]!])
      const failures = plans.map(({ path }, index) => ({ path, summary: name, hint: `${name}${index}` }))
      const summary = renderPlanSummary(
        { plans, failures, unlistedStaleStacks: plans.map(({ stack }) => stack!) },
        maxBytes,
        name
      )
      expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(maxBytes)
      const sections = summary.split('\n### ').slice(1)
      expect(sections.length).toBe(6)
      expect(sections.filter((section) => !section.includes('Showing'))).toHaveLength(
        maxBytes > COMMENT_BYTES && name.length < 20 ? 1 : 0
      )
    })
  })
})

test.each<[string, Omit<Change, 'actions'>, string[]]>([
  ['a nested value', { before: { a: { x: 1 }, b: [1] }, after: { a: { x: 2 }, b: [1] } }, ['a']],
  ['an added and a removed attribute', { before: { b: 1 }, after: { a: 1 } }, ['a', 'b']],
  [
    'nothing for null against absent, or for reordered keys',
    { before: { a: null, b: { x: 1, y: 2 } }, after: { b: { y: 2, x: 1 } } },
    []
  ],
  [
    'an unknown value, but not an empty mark tree',
    { after_unknown: { a: [{ x: true }], b: [{}], c: false } },
    ['a']
  ],
  [
    'a change of sensitivity alone',
    {
      before: { a: 1, b: [] },
      after: { a: 1, b: [] },
      before_sensitive: {},
      after_sensitive: { a: true, b: [] }
    },
    ['a']
  ]
])('listChangedAttributes reports %s', (_, change, expected) => {
  expect(listChangedAttributes({ actions: ['update'], ...change })).toEqual(expected)
})
