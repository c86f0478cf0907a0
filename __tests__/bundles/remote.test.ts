import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from '@jest/globals'
import type { Environment } from '../../src/common/run-context.js'
import { resolveAddress } from '../../src/project/bundles/addresses.js'
import { SourceFetcher } from '../../src/project/bundles/fetch.js'
import {
  type Files,
  createBlock,
  createExpression,
  createTempDirectory,
  writeFiles
} from '../support/files.js'
import { testOnPosix } from '../support/platform.js'
import { loadFiles } from '../support/project.js'
import {
  defineInput,
  defineStack,
  createDefinitionFiles,
  createInstanceBlock,
  createMetadataBlock,
  captureLoadError
} from './support.js'

const REPOSITORY = 'git::https://git.invalid/catalog.git'
const computeMd5 = (text: string) => createHash('md5').update(text).digest('hex')

const createCatalogFiles = (name: string): Files => ({
  ...createDefinitionFiles(
    'web',
    defineStack(
      's',
      { path: 's', name },
      createBlock('component "near"', { source: '../dns' }) +
        createBlock('component "top"', { source: '/catalog/dns' })
    )
  ),
  'catalog/dns/c.tm': createMetadataBlock('component', 'dns')
})

/** Creates a home directory whose git configuration maps `git.invalid` to it, and allows no network protocol. */
function createHome(files: Files = {}, objectFormat = 'sha1') {
  const home = createTempDirectory()
  const prefixes = ['https://git.invalid/', 'https://me:hunter2@git.invalid/', 'ssh://git@git.invalid/']
  const rewrites = prefixes.map((prefix) => `insteadOf = ${prefix}\n`).join('')
  writeFiles(home, {
    '.gitconfig': `[user]\nname = T\nemail = t@git.invalid\n[url "${pathToFileURL(home)}/"]\n${rewrites}`
  })
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    APPDATA: home,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ALLOW_PROTOCOL: 'file'
  }
  const cwd = writeFiles(path.join(home, 'catalog.git'), { ...createCatalogFiles('one'), ...files })
  const runGit = (...args: string[]) =>
    execFileSync('git', args, { cwd, env, stdio: 'pipe' }).toString().trim()
  runGit('init', '-b', 'main', `--object-format=${objectFormat}`)
  runGit('add', '.')
  runGit('commit', '-m', 'One')
  runGit('tag', '-a', 'v1', '-m', 'One')
  runGit('branch', 'release/1')
  writeFiles(cwd, createCatalogFiles('two'))
  runGit('commit', '-am', 'Two')
  return { home, env, firstSha: runGit('rev-parse', 'HEAD~') }
}

const { env, firstSha } = createHome()
const createInstanceFiles = (source: string) => ({ 'live/a.tm': createInstanceBlock('a', { source }) })
const loadStackName = async (files: Files, environment: Environment = env) =>
  (await loadFiles(files, environment)).project.stacks[0].name

describe('resolveAddress', () => {
  const base = { remote: undefined, path: '/' }
  test.each([
    ['github.com/o/r//b?ref=v1', 'git::https://github.com/o/r.git?ref=v1', 'b'],
    ['github.com/o/r.git/a/b?ref=v1', 'git::https://github.com/o/r.git?ref=v1', 'a/b'],
    ['gitlab.com/o/r', 'git::https://gitlab.com/o/r.git', ''],
    [
      'git@host.invalid:o/r.git//b?ref=a/b&depth=1',
      'git::ssh://git@host.invalid/o/r.git?depth=1&ref=a%2Fb',
      'b'
    ],
    ['git::https://host.invalid/r//a/b?ref=v1', 'git::https://host.invalid/r?ref=v1', 'a/b'],
    ['https://host.invalid/r.zip//b', 'https://host.invalid/r.zip', 'b']
  ])('splits %s into %s and %j', (source, remote, directory) => {
    expect(resolveAddress(source, base)).toEqual({ remote, path: directory })
  })
})

