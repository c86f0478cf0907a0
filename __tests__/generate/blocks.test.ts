import { describe, expect, test } from '@jest/globals'
import { createStackFiles } from '../support/files.js'
import {
  computeValues,
  createFileBlock,
  createGlobals,
  createHclBlock,
  createRootConfig,
  generateFiles,
  loadGenerator
} from './support.js'

describe('generate blocks', () => {
  test('apply to the stacks below them, unless inherit is false', async () => {
    const { contents } = await generateFiles({
      ...createStackFiles(['app/child', 'other']),
      'lib/own.hcl': createFileBlock('own.txt', '"own"', 'inherit = false'),
      'app/a.tm': `import {\nsource = "/lib/own.hcl"\n}\n${createFileBlock('docs/name.txt', 'terramate.stack.name')}`
    })
    expect(contents).toEqual({
      '/app/own.txt': 'own',
      '/app/docs/name.txt': 'app',
      '/app/child/docs/name.txt': 'child'
    })
  })

  test('evaluate neither content nor asserts if the condition is false', async () => {
    const settings = 'condition = false\nassert {\nassertion = global.absent\nmessage = "m"\n}'
    const generated = await generateFiles({ 'a.tm': createHclBlock('a.tf', 'a = global.absent', settings) })
    expect(generated).toEqual({ contents: {}, errors: {} })
  })

  test('merge lets blocks in any order', async () => {
    const lets =
      'lets {\nfull = "${let.prefix}-x"\ngone = unset\n}\nlets {\nprefix = "a"\nmap "m" {\nfor_each = [1, 2]\nkey = "sum"\nvalue = tm_try(element.old, 0) + element.new\n}\n}'
    const { contents } = await generateFiles({ 'a.tm': createHclBlock('a.tf', 'all = let', lets) })
    expect(contents['/app/a.tf']).toBe('all = {full = "a-x", m = {sum = 3}, prefix = "a"}')
  })

  test.each([
    ['a condition that is a string', createFileBlock('a', '""', 'condition = "true"'), /condition/],
    [
      'a failed assert',
      createFileBlock('a', '""', 'assert {\nassertion = false\nmessage = "too big"\n}'),
      /too big/
    ],
    [
      'a failed let inside tm_try',
      createFileBlock('a', 'tm_try(let.a, "")', 'lets {\na = global.absent\n}'),
      /global.absent/
    ],
    ['a cycle of lets', createFileBlock('a', 'let.a', 'lets {\na = let.b\nb = let.a\n}'), /cycle/],
    ['content that is not a string', createFileBlock('a', '1'), /expected a string/],
    ['a label that leaves the stack', createFileBlock('../a', '""'), /Invalid generate_file label/],
    ['a file outside the project', createFileBlock('a', 'tm_file("../../a")'), /outside/],
    [
      'tm_hcl_expression in lets',
      createHclBlock('a', 'a = let.a', 'lets {\na = tm_hcl_expression("a")\n}'),
      /Unknown function/
    ],
    ['two blocks with one label', createFileBlock('a', '"1"') + createHclBlock('a', ''), /Two blocks declare/]
  ])('report %s as an error with a location', async (_, code, message) => {
    const [{ name, error }] = (await computeValues({ 'a.tm': code })).values()
    expect(name).toMatch(/^\/app\/[^/]+$/)
    expect(error?.message).toMatch(message)
    expect(error?.location?.file).toBe('/a.tm')
  })

  test('with context = root are evaluated once, from the root directory', async () => {
    const { contents } = await generateFiles({
      'prefix.txt': 'stacks:',
      'app/a.tm': createFileBlock(
        '/.ci/list',
        '"${tm_file("prefix.txt")}${terramate.stacks.list[0]}"',
        'context = root'
      )
    })
    expect(contents).toEqual({ '/.ci/list': 'stacks:/app' })
  })
})

describe('stack_filter', () => {
  const listMatches = async (filters: string) => {
    const stacks = createStackFiles(['.', 'prod', 'prod/db', 'prod/eu/db', 'db'])
    const { contents } = await generateFiles({
      ...stacks,
      'a.tm': createFileBlock('f', 'terramate.stack.path.absolute', filters)
    })
    return Object.values(contents)
  }

  test.each([
    ['/prod', ['/prod']],
    ['db', ['/db', '/prod/db', '/prod/eu/db']],
    ['*', []],
    ['/*', ['/', '/app', '/db', '/prod']],
    ['*/db', ['/db']],
    ['/prod/**', ['/prod/db', '/prod/eu/db']],
    ['/prod/**/db', ['/prod/db', '/prod/eu/db']],
    ['/p**b', ['/prod/db', '/prod/eu/db']],
    ['/[a-c]p?', ['/app']],
    ['/[!ap]*', ['/db']],
    ['/{prod,db}', []],
    ['/**/prod/**/eu/db', ['/prod/eu/db']],
    ['/pr\\\\od', ['/prod']],
    ['/db/prod', []],
    [`/${'*a'.repeat(40)}b`, []]
  ])('matches %s to %j', async (pattern, expected) => {
    expect(await listMatches(`stack_filter {\nproject_paths = ["${pattern}"]\n}`)).toEqual(expected)
  })

  test('intersects the attributes of a block, and unites the blocks', async () => {
    const filters =
      'stack_filter {\nproject_paths = ["/prod/*"]\nrepository_paths = ["db"]\n}\nstack_filter {\nproject_paths = ["/app"]\n}'
    expect(await listMatches(filters)).toEqual(['/app', '/prod/db'])
  })
})

