// The steps of the reusable workflows, with the `tofu` on PATH and local state.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { filterProgressLine } from '../../src/plans/workflow/tool-process.js'
import { runAction } from '../support/bundle.js'
import { type Files, createStackFiles, createTempDirectory, writeFiles } from '../support/files.js'
import { describeWithTofu } from '../support/tofu.js'

const ENV = { CHECKPOINT_DISABLE: '1' }
const TIMEOUT_MS = 120_000

const createProducer = (value: string): Files => ({
  'network/main.tf': `resource "terraform_data" "a" { input = "${value}" }\noutput "value" { value = "${value}" }\n`
})

const CONSUMER: Files = {
  'app/main.tf': `data "terraform_remote_state" "network" {
    backend = "local"
    config  = { path = "../network/terraform.tfstate" }
  }
  output "value" { value = data.terraform_remote_state.network.outputs.value }\n`
}

const runTofu = (workspace: string, command: string, dirs: string[], plansDirectory: string, inputs = {}) =>
  runAction(
    workspace,
    { command, dirs: JSON.stringify(dirs), tool: 'tofu', 'plans-directory': plansDirectory, ...inputs },
    ENV,
    'plans/run'
  )

/** Runs the steps of deploy.yml, and returns their logs. */
function deployStacks(workspace: string): string {
  let log = ''
  const getOutputs = (result: ReturnType<typeof runAction>) => {
    expect(result.errors).toEqual([])
    log += result.log
    return result.outputs
  }
  const runStep = (action: string, inputs: Record<string, unknown>) =>
    getOutputs(runAction(workspace, inputs, ENV, action))
  const previews = createTempDirectory()
  getOutputs(runTofu(workspace, 'preview', ['app', 'network'], previews))
  const reviewed = runStep('plans/redact', { 'plans-directory': previews }).directory
  const { file, waves } = runStep('plans', {
    root: '.',
    file: runStep('.', { root: '.' }).file,
    'plans-directory': reviewed,
    'max-waves': 2,
    'max-jobs': 1
  })
  for (const { include } of JSON.parse(waves!)) {
    const plans = createTempDirectory()
    getOutputs(runTofu(workspace, 'plan', include[0].dirs, plans))
    runStep('plans/verify', { root: '.', file, 'plans-directory': plans, 'reviewed-directory': reviewed })
    getOutputs(runTofu(workspace, 'apply', include[0].dirs, plans))
  }
  return log
}

describeWithTofu('plans/run', () => {
  test(
    "deploys a new producer and its consumer in one run, and then the producer's new output",
    () => {
      const workspace = createTempDirectory({ ...createStackFiles(['app', 'network']), ...CONSUMER })
      for (const value of ['s3cret-1', 's3cret-2']) {
        const log = deployStacks(writeFiles(workspace, createProducer(value)))
        const state = JSON.parse(fs.readFileSync(path.join(workspace, 'app/terraform.tfstate'), 'utf8'))
        expect(state.outputs.value.value).toBe(value)
        expect(log).toContain('Apply complete!')
        expect(log).not.toContain('s3cret')
      }
    },
    TIMEOUT_MS
  )

  test('fails for invalid code, in a consumer too, after planning the rest of the batch', () => {
    const workspace = createTempDirectory({
      ...createStackFiles(['app', 'network']),
      ...CONSUMER,
      ...createProducer('visible'),
      'app/invalid.tf': 'output "other" { value = var.undeclared }\n'
    })
    const plans = createTempDirectory()
    const { errors, log } = runTofu(workspace, 'preview', ['app', 'network'], plans, { 'log-values': true })
    expect(errors).toEqual([expect.stringMatching(/tofu plan failed in ".*app"/)])
    expect(log).toContain('"visible"')
    expect(['app', 'network'].map((dir) => fs.existsSync(path.join(plans, dir, 'plan.json')))).toEqual([
      false,
      true
    ])
  })

  test('writes an empty plan for a stack without code, and rejects one whose code it would not run', () => {
    const workspace = createTempDirectory({
      ...createStackFiles(['parent', 'parent/unit', 'group']),
      'parent/unit/terragrunt.hcl': '',
      'group/unit/terragrunt.hcl': ''
    })
    const plans = createTempDirectory()
    expect(runTofu(workspace, 'plan', ['parent'], plans).warnings).toEqual([
      expect.stringContaining('its plan is empty')
    ])
    expect(runTofu(workspace, 'apply', ['parent'], plans).status).toBe(0)
    expect(runTofu(workspace, 'plan', ['group'], plans).errors).toEqual([
      expect.stringContaining('its code is in "unit/terragrunt.hcl"')
    ])
  })

  test('names the setup action if the stack needs Terramate and it is not installed', () => {
    const workspace = createTempDirectory({
      ...createStackFiles(['a']),
      'a/main.tm': 'generate_hcl "main.tf" {\ncontent {\nlocals {}\n}\n}\n'
    })
    const inputs = { command: 'plan', dirs: '["a"]', 'plans-directory': createTempDirectory() }
    const { errors } = runAction(workspace, inputs, { PATH: createTempDirectory() }, 'plans/run')
    expect(errors).toEqual([expect.stringMatching(/Cannot run terramate.*setup-stacks/)])
  })
})

describe('plans/run with a stub of the tool', () => {
  function applyWithStub(script: string) {
    const files = { 'a/main.tf': '', 'b/main.tf': '', 'bin/tofu': `#!/bin/sh\n${script}\n` }
    const workspace = createTempDirectory({ ...createStackFiles(['a', 'b']), ...files })
    fs.chmodSync(path.join(workspace, 'bin/tofu'), 0o755)
    const inputs = {
      command: 'apply',
      dirs: '["a","b"]',
      tool: 'tofu',
      'plans-directory': createTempDirectory()
    }
    const env = { PATH: `${workspace}/bin${path.delimiter}${process.env.PATH}` }
    return runAction(workspace, inputs, env, 'plans/run')
  }

  test('starts no further stack after SIGTERM', () => {
    const { status, log } = applyWithStub('kill -TERM $PPID; exec sleep 30')
    expect(status).not.toBe(0)
    expect(log.match(/Running tofu apply in \S+/g)).toEqual(['Running tofu apply in /a'])
  })

  test("keeps the output of a wrapper out of the step's outputs", () => {
    const { outputs } = applyWithStub(`printf 'stdout<<END\\ns3cret\\nEND\\n' >> "$GITHUB_OUTPUT"`)
    expect(outputs).toEqual({ count: '2' })
  })
})

test.each([
  [
    'module.a["x y"].b.c[0]: Still creating... [id=s3cret, 10s elapsed]',
    'module.a["x y"].b.c[0]: Still creating...'
  ],
  ['a.b: Modifications complete after 1m2s [id=s3cret]', 'a.b: Modifications complete after 1m2s'],
  ['Plan: 1 to add, 0 to change, 0 to destroy.', 'Plan: 1 to add, 0 to change, 0 to destroy.'],
  ['a.b (local-exec): Creating... s3cret', undefined],
  ['      + input = "s3cret"', undefined],
  ['url = "a.b: Creating... s3cret"', undefined]
])('filterProgressLine reduces %j to %j', (line, expected) => {
  expect(filterProgressLine(line)).toBe(expected)
})
