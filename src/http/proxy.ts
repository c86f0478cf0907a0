// The proxy variables, with the semantics that GitHub's runner and toolkit give them.
import { OptionError } from '../common/errors.js'
import type { Environment } from '../common/run-context.js'

const readVariable = (env: Environment, name: string): string | undefined =>
  (env[name] || env[name.toUpperCase()])?.trim()

function isProxyBypassed({ hostname, port, protocol }: URL, noProxy = ''): boolean {
  if (/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname)) return true
  const addresses = [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`]
  return noProxy.split(',').some((entry) => {
    const domain = entry.trim().toLowerCase()
    const suffix = domain.startsWith('.') ? domain : `.${domain}`
    return (
      domain === '*' ||
      addresses.some((address) => address === domain || (domain !== '' && address.endsWith(suffix)))
    )
  })
}

/** Returns the URL of the proxy for requests to `url`, or undefined for a direct connection. */
export function findProxyUrl(url: URL, env: Environment): string | undefined {
  const name = url.protocol === 'https:' ? 'https_proxy' : 'http_proxy'
  const value = readVariable(env, name)
  if (!value || isProxyBypassed(url, readVariable(env, 'no_proxy'))) return undefined
  const proxyUrl = URL.parse(value.includes('://') ? value : `http://${value}`)
  if (proxyUrl?.protocol === 'http:' || proxyUrl?.protocol === 'https:') return proxyUrl.href
  // The value is not shown, because it can contain a password.
  throw new OptionError(`Invalid ${name}: expected a URL such as http://proxy.example.com:3128.`)
}
