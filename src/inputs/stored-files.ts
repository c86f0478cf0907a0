// The files of the working tree with the modes and object ids that git would store for them.
import { createReadStream, lstatSync, readlinkSync } from 'node:fs'
import { loadCrypto } from '../common/builtin-modules.js'
import { ConfigError, isSystemError, quote } from '../common/errors.js'
import { sortStrings } from '../common/sort.js'
import { CACHE_DIRECTORIES } from '../fs/cache-directories.js'
import type { FileTree } from '../fs/file-tree.js'
import { type FsPath, ROOT, type RepositoryPath, joinPath, toForwardSlashes } from '../fs/paths.js'
import { ABSENT_MODE, SUBMODULE_MODE, SYMLINK_MODE, type StatusEntry } from '../git/objects.js'
import { GitRepository } from '../git/repository.js'
import type { RepositoryFile } from './file-index.js'

export interface StoredFile extends RepositoryFile {
  /** Undefined for an untracked file. */
  readonly mode: string | undefined
  /** The object id in git's index. */
  readonly indexId: string | undefined
  /** True if the file on disk can differ from `indexId`. */
  readonly isDirty: boolean
}

type HashAlgorithm = 'sha1' | 'sha256'

const REGULAR_MODE = '100644'
const EXECUTABLE_MODE = '100755'
const OWNER_EXECUTE_BIT = 0o100
const SHA256_ID_LENGTH = 64

const createUntrackedFile = (path: RepositoryPath, isSubmodule = false): StoredFile => ({
  path,
  isSubmodule,
  mode: isSubmodule ? SUBMODULE_MODE : undefined,
  indexId: undefined,
  isDirty: true
})

/** Lists the files and symlinks below `root` without git, leaving out only download caches. */
export function listDiskFiles(tree: FileTree, root: RepositoryPath = ROOT): StoredFile[] {
  const files: StoredFile[] = []
  const queue = [root]
  for (const directory of queue) {
    tree.list(directory).forEach((kind, name) => {
      const path = joinPath(directory, name)
      if (kind === 'file' || kind === 'symlink') files.push(createUntrackedFile(path))
      else if (kind === 'directory' && !CACHE_DIRECTORIES.has(name)) queue.push(path)
    })
  }
  return files
}

/** Lists the tracked files that exist, and the untracked files that git does not ignore. */
export async function listStoredFiles(
  git: GitRepository,
  pendingStatus: Promise<readonly StatusEntry[]> = git.readStatus({ untracked: true })
): Promise<StoredFile[]> {
  const [index, status] = await Promise.all([git.listIndex(), pendingStatus])
  const files = new Map<RepositoryPath, StoredFile>()
  for (const { path, mode, id } of index) {
    files.set(path, { path, isSubmodule: mode === SUBMODULE_MODE, mode, indexId: id, isDirty: false })
  }
  // `git rm --cached` gives a path two entries. The untracked one comes last.
  for (const entry of status) {
    const { path } = entry
    if (entry.kind === 'untracked') files.set(path, createUntrackedFile(path, entry.isRepository))
    else if (entry.workingMode === ABSENT_MODE) files.delete(path)
    else if (entry.kind === 'unmerged' || !entry.states.endsWith('.')) {
      const { workingMode: mode } = entry
      const indexId = files.get(path)?.indexId
      files.set(path, { path, isSubmodule: mode === SUBMODULE_MODE, mode, indexId, isDirty: true })
    }
  }
  return [...files.values()]
}

/** Returns the id of the blob that has the bytes of the file or the target of the symlink at `path`. */
async function computeBlobId(path: FsPath, algorithm: HashAlgorithm): Promise<string> {
  const stats = lstatSync(path)
  const hash = loadCrypto().createHash(algorithm)
  if (stats.isSymbolicLink()) {
    const target = toForwardSlashes(readlinkSync(path))
    return hash.update(`blob ${Buffer.byteLength(target)}\0${target}`).digest('hex')
  }
  hash.update(`blob ${stats.size}\0`)
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer)
  return hash.digest('hex')
}

function readMode(path: FsPath): string {
  const stats = lstatSync(path)
  if (stats.isSymbolicLink()) return SYMLINK_MODE
  return stats.mode & OWNER_EXECUTE_BIT ? EXECUTABLE_MODE : REGULAR_MODE
}

/** Returns the checked-out commit of a submodule, or a digest of its files if they have uncommitted changes. */
async function computeSubmoduleId(git: GitRepository): Promise<string> {
  const pendingStatus = git.readStatus({ untracked: true })
  if ((await pendingStatus).length === 0) return (await git.resolveRevision('HEAD')) ?? ''
  const records = await readFileRecords(await listStoredFiles(git, pendingStatus), git.topLevel, git)
  const lines = Array.from(records, ([{ path }, record]) => `${path}\0${record}`)
  return loadCrypto().createHash('sha256').update(sortStrings(lines).join('\0')).digest('hex')
}

/** Returns the id of a dirty `file`, or undefined if git must compute it, because git can convert the content. */
async function findDirtyFileId(
  { isSubmodule, indexId }: StoredFile,
  mode: string,
  fsPath: FsPath,
  algorithm: HashAlgorithm,
  git: GitRepository | undefined
): Promise<string | undefined> {
  if (git && isSubmodule) return computeSubmoduleId(new GitRepository(fsPath, git.context))
  if (!git || mode === SYMLINK_MODE) return computeBlobId(fsPath, algorithm)
  // Reading a named pipe that has replaced a tracked file would block.
  if (!lstatSync(fsPath).isFile()) return ''
  // A file that was committed with CRLF under `eol=lf` is dirty in a fresh checkout, although it is identical.
  return indexId && indexId === (await computeBlobId(fsPath, algorithm)) ? indexId : undefined
}

/** Returns `MODE ID` for each of `files`, which are below `root`. Only dirty files are read. */
export async function readFileRecords(
  files: Iterable<StoredFile>,
  root: FsPath,
  git: GitRepository | undefined
): Promise<Map<StoredFile, string>> {
  const algorithm = (await git?.listIndex())?.[0]?.id.length === SHA256_ID_LENGTH ? 'sha256' : 'sha1'
  const records = new Map<StoredFile, string>()
  const pendingFiles: [file: StoredFile, mode: string][] = []
  for (const file of files) {
    const fsPath = root + file.path
    try {
      const mode = file.mode ?? readMode(fsPath)
      const id = file.isDirty ? await findDirtyFileId(file, mode, fsPath, algorithm, git) : file.indexId
      if (id === undefined) pendingFiles.push([file, mode])
      else records.set(file, `${mode} ${id}`)
    } catch (error) {
      if (!isSystemError(error)) throw error
      const message = `Cannot read ${quote(fsPath)} for input_hash (${error.code}). Check its permissions, or add it to ignore-paths.`
      throw new ConfigError(message, undefined, { cause: error })
    }
  }
  const ids = (await git?.hashFiles(pendingFiles.map(([{ path }]) => path))) ?? []
  pendingFiles.forEach(([file, mode], index) => records.set(file, `${mode} ${ids[index]}`))
  return records
}
