// Each write is complete, or it fails with an error that names the file and leaves no partial content.
import {
  closeSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync
} from 'node:fs'
import { dirname } from 'node:path'
import { registerCleanup } from '../common/cleanup.js'
import { OutputError, isSystemError, quote } from '../common/errors.js'
import type { FsPath } from '../fs/paths.js'

/** Converts a system error to an `OutputError` that names `description`. Other errors are returned unchanged. */
export function toWriteError(description: string, error: unknown): unknown {
  if (!isSystemError(error)) return error
  return new OutputError(
    `Cannot write ${description} (${error.message}). Check the path, its permissions and the free disk space.`,
    undefined,
    { cause: error }
  )
}

/** Replaces `file` with the concatenated `chunks` in one rename, and creates its directories. */
export function writeFileAtomically(file: FsPath, chunks: Iterable<string>): void {
  const temporaryFile = `${file}.${process.pid}.tmp`
  let descriptor: number | undefined
  const removeTemporaryFile = (): void => {
    if (descriptor !== undefined) rmSync(temporaryFile, { force: true })
  }
  const unregister = registerCleanup(removeTemporaryFile)
  try {
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
      throw new OutputError(`Cannot write ${quote(file)}: it is not a regular file. Choose another path.`)
    mkdirSync(dirname(file), { recursive: true })
    descriptor = openSync(temporaryFile, 'wx')
    try {
      for (const chunk of chunks) writeFileSync(descriptor, chunk)
    } finally {
      closeSync(descriptor)
    }
    renameSync(temporaryFile, file)
  } catch (error) {
    removeTemporaryFile()
    throw toWriteError(quote(file), error)
  } finally {
    unregister()
  }
}

/** Calls `append`, which appends to `file`. If it fails, the file is truncated to its previous size. */
export function appendCompletely(file: FsPath, append: () => void): void {
  let previousSize: number | undefined
  try {
    const stats = statSync(file)
    if (stats.isFile()) previousSize = stats.size
    append()
  } catch (error) {
    if (previousSize !== undefined && statSync(file).size > previousSize) truncateSync(file, previousSize)
    throw toWriteError(quote(file), error)
  }
}

/** Writes all of `text` to `descriptor`. `process.stdout` would ignore a short write to a file. */
export function writeToDescriptor(descriptor: number, text: string): void {
  const bytes = Buffer.from(text)
  let offset = 0
  while (offset < bytes.length) {
    try {
      offset += writeSync(descriptor, bytes, offset)
    } catch (error) {
      if (!isSystemError(error) || error.code !== 'EAGAIN') throw error
      // A non-blocking pipe is full: sleep for 1 ms while its reader catches up.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)
    }
  }
}
