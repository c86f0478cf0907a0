import fs from 'node:fs'
import type { ServerResponse } from 'node:http'
import net from 'node:net'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { CommitHistory } from '../../src/git/commit-history.js'
import { classifyFailure } from '../../src/git/remote-command.js'
import { createTempDirectory } from '../support/files.js'
import {
  AUTHORIZATION_HEADER,
  createHostedCheckout,
  openHistory,
  openRepository
} from '../support/git-repository.js'
import { BASIC, type GitServerOptions, TOKEN, startGitServer } from '../support/git-server.js'
import { type Checkout, Origin, REPOSITORY } from '../support/git.js'

const origin = new Origin()
const [root, base] = origin.commitChain('main', [{ root: '' }, { base: '' }])
const head = origin.commit('feature', { head: '' })
const mainTip = origin.commit('main', { later: '' })
const SHORT_TIMEOUT = { TERRAMATE_LIST_NETWORK_TIMEOUT: '1' }

async function fetchBase(history: CommitHistory) {
  await history.fetchMissingCommits([base], 'the base')
  return (await history.findCommits([base]))[0]?.sha
}

async function fetchBaseFrom(options: GitServerOptions, extraEnv = {}) {
  const { checkout, env } = await createHostedCheckout(origin, head, options)
  return fetchBase(openHistory(checkout.directory, { ...env, ...extraEnv }))
}

describe('GitRemote authentication', () => {
  test('uses the token if the checkout has no credentials, masks it, and stores it nowhere', async () => {
    const { checkout, env } = await createHostedCheckout(origin, head)
    const readConfig = () => fs.readFileSync(path.join(checkout.directory, '.git/config'), 'utf8')
    const [initialConfig, secrets] = [readConfig(), []]
    const history = new CommitHistory(openRepository(checkout.directory, env, secrets), {
      name: 'origin',
      token: TOKEN
    })
    expect([await fetchBase(history), secrets, readConfig()]).toEqual([base, [BASIC], initialConfig])
  })

  test.each<[string, (checkout: Checkout, url: string) => unknown]>([
    [
      '.git/config (actions/checkout up to v5)',
      ({ git }, url) => git('config', `http.${url}/.extraheader`, AUTHORIZATION_HEADER)
    ],
    [
      'an included file (since v6)',
      ({ git, directory }, url) => {
        const file = path.join(createTempDirectory(), 'credentials.config')
        git('config', '--file', file, `http.${url}/.extraheader`, AUTHORIZATION_HEADER)
        git('config', `includeIf.gitdir:${directory.replaceAll('\\', '/')}/.git.path`, file)
      }
    ]
  ])('uses only the credentials stored in %s', async (_, storeCredentials) => {
    const { server, checkout, env } = await createHostedCheckout(origin, head)
    storeCredentials(checkout, server.url)
    expect(await fetchBase(openHistory(checkout.directory, env, { token: 'another' }))).toBe(base)
  })

  test('fetches over HTTP for an SSH remote without a key', async () => {
    const { checkout, env } = await createHostedCheckout(origin, head)
    checkout.git('remote', 'set-url', 'origin', `git@127.0.0.1:${REPOSITORY}.git`)
    expect(await fetchBase(openHistory(checkout.directory, { ...env, GIT_ALLOW_PROTOCOL: 'http' }))).toBe(
      base
    )
  })

  test('reports rejected credentials without a retry, and does not print them', async () => {
    const { server, checkout, env } = await createHostedCheckout(origin, head)
    await expect(fetchBase(openHistory(checkout.directory, env, { token: 'expired' }))).rejects.toThrow(
      /^Cannot fetch the base(?!.*header).*contents: read/
    )
    expect(server.requests).toHaveLength(1)
    checkout.git('remote', 'set-url', 'origin', `${server.url.replace('//', '//me:hunter2@')}/${REPOSITORY}`)
    await expect(fetchBase(openHistory(checkout.directory, env))).rejects.toThrow(
      /^Cannot fetch(?!.*hunter2)/
    )
  })

  test('sends the token to no other server, not even after a redirect', async () => {
    const otherServer = await startGitServer({ repositories: { [REPOSITORY]: origin } })
    const { checkout, env } = await createHostedCheckout(origin, head, { redirectTo: otherServer.url })
    await expect(fetchBase(openHistory(checkout.directory, env))).rejects.toThrow(/Cannot fetch/)
    checkout.git('remote', 'set-url', 'origin', `${otherServer.url}/${REPOSITORY}`)
    await expect(fetchBase(openHistory(checkout.directory, env))).rejects.toThrow(/Cannot fetch/)
    expect(otherServer.requests.length).toBeGreaterThan(0)
    expect(otherServer.requests.flatMap(({ authorization }) => authorization)).toEqual([])
  })
})

