import type { ServerResponse } from 'node:http'
import { describe, expect, test } from '@jest/globals'
import type { Environment } from '../../src/common/run-context.js'
import { postPullRequestComment } from '../../src/github/comments.js'
import { type Request, sendJson, startServer } from '../support/http-server.js'
import { createTempDirectory } from '../support/files.js'

const HEAD_SHA = 'a'.repeat(40)
const ACTIONS_BOT = 'github-actions[bot]'
const API_PATH = '/api/v3'
const PULL_REQUEST = { number: 7, head: { sha: HEAD_SHA }, base: { ref: 'main' } }

interface Comment {
  id: number
  user: { login: string }
  body: string
}

interface GitHubSetup {
  /** The account of the token. */
  login?: string
  headSha?: string
  env?: Environment
  /** Called first for each request. A truthy result means that it has handled the request. */
  intercept?: (request: Request, response: ServerResponse, comments: Comment[]) => unknown
}

async function startGitHub({
  login = ACTIONS_BOT,
  headSha = HEAD_SHA,
  env: extraEnv,
  intercept
}: GitHubSetup = {}) {
  const comments: Comment[] = []
  const server = await startServer((request, response) => {
    if (intercept?.(request, response, comments)) return undefined
    const { method, url, body } = request
    const route = `${method} ${url.pathname.replace(API_PATH, '').replace('/repos/octo/infra', '')}`
    if (route === 'GET /user')
      return login.endsWith('[bot]') ? sendJson(response, 403) : sendJson(response, 200, { login })
    if (route === 'POST /graphql') return sendJson(response, 200, { data: { viewer: { login } } })
    if (route === 'GET /pulls/7') return sendJson(response, 200, { head: { sha: headSha } })
    if (route === 'GET /issues/7/comments') {
      const [page, size] = ['page', 'per_page'].map((name) => Number(url.searchParams.get(name)))
      return sendJson(response, 200, comments.slice((page - 1) * size, page * size))
    }
    if (route === 'POST /issues/7/comments') {
      comments.push({ id: 1000 + comments.length, user: { login }, ...JSON.parse(body) })
      return sendJson(response, 201, comments.at(-1))
    }
    const comment = comments.find(({ id }) => route === `PATCH /issues/comments/${id}`)
    return comment
      ? sendJson(response, 200, Object.assign(comment, JSON.parse(body)))
      : sendJson(response, 404)
  })
  const env = {
    GITHUB_API_URL: server.url + API_PATH,
    GITHUB_GRAPHQL_URL: `${server.url}/graphql`,
    GITHUB_SERVER_URL: server.url,
    GITHUB_REPOSITORY: 'octo/infra',
    GITHUB_RUN_ID: '100',
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_EVENT_PATH: `${createTempDirectory({ 'event.json': JSON.stringify({ pull_request: PULL_REQUEST }) })}/event.json`,
    TERRAMATE_LIST_NETWORK_ATTEMPTS: '2',
    ...extraEnv
  }
  const warnings: string[] = []
  const context = { env, warn: (message: string) => warnings.push(message), info: () => {}, mask: () => {} }
  const postComment = (text: string | ((maxLength: number) => string), key = 'list:plan') =>
    postPullRequestComment(context, {
      token: 'ghs_token',
      key,
      render: typeof text === 'string' ? () => text : text
    })
  const listTexts = () => comments.map(({ body }) => body.split('\n\n')[1] ?? body)
  return { ...server, comments, warnings, post: postComment, listTexts }
}

describe('postPullRequestComment', () => {
  test.each([ACTIONS_BOT, 'deploy-app[bot]', 'machine-user'])(
    "updates only %s's comment, behind 150 copies by others",
    async (login) => {
      const { post: postComment, comments, listTexts, warnings } = await startGitHub({ login })
      await postComment('first')
      const createCopy = (_: unknown, id: number) => ({
        id,
        user: { login: id % 2 ? 'reviewer' : 'other[bot]' },
        body: comments[0].body
      })
      comments.unshift(...Array.from({ length: 150 }, createCopy))
      await postComment('second')
      expect([listTexts(), warnings]).toEqual([[...Array(150).fill('first'), 'second'], []])
    }
  )

  test('keeps one comment for each key, even if one quotes the marker of another', async () => {
    const { post: postComment, comments, listTexts } = await startGitHub()
    await postComment('a1', 'a')
    await postComment(`b1 ${comments[0].body.split('\n')[0]}`, 'b')
    comments.reverse()
    await postComment('a2', 'a')
    expect(listTexts()).toEqual([expect.stringMatching(/^b1/), 'a2'])
  })

  test('leaves room for the marker and the link to the run', async () => {
    const { post: postComment, comments, url } = await startGitHub()
    await postComment((maxLength) => 'x'.repeat(maxLength))
    expect(comments[0].body).toHaveLength(65_536)
    expect(comments[0].body).toContain(`(${url}/octo/infra/actions/runs/100)`)
  })

  test.each([true, false])(
    'creates one comment after a failed POST that took effect: %j',
    async (tookEffect) => {
      let postCount = 0
      const {
        post: postComment,
        listTexts,
        warnings
      } = await startGitHub({
        intercept({ method, url, body }, response, comments) {
          if (method !== 'POST' || !url.pathname.endsWith('/comments') || postCount++ > 0) return false
          if (tookEffect) comments.push({ id: 1, user: { login: ACTIONS_BOT }, ...JSON.parse(body) })
          return response.destroy()
        }
      })
      await postComment('text')
      expect([listTexts(), warnings]).toEqual([['text'], []])
    }
  )

  test('creates a new comment if its comment is deleted before the update', async () => {
    const { post: postComment, listTexts } = await startGitHub({
      intercept: ({ method }, _, comments) => void (method === 'PATCH' && comments.pop())
    })
    await postComment('first')
    await postComment('second')
    expect(listTexts()).toEqual(['second'])
  })

  test('writes nothing for an outdated head', async () => {
    const { post: postComment, comments, warnings } = await startGitHub({ headSha: 'b'.repeat(40) })
    await postComment('text')
    expect([comments, warnings]).toEqual([[], []])
  })

  test('sends no request for a push', async () => {
    const { post: postComment, requests } = await startGitHub({ env: { GITHUB_EVENT_NAME: 'push' } })
    await postComment('text')
    expect(requests).toEqual([])
  })

  test.each([
    [403, /HTTP 403.*pull-requests: write/],
    [500, /HTTP 500.*2 attempts/]
  ])('warns after HTTP %d', async (status, message) => {
    const { post: postComment, warnings } = await startGitHub({
      intercept: ({ method }, response) => method === 'POST' && sendJson(response, status)
    })
    await postComment('text')
    expect(warnings).toEqual([expect.stringMatching(message)])
  })
})
