import { describe, expect, test } from '@jest/globals'
import { LimitExceededError } from '../../src/common/limits.js'
import type { CodeGenerator } from '../../src/generate/model.js'
import { formatExpression } from '../../src/hcl/values/format.js'
import type { Stack } from '../../src/project/model.js'
import { createStackFiles } from '../support/files.js'
import {
  computeValues,
  createFileBlock,
  createGlobals,
  createHclBlock,
  createRootConfig,
  generateFiles,
  listChangedKeys,
  loadGenerator
} from './support.js'

const createScript = (commands: string, settings = '') =>
  `script "deploy" {\n${settings}\njob {\ncommands = ${commands}\n}\n}\n`
const createRunEnvironment = (variables: string) => createRootConfig(`run {\nenv {\n${variables}\n}\n}`)

describe('the digest of a generated file', () => {
  const compareContent = (before: string, after: string) =>
    listChangedKeys({ 'a.tm': createHclBlock('a.tf', before) }, { 'a.tm': createHclBlock('a.tf', after) })

  test.each([
    ['comments and attribute order', 'a = 1\nb = 2', '# note\nb   = 2\n\na = 1'],
    ['the key order of a known object', 'a = { x = 1, y = 2 }', 'a = { "y" : 2, x = 1 }'],
    ['how a value is computed', 'a = ["2"]', 'a = tm_toset([tm_tostring(1 + 1)])'],
    ['the checkout path', 'a = terramate.root.path.fs.absolute', 'a = tm_abspath("..")'],
    ['time and random values', 'a = [tm_uuid(), tm_timestamp()]', 'a = [tm_uuid(), tm_timestamp()]']
  ])('ignores %s', async (_, before, after) => {
    expect(await compareContent(before, after)).toEqual([])
  })

  test.each([
    ['a type', 'a = 1', 'a = "1"'],
    ['block order', 'a {}\nb {}', 'b {}\na {}'],
    ['a branch that Terraform selects', 'a = true ? var.a : 1', 'a = true ? var.a : 2'],
    ['parentheses', 'a = var.a', 'a = (var.a)'],
    ['an escaped interpolation', 'a = "x${var.a}"', 'a = "x$${var.a}"']
  ])('depends on %s', async (_, before, after) => {
    expect(await compareContent(before, after)).toEqual(['file /app/a.tf'])
  })
})

describe('the digest of a failed file', () => {
  const FILES = {
    'secret.tm': createGlobals(
      'secret = tm_merge(tm_yamldecode(tm_file("../ignored.yml")), { a = global.size })'
    ),
    'size.tm': createGlobals('size = 1'),
    'unused.tm': createGlobals('unused = 1'),
    'banner.tpl': 'one',
    'a.tm': createFileBlock(
      'a',
      'tm_templatefile("../banner.tpl", { a = global.secret, b = terramate.stack.name })'
    )
  }

  test.each([
    ['its block', { 'a.tm': `# note\n${FILES['a.tm']}` }],
    ['a global that it reaches', { 'size.tm': createGlobals('size = 2') }],
    ['a new override of that global', { 'app/size.tm': createGlobals('size = 2') }],
    ['a template that it would read', { 'banner.tpl': 'two' }],
    ['stack metadata that it uses', createStackFiles({ app: { name: 'new' } })]
  ])('depends on %s', async (_, edits) => {
    expect(await listChangedKeys(FILES, edits)).toEqual(['file /app/a'])
  })

  test('ignores a file with globals that it does not reach', async () => {
    expect(await listChangedKeys(FILES, { 'unused.tm': createGlobals('unused = 2') })).toEqual([])
  })
})

