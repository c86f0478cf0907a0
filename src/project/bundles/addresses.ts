// Resolves a `source` attribute. Terramate names its copies and its cache after go-getter's canonical form of it.
import { posix } from 'node:path'
import { ConfigError, quote } from '../../common/errors.js'
import { redactSecrets } from '../../common/redact.js'
import { ROOT, resolvePath } from '../../fs/paths.js'
import { parseGitUrl } from '../../git/url.js'

export interface SourceAddress {
  /** A remote source in canonical form, without its subdirectory: `git::https://github.com/o/r.git?ref=v1`. */
  readonly remote: string | undefined
  /** A project path, or the subdirectory of the remote source as written. */
  readonly path: string
}

const SHORTHAND = /^((?:github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/]+?)(?:\.git)?(?:\/(.*))?$/s

export const quoteSource = (source: string): string => quote(redactSecrets(source))

/** Splits `url` before its `?`. */
export function splitQuery(url: string): [location: string, query: string] {
  const queryIndex = url.indexOf('?')
  return queryIndex < 0 ? [url, ''] : [url.slice(0, queryIndex), url.slice(queryIndex)]
}

function parseRemoteAddress(source: string): SourceAddress {
  const [address, query] = splitQuery(source)
  const getter = /^[a-z\d]+::/i.exec(address)?.[0] ?? ''
  const subdirectoryIndex = address.indexOf('//', address.includes('://') ? address.indexOf('://') + 3 : 0)
  const location = address.slice(getter.length, subdirectoryIndex < 0 ? undefined : subdirectoryIndex)
  const path = subdirectoryIndex < 0 ? '' : address.slice(subdirectoryIndex + 2)

  const [, repository, shorthandPath = ''] = SHORTHAND.exec(location) ?? []
  if (repository) {
    const remote = `${getter || 'git::'}https://${repository}.git${query}`
    return { remote, path: shorthandPath ? posix.join(shorthandPath, path) : path }
  }
  // go-getter recognizes the scp-like form only with the user "git".
  const url = parseGitUrl(location)
  if (url?.protocol !== 'scp' || url.userInfo !== 'git') return { remote: getter + location + query, path }
  const parameters = new URLSearchParams(query)
  parameters.sort()
  const sshUrl = `ssh://git@${url.hostname}/${url.path.replace(/^\//, '')}`
  return { remote: `${getter || 'git::'}${sshUrl}${query && `?${parameters.toString()}`}`, path }
}

/** Resolves `source` against `base`: a directory of the project, or the definition that contains the attribute. */
export function resolveAddress(source: string, base: SourceAddress): SourceAddress {
  if (!source.startsWith('/') && !source.startsWith('.')) return parseRemoteAddress(source)
  const { remote } = base
  if (remote !== undefined) {
    return { remote, path: (source.startsWith('/') ? source : posix.join(ROOT, base.path, source)).slice(1) }
  }
  const path = resolvePath(base.path, source)
  if (path) return { remote, path }
  throw new ConfigError(
    `The source ${quoteSource(source)} is outside the project. Move the definition into it.`
  )
}
