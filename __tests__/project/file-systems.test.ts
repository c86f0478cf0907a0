// Differences between file systems, editors and operating systems.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '@jest/globals'
import { DiskFileStore } from '../../src/fs/disk.js'
import { FatalError } from '../../src/common/errors.js'
import { listStacks } from '../../src/index.js'
import { createStackFiles, createTempDirectory } from '../support/files.js'
import { listFiles } from '../support/list.js'

/** The file systems of other platforms accept only valid names. */
const testOnLinux = process.platform === 'linux' ? test : test.skip

test.each(['NFC', 'NFD'])(
  'an absolute path built in HCL resolves in a root whose name is in %s',
  async (form) => {
    const root = 'Zürich'.normalize(form)
    const { matrix } = await listFiles(
      { ...createStackFiles([`${root}/a`]), [`${root}/version`]: '1.2' },
      { root, rowFields: 'version = tm_file("${terramate.root.path.fs.absolute}/version")' }
    )
    expect(matrix.include).toMatchObject([{ version: '1.2' }])
  }
)

test.each(['# A comment\rstack {}\r', '// A comment\rstack {}', 'stack {\r}\r'])(
  'lines that end in CR alone are rejected: %j',
  async (text) => {
    await expect(listFiles({ 'a/stack.tm': text })).rejects.toThrow(/CR alone/)
  }
)

test.each(['root', 'workingDirectory'])('a %s below a regular file is rejected', async (option) => {
  await expect(listFiles({ file: '' }, { [option]: 'file/below' })).rejects.toThrow(/there is no directory/)
})

test.each<[string, (disk: DiskFileStore) => unknown]>([
  ['a directory', (disk) => disk.list('/gone')],
  ['a file', (disk) => disk.read('/gone', 1)],
  ['a symlink', (disk) => disk.readLink('/gone')]
])('%s that cannot be read is a fatal error with its path', (_, use) => {
  const readMissing = () => use(new DiskFileStore(createTempDirectory()))
  expect(readMissing).toThrow(FatalError)
  expect(readMissing).toThrow(/gone" cannot be read \(ENOENT\)/)
})

testOnLinux.each([
  ['a directory', 'caf\xe9', (name: Buffer) => fs.mkdirSync(name)],
  ['a file', 'caf\xe9.tm', (name: Buffer) => fs.writeFileSync(name, 'stack {}')]
])('%s whose name is not UTF-8 is rejected', async (_, name, create) => {
  const workspace = createTempDirectory()
  create(Buffer.concat([Buffer.from(workspace + path.sep), Buffer.from(name, 'latin1')]))
  await expect(listStacks({ workspace, root: '.', env: {} })).rejects.toThrow(/name is not UTF-8: rename it/)
})
