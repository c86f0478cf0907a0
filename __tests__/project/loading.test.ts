import { describe, expect, test } from '@jest/globals'
import { createDiskTree } from '../../src/fs/disk.js'
import { evaluateText } from '../hcl/evaluation.js'
import {
  type Files,
  createBlock,
  createExpression,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { createInputBlock, listFiles } from '../support/list.js'
import { loadFiles } from '../support/project.js'

const createImportBlock = (source: string) => createBlock('import', { source })
const createConfigFile = (body: string) => ({ 'terramate.tm': `terramate {\n config {\n${body}\n }\n}\n` })

describe('stack discovery', () => {
  test.each<[string, Files, string[]]>([
    [
      'sorts stacks by UTF-8 bytes',
      createStackFiles(['x/y', 'x-y', 'x', 'Z', 'ｘ', '🙂']),
      ['/Z', '/x', '/x-y', '/x/y', '/ｘ', '/🙂']
    ],
    [
      'reads only the lowercase extensions .tm and .tm.hcl',
      { 'a/s.tm': 'stack {}', 'b/s.TM': 'stack {}', 'c/s.hcl': '{' },
      ['/a']
    ],
    [
      'skips dot files and dot directories',
      { ...createStackFiles(['a', '.cache/b']), 'a/.draft.tm': '{' },
      ['/a']
    ],
    [
      'skips everything under a .tmskip',
      { ...createStackFiles(['a', 'b', 'b/c']), 'b/.tmskip': '', 'b/bad.tm': '{' },
      ['/a']
    ],
    [
      "keeps the root's own files beside a .tmskip",
      { ...createStackFiles(['.', 'a']), '.tmskip': '' },
      ['/']
    ],
    ['does not enter a symlinked directory', { ...createStackFiles(['a']), b: { link: 'a' } }, ['/a']],
    [
      'reads a symlinked file',
      { 'shared/stack.txt': 'stack {}', 'a/s.tm': { link: '../shared/stack.txt' } },
      ['/a']
    ],
    [
      'ignores .gitignore',
      { ...createStackFiles(['node_modules/a']), '.gitignore': 'node_modules' },
      ['/node_modules/a']
    ],
    ['enters a directory named like a file', createStackFiles(['a.tm']), ['/a.tm']]
  ])('%s', async (_, files, expected) => {
    expect((await listFiles(files)).paths).toEqual(expected)
  })

  test('sets the parent to the nearest ancestor stack', async () => {
    const { stacks } = await listFiles(createStackFiles(['.', 'a', 'a-b', 'a/x/y']))
    expect(stacks.map(({ parent }) => parent?.path.absolute)).toEqual([undefined, '/', '/', '/a'])
  })

  test('warns about a working directory without stacks', async () => {
    const { warningText } = await listFiles(
      { ...createStackFiles(['old/a']), 'old/.tmskip': '' },
      { workingDirectory: 'old' }
    )
    expect(warningText).toMatch(/no stack in .*\.tmskip/)
  })
})

describe('the stack block', () => {
  test('is evaluated, with file paths relative to the stack', async () => {
    const attributes = {
      name: createExpression('"${tm_title("edge")} ${2 * 21}"'),
      tags: createExpression('[for zone in ["b", "a"] : "zone-${zone}"]'),
      watch: createExpression('tm_compact(tm_split("\\n", tm_file("watched.txt")))'),
      after: null,
      id: ''
    }
    const { getStack } = await listFiles({
      ...createStackFiles({ a: attributes }),
      'a/watched.txt': '\ufeffone\r\n/two\r\n',
      two: ''
    })
    expect(getStack('/a')).toMatchObject({
      id: null,
      name: 'Edge 42',
      tags: ['zone-a', 'zone-b'],
      raw: { tags: ['zone-b', 'zone-a'], after: [], watch: ['one', '/two'] },
      watch: [
        { path: { absolute: '/two', relative: '../two' }, exists: true },
        { path: { absolute: '/a/one', relative: 'one' }, exists: false }
      ]
    })
  })

  test('has the same values with a BOM, CRLF and NFD', async () => {
    const clean = 'stack {\n  name = "Genève" # note\n  description = <<-EOT\n    one\n    two\n  EOT\n}\n'
    const saved = `\ufeff${clean.replaceAll('\n', '\r\n').normalize('NFD')}`
    const { stacks } = await listFiles({ 'a/s.tm': clean, 'b/s.tm': saved })
    expect(stacks.map(({ name, description }) => [name, description])).toEqual(
      Array(2).fill(['Genève', 'one\ntwo\n'])
    )
  })

  test.each<[string, string | Uint8Array, RegExp, number]>([
    ['invalid syntax', 'stack {\n\n  tags = [,]\n}', /Expected a value/, 3],
    ['an unclosed object', 'stack {\n  name = { a = ]\n}\nglobals {}\n', /Expected a value/, 2],
    ['an extra closing brace', 'stack {\n  tags = [}\n  name = "a"\n}', /Expected a value/, 2],
    ['an unknown attribute', 'stack {\n  label = "x"\n}', /Unknown attribute "label"/, 2],
    ['a nested block', 'stack {\n  after {}\n}', /Unknown block "after" in the stack block/, 2],
    ['a second stack block', 'stack {}\nstack {}', /already has a stack block/, 2],
    ['a number for a name', 'stack {\n  name = 1\n}', /Invalid name: expected a string/, 2],
    ['null for a name', 'stack {\n  name = null\n}', /Invalid name: expected a string/, 2],
    ['a string for a list', 'stack {\n  tags = "a"\n}', /list of strings/, 2],
    ['a set for a list', 'stack {\n  tags = tm_toset(["a"])\n}', /tm_tolist/, 2],
    ['a repeated entry', 'stack {\n  after = ["a", "a"]\n}', /twice/, 2],
    ['an upper-case tag', 'stack {\n  tags = ["Live"]\n}', /Invalid tag "Live"/, 2],
    ['an id with a space', 'stack {\n  id = "a b"\n}', /Invalid id/, 2],
    ['a global', 'stack {\n  name = global.name\n}', /Unknown variable "global"/, 2],
    ['a watched directory', 'stack {\n  watch = ["/a"]\n}', /not a regular file/, 1],
    ['a watched file outside', 'stack {\n  watch = ["../../x"]\n}', /outside the project/, 1],
    ['an attribute outside any block', 'stack {}\nname = "a"', /outside any block/, 2],
    [
      'an input without a source',
      'stack {}\ninput "a" {\n backend = "b"\n value = 1\n}',
      /Missing attribute "from_stack_id"/,
      2
    ],
    ['a global set twice', 'globals { a = 1 }\nglobals { a = 2 }', /already set at \/a\/s.tm:1/, 2],
    ['Latin-1', Buffer.from('stack {\n  name = "Genève"\n}', 'latin1'), /not UTF-8/, 2],
    ['UTF-16', Buffer.from('\ufeffstack {}', 'utf16le'), /not UTF-8/, 1]
  ])('rejects %s at its line', async (_, text, message, line) => {
    await expect(loadFiles({ 'a/s.tm': text })).rejects.toMatchObject({
      message: expect.stringMatching(message),
      location: { file: '/a/s.tm', line }
    })
  })

  test('requires ids that are unique ignoring case', async () => {
    await expect(loadFiles(createStackFiles({ a: { id: 'Edge' }, b: { id: 'edge' } }))).rejects.toThrow(
      /"\/b" and "\/a" have the same id/
    )
  })
})

describe('an import block', () => {
  const LIBRARY = Object.fromEntries(
    ['lib/one.tm', 'lib/.two.tm', 'lib/three.txt', 'lib/deep/four.tm', 'lib/!.tm'].map((file) => [
      file,
      createInputBlock('x', file)
    ])
  )
  const listImportedFiles = async (text: string, files: Files = LIBRARY) => {
    const { project } = await loadFiles({ ...files, 'a/s.tm': `stack {}\n${text}` })
    return project.configLoader.loadDirectory('/a').files.slice(0, -1)
  }

  test.each([
    ['/lib/*.tm', ['/lib/!.tm', '/lib/.two.tm', '/lib/one.tm']],
    ['../lib/thre?.txt', ['/lib/three.txt']],
    ['/*/**/*.tm', ['/lib/deep/four.tm']],
    ['/lib/[^.!]*.tm', ['/lib/one.tm']],
    ['/lib/[!x].tm', ['/lib/!.tm']]
  ])("matches %s with Go's glob syntax", async (source, expected) => {
    expect(await listImportedFiles(createImportBlock(source))).toEqual(expected)
  })

  test('resolves nested imports from the importing file, and loads a file that two of them import once', async () => {
    const files = {
      'x/left.tm': createImportBlock('../y/base.tm'),
      'x/right.txt': createImportBlock('/y/base.tm'),
      'x/.tmskip': '',
      'y/base.tm': ''
    }
    expect(
      await listImportedFiles(createImportBlock('/x/left.tm') + createImportBlock('/x/right.txt'), files)
    ).toEqual(['/y/base.tm', '/x/left.tm', '/x/right.txt'])
  })

  test.each<[string, string, Files, RegExp]>([
    ['a pattern without a match', createImportBlock('/lib/none*.tm'), LIBRARY, /matches no file/],
    ['a directory', createImportBlock('/lib/d*'), LIBRARY, /matches the directory/],
    ['a file outside', createImportBlock('../../x.tm'), {}, /outside the project/],
    [
      'a file of an ancestor directory',
      createImportBlock('/top.tm'),
      { 'top.tm': '' },
      /this directory or an ancestor/
    ],
    [
      'one file twice',
      createImportBlock('/lib/one.tm') + createImportBlock('/lib/o*.tm'),
      LIBRARY,
      /imported twice/
    ],
    ['a stack block', createImportBlock('/b/stack.tm.hcl'), createStackFiles(['b']), /cannot be imported/],
    [
      'a computed source',
      createBlock('import', { source: createExpression('"/${"lib"}/one.tm"') }),
      LIBRARY,
      /plain string/
    ],
    [
      'a cycle',
      createImportBlock('/x/i.tm'),
      {
        'x/i.tm': createImportBlock('/y/i.tm'),
        'y/i.tm': createImportBlock('/z/i.tm'),
        'z/i.tm': createImportBlock('/x/i.tm')
      },
      /cycle: \/x\/i.tm → \/y\/i.tm → \/z\/i.tm → \/x\/i.tm/
    ]
  ])('rejects %s', async (_, text, files, message) => {
    await expect(listImportedFiles(text, files)).rejects.toThrow(message)
  })
})

describe('terramate.config', () => {
  test('is read from the root', async () => {
    const body =
      'git { default_branch = "trunk" }\nchange_detection {\n git { untracked = "off" }\n}\ncloud { location = "us" }'
    const { project, warnings } = await loadFiles(createConfigFile(body))
    expect(project.rootConfig).toMatchObject({
      git: { defaultBranch: 'trunk', defaultRemote: undefined },
      changeDetection: { untracked: false, uncommitted: true, terragrunt: 'auto' },
      cloud: { location: 'us', targets: false }
    })
    expect(warnings).toEqual([])
  })

  test.each<[string, Files, RegExp]>([
    ['an unknown key', createConfigFile('novelty = true'), /terramate.tm:3: .*novelty/],
    ['an unknown block', { 'x.tm': 'novelty {}' }, /x.tm:1: .*novelty/],
    [
      'settings below the root',
      { 'a/t.tm': createConfigFile('git { default_branch = "x" }')['terramate.tm'] },
      /only in the project root/
    ]
  ])('warns about %s', async (_, files, message) => {
    expect((await loadFiles(files)).warnings).toEqual([expect.stringMatching(message)])
  })

  test('rejects an invalid value', async () => {
    await expect(loadFiles(createConfigFile('cloud { location = "mars" }'))).rejects.toThrow(
      /one of "eu", "us"/
    )
  })
})

describe('a misspelled name', () => {
  test.each([
    ['stak', 'stack'],
    ['Stack', 'stack'],
    ['stacks', 'stack'],
    ['satck', 'stack'],
    ['staks', 'stack'],
    ['global', 'globals'],
    ['imprt', 'import'],
    ['bundel "a"', 'bundle'],
    ['inputs "a"', 'input'],
    ['generate-hlc "a.tf"', 'generate_hcl']
  ])('of the block %s is an error that suggests %s', async (header, suggestion) => {
    await expect(loadFiles({ 'a/s.tm': `\n${header} {}` })).rejects.toMatchObject({
      message: expect.stringContaining(`Did you mean "${suggestion}"?`),
      location: { file: '/a/s.tm', line: 2 }
    })
  })

  test.each([
    ['experiment = []', 'experiments'],
    ['git { default_brnach = "trunk" }', 'default_branch'],
    ['change_detecton {\n git { untracked = "off" }\n}', 'change_detection'],
    ['cloud { organisation = "acme" }', 'organization'],
    ['run {\n envs { A = "a" }\n}', 'env']
  ])('of the setting %j is an error that suggests %s', async (body, suggestion) => {
    await expect(loadFiles(createConfigFile(body))).rejects.toThrow(`Did you mean "${suggestion}"?`)
  })

  test('of a setting outside the root is an error', async () => {
    const files = { 'a/t.tm': createConfigFile('rnu {\n env { A = "a" }\n}')['terramate.tm'] }
    await expect(loadFiles(files)).rejects.toThrow('Did you mean "run"?')
  })

  test('is not assumed for the variables of run.env', async () => {
    expect((await loadFiles(createConfigFile('run {\n env { git_ = "a" }\n}'))).warnings).toEqual([])
  })
})

describe('Project', () => {
  test('addDiscoveredStacks inserts stacks in path order, and hides them from terramate.stack.parent', async () => {
    const { project } = await loadFiles(createStackFiles({ a: { id: 'top' }, 'a/b/c': {} }))
    const extended = project.addDiscoveredStacks(
      ['/a/b', '/a'].map((path) => ({ path, kind: 'terraform', declaredAt: { file: `${path}/main.tf` } }))
    )
    const { stacks } = extended
    expect(
      stacks.map(({ path, index, parent, discovered }) => [path, index, parent?.path, discovered])
    ).toEqual([
      ['/a', 0, undefined, undefined],
      ['/a/b', 1, '/a', 'terraform'],
      ['/a/b/c', 2, '/a/b', undefined]
    ])
    expect(evaluateText('terramate.stack.parent.id', extended.getScope(stacks[2]))).toBe('top')
    expect(project.stacks).toHaveLength(2)
  })

  test('reload shares the syntax trees of unchanged files only', async () => {
    const { project } = await loadFiles(createStackFiles(['a', 'b']))
    const reloaded = await project.reload(
      createDiskTree(createTempDirectory(createStackFiles({ a: {}, b: { id: 'b' } })))
    )
    expect(reloaded.stacks[0].declaredAt).toBe(project.stacks[0].declaredAt)
    expect(reloaded.stacks.map(({ id }) => id)).toEqual([null, 'b'])
  })
})
