// Converts git's diffs and status to changed files.
import { readFileSync, statSync } from 'node:fs'
import { LIMITS } from '../common/limits.js'
import { sortByKey } from '../common/sort.js'
import { normalizeNewlines } from '../common/text.js'
import type { RepositoryPath } from '../fs/paths.js'
import type { CommitHistory } from '../git/commit-history.js'
import { ABSENT_MODE, SUBMODULE_MODE, type StatusEntry, isRegularMode } from '../git/objects.js'
import type { GitRepository } from '../git/repository.js'
import type { ChangedFile } from './model.js'

type TrackedChange = Extract<StatusEntry, { kind: 'changed' }>

function createChangedFile(
  path: RepositoryPath,
  oldMode: string,
  newMode: string,
  oldId?: string
): ChangedFile {
  const isSubmodule = oldMode === SUBMODULE_MODE || newMode === SUBMODULE_MODE
  const existed = oldMode !== ABSENT_MODE
  const baseEntry = existed && oldId !== undefined ? { path, mode: oldMode, id: oldId } : undefined
  if (newMode === ABSENT_MODE) return { path, status: 'deleted', isSubmodule, baseEntry }
  return { path, status: existed ? 'modified' : 'added', isSubmodule, baseEntry }
}

/** Returns, for each of `baseShas`, the files that differ between it and `headSha`. */
export async function listCommittedChanges(
  history: CommitHistory,
  headSha: string,
  baseShas: readonly string[]
): Promise<ChangedFile[][]> {
  await history.fetchMissingTrees(baseShas)
  const diffs = await history.repository.diffCommits(headSha, baseShas)
  return diffs.map((diff) =>
    diff.map(({ path, oldMode, newMode, oldId }) => createChangedFile(path, oldMode, newMode, oldId))
  )
}

/** Returns every file of the commit `sha` as added. */
export async function listFilesAsAdded(repository: GitRepository, sha: string): Promise<ChangedFile[]> {
  const entries = await repository.listTree(sha)
  return entries.map(({ path, mode }) => createChangedFile(path, ABSENT_MODE, mode))
}

/** Ignores line endings, except in binary content. */
function isSameText(left: Buffer | undefined, right: Buffer | undefined): boolean {
  if (!left || !right) return false
  if (left.includes(0)) return left.equals(right)
  return normalizeNewlines(left.toString('latin1')) === normalizeNewlines(right.toString('latin1'))
}

/** Git reports a fresh checkout as modified where CRLF was committed under `eol=lf`. */
async function filterContentEdits(
  repository: GitRepository,
  edits: readonly TrackedChange[]
): Promise<TrackedChange[]> {
  const getSize = ({ path }: TrackedChange): number =>
    statSync(repository.topLevel + path, { throwIfNoEntry: false })?.size ?? Infinity
  const smallEdits = new Set(edits.filter((edit) => getSize(edit) <= LIMITS.configurationFile.max))
  const ids = new Set(smallEdits.values().flatMap(({ headId, indexId }) => [headId, indexId]))
  const blobs = await repository.readObjects([...ids])
  const contentsById = new Map(blobs.map((blob) => [blob?.id, blob?.content]))
  return edits.filter((edit) => {
    const { path, states, headId, indexId } = edit
    const indexContent = contentsById.get(indexId)
    if (headId !== indexId && !isSameText(contentsById.get(headId), indexContent)) return true
    if (!states.endsWith('M')) return false
    return !smallEdits.has(edit) || !isSameText(indexContent, readFileSync(repository.topLevel + path))
  })
}

export interface WorkingTreeOptions {
  readonly untracked: boolean
  readonly uncommitted: boolean
}

/** Returns the files that differ from HEAD in the index or on disk, and then the untracked files. */
export async function listWorkingTreeChanges(
  history: CommitHistory,
  { untracked, uncommitted }: WorkingTreeOptions
): Promise<ChangedFile[]> {
  if (!untracked && !uncommitted) return []
  const trackedFiles: ChangedFile[] = []
  const untrackedFiles: ChangedFile[] = []
  const edits: TrackedChange[] = []
  const convertChange = ({ path, headMode, workingMode, headId }: TrackedChange): ChangedFile =>
    createChangedFile(path, headMode, workingMode, headId)
  for (const entry of await history.readStatus({ untracked })) {
    if (entry.kind === 'untracked')
      untrackedFiles.push({ path: entry.path, status: 'added', isSubmodule: entry.isRepository })
    else if (!uncommitted) continue
    else if (entry.kind === 'unmerged')
      trackedFiles.push(createChangedFile(entry.path, entry.headMode, entry.workingMode))
    else if (/^[M.]{2}$/.test(entry.states) && isRegularMode(entry.headMode)) edits.push(entry)
    else trackedFiles.push(convertChange(entry))
  }
  const contentEdits = await filterContentEdits(history.repository, edits)
  return [...trackedFiles, ...contentEdits.map(convertChange), ...untrackedFiles]
}

/** Composes two successive changes of one file. A file that `later` reverts still counts as changed. */
function composeChanges(earlier: ChangedFile, later: ChangedFile): ChangedFile {
  const isSubmodule = earlier.isSubmodule || later.isSubmodule
  if (later.status === 'deleted') return { ...earlier, status: 'deleted', isSubmodule }
  return { ...earlier, status: earlier.status === 'added' ? 'added' : 'modified', isSubmodule }
}

/** Returns the union of `diffs`, followed by `workingTreeFiles`. The first diff with a file gives its status. */
export function mergeChanges(
  diffs: readonly (readonly ChangedFile[])[],
  workingTreeFiles: readonly ChangedFile[],
  excludedPath: RepositoryPath | undefined
): ChangedFile[] {
  const filesByPath = new Map<RepositoryPath, ChangedFile>()
  for (const diff of diffs) {
    for (const file of diff) if (!filesByPath.has(file.path)) filesByPath.set(file.path, file)
  }
  for (const file of workingTreeFiles) {
    const earlier = filesByPath.get(file.path)
    filesByPath.set(file.path, earlier ? composeChanges(earlier, file) : file)
  }
  if (excludedPath !== undefined) filesByPath.delete(excludedPath)
  return sortByKey(filesByPath.values(), ({ path }) => path)
}
