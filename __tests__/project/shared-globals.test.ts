// Globals are shared between stacks. Sharing must change neither a value nor the files reported for it.
import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { Problem } from '../../src/common/errors.js'
import { HclError } from '../../src/hcl/error.js'
import type { Project } from '../../src/project/model.js'
import { createDefinitionFiles, createInstanceBlock, defineStack } from '../bundles/support.js'
import { evaluateText, evaluateToJson } from '../hcl/evaluation.js'
import { captureError } from '../support/errors.js'
import { createBlock, createExpression, createStackFiles } from '../support/files.js'
import { createNumberedNames, listFiles } from '../support/list.js'
import { loadFiles } from '../support/project.js'

const createGlobals = (expressions: Record<string, string>, header = 'globals') =>
  createBlock(
    header,
    Object.fromEntries(Object.entries(expressions).map(([name, text]) => [name, createExpression(text)]))
  )

/** Returns the JSON of `text` for the stack at `index`, or "error", and the files that it reads. */
function evaluateWithReads(project: Project, index: number, text: string) {
  const reads = new Set<string>()
  const scope = project.createGenerationScope(project.stacks[index], (path, pattern) => {
    reads.add(pattern ? `${path} ${pattern}` : path)
  })
  try {
    return { json: evaluateToJson(text, scope), reads: [...reads].sort() }
  } catch (error) {
    if (!(error instanceof Problem)) throw error
    return { json: 'error', reads: [...reads].sort() }
  }
}

describe('a global that does not depend on the stack', () => {
  test('is the same object for different stacks', async () => {
    const { project } = await loadFiles({
      ...createStackFiles(['a', 'b', 'c/d']),
      'data.yaml': '[p, q]',
      'g.tm': createGlobals({
        map: '{ for item in tm_yamldecode(tm_file("${terramate.root.path.fs.absolute}/data.yaml")) : item => 1 }'
      })
    })
    const values = project.stacks.map((stack) => evaluateText('global.map', project.getScope(stack)))
    expect(values[2]).toBe(values[1])
  })

  test.each([
    ['another global', { data: 'DATA', owners: '{ for row in global.data : row.name => row.owner }' }],
    ['one expression', { owners: '{ for row in DATA : row.name => row.owner }' }]
  ])('costs no steps for further stacks if a large map is built in %s', async (_, expressions) => {
    const names = createNumberedNames(60)
    const rows = createNumberedNames(1000).map((name) => `- { name: ${name}, owner: team-${name} }\n`)
    const globals = createGlobals(expressions).replace(
      'DATA',
      'tm_yamldecode(tm_file("${terramate.root.path.fs.absolute}/owners.yaml"))'
    )
    const { project } = await loadFiles({
      ...createStackFiles(names),
      'owners.yaml': rows.join(''),
      'g.tm': globals
    })
    const { limiter } = project.resources
    const stepCounts = project.stacks.map((stack) => {
      const initialCount = limiter.stepCount
      expect(evaluateText('global.owners[terramate.stack.name]', project.getScope(stack))).toBe(
        `team-${stack.name}`
      )
      return limiter.stepCount - initialCount
    })
    expect(Math.max(...stepCounts.slice(3))).toBeLessThan(500)
  })

  test('is not assumed for tm_uuid in row fields', async () => {
    const files = { ...createStackFiles(createNumberedNames(5)), 'g.tm': createGlobals({ id: 'tm_uuid()' }) }
    const { matrix } = await listFiles(files, { rowFields: 'random = global.id' })
    expect(new Set(matrix.include.map(({ random }) => random)).size).toBe(5)
  })
})

