// Fetches one commit of another repository into a temporary bare repository.
// Nothing is checked out, so no hook, filter or submodule can run.
import { join } from 'node:path'
import { withTemporaryDirectory } from '../common/cleanup.js'
import { GitError, getErrorMessage, isSystemError } from '../common/errors.js'
import { readRetryPolicy } from '../common/retry.js'
import { FETCH_COMMAND, type RemoteFailure, runRemoteCommand } from './remote-command.js'
import { GitRepository } from './repository.js'
import { type GitConfig, type GitContext, GitRunner } from './runner.js'

export interface CommitRequest {
  readonly url: string
  /** A branch, a tag, `HEAD`, or a full or abbreviated SHA. */
  readonly ref: string
  /** Names the repository in error messages, without credentials. */
  readonly description: string
  /** Ends the error message for a permanent failure. */
  readonly hint: string
  readonly omitBlobs?: boolean
  readonly config?: GitConfig
  readonly secrets?: readonly string[]
}

const REMOTE_NAME = 'terramate-source'
const FETCHED_REF = 'refs/fetched'
const ALL_REFSPECS = ['refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*']

type ObjectFormat = 'sha1' | 'sha256'

/** No server resolves an abbreviated SHA, so finding one takes the whole history. */
const isAbbreviatedSha = (ref: string): boolean => /^[\da-f]{4,63}$/i.test(ref) && ref.length !== 40

async function fetchRef(
  repository: GitRepository,
  request: CommitRequest,
  objectFormat: ObjectFormat
): Promise<RemoteFailure | undefined> {
  const { url, ref, secrets } = request
  const refspecs = isAbbreviatedSha(ref) ? ALL_REFSPECS : [`${ref}:${FETCHED_REF}`]
  // As settings, `url` and `ref` cannot be parsed as options, and no process list shows them.
  const config: GitConfig = [
    [`remote.${REMOTE_NAME}.url`, url],
    ...refspecs.map((refspec) => [`remote.${REMOTE_NAME}.fetch`, `+${refspec}`] as const),
    ['protocol.allow', 'never'],
    ['protocol.https.allow', 'always'],
    ['protocol.ssh.allow', 'always'],
    ['core.hooksPath', join(repository.topLevel, 'no-hooks')],
    ...(request.config ?? [])
  ]
  await repository.runner.run(
    ['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`],
    { config }
  )
  const depthArgs = isAbbreviatedSha(ref) ? [] : ['--depth=1']
  const filterArgs = request.omitBlobs ? ['--filter=blob:none'] : []
  const args = [...FETCH_COMMAND, ...depthArgs, ...filterArgs, REMOTE_NAME]
  const policy = readRetryPolicy(repository.context.env)
  return (await runRemoteCommand(repository.runner, args, { config, policy, secrets })).failure
}

/** Calls `readTree` with the temporary repository and the SHA of `request.ref`, then removes the repository. */
export async function withFetchedCommit<T>(
  request: CommitRequest,
  context: GitContext,
  readTree: (repository: GitRepository, sha: string) => Promise<T>
): Promise<T> {
  const { ref, description, hint } = request
  const fetchAs = (objectFormat: ObjectFormat): Promise<T> =>
    withTemporaryDirectory('terramate-source-', async (directory) => {
      const repository = new GitRepository(
        directory,
        context,
        GitRunner.forBareRepository(directory, context.env)
      )
      const failure = await fetchRef(repository, request, objectFormat)
      // Both repositories must use the same hash algorithm, and only a failed fetch reveals the remote's.
      if (failure?.kind === 'object-format' && objectFormat === 'sha1') return fetchAs('sha256')
      if (failure?.kind === 'transient') throw new GitError(`Cannot fetch ${description}: ${failure.message}`)
      if (failure) throw new GitError(`Cannot fetch ${description}: ${failure.message} ${hint}`)
      const sha = await repository.resolveRevision(isAbbreviatedSha(ref) ? ref : FETCHED_REF)
      if (sha === undefined)
        throw new GitError(`Cannot fetch ${description}: no commit is named ${ref}. ${hint}`)
      return readTree(repository, sha)
    })
  try {
    return await fetchAs(/^[\da-f]{64}$/i.test(ref) ? 'sha256' : 'sha1')
  } catch (error) {
    if (!isSystemError(error)) throw error
    const message = `Cannot fetch ${description}: ${getErrorMessage(error)}. Set TMPDIR to a writable directory.`
    throw new GitError(message, undefined, { cause: error })
  }
}
