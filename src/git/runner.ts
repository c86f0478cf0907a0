import { join } from 'node:path'
import { GitError, getErrorMessage } from '../common/errors.js'
import { redactSecrets } from '../common/redact.js'
import { TIMEOUT_VARIABLE } from '../common/retry.js'
import type { Environment, RunContext } from '../common/run-context.js'
import { splitLines } from '../common/text.js'
import {
  type ProcessOptions,
  type ProcessResult,
  type ProcessTimeouts,
  runProcess,
  runProcessSync
} from './process.js'

export type GitContext = Pick<RunContext, 'env' | 'mask'>

export type GitConfig = readonly (readonly [key: string, value: string])[]

export interface GitCommandOptions {
  readonly input?: string
  /** Settings for this command only. They are passed in the environment, where no process list shows them. */
  readonly config?: GitConfig
  readonly env?: Environment
  readonly timeouts?: ProcessTimeouts
  /** The highest exit code that is not a failure. Some commands exit with 1 for "no result". */
  readonly maxExitCode?: number
}

const BASE_CONFIG: GitConfig = [
  ['maintenance.auto', 'false'],
  ['gc.auto', '0']
]

export const isGitHubActions = (env: Environment): boolean => env.GITHUB_ACTIONS === 'true'

const createSpawnError = (cause: unknown): GitError =>
  new GitError(
    `Cannot run git (${getErrorMessage(cause)}). Install git 2.31 or later, and add it to PATH.`,
    undefined,
    { cause }
  )

function getOutput(
  args: readonly string[],
  { exitCode, stdout, stderr, expiredTimeout }: ProcessResult,
  maxExitCode = 0
): Buffer {
  if (expiredTimeout)
    throw new GitError(
      `git ${args[0]} timed out while fetching (network timeout). Check the network, or raise ${TIMEOUT_VARIABLE}.`
    )
  if (exitCode !== null && exitCode <= maxExitCode) return stdout
  const status = exitCode === null ? 'was ended by a signal' : `failed with exit code ${exitCode}`
  throw new GitError(`git ${args[0]} ${status}. ${redactSecrets(splitLines(stderr).join(' '))}`.trim())
}

/** Runs git in one repository: without a shell, a prompt, or a lasting change to any configuration. */
export class GitRunner {
  private constructor(
    private readonly globalArgs: readonly string[],
    private readonly env: Environment
  ) {}

  static forCheckout(topLevel: string, env: Environment): GitRunner {
    // In a container job the checkout belongs to another user. Git checks the owner only of a repository that
    // it discovers, and `-c safe.directory` needs git 2.38. Outside a workflow the check protects the user.
    const locationArgs = isGitHubActions(env)
      ? [`--git-dir=${join(topLevel, '.git')}`, `--work-tree=${topLevel}`]
      : []
    return new GitRunner(['-C', topLevel, ...locationArgs], env)
  }

  static forBareRepository(directory: string, env: Environment): GitRunner {
    // Inside a git hook these variables name the user's repository.
    const isInherited = (name: string): boolean =>
      !/^GIT_(WORK_TREE|COMMON_DIR|OBJECT_DIRECTORY|INDEX_FILE|SHALLOW_FILE|NAMESPACE)$/.test(name)
    const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => isInherited(name)))
    return new GitRunner(['-C', directory], { ...inherited, GIT_DIR: directory })
  }

  /** Resolves for every exit code. */
  async tryRun(args: readonly string[], options: GitCommandOptions = {}): Promise<ProcessResult> {
    try {
      return await runProcess('git', [...this.globalArgs, ...args], this.createProcessOptions(options))
    } catch (error) {
      throw createSpawnError(error)
    }
  }

  /** Returns the command's stdout, or throws a `GitError`. */
  async run(args: readonly string[], options: GitCommandOptions = {}): Promise<Buffer> {
    return getOutput(args, await this.tryRun(args, options), options.maxExitCode)
  }

  /** Like `run`, for expression evaluation, which is synchronous. */
  runSync(args: readonly string[], options: GitCommandOptions): Buffer {
    let result: ProcessResult
    try {
      result = runProcessSync('git', [...this.globalArgs, ...args], this.createProcessOptions(options))
    } catch (error) {
      throw createSpawnError(error)
    }
    return getOutput(args, result, options.maxExitCode)
  }

  private createProcessOptions({ config = [], env, input, timeouts }: GitCommandOptions): ProcessOptions {
    const variables: Record<string, string | undefined> = {
      ...this.env,
      GIT_TERMINAL_PROMPT: '0',
      GCM_INTERACTIVE: 'never',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      LC_ALL: 'C',
      ...env
    }
    let configCount = Number(this.env.GIT_CONFIG_COUNT) || 0
    for (const [key, value] of [...BASE_CONFIG, ...config]) {
      variables[`GIT_CONFIG_KEY_${configCount}`] = key
      variables[`GIT_CONFIG_VALUE_${configCount}`] = value
      configCount++
    }
    variables.GIT_CONFIG_COUNT = String(configCount)
    return { env: variables, input, timeouts }
  }
}
