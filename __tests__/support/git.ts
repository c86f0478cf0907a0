// Real repositories, and the checkout and event that a workflow run would see.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Entry, createImportStream } from '../../scripts/fast-import.js'
import { type Files, createTempDirectory, writeFiles } from './files.js'

export type Commit = Record<string, Entry>

export const NO_COMMIT = '0'.repeat(40)
export const REPOSITORY = 'octo/infra'

const home = createTempDirectory()

/** Excludes the user's and the system's git configuration, and the variables of a workflow that runs the tests. */
export const GIT_ENV: Record<string, string | undefined> = {
  PATH: process.env.PATH,
  SystemRoot: process.env.SystemRoot,
  HOME: home,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_TEST_FSYNC: '0',
  TERRAMATE_LIST_NETWORK_ATTEMPTS: '3',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com'
}

class Repository {
  constructor(readonly directory: string) {}

  git = (...args: string[]) => this.runWithInput(undefined, ...args)

  runWithInput = (input: string | Buffer | undefined, ...args: string[]) =>
    execFileSync('git', args, {
      cwd: this.directory,
      env: GIT_ENV,
      input,
      encoding: 'utf8',
      stdio: 'pipe'
    }).trim()
}

export class Checkout extends Repository {
  write = (files: Files) => writeFiles(this.directory, files)

  /** Copies the checkout, which is much faster than a second checkout. */
  copy() {
    const copy = new Checkout(createTempDirectory())
    fs.cpSync(this.directory, copy.directory, { recursive: true, verbatimSymlinks: true })
    return copy
  }

  /** Creates a local commit, and returns its SHA. */
  commit(files: Files) {
    this.write(files)
    this.git('add', '-A')
    this.git('commit', '-q', '--allow-empty', '-m', 'Local work')
    return this.git('rev-parse', 'HEAD')
  }
}

/** A bare repository that serves any commit, as GitHub does. Its default branch is `main`. */
export class Origin extends Repository {
  readonly url = pathToFileURL(this.directory).href
  private readonly tips = new Map<string, string>()
  private clock = 1_700_000_000

  constructor() {
    super(createTempDirectory())
    this.git('init', '-q', '--bare', '--template=', '-b', 'main')
    fs.appendFileSync(
      path.join(this.directory, 'config'),
      '[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n'
    )
  }

  /**
   * Commits to a branch or a full ref, and returns the SHA. The parent is its last commit, or `main`'s for a
   * new one. With `parents`, the files are changes to the first of them.
   */
  commit(ref: string, files: Commit, parents?: string[]) {
    return this.commitChain(ref, [files], parents)[0]
  }

  /** Creates a chain of commits with one git process, and returns their SHAs. */
  commitChain(ref: string, chain: Commit[], parents?: string[]) {
    const tip = this.tips.get(ref) ?? this.tips.get('main')
    const firstParents = parents ?? (tip ? [tip] : [])
    const stream = createImportStream(
      chain.map((files, index) => ({
        ref: ref.startsWith('refs/') ? ref : `refs/heads/${ref}`,
        time: (this.clock += 60),
        parents: index === 0 ? firstParents : [],
        files: Object.entries(files)
      }))
    )
    const shas = this.runWithInput(stream, 'fast-import', '--quiet', '--force').split(/\s+/)
    this.tips.set(ref, shas.at(-1)!)
    return shas
  }

  /** Imitates actions/checkout: fetches one commit, or every branch with `depth: 0`. HEAD is detached without `branch`. */
  checkout(sha: string, { branch = '', depth = 1, filter = '' } = {}) {
    const checkout = new Checkout(createTempDirectory())
    const tracking = `refs/remotes/${branch ? `origin/${branch}` : 'pull/1/merge'}`
    const fetchArgs = depth
      ? [`--depth=${depth}`, `+${sha}:${tracking}`]
      : [sha, '+refs/heads/*:refs/remotes/origin/*']
    checkout.git('init', '-q', '--template=', '-b', 'unborn')
    checkout.git('remote', 'add', 'origin', this.url)
    checkout.git(
      'fetch',
      '-q',
      '--no-tags',
      ...(filter ? [`--filter=${filter}`] : []),
      'origin',
      ...fetchArgs
    )
    checkout.git('checkout', '-q', ...(branch ? ['-B', branch] : ['--detach']), sha)
    return checkout
  }

  /** Runs `git clone` with `flags`. */
  clone(...flags: string[]) {
    const checkout = new Checkout(createTempDirectory())
    checkout.git('clone', '-q', '--template=', ...flags, this.url, '.')
    return checkout
  }
}

export interface WorkflowEvent {
  name: string
  ref: string
  sha: string
  payload?: Record<string, unknown>
}

export const createPushEvent = (branch: string, before: string, after: string): WorkflowEvent => ({
  name: 'push',
  ref: `refs/heads/${branch}`,
  sha: after,
  payload: { ref: `refs/heads/${branch}`, before, after, created: before === NO_COMMIT, deleted: false }
})

/** `sha` is what GitHub checks out by default. `fields` are added to the payload's `pull_request`. */
export const createPullRequestEvent = (
  { base, head, sha, into = 'main' }: { base: string; head: string; sha: string; into?: string },
  fields: Record<string, unknown> = {}
): WorkflowEvent => ({
  name: 'pull_request',
  ref: 'refs/pull/1/merge',
  sha,
  payload: {
    pull_request: {
      number: 1,
      merged: false,
      base: { ref: into, sha: base, repo: { full_name: REPOSITORY } },
      head: { ref: 'feature', sha: head, repo: { full_name: REPOSITORY } },
      ...fields
    }
  }
})

/** The variables that a runner sets. The server is a closed port on loopback, unless a test replaces it. */
export function createWorkflowEnv(checkout: Checkout, { name, ref, sha, payload }: WorkflowEvent) {
  const repository = { full_name: REPOSITORY, default_branch: 'main' }
  const temp = createTempDirectory({ 'event.json': JSON.stringify({ repository, ...payload }) })
  return {
    ...GIT_ENV,
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: checkout.directory,
    GITHUB_SERVER_URL: 'http://127.0.0.1:1',
    GITHUB_API_URL: 'http://127.0.0.1:1',
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_RUN_ID: '100',
    GITHUB_WORKFLOW_REF: `${REPOSITORY}/.github/workflows/deploy.yml@${ref}`,
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: path.join(temp, 'event.json'),
    GITHUB_REF: ref,
    GITHUB_SHA: sha,
    RUNNER_TEMP: temp
  }
}

/** A pull request that makes `change` to `files`, on the default checkout: its test merge, at depth 1. */
export function createPullRequest(
  files: Commit,
  change: Commit,
  options: { depth?: number; filter?: string } = {}
) {
  const origin = new Origin()
  const base = origin.commit('main', files)
  const head = origin.commit('feature', change)
  const merge = origin.commit('refs/pull/1/merge', change, [base, head])
  const checkout = origin.checkout(merge, options)
  const env = createWorkflowEnv(checkout, createPullRequestEvent({ base, head, sha: merge }))
  return { origin, checkout, env, base, head, merge }
}
