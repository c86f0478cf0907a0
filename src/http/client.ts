import { Problem, getErrorMessage, quote } from '../common/errors.js'
import { redactSecrets } from '../common/redact.js'
import {
  type Attempt,
  type RetryPolicy,
  type TransientFailure,
  formatRetryHint,
  parseRetryAfter,
  readRetryPolicy,
  retryTransientFailures
} from '../common/retry.js'
import type { RunContext } from '../common/run-context.js'
import { getJsonFields, tryParseJson } from './json.js'
import { type HttpRequest, type HttpResponse, HttpTransport } from './transport.js'

/** An API, with the hints that its error messages end in. */
export interface HttpService {
  readonly name: string
  /** Returns the request headers. It is called for each attempt, because tokens expire. */
  readonly getHeaders: () => Promise<Readonly<Record<string, string>>>
  /** The hint for HTTP 401 and 403. */
  readonly authErrorHint: string
  /** The hint for any other permanent failure. */
  readonly errorHint: string
}

export interface RequestOptions {
  readonly method?: string
  /** Sent as JSON. */
  readonly body?: unknown
  /**
   * For a request that is not idempotent: called before each retry, to check whether the failed attempt took
   * effect. A result other than undefined is returned in place of the response.
   */
  readonly findEarlierResult?: (() => Promise<unknown>) | undefined
}

interface HttpFailure {
  /** The cause, as a sentence without its period. */
  readonly message: string
  readonly status?: number
  readonly isPermissionDenied?: boolean
}

interface HttpAttempt extends Attempt {
  readonly value?: unknown
  readonly failure?: HttpFailure
}

/** A request that failed permanently, or transiently in every attempt. */
export class HttpError extends Problem {
  /** Undefined if there was no response. */
  readonly status: number | undefined
  /** True for HTTP 401 and 403, except for a rate limit. */
  readonly isPermissionDenied: boolean

  constructor(
    { message, status, isPermissionDenied = false }: HttpFailure,
    hint: string,
    readonly isTransient = false
  ) {
    super(`${message}. ${hint}`)
    this.status = status
    this.isPermissionDenied = isPermissionDenied
  }
}

/** Error codes of an untrusted certificate or an invalid header value, which a retry cannot fix. */
const PERMANENT_ERROR_CODE = /CERT|UNABLE_TO_VERIFY|ERR_INVALID_/

function getServerMessage(body: unknown): string | undefined {
  const { error, message } = getJsonFields(body)
  return [error, message].find((field) => typeof field === 'string')
}

function getTransientFailure(
  { status, headers }: HttpResponse,
  serverMessage = ''
): TransientFailure | undefined {
  const isQuotaExhausted = headers['x-ratelimit-remaining'] === '0'
  const resetDelayMs = isQuotaExhausted
    ? Math.max(Number(headers['x-ratelimit-reset']) * 1000 - Date.now() || 0, 0)
    : undefined
  const retryAfterMs = parseRetryAfter(headers['retry-after']) ?? resetDelayMs
  // GitHub reports a rate limit as 403 or 429.
  const isRateLimited =
    status === 429 || (status === 403 && (retryAfterMs !== undefined || /rate limit/i.test(serverMessage)))
  return isRateLimited || status === 408 || status >= 500 ? { retryAfterMs } : undefined
}

/** Requests JSON with timeouts and retries. No error message contains a registered secret. */
export class JsonClient {
  private readonly transport: HttpTransport
  /** Aborts the attempts and the retry delays that are in progress. */
  private readonly controllers = new Set<AbortController>()
  private readonly secrets: string[] = []
  private isClosed = false

  constructor(
    private readonly runContext: Pick<RunContext, 'env' | 'mask'>,
    private readonly policy: RetryPolicy = readRetryPolicy(runContext.env)
  ) {
    this.transport = new HttpTransport(runContext.env)
  }

  /** Masks `value` in the log and in error messages, and returns it. */
  registerSecret(value: string): string {
    this.runContext.mask(value)
    this.secrets.push(value)
    return value
  }

