import { describe, expect, test } from '@jest/globals'
import { createDefinitionFiles, createInstanceBlock, defineStack } from '../bundles/support.js'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { createInputBlock, listFiles } from '../support/list.js'

/** Evaluates `expression` for the stack /env/app. `root` and `env` are the files of `/` and `/env`. */
async function evaluateInStack(expression: string, root: string, env = '', extraFiles: Files = {}) {
  const files = {
    ...createStackFiles({ env: { id: 'outer', tags: ['t'] }, 'env/app': { name: 'App' } }),
    'g.tm': root,
    'env/g.tm': env,
    ...extraFiles
  }
  const { matrix } = await listFiles(files, {
    workingDirectory: 'env/app',
    rowFields: `value = ${expression}`
  })
  return matrix.include[0].value
}

describe('globals', () => {
  test.each<[string, string, string, unknown]>([
    [
      'the deepest definition overrides the others, which are not evaluated',
      'globals { a = global.none }',
      'globals { a = 2 }',
      2
    ],
    [
      'a root global reads the overrides of the stack',
      'globals {\n a = "${global.b}!"\n b = 1\n}',
      'globals { b = 2 }',
      '2!'
    ],
    ['objects are not merged', 'globals { a = { x = 1 } }', 'globals { a = { y = 2 } }', { y: 2 }],
    [
      'labels extend an object',
      'globals { a = { x = 1 } }',
      'globals "a" "y" { z = 2 }',
      { x: 1, y: { z: 2 } }
    ],
    [
      'labels extend a nested object',
      'globals { a = { y = { w = 1 } } }',
      'globals "a" "y" { z = 2 }',
      { y: { w: 1, z: 2 } }
    ],
    [
      'an attribute replaces what labels built',
      'globals "a" { x = 1 }',
      'globals { a = { y = 2 } }',
      { y: 2 }
    ],
    ['an empty labeled block creates an object', 'globals "a" "b" {}', '', { b: {} }],
    [
      'an empty labeled block keeps an existing object',
      'globals { a = { x = 1 } }',
      'globals "a" {}',
      { x: 1 }
    ],
    [
      'a key can read another key of its object',
      'globals "a" {\n x = global.a.y + 1\n y = 1\n}',
      '',
      { x: 2, y: 1 }
    ],
    [
      'an empty labeled block creates an object that was unset',
      'globals "a" { b = unset }',
      'globals "a" "b" {}',
      { b: {} }
    ],
    [
      'unset inside a value that is not an object has no effect',
      'globals { a = 3 }',
      'globals "a" "b" { c = unset }',
      3
    ],
    [
      'an empty labeled block replaces a value that is not an object',
      'globals { a = 3 }',
      'globals "a" {}',
      {}
    ],
    ['unset removes a key', 'globals { a = { x = 1, y = 2 } }', 'globals "a" { x = unset }', { y: 2 }],
    [
      'tm_try catches an undefined global',
      'globals { a = tm_try(global.b, "none") }\nglobals "c" { d = [][0] }',
      '',
      'none'
    ],
    [
      'an unset global is undefined',
      'globals {\n a = tm_can(global.b)\n b = 1\n}',
      'globals { b = unset }',
      false
    ],
    [
      'a map block can read the previous value of a key',
      'globals {\n map "a" {\n for_each = ["x", "y", "x"]\n iterator = it\n key = it.new\n value = tm_try(it.old, 0) + 1\n }\n}',
      '',
      { x: 2, y: 1 }
    ],
    [
      'map blocks nest',
      'globals {\n map "a" {\n for_each = ["x"]\n key = element.new\n value {\n n = 1\n map "m" {\n for_each = [2]\n key = "k"\n value = element.new\n }\n }\n }\n}',
      '',
      { x: { n: 1, m: { k: 2 } } }
    ]
  ])('%s', async (_, root, env, expected) => {
    expect(await evaluateInStack('global.a', root, env)).toEqual(expected)
  })

  test('a later import overrides an earlier one, and a local file overrides both', async () => {
    const root = `${createBlock('import', { source: '/lib/*/g.tm' })}globals { c = "local" }`
    const extraFiles = {
      'lib/1/g.tm': createBlock('globals', { a: 1, b: 1, c: 1 }),
      'lib/2/g.tm': createBlock('globals', { b: 2, c: 2 })
    }
    expect(await evaluateInStack('global', root, '', extraFiles)).toEqual({ a: 1, b: 2, c: 'local' })
  })

  test.each([
    ['a cycle', 'globals {\n a = global.b\n b = global.a\n}', /global.a → global.b → global.a/],
    ['an object that contains itself', 'globals "a" { b = global.a }', /cycle/],
    ['a failure behind tm_try', 'globals {\n a = tm_try(global.b, 1)\n b = [][0]\n}', /Invalid index 0/],
    ['extending a list', 'globals { a = [] }\nglobals "a" { b = 1 }', /cannot extend/],
    ['the environment', 'globals { a = env.HOME }', /Unknown variable "env"/]
  ])('%s is an error', async (_, root, message) => {
    await expect(evaluateInStack('global.a', root)).rejects.toThrow(message)
  })

  test('a chain of 150 references is evaluated, and one of 300 exceeds the nesting limit', async () => {
    const createGlobalChain = (length: number) =>
      `globals {\n${Array.from({ length }, (_, n) => `g${n} = global.g${n + 1}\n`).join('')}g${length} = "end"\n}`
    expect(await evaluateInStack('global.g0', createGlobalChain(150))).toBe('end')
    await expect(evaluateInStack('global.g0', createGlobalChain(300))).rejects.toThrow(/limit of 200/)
  })

  test('terramate has the metadata of the stack and the project', async () => {
    expect(await evaluateInStack('[terramate.stack, terramate.stacks.list, terramate.path]', '')).toEqual([
      {
        name: 'App',
        description: '',
        tags: [],
        path: { absolute: '/env/app', relative: 'env/app', basename: 'app', to_root: '../..' },
        parent: { id: 'outer', tags: ['t'] }
      },
      ['/env', '/env/app'],
      '/env/app'
    ])
  })
})

