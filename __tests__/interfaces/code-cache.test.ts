import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '@jest/globals'
import { MONOREPO, PROJECT, runAction, runCli } from '../support/bundle.js'
import { type Files, createTempDirectory, writeFiles } from '../support/files.js'
import { describeOnPosix } from '../support/platform.js'

const ARGS = ['--root', '.', '--format', 'json']

function createCache(files: Files = {}) {
  const home = createTempDirectory(files)
  const directory = path.join(home, 'terramate-list')
  const listEntries = () => fs.readdirSync(directory).map((name) => path.join(directory, name))
  const runList = (env = {}) => {
    const { status, stdout, stderr } = runCli(MONOREPO, ARGS, { XDG_CACHE_HOME: home, ...env })
    return { status, stdout, stderr }
  }
  return { home, directory, listEntries, runList }
}

describeOnPosix('the code cache of the CLI', () => {
  const uncachedResult = createCache().runList({ CI: 'true' })

  test('is written by the first run, and a second run has the same output without writing it', () => {
    const { runList, listEntries } = createCache()
    const listInodes = () => listEntries().map((file) => fs.statSync(file).ino)
    expect(JSON.parse(uncachedResult.stdout)).toHaveLength(9)
    expect(runList()).toEqual(uncachedResult)
    const inodes = listInodes()
    expect(inodes.length).toBeGreaterThan(1)
    expect(runList()).toEqual(uncachedResult)
    expect(listInodes()).toEqual(inodes)
  })

  test.each<[string, (entry: Buffer) => Buffer]>([
    ['empty', () => Buffer.alloc(0)],
    ['truncated', (entry) => entry.subarray(0, -100)]
  ])('replaces entries that are %s', (_, corruptEntry) => {
    const { runList, listEntries } = createCache()
    runList()
    const corruptedSizes = listEntries().map((file) => {
      fs.writeFileSync(file, corruptEntry(fs.readFileSync(file)))
      return fs.statSync(file).size
    })
    expect(runList()).toEqual(uncachedResult)
    expect(listEntries().filter((file, index) => fs.statSync(file).size === corruptedSizes[index])).toEqual(
      []
    )
  })

  test('runs the new code after an upgrade that keeps the name and the length of a file', () => {
    const { home, listEntries } = createCache()
    const program = createTempDirectory({ 'index.js': "require('./chunk.js')" })
    const loader = JSON.stringify(path.join(PROJECT, 'dist/cli/code-cache/index.js'))
    const runVersion = (version: number) => {
      writeFiles(program, { 'chunk.js': `process.stdout.write('${version}')` })
      const args = ['-e', `require(${loader}).loadBundle(process.argv[1])`, path.join(program, 'index.js')]
      return spawnSync(process.execPath, args, { env: { XDG_CACHE_HOME: home }, encoding: 'utf8' }).stdout
    }
    expect([1, 1, 2, 1].map(runVersion)).toEqual(['1', '1', '2', '1'])
    expect(listEntries()).toHaveLength(2)
  })

  test('is in ~/.cache by default, and only its owner has access', () => {
    const { home, runList } = createCache()
    runList({ XDG_CACHE_HOME: '', HOME: home })
    expect(fs.statSync(path.join(home, '.cache/terramate-list')).mode & 0o777).toBe(0o700)
  })

  test.each(['CI', 'NODE_DISABLE_COMPILE_CACHE'])('is not used if %s is set', (name) => {
    const { home, runList } = createCache()
    expect(runList({ [name]: '1' })).toEqual(uncachedResult)
    expect(fs.readdirSync(home)).toEqual([])
  })

  test('is not used by the action', () => {
    const { home } = createCache()
    expect(runAction(MONOREPO, { root: '.' }, { XDG_CACHE_HOME: home }).stacks).toHaveLength(9)
    expect(fs.readdirSync(home)).toEqual([])
  })

  test('is not used if other users can write to its directory', () => {
    const { directory, runList, listEntries } = createCache()
    fs.mkdirSync(directory)
    fs.chmodSync(directory, 0o777)
    expect(runList()).toEqual(uncachedResult)
    expect(listEntries()).toEqual([])
  })

  test('is not used if its directory is a symlink', () => {
    const { runList, listEntries } = createCache({ 'terramate-list': { link: createTempDirectory() } })
    expect(runList()).toEqual(uncachedResult)
    expect(listEntries()).toEqual([])
  })

  test('does not fail the run if its directory cannot be created', () => {
    expect(createCache({ 'terramate-list': '' }).runList()).toEqual(uncachedResult)
  })

  test('is not created in the working directory if XDG_CACHE_HOME is relative', () => {
    const workspace = createTempDirectory({ 'stack.tm': 'stack {}' })
    expect(runCli(workspace, ARGS, { XDG_CACHE_HOME: 'cache' }).status).toBe(0)
    expect(fs.readdirSync(workspace)).toEqual(['stack.tm'])
  })
})
