// A git repository whose callers of the reusable workflows run under `act`, with a mock GitHub API.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readFileSync } from 'node:fs'
import { type Server, createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { parse, stringify } from 'yaml'
import { type Files, writeFiles } from '../files.js'

export interface WorkflowRun {
  readonly id: number
  readonly sha: string
  readonly caller: string
  readonly event: string
  attempt: number
  conclusion: 'success' | 'failure' | null
  updatedAt: string
  /** The output of the latest attempt. */
  log: string
}

interface Workflow {
  jobs: Record<string, object>
}

const REPOSITORY = 'acme/infra'
const OUR_ACTIONS = 'acme/terramate-list-action'
const PREVIEW_OUTPUTS = ['waves', 'deletions']

const createShellAction = (inputs: string[], script: string): string =>
  stringify({
    name: 'Stub',
    description: 'Stub',
    inputs: Object.fromEntries(inputs.map((name) => [name, { description: name, default: '' }])),
    runs: {
      using: 'composite',
      steps: [
        {
          shell: 'bash',
          env: Object.fromEntries(
            inputs.map((name) => [`STUB_${name.toUpperCase()}`, `\${{ inputs.${name} }}`])
          ),
          run: script
        }
      ]
    }
  })

/** act cannot download actions offline, and its artifact server rejects the current toolkit. */
const STUB_ACTIONS: Readonly<Record<string, string>> = {
  'actions/checkout@v7': createShellAction(
    ['ref', 'path'],
    `git init -q "\${STUB_PATH:-.}" && cd "\${STUB_PATH:-.}"
     git remote add origin "$GITHUB_SERVER_URL/${REPOSITORY}"
     git fetch -q --depth 1 origin "\${STUB_REF:-$RUN_SHA}" && git checkout -q FETCH_HEAD`
  ),
  'actions/upload-artifact@v7': createShellAction(
    ['name', 'path'],
    `rm -rf "\${ARTIFACTS:?}/$STUB_NAME" && mkdir -p "$ARTIFACTS/$STUB_NAME"
     if [ -d "$STUB_PATH" ]; then STUB_PATH="$STUB_PATH/."; fi
     cp -r "$STUB_PATH" "$ARTIFACTS/$STUB_NAME"`
  ),
  'actions/download-artifact@v8': createShellAction(
    ['name', 'pattern', 'path'],
    `shopt -s nullglob
     for artifact in "$ARTIFACTS"/$STUB_NAME$STUB_PATTERN; do mkdir -p "$STUB_PATH" && cp -r "$artifact/." "$STUB_PATH"; done`
  )
}

/** act does not resolve `$/`. */
const readReusableWorkflow = (name: string): string =>
  readFileSync(`.github/workflows/${name}.yml`, 'utf8').replace(
    /uses: \$\/(\S+)/g,
    `uses: ${OUR_ACTIONS}/$1@local`
  )

export class ActRepository {
  readonly comments: { id: number; body: string; user: object }[] = []
  /** The environments that a reviewer approves in every run. */
  approvedEnvironments: string[] = []
  readonly directory: string
  private readonly home: string
  private readonly runs: WorkflowRun[] = []
  private readonly payloads = new Map<WorkflowRun, { ref: string; payload: object }>()
  private pullRequestHead = ''
  private readonly server: Server = createServer((request, response) => {
    void text(request).then((body) => {
      const responseBody = this.handleRequest(
        request.method,
        new URL(request.url ?? '', 'http://127.0.0.1'),
        body
      )
      response.writeHead(responseBody ? 200 : 404, { 'content-type': 'application/json' })
      response.end(JSON.stringify(responseBody ?? { message: 'Not Found' }))
    })
  })

  constructor(home: string) {
    this.home = home
    this.directory = join(home, 'server', REPOSITORY)
  }

  /** Installs the examples' callers, with local reusable workflows and with their optional `environment`. */
  async start(): Promise<void> {
    mkdirSync(this.directory, { recursive: true })
    this.runGit('init', '-q', '-b', 'main')
    this.runGit('config', 'uploadpack.allowAnySHA1InWant', 'true')
    this.runGit('config', 'uploadpack.allowFilter', 'true')
    for (const path of ['list', 'plans', 'dist'])
      cpSync(resolve(path), join(this.home, 'ours', path), { recursive: true })
    for (const [name, manifest] of Object.entries(STUB_ACTIONS))
      writeFiles(this.home, { [`stubs/${name}/action.yml`]: manifest })
    writeFiles(this.home, {
      terramaterc:
        'disable_checkpoint = true\ndisable_checkpoint_signature = true\ndisable_telemetry = true\n'
    })
    for (const name of ['preview', 'deploy', 'drift']) {
      const caller = readFileSync(`examples/${name}.yml`, 'utf8')
        .replace(/OWNER\/[\w-]+(\S+)@v2/, '.$1')
        .replace('# environment:', 'environment:')
      writeFiles(this.directory, { [`.github/workflows/${name}-caller.yml`]: caller })
    }
    writeFiles(this.directory, {
      '.git/info/exclude': '/.github/workflows\n',
      '.github/workflows/preview.yml': readReusableWorkflow('preview'),
      '.github/workflows/drift.yml': readReusableWorkflow('drift'),
      '.github/actions/setup-stacks/action.yml': createShellAction(
        ['mode', 'environment', 'credentials'],
        'echo "Logged in as $STUB_ENVIRONMENT-$STUB_MODE"'
      )
    })
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
  }

  stop(): void {
    this.server.close()
  }

  runGit(...args: string[]): string {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
    return execFileSync('git', [...identity, ...args], { cwd: this.directory, encoding: 'utf8' }).trim()
  }

  commitFiles(files: Files): string {
    writeFiles(this.directory, files)
    this.runGit('add', '--all')
    this.runGit('commit', '-q', '--allow-empty', '-m', 'Edit')
    return this.runGit('rev-parse', 'HEAD')
  }

  /** Commits `files` to main, and runs the deploy caller. `tipFiles` is a later push whose run has not started. */
  async deployCommit(files: Files, tipFiles?: Files): Promise<WorkflowRun> {
    const before = this.runs.length > 0 ? this.runGit('rev-parse', 'HEAD') : '0'.repeat(40)
    const after = this.commitFiles(files)
    if (tipFiles) this.commitFiles(tipFiles)
    return this.startRun('deploy', 'push', after, 'refs/heads/main', {
      before,
      after,
      ref: 'refs/heads/main'
    })
  }

  /** Runs the preview caller on the test merge of a pull request with `files`. main is left as it was. */
  async previewPullRequest(files: Files): Promise<WorkflowRun> {
    const base = this.runGit('rev-parse', 'HEAD')
    this.runGit('checkout', '-q', '-B', 'feature')
    this.pullRequestHead = this.commitFiles(files)
    const merge = this.runGit('commit-tree', 'HEAD^{tree}', '-p', base, '-p', 'HEAD', '-m', 'Merge')
    this.runGit('update-ref', 'refs/pull/7/merge', merge)
    this.runGit('checkout', '-q', 'main')
    const pullRequest = {
      number: 7,
      base: { ref: 'main', sha: base },
      head: { ref: 'feature', sha: this.pullRequestHead }
    }
    return this.startRun('preview', 'pull_request', merge, 'refs/pull/7/merge', {
      number: 7,
      pull_request: pullRequest
    })
  }

  async checkDrift(): Promise<WorkflowRun> {
    return this.startRun('drift', 'schedule', this.runGit('rev-parse', 'HEAD'), 'refs/heads/main', {})
  }

  /** act has no "Re-run failed jobs", so the preview job is replaced by one that repeats its outputs. */
  async rerunFailedJobs(run: WorkflowRun): Promise<void> {
    run.attempt++
    await this.runAct(run)
  }

  getArtifactsDirectory(run: WorkflowRun): string {
    return join(this.home, 'artifacts', String(run.id))
  }

  private async startRun(
    caller: string,
    event: string,
    sha: string,
    ref: string,
    payload: object
  ): Promise<WorkflowRun> {
    const run = {
      id: this.runs.length + 1,
      sha,
      caller,
      event,
      attempt: 1,
      conclusion: null,
      updatedAt: '',
      log: ''
    }
    this.runs.unshift(run)
    this.payloads.set(run, { ref, payload })
    await this.runAct(run)
    return run
  }

  private renderDeployWorkflow(run: WorkflowRun): string {
    const workflow = parse(readReusableWorkflow('deploy'), { maxAliasCount: -1 }) as Workflow
    const file = join(this.home, `preview-outputs-${run.id}`)
    const mapOutputs = (prefix: string): object =>
      Object.fromEntries(PREVIEW_OUTPUTS.map((name) => [name, `\${{ ${prefix}.outputs.${name} }}`]))
    if (run.attempt === 1) {
      const script = `printf 'waves=%s\\ndeletions=%s\\n' "$waves" "$deletions" > '${file}'`
      const steps = [{ env: mapOutputs('needs.preview'), run: script }]
      workflow.jobs.record = { 'runs-on': 'ubuntu-latest', needs: 'preview', steps }
    } else {
      const steps = [{ id: 'replay', run: `cat '${file}' >> "$GITHUB_OUTPUT"` }]
      workflow.jobs.preview = { 'runs-on': 'ubuntu-latest', outputs: mapOutputs('steps.replay'), steps }
    }
    return stringify(workflow, { lineWidth: 0, aliasDuplicateObjects: false })
  }

  private async runAct(run: WorkflowRun): Promise<void> {
    const { home } = this
    const { ref, payload } = this.payloads.get(run) ?? {}
    const repository = { full_name: REPOSITORY, default_branch: 'main' }
    writeFiles(home, { 'event.json': JSON.stringify({ repository, ...payload }) })
    writeFiles(this.directory, { '.github/workflows/deploy.yml': this.renderDeployWorkflow(run) })
    const apiUrl = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`
    const variables = {
      GITHUB_API_URL: apiUrl,
      GITHUB_GRAPHQL_URL: `${apiUrl}/graphql`,
      GITHUB_SERVER_URL: `file://${home}/server`,
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_REF: ref,
      GITHUB_RUN_ID: run.id,
      GITHUB_RUN_ATTEMPT: run.attempt,
      // act's name for an override of GITHUB_SHA.
      SHA_REF: run.sha,
      RUN_SHA: run.sha,
      ARTIFACTS: this.getArtifactsDirectory(run),
      CHECKPOINT_DISABLE: 1,
      TM_CLI_CONFIG_FILE: join(home, 'terramaterc')
    }
    const localActions = [
      `${OUR_ACTIONS}@local=${home}/ours`,
      ...Object.keys(STUB_ACTIONS).map((name) => `${name}=${home}/stubs/${name}`)
    ]
    const args = [
      ...[run.event, '-e', join(home, 'event.json'), '-W', `.github/workflows/${run.caller}-caller.yml`],
      ...[
        '-P',
        'ubuntu-latest=-self-hosted',
        '--action-offline-mode',
        '--no-cache-server',
        '--no-skip-checkout'
      ],
      ...[
        '--artifact-server-addr',
        '127.0.0.1',
        '--container-daemon-socket',
        '-',
        '-s',
        'GITHUB_TOKEN=mock-token'
      ],
      ...localActions.flatMap((mapping) => [
        '--local-repository',
        `${variables.GITHUB_SERVER_URL}/${mapping}`
      ]),
      ...Object.entries(variables).flatMap(([name, value]) => ['--env', `${name}=${value}`])
    ]
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      ACT_DISABLE_VERSION_CHECK: '1',
      DOCKER_HOST: `unix://${home}/none.sock`
    }
    run.conclusion = null
    run.updatedAt = new Date().toISOString()
    const act = spawn('act', args, { cwd: this.directory, env, stdio: ['ignore', 'pipe', 'pipe'] })
    const [stdout, stderr] = await Promise.all([text(act.stdout), text(act.stderr), once(act, 'close')])
    run.log = stdout + stderr
    run.conclusion = act.exitCode === 0 ? 'success' : 'failure'
    run.updatedAt = new Date().toISOString()
  }

  private handleRequest(method: string | undefined, { pathname }: URL, body: string): object | undefined {
    const route = pathname.replace(`/repos/${REPOSITORY}`, '')
    const runs = this.runs
      .filter(({ caller }) => caller === 'deploy')
      .map((run) => ({
        id: run.id,
        workflow_id: 1,
        head_sha: run.sha,
        head_branch: 'main',
        event: run.event,
        status: run.conclusion ? 'completed' : 'in_progress',
        conclusion: run.conclusion,
        run_attempt: run.attempt,
        created_at: run.updatedAt,
        run_started_at: run.updatedAt,
        updated_at: run.updatedAt
      }))
    if (route.endsWith('/approvals'))
      return this.approvedEnvironments.map((name) => ({ state: 'approved', environments: [{ name }] }))
    if (route.startsWith('/actions/runs/')) return runs.find(({ id }) => route === `/actions/runs/${id}`)
    if (route === '/actions/workflows/1/runs') return { total_count: runs.length, workflow_runs: runs }
    if (route === '/pulls/7') return { head: { sha: this.pullRequestHead } }
    if (!route.startsWith('/issues/')) return undefined
    if (method === 'GET') return this.comments
    const user = { login: 'github-actions[bot]', type: 'Bot' }
    const comment = { id: 1, user, ...(JSON.parse(body) as { body: string }) }
    this.comments[method === 'POST' ? this.comments.length : 0] = comment
    return comment
  }
}
