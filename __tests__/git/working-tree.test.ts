import fs from 'node:fs'
import { describe, expect, test } from '@jest/globals'
import type { Environment } from '../../src/common/run-context.js'
import { FileTree } from '../../src/fs/file-tree.js'
import { findTopLevel } from '../../src/git/checkout.js'
import { createTempDirectory } from '../support/files.js'
import { openRepository } from '../support/git-repository.js'
import { Checkout, Origin } from '../support/git.js'

const FILES = {
  'app/main.tf': 'app',
  'app/shared.tf': { link: '../lib/deep/größe.tf' },
  'lib/deep/größe.tf': 'lib'
}
const origin = new Origin()
origin.commit('main', FILES)

const openTree = async (directory: string, env?: Environment) =>
  new FileTree(await openRepository(directory, env).openWorkingTree(), directory)

describe('GitRepository.openWorkingTree', () => {
  test('starts no git process for an ordinary checkout', async () => {
    const { directory, git } = origin.clone('--config=core.symlinks=true')
    // actions/checkout runs this command.
    git('sparse-checkout', 'disable')
    const tree = await openTree(directory, { PATH: createTempDirectory() })
    expect(tree.readText('/app/shared.tf')).toBe('lib')
  })

  test.each(['--cone', '--no-cone', '--sparse-index'])(
    'lists the files that sparse-checkout %s hides, and rejects reading them',
    async (flag) => {
      const { directory, git } = origin.clone()
      git('sparse-checkout', 'set', flag, 'app')
      const tree = await openTree(directory)
      expect(tree.readText('/app/main.tf')).toBe('app')
      expect([...tree.list('/lib/deep')]).toEqual([['größe.tf', 'file']])
      expect(() => tree.readText('/app/shared.tf')).toThrow(
        /größe.tf" is needed, but the sparse checkout hides it/
      )
    }
  )

  test('detects a sparse checkout whose setting is not in .git/config', async () => {
    const checkout = origin.clone()
    checkout.write({ '.git/info/sparse-checkout': '/app/\n' })
    checkout.git('-c', 'core.sparseCheckout=true', 'read-tree', '-mu', 'HEAD')
    const tree = await openTree(checkout.directory)
    expect(() => tree.readText('/lib/deep/größe.tf')).toThrow(/sparse/)
  })

  test('applies a sparse checkout only to its own linked worktree', async () => {
    const { directory, git } = origin.clone()
    const linkedDirectory = createTempDirectory()
    git('worktree', 'add', '--detach', linkedDirectory)
    git('-C', linkedDirectory, 'sparse-checkout', 'set', 'lib')
    expect(findTopLevel(`${linkedDirectory}/lib/deep`)).toBe(linkedDirectory)
    const tree = await openTree(linkedDirectory)
    expect(() => tree.readText('/app/main.tf')).toThrow(/sparse/)
    expect((await openTree(directory)).readText('/app/main.tf')).toBe('app')
  })

  const configDirectory = createTempDirectory({
    direct: '[core]\nsymlinks = false\n',
    including: '[include]\npath = direct\n'
  })
  const GLOBAL_CONFIG = { GIT_CONFIG_GLOBAL: `${configDirectory}/direct` }

  /** Creates a repository in which git has written the symlink as a text file. */
  function createTextSymlinkCheckout(initFlags: string[] = [], indexFlags: string[] = []) {
    const checkout = new Checkout(createTempDirectory(FILES))
    checkout.git('init', '-q', '--template=', ...initFlags)
    checkout.git('add', '.')
    fs.rmSync(`${checkout.directory}/app/shared.tf`)
    checkout.git('-c', 'core.symlinks=false', 'checkout', '--', '.')
    checkout.git('update-index', ...indexFlags)
    return checkout.directory
  }

  test.each<[string, Environment, string[]?, string[]?]>([
    ['the global configuration', GLOBAL_CONFIG],
    ['an included file', { GIT_CONFIG_GLOBAL: `${configDirectory}/including` }],
    [
      'the environment',
      { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.symlinks', GIT_CONFIG_VALUE_0: 'off' }
    ],
    ['a SHA-256 repository', GLOBAL_CONFIG, ['--object-format=sha256']],
    ['a repository with index version 4', GLOBAL_CONFIG, [], ['--index-version=4']],
    ['a repository with a split index', GLOBAL_CONFIG, [], ['--split-index']]
  ])(
    'restores a symlink under core.symlinks = false in %s',
    async (_, env, initFlags = [], indexFlags = []) => {
      const tree = await openTree(createTextSymlinkCheckout(initFlags, indexFlags), env)
      expect([tree.list('/app').get('shared.tf'), tree.readText('/app/shared.tf')]).toEqual([
        'symlink',
        'lib'
      ])
    }
  )

  test('keeps a file that replaced a symlink if core.symlinks is true', async () => {
    expect((await openTree(createTextSymlinkCheckout())).list('/app').get('shared.tf')).toBe('file')
  })
})
