import { GitError } from '../common/errors.js'
import type { FileTree } from '../fs/file-tree.js'
import type { RepositoryPath } from '../fs/paths.js'
import { GitFileStore } from './file-store.js'
import { type Commit, SUBMODULE_MODE, SYMLINK_MODE, type StatusEntry, type TreeEntry } from './objects.js'
import { FetchError, GitRemote, type RemoteOptions } from './git-remote.js'
import type { GitRepository } from './repository.js'

const INITIAL_DEPTH = 32
const DEPTH_GROWTH_FACTOR = 4
/** One repetition is tolerated, because a concurrent run can restore the previous shallow boundary. */
const MAX_REPEATED_FETCHES = 1

/**
 * Answers queries about commits as a full clone would, and fetches what a shallow or partial clone lacks.
 * Each `description` names the requested objects in the error message "Cannot fetch DESCRIPTION".
 */
export class CommitHistory {
  readonly remote: GitRemote
  private lastExclusiveOperation: Promise<unknown> = Promise.resolve()

  constructor(
    readonly repository: GitRepository,
    remoteOptions: RemoteOptions
  ) {
    this.remote = new GitRemote(repository, remoteOptions)
  }

  /** Returns the commits that the checkout has, without fetching. */
  findCommits(revisions: readonly string[]): Promise<(Commit | undefined)[]> {
    return this.repository.findCommits(revisions)
  }

  /** Fetches only the missing commits, because `--depth` would truncate the history of the others. */
  fetchMissingCommits(shas: readonly string[], description: string): Promise<void> {
    return this.runExclusively(async () => {
      for (;;) {
        const missingShas = await this.filterMissingCommits(shas)
        const depth = this.repository.isShallow() ? 1 : undefined
        if (missingShas.length === 0 || (await this.remote.tryFetchCommits(missingShas, depth, description)))
          return
      }
    })
  }

  /** Like `fetchMissingCommits`, but returns the commits that the remote does not have instead of failing. */
  async fetchAvailableCommits(shas: readonly string[], description: string): Promise<string[]> {
    try {
      await this.fetchMissingCommits(shas, description)
      return []
    } catch (error) {
      if (!(error instanceof FetchError) || error.failure.kind !== 'missing-object') throw error
      if (shas.length === 1) return [...shas]
      // The server names only the first commit that it lacks. If it names none, each is requested alone.
      const namedShas = shas.filter((sha) => error.failure.output.includes(sha))
      const groups =
        namedShas.length > 0 ? [shas.filter((sha) => !namedShas.includes(sha))] : shas.map((sha) => [sha])
      const unavailableShas = await Promise.all(
        groups.map((group) => this.fetchAvailableCommits(group, description))
      )
      return [...namedShas, ...unavailableShas.flat()]
    }
  }

  /** A clone made with `--filter=tree:0` has commits without their trees. */
  async fetchMissingTrees(shas: readonly string[]): Promise<void> {
    const missingIds = await this.repository.listMissingObjects(shas, { includeBlobs: false })
    await this.remote.fetchObjects(missingIds, 'the directories of the base commit')
  }

  /** Fetches the blobs of `entries`, which belong to the commit `sha`, that a partial clone lacks. */
  async fetchMissingBlobs(sha: string, entries: readonly TreeEntry[]): Promise<void> {
    if (entries.length === 0) return
    const missingIds = new Set(await this.repository.listMissingObjects([sha], { includeBlobs: true }))
    const requestedIds = new Set(entries.map(({ id }) => id))
    await this.remote.fetchObjects([...missingIds.intersection(requestedIds)], 'the files of the base commit')
  }

  /** Returns undefined if the histories are unrelated. Fetches `otherSha` if necessary. */
  async findMergeBase(head: string, otherSha: string, description: string): Promise<string | undefined> {
    const { repository } = this
    if (head === otherSha) return head
    if (!repository.isShallow()) {
      await this.fetchMissingCommits([otherSha], description)
      return repository.findLocalMergeBase(head, otherSha)
    }
    return this.deepenUntilFound([head, otherSha], INITIAL_DEPTH, description, async (boundary) => {
      const candidate = await repository.findLocalMergeBase(head, otherSha)
      if (candidate === undefined || candidate === head || candidate === otherSha) return candidate
      // A shallow commit that is not an ancestor of the candidate can hide the path to a newer merge base.
      const newerCommits = await repository.listCommits([head, otherSha], { exclude: candidate })
      return newerCommits.some((sha) => boundary.has(sha)) ? undefined : candidate
    })
  }

  /** Returns the first-parent chain from `tip` down to, but without, `base`. Call `findMergeBase` on them first. */
  listFirstParents(tip: string, base: string): Promise<string[]> {
    return this.repository.listCommits([tip], { exclude: base, firstParent: true })
  }

  /** Resolves a revision that may lie beyond the shallow boundary of `start`, probably within `depth` commits. */
  resolveWithDeepening(
    start: string,
    revision: string,
    description: string,
    depth = INITIAL_DEPTH
  ): Promise<string | undefined> {
    return this.deepenUntilFound(
      [start],
      depth,
      description,
      async () => (await this.findCommits([revision]))[0]?.sha
    )
  }

