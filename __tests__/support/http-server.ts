import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { afterEach } from '@jest/globals'

export interface Request {
  method: string
  url: URL
  body: string
  headers: http.IncomingHttpHeaders
}

const servers: http.Server[] = []
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections()
})

export function sendJson(response: http.ServerResponse, status: number, body: unknown = {}, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers })
  return response.end(JSON.stringify(body))
}

/** Starts a loopback server that records its requests, and is closed when the test ends. */
export async function startServer(handle: (request: Request, response: http.ServerResponse) => unknown) {
  const requests: Request[] = []
  const server = http.createServer(async (message, response) => {
    const { method = '', url = '', headers } = message
    const request = { method, url: new URL(url, 'http://127.0.0.1'), headers, body: await readText(message) }
    requests.push(request)
    handle(request, response)
  })
  servers.push(server)
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const { port } = server.address() as AddressInfo
  return { server, port, url: `http://127.0.0.1:${port}`, requests }
}
