import { type Dirent, closeSync, existsSync, openSync, readSync, readdirSync, readlinkSync } from 'node:fs'
import { FatalError, isSystemError, quote } from '../common/errors.js'
import { type DirectoryEntries, type EntryKind, type FileStore, FileTree } from './file-tree.js'
import type { FsPath } from './paths.js'

const INITIAL_BUFFER_SIZE = 64 * 1024

/** Fatal, because an unreadable file or directory could contain a stack. */
class FileReadError extends FatalError {
  constructor(
    path: FsPath,
    readonly code: string | undefined
  ) {
    // Node decodes a name that is not UTF-8 with U+FFFD, and no file has the decoded name.
    const hint = path.includes('\ufffd')
      ? 'Its name is not UTF-8: rename it.'
      : 'Check its owner, its mode and the length of its path, or remove it.'
    super(`${quote(path)} cannot be read (${code}). ${hint}`)
  }
}

function wrapReadError<T>(path: FsPath, read: (path: FsPath) => T): T {
  try {
    return read(path)
  } catch (error) {
    throw isSystemError(error) ? new FileReadError(path, error.code) : error
  }
}

const readDirectoryEntries = (path: FsPath): Dirent[] => readdirSync(path, { withFileTypes: true })
const openForReading = (path: FsPath): number => openSync(path, 'r')

function getEntryKind(entry: Dirent): EntryKind {
  if (entry.isFile()) return 'file'
  if (entry.isDirectory()) return 'directory'
  return entry.isSymbolicLink() ? 'symlink' : 'other'
}

/** The files below the directory `root` of the file system. */
export class DiskFileStore implements FileStore {
  /** Shared by all reads: for thousands of small files, allocating a buffer costs more than reading. */
  private buffer = Buffer.allocUnsafeSlow(INITIAL_BUFFER_SIZE)

  constructor(protected readonly root: FsPath) {}

  list(directory: string): DirectoryEntries {
    const entries = new Map<string, EntryKind>()
    for (const entry of wrapReadError(this.root + directory, readDirectoryEntries)) {
      if (entry.name !== '.git') entries.set(entry.name, getEntryKind(entry))
    }
    return entries
  }

  read(file: string, maxBytes: number): Uint8Array {
    const descriptor = wrapReadError(this.root + file, openForReading)
    try {
      let size = 0
      while (size < maxBytes) {
        if (size === this.buffer.length) this.growBuffer(maxBytes)
        const capacity = Math.min(maxBytes, this.buffer.length) - size
        const byteCount = readSync(descriptor, this.buffer, size, capacity, null)
        if (byteCount === 0) break
        size += byteCount
      }
      return new Uint8Array(this.buffer.buffer, this.buffer.byteOffset, size)
    } finally {
      closeSync(descriptor)
    }
  }

  readLink(link: string): string {
    return wrapReadError(this.root + link, (path) => readlinkSync(path))
  }

  hasCaseVariant(path: string): boolean {
    return existsSync(this.root + path)
  }

  /** Untouched pages use no memory, but a large allocation triggers a full garbage collection, so it is deferred. */
  private growBuffer(size: number): void {
    const buffer = Buffer.allocUnsafeSlow(size)
    buffer.set(this.buffer)
    this.buffer = buffer
  }
}

export const createDiskTree = (root: FsPath): FileTree => new FileTree(new DiskFileStore(root), root)