describe('the sharing of a stack', () => {
  const PRODUCER = createStackFiles({ net: { id: 'net' }, app: {}, 'app/child': {} })

  test('is sorted by name, evaluated at the stack, and not inherited', async () => {
    const output = createBlock('output "o"', {
      backend: createExpression('global.backend'),
      value: createExpression('module.x.y')
    })
    const { getStack } = await listFiles({
      ...PRODUCER,
      'g.tm': createBlock('globals', {
        backend: 'tofu',
        from: 'net',
        unrelated: createExpression('global.none')
      }),
      'app/io.tm':
        createInputBlock('net', 'z') + createInputBlock(createExpression('global.from'), 'a') + output
    })
    const from_stack = { id: 'net', path: { absolute: '/net', relative: '../net' } }
    expect(getStack('/app').sharing).toEqual({
      outputs: [{ name: 'o', backend: 'tofu' }],
      inputs: ['a', 'z'].map((name) => ({ name, backend: 'tofu', from_stack }))
    })
    expect(getStack('/app/child')).not.toHaveProperty('sharing')
  })

  test.each([
    ['an id in another case', 'NET', /No stack has the id "NET"/],
    ['an id that cannot be evaluated', createExpression('global.none'), /global.none is not defined/]
  ])('%s gives from_stack null and a warning', async (_, from, message) => {
    const { getStack, warningText } = await listFiles({ ...PRODUCER, 'app/io.tm': createInputBlock(from) })
    expect(getStack('/app').sharing!.inputs[0].from_stack).toBeNull()
    expect(warningText).toMatch(message)
  })

  test.each([{ runOrder: true }, { maxWaves: 9 }, { dependencyFilters: 'include-all-dependents' }])(
    'an id that cannot be evaluated is an error with %j',
    async (options) => {
      await expect(
        listFiles({ ...PRODUCER, 'app/io.tm': createInputBlock(createExpression('global.none')) }, options)
      ).rejects.toThrow(/from_stack_id/)
    }
  )
})

describe('terramate.stack.tags', () => {
  const rowFields = 'tags_ = terramate.stack.tags\nparent_tags = tm_try(terramate.stack.parent.tags, [])'
  const files = createStackFiles({ a: { tags: ['z', 'm', 'n'] }, 'a/b': { tags: ['y', 'x'] } })

  test('keeps the written order, also for the parent', async () => {
    const { matrix } = await listFiles(files, { rowFields })
    expect(matrix.include[1]).toMatchObject({
      tags: ['x', 'y'],
      tags_: ['y', 'x'],
      parent_tags: ['z', 'm', 'n']
    })
  })

  test('is sorted for a stack that a bundle declares', async () => {
    const bundle = {
      ...createDefinitionFiles('web', defineStack('s', { path: '/a' })),
      'i.tm': createInstanceBlock('i')
    }
    const { matrix } = await listFiles({ ...files, ...bundle }, { rowFields })
    expect(matrix.include[1]).toMatchObject({ tags_: ['y', 'x'], parent_tags: ['m', 'n', 'z'] })
  })
})
