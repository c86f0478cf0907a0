import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import { finished } from 'node:stream/promises'
import { gzipSync } from 'node:zlib'
import { afterEach, describe, expect, test } from '@jest/globals'
import { type RetryPolicy, readRetryPolicy } from '../../src/common/retry.js'
import type { Environment } from '../../src/common/run-context.js'
import { type HttpService, JsonClient } from '../../src/http/client.js'
import { findProxyUrl } from '../../src/http/proxy.js'
import { sendJson, startServer } from '../support/http-server.js'

const SERVICE: HttpService = {
  name: 'The service',
  getHeaders: async () => ({ authorization: 'Bearer s3cret' }),
  authErrorHint: 'Log in.',
  errorHint: 'Check the address.'
}
const JSON_TYPE = { 'content-type': 'application/json' }

const clients: JsonClient[] = []
afterEach(() => clients.splice(0).forEach((client) => client.close()))

function createClient(policy: Partial<RetryPolicy> = {}, env: Environment = {}) {
  const client = new JsonClient(
    { env, mask: () => {} },
    { maxAttempts: 3, initialDelayMs: 1, timeoutMs: 60_000, ...policy }
  )
  client.registerSecret('s3cret')
  clients.push(client)
  return client
}

const getJson = (url: string, policy?: Partial<RetryPolicy>, env?: Environment) =>
  createClient(policy, env).requestJson(new URL(url), SERVICE)

type Handler = (response: ServerResponse) => unknown

/** Starts a server that uses each of `handlers` for one request, and then succeeds. */
const startSequenceServer = (...handlers: Handler[]) =>
  startServer((_, response) => (handlers.shift() ?? (() => sendJson(response, 200, 'done')))(response))

describe('JsonClient', () => {
  test.each<[string, Handler]>([
    ['HTTP 408', (response) => sendJson(response, 408)],
    ['HTTP 500', (response) => sendJson(response, 500)],
    ['HTTP 502 with HTML', (response) => response.writeHead(502).end('<html>')],
    ['HTTP 429', (response) => sendJson(response, 429)],
    [
      'HTTP 429 with an invalid Retry-After',
      (response) => sendJson(response, 429, {}, { 'retry-after': 'soon' })
    ],
    ['HTTP 403 with Retry-After', (response) => sendJson(response, 403, {}, { 'retry-after': '0' })],
    [
      'HTTP 403 that names a rate limit',
      (response) => sendJson(response, 403, { message: 'secondary rate limit' })
    ],
    ['an empty reply', (response) => response.destroy()],
    [
      'a connection that closes in the body',
      (response) => response.writeHead(200, JSON_TYPE).write('[1', () => response.destroy())
    ],
    ['HTTP 200 with truncated JSON', (response) => response.writeHead(200, JSON_TYPE).end('[1')],
    [
      'HTTP 200 with truncated gzip',
      (response) =>
        response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('[1]').subarray(0, 12))
    ],
    ['HTTP 200 without a body', (response) => response.end()]
  ])('retries after %s', async (_, handler) => {
    const { url, requests } = await startSequenceServer(handler, handler)
    expect([await getJson(url), requests.length]).toEqual(['done', 3])
  })

  test.each<[string, Handler, string]>([
    ['HTTP 401', (response) => sendJson(response, 401), 'HTTP 401. Log in.'],
    ['HTTP 403', (response) => sendJson(response, 403), 'HTTP 403. Log in.'],
    ['HTTP 404', (response) => sendJson(response, 404), 'HTTP 404. Check the address.'],
    ['another content type', (response) => response.writeHead(200).end('{}'), 'other than JSON'],
    [
      'an error that echoes the secret',
      (response) => sendJson(response, 400, { error: 'bad s3cret\n::x' }),
      '("bad ***\\n::x")'
    ],
    [
      'a Retry-After of an hour',
      (response) => sendJson(response, 429, {}, { 'retry-after': '3600' }),
      'retry in 3600 s'
    ],
    [
      'a distant Retry-After date',
      (response) => sendJson(response, 503, {}, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }),
      'requests a retry in'
    ],
    [
      'an exhausted quota',
      (response) => sendJson(response, 403, {}, { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': 4e9 }),
      'requests a retry in'
    ]
  ])('fails without a retry after %s', async (_, handler, message) => {
    const { url, requests } = await startSequenceServer(handler)
    await expect(getJson(url)).rejects.toThrow(message)
    expect(requests).toHaveLength(1)
  })

  test.each<[string, Handler]>([
    ['a silent server', () => undefined],
    ['a stalled body', (response) => response.writeHead(200, JSON_TYPE).write('[')]
  ])('times out twice on %s', async (_, handler) => {
    const { url } = await startServer((_, response) => handler(response))
    await expect(getJson(url, { timeoutMs: 50 })).rejects.toThrow(
      /Cannot reach The service at .*timed out after 0.05 s.*after 2 attempts/
    )
  })

  test('reports the status and the attempt count of a persistent failure', async () => {
    const { url } = await startServer((_, response) => sendJson(response, 503, { error: 'maintenance' }))
    await expect(getJson(`${url}/v1/x?key=1`)).rejects.toThrow(
      `The service at ${url}/v1/x returned HTTP 503 ("maintenance"). Failed after 3 attempts.`
    )
  })

  test('retries a refused connection', async () => {
    const { url, server } = await startSequenceServer()
    server.close()
    await expect(getJson(url)).rejects.toThrow(/ECONNREFUSED.*3 attempts.*proxy settings/)
  })

  test('waits for the delay in Retry-After', async () => {
    let isReady = false
    const { url } = await startServer((_, response) => {
      if (isReady) return sendJson(response, 200, 'done')
      setTimeout(() => (isReady = true), 100)
      return sendJson(response, 429, {}, { 'retry-after': '0.3' })
    })
    expect(await getJson(url, { maxAttempts: 2 })).toBe('done')
  })

  test('decompresses gzip', async () => {
    const { url } = await startSequenceServer((response) =>
      response.writeHead(200, { ...JSON_TYPE, 'content-encoding': 'gzip' }).end(gzipSync('["é"]'))
    )
    expect(await getJson(url)).toEqual(['é'])
  })

  test('aborts a request in progress when it is closed', async () => {
    const client = createClient()
    const { url, requests } = await startServer(() => client.close())
    await expect(client.requestJson(new URL(url), SERVICE)).rejects.toThrow(/aborted/)
    expect(requests).toHaveLength(1)
  })

  test('keeps the credentials on a redirect to the same origin', async () => {
    const { url, requests } = await startSequenceServer((response) =>
      sendJson(response, 307, {}, { location: '/moved' })
    )
    expect(await getJson(url)).toBe('done')
    expect([requests[1].url.pathname, requests[1].headers.authorization]).toEqual(['/moved', 'Bearer s3cret'])
  })

  test('drops the credentials on a redirect to another port', async () => {
    const target = await startServer((_, response) => sendJson(response, 401))
    const { url } = await startSequenceServer((response) =>
      sendJson(response, 302, {}, { location: target.url })
    )
    await expect(getJson(url)).rejects.toThrow(
      `after a redirect to ${target.url}, returned HTTP 401. Check the`
    )
    expect(target.requests.map(({ headers }) => headers.authorization)).toEqual([undefined])
  })
})

