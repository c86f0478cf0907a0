import { existsSync, lstatSync, readFileSync, readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { splitLines } from '../common/text.js'

/** Offsets in an index file of version 2 (see gitformat-index). Entries are aligned to 8 bytes. */
const INDEX_HEADER_SIZE = 12
const ENTRY_MODE_OFFSET = 24
/** For SHA-1 and for SHA-256. */
const ENTRY_PATH_OFFSETS = [62, 74]
const SYMLINK_MODE_BITS = 0o120000

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false

const readTextIfPresent = (file: string): string => (isFile(file) ? readFileSync(file, 'utf8').trim() : '')

const listNamesIfPresent = (directory: string): string[] =>
  existsSync(directory) ? readdirSync(directory) : []

const getModificationTime = (path: string): number | undefined =>
  statSync(path, { throwIfNoEntry: false })?.mtimeMs

function isRegularFile(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false
  } catch {
    return false
  }
}

/** Yields the path of every symlink in `index`, and some strings that are not paths. */
function* listSymlinkCandidates(index: Buffer): Generator<string> {
  // The third byte of the mode is its only one that is not zero.
  const modeByte = SYMLINK_MODE_BITS >> 8
  for (let offset = index.indexOf(modeByte); offset >= 0; offset = index.indexOf(modeByte, offset + 1)) {
    const entryOffset = offset - 2 - ENTRY_MODE_OFFSET
    if (entryOffset % 8 !== INDEX_HEADER_SIZE % 8 || offset + 2 > index.length) continue
    if (index.readUInt32BE(offset - 2) !== SYMLINK_MODE_BITS) continue
    for (const pathOffset of ENTRY_PATH_OFFSETS) {
      const start = entryOffset + pathOffset
      yield index.toString('utf8', start, index.indexOf(0, start))
    }
  }
}

/** Reads the state of a checkout from the files in `.git`, which is far cheaper than starting git. */
export class GitDirectory {
  readonly shallowLockFile: string
  private readonly gitDirectory: string
  /** The directory that linked worktrees share. */
  private readonly commonDirectory: string
  private readonly packDirectory: string

  constructor(private readonly topLevel: string) {
    // In a linked worktree or a submodule, `.git` is a file that names the directory.
    const linkedDirectory = /^gitdir: (.+)/.exec(readTextIfPresent(join(topLevel, '.git')))?.[1]
    this.gitDirectory = resolve(topLevel, linkedDirectory ?? '.git')
    this.commonDirectory = resolve(this.gitDirectory, readTextIfPresent(join(this.gitDirectory, 'commondir')))
    this.packDirectory = join(this.commonDirectory, 'objects', 'pack')
    this.shallowLockFile = join(this.commonDirectory, 'shallow.lock')
  }

  /** Returns the commits whose parents a shallow clone omits. Every fetch can change them. */
  readShallowCommits(): Set<string> {
    return new Set(splitLines(readTextIfPresent(join(this.commonDirectory, 'shallow'))))
  }

  /** Returns true if commits may lack their trees or blobs. */
  isPartial(): boolean {
    return listNamesIfPresent(this.packDirectory).some((name) => name.endsWith('.promisor'))
  }

  /** Returns the time at which the holder of `shallow.lock` last wrote a file, or undefined without a lock. */
  getShallowLockActivityTime(): number | undefined {
    const lockTime = getModificationTime(this.shallowLockFile)
    if (lockTime === undefined) return undefined
    const downloadTimes = listNamesIfPresent(this.packDirectory)
      .filter((name) => name.startsWith('tmp_'))
      .map((name) => getModificationTime(join(this.packDirectory, name)) ?? 0)
    return Math.max(lockTime, ...downloadTimes)
  }

  /**
   * Returns false if the working tree is certain to omit no file and to have no text file in place of a symlink.
   * The index shows both, whichever configuration file or variable caused them.
   */
  mayBeSparseOrLackSymlinks(): boolean {
    const indexFile = join(this.gitDirectory, 'index')
    if (!isFile(indexFile)) return false
    const index = readFileSync(indexFile)
    // Git writes version 2 only if no entry has the skip-worktree flag. A split index keeps entries elsewhere.
    if (index.length < INDEX_HEADER_SIZE || index.readUInt32BE(4) !== 2) return true
    if (readdirSync(this.gitDirectory).some((name) => name.startsWith('sharedindex.'))) return true
    return listSymlinkCandidates(index).some((path) => isRegularFile(`${this.topLevel}/${path}`))
  }
}
