// Runs change detection on a checkout, as the pipeline does.
import fs from 'node:fs'
import path from 'node:path'
import { type ChangeOptions, findChanges } from '../../src/changes/change-set.js'
import type { Environment } from '../../src/common/run-context.js'
import { createTempDirectory } from './files.js'
import { type GitServerOptions, TOKEN, startGitServer } from './git-server.js'
import { type Checkout, type WorkflowEvent, createWorkflowEnv } from './git.js'
import { createRecordingContext, openInRepository } from './project.js'

export type DetectionOptions = Partial<ChangeOptions> & { prefix?: string }

export async function detectChangeSet(
  { directory }: Checkout,
  env: Environment,
  { prefix = '/', ...overrides }: DetectionOptions = {}
) {
  const recording = createRecordingContext(env)
  const loader = await openInRepository(directory, prefix, recording.runContext)
  const options = {
    base: undefined,
    token: undefined,
    untracked: true,
    uncommitted: true,
    outputFile: undefined,
    ...overrides
  }
  const changes = await findChanges(loader, options, recording.runContext)
  return {
    ...recording,
    loader,
    options,
    changes,
    sha: changes.base.sha,
    paths: changes.files.map((file) => file.path)
  }
}

export type Detection = Awaited<ReturnType<typeof detectChangeSet>>

/** Serves `runs`, newest first, after the current run, whose id is 100. They default to the event's branch and name. */
export async function detectInWorkflow(
  checkout: Checkout,
  event: WorkflowEvent,
  runs: GitServerOptions['runs'] = [],
  options: DetectionOptions = {}
) {
  const defaults = { head_branch: event.ref.replace(/^refs\/\w+\//, ''), event: event.name }
  const currentRun = { id: 100, head_sha: event.sha, status: 'in_progress', conclusion: null }
  const server = await startGitServer({ runs: [currentRun, ...runs].map((run) => ({ ...defaults, ...run })) })
  const env = { ...createWorkflowEnv(checkout, event), ...server.env }
  return {
    ...(await detectChangeSet(checkout, env, { token: TOKEN, ...options })),
    requests: server.requests
  }
}

/** Returns the state that change detection must not modify. */
export const readCheckoutState = ({ directory }: Checkout) => ({
  refs: fs
    .readdirSync(path.join(directory, '.git', 'refs'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => entry.name + fs.readFileSync(path.join(entry.parentPath, entry.name), 'latin1')),
  files: ['config', 'index', 'HEAD', 'FETCH_HEAD'].map((name) =>
    fs.readFileSync(path.join(directory, '.git', name), 'latin1')
  )
})

/** Returns an `env` in which git logs its commands, and a function that lists the top-level ones, sorted. */
export function traceGitCommands(env: Environment) {
  const file = path.join(createTempDirectory({ trace: '' }), 'trace')
  const listCommands = () =>
    fs
      .readFileSync(file, 'utf8')
      .split('\n')
      .flatMap((line) => (line ? JSON.parse(line) : []))
      .filter(({ event, sid }) => event === 'cmd_name' && !sid.includes('/'))
      .map(({ name }) => name as string)
      .sort()
  return { env: { ...env, GIT_TRACE2_EVENT: file }, listCommands }
}