  /** Like `GitRepository.readStatus`. Git fetches a .gitignore that a sparse, partial clone lacks. */
  async readStatus(options: { untracked: boolean }): Promise<StatusEntry[]> {
    const { repository } = this
    const mayFetch = repository.isPartial() && repository.mayBeSparseOrLackSymlinks()
    return repository.readStatus(options, mayFetch ? await this.remote.getLazyFetchOptions() : {})
  }

  /**
   * Returns the files of the commit `sha`. Unchanged files are read from `workingTree`. Of the others, symlinks
   * and those that pass `shouldPreload` are read now, and the rest on demand.
   */
  async openCommit(
    sha: string,
    workingTree: FileTree,
    shouldPreload: (entry: TreeEntry) => boolean
  ): Promise<GitFileStore> {
    const { repository } = this
    const [entries, differences] = await Promise.all([
      repository.listTree(sha),
      repository.diffWorkingTree(sha)
    ])
    const changedPaths = new Set(differences.map(({ path }) => path))
    const blobEntries = entries.filter(
      ({ path, mode }) => mode === SYMLINK_MODE || (mode !== SUBMODULE_MODE && changedPaths.has(path))
    )
    await this.fetchMissingBlobs(sha, blobEntries)
    const preloadedEntries = blobEntries.filter(
      (entry) => entry.mode === SYMLINK_MODE || shouldPreload(entry)
    )
    return new GitFileStore({
      entries,
      blobEntries,
      preloadedBlobs: await repository.readObjects(preloadedEntries.map(({ id }) => id)),
      readBlobs: (ids) => repository.readObjectsSync(ids),
      workingTree,
      missingBlobHint: `the checkout lacks its version at ${sha}. Check out without a filter.`
    })
  }

  listSubmoduleFiles(path: RepositoryPath, sha: string): Promise<readonly TreeEntry[]> {
    return this.remote.listSubmoduleFiles(path, sha)
  }

  /** Operations that change the shallow boundary run one at a time: git allows only one such fetch. */
  private runExclusively<T>(operation: () => Promise<T>): Promise<T> {
    const result = this.lastExclusiveOperation.then(operation)
    this.lastExclusiveOperation = result.catch(() => undefined)
    return result
  }

  /** Deepens the history of `tips` until `findResult` returns a commit, or the history is complete. */
  private deepenUntilFound(
    tips: readonly string[],
    initialDepth: number,
    description: string,
    findResult: (boundary: ReadonlySet<string>) => Promise<string | undefined>
  ): Promise<string | undefined> {
    const gitDirectory = this.repository.getGitDirectory()
    return this.runExclusively(async () => {
      const commitsWithParents = new Set<string>()
      const previousRequests: string[] = []
      let missingTips = await this.filterMissingCommits(tips)
      for (;;) {
        const boundary = gitDirectory.readShallowCommits()
        const result = missingTips.length > 0 ? undefined : await findResult(boundary)
        const localCommits = result
          ? []
          : await this.repository.listCommits(tips.filter((tip) => !missingTips.includes(tip)))
        // If a concurrent run moved the boundary meanwhile, these results describe different histories.
        if (boundary.symmetricDifference(gitDirectory.readShallowCommits()).size > 0) continue
        // The boundary is requested instead of the tips, which can be commits that an earlier step created.
        const requestedShas = [...missingTips, ...localCommits.filter((sha) => boundary.has(sha))]
        if (result || requestedShas.length === 0) return result

        const request = requestedShas.join()
        if (previousRequests.filter((previous) => previous === request).length > MAX_REPEATED_FETCHES)
          throw new GitError(
            `Cannot fetch ${description}: the remote is shallow too. Set base to a commit that the checkout has.`
          )
        for (const sha of localCommits) if (!boundary.has(sha)) commitsWithParents.add(sha)
        const depth =
          boundary.size > 0 ? initialDepth * DEPTH_GROWTH_FACTOR ** previousRequests.length : undefined
        if (await this.remote.tryFetchCommits(requestedShas, depth, description)) {
          previousRequests.push(request)
          missingTips = []
          await this.restoreTruncatedHistory(commitsWithParents, description)
        } else {
          missingTips = await this.filterMissingCommits(tips)
        }
      }
    })
  }

  /** A new shallow boundary can fall inside history that the checkout had, and would hide the rest of it. */
  private async restoreTruncatedHistory(
    commitsWithParents: ReadonlySet<string>,
    description: string
  ): Promise<void> {
    for (;;) {
      const truncatedShas = [
        ...this.repository.getGitDirectory().readShallowCommits().intersection(commitsWithParents)
      ]
      if (truncatedShas.length === 0) return
      if (await this.remote.tryFetchCommits(truncatedShas, commitsWithParents.size + 1, description)) return
    }
  }

  private async filterMissingCommits(shas: readonly string[]): Promise<string[]> {
    const commits = await this.findCommits(shas)
    return shas.filter((_, index) => !commits[index])
  }
}
