import { CloudError, quote } from '../common/errors.js'
import { parseGitUrl, trimRepositoryPath } from '../git/url.js'
import type { ProjectLoader } from '../project/load.js'

/** Returns `host/owner/name` as Terramate derives it from the URL of a remote, or undefined for a local path. */
export function getRepositoryName(remoteUrl: string): string | undefined {
  const url = parseGitUrl(remoteUrl)
  // A path that contains "@" can be the rest of a password that contains a slash.
  if (!url || /[@\\]/.test(url.path)) return undefined
  // Unlike git, Terramate reads leading digits of an scp-like path as a port, and it names the Cloud's rows.
  const scpMatch = url.protocol === 'scp' ? /^(\d+)\/(.*)/.exec(url.path) : null
  const [, port = url.port, path = url.path] = scpMatch ?? []
  const hostname = url.hostname.replace(/^www\.|[[\]]/g, '').toLowerCase()
  const host = port && port !== '80' && port !== '443' ? `${hostname}:${port}` : hostname
  const decodedPath = process.getBuiltinModule('node:querystring').unescape(path.replace(/[?#].*/, ''))
  return `${host}/${trimRepositoryPath(decodedPath)}`
}

/** Returns the name under which Terramate Cloud knows the project. No error shows the URL, which can contain a token. */
export async function findRepositoryName(project: ProjectLoader): Promise<string> {
  const remoteName = project.rootConfig.git.defaultRemote ?? 'origin'
  const createError = (cause: string): CloudError =>
    new CloudError(
      `Terramate Cloud identifies a project by the URL of its git remote ${quote(remoteName)}, but ${cause}`
    )
  const git = project.repository?.git
  if (!git)
    throw createError('the project is not in a git repository. Run in a clone that was made with git.')

  const url = await git.getRemoteUrl(remoteName)
  if (url === undefined)
    throw createError('there is no such remote. Add it, or set terramate.config.git.default_remote.')
  const name = getRepositoryName(url)
  if (name) return name
  throw createError(
    'that is a directory or a malformed URL. Point it at the hosted repository with "git remote set-url".'
  )
}
