import { setTimeout as sleep } from 'node:timers/promises'
import { once } from '../common/cache.js'
import { GitError, quote } from '../common/errors.js'
import { TIMEOUT_VARIABLE, readRetryPolicy } from '../common/retry.js'
import { splitLines } from '../common/text.js'
import type { RepositoryPath } from '../fs/paths.js'
import {
  type GitCredentials,
  NO_CREDENTIALS,
  createHeaderCredentials,
  createTokenCredentials,
  findStoredHeader
} from './credentials.js'
import type { TreeEntry } from './objects.js'
import { getConfigValue, joinLines } from './parse.js'
import {
  FETCH_COMMAND,
  type RemoteFailure,
  type RemoteFailureKind,
  type RemoteResult,
  getRemoteTimeouts,
  runRemoteCommand
} from './remote-command.js'
import type { GitRepository } from './repository.js'
import type { GitCommandOptions, GitConfig } from './runner.js'
import { parseGitUrl, resolveRelativeUrl, trimRepositoryPath } from './url.js'

export interface RemoteOptions {
  /** The name of the remote in the checkout. */
  readonly name: string
  readonly token: string | undefined
  /** In a workflow: `owner/name` of the event's repository, and of the fork that a pull request comes from. */
  readonly repository?: string | undefined
  readonly fork?: string | undefined
}

/** How the checkout's remote relates to the event's repository. A mirror counts as `same`. */
export type RemoteRelation = 'same' | 'fork' | 'other'

/** A failed fetch or ref lookup. */
export class FetchError extends GitError {
  constructor(
    description: string,
    readonly failure: RemoteFailure
  ) {
    super(`Cannot fetch ${description}: ${failure.message} ${HINTS[failure.kind] ?? ''}`.trim())
  }
}

const ACCESS_HINT =
  'Check the remote\'s URL and that the token has "contents: read", or check out with "fetch-depth: 0".'
const HINTS: Partial<Record<RemoteFailureKind, string>> = {
  'missing-object':
    'The repository does not have this commit, as happens after a force push. Set base to a commit that it has.',
  'old-git': 'Install git 2.31 or later.',
  local: 'Check the free disk space and the permissions of the .git directory.',
  lock: 'Other git processes keep locking this checkout. Give each concurrent run its own checkout.',
  access: ACCESS_HINT,
  other: ACCESS_HINT
}

/** A received pack can be a delta against blobs that a partial clone lacks. */
const LAZY_FETCH_ENV = { GIT_NO_LAZY_FETCH: '0' }
const LOCK_POLL_INTERVAL_MS = 50
const MAX_LOCK_CONFLICTS = 100

/** The remote that missing commits come from. It reads no configuration until it is used. */
export class GitRemote {
  readonly name: string
  private readonly server: URL | undefined
  private lockConflictCount = 0
  private readonly getRetryPolicy = once(() => readRetryPolicy(this.repository.context.env))

  /** The token is used only if the checkout has no credentials, because GitHub rejects two headers. */
  private readonly getCredentials = once(async (): Promise<GitCredentials> => {
    const { server, repository } = this
    const { token } = this.options
    if (!token || !server) return NO_CREDENTIALS
    const config = await repository.readConfig()
    const url = parseGitUrl((await this.getUrl()) ?? '')
    const hasPassword = url?.protocol.startsWith('http') && url.userInfo?.includes(':')
    if (hasPassword || findStoredHeader(config, server)) return NO_CREDENTIALS
    return createTokenCredentials(token, server, config, repository.context)
  })

  constructor(
    private readonly repository: GitRepository,
    private readonly options: RemoteOptions
  ) {
    this.name = options.name
    this.server = URL.parse(repository.context.env.GITHUB_SERVER_URL ?? '') ?? undefined
  }

  /** Starts reading the configuration, for a caller that expects to fetch. */
  preloadConfig(): void {
    this.repository.readConfig().catch(() => undefined)
  }

  async exists(): Promise<boolean> {
    return (await this.getUrl()) !== undefined
  }

