import { getOrInsertComputed, once } from '../common/cache.js'
import { splitLines } from '../common/text.js'
import { ReadAheadStore } from '../fs/read-ahead.js'
import type { FileStore } from '../fs/file-tree.js'
import { type FsPath, type RepositoryPath, listAncestors } from '../fs/paths.js'
import { GitDirectory } from './git-directory.js'
import {
  type Commit,
  type DiffEntry,
  type GitObject,
  type IndexEntry,
  type StatusEntry,
  type TreeEntry,
  isObjectId
} from './objects.js'
import {
  getConfigValue,
  joinLines,
  parseCommit,
  parseConfig,
  parseIndex,
  parseObjects,
  parsePath,
  parseRawDiffs,
  parseStatus,
  parseTree,
  splitNulTerminated
} from './parse.js'
import { type GitCommandOptions, type GitConfig, type GitContext, GitRunner } from './runner.js'
import { WorkingTreeStore } from './working-tree-store.js'

/** `ignore = all` in .gitmodules would hide the changes of a submodule. */
const DIFF_FLAGS = ['-z', '--no-renames', '--ignore-submodules=none']
/** Windows limits a command line to 32,767 characters. */
const MAX_PATH_ARGUMENTS_LENGTH = 8000

/** Quotes a path for a command that reads one path from each line. */
const quotePath = (path: string): string =>
  `"${path.slice(1).replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

/** The local operations on a repository. Each starts at most one process, and none fetches. */
export class GitRepository {
  /** For `src/git/` only. */
  readonly getGitDirectory = once(() => new GitDirectory(this.topLevel))

  /** Returns the settings of all scopes, with includes: actions/checkout keeps its credentials in one. */
  readonly readConfig = once(async (): Promise<GitConfig> =>
    parseConfig(await this.runner.run(['config', '--list', '-z']))
  )

  readonly listIndex = once(async (): Promise<readonly IndexEntry[]> =>
    parseIndex(await this.runner.run(['ls-files', '-z', '-t', '--stage']))
  )

  /** Synchronous, because only the evaluation of generated code shows whether it is needed. */
  readonly getTrackedPaths = once(
    (): ReadonlySet<RepositoryPath> =>
      new Set(splitNulTerminated(this.runner.runSync(['ls-files', '-z'], {})).map(parsePath))
  )

  readonly mayBeSparseOrLackSymlinks = once(() => this.getGitDirectory().mayBeSparseOrLackSymlinks())

  private readonly commitsBySha = new Map<string, Commit>()
  private readonly treesBySha = new Map<string, Promise<readonly TreeEntry[]>>()

  constructor(
    readonly topLevel: FsPath,
    readonly context: GitContext,
    /** For `src/git/` only. */
    readonly runner = GitRunner.forCheckout(topLevel, context.env)
  ) {}

  isShallow(): boolean {
    return this.getGitDirectory().readShallowCommits().size > 0
  }

  isPartial(): boolean {
    return this.getGitDirectory().isPartial()
  }

  /** Returns the files on disk, corrected for a sparse checkout and for `core.symlinks = false`. */
  async openWorkingTree(): Promise<FileStore> {
    const disk = new ReadAheadStore(this.topLevel)
    if (!this.mayBeSparseOrLackSymlinks()) return disk
    const [index, config] = await Promise.all([this.listIndex(), this.readConfig()])
    const hasTextSymlinks = /^(false|no|off|0|)$/i.test(getConfigValue(config, 'core.symlinks') ?? 'true')
    return new WorkingTreeStore(disk, index, hasTextSymlinks)
  }

  /** Returns the URL after `insteadOf` rewriting, or undefined if there is no such remote. */
  async getRemoteUrl(name: string): Promise<string | undefined> {
    return this.readLine(['remote', 'get-url', '--', name], 2)
  }

  /** Returns the full name of the current branch, or undefined if HEAD is detached. */
  getCurrentRef(): Promise<string | undefined> {
    return this.readLine(['symbolic-ref', '--quiet', 'HEAD'], 1)
  }

  /** Resolves a revision of any syntax, such as `@{upstream}`, to a commit. */
  async resolveRevision(revision: string): Promise<string | undefined> {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]
    const sha = (await this.runner.tryRun(args)).stdout.toString().trim()
    return isObjectId(sha) ? sha : undefined
  }

  /** Returns one element for each revision: undefined where the repository lacks the commit. */
  async findCommits(revisions: readonly string[]): Promise<(Commit | undefined)[]> {
    const cachedCommits = revisions.map((revision) => this.findCachedCommit(revision))
    if (cachedCommits.every(Boolean)) return cachedCommits
    const objects = await this.readObjects(revisions.map((revision) => `${revision}^{commit}`))
    return objects.map(
      (object) => object && getOrInsertComputed(this.commitsBySha, object.id, () => parseCommit(object))
    )
  }

  /** Uses only the history that the repository has. `CommitHistory.findMergeBase` deepens a shallow clone. */
  findLocalMergeBase(left: string, right: string): Promise<string | undefined> {
    return this.readLine(['merge-base', left, right], 1)
  }

  /** Returns the commits that are reachable from `tips` and not from `exclude`, newest first. */
  async listCommits(
    tips: readonly string[],
    options: { exclude?: string; firstParent?: boolean } = {}
  ): Promise<string[]> {
    if (tips.length === 0) return []
    const flags = options.firstParent ? ['--first-parent'] : []
    const exclusions = options.exclude ? [`^${options.exclude}`] : []
    return splitLines(
      (await this.runner.run(['rev-list', ...flags, ...tips, ...exclusions, '--'])).toString()
    )
  }

  /** Returns the trees, or the trees and blobs, of `shas` that a partial clone lacks. */
  async listMissingObjects(
    shas: readonly string[],
    { includeBlobs }: { includeBlobs: boolean }
  ): Promise<string[]> {
    if (shas.length === 0 || !this.isPartial()) return []
    // Requesting a missing object by name would fetch it, or fail.
    const args = ['rev-list', '--objects', '--no-object-names', '--missing=print', '--no-walk']
    const output = await this.runner.run([
      ...args,
      ...(includeBlobs ? [] : ['--filter=blob:none']),
      ...shas,
      '--'
    ])
    return splitLines(output.toString()).flatMap((line) => (line.startsWith('?') ? line.slice(1) : []))
  }

  /** Returns the entries of a commit or tree: all of them, or those at or below `paths`. */
  async listTree(revision: string, paths: readonly RepositoryPath[] = []): Promise<readonly TreeEntry[]> {
    const readTree = async (pathArguments: readonly string[]): Promise<TreeEntry[]> => {
      const args = ['ls-tree', '-r', '-z', revision, '--', ...pathArguments]
      return parseTree(await this.runner.run(args, { env: { GIT_LITERAL_PATHSPECS: '1' } }))
    }
    if (paths.length === 0) return getOrInsertComputed(this.treesBySha, revision, () => readTree([]))
    if (!this.treesBySha.has(revision) && paths.join(' ').length <= MAX_PATH_ARGUMENTS_LENGTH)
      return readTree(paths.map((path) => path.slice(1) || '.'))
    const requestedPaths = new Set<string>(paths)
    const entries = await this.listTree(revision)
    return entries.filter(({ path }) => listAncestors(path).some((ancestor) => requestedPaths.has(ancestor)))
  }

  /** Returns one element for each name (an id, or `revision:path`): undefined where the object is missing. */
  async readObjects(names: readonly string[]): Promise<(GitObject | undefined)[]> {
    if (names.length === 0) return []
    return parseObjects(await this.runner.run(['cat-file', '--batch'], { input: joinLines(names) }))
  }

  readObjectsSync(names: readonly string[]): (GitObject | undefined)[] {
    return parseObjects(this.runner.runSync(['cat-file', '--batch'], { input: joinLines(names) }))
  }

  /** Returns the size in bytes of each object. */
  async readObjectSizes(ids: readonly string[]): Promise<number[]> {
    if (ids.length === 0) return []
    const output = await this.runner.run(['cat-file', '--batch-check=%(objectsize)'], {
      input: joinLines(ids)
    })
    return splitLines(output.toString()).map(Number)
  }

  /** Returns the differences from each of `bases` to `head`, in the order of `bases`. All are full SHAs. */
  async diffCommits(head: string, bases: readonly string[]): Promise<DiffEntry[][]> {
    if (bases.length === 0) return []
    // Each line names a commit and the commit to use as its parent.
    const input = joinLines(bases.map((base) => `${head} ${base}`))
    return parseRawDiffs(
      await this.runner.run(['diff-tree', '--raw', ...DIFF_FLAGS, '-r', '--always', '--stdin', '--'], {
        input
      })
    )
  }

  /** Returns the tracked files that may differ from `sha`. It includes files of which only the timestamp changed. */
  async diffWorkingTree(sha: string): Promise<DiffEntry[]> {
    return parseRawDiffs(await this.runner.run(['diff-index', '--raw', ...DIFF_FLAGS, sha, '--'])).flat()
  }

  /** Ignores differences in the executable bit on disk. */
  async readStatus(
    { untracked }: { untracked: boolean },
    options: GitCommandOptions = {}
  ): Promise<StatusEntry[]> {
    const args = ['status', '--porcelain=v2', ...DIFF_FLAGS, `--untracked-files=${untracked ? 'all' : 'no'}`]
    const config: GitConfig = [['core.fileMode', 'false'], ...(options.config ?? [])]
    return parseStatus(await this.runner.run(args, { ...options, config }))
  }

  /** Returns those of `paths` that match an ignore rule, whether or not they exist or are tracked. */
  async filterIgnored(paths: readonly RepositoryPath[]): Promise<Set<RepositoryPath>> {
    if (paths.length === 0) return new Set()
    // With the index, check-ignore searches all of it for each path, and rejects a path in a submodule.
    const input = paths.map((path) => `.${path}\0`).join('')
    const output = await this.runner.run(['check-ignore', '--no-index', '--stdin', '-z'], {
      input,
      maxExitCode: 1
    })
    return new Set(splitNulTerminated(output).map((path) => parsePath(path.slice('./'.length))))
  }

  /** Returns the blob id that git would store for each regular file on disk. */
  async hashFiles(paths: readonly RepositoryPath[]): Promise<string[]> {
    if (paths.length === 0) return []
    const input = joinLines(paths.map(quotePath))
    return splitLines((await this.runner.run(['hash-object', '--stdin-paths'], { input })).toString())
  }

  /** Returns the URL of the submodule at `path`, which can be relative. A local setting overrides .gitmodules. */
  async findSubmoduleUrl(path: RepositoryPath): Promise<string | undefined> {
    const args = ['config', '--no-includes', '--blob', ':.gitmodules', '--list', '-z']
    const declarations = parseConfig((await this.runner.tryRun(args)).stdout)
    const [pathKey] =
      declarations.findLast(([key, value]) => /^submodule\..+\.path$/.test(key) && `/${value}` === path) ?? []
    return (
      pathKey &&
      getConfigValue([...declarations, ...(await this.readConfig())], pathKey.replace(/path$/, 'url'))
    )
  }

  /** Also resolves the first parent of a cached commit, as in the base `HEAD~1`. */
  private findCachedCommit(revision: string): Commit | undefined {
    const childSha = /^(\w+)[~^]1?$/.exec(revision)?.[1]
    const sha = childSha === undefined ? revision : this.commitsBySha.get(childSha)?.parents[0]
    return this.commitsBySha.get(sha ?? '')
  }

  private async readLine(args: readonly string[], maxExitCode: number): Promise<string | undefined> {
    return (await this.runner.run(args, { maxExitCode })).toString().trim() || undefined
  }
}
