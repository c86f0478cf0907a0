// actions/checkout makes a sparse checkout a partial clone too, so .git lacks the omitted files.
import { describe, expect, test } from '@jest/globals'
import { createBlock, createStackFiles, createTempDirectory } from '../support/files.js'
import { TOKEN, startGitServer } from '../support/git-server.js'
import {
  Checkout,
  type Commit,
  Origin,
  REPOSITORY,
  createPushEvent,
  createWorkflowEnv
} from '../support/git.js'
import { listCheckout } from '../support/reasons.js'

const createGenerateFile = (content: string) => ({
  'infra/code.tm': createBlock('generate_file "_x"', { content })
})
const FILES = {
  ...createStackFiles(['infra/a', 'infra/b']),
  ...createGenerateFile('old'),
  '.gitignore': '*.log',
  'docs/.gitignore': 'site',
  'infra/.gitignore': '_x'
}

describe.each(['--cone', '--no-cone'])('change detection in a %s sparse checkout', (mode) => {
  test.each<[string, Commit, string[]]>([
    ['a new file next to a git-ignored file', { 'infra/a/main.tf': '' }, ['/a']],
    ['a new value of git-ignored generated code', createGenerateFile('new'), ['/a', '/b']],
    ['a removed generate block', { 'infra/code.tm': null }, ['/a', '/b']]
  ])('detects %s', async (_, change, expectedPaths) => {
    const origin = new Origin()
    const [before, after] = origin.commitChain('main', [FILES, change])
    const checkout = new Checkout(createTempDirectory())
    checkout.git(
      'clone',
      '-q',
      '--template=',
      '--depth=1',
      '--filter=blob:none',
      '--no-checkout',
      origin.url,
      '.'
    )
    checkout.git('sparse-checkout', 'set', mode, 'infra')
    checkout.git('checkout', '-q', 'main')
    checkout.write({ 'infra/b/debug.log': '' })
    const server = await startGitServer({ repositories: { [REPOSITORY]: origin } })
    checkout.git('remote', 'set-url', 'origin', `${server.url}/${REPOSITORY}`)

    const env = { ...createWorkflowEnv(checkout, createPushEvent('main', before, after)), ...server.env }
    const options = { root: 'infra', changed: true, base: before, token: TOKEN, env }
    expect(Object.keys((await listCheckout(checkout, options)).reasons)).toEqual(expectedPaths)
  })
})
