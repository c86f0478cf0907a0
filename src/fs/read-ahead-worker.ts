// The worker thread of `ReadAheadStore`. It starts at the last directory, and ends where it meets the main thread.
// This module is a bundle of its own.
import { workerData } from 'node:worker_threads'
import { DiskFileStore } from './disk.js'
import { joinPath } from './paths.js'
import type { Listing, ReadRequest } from './read-ahead-model.js'

/** A larger file gains little from being read ahead, and would fill the shared memory. */
const MAX_FILE_BYTES = 64 * 1024

const { root, directories, namePattern, bytes, ranges, mainThreadReadCount } = workerData as ReadRequest
const disk = new DiskFileStore(root)
const sharedBytes = new Uint8Array(bytes)
let byteCount = 0

/** @throws RangeError if the shared memory is full */
function appendBytes(content: Uint8Array): [start: number, end: number] {
  sharedBytes.set(content, byteCount)
  return [byteCount, (byteCount += content.length)]
}

function readDirectory(directory: string): Listing {
  return Array.from(disk.list(directory), ([name, kind]) => {
    if (kind !== 'file' || !namePattern.test(name)) return [name, kind]
    const content = disk.read(joinPath(directory, name), MAX_FILE_BYTES)
    return content.length < MAX_FILE_BYTES ? [name, kind, ...appendBytes(content)] : [name, kind]
  })
}

for (const [index, directory] of [...directories.entries()].reverse()) {
  if (index < Atomics.load(mainThreadReadCount, 0)) break
  try {
    const [start, end] = appendBytes(Buffer.from(JSON.stringify(readDirectory(directory))))
    Atomics.store(ranges, 2 * index, start)
    Atomics.store(ranges, 2 * index + 1, end)
  } catch (error) {
    if (error instanceof RangeError) break
    // The main thread reads this directory itself, and reports the error.
  }
}