  async getRelation(): Promise<RemoteRelation> {
    const urlText = (await this.getUrl())?.toLowerCase() ?? ''
    const url = parseGitUrl(urlText)
    const remoteRepository = trimRepositoryPath(url?.path ?? urlText)
      .split('/')
      .slice(-2)
      .join('/')
    const eventRepository = this.options.repository?.toLowerCase()
    if (eventRepository === undefined || remoteRepository === eventRepository) return 'same'
    if (remoteRepository === this.options.fork?.toLowerCase()) return 'fork'
    return url && url.hostname === this.server?.hostname ? 'other' : 'same'
  }

  /** Returns the commit of each full ref name: undefined where the remote lacks the ref. */
  async resolveRefs(refs: readonly string[], description: string): Promise<(string | undefined)[]> {
    // Without these flags the server would also list a ref for every pull request.
    const flags = refs.every((ref) => /^refs\/(heads|tags)\//.test(ref)) ? ['--heads', '--tags'] : []
    const patterns = refs.flatMap((ref) => [ref, `${ref}^{}`])
    const { stdout, failure } = await this.runCommand([
      'ls-remote',
      ...flags,
      '--',
      await this.getSource(),
      ...patterns
    ])
    if (failure) throw new FetchError(description, failure)
    const shasByRef = new Map(
      splitLines(stdout).map((line) => line.split('\t').reverse() as [string, string])
    )
    return refs.map((ref) => shasByRef.get(`${ref}^{}`) ?? shasByRef.get(ref))
  }

  /**
   * Fetches `shas` to `depth`, or with their whole history. If another process held `shallow.lock`, waits for it
   * and returns false: that process has changed the history, so the caller must determine again what is missing.
   */
  async tryFetchCommits(
    shas: readonly string[],
    depth: number | undefined,
    description: string
  ): Promise<boolean> {
    const depthArgs = depth === undefined ? [] : [`--depth=${depth}`]
    const args = [...FETCH_COMMAND, '--stdin', ...depthArgs, '--', await this.getSource()]
    const { failure } = await this.runCommand(args, joinLines(shas))
    if (!failure) return true
    this.lockConflictCount += failure.kind === 'lock' ? 1 : 0
    if (failure.kind !== 'lock' || this.lockConflictCount > MAX_LOCK_CONFLICTS)
      throw new FetchError(description, failure)
    await this.waitForShallowLock(description)
    return false
  }

  /** Fetches trees or blobs that a partial clone lacks in one request, where git would send one for each. */
  async fetchObjects(ids: readonly string[], description: string): Promise<void> {
    if (ids.length === 0) return
    const config = await this.repository.readConfig()
    const promisor = config.map(([key]) => /^remote\.(.+)\.promisor$/.exec(key)?.[1]).find(Boolean)
    const args = [...FETCH_COMMAND, '--stdin', '--filter=blob:none', '--', promisor ?? this.name]
    const { failure } = await this.runCommand(args, joinLines(ids), [['fetch.negotiationAlgorithm', 'noop']])
    if (failure) throw new FetchError(description, failure)
  }

  /** Returns the options for a local command that may fetch a few blobs that a partial clone lacks. */
  async getLazyFetchOptions(): Promise<GitCommandOptions> {
    const { idleMs, totalMs } = getRemoteTimeouts(this.getRetryPolicy())
    // Such a command prints no progress, and its local work takes time too.
    return {
      config: (await this.getCredentials()).config,
      env: LAZY_FETCH_ENV,
      timeouts: { idleMs: idleMs * 4, totalMs }
    }
  }

  /** Returns the entries of the commit `sha` of the submodule at `path`, with paths from the submodule's root. */
  async listSubmoduleFiles(path: RepositoryPath, sha: string): Promise<readonly TreeEntry[]> {
    const description = `the commit ${sha} of the submodule ${quote(path)}`
    const declaredUrl = await this.repository.findSubmoduleUrl(path)
    if (!declaredUrl) throw new GitError(`Cannot fetch ${description}: .gitmodules has no URL for it.`)
    const { config, secrets } = await this.getSubmoduleCredentials()
    let url = declaredUrl
    const protocolConfig: [string, string][] = []
    if (/^\.\.?\//.test(declaredUrl)) {
      const source = await this.getSource()
      const baseUrl = source === this.name ? ((await this.getUrl()) ?? '') : source
      url = resolveRelativeUrl(baseUrl, declaredUrl)
      // A pull request can edit .gitmodules, so only a relative URL may use the superproject's protocol.
      protocolConfig.push([`protocol.${parseGitUrl(baseUrl)?.protocol ?? 'file'}.allow`, 'always'])
    }
    const { withFetchedCommit } = await import('./temporary-repository.js')
    const hint = 'Check out with "submodules: true".'
    const request = {
      url,
      ref: sha,
      description,
      hint,
      omitBlobs: true,
      config: [...config, ...protocolConfig],
      secrets
    }
    return withFetchedCommit(request, this.repository.context, (submodule, fetchedSha) =>
      submodule.listTree(fetchedSha)
    )
  }

  /** A temporary repository does not see the settings of the checkout, so its credentials are copied. */
  private async getSubmoduleCredentials(): Promise<GitCredentials> {
    const { server, repository } = this
    const checkoutConfig = await repository.readConfig()
    const sshConfig = checkoutConfig.filter(([key]) => key === 'core.sshcommand')
    const header = server && findStoredHeader(checkoutConfig, server)
    if (!server) return { config: sshConfig, secrets: [] }
    const { config, secrets } = header
      ? createHeaderCredentials(header, server, checkoutConfig, repository.context)
      : await this.getCredentials()
    // The empty value discards a copy of the header in the global configuration.
    return { config: [...sshConfig, [`http.${server.origin}/.extraheader`, ''], ...config], secrets }
  }

  private async getUrl(): Promise<string | undefined> {
    const config = await this.repository.readConfig()
    // A remote can have several URLs, and git fetches from the first.
    return getConfigValue(config.toReversed(), `remote.${this.name}.url`)
  }

  /** Returns the remote's name, or the URL of the event's repository if the remote is absent or a fork. */
  private async getSource(): Promise<string> {
    const { repository } = this.options
    const exists = await this.exists()
    if (this.server && repository && (!exists || (await this.getRelation()) === 'fork'))
      return `${this.server.href.replace(/\/$/, '')}/${repository}`
    // Git would treat an unknown name, which a pull request can set, as a URL.
    if (exists) return this.name
    throw new GitError(
      `Cannot fetch the base: the checkout has no remote ${quote(this.name)}. Add it, or set base to a commit that the checkout has.`
    )
  }

  private async runCommand(
    args: readonly string[],
    input = '',
    extraConfig: GitConfig = []
  ): Promise<RemoteResult> {
    const { config, secrets } = await this.getCredentials()
    const options = {
      input,
      config: [...config, ...extraConfig],
      env: LAZY_FETCH_ENV,
      secrets,
      policy: this.getRetryPolicy()
    }
    return runRemoteCommand(this.repository.runner, args, options)
  }

  private async waitForShallowLock(description: string): Promise<void> {
    const gitDirectory = this.repository.getGitDirectory()
    // Longer than the network timeout, after which a stalled concurrent run releases the lock.
    const maxIdleMs = this.getRetryPolicy().timeoutMs * 2
    let lastActivityTime: number | undefined
    let deadline = 0
    for (;;) {
      // The jitter keeps waiting runs from retrying at the same time.
      await sleep(LOCK_POLL_INTERVAL_MS * (1 + Math.random()))
      const activityTime = gitDirectory.getShallowLockActivityTime()
      if (activityTime === undefined) return
      if (activityTime !== lastActivityTime) deadline = Math.min(activityTime, Date.now()) + maxIdleMs
      lastActivityTime = activityTime
      if (Date.now() < deadline) continue
      throw new GitError(
        `Cannot fetch ${description}: timed out waiting for ${quote(gitDirectory.shallowLockFile)}, whose holder has made no progress ` +
          `for ${maxIdleMs / 1000} s. If no other git process is running in this checkout, delete the file. Otherwise raise ${TIMEOUT_VARIABLE}.`
      )
    }
  }
}
