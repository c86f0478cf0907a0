import { LIMITS, LimitExceededError } from '../../common/limits.js'
import type { FsPath } from '../../fs/paths.js'
import { writeFileAtomically } from '../files.js'

const CHUNK_LENGTH = 1 << 16

/** Yields a JSON array with one element on each line, in chunks. A string element is already serialized. */
export function* serializeJsonArray(elements: Iterable<unknown>): Generator<string> {
  let chunk = '['
  let separator = '\n'
  let byteCount = 0
  for (const element of elements) {
    chunk += separator + (typeof element === 'string' ? element : JSON.stringify(element))
    separator = ',\n'
    if (chunk.length < CHUNK_LENGTH) continue
    byteCount += Buffer.byteLength(chunk)
    if (byteCount > LIMITS.jsonWritten.max) throw new LimitExceededError('The selection', LIMITS.jsonWritten)
    yield chunk
    chunk = ''
  }
  yield separator === '\n' ? '[]\n' : `${chunk}\n]\n`
}

export function writeJsonArray(file: FsPath, elements: Iterable<unknown>): void {
  writeFileAtomically(file, serializeJsonArray(elements))
}
