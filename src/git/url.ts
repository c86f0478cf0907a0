import { posix } from 'node:path'

export interface GitUrl {
  /** The scheme in lower case, or `scp` for `user@host:path`. */
  readonly protocol: string
  /** The text before `@`: a user name, `user:password` or a token. */
  readonly userInfo: string | undefined
  /** As written. An IPv6 address keeps its brackets. */
  readonly hostname: string
  readonly port: string | undefined
  /** Everything after the separator that follows the host and port. */
  readonly path: string
}

const AUTHORITY = String.raw`(?:(?<userInfo>[^/]*)@)?(?<hostname>[^\s/\\:@?#[\]]+|\[[\da-f:.]+\])`
const URL_FORM = new RegExp(
  String.raw`^(?!file:)(?<protocol>[a-z+]+)://${AUTHORITY}(?::(?<port>\d*))?/(?<path>.*)$`,
  'i'
)
/** One letter before the colon is a Windows drive, and `name::` selects a remote helper. */
const SCP_FORM = new RegExp(String.raw`^(?![a-z]:|file:)${AUTHORITY}:(?!//|:)(?<path>.*)$`, 'i')

/** Parses the URL of a hosted repository. Returns undefined for a local path or a malformed URL. */
export function parseGitUrl(url: string): GitUrl | undefined {
  const {
    protocol = 'scp',
    userInfo,
    hostname,
    port,
    path = ''
  } = (URL_FORM.exec(url) ?? SCP_FORM.exec(url))?.groups ?? {}
  if (hostname === undefined) return undefined
  return { protocol: protocol.toLowerCase(), userInfo, hostname, port: port || undefined, path }
}

/** Removes the outer slashes and the `.git` suffix from the path of a repository URL. */
export const trimRepositoryPath = (path: string): string =>
  path.replace(/^\/+|\/+$/g, '').replace(/\.git$/, '')

/** Resolves a submodule URL that starts with `./` or `../` against the URL of its superproject, as git does. */
export function resolveRelativeUrl(baseUrl: string, relativeUrl: string): string {
  const base = baseUrl.replace(/\/$/, '')
  const basePath = parseGitUrl(base)?.path ?? base.replace(/^(file:\/\/)?\/?/, '')
  // `..` stops at the root of the path, so the result stays on the superproject's server.
  return base.slice(0, base.length - basePath.length) + posix.join('/', basePath, relativeUrl).slice(1)
}