describe('GitRemote', () => {
  test.each([
    ['/octo/infra.git', 'same'],
    ['/guest/infra', 'fork'],
    ['/octo/tools', 'other']
  ])('classifies the remote %s as %j', async (urlPath, relation) => {
    const { server, checkout, env } = await createHostedCheckout(origin, head)
    checkout.git('remote', 'set-url', 'origin', server.url + urlPath)
    const history = openHistory(checkout.directory, env, { repository: REPOSITORY, fork: 'Guest/infra' })
    expect(await history.remote.getRelation()).toBe(relation)
    // A fork is compared with the event's repository.
    if (relation === 'fork')
      expect(await history.remote.resolveRefs(['refs/heads/main'], 'main')).toEqual([mainTip])
  })

  test.each([
    ['the token', false],
    ['stored credentials', true]
  ])('lists the files of a submodule with a relative URL, using %s', async (_, hasStoredHeader) => {
    const library = new Origin()
    const librarySha = library.commit('main', { 'vpc/stack.tm.hcl': '' })
    const superproject = new Origin()
    const sha = superproject.commit('main', {
      '.gitmodules': `[submodule "a.b"]\npath = vendor/lib\nurl = ../lib.git\n[submodule "local"]\npath = local\nurl = ${library.url}\n`
    })
    const { server, checkout, env } = await createHostedCheckout(superproject, sha, {
      repositories: { 'octo/lib': library }
    })
    if (hasStoredHeader) checkout.git('config', `http.${server.url}/.extraheader`, AUTHORIZATION_HEADER)
    const history = openHistory(checkout.directory, env, hasStoredHeader ? { token: undefined } : {})
    expect(await history.listSubmoduleFiles('/vendor/lib', librarySha)).toMatchObject([
      { path: '/vpc/stack.tm.hcl' }
    ])
    await expect(history.listSubmoduleFiles('/local', librarySha)).rejects.toThrow(
      /transport 'file' not allowed/
    )
  })
})

