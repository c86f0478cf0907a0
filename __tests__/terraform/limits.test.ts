import { describe, expect, test } from '@jest/globals'
import { LIMITS } from '../../src/common/limits.js'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { analyzeFiles, createLocalsBlock, createModuleBlock, createResourceBlock } from './support.js'

const APP = createStackFiles(['app'])
const OVERSIZED_TEXT = 'x'.repeat(LIMITS.configurationFile.max + 1)
/** It exceeds the step limit by traversing a large value many times. */
const EXPENSIVE_EXPRESSION = 'join("", [for index in range(1000) : substr(format("%1000000s", ""), 0, 0)])'

/** Creates 30 modules, each of which calls the next twice with the two `expressions`. */
function createModuleChain(...expressions: string[]): Files {
  const createCalls = (index: number) =>
    expressions
      .map((expression, label) =>
        createModuleBlock(`../${index + 1}`, { p: createExpression(expression) }, `m${label}`)
      )
      .join('')
  return {
    ...APP,
    ...Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`c/${index}/m.tf`, createCalls(index)])),
    'app/a.tf': createModuleBlock('../c/0', { p: '../data' }),
    'c/30/m.tf': createLocalsBlock('file(var.p)')
  }
}

describe('the Terraform analyzer', () => {
  test('does not evaluate a value that no path needs', async () => {
    const functions = `{ api = { path = "../api.zip", content = file("../api.zip"), other = ${EXPENSIVE_EXPRESSION} } }`
    const { listCauses, warnings } = await analyzeFiles({
      ...APP,
      'api.zip': OVERSIZED_TEXT,
      'app/a.tf':
        createBlock('locals', { functions: createExpression(functions) }) +
        createResourceBlock('each.value.path', { for_each: createExpression('local.functions') })
    })
    expect(await listCauses('api.zip')).toEqual(['/app read'])
    expect(await listCauses('other')).toEqual([])
    expect(warnings).toEqual([])
  })

  test('keeps the known part of a path whose other part exceeds a limit', async () => {
    const { listCauses } = await analyzeFiles({
      ...APP,
      'app/big': OVERSIZED_TEXT,
      'app/a.tf': createLocalsBlock('file("../data/${file("big")}")')
    })
    expect(await listCauses('data/x')).toEqual(['/app read'])
    expect(await listCauses('other')).toEqual([])
  })

  test.each<[string, Files]>([
    [
      'a path that exceeds the step limit',
      { 'app/a.tf': createLocalsBlock(`file(${EXPENSIVE_EXPRESSION})`) }
    ],
    [
      'a list that doubles in each of 60 locals',
      {
        'app/a.tf': createLocalsBlock('[for path in local.l60 : file(path)]', {
          l0: createExpression('[x.y]'),
          ...Object.fromEntries(
            Array.from({ length: 60 }, (_, index) => [
              `l${index + 1}`,
              createExpression(`concat(local.l${index}, local.l${index})`)
            ])
          )
        })
      }
    ],
    ['a Terraform file that exceeds the size limit', { 'app/a.tf': `#${OVERSIZED_TEXT}` }],
    ['module arguments that exceed the limit on instances', createModuleChain('"${var.p}a"', '"${var.p}b"')]
  ])('gives an unknown reason and a warning for %s', async (_, files) => {
    const { listCauses, warnings } = await analyzeFiles({ ...APP, ...files })
    expect(await listCauses('other')).toEqual(['/app unknown'])
    expect(warnings).toEqual([expect.stringMatching(/limit/i)])
  })

  test('warns about an argument that exceeds the step limit, and keeps the path around its loop variable', async () => {
    const { listCauses, warnings } = await analyzeFiles({
      ...APP,
      'app/a.tf': createResourceBlock('"../data/${each.key}.json"', {
        for_each: createExpression(`toset([${EXPENSIVE_EXPRESSION}])`)
      })
    })
    expect(await listCauses('data/a.json')).toEqual(['/app read'])
    expect(await listCauses('other')).toEqual([])
    expect(warnings).toEqual([expect.stringMatching(/argument "value".*limit/)])
  })

  test('keeps the approximate paths of an argument whose exact value exceeds a limit', async () => {
    const { listCauses, warnings } = await analyzeFiles({
      ...APP,
      'app/big': OVERSIZED_TEXT,
      'app/a.tf': createResourceBlock('[file("big"), "../data/${x.y}.json"]')
    })
    expect(await listCauses('data/a.json')).toEqual(['/app read'])
    expect(warnings).toEqual([])
  })

  test('analyzes a module once for equal arguments', async () => {
    const { listCauses } = await analyzeFiles(createModuleChain('var.p', '"${var.p}"'))
    expect(await listCauses('data')).toEqual(['/app read'])
    expect(await listCauses('other')).toEqual([])
  })

  test('keeps the common prefix of too many combinations of candidates', async () => {
    const names = Array.from({ length: 40 }, (_, index) => String(index))
    const { listCauses } = await analyzeFiles({
      ...APP,
      'app/a.tf': createModuleBlock('../m', {
        for_each: names,
        directory: '../data/${each.key}',
        name: '../data/${each.key}'
      }),
      'm/a.tf': createLocalsBlock('file("${var.directory}/${basename(var.name)}")')
    })
    expect(await listCauses('data/7/7')).toEqual(['/app read'])
    expect(await listCauses('other')).toEqual([])
  })
})
