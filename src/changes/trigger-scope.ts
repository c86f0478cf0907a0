// An `ignore-change` trigger covers only the pull request, merge queue entry or push that added it.
import { getOrInsertComputed, once } from '../common/cache.js'
import type { RepositoryPath } from '../fs/paths.js'
import { isNullId } from '../git/objects.js'
import { getDetailsOrDefault } from '../github/event.js'
import type { BaseContext } from './base-commit/context.js'
import { listCommittedChanges } from './changed-files.js'
import type { ChangedFile } from './model.js'

/** Each commit is diffed with HEAD, which is quadratic. A trigger from an older commit covers nothing. */
const MAX_SEARCHED_COMMITS = 250

const HISTORY_DESCRIPTION = 'the commits that determine the scope of an ignore-change trigger'

export interface Comparison {
  readonly sha: string
  /** The files that differ between `sha` and HEAD. */
  readonly files: readonly ChangedFile[]
}

/** A commit, as the versions of the files in which it differs from HEAD. */
interface CommitState {
  readonly sha: string
  readonly versions: ReadonlyMap<RepositoryPath, string>
}

/** The commits after `start`, up to and including `end`. */
interface CommitRange {
  readonly start: CommitState
  readonly end: CommitState
}

function toCommitState({ sha, files }: Comparison): CommitState {
  const getVersion = ({ baseEntry }: ChangedFile): string => (baseEntry ? baseEntry.mode + baseEntry.id : '')
  return { sha, versions: new Map(files.map((file) => [file.path, getVersion(file)])) }
}

class TriggerScope {
  private readonly head: CommitState
  private readonly comparedCommits: readonly CommitState[]
  private readonly uncoveredPathsByKey = new Map<string, ReadonlySet<RepositoryPath>>()

  /** The current push or queue entry, and the compared commits that lie inside it, as `base: HEAD~1` can. */
  private readonly loadEventRange = once(async () => {
    const { history } = this.context
    const { eventBaseSha } = this
    if (eventBaseSha === undefined) return undefined
    const [start] = await this.loadCommitStates(
      (await history.fetchAvailableCommits([eventBaseSha], HISTORY_DESCRIPTION)).length > 0
        ? []
        : [eventBaseSha]
    )
    if (!start) return undefined
    const innerShas = new Set<string>()
    for (const { sha } of this.comparedCommits)
      if ((await history.findMergeBase(sha, start.sha, HISTORY_DESCRIPTION)) === start.sha) innerShas.add(sha)
    return { start, end: this.head, innerShas }
  })

  /** HEAD and its first parents, down to the merge base with the oldest compared commit. */
  private readonly loadFirstParents = once(async (): Promise<readonly CommitState[]> => {
    const { history, head } = this.context
    const oldestSha = this.comparedCommits.at(-1)?.sha ?? head.sha
    const mergeBase = await history.findMergeBase(head.sha, oldestSha, HISTORY_DESCRIPTION)
    if (mergeBase === undefined) return []
    const shas = [...(await history.listFirstParents(head.sha, mergeBase)), mergeBase]
    return this.loadCommitStates(shas.slice(0, MAX_SEARCHED_COMMITS + 1))
  })

  constructor(
    private readonly context: BaseContext,
    /** The commit before the current push or queue entry. */
    private readonly eventBaseSha: string | undefined,
    comparisons: readonly Comparison[],
    private readonly workingTreePaths: ReadonlySet<RepositoryPath>
  ) {
    this.head = { sha: context.head.sha, versions: new Map() }
    this.comparedCommits = comparisons.map(toCommitState)
  }

  async listUncoveredPaths(triggerFile: RepositoryPath): Promise<ReadonlySet<RepositoryPath>> {
    // An earlier step of this job created the trigger, for this run.
    if (this.workingTreePaths.has(triggerFile)) return new Set()
    const eventRange = await this.loadEventRange()
    if (eventRange?.start.versions.has(triggerFile))
      return this.collectUncoveredPaths(triggerFile, eventRange, eventRange.innerShas)
    // GitHub does not report the range of an earlier push, so only the commit that added the trigger is certain.
    const commits = await this.loadFirstParents()
    const index = commits.findIndex(({ versions }) => versions.has(triggerFile))
    const [start, end] = [commits[index], commits[index - 1]]
    return this.collectUncoveredPaths(triggerFile, start && end && { start, end }, new Set())
  }

  private collectUncoveredPaths(
    triggerFile: RepositoryPath,
    range: CommitRange | undefined,
    innerShas: ReadonlySet<string>
  ): ReadonlySet<RepositoryPath> {
    // A commit that already has the trigger does not precede the range.
    const precedesRange = this.comparedCommits.map(({ versions }) => versions.has(triggerFile))
    const key = `${range?.start.sha} ${range?.end.sha} ${precedesRange.join()}`
    return getOrInsertComputed(this.uncoveredPathsByKey, key, () => {
      const paths = new Set(range?.end.sha === this.head.sha ? [] : this.workingTreePaths)
      for (const [index, { sha, versions }] of this.comparedCommits.entries()) {
        for (const [path, version] of versions) {
          const isCovered =
            range !== undefined &&
            precedesRange[index] &&
            !range.end.versions.has(path) &&
            (innerShas.has(sha) || range.start.versions.get(path) === version)
          if (!isCovered) paths.add(path)
        }
      }
      return paths
    })
  }

  private async loadCommitStates(shas: readonly string[]): Promise<CommitState[]> {
    const { history, head } = this.context
    const diffs = await listCommittedChanges(history, head.sha, shas)
    return shas.map((sha, index) => toCommitState({ sha, files: diffs[index] ?? [] }))
  }
}

/** Returns a function that lists the changed files outside the scope of a trigger. `comparisons` is newest first. */
export function createTriggerScope(
  context: BaseContext,
  comparisons: readonly Comparison[],
  workingTreeFiles: readonly ChangedFile[]
): (triggerFile: RepositoryPath) => Promise<ReadonlySet<RepositoryPath>> {
  // Undefined if the whole comparison is one change: a pull request, a new branch, or a run outside a workflow.
  const getScope = once((): TriggerScope | undefined => {
    const details = context.event && getDetailsOrDefault(context.event)
    if (!details || details.kind === 'pull request' || details.kind === 'comment') return undefined
    let eventBaseSha: string | undefined
    if (details.kind === 'push') eventBaseSha = details.before
    if (details.kind === 'merge queue') eventBaseSha = details.baseSha
    if (eventBaseSha !== undefined && isNullId(eventBaseSha)) return undefined
    if (comparisons.every(({ sha }) => sha === eventBaseSha)) return undefined
    return new TriggerScope(
      context,
      eventBaseSha,
      comparisons,
      new Set(workingTreeFiles.map(({ path }) => path))
    )
  })
  return async (triggerFile) => (await getScope()?.listUncoveredPaths(triggerFile)) ?? new Set()
}
