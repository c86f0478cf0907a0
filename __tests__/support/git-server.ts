// A GitHub server on loopback: private repositories over git's own HTTP backend, and workflow runs.
import { spawnSync } from 'node:child_process'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { afterAll } from '@jest/globals'
import { GIT_ENV, type Origin, REPOSITORY } from './git.js'

export const TOKEN = 'ghs_forTheTests'
export const BASIC = Buffer.from(`x-access-token:${TOKEN}`).toString('base64')

export interface GitServerOptions {
  /** By `owner/name`. */
  repositories?: Record<string, Origin>
  /** Newest first. Without them, the token lacks the permission. */
  runs?: Record<string, unknown>[]
  /** HTTP statuses for the first requests. With 200, the body is missing. */
  failures?: number[]
  /** Called first for each request. A truthy result means that it has handled the request. */
  intercept?: (request: http.IncomingMessage, response: http.ServerResponse, body: Buffer) => unknown
  /** The number of packs whose connection is closed after the first bytes. */
  truncatedPackCount?: number
  /** Called after those bytes, in place of closing the connection. */
  onTruncatedPack?: () => void
  redirectTo?: string
}

const servers: http.Server[] = []
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()))

function runHttpBackend(
  origin: Origin,
  route: string,
  url: URL,
  request: http.IncomingMessage,
  body: Buffer
) {
  const env = {
    ...GIT_ENV,
    GIT_PROJECT_ROOT: origin.directory,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: route,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    GIT_PROTOCOL: request.headers['git-protocol'] as string
  }
  const { stdout } = spawnSync('git', ['http-backend'], { env, input: body })
  const end = stdout.indexOf('\r\n\r\n')
  const lines = stdout.toString('latin1', 0, end).split('\r\n')
  return {
    headers: Object.fromEntries(lines.map((line) => line.split(': '))),
    body: stdout.subarray(end + 4)
  }
}

function listRuns(runs: Record<string, unknown>[], query: URLSearchParams) {
  const defaults = { head_branch: 'main', event: 'push', status: 'completed', conclusion: 'success' }
  const matching = runs
    .map((run, index) => ({ id: 99 - index, ...defaults, ...run }))
    .filter((run) => run.head_branch === query.get('branch') && run.event === query.get('event'))
  const size = Number(query.get('per_page'))
  const start = (Number(query.get('page')) - 1) * size
  return { total_count: matching.length, workflow_runs: matching.slice(start, start + size) }
}

export async function startGitServer(options: GitServerOptions) {
  const { repositories = {}, runs, failures = [], redirectTo, intercept } = options
  let { truncatedPackCount = 0 } = options
  const requests: { path: string; authorization: string[] }[] = []
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url!, 'http://127.0.0.1')
    const authorization = request.headersDistinct.authorization ?? []
    requests.push({ path: url.pathname, authorization })
    const body = await buffer(request)
    const sendJson = (status: number, value: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))

    if (await intercept?.(request, response, body)) return undefined
    const failure = failures.shift()
    if (failure) return sendJson(failure, failure === 200 ? undefined : { message: 'Injected failure' })
    if (redirectTo) return response.writeHead(301, { location: redirectTo + request.url }).end()
    if (authorization.length > 1) return sendJson(400, { message: 'Duplicate header: "Authorization"' })
    if (![`basic ${BASIC}`, `token ${TOKEN}`].includes(authorization[0]))
      return sendJson(401, { message: 'Bad credentials' })
    if (url.pathname.startsWith(`/repos/${REPOSITORY}/actions/`)) {
      if (!runs) return sendJson(403, { message: 'Resource not accessible by integration' })
      if (url.pathname.endsWith('/runs/100')) return sendJson(200, { id: 100, workflow_id: 5 })
      if (url.pathname.endsWith('/workflows/5/runs')) return sendJson(200, listRuns(runs, url.searchParams))
    }
    const [, name, route] = /^\/([^/]+\/[^/.]+)(?:\.git)?(\/.*)$/.exec(url.pathname) ?? []
    if (!repositories[name]) return sendJson(404, { message: 'Not Found' })
    const result = runHttpBackend(repositories[name], route, url, request, body)
    response.writeHead(200, result.headers)
    if (!result.body.includes('PACK') || truncatedPackCount-- <= 0) return response.end(result.body)
    return response.write(
      result.body.subarray(0, result.body.indexOf('PACK') + 20),
      options.onTruncatedPack ?? (() => response.destroy())
    )
  })
  servers.push(server)
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, requests, env: { GITHUB_SERVER_URL: url, GITHUB_API_URL: url } }
}