describe('scripts and run.env', () => {
  const listCommands = async (files: Record<string, string>) => {
    const { generator, app } = await loadGenerator({ 'globals.tm': createGlobals('tool = "tofu"'), ...files })
    return generator
      .listCommandInputs(app)
      .map(({ kind, name, expression }) => `${kind} ${name}: ${formatExpression(expression)}`)
  }

  test('of the nearest directory override those above', async () => {
    const commands = await listCommands({
      'a.tm':
        createScript('[["root"]]') +
        createRunEnvironment('A = "root"\nB = "root"\nC = "root"\nD = global.tool'),
      'app/a.tm':
        createScript('[[global.tool, "apply"]]') + createRunEnvironment('A = "app"\nB = unset\nC = null')
    })
    expect(commands.sort()).toEqual([
      'environment A: "app"',
      'environment D: "tofu"',
      'script deploy: [["tofu", "apply"]]'
    ])
  })

  test('keep env unevaluated, also through lets', async () => {
    const script = createScript(
      '[[global.tool, tm_upper(let.stage), "${global.tool}/${env.X}"]]',
      'lets {\nstage = env.STAGE\n}'
    )
    expect(await listCommands({ 'a.tm': script })).toEqual([
      'script deploy: [["tofu", tm_upper(env.STAGE), "tofu/${env.X}"]]'
    ])
  })

  test.each([
    [
      'a description',
      createScript('[["a"]]', 'description = "1"'),
      createScript('[["a"]]', 'description = "2"'),
      []
    ],
    [
      'a command option',
      createScript('[["a", { x = true }]]'),
      createScript('[["a", { x = false }]]'),
      ['script deploy']
    ],
    [
      'a default for env',
      createRunEnvironment('A = tm_try(env.A, "1")'),
      createRunEnvironment('A = tm_try(env.A, "2")'),
      ['environment A']
    ],
    [
      'a map entry that env selects',
      createGlobals('sizes = { a = "1" }') + createRunEnvironment('A = global.sizes[env.STAGE]'),
      createGlobals('sizes = { a = "2" }') + createRunEnvironment('A = global.sizes[env.STAGE]'),
      ['environment A']
    ],
    [
      'an unused global beside env',
      createGlobals('a = "1"\nb = 1') + createRunEnvironment('A = global.a == env.A'),
      createGlobals('a = "1"\nb = 2') + createRunEnvironment('A = global.a == env.A'),
      []
    ]
  ])('are compared correctly after an edit to %s', async (_, before, after, expected) => {
    expect(await listChangedKeys({ 'a.tm': before }, { 'a.tm': after })).toEqual(expected)
  })
})

test('a sharing input depends on the globals in its value and its producer', async () => {
  const input =
    'input "a" {\nbackend = "tf"\nfrom_stack_id = global.id\nvalue = outputs[global.key].value\n}\n'
  const files = { 'app/a.tm': input, 'g.tm': createGlobals('id = "a"\nkey = "a"') }
  expect(await listChangedKeys(files, { 'g.tm': createGlobals('id = "b"\nkey = "a"') })).toEqual(['input a'])
  expect(await listChangedKeys(files, { 'g.tm': createGlobals('id = "a"\nkey = "b"') })).toEqual(['input a'])
})

test('a top-level assert is a value only if it fails without warning = true', async () => {
  const createAssert = (settings: string) => ({ 'a.tm': `assert {\nmessage = "m"\n${settings}\n}\n` })
  expect((await computeValues(createAssert('assertion = true'))).size).toBe(0)
  expect((await computeValues(createAssert('assertion = false\nwarning = true'))).size).toBe(0)
  expect([...(await computeValues(createAssert('assertion = false'))).keys()]).toEqual(['assert /a.tm'])
})

describe('getConfigSources', () => {
  test('lists the files that each stack reads through cached globals, and not those of unused globals', async () => {
    const { project, generator } = await loadGenerator({
      ...createStackFiles(['b', 'c', 'd']),
      'data/a.txt': 'a',
      'g.tm': createGlobals(
        'text = tm_file("../data/a.txt")\nupper = tm_upper(global.text)\nunused = tm_file("../unused")'
      ),
      'a.tm': createHclBlock('a.tf', 'a = global.upper\nb = tm_fileset("../data", "*.txt")')
    })
    for (const stack of project.stacks) {
      expect(generator.getConfigSources(stack)).toEqual({
        directories: [stack.path],
        paths: [],
        reads: [{ path: '/data/a.txt' }, { path: '/data', pattern: '*.txt' }],
        dependsOnProject: false
      })
    }
  })

  test.each(['terramate.stacks.list', 'global.stacks', 'tm_keys(terramate)', 'tm_bundles("a")'])(
    'sets dependsOnProject for %s',
    async (expression) => {
      const { generator, app } = await loadGenerator({
        'g.tm': createGlobals('stacks = terramate.stacks.list'),
        'a.tm': createHclBlock('a.tf', `a = ${expression}`)
      })
      expect(generator.getConfigSources(app).dependsOnProject).toBe(true)
    }
  )
})

