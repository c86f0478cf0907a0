// Sends HTTP requests with node:http. `fetch` would load undici and compile its WebAssembly parser, which takes
// longer than listing a small project.
import type * as HttpModule from 'node:http'
import type { Agent, IncomingHttpHeaders, IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { loadHttp, loadHttps, loadZlib } from '../common/builtin-modules.js'
import { getOrInsertComputed } from '../common/cache.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import type { Environment } from '../common/run-context.js'
import { decodeText } from '../common/text.js'
import { findProxyUrl } from './proxy.js'

export interface HttpRequest {
  readonly url: URL
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body: string | undefined
}

export interface HttpResponse {
  /** The URL after redirects. */
  readonly url: URL
  readonly status: number
  readonly headers: IncomingHttpHeaders
  readonly text: string
}

const MAX_REDIRECTS = 5
const REDIRECT_STATUSES = [301, 302, 303, 307, 308]

const loadProtocolModule = (url: URL): Pick<typeof HttpModule, 'Agent' | 'request'> =>
  url.protocol === 'https:' ? loadHttps() : loadHttp()

function readBody(response: IncomingMessage, url: URL): Promise<Buffer> {
  const limit = LIMITS.jsonRead
  return new Promise((resolve, reject) => {
    const isCompressed = response.headers['content-encoding'] === 'gzip'
    const body = isCompressed ? response.pipe(loadZlib().createGunzip()) : response
    const chunks: Buffer[] = []
    let byteCount = 0
    response.on('error', reject)
    body.on('error', reject).on('end', () => resolve(Buffer.concat(chunks)))
    body.on('data', (chunk: Buffer) => {
      chunks.push(chunk)
      byteCount += chunk.length
      if (byteCount > limit.max)
        body.destroy(new LimitExceededError(`The response from ${url.origin}`, limit))
    })
  })
}

/** Keeps connections open between requests, and follows the proxy variables in `env`. */
export class HttpTransport {
  private readonly agentsByOrigin = new Map<string, Agent>()
  private readonly sockets = new Set<Duplex>()

  constructor(private readonly env: Environment) {}

  /** Follows redirects. Another origin gets neither the `authorization` header nor a request body. */
  async send(initialRequest: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
    let request = initialRequest
    for (let redirectCount = 0; ; redirectCount++) {
      const response = await this.sendOnce(request, signal)
      const { location } = response.headers
      const url =
        location && REDIRECT_STATUSES.includes(response.status) ? URL.parse(location, request.url.href) : null
      if (!url || !/^https?:$/.test(url.protocol) || redirectCount === MAX_REDIRECTS) return response
      const headers = { ...request.headers }
      if (url.origin !== request.url.origin) {
        if (request.body !== undefined) return response
        delete headers.authorization
      }
      request = { ...request, url, headers }
    }
  }

  close(): void {
    for (const agent of this.agentsByOrigin.values()) agent.destroy()
    for (const socket of this.sockets) socket.destroy()
  }

  private sendOnce({ url, method, headers, body }: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const options = {
        method,
        headers: { ...headers, 'accept-encoding': 'gzip' },
        agent: this.getAgent(url)
      }
      const request = loadProtocolModule(url).request(url, options, (response) => {
        const status = response.statusCode ?? 0
        readBody(response, url).then(
          (bytes) => resolve({ url, status, headers: response.headers, text: decodeText(bytes) }),
          reject
        )
      })
      // A request that waits for a proxy tunnel emits no error when it is destroyed.
      const abortRequest = (): void => {
        reject(new Error('The request was aborted'))
        request.destroy()
      }
      signal.addEventListener('abort', abortRequest)
      request.on('error', reject).end(body)
    })
  }

  private getAgent(url: URL): Agent {
    return getOrInsertComputed(this.agentsByOrigin, url.origin, () => {
      const proxyUrl = findProxyUrl(url, this.env)
      const proxyEnv = proxyUrl === undefined ? undefined : { http_proxy: proxyUrl, https_proxy: proxyUrl }
      const agent = new (loadProtocolModule(url).Agent)({ keepAlive: true, proxyEnv })
      // `agent.destroy()` does not close a connection whose CONNECT request the proxy has not answered.
      const createConnection = agent.createConnection.bind(agent)
      agent.createConnection = (...args) => {
        const socket = createConnection(...args)
        if (socket) this.sockets.add(socket)
        return socket
      }
      return agent
    })
  }
}
