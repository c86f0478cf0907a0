// The memory that `ReadAheadStore` shares with its worker thread.
import type { EntryKind } from './file-tree.js'

export interface ReadRequest {
  readonly root: string
  readonly directories: readonly string[]
  /** Selects the files whose content is read. */
  readonly namePattern: RegExp
  /** The contents of the files, and one `Listing` in JSON for each directory. */
  readonly bytes: SharedArrayBuffer
  /** The start and the end in `bytes` of each directory's `Listing`. The end is 0 until the listing is complete. */
  readonly ranges: Int32Array
  /** Its one element counts the directories that the main thread, which starts at the first, has read itself. */
  readonly mainThreadReadCount: Int32Array
}

/** The entries of a directory. Only a file that has been read has a range in `bytes`. */
export type Listing = readonly (readonly [name: string, kind: EntryKind, start?: number, end?: number])[]
