// Runs the reusable workflows under `act`, with real `tofu`, `terramate` and local state. All three must be on
// PATH. Linux only. Usage, from the repository's root, after a build: run-scenarios
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempDisposableSync, readFileSync, readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Files, writeFiles } from '../files.js'
import { ActRepository, type WorkflowRun } from './act-repository.js'

interface LocalState {
  readonly outputs: Record<string, { value: unknown } | undefined>
  readonly resources: readonly unknown[]
}

/** In a resource of every stack. No artifact, log or comment may contain it. */
const SECRET = 's3cret-value'
const ISOLATED_FLAG = '--isolated'

const ROOT_CONFIG = `terramate {
  config {
    experiments = ["outputs-sharing"]
    run {
      env {
        TF_VAR_secret = "${SECRET}"
      }
    }
  }
}
globals {
  environment = "production"
}
sharing_backend "tofu" {
  type     = terraform
  filename = "_sharing.tf"
  command  = ["tofu", "output", "-json"]
}
`

async function runScenarios(home: string, repository: ActRepository): Promise<void> {
  const getStateFile = (name: string): string => join(home, 'state', `${name}.tfstate`)
  const readState = (name: string): LocalState =>
    JSON.parse(readFileSync(getStateFile(name), 'utf8')) as LocalState
  const readOutput = (name: string): unknown => readState(name).outputs.value?.value
  const failureFlag = join(home, 'fail-apply')

  const createStack = (name: string, value: string, code = ''): Files => ({
    [`${name}/stack.tm.hcl`]: `stack {\n  id = "${name}"\n}\n`,
    [`${name}/main.tf`]: `terraform {
      backend "local" { path = "${getStateFile(name)}" }
    }
    variable "secret" {}
    resource "terraform_data" "${name}" { input = [${value}, var.secret] }
    output "value" { value = ${value} }
    ${code}\n`
  })
  const createApp = (code = ''): Files =>
    createStack(
      'app',
      'data.terraform_remote_state.network.outputs.value',
      `data "terraform_remote_state" "network" {
        backend = "local"
        config  = { path = "${getStateFile('network')}" }
      }
      ${code}`
    )
  const createMigration = (name: string): string => `resource "terraform_data" "${name}" {
    provisioner "local-exec" { command = "test ! -e ${failureFlag}" }
  }`

  function assertRun(
    title: string,
    run: WorkflowRun,
    conclusion: WorkflowRun['conclusion'],
    pattern = /^/
  ): void {
    if (run.conclusion !== conclusion || !pattern.test(run.log)) {
      console.error(run.log)
      assert.fail(`${title}: expected the conclusion ${conclusion} and a log that matches ${pattern}.`)
    }
    const artifacts = repository.getArtifactsDirectory(run)
    const files = readdirSync(artifacts, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile()
    )
    const published = [
      run.log,
      JSON.stringify(repository.comments),
      ...files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
    ]
    assert.ok(!published.join().includes(SECRET), `${title}: a plan value was published.`)
    console.log(`ok ${title}`)
  }

  let run = await repository.deployCommit({
    '.gitignore': '_sharing.tf\n',
    'terramate.tm.hcl': ROOT_CONFIG,
    ...createStack('network', '"v1"'),
    ...createApp(),
    ...createStack('dns', 'var.address'),
    'dns/input.tm.hcl': `input "address" {
      backend       = "tofu"
      from_stack_id = "network"
      value         = outputs.value.value
      mock          = "mock"
    }\n`
  })
  assertRun('a first deploy applies consumers after their new producer', run, 'success', /wave 2 apply app/)
  assert.deepEqual(['network', 'app', 'dns'].map(readOutput), ['v1', 'v1', 'v1'])

  run = await repository.previewPullRequest({ ...createStack('network', '"v2"'), dns: null })
  assertRun(
    'a preview plans consumers and the destruction of a deleted stack',
    run,
    'success',
    /plan destroy dns/
  )
  assert.match(repository.comments[0]?.body ?? '', /\/dns.*Delete[^]*\/app/)
  run = await repository.previewPullRequest({ 'notes.md': '' })
  assertRun('a preview without changes passes, and updates the comment', run, 'success', /0 of 0 stacks/)
  assert.equal(repository.comments.length, 1)
  assert.doesNotMatch(repository.comments[0]?.body ?? '', /dns/)

  run = await repository.deployCommit(createStack('network', '"v2"'))
  assertRun('a changed output reaches its consumers', run, 'success')
  assert.deepEqual(['network', 'app', 'dns'].map(readOutput), ['v2', 'v2', 'v2'])

  writeFiles(home, { [failureFlag]: '' })
  const failedRun = await repository.deployCommit(
    createStack('network', '"v3"', createMigration('migration'))
  )
  assertRun('a failed apply stops the later waves', failedRun, 'failure', /local-exec provisioner error/)
  assert.equal(readOutput('app'), 'v2')
  writeFiles(home, { [failureFlag]: null })
  await repository.rerunFailedJobs(failedRun)
  assertRun('a re-run completes a partial apply', failedRun, 'success')
  assert.deepEqual(['network', 'app', 'dns'].map(readOutput), ['v3', 'v3', 'v3'])

  run = await repository.deployCommit({ dns: null })
  assertRun('a deleted stack is not destroyed without an approval', run, 'failure', /No reviewer approved/)
  await repository.rerunFailedJobs(failedRun)
  assertRun('a re-run of an older commit is rejected', failedRun, 'failure', /newer commit/)
  assert.equal(readState('dns').resources.length, 1)

  repository.approvedEnvironments = ['destroy']
  run = await repository.deployCommit({ app: null }, createApp())
  assertRun('an approval destroys only the stacks that are still deleted', run, 'success', /destroy dns/)
  assert.deepEqual([readState('dns').resources.length, readOutput('app')], [0, 'v3'])

  assertRun('a drift check passes when the state matches', await repository.checkDrift(), 'success')
  writeFiles(home, { [getStateFile('app')]: null })
  assertRun(
    'a drift check fails when it does not',
    await repository.checkDrift(),
    'failure',
    /differs from the code/
  )
  assert.ok(!existsSync(getStateFile('app')), 'A drift check applied a plan.')
}

if (process.argv.includes(ISOLATED_FLAG)) {
  using home = mkdtempDisposableSync(join(tmpdir(), 'workflows-'))
  const repository = new ActRepository(home.path)
  try {
    await repository.start()
    await runScenarios(home.path, repository)
  } finally {
    repository.stop()
  }
} else {
  // At every start, act opens a socket toward a public address. A network namespace leaves it only loopback.
  const namespaces = process.getuid?.() === 0 ? '-n' : '-rn'
  const command = [process.execPath, import.meta.filename, ISOLATED_FLAG]
  const { status, error } = spawnSync(
    'unshare',
    [namespaces, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command],
    {
      stdio: 'inherit'
    }
  )
  if (error) throw error
  process.exitCode = status ?? 1
}
