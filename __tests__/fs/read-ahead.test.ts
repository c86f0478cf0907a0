import { subscribe } from 'node:diagnostics_channel'
import path from 'node:path'
import type { Worker } from 'node:worker_threads'
import { describe, expect, test } from '@jest/globals'
import { DiskFileStore } from '../../src/fs/disk.js'
import { MIN_READ_AHEAD_DIRECTORIES, ReadAheadStore } from '../../src/fs/read-ahead.js'
import { PROJECT, runCli } from '../support/bundle.js'
import { type Files, createTempDirectory, writeFiles } from '../support/files.js'
import { createNumberedNames } from '../support/list.js'

const WORKER_FILE = path.join(PROJECT, 'dist/core/read-ahead/index.js')
const MAX_BYTES = 1 << 20
const NAMES = createNumberedNames(MIN_READ_AHEAD_DIRECTORIES)
const DIRECTORIES = NAMES.map((name) => `/${name}`)
const [FIRST, LAST] = [NAMES[0], NAMES.at(-1)]

const createStackText = (name: string) => `stack {\n  description = "é ${name}"\n}\n`

const root = createTempDirectory({
  ...Object.fromEntries(NAMES.map((name) => [`${name}/stack.tm`, createStackText(name)])),
  [`${LAST}/empty.tm`]: '',
  [`${LAST}/large.tm`]: `# ${'x'.repeat(100_000)}\n`,
  [`${LAST}/zürich a.tm`]: '\ufeff# é\r\n',
  [`${LAST}/other.txt`]: 'not selected',
  [`${LAST}/link.tm`]: { link: 'empty.tm' },
  [`${LAST}/subdirectory.tm/file`]: ''
})

const workers: Worker[] = []
subscribe('worker_threads', (message) => workers.push((message as { worker: Worker }).worker))

/** Returns a store whose worker thread has ended. */
async function createStore(directories: string[], workerFile = WORKER_FILE) {
  const store = new ReadAheadStore(root, workerFile)
  store.readAhead(directories, /\.tm$/)
  await new Promise((resolve) => workers.pop()!.once('exit', resolve).ref())
  return store
}

const readDirectories = (store: DiskFileStore) =>
  DIRECTORIES.map((directory) =>
    Array.from(store.list(directory), ([name, kind]) => [
      name,
      kind,
      kind === 'file' && Buffer.from(store.read(`${directory}/${name}`, MAX_BYTES)).toString()
    ])
  )

describe('ReadAheadStore', () => {
  const expectedContent = readDirectories(new DiskFileStore(root))

  test('returns the entries and the bytes on disk', async () => {
    const store = await createStore(DIRECTORIES)
    expect(readDirectories(store)).toEqual(expectedContent)
    expect(Buffer.from(store.read(`/${LAST}/stack.tm`, 5)).toString()).toBe('stack')
  })

  test('uses the results of the worker', async () => {
    const store = await createStore(DIRECTORIES)
    const writeStack = (content: Files[string]) => writeFiles(root, { [`${FIRST}/stack.tm`]: content })
    writeStack(null)
    try {
      expect(readDirectories(store)).toEqual(expectedContent)
    } finally {
      writeStack(createStackText(FIRST))
    }
  })

  test('reads from disk if the worker fails', async () => {
    const store = await createStore(DIRECTORIES, path.join(root, 'missing.js'))
    expect(readDirectories(store)).toEqual(expectedContent)
  })

  test('throws the error for a directory that the worker could not read', async () => {
    const store = await createStore([...DIRECTORIES, '/missing'])
    expect(() => store.list('/missing')).toThrow(/ENOENT/)
  })
})

test('the CLI lists every stack of a project that it reads on two threads', () => {
  const { stdout, stderr } = runCli(root, ['--root', '.', '--format', 'json'])
  expect(stderr).toBe('')
  expect(JSON.parse(stdout).map(({ description }: { description: string }) => description)).toEqual(
    NAMES.map((name) => `é ${name}`)
  )
})