describe('JsonClient behind a proxy', () => {
  /** A loopback address in a notation that is not exempt from proxies. */
  const getProxiedUrl = (protocol: string, port: number) => `${protocol}://[::ffff:7f00:1]:${port}/x`

  test("sends an HTTP request to the proxy, with the proxy's credentials", async () => {
    const [proxy, target] = [await startSequenceServer(), await startSequenceServer()]
    const url = getProxiedUrl('http', target.port)
    expect(await getJson(url, {}, { http_proxy: `me:p%40ss@127.0.0.1:${proxy.port}` })).toBe('done')
    expect([proxy.requests[0].url.href, proxy.requests[0].headers['proxy-authorization']]).toEqual([
      url,
      `Basic ${btoa('me:p@ss')}`
    ])
  })

  test('opens a tunnel for HTTPS without the token, and closes a tunnel that is never answered', async () => {
    const proxy = await startSequenceServer()
    const client = createClient({}, { HTTPS_PROXY: proxy.url.replace('//', '//me:pw@') })
    const request = client.requestJson(new URL(getProxiedUrl('https', proxy.port)), SERVICE)
    const [{ headers }, socket] = await once(proxy.server, 'connect')
    expect([headers.authorization, headers['proxy-authorization']]).toEqual([
      undefined,
      `Basic ${btoa('me:pw')}`
    ])
    const disconnection = finished(socket.resume(), { writable: false }).catch(() => undefined)
    client.close()
    await expect(request).rejects.toThrow(/aborted/)
    await disconnection
    socket.destroy()
  })

  test("reports a rejected tunnel without the proxy's password", async () => {
    const proxy = await startSequenceServer()
    proxy.server.on('connect', (_, socket) =>
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    )
    const env = { https_proxy: proxy.url.replace('//', '//me:hunter2@') }
    await expect(getJson(getProxiedUrl('https', proxy.port), {}, env)).rejects.toThrow(/^(?!.*hunter2).*407/)
  })
})

test.each([
  ['https://api.example.test', '', true],
  ['https://api.example.test', 'other.test, EXAMPLE.test', false],
  ['https://api.example.test', '.example.test:443', false],
  ['https://api.example.test', 'example.test:80,ample.test,', true],
  ['https://api.example.test', '*', false],
  ['https://localhost', '', false],
  ['http://api.example.test', '', false]
])('findProxyUrl for %s with no_proxy=%j uses https_proxy: %j', (url, noProxy, isProxied) => {
  expect(findProxyUrl(new URL(url), { https_proxy: 'proxy.test:3128', NO_PROXY: noProxy })).toBe(
    isProxied ? 'http://proxy.test:3128/' : undefined
  )
})

test.each(['0', '1.5', '30s'])('readRetryPolicy rejects the timeout %j', (value) => {
  expect(() => readRetryPolicy({ TERRAMATE_LIST_NETWORK_TIMEOUT: value })).toThrow(
    `Invalid TERRAMATE_LIST_NETWORK_TIMEOUT "${value}": expected an integer`
  )
})
