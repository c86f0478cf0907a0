import { GitHubError } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { type HttpService, JsonClient, type RequestOptions } from '../http/client.js'

export interface GitHubClientOptions {
  readonly token: string
  /** The workflow permission that the requests need, such as `actions: read`. */
  readonly permission: string
  /** Appended to the message of a permission error. */
  readonly hint?: string
}

/** GitHub's REST API. A failed request throws an `HttpError`. */
export class GitHubClient {
  /** Without a trailing slash. On GitHub Enterprise Server it has a path. */
  readonly baseUrl: string
  private readonly client: JsonClient
  private readonly service: HttpService

  constructor(
    runContext: Pick<RunContext, 'env' | 'mask'>,
    { token, permission, hint = '' }: GitHubClientOptions
  ) {
    this.baseUrl = (runContext.env.GITHUB_API_URL || 'https://api.github.com').replace(/\/+$/, '')
    if (!/^https?:$/.test(URL.parse(this.baseUrl)?.protocol ?? ''))
      throw new GitHubError('Invalid GITHUB_API_URL: expected a URL such as https://api.github.com.')
    this.client = new JsonClient(runContext)
    const headers = {
      accept: 'application/vnd.github+json',
      authorization: `token ${this.client.registerSecret(token.trim())}`
    }
    const authErrorHint = `Give the job the permission "${permission}". ${hint}`.trim()
    this.service = {
      name: 'The GitHub API',
      getHeaders: () => Promise.resolve(headers),
      authErrorHint,
      // GitHub answers 404 for a private repository that the token cannot read.
      errorHint: `Check GITHUB_API_URL and the token. ${authErrorHint}`
    }
  }

  /** `path` starts with `/`, and its segments are already encoded. */
  get(
    path: string,
    query: Readonly<Record<string, string | number | boolean | undefined>> = {}
  ): Promise<unknown> {
    const url = new URL(this.baseUrl + path)
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value))
    return this.request(url)
  }

  request(url: URL, options?: RequestOptions): Promise<unknown> {
    return this.client.requestJson(url, this.service, options)
  }

  close(): void {
    this.client.close()
  }
}