describe('a fetch', () => {
  /** Applies `injectFault` to the first request only. */
  function failOnce(injectFault: (response: ServerResponse) => unknown): GitServerOptions {
    let requestCount = 0
    return { intercept: (_, response) => requestCount++ === 0 && injectFault(response) }
  }

  test.each<[string, GitServerOptions]>([
    ['HTTP 408', { failures: [408] }],
    ['HTTP 429', { failures: [429] }],
    ['HTTP 503', { failures: [503] }],
    [
      'HTTP 403 with Retry-After',
      failOnce((response) => response.writeHead(403, { 'retry-after': '0' }).end())
    ],
    ['an empty reply', failOnce((response) => response.destroy())],
    [
      'a truncated body',
      failOnce((response) =>
        response.writeHead(200, { 'content-length': 99 }).write('001e#', () => response.destroy())
      )
    ],
    ['a connection that closes in the middle of the pack', { truncatedPackCount: 1 }]
  ])('is retried after %s', async (_, options) => expect(await fetchBaseFrom(options)).toBe(base))

  test('is retried after a stall', async () => {
    expect(
      await fetchBaseFrom(
        failOnce(() => true),
        { TERRAMATE_LIST_NETWORK_TIMEOUT: '3' }
      )
    ).toBe(base)
  })

  test('fails at once if Retry-After exceeds the delay limit', async () => {
    const options = failOnce((response) => response.writeHead(429, { 'Retry-After': '3600' }).end())
    await expect(fetchBaseFrom(options)).rejects.toThrow(
      /after 1 attempt\. The server requests a retry in 3600 s/
    )
  })

  /** Fetches over `protocol` from a TCP server that calls `handleConnection`, or from a closed port without it. */
  async function fetchFromSocket(
    protocol: string,
    handleConnection?: (socket: net.Socket) => void,
    extraEnv = {}
  ) {
    const server = net.createServer(handleConnection).unref()
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
    const checkout = origin.checkout(head)
    checkout.git(
      'remote',
      'set-url',
      'origin',
      `${protocol}://127.0.0.1:${(server.address() as net.AddressInfo).port}/infra`
    )
    if (!handleConnection) server.close()
    const env = { GIT_SSH_COMMAND: 'ssh -F none', ...extraEnv }
    return fetchBase(openHistory(checkout.directory, env)).finally(() => server.close())
  }

  test.each<[string, string, ((socket: net.Socket) => void) | undefined]>([
    ['a refused HTTP connection', 'http', undefined],
    ['a refused SSH connection', 'ssh', undefined],
    ['an SSH reset', 'ssh', (socket) => socket.resetAndDestroy()]
  ])(
    'uses all attempts after %s, and does not name the token as the cause',
    async (_, protocol, handleConnection) => {
      await expect(fetchFromSocket(protocol, handleConnection)).rejects.toThrow(
        /^(?!.*token).*Failed after 3 attempts/
      )
    }
  )

  test('times out on a silent SSH host, and ends the ssh process', async () => {
    const disconnections: Promise<unknown>[] = []
    const recordConnection = (socket: net.Socket) =>
      disconnections.push(new Promise((resolve) => socket.resume().on('error', resolve).on('close', resolve)))
    await expect(fetchFromSocket('ssh', recordConnection, SHORT_TIMEOUT)).rejects.toThrow(
      /git fetch timed out: no response for 1 s.*2 attempts.*TERRAMATE_LIST_NETWORK_TIMEOUT/
    )
    await Promise.all(disconnections)
  })

  test.each([
    ['fatal: write error: No space left on device fatal: early EOF', 'local'],
    [
      'fatal: remote error: upload-pack: not our ref 1234 fatal: the remote end hung up unexpectedly',
      'missing-object'
    ],
    ['git@host: Permission denied (publickey). Connection closed by host', 'access'],
    ['error: RPC failed; curl 92 HTTP/2 stream 5 was not closed cleanly', 'transient'],
    ['client_loop: send disconnect: Broken pipe', 'transient']
  ])('that prints %j is classified as %j', (output, kind) => expect(classifyFailure(output)).toBe(kind))
})

describe('shallow.lock', () => {
  test('serializes concurrent runs in one checkout', async () => {
    const { directory } = origin.checkout(head)
    const findMergeBase = () => openHistory(directory).findMergeBase(head, mainTip, 'the history')
    const findRoot = () => openHistory(directory).resolveWithDeepening(head, `${head}~2`, 'the history')
    expect(await Promise.all([findMergeBase(), findRoot(), findMergeBase(), findRoot()])).toEqual([
      base,
      root,
      base,
      root
    ])
  })

  test('is awaited while another process holds it', async () => {
    let fetchCount = 0
    let lockFile = ''
    // The lock is released only after the first fetch has had time to fail on it.
    const intercept: GitServerOptions['intercept'] = ({ method }) => {
      if (method === 'GET' && fetchCount++ === 0) setTimeout(() => fs.rmSync(lockFile), 1000)
    }
    const { checkout, env } = await createHostedCheckout(origin, head, { intercept })
    lockFile = path.join(checkout.directory, '.git/shallow.lock')
    fs.writeFileSync(lockFile, '')
    expect(await fetchBase(openHistory(checkout.directory, env))).toBe(base)
  })

  test('is named in the error if it is stale, and the token is not', async () => {
    const { directory } = origin.checkout(head)
    const lockFile = path.join(directory, '.git/shallow.lock')
    fs.writeFileSync(lockFile, '')
    fs.utimesSync(lockFile, 1, 1)
    await expect(fetchBase(openHistory(directory))).rejects.toThrow(
      /^(?!.*token).*shallow\.lock.*delete the file/
    )
  })
})