describe('.tmgen files', () => {
  const TMGEN = { 'app/main.tf.tmgen': 'name = terramate.stack.name\n', ...createStackFiles(['app/child']) }
  const EXPERIMENT = { 'root.tm': createRootConfig('experiments = ["tmgen"]') }

  test('apply only to their own stack', async () => {
    expect((await generateFiles({ ...TMGEN, ...EXPERIMENT })).contents).toEqual({
      '/app/main.tf': 'name = "app"'
    })
  })

  test('give the same code with a BOM and CRLF line ends', async () => {
    const text = 'a = <<-END\n  ${terramate.stack.name}\nEND\n'
    const generateFrom = (content: string) => generateFiles({ ...EXPERIMENT, 'app/é.tf.tmgen': content })
    expect(await generateFrom(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(await generateFrom(text))
  })

  test('need their experiment', async () => {
    expect((await generateFiles(TMGEN)).contents).toEqual({})
  })

  test('with a syntax error are reported as failed', async () => {
    const { errors } = await generateFiles({ ...EXPERIMENT, 'app/main.tf.tmgen': 'name = = 1\n' })
    expect(errors).toEqual({ '/app/main.tf': expect.stringMatching(/Expected a value/) })
  })
})

test.each([
  ['github.com/acme/vpc//aws?ref=v1', '', '../../modules/github.com/acme/vpc/v1'],
  ['git@github.com:acme/vpc.git?ref=v1', '', '../../modules/github.com/acme/vpc/v1'],
  [
    'git::ssh://git@example.com:22/vpc.git?ref=v1',
    'vendor {\ndir = "/app/vendor"\n}\n',
    '../vendor/example.com-22/vpc/v1'
  ]
])('tm_vendor resolves %s from the directory of the output file', async (source, vendor, expected) => {
  const { contents } = await generateFiles({
    'a.tm': vendor + createFileBlock('sub/a', `tm_vendor("${source}")`)
  })
  expect(contents['/app/sub/a']).toBe(expected)
})

test('a sharing file has a variable for each input and then the unevaluated outputs', async () => {
  const { contents } = await generateFiles({
    'a.tm':
      'sharing_backend "tf" {\nfilename = "_io.tf"\n}\nsharing_backend "unused" {\nfilename = "_no.tf"\n}\n',
    'app/io.tm':
      'output "id" {\nbackend = "tf"\nvalue = global.id\n}\n' +
      'input "vpc" {\nbackend = "tf"\nfrom_stack_id = "x"\nvalue = outputs.vpc\nsensitive = true\n}\n'
  })
  expect(contents).toEqual({
    '/app/_io.tf': 'variable vpc { type = any; sensitive = true }; output id { value = global.id }'
  })
})

describe('listUncommittedFiles', () => {
  const FILES = { 'a.tm': createHclBlock('old.tf', '') + createHclBlock('new.tf', ''), 'app/old.tf': '' }

  test('omits the files that exist', async () => {
    const { generator, app } = await loadGenerator(FILES)
    expect(generator.listUncommittedFiles(app).map(({ path }) => path)).toEqual(['/app/new.tf'])
  })

  test('returns a text file once its filter selects it, and then for every filter that does', async () => {
    const blocks =
      createFileBlock('a.txt', '"a"') + createHclBlock('b.tf', '') + createFileBlock('c.tf', '""')
    const { generator, app } = await loadGenerator({ 'a.tm': blocks })
    const listPaths = (suffix: string) =>
      generator.listUncommittedFiles(app, (path) => path.endsWith(suffix)).map(({ path }) => path)
    expect(['.tf', '.json', '', '.txt', '.tf'].map(listPaths)).toEqual([
      ['/app/b.tf', '/app/c.tf'],
      [],
      ['/app/a.txt', '/app/b.tf', '/app/c.tf'],
      ['/app/a.txt'],
      ['/app/b.tf', '/app/c.tf']
    ])
  })

  test('uses isCommitted if it is given', async () => {
    const { generator, app } = await loadGenerator(FILES, { isCommitted: () => false })
    expect(generator.listUncommittedFiles(app).map(({ path }) => path)).toEqual([
      '/app/new.tf',
      '/app/old.tf'
    ])
  })
})

describe('generated Terramate files', () => {
  const CHAIN = {
    ...createStackFiles(['app/child']),
    'app/a.tm':
      createHclBlock('first.tm.hcl', 'globals {\nfirst = 1\n}', 'inherit = false') +
      createHclBlock(
        'second.tm.hcl',
        'globals {\nsecond = tm_try(global.first, 0) + 1\n}',
        'inherit = false'
      ),
    'app/child/a.tm': createHclBlock('main.tf', 'size = global.second')
  }

  test('are applied until they no longer change', async () => {
    expect((await generateFiles(CHAIN)).contents['/app/child/main.tf']).toBe('size = 2')
  })

  test('are read from the tree if they are committed', async () => {
    const { contents } = await generateFiles({ ...CHAIN, 'app/first.tm.hcl': createGlobals('first = 7') })
    expect(contents['/app/child/main.tf']).toBe('size = 8')
  })

  test('that never stabilize are reported as failed', async () => {
    const values = await computeValues({
      'a.tm': createHclBlock('n.tm.hcl', 'globals {\nn = tm_try(global.n, 0) + 1\n}')
    })
    expect(values.get('file /app/n.tm.hcl')?.error?.message).toMatch(/still change/)
  })
})
