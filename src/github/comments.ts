// Creates or updates one pull request comment for each key.
import { hash } from 'node:crypto'
import { getOctokit } from '@actions/github'
import { GitHubError } from '../common/errors.js'
import type { Environment, RunContext } from '../common/run-context.js'
import { HttpError, type RequestOptions } from '../http/client.js'
import { getJsonFields } from '../http/json.js'
import { GitHubClient } from './client.js'
import { type PullRequestIdentity, findPullRequest } from './event.js'

export interface CommentOptions {
  readonly token: string | undefined
  /** Identifies the comment among those of this project's actions. It includes the name of the action. */
  readonly key: string
  /** Returns Markdown of at most `maxLength` UTF-16 code units. */
  readonly render: (maxLength: number) => string | Promise<string>
}

type RestMethods = ReturnType<typeof getOctokit>['rest']

const MAX_COMMENT_LENGTH = 65_536
const PAGE_SIZE = 100
const DEFAULT_AUTHOR = 'github-actions[bot]'
const VIEWER_REQUEST = { method: 'POST', body: { query: '{viewer{login}}' } }
/** The token may not use the endpoint, or the server lacks it. */
const UNAVAILABLE_STATUSES = [401, 403, 404]

/** Returns Octokit's typed endpoints, with `client` as their transport for its retries, timeouts and redaction. */
function createRestMethods(client: GitHubClient, token: string): RestMethods {
  const octokit = getOctokit(token, { baseUrl: client.baseUrl })
  octokit.hook.wrap('request', async (_, options) => {
    const { method, url, body } = octokit.request.endpoint.parse(options) as {
      method: string
      url: string
      body?: unknown
    }
    const { findEarlierResult } = options.request as RequestOptions
    return {
      status: 200,
      url,
      headers: {},
      data: await client.request(new URL(url), { method, body, findEarlierResult })
    }
  })
  return octokit.rest
}

/** Returns undefined if `request` fails with one of `statuses`. */
async function ignoreStatuses<T>(request: Promise<T>, statuses: readonly number[]): Promise<T | undefined> {
  try {
    return await request
  } catch (error) {
    if (error instanceof HttpError && !error.isTransient && statuses.includes(error.status ?? 0))
      return undefined
    throw error
  }
}

function renderFooter(env: Environment, { repository, headSha }: PullRequestIdentity): string {
  const runUrl = `${env.GITHUB_SERVER_URL || 'https://github.com'}/${repository}/actions/runs/${env.GITHUB_RUN_ID ?? ''}`
  return `\n\n[Workflow run](${runUrl}) for commit ${headSha}\n`
}

class PullRequestComment {
  private readonly rest: RestMethods
  private readonly repositoryParameters: { owner: string; repo: string }

  constructor(
    private readonly client: GitHubClient,
    token: string,
    private readonly pullRequest: PullRequestIdentity,
    private readonly marker: string,
    private readonly env: Environment
  ) {
    const [owner = '', repo = ''] = pullRequest.repository.split('/')
    this.repositoryParameters = { owner, repo }
    this.rest = createRestMethods(client, token)
  }

  /** Writes `body`, unless the pull request has a newer head. Returns false in that case. */
  async write(body: string): Promise<boolean> {
    const { rest, repositoryParameters } = this
    const commentId = await this.findCommentId()
    // Checked last, so that a newer run has the least time to write in between.
    if (await this.isHeadOutdated()) return false
    const updateComment = (id: number): Promise<unknown> =>
      rest.issues.updateComment({ ...repositoryParameters, comment_id: id, body })
    // A comment can be deleted after it was listed.
    if (commentId !== undefined && (await ignoreStatuses(updateComment(commentId), [404]))) return true
    // A POST whose response was lost can have created the comment, and repeating it would create a second one.
    const findEarlierResult = async (): Promise<unknown> => {
      const id = await this.findCommentId()
      return id === undefined ? undefined : updateComment(id)
    }
    await rest.issues.createComment({
      ...repositoryParameters,
      issue_number: this.pullRequest.number,
      body,
      request: { findEarlierResult }
    })
    return true
  }

  private async isHeadOutdated(): Promise<boolean> {
    const { data } = await this.rest.pulls.get({
      ...this.repositoryParameters,
      pull_number: this.pullRequest.number
    })
    const { sha } = getJsonFields(getJsonFields(data).head)
    return typeof sha === 'string' && sha !== this.pullRequest.headSha
  }

  /** Anyone can post the marker, so the author must match too. */
  private async findCommentId(): Promise<number | undefined> {
    let author: string | undefined
    for (let page = 1; ; page++) {
      const parameters = {
        ...this.repositoryParameters,
        issue_number: this.pullRequest.number,
        per_page: PAGE_SIZE,
        page
      }
      const { data: comments } = await this.rest.issues.listComments(parameters)
      if (!Array.isArray(comments))
        throw new GitHubError('The GitHub API returned no list of comments. Check GITHUB_API_URL.')
      for (const { id, body, user } of comments) {
        if (!body?.startsWith(this.marker)) continue
        author ??= await this.findTokenLogin()
        if (user?.login === author) return id
      }
      if (comments.length < PAGE_SIZE) return undefined
    }
  }

  /** `GET /user` identifies a personal token. Only GraphQL identifies the token of a GitHub App. */
  private async findTokenLogin(): Promise<string> {
    const user = await ignoreStatuses(this.rest.users.getAuthenticated(), UNAVAILABLE_STATUSES)
    if (user?.data.login) return user.data.login
    const url = URL.parse(this.env.GITHUB_GRAPHQL_URL ?? '')
    const response =
      url && (await ignoreStatuses(this.client.request(url, VIEWER_REQUEST), UNAVAILABLE_STATUSES))
    const { login } = getJsonFields(getJsonFields(getJsonFields(response).data).viewer)
    return typeof login === 'string' ? login.replace(/(\[bot\])?$/, '[bot]') : DEFAULT_AUTHOR
  }
}

/**
 * Posts `options.render` as a comment on the event's pull request, or updates the comment of an earlier run.
 * Does nothing for another event. A failure is a warning, because the step's outputs are complete without it.
 */
export async function postPullRequestComment(
  runContext: Pick<RunContext, 'env' | 'mask' | 'info' | 'warn'>,
  { token, key, render }: CommentOptions
): Promise<void> {
  const { env } = runContext
  const pullRequest = findPullRequest(env)
  if (!pullRequest) return
  const marker = `<!-- terramate-list-action:${hash('sha256', key).slice(0, 16)} -->`
  const header = `${marker}\n\n`
  const footer = renderFooter(env, pullRequest)
  const body = header + (await render(MAX_COMMENT_LENGTH - header.length - footer.length)) + footer

  let client: GitHubClient | undefined
  try {
    if (!token) throw new GitHubError('The token is empty. Set token to one with "pull-requests: write".')
    const hint = 'A pull request from a fork or from Dependabot always gets a read-only token.'
    client = new GitHubClient(runContext, { token, permission: 'pull-requests: write', hint })
    const isWritten = await new PullRequestComment(client, token, pullRequest, marker, env).write(body)
    if (!isWritten)
      runContext.info(
        `The comment is left unchanged: ${pullRequest.headSha} is no longer the head of the pull request.`
      )
  } catch (error) {
    if (!(error instanceof HttpError || error instanceof GitHubError)) throw error
    runContext.warn(`Cannot write the pull request comment. ${error.message}`)
  } finally {
    client?.close()
  }
}
