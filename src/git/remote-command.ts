// Runs a git command that contacts a remote, with timeouts and retries, and classifies its failure.
import { quote } from '../common/errors.js'
import { redactSecrets } from '../common/redact.js'
import {
  type Attempt,
  type RetryPolicy,
  formatRetryHint,
  parseRetryAfter,
  retryTransientFailures
} from '../common/retry.js'
import type { ProcessResult, ProcessTimeouts } from './process.js'
import type { GitCommandOptions, GitConfig, GitRunner } from './runner.js'

const FAILURE_PATTERNS = [
  ['lock', /shallow file has changed|shallow\.lock': File exists/],
  ['missing-object', /not our ref|unadvertised object|couldn't find remote ref|no such remote ref/],
  [
    'object-format',
    /mismatched algorithms|does not support (?:algorithm|our object format|this repository's object)/
  ],
  ['old-git', /unknown option/],
  [
    'local',
    /No space left|quota exceeded|Read-only file system|insufficient permission|Unable to create|cannot lock/i
  ],
  ['transient', /rate limit|(?:error:|HTTP(?: code)?|response) (?:408|429|5\d\d)/i],
  [
    'access',
    /Authentication failed|Permission denied|could not read (?:Username|Password)|(?:error:|HTTP) 4\d\d|not found|Host key verification|certificate|does not appear to be a git repository/i
  ],
  [
    'transient',
    /Connection (?:to \S+ )?(?:was )?(?:reset|refused|closed|aborted)|(?:Failed to|Couldn't|Could not) (?:connect|resolve)|timed out|too slow|unreachable|No route to host/i
  ],
  [
    'transient',
    /early EOF|unexpected disconnect|hung up unexpectedly|transfer closed|Empty reply|Broken pipe|RPC failed|(?:Recv|Send) failure|end of response/i
  ],
  [
    'transient',
    /bad pack header|bad line length|expected flush|are still expected|_exchange_identification|gnutls|SSL_(?:read|connect|ERROR)|HTTP\/2 stream/i
  ]
] as const

export type RemoteFailureKind = (typeof FAILURE_PATTERNS)[number][0] | 'other'

export interface RemoteFailure {
  readonly kind: RemoteFailureKind
  /** Git's messages on one line, without credentials. */
  readonly output: string
  /** The cause as a sentence, followed by a hint if the hint does not depend on the caller. */
  readonly message: string
}

export interface RemoteResult {
  readonly stdout: string
  readonly failure: RemoteFailure | undefined
}

export interface RemoteCommandOptions extends GitCommandOptions {
  readonly policy: RetryPolicy
  readonly secrets?: readonly string[]
}

/** Progress output shows that a transfer is not stalled. Only objects arrive: no tag and no submodule. */
export const FETCH_COMMAND = [
  'fetch',
  '--progress',
  '--no-tags',
  '--no-prune',
  '--no-write-fetch-head',
  '--no-recurse-submodules'
]

/** The total timeout of one attempt, as a multiple of the idle timeout. */
const TOTAL_TIMEOUT_FACTOR = 72
/** index-pack reports progress to a pipe, and unpack-objects, which git uses for small packs, does not. */
const REMOTE_CONFIG: GitConfig = [['fetch.unpackLimit', '1']]
/** Git shows a `Retry-After` header only in its HTTP trace. */
const TRACE_ENV = {
  GIT_TRACE_CURL: '2',
  GIT_TRACE_CURL_NO_DATA: '1',
  GIT_TRACE_REDACT: '1',
  GIT_TRACE_BARE: undefined
}
const TRACE_LINE = /\d\d:\d\d:\d\d\.\d{6} /
const PROGRESS_LINE =
  /^(?:remote: )?(?:[A-Z][a-z]+ (?:objects|deltas|sources|connectivity):|Total \d)|^remote:$|^From |^\* /

export const getRemoteTimeouts = ({ timeoutMs }: RetryPolicy): ProcessTimeouts => ({
  idleMs: timeoutMs,
  totalMs: timeoutMs * TOTAL_TIMEOUT_FACTOR
})

export function classifyFailure(output: string): RemoteFailureKind {
  return FAILURE_PATTERNS.find(([, pattern]) => pattern.test(output))?.[0] ?? 'other'
}

function describeAttempt(
  command: string,
  { exitCode, stdout, stderr, expiredTimeout }: ProcessResult,
  { policy, secrets }: RemoteCommandOptions
): RemoteResult & Attempt {
  if (expiredTimeout) {
    const seconds = getRemoteTimeouts(policy)[expiredTimeout] / 1000
    const detail =
      expiredTimeout === 'idleMs' ? `no response for ${seconds} s` : `not finished after ${seconds} s`
    const message = `git ${command} timed out: ${detail} (network timeout).`
    return {
      stdout: '',
      failure: { kind: 'transient', output: '', message },
      transientFailure: { isTimeout: true }
    }
  }
  if (exitCode === 0) return { stdout: stdout.toString(), failure: undefined }

  const lines = stderr.split(/[\r\n]/).map((line) => line.trim())
  const messageLines = lines.filter((line) => line && !TRACE_LINE.test(line) && !PROGRESS_LINE.test(line))
  const output = redactSecrets(messageLines.join(' '), secrets)
  const retryAfterMs = parseRetryAfter(/<= Recv header: retry-after: *(.+)/i.exec(stderr)?.[1]?.trim())
  const kind = retryAfterMs === undefined ? classifyFailure(output) : 'transient'
  return {
    stdout: '',
    failure: { kind, output, message: `git ${command} failed: ${quote(output)}.` },
    transientFailure: kind === 'transient' ? { retryAfterMs } : undefined
  }
}

export async function runRemoteCommand(
  runner: GitRunner,
  args: readonly string[],
  options: RemoteCommandOptions
): Promise<RemoteResult> {
  const commandOptions: GitCommandOptions = {
    ...options,
    config: [...REMOTE_CONFIG, ...(options.config ?? [])],
    env: { ...TRACE_ENV, ...options.env },
    timeouts: getRemoteTimeouts(options.policy)
  }
  const { stdout, failure, transientFailure, attemptCount } = await retryTransientFailures(
    async () => describeAttempt(args[0] ?? '', await runner.tryRun(args, commandOptions), options),
    options.policy
  )
  if (!failure || !transientFailure) return { stdout, failure }
  return {
    stdout,
    failure: { ...failure, message: `${failure.message} ${formatRetryHint(transientFailure, attemptCount)}` }
  }
}
