// The properties of the workflows and examples that actionlint (scripts/lint-workflows.ts) does not check.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { parse } from 'yaml'
import { PROJECT } from '../support/bundle.js'

interface Step {
  uses?: string
  with?: Record<string, unknown>
  run?: string
}

interface Job extends Step {
  needs?: string | string[]
  if?: string
  steps?: Step[]
  strategy?: { matrix: string }
}

interface Workflow {
  on: { workflow_call: { inputs: Record<string, unknown> } }
  jobs: Record<string, Job>
}

const readText = (file: string) => fs.readFileSync(path.join(PROJECT, file), 'utf8')
const readWorkflow = (file: string): Workflow => parse(readText(file), { maxAliasCount: -1 })
const listSteps = ({ jobs }: Workflow) => Object.values(jobs).flatMap((job) => job.steps ?? [])

const NAMES = ['preview', 'deploy', 'drift']
const REUSABLE_FILES = NAMES.map((name) => `.github/workflows/${name}.yml`)
const EXAMPLE_FILES = fs
  .globSync('*.yml', { cwd: path.join(PROJECT, 'examples') })
  .map((name) => `examples/${name}`)
const [PREVIEW, DEPLOY, DRIFT] = REUSABLE_FILES.map(readWorkflow) as [Workflow, Workflow, Workflow]

describe.each([...REUSABLE_FILES, ...EXAMPLE_FILES])('%s', (file) => {
  const workflow = readWorkflow(file)

  test('expands no expression inside a script, and has no script of more than three lines', () => {
    const scripts = listSteps(workflow).flatMap(({ run }) => run ?? [])
    expect(
      scripts.filter((script) => script.includes('${{') || script.trim().split('\n').length > 3)
    ).toEqual([])
  })

  test('uploads only the stack list and redacted plans', () => {
    const uploadedPaths = listSteps(workflow).flatMap((step) =>
      step.uses?.includes('upload-artifact') ? [step.with?.path] : []
    )
    const safePaths = [
      '${{ steps.list.outputs.file }}',
      '${{ steps.redact.outputs.directory }}',
      '${{ runner.temp }}/reviewed'
    ]
    expect(safePaths).toEqual(expect.arrayContaining(uploadedPaths))
  })

  test('guards every matrix, because an empty one is an error', () => {
    expect(Object.values(workflow.jobs).filter((job) => job.strategy && !job.if)).toEqual([])
  })
})

test('the index of examples links to each of them', () => {
  expect(
    EXAMPLE_FILES.filter((file) => !readText('examples/README.md').includes(`](${path.basename(file)})`))
  ).toEqual([])
})

test('the three callers and the setup action have at most 80 lines', () => {
  const text = [...NAMES, 'setup-stacks/action'].map((name) => readText(`examples/${name}.yml`)).join('')
  expect(text.trimEnd().split('\n').length).toBeLessThanOrEqual(80)
})

test.each([
  ['preview.yml', PREVIEW],
  ['deploy.yml', DEPLOY]
])('the result job of %s always runs, after every other job', (_, { jobs: { result, ...otherJobs } }) => {
  expect(result).toMatchObject({ if: 'always()', needs: Object.keys(otherJobs) })
})

test.each([
  ['deploy.yml', DEPLOY],
  ['drift.yml', DRIFT]
])('%s declares and forwards its inputs as preview.yml defines them', (_, { on, jobs }) => {
  for (const [name, input] of Object.entries(on.workflow_call.inputs)) {
    if (name === 'destroy-environment') continue
    expect([input, jobs.preview?.with?.[name]]).toEqual([
      PREVIEW.on.workflow_call.inputs[name],
      `\${{ inputs.${name} }}`
    ])
  }
})

test('deploy.yml chains a job for every wave that preview.yml allows', () => {
  const waveJobs = Object.entries(DEPLOY.jobs).filter(([id]) => id.startsWith('wave-'))
  expect(listSteps(PREVIEW).flatMap((step) => step.with?.['max-waves'] ?? [])).toEqual([
    `\${{ inputs.changed && ${waveJobs.length} || '' }}`
  ])
  for (const [index, [, job]] of waveJobs.entries()) {
    const predecessor = index === 0 ? 'preview' : `wave-${index}`
    const wave = `fromJSON(needs.preview.outputs.waves)[${index}]`
    const needs = index === 0 ? 'preview' : ['preview', predecessor]
    expect(job).toMatchObject({
      needs,
      if: `\${{ !cancelled() && needs.${predecessor}.result == 'success' && ${wave} }}`,
      strategy: { matrix: `\${{ ${wave} }}` }
    })
  }
  expect(DEPLOY.jobs['approve-destroy']?.needs).toEqual(['preview', ...waveJobs.map(([id]) => id)])
})

test.each(['wave-1', 'destroy'])(
  'the job %s checks its commit, plans and verifies before it applies',
  (id) => {
    const ownSteps = DEPLOY.jobs[id]?.steps?.filter(({ uses }) => uses?.startsWith('$/plans/'))
    expect(ownSteps?.map((step) => step.with?.command ?? step.uses)).toEqual([
      '$/plans/guard',
      'plan',
      '$/plans/verify',
      'apply'
    ])
  }
)
