// The git settings that authenticate to the workflow's GitHub server.
import { getConfigValue } from './parse.js'
import { type GitConfig, type GitContext, isGitHubActions } from './runner.js'

export interface GitCredentials {
  readonly config: GitConfig
  readonly secrets: readonly string[]
}

export const NO_CREDENTIALS: GitCredentials = { config: [], secrets: [] }

/** Returns the `Authorization` header for `server` that actions/checkout or the user has stored. */
export function findStoredHeader(config: GitConfig, server: URL): string | undefined {
  const scope = `http.${server.origin}`
  const appliesToServer = (key: string): boolean =>
    key === 'http.extraheader' ||
    key === `${scope}.extraheader` ||
    (key.startsWith(`${scope}/`) && key.endsWith('.extraheader'))
  return config.findLast(([key, value]) => appliesToServer(key) && /^authorization:/i.test(value))?.[1]
}

/** Returns settings that send `header` to `server` and to no other host. */
export function createHeaderCredentials(
  header: string,
  server: URL,
  config: GitConfig,
  { env }: GitContext
): GitCredentials {
  const scope = `http.${server.origin}/`
  const mayHaveSshKey =
    !isGitHubActions(env) ||
    env.GIT_SSH_COMMAND ||
    env.SSH_AUTH_SOCK ||
    getConfigValue(config, 'core.sshcommand')
  return {
    config: [
      [`${scope}.extraheader`, header],
      // After a redirect, git would send the header to the new host too.
      [`${scope}.followRedirects`, 'false'],
      ...(mayHaveSshKey ? [] : [[`url.${server.origin}/.insteadOf`, `git@${server.hostname}:`] as const])
    ],
    secrets: header.split(' ').slice(-1)
  }
}

export function createTokenCredentials(
  token: string,
  server: URL,
  config: GitConfig,
  context: GitContext
): GitCredentials {
  const encodedToken = Buffer.from(`x-access-token:${token}`).toString('base64')
  context.mask(encodedToken)
  const credentials = createHeaderCredentials(`AUTHORIZATION: basic ${encodedToken}`, server, config, context)
  return { ...credentials, secrets: [token, encodedToken] }
}
