// The timeout and retry policy of every remote operation: git, GitHub, Terramate Cloud and bundle sources.
import { setTimeout as sleep } from 'node:timers/promises'
import { OptionError, quote } from './errors.js'
import type { Environment } from './run-context.js'

export interface RetryPolicy {
  readonly maxAttempts: number
  /** The delay before the second attempt. It doubles for each further attempt. */
  readonly initialDelayMs: number
  readonly timeoutMs: number
}

/** A failure that a later attempt may not have. */
export interface TransientFailure {
  /** The delay that the server requested. */
  readonly retryAfterMs?: number | undefined
  readonly isTimeout?: boolean
}

export interface Attempt {
  /** Undefined after a success or a permanent failure. */
  readonly transientFailure?: TransientFailure | undefined
}

export const TIMEOUT_VARIABLE = 'TERRAMATE_LIST_NETWORK_TIMEOUT'
const ATTEMPTS_VARIABLE = 'TERRAMATE_LIST_NETWORK_ATTEMPTS'

const DEFAULT_TIMEOUT_SECONDS = 25
const DEFAULT_MAX_ATTEMPTS = 6
/** Each timeout is slow, so only the first is retried. */
const MAX_TIMEOUT_COUNT = 2
/** GitHub's secondary rate limit usually requests 60 seconds. */
const MAX_TOTAL_DELAY_MS = 120_000

function readInteger(env: Environment, name: string, max: number): number | undefined {
  const text = env[name]?.trim()
  if (!text) return undefined
  const value = Number(text)
  if (Number.isInteger(value) && value >= 1 && value <= max) return value
  throw new OptionError(`Invalid ${name} ${quote(text)}: expected an integer from 1 to ${max}.`)
}

export const readRetryPolicy = (env: Environment): RetryPolicy => ({
  maxAttempts: readInteger(env, ATTEMPTS_VARIABLE, 10) ?? DEFAULT_MAX_ATTEMPTS,
  initialDelayMs: 200,
  timeoutMs: 1000 * (readInteger(env, TIMEOUT_VARIABLE, 3600) ?? DEFAULT_TIMEOUT_SECONDS)
})

/** Converts a `Retry-After` header, which holds seconds or a date, to milliseconds. */
export function parseRetryAfter(value: string | undefined): number | undefined {
  if (value === undefined) return undefined
  const delayMs = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()
  return Math.max(delayMs || 0, 0)
}

/** Repeats `runAttempt` after each transient failure, within `policy`. Returns the last attempt. */
export async function retryTransientFailures<T extends Attempt>(
  runAttempt: (attemptNumber: number) => Promise<T>,
  policy: RetryPolicy,
  signal?: AbortSignal
): Promise<T & { readonly attemptCount: number }> {
  let timeoutCount = 0
  let totalDelayMs = 0
  for (let attemptCount = 1; ; attemptCount++) {
    const attempt = await runAttempt(attemptCount)
    const failure = attempt.transientFailure
    if (failure?.isTimeout) timeoutCount++
    // The jitter keeps parallel requests and jobs from retrying at the same time.
    const backoffMs = policy.initialDelayMs * 2 ** (attemptCount - 1) * (1 - Math.random() / 4)
    const delayMs = Math.max(backoffMs, failure?.retryAfterMs ?? 0)
    totalDelayMs += delayMs
    const isExhausted =
      attemptCount >= policy.maxAttempts ||
      timeoutCount >= MAX_TIMEOUT_COUNT ||
      totalDelayMs > MAX_TOTAL_DELAY_MS
    if (!failure || isExhausted) return { ...attempt, attemptCount }
    await sleep(delayMs, undefined, { signal })
  }
}

/** Returns the sentences that end the error message after the last attempt failed transiently. */
export function formatRetryHint({ retryAfterMs, isTimeout }: TransientFailure, attemptCount: number): string {
  const summary = `Failed after ${attemptCount} ${attemptCount === 1 ? 'attempt' : 'attempts'}.`
  if (retryAfterMs) return `${summary} The server requests a retry in ${Math.ceil(retryAfterMs / 1000)} s.`
  const alternative = isTimeout ? `raise ${TIMEOUT_VARIABLE} (seconds)` : 'try again later'
  return `${summary} Check the network and the proxy settings, or ${alternative}.`
}