describe('Project.createGenerationScope', () => {
  test('reports the file reads of a global for each stack and scope, also if the global fails', async () => {
    const { project } = await loadFiles({
      ...createStackFiles(['a', 'b', 'c', 'd']),
      'shared.txt': 'shared',
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}/own.txt`, 'same'])),
      'g.tm': createGlobals({
        shared: '[tm_file("${terramate.root.path.fs.absolute}/shared.txt"), tm_fileset("..", "*.txt")]',
        own: 'tm_file("own.txt")',
        both: '[global.shared[0], global.own]',
        unread: 'tm_file("unread.txt")'
      })
    })
    for (const index of [0, 1, 2, 2, 3]) {
      const { path } = project.stacks[index]
      expect(evaluateWithReads(project, index, 'global.both')).toEqual({
        json: path === '/d' ? 'error' : '["shared","same"]',
        reads: ['/ *.txt', `${path}/own.txt`, '/shared.txt']
      })
    }
  })

  test('does not let tm_try catch a failed global, unlike getScope', async () => {
    const { project } = await loadFiles({
      ...createStackFiles(['a']),
      'g.tm': createGlobals({ failed: '[][0]' })
    })
    const [stack] = project.stacks
    const scope = project.createGenerationScope(stack)
    expect(captureError(() => evaluateText('tm_try(global.failed, 1)', scope))).not.toBeInstanceOf(HclError)
    expect(evaluateText('tm_try(global.missing, 1)', scope)).toBe(1)
    expect(evaluateText('tm_try(global.failed, 1)', project.getScope(stack))).toBe(1)
  })

  test('gives constant results for tm_uuid and tm_timestamp in globals', async () => {
    const globals = createGlobals({ stamp: '"${tm_uuid()} ${tm_timestamp()}"' })
    const { project } = await loadFiles({ ...createStackFiles(['a']), 'g.tm': globals })
    expect(evaluateText('global.stamp', project.createGenerationScope(project.stacks[0]))).toBe(
      '00000000-0000-4000-8000-000000000000 1970-01-01T00:00:00Z'
    )
  })

  test('gives each stack the values and reads that it has when evaluated alone', async () => {
    const createExpressionArbitrary = (index: number) =>
      fc.constantFrom(
        '"x"',
        '"y"',
        'unset',
        'terramate.stack.name',
        'terramate.stack.tags[0]',
        'tm_file("own.txt")',
        'tm_fileexists("${terramate.root.path.fs.absolute}/s00001/own.txt")',
        ...[index + 1, index + 2].flatMap((next) => [
          `[global.g${next}]`,
          `tm_try(global.g${next}, "none")`,
          `tm_ternary(terramate.stack.tags[0] == "odd", global.g${next}, 0)`,
          `[for key in tm_keys(global.labeled) : [key, tm_can(global.g${next})]]`
        ])
      )
    const names = createNumberedNames(6)
    const rootGlobals = fc.record(
      Object.fromEntries([0, 1, 2, 3].map((index) => [`g${index}`, createExpressionArbitrary(index)]))
    )
    const override = fc
      .nat(4)
      .chain((index) => createExpressionArbitrary(index).map((text) => ({ [`g${index}`]: text })))
    const overrides = fc.array(fc.option(override, { freq: 2 }), { minLength: 6, maxLength: 6 })
    const property = fc.property(rootGlobals, overrides, async (root, stackGlobals) => {
      const { project } = await loadFiles({
        'g.tm': createGlobals(root) + createGlobals({ a: '1' }, 'globals "labeled"'),
        's00004/labeled.tm': createGlobals({ b: '2' }, 'globals "labeled"'),
        ...createStackFiles(
          Object.fromEntries(names.map((name, index) => [name, { tags: [index % 2 ? 'odd' : 'even'] }]))
        ),
        ...Object.fromEntries(names.slice(1).map((name, index) => [`${name}/own.txt`, String(index % 2)])),
        ...Object.fromEntries(
          names.map((name, index) => [`${name}/g.tm`, createGlobals(stackGlobals[index] ?? {})])
        )
      })
      for (const index of names.keys()) {
        const expected = evaluateWithReads(await project.reload(project.tree), index, 'global.g0')
        expect(evaluateWithReads(project, index, 'global.g0')).toEqual(expected)
      }
    })
    await fc.assert(property, { seed: 3, numRuns: 60 })
  })
})

test('Stack.reads lists the files that its stack block and its bundle read', async () => {
  const { project } = await loadFiles({
    ...createStackFiles({ a: { name: createExpression('tm_file("name.txt")') } }),
    'a/name.txt': 'name',
    'about.txt': 'about',
    ...createDefinitionFiles(
      'web',
      defineStack('s', { path: '/a', description: createExpression('global.about') })
    ),
    'i.tm': createGlobals({ about: 'tm_file("about.txt")' }) + createInstanceBlock('i')
  })
  expect(project.stacks[0].reads.map(({ path }) => path)).toEqual(['/a/name.txt', '/about.txt'])
})

test('a global that two imported files of one directory set is rejected, even if nothing reads it', async () => {
  const files = {
    'lib/.tmskip': '',
    'lib/one.tm': createGlobals({ a: '1' }),
    'lib/two.tm': createGlobals({ a: '2' }),
    'a/s.tm': createBlock('import', { source: '/lib/one.tm' }),
    'b/s.tm': createBlock('import', { source: '/lib/*.tm' })
  }
  await expect(loadFiles(files)).rejects.toThrow('"a" is already set at /lib/one.tm:2')
})
