// Terramate Cloud and GitHub's OIDC provider, on loopback.
import type http from 'node:http'
import { type Request, sendJson, startServer } from './http-server.js'

export const API_KEY = 'tmco_unit-test-key'
export const REQUEST_TOKEN = 'runner-request-token'
export const REPOSITORY = 'github.com/globex/platform'
export const ORGANIZATION = { org_name: 'globex', org_uuid: 'aaaa-1111', status: 'active' }

export type Row = Record<string, unknown>

export interface CloudSetup {
  /** Each row defaults to a healthy stack of REPOSITORY in the default target. */
  rows?: Row[]
  memberships?: Row[]
  maxPageSize?: number
  tokenLifetimeSeconds?: number
  /** Called first for each request. A truthy result means that it has handled the request. */
  intercept?: (request: Request, response: http.ServerResponse) => unknown
}

function createStacksPage({ rows = [], maxPageSize = 100 }: CloudSetup, query: URLSearchParams) {
  const defaults = { repository: REPOSITORY, target: 'default', status: 'ok' }
  const matchingRows = rows
    .map((row): Row => ({ ...defaults, deployment_status: 'ok', drift_status: 'ok', ...row }))
    .filter((row) =>
      [...query].every(
        ([name, value]) =>
          name.endsWith('page') || (value === 'unhealthy' ? row[name] !== 'ok' : row[name] === value)
      )
    )
  const page = Number(query.get('page'))
  const size = Math.min(Number(query.get('per_page')), maxPageSize)
  return {
    stacks: matchingRows.slice((page - 1) * size, page * size),
    paginated_result: { total: matchingRows.length, page, per_page: size }
  }
}

/** `env` points the client here and holds the API key; `oidcEnv` holds the runner's OIDC variables instead. */
export async function startCloudServer(setup: CloudSetup = {}) {
  const tokens: string[] = []
  const cloud = await startServer((request, response) => {
    if (setup.intercept?.(request, response)) return undefined
    const { url, headers } = request
    if (url.pathname === '/token') {
      if (headers.authorization !== `Bearer ${REQUEST_TOKEN}`) return sendJson(response, 403)
      const claims = { jti: tokens.length, exp: Date.now() / 1000 + (setup.tokenLifetimeSeconds ?? 300) }
      tokens.push(`header.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.signature`)
      return sendJson(response, 200, { value: tokens.at(-1) })
    }
    const accepted = [`Basic ${btoa(`${API_KEY}:`)}`, ...tokens.map((token) => `Bearer ${token}`)]
    if (!accepted.includes(headers.authorization ?? ''))
      return sendJson(response, 401, { error: 'unauthorized' })
    if (url.pathname === '/v1/memberships')
      return sendJson(response, 200, setup.memberships ?? [ORGANIZATION])
    if (url.pathname !== `/v1/stacks/${ORGANIZATION.org_uuid}`) return sendJson(response, 404)
    return sendJson(response, 200, createStacksPage(setup, url.searchParams))
  })
  return {
    ...cloud,
    tokens,
    env: { TMC_API_URL: cloud.url, TMC_TOKEN: API_KEY },
    oidcEnv: {
      TMC_API_URL: cloud.url,
      ACTIONS_ID_TOKEN_REQUEST_URL: `${cloud.url}/token?api-version=2.0`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: REQUEST_TOKEN
    }
  }
}