  /** Aborts all requests, so that none keeps the process alive after another has failed. */
  close(): void {
    this.isClosed = true
    for (const controller of this.controllers) controller.abort()
    this.transport.close()
  }

  /** Returns the parsed response body, or undefined for "204 No Content". */
  async requestJson(url: URL, service: HttpService, options: RequestOptions = {}): Promise<unknown> {
    const { method = 'GET', findEarlierResult } = options
    const body = options.body === undefined ? undefined : JSON.stringify(options.body)
    const controller = new AbortController()
    const runAttempt = async (attemptNumber: number): Promise<HttpAttempt> => {
      const earlierResult = attemptNumber > 1 ? await findEarlierResult?.() : undefined
      if (earlierResult !== undefined) return { value: earlierResult }
      const headers = {
        accept: 'application/json',
        'user-agent': 'terramate-list-action',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(await service.getHeaders())
      }
      return this.sendRequest({ url, method, headers, body }, service)
    }
    this.controllers.add(controller)
    const { value, failure, transientFailure, attemptCount } = await retryTransientFailures(
      runAttempt,
      this.policy,
      controller.signal
    ).finally(() => this.controllers.delete(controller))
    if (!failure) return value
    if (transientFailure) throw new HttpError(failure, formatRetryHint(transientFailure, attemptCount), true)
    throw new HttpError(failure, failure.isPermissionDenied ? service.authErrorHint : service.errorHint)
  }

  private async sendRequest(request: HttpRequest, service: HttpService): Promise<HttpAttempt> {
    const controller = new AbortController()
    if (this.isClosed) controller.abort()
    this.controllers.add(controller)
    const timer = setTimeout(() => controller.abort(), this.policy.timeoutMs)
    try {
      return this.decodeResponse(await this.transport.send(request, controller.signal), request, service)
    } catch (error) {
      if (error instanceof Problem || this.isClosed) throw error
      const prefix = `Cannot reach ${service.name} at ${request.url.origin}`
      if (controller.signal.aborted) {
        const message = `${prefix}: the request timed out after ${this.policy.timeoutMs / 1000} s (network timeout)`
        return { failure: { message }, transientFailure: { isTimeout: true } }
      }
      const code = String(getJsonFields(error).code)
      // The error for a host with several addresses has an empty message.
      const message = `${prefix}: ${this.quoteRedacted(getErrorMessage(error) || code)}`
      return { failure: { message }, transientFailure: PERMANENT_ERROR_CODE.test(code) ? undefined : {} }
    } finally {
      clearTimeout(timer)
      this.controllers.delete(controller)
    }
  }

  private decodeResponse(response: HttpResponse, request: HttpRequest, service: HttpService): HttpAttempt {
    const { status, url, text } = response
    if (status === 204) return {}
    const isJson = /^application\/([\w.-]+\+)?json\s*(;|$)/i.test(response.headers['content-type'] ?? '')
    const value = tryParseJson(text)
    const isSuccess = status >= 200 && status < 300
    if (isSuccess && isJson && value !== undefined) return { value }

    const isSameOrigin = url.origin === request.url.origin
    const location = isSameOrigin
      ? ` at ${url.origin}${url.pathname}`
      : `, after a redirect to ${url.origin},`
    const summary = `${service.name}${location} returned HTTP ${status}`
    if (isSuccess) {
      // Without Content-Length, a closed connection looks like the end of the body.
      const isTruncated = isJson || text === ''
      const message = `${summary} with ${isTruncated ? 'truncated or invalid JSON' : 'a content type other than JSON'}`
      return { failure: { message, status }, transientFailure: isTruncated ? {} : undefined }
    }
    const serverMessage = getServerMessage(value)
    const transientFailure = getTransientFailure(response, serverMessage)
    const message =
      serverMessage === undefined ? summary : `${summary} (${this.quoteRedacted(serverMessage)})`
    const isPermissionDenied = (status === 401 || status === 403) && isSameOrigin && !transientFailure
    return { failure: { message, status, isPermissionDenied }, transientFailure }
  }

  /** A server can echo the request, and only the action's log masks secrets. */
  private quoteRedacted(text: string): string {
    return quote(redactSecrets(text, this.secrets))
  }
}