describe('evaluation for many stacks', () => {
  const NAMES = Array.from({ length: 60 }, (_, index) => `s${index}`)
  const LOOP = 'tm_length([for a in tm_range(1000) : [for b in tm_range(global.size) : b]])'

  function countSteps(generator: CodeGenerator, stacks: readonly Stack[]) {
    const { limiter } = generator.project.resources
    const initialSteps = limiter.stepCount
    for (const stack of stacks) generator.listFiles(stack)
    return limiter.stepCount - initialSteps
  }

  test('does not repeat a loop that is the same for each stack', async () => {
    const { project, generator } = await loadGenerator({
      ...createStackFiles(NAMES),
      'a.tm': createGlobals('size = 20') + createHclBlock('a.tf', `a = "\${terramate.stack.name}\${${LOOP}}"`)
    })
    const firstSteps = countSteps(generator, project.stacks.slice(0, 3))
    expect(countSteps(generator, project.stacks.slice(3))).toBeLessThan(firstSteps)
  })

  test('does not repeat a loop over data that each stack reads through a relative path', async () => {
    const { project, generator } = await loadGenerator({
      ...createStackFiles(NAMES),
      'data.yml': '[1, 2, 3]',
      'a.tm': createHclBlock(
        'a.tf',
        'a = [for item in tm_yamldecode(tm_file("../data.yml")) : [for index in tm_range(1000) : index + item][0]]'
      )
    })
    const firstSteps = countSteps(generator, project.stacks.slice(0, 3))
    expect(countSteps(generator, project.stacks.slice(3))).toBeLessThan(firstSteps)
  })

  test('does not reuse a result where a global or a relative file differs', async () => {
    const { contents } = await generateFiles({
      ...createStackFiles(NAMES),
      'a.tm':
        createGlobals('size = 1') +
        createHclBlock('a.tf', 'a {\nsize = global.size\n}\nb {\nown = tm_fileexists("own")\n}'),
      's8/g.tm': createGlobals('size = 2'),
      's9/own': ''
    })
    expect([contents['/s7/a.tf'], contents['/s8/a.tf'], contents['/s9/a.tf']]).toEqual([
      'a { size = 1 }; b { own = false }',
      'a { size = 2 }; b { own = false }',
      'a { size = 1 }; b { own = true }'
    ])
  })
})

describe('limits', () => {
  const nestDynamic = (content: string, name: string) =>
    `tm_dynamic "${name}" {\nfor_each = tm_range(1000)\ncontent {\n${content}\n}\n}`
  const LARGE = createGlobals('text = tm_format("%20000000s", "")')

  test.each([
    [
      'nested tm_dynamic blocks',
      createHclBlock('a.tf', ['a', 'b', 'c'].reduce(nestDynamic, 'x = [a.key, b.key, c.key]')),
      /steps|MiB/
    ],
    [
      'repeated constant blocks',
      createHclBlock('a.tf', ['a', 'b', 'c', 'd'].reduce(nestDynamic, '')),
      /steps|MiB/
    ],
    [
      'a large value that is repeated',
      LARGE + createHclBlock('a.tf', 'a = [var.a, global.text, global.text]'),
      /32 MiB/
    ]
  ])('reject %s', async (_, code, message) => {
    const error = await computeValues({ 'a.tm': code }).catch((error: unknown) => error)
    expect(error).toBeInstanceOf(LimitExceededError)
    expect(error).toMatchObject({ message: expect.stringMatching(message), location: { file: '/a.tm' } })
  })
})
