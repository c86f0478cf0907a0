// Termination signals, sent to real processes that run the built CLI and library.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { expect, test } from '@jest/globals'
import type { Environment } from '../../src/common/run-context.js'
import { createTempDirectory } from '../support/files.js'
import { createHostedCheckout } from '../support/git-repository.js'
import { TOKEN } from '../support/git-server.js'
import { GIT_ENV, Origin } from '../support/git.js'
import { describeOnPosix } from '../support/platform.js'

const CLI = path.resolve('dist/cli/index.js')
const LIBRARY = path.resolve('dist/library/index.js')

function startNode(args: string[], cwd: string, env: Environment) {
  const child = spawn(process.execPath, args, { cwd, env: { ...GIT_ENV, ...env } })
  const result = Promise.all([once(child, 'close'), readText(child.stdout), readText(child.stderr)]).then(
    ([[exitCode, signal], stdout, stderr]) => ({ exitCode, signal, stdout, stderr })
  )
  return { child, result }
}

/** Starts Node in a project whose bundle comes from a silent SSH server, and waits until git has connected. */
async function startStalledBundleFetch(args: string[]) {
  const server = net.createServer().listen(0, '127.0.0.1').unref()
  await once(server, 'listening')
  const source = `git::ssh://git@127.0.0.1:${(server.address() as net.AddressInfo).port}/catalog.git`
  const project = createTempDirectory({ 'bundle.tm.hcl': `bundle "a" {\n source = "${source}"\n}\n` })
  const temporaryDirectory = createTempDirectory()
  const run = startNode(args, project, { TMPDIR: temporaryDirectory, GIT_SSH_COMMAND: 'ssh -F none' })
  const [socket] = await once(server, 'connection')
  server.close()
  const disconnection = new Promise((resolve) => socket.resume().on('error', resolve).on('close', resolve))
  const listTemporaryFiles = () => fs.readdirSync(temporaryDirectory)
  expect(listTemporaryFiles()).toHaveLength(1)
  return { ...run, disconnection, listTemporaryFiles }
}

const createHostScript = (prelude: string) => [
  '-e',
  `${prelude}; require(${JSON.stringify(LIBRARY)}).listStacks({ root: '.' })`
]

describeOnPosix('the CLI', () => {
  test.each(['SIGTERM', 'SIGINT'] as const)(
    'releases shallow.lock on %s, and the next run succeeds',
    async (signal) => {
      const origin = new Origin()
      const [base, head] = origin.commitChain('main', [{ 'a/stack.tm.hcl': 'stack {}' }, { 'a/main.tf': '' }])
      const stall = Promise.withResolvers<void>()
      const { checkout, server } = await createHostedCheckout(origin, head, {
        truncatedPackCount: 1,
        onTruncatedPack: stall.resolve
      })
      const startList = () =>
        startNode([CLI, '--changed', '-B', base], checkout.directory, { ...server.env, GITHUB_TOKEN: TOKEN })
      const lockFile = path.join(checkout.directory, '.git/shallow.lock')

      const { child, result } = startList()
      await stall.promise
      while (!fs.existsSync(lockFile)) await new Promise((resolve) => setTimeout(resolve, 10))
      child.kill(signal)
      expect(await result).toMatchObject({ signal, stdout: '' })
      expect(fs.existsSync(lockFile)).toBe(false)
      expect(await startList().result).toMatchObject({ exitCode: 0, stdout: 'a\n' })
    }
  )

  test('ends ssh and removes the temporary repository of a bundle on SIGTERM', async () => {
    const { child, result, disconnection, listTemporaryFiles } = await startStalledBundleFetch([
      CLI,
      '--root',
      '.'
    ])
    child.kill('SIGTERM')
    expect([(await result).signal, listTemporaryFiles()]).toEqual(['SIGTERM', []])
    await disconnection
  })
})

describeOnPosix('the library', () => {
  test.each([
    ['keeps the default effect of SIGTERM', '', { signal: 'SIGTERM' }],
    [
      "leaves the exit to the host's listener",
      "process.once('SIGTERM', () => setTimeout(process.exit, 50, 7))",
      { exitCode: 7 }
    ],
    [
      'is not counted by a listener that exits only if it is the last one',
      "process.on('SIGTERM', () => process.listenerCount('SIGTERM') === 1 && process.exit(8))",
      { exitCode: 8 }
    ]
  ])('%s, and cleans up', async (_, prelude, expected) => {
    const { child, result, disconnection, listTemporaryFiles } = await startStalledBundleFetch(
      createHostScript(prelude)
    )
    child.kill('SIGTERM')
    expect(await result).toMatchObject(expected)
    expect(listTemporaryFiles()).toEqual([])
    await disconnection
  })

  test('leaves no signal listener after a run', async () => {
    const origin = new Origin()
    origin.commitChain('main', [{ 'a/stack.tm.hcl': 'stack {}' }, { 'a/main.tf': '' }])
    const script = `process.on('beforeExit', () => process.exit(process.listenerCount('SIGTERM')))
      require(${JSON.stringify(LIBRARY)}).listStacks({ changed: true })`
    expect(await startNode(['-e', script], origin.clone().directory, {}).result).toMatchObject({
      exitCode: 0,
      stderr: ''
    })
  })
})
