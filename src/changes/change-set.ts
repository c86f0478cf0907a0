import { existsSync, realpathSync } from 'node:fs'
import { GitError, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { type FsPath, type RepositoryPath, fromFsPath } from '../fs/paths.js'
import type { CommitHistory } from '../git/commit-history.js'
import type { ProjectLoader } from '../project/load.js'
import type { Project, RepositoryLayout } from '../project/model.js'
import { type BaseContext, listComparedShas } from './base-commit/context.js'
import { createBaseContext, resolveBase } from './base-commit/index.js'
import { type BaseSnapshot, type SnapshotSource, createBaseSnapshot } from './base-snapshot.js'
import {
  type WorkingTreeOptions,
  listCommittedChanges,
  listFilesAsAdded,
  listWorkingTreeChanges,
  mergeChanges
} from './changed-files.js'
import { openCommitHistory } from './commit-history.js'
import type { BaseCommit, ChangeSet, ChangedFile } from './model.js'
import { type Comparison, createTriggerScope } from './trigger-scope.js'

export interface ChangeOptions extends WorkingTreeOptions {
  readonly base: string | undefined
  readonly token: string | undefined
  /** This file never counts as changed. */
  readonly outputFile: FsPath | undefined
  /** Adds the discovered stacks to a base project. Set it only if the `discover` option is set. */
  readonly prepareProject?: ((project: Project) => Promise<Project>) | undefined
}

/** The changes that git reports, with access to the compared commits. */
export interface GitChangeSet extends ChangeSet {
  /** One for each compared commit, newest first. There can be some even if `base.sha` is undefined. */
  readonly snapshots: readonly BaseSnapshot[]
  readonly layout: RepositoryLayout
  readonly baseContext: BaseContext
  readonly includesDiscoveredStacks: boolean
  /** Returns the snapshot of any commit that the checkout has. */
  createSnapshot(sha: string): Promise<BaseSnapshot>
  /** Returns the changed files that the `ignore-change` trigger in `triggerFile` does not cover. */
  listUncoveredPaths(triggerFile: RepositoryPath): Promise<ReadonlySet<RepositoryPath>>
}

interface CommittedChanges {
  readonly baseContext: BaseContext
  readonly base: BaseCommit
  /** The comparison with the base is first. */
  readonly comparisons: readonly Comparison[]
}

async function compareCommits(
  baseContext: BaseContext,
  baseOption: string | undefined,
  { rootConfig }: ProjectLoader
): Promise<CommittedChanges> {
  const { history, head } = baseContext
  const selection = await resolveBase(baseContext, baseOption, rootConfig.git)
  const shas = listComparedShas(selection)
  const diffs = await listCommittedChanges(history, head.sha, shas)
  const comparisons = shas.map((sha, index) => ({ sha, files: diffs[index] ?? [] }))
  return { baseContext, base: { sha: selection.sha, description: selection.description }, comparisons }
}

async function sortNewestFirst(
  history: CommitHistory,
  comparisons: readonly Comparison[]
): Promise<readonly Comparison[]> {
  if (comparisons.length < 2) return comparisons
  const commits = await history.findCommits(comparisons.map(({ sha }) => sha))
  const timesBySha = new Map(commits.map((commit) => [commit?.sha, commit?.committedAt]))
  const getTime = ({ sha }: Comparison): number => timesBySha.get(sha) ?? 0
  return comparisons.toSorted((left, right) => getTime(right) - getTime(left))
}

const resolveSymlinks = (path: FsPath): FsPath => (existsSync(path) ? realpathSync.native(path) : path)

/** Selects the base, and finds the files that differ from it in commits or in the working tree. */
export async function findChanges(
  loader: ProjectLoader,
  options: ChangeOptions,
  runContext: RunContext
): Promise<GitChangeSet> {
  const { repository: layout, rootConfig } = loader
  if (!layout) {
    throw new GitError(
      `Cannot detect changes: ${quote(loader.tree.fsRoot)} is not in a git repository. Run actions/checkout first, with git installed; without git, it downloads only the files.`
    )
  }
  const { token, outputFile, prepareProject } = options
  const { git } = layout
  const { history, event } = openCommitHistory(git, rootConfig, token, runContext)
  const [{ baseContext, base, comparisons }, workingTreeFiles] = await Promise.all([
    createBaseContext({ history, event, token }, rootConfig.git, runContext).then((context) =>
      compareCommits(context, options.base, loader)
    ),
    listWorkingTreeChanges(history, options)
  ])

  const { head } = baseContext
  const outputPath = outputFile && fromFsPath(resolveSymlinks(git.topLevel), resolveSymlinks(outputFile))
  const addWorkingTree = (diffs: readonly (readonly ChangedFile[])[]): ChangedFile[] =>
    mergeChanges(diffs, workingTreeFiles, outputPath)
  const diffs =
    base.sha === undefined ? [await listFilesAsAdded(git, head.sha)] : comparisons.map(({ files }) => files)
  const files = addWorkingTree(diffs)
  const source: SnapshotSource = { loader, layout, history, prepareProject, runContext }
  const toSnapshot = ({ sha, files: diff }: Comparison): BaseSnapshot =>
    createBaseSnapshot(source, sha, diffs.length === 1 && diffs[0] === diff ? files : addWorkingTree([diff]))
  const sortedComparisons = await sortNewestFirst(history, comparisons)
  return {
    base,
    files,
    snapshots: sortedComparisons.map(toSnapshot),
    layout,
    baseContext,
    includesDiscoveredStacks: prepareProject !== undefined,
    async createSnapshot(sha) {
      const [diff = []] = await listCommittedChanges(history, head.sha, [sha])
      return toSnapshot({ sha, files: diff })
    },
    listUncoveredPaths: createTriggerScope(baseContext, sortedComparisons, workingTreeFiles)
  }
}
