// The git layer's objects over a test checkout.
import type { Environment } from '../../src/common/run-context.js'
import { CommitHistory } from '../../src/git/commit-history.js'
import type { RemoteOptions } from '../../src/git/git-remote.js'
import { GitRepository } from '../../src/git/repository.js'
import { BASIC, type GitServerOptions, TOKEN, startGitServer } from './git-server.js'
import { GIT_ENV, type Origin, REPOSITORY } from './git.js'

export const AUTHORIZATION_HEADER = `AUTHORIZATION: basic ${BASIC}`

export const openRepository = (directory: string, env: Environment = {}, secrets: string[] = []) =>
  new GitRepository(directory, { env: { ...GIT_ENV, ...env }, mask: (secret) => secrets.push(secret) })

export const openHistory = (directory: string, env: Environment = {}, options: Partial<RemoteOptions> = {}) =>
  new CommitHistory(openRepository(directory, env), { name: 'origin', token: TOKEN, ...options })

/** Returns a depth-1 checkout of `sha` whose remote is a private repository on a loopback server. */
export async function createHostedCheckout(origin: Origin, sha: string, options: GitServerOptions = {}) {
  const server = await startGitServer({ repositories: { [REPOSITORY]: origin }, ...options })
  const checkout = origin.checkout(sha)
  checkout.git('remote', 'set-url', 'origin', `${server.url}/${REPOSITORY}`)
  return { server, checkout, env: { ...server.env, GITHUB_ACTIONS: 'true' } }
}
