// A mock of Terramate Cloud on loopback.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { createRange, createStackId } from './shapes/project.js'

const REPOSITORY = 'git.example.invalid/bench/monorepo'
const ORGANIZATION = { org_name: 'bench', org_uuid: createStackId(0), role: 'member', status: 'active' }

/** Identifies the repository to the mock. Nothing connects to it. */
export const REMOTE_URL = `https://${REPOSITORY}`

export const isDrifted = (stackIndex: number): boolean => stackIndex % 10 === 0

/** Starts a server that lists the drifted stacks among `stackCount`. */
export async function startCloudServer(stackCount: number): Promise<{ url: string } & Disposable> {
  const driftedStacks = createRange(stackCount)
    .filter(isDrifted)
    .map((index) => ({
      stack_id: index + 1,
      meta_id: createStackId(index),
      repository: REPOSITORY,
      target: 'default',
      path: `/${index}`,
      status: 'drifted',
      deployment_status: 'ok',
      drift_status: 'drifted'
    }))
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1')
    const page = Number(searchParams.get('page'))
    const pageSize = Number(searchParams.get('per_page'))
    const stackPage = {
      stacks: driftedStacks.slice((page - 1) * pageSize, page * pageSize),
      paginated_result: { total: driftedStacks.length, page, per_page: pageSize }
    }
    response.writeHead(pathname.startsWith('/v1/') ? 200 : 404, { 'content-type': 'application/json' })
    response.end(JSON.stringify(pathname === '/v1/memberships' ? [ORGANIZATION] : stackPage))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => void server.close()
  }
}
