// Finds directories that moved without any change.
import { getOrInsertComputed } from '../../common/cache.js'
import { sortStrings } from '../../common/sort.js'
import type { FileTree } from '../../fs/file-tree.js'
import {
  type RepositoryPath,
  getBaseName,
  getParentPath,
  getRelativePath,
  listAncestors
} from '../../fs/paths.js'
import { SYMLINK_MODE, type TreeEntry } from '../../git/objects.js'
import type { BaseContext } from '../base-commit/context.js'
import type { BaseSnapshot } from '../base-snapshot.js'
import type { ChangedFile } from '../model.js'
import { isCodeFile } from './file-kinds.js'

/** Returns, for each of `directories`, a string that is equal for equal names and contents below it. */
function computeFingerprints(
  directories: ReadonlySet<RepositoryPath>,
  entries: Iterable<TreeEntry>
): Map<RepositoryPath, string> {
  const linesByDirectory = new Map<RepositoryPath, string[]>()
  for (const { path, mode, id } of entries) {
    for (const directory of listAncestors(getParentPath(path))) {
      if (!directories.has(directory)) continue
      // A move to another depth changes the target of a relative symlink.
      const line = `${getRelativePath(directory, path)}\0${mode === SYMLINK_MODE ? 'symlink' : id}`
      getOrInsertComputed(linesByDirectory, directory, () => []).push(line)
    }
  }
  return new Map(
    linesByDirectory.entries().map(([directory, lines]) => [directory, sortStrings(lines).join('\0')])
  )
}

/** Returns the entries of HEAD, with the uncommitted files below `directories` as they are on disk. */
async function listCurrentEntries(
  { history: { repository }, head }: BaseContext,
  workingTree: FileTree,
  files: readonly ChangedFile[],
  directories: ReadonlySet<RepositoryPath>
): Promise<TreeEntry[]> {
  const entriesByPath = new Map((await repository.listTree(head.sha)).map((entry) => [entry.path, entry]))
  const uncommittedPaths: RepositoryPath[] = []
  for (const { path, status } of files) {
    if (status === 'deleted') entriesByPath.delete(path)
    else if (!entriesByPath.has(path) && listAncestors(path).some((ancestor) => directories.has(ancestor))) {
      const kind = workingTree.list(getParentPath(path)).get(getBaseName(path))
      if (kind === 'file') uncommittedPaths.push(path)
      if (kind === 'symlink') entriesByPath.set(path, { path, mode: SYMLINK_MODE, id: '' })
    }
  }
  const ids = await repository.hashFiles(uncommittedPaths)
  return [
    ...entriesByPath.values(),
    ...uncommittedPaths.map((path, index) => ({ path, mode: '', id: ids[index] ?? '' }))
  ]
}

/** Maps each of `origins` to a new directory with the same tree. A copy that existed at the base is not new. */
export async function findIdenticalTrees(
  context: BaseContext,
  workingTree: FileTree,
  snapshot: BaseSnapshot,
  origins: ReadonlySet<RepositoryPath>
): Promise<Map<RepositoryPath, RepositoryPath>> {
  const addedFiles = snapshot.files.filter(
    ({ path, status }) => status === 'added' && isCodeFile(getBaseName(path))
  )
  const candidates = new Set(addedFiles.map(({ path }) => getParentPath(path)))
  const destinations = new Map<RepositoryPath, RepositoryPath>()
  if (origins.size === 0 || candidates.size === 0) return destinations

  const [baseEntries, currentEntries] = await Promise.all([
    snapshot.listEntries(),
    listCurrentEntries(context, workingTree, snapshot.files, candidates)
  ])
  const candidatesByFingerprint = new Map<string, RepositoryPath>()
  for (const [directory, fingerprint] of computeFingerprints(candidates, currentEntries)) {
    candidatesByFingerprint.set(fingerprint, directory)
    // Among equal trees, the one with the same name is the likeliest destination.
    candidatesByFingerprint.set(`${fingerprint}\0${getBaseName(directory)}`, directory)
  }
  for (const [origin, fingerprint] of computeFingerprints(origins, baseEntries)) {
    const destination =
      candidatesByFingerprint.get(`${fingerprint}\0${getBaseName(origin)}`) ??
      candidatesByFingerprint.get(fingerprint)
    if (destination !== undefined && destination !== origin) destinations.set(origin, destination)
  }
  return destinations
}