describe('a git source', () => {
  test.each([
    ['the default branch', `${REPOSITORY}//catalog/web`, 'two'],
    ['a tag', `${REPOSITORY}//catalog/web?ref=v1`, 'one'],
    ['a branch', `${REPOSITORY}//catalog/web?depth=1&ref=release/1`, 'one'],
    ['a commit', `${REPOSITORY}//catalog/web?ref=${firstSha}`, 'one'],
    ['an abbreviated SHA', `${REPOSITORY}//catalog/web?ref=${firstSha.slice(0, 8)}`, 'one'],
    ['a tag, over SSH', 'git@git.invalid:catalog.git//catalog/web?ref=v1', 'one']
  ])('is fetched at %s', async (_, source, name) => {
    expect(await loadStackName(createInstanceFiles(source))).toBe(name)
  })

  test('is fetched once for its instances and components, and writes nothing into the project', async () => {
    const source = `${REPOSITORY}//catalog/web?ref=v1`
    const { project, log, directory } = await loadFiles(
      { ...createInstanceFiles(source), 'b.tm': createInstanceBlock('b', { source }) },
      env
    )
    const [components] = (await project.loadComponents(project.stacks)).values()
    const copy = `/.terramate/components/${computeMd5(`${REPOSITORY}?ref=v1catalog/dnsTODO`)}`
    expect(
      components.map(({ instance, definition }) => [instance.resolved_source, definition.class])
    ).toEqual([
      [copy, 'dns'],
      [copy, 'dns']
    ])
    expect(log).toHaveLength(1)
    expect(fs.readdirSync(directory).sort()).toEqual(['b.tm', 'live'])
  })

  test('is kept in memory after its temporary directory is removed', async () => {
    const fetcher = new SourceFetcher({ env, info: () => {}, mask: () => {} })
    const tree = await fetcher.fetchSource(`${REPOSITORY}?ref=v1`)
    expect(fs.existsSync(tree.fsRoot)).toBe(false)
    expect(tree.readText('/catalog/dns/c.tm')).toBe(createMetadataBlock('component', 'dns'))
    expect(await fetcher.fetchSource(`${REPOSITORY}?depth=1&ref=v1`)).toBe(tree)
  })

  test('is fetched from a SHA-1 repository if the default hash algorithm is SHA-256', async () => {
    expect(
      await loadStackName(createInstanceFiles(`${REPOSITORY}//catalog/web`), {
        ...env,
        GIT_DEFAULT_HASH: 'sha256'
      })
    ).toBe('two')
  })

  test('is fetched from a SHA-256 repository by tag, SHA and abbreviated SHA', async () => {
    const home = createHome({}, 'sha256')
    for (const ref of ['v1', home.firstSha, home.firstSha.slice(0, 12)])
      expect(
        await loadStackName(createInstanceFiles(`${REPOSITORY}//catalog/web?ref=${ref}`), home.env)
      ).toBe('one')
  })

  test('is read from the project’s copy, or else from Terramate’s cache', async () => {
    const source = `${REPOSITORY}//catalog/web?ref=v1`
    const getDefinition = (name: string) => createCatalogFiles(name)['catalog/web/bundle.tm.hcl']
    const createCacheFiles = (name: string) => ({
      [`package_cache/${computeMd5(`${REPOSITORY}?ref=v1`)}/catalog/web/b.tm`]: getDefinition(name)
    })
    const copy = {
      [`.terramate/bundles/${computeMd5(`${REPOSITORY}?ref=v1catalog/webTODO`)}/b.tm`]: getDefinition('copy')
    }
    const home = createTempDirectory({
      settings: `user_terramate_dir = ${JSON.stringify(createTempDirectory(createCacheFiles('moved')))}\n`
    })
    writeFiles(path.join(home, '.terramate.d'), createCacheFiles('cache'))
    const offline = { ...env, HOME: home, APPDATA: home }
    expect(await loadStackName({ ...createInstanceFiles(source), ...copy }, offline)).toBe('copy')
    expect(await loadStackName(createInstanceFiles(source), offline)).toBe('cache')
    expect(
      await loadStackName(createInstanceFiles(source), {
        ...offline,
        TM_CLI_CONFIG_FILE: path.join(home, 'settings')
      })
    ).toBe('moved')
  })

  test('provides schemas, and an absolute schema path in it refers to the project', async () => {
    const createSchema = (name: string) =>
      createBlock('define schema "S"', {}, createBlock('attribute "from"', { default: name }))
    const uses =
      createBlock('uses schemas "own"', { source: '/schemas' }) +
      createBlock('uses schemas "far"', { source: `${REPOSITORY}//schemas` })
    const home = createHome({
      'schemas/s.tm': createSchema('remote'),
      ...createDefinitionFiles(
        'typed',
        createBlock('define bundle', {}, uses),
        ...['own', 'far'].map((name) =>
          defineInput(name, { type: createExpression(`${name}.S`), default: {} })
        ),
        defineStack('s', {
          path: 's',
          name: createExpression('"${bundle.input.own.value.from} ${bundle.input.far.value.from}"')
        })
      )
    })
    const files = {
      ...createInstanceFiles(`${REPOSITORY}//catalog/typed`),
      'schemas/s.tm': createSchema('project')
    }
    expect(await loadStackName(files, home.env)).toBe('project remote')
  })

  test.each([
    ['a missing repository', 'git::https://git.invalid/gone.git', /Cannot fetch ".*gone.git"/],
    ['a missing ref', `${REPOSITORY}?ref=v9`, /Cannot fetch .*v9/],
    ['a missing commit', `${REPOSITORY}?ref=abcdef12`, /no commit is named abcdef12/],
    ['a missing directory', `${REPOSITORY}//gone`, /"gone" in ".*catalog.git" is not a directory/],
    ['a directory above it', `${REPOSITORY}//../x`, /is outside/],
    ['an option as ref', `${REPOSITORY}?ref=--upload-pack=x`, /Invalid ref in/],
    ['a refspec as ref', `${REPOSITORY}?ref=v1:refs/heads/x`, /Invalid ref in/],
    ['an option as URL', 'git::--upload-pack=x', /expected a git source over HTTPS or SSH/],
    ['an option as host', 'git::ssh://-oX/r.git', /Invalid source/],
    ['a file URL', 'git::file:///catalog.git', /Invalid source/],
    ['a remote helper', 'git::ext::true', /Invalid source/],
    ['plain HTTP', 'git::http://git.invalid/catalog.git', /Invalid source/],
    ['an archive', 'https://git.invalid/catalog.zip', /Invalid source .*terramate list/],
    ['a path without its slash', 'catalog/web', /Invalid source .*\/path/]
  ])('with %s is rejected at the instance', async (_, source, message) => {
    const error = await captureLoadError(createInstanceFiles(source), env)
    expect(error).toMatch(/^\/live\/a.tm:2: Bundle "a" \(\/live\/a.tm:1\): /)
    expect(error).toMatch(message)
  })

  test('has its credentials redacted in messages and results', async () => {
    const secret = 'git::https://me:hunter2@git.invalid'
    const { project, log } = await loadFiles(
      createInstanceFiles(`${secret}/catalog.git//catalog/web?sshkey=hunter2`),
      env
    )
    const failures = [`${secret}/gone.git`, `${secret}/catalog.git//gone`, `${secret}/catalog.git?ref=-x`]
    const errors = await Promise.all(
      failures.map((source) => captureLoadError(createInstanceFiles(source), env))
    )
    const output = JSON.stringify([project.stacks[0].bundles[0].instance, log, errors])
    expect(output).toContain('***@git.invalid')
    expect(output).not.toContain('hunter2')
  })

  test('is named as the location of its errors', async () => {
    const home = createHome({
      ...createDefinitionFiles('failing', defineStack('s', { path: createExpression('global.gone') })),
      'broken/b.tm': 'define {'
    })
    expect(await captureLoadError(createInstanceFiles(`${REPOSITORY}//catalog/failing`), home.env)).toContain(
      `${REPOSITORY}//catalog/failing/bundle.tm.hcl:8: Bundle "a" (/live/a.tm:1): global.gone`
    )
    expect(await captureLoadError(createInstanceFiles(`${REPOSITORY}//broken`), home.env)).toContain(
      `${REPOSITORY}//broken/b.tm:1: Bundle "a"`
    )
  })

  testOnPosix('has its symlinks and imports followed, but never outside it', async () => {
    const outside = createTempDirectory(createCatalogFiles('outside'))
    const home = createHome({
      linked: { link: 'catalog/web' },
      'importing/b.tm': createBlock('import', { source: '../catalog/web/bundle.tm.hcl' }),
      'absolute/b.tm': { link: path.join(outside, 'catalog/web/bundle.tm.hcl') },
      upwards: { link: '../..' }
    })
    for (const directory of ['linked', 'importing']) {
      expect(await loadStackName(createInstanceFiles(`${REPOSITORY}//${directory}`), home.env)).toBe('two')
    }
    for (const directory of ['absolute', 'upwards']) {
      expect(await captureLoadError(createInstanceFiles(`${REPOSITORY}//${directory}`), home.env)).toMatch(
        /symlink .* outside/
      )
    }
  })

  testOnPosix('runs no hook or filter, and does not modify the repository in GIT_DIR', async () => {
    const { home, env } = createHome({ '.gitattributes': '* filter=mark\n' })
    const markerFile = path.join(home, 'ran')
    writeFiles(home, { 'hooks/reference-transaction': `#!/bin/sh\ntouch "${markerFile}"\n` })
    fs.chmodSync(path.join(home, 'hooks/reference-transaction'), 0o755)
    fs.appendFileSync(
      path.join(home, '.gitconfig'),
      `[core]\nhooksPath = ${home}/hooks\n[filter "mark"]\nsmudge = touch ${markerFile}\n`
    )
    const repositoryDirectory = createTempDirectory()
    expect(
      await loadStackName(createInstanceFiles(`${REPOSITORY}//catalog/web`), {
        ...env,
        GIT_DIR: repositoryDirectory,
        GIT_WORK_TREE: repositoryDirectory
      })
    ).toBe('two')
    expect([fs.existsSync(markerFile), fs.readdirSync(repositoryDirectory)]).toEqual([false, []])
  })
})
