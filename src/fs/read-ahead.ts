// Reads the directories of a large project on a second thread. The main thread never waits for it, and reads
// whatever it lacks from the disk, so a failure of that thread costs only time.
import { loadWorkerThreads } from '../common/builtin-modules.js'
import { READ_AHEAD_WORKER_FILE } from '../common/lazy-modules.cjs'
import { DiskFileStore } from './disk.js'
import type { DirectoryEntries, EntryKind } from './file-tree.js'
import { type FsPath, getBaseName, getParentPath } from './paths.js'
import type { Listing, ReadRequest } from './read-ahead-model.js'

/** For fewer directories, starting a thread takes as long as it saves. */
export const MIN_READ_AHEAD_DIRECTORIES = 2000
/** Only the pages that the worker writes use memory. */
const SHARED_BYTES = 24 * 1024 * 1024

const createSharedIntegers = (length: number): Int32Array =>
  new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT))

/** The results of one worker thread. */
class ReadAheadResults {
  readonly bytes: Buffer
  private readonly indexesByDirectory = new Map<string, number>()
  private lastDirectory: string | undefined
  private lastListing: Listing | undefined

  constructor(private readonly request: ReadRequest) {
    this.bytes = Buffer.from(request.bytes)
    request.directories.forEach((directory, index) => this.indexesByDirectory.set(directory, index))
  }

  /** Returns undefined if the worker has not read `directory`. The caller must then read it. */
  findListing(directory: string): Listing | undefined {
    if (directory !== this.lastDirectory) {
      this.lastDirectory = directory
      this.lastListing = this.parseListing(directory)
    }
    return this.lastListing
  }

  private parseListing(directory: string): Listing | undefined {
    const { ranges, mainThreadReadCount } = this.request
    const index = this.indexesByDirectory.get(directory)
    if (index === undefined) return undefined
    const end = Atomics.load(ranges, 2 * index + 1)
    if (end > 0) return JSON.parse(this.bytes.toString('utf8', ranges[2 * index], end)) as Listing
    this.indexesByDirectory.delete(directory)
    Atomics.add(mainThreadReadCount, 0, 1)
    return undefined
  }
}

export class ReadAheadStore extends DiskFileStore {
  private results: ReadAheadResults | undefined

  constructor(
    root: FsPath,
    private readonly workerFile = READ_AHEAD_WORKER_FILE
  ) {
    super(root)
  }

  readAhead(directories: readonly string[], namePattern: RegExp): void {
    if (directories.length < MIN_READ_AHEAD_DIRECTORIES) return
    const request: ReadRequest = {
      root: this.root,
      directories,
      namePattern,
      bytes: new SharedArrayBuffer(SHARED_BYTES),
      ranges: createSharedIntegers(2 * directories.length),
      mainThreadReadCount: createSharedIntegers(1)
    }
    // The thread inherits no preloaded modules from the host, and is not connected to its streams.
    const options = { workerData: request, env: {}, execArgv: [], stdout: true, stderr: true }
    try {
      new (loadWorkerThreads().Worker)(this.workerFile, options).on('error', () => undefined).unref()
      this.results = new ReadAheadResults(request)
    } catch {
      // The host can forbid threads, as with Node's --permission.
    }
  }

  override list(directory: string): DirectoryEntries {
    const listing = this.results?.findListing(directory)
    if (!listing) return super.list(directory)
    const entries = new Map<string, EntryKind>()
    for (const entry of listing) entries.set(entry[0], entry[1])
    return entries
  }

  override read(file: string, maxBytes: number): Uint8Array {
    const { results } = this
    if (!results) return super.read(file, maxBytes)
    const name = getBaseName(file)
    const [, , start, end] =
      results.findListing(getParentPath(file))?.find((entry) => entry[0] === name) ?? []
    if (start === undefined || end === undefined) return super.read(file, maxBytes)
    return new Uint8Array(results.bytes.buffer, start, Math.min(end - start, maxBytes))
  }
}
