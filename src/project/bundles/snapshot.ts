// Copies a remote source into memory, so that its temporary repository is removed before anything is evaluated.
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { FileTree } from '../../fs/file-tree.js'
import { GitFileStore } from '../../git/file-store.js'
import { SYMLINK_MODE, type TreeEntry, isRegularMode } from '../../git/objects.js'
import type { GitContext } from '../../git/runner.js'
import { type CommitRequest, withFetchedCommit } from '../../git/temporary-repository.js'

const isContentNeeded = ({ path, mode }: TreeEntry): boolean =>
  mode === SYMLINK_MODE || (isRegularMode(mode) && /\.(hcl|tm)$/.test(path))

/** Returns every name in the requested commit, and the content of its symlinks and its `.hcl` and `.tm` files. */
export function fetchSnapshot(request: CommitRequest, context: GitContext): Promise<FileTree> {
  return withFetchedCommit(request, context, async (repository, sha) => {
    const entries = await repository.listTree(sha)
    const blobEntries = entries.filter(isContentNeeded)
    const ids = blobEntries.map(({ id }) => id)
    const byteCount = (await repository.readObjectSizes(ids)).reduce((sum, size) => sum + size, 0)
    if (byteCount > LIMITS.fetchedFiles.max) throw new LimitExceededError('This source', LIMITS.fetchedFiles)

    const preloadedBlobs = await repository.readObjects(ids)
    const missingBlobHint = 'only .hcl and .tm files are read from a remote source. Rename the file.'
    return new FileTree(
      new GitFileStore({ entries, blobEntries, preloadedBlobs, missingBlobHint }),
      repository.topLevel
    )
  })
}
