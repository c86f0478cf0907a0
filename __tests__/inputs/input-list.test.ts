import { describe, expect, test } from '@jest/globals'
import { createInputModel } from '../../src/inputs/index.js'
import type { InputNode } from '../../src/inputs/input-tree.js'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { createRecordingContext, loadFiles } from '../support/project.js'
import { createModuleBlock } from '../terraform/support.js'

const createRead = (expression: string) => createBlock('locals', { value: createExpression(expression) })

async function analyzeApp(files: Files) {
  const { project } = await loadFiles({ ...createStackFiles(['app']), ...files })
  const { runContext, warnings } = createRecordingContext()
  const model = await createInputModel(project, runContext)
  const stack = project.findStack('/app')!
  const inputs = model.listInputs(stack).map(({ type, kind, path }) => `${type} ${kind} ${path}`)
  return { inputs, warnings, getTree: () => model.getInputTree(stack) }
}

describe('listInputs', () => {
  test.each<[description: string, files: Files, expectedInputs: string[]]>([
    [
      'each module of a cycle once',
      {
        'app/main.tf': createModuleBlock('../m'),
        'm/main.tf': createModuleBlock('../n'),
        'n/main.tf': createModuleBlock('../m')
      },
      ['module directory /m', 'module directory /n']
    ],
    ['a watched file that does not exist', createStackFiles({ app: { watch: ['/x'] } }), ['watch file /x']],
    [
      'a fileset as a glob',
      { 'app/main.tf': createRead('fileset("../data", "**/*.json")') },
      ['read glob /data/**/*.json']
    ],
    [
      'a partly known path as a glob',
      { 'app/main.tf': createRead('file("../data/${var.name}.json")') },
      ['read glob /data/**/*.json']
    ],
    ['no read of a file that the stack owns', { 'app/main.tf': createRead('file("${path.module}/x")') }, []],
    [
      'the target of a symlink',
      { 'app/x': { link: '../shared/x' }, 'shared/x': '' },
      ['files file /shared/x']
    ],
    [
      'the modules of a Terragrunt source with the type of their reason',
      {
        'app/terragrunt.hcl': createBlock('terraform', { source: '../m' }),
        'm/main.tf': createModuleBlock('../n'),
        'n/main.tf': ''
      },
      ['terragrunt directory /m', 'terragrunt directory /n']
    ]
  ])('lists %s', async (_, files, expectedInputs) => {
    const { inputs } = await analyzeApp(files)
    expect(inputs.filter((input) => !/^config | \/app$/.test(input))).toEqual(expectedInputs)
  })

  test('lists inherited Terramate files and imports, sorted by path', async () => {
    const { inputs } = await analyzeApp({
      'root.tm': createBlock('import', { source: '/lib/*.hcl' }),
      'lib/a.hcl': ''
    })
    expect(inputs).toEqual([
      'config glob /*.tm',
      'config glob /*.tm.hcl',
      'files directory /app',
      'config glob /app/*.tm',
      'config glob /app/*.tm.hcl',
      'config file /app/stack.tm.hcl',
      'config glob /lib/*.hcl',
      'config file /lib/a.hcl',
      'config file /root.tm'
    ])
  })

  test('lists an unknown input, with a warning, for code that does not parse', async () => {
    const { inputs, warnings } = await analyzeApp({ 'app/main.tf': 'module "m" {' })
    expect(inputs.at(-1)).toBe('unknown any null')
    expect(warnings).toEqual([expect.stringContaining('/app/main.tf:1')])
  })
})

test('getInputTree nests inputs below their module, and expands a repeated module once', async () => {
  const { getTree } = await analyzeApp({
    'app/main.tf': createModuleBlock('../m') + createModuleBlock('../m', {}, 'second'),
    'm/main.tf': createRead('file("${path.module}/../data.json")')
  })
  const formatNode = ({ path, location, children, isRepeated }: InputNode): unknown[] => [
    `${path} at ${location?.file}:${location?.line}${isRepeated ? ' (repeated)' : ''}`,
    ...children.map(formatNode)
  ]
  expect(
    getTree()
      .filter(({ type }) => type === 'module')
      .map(formatNode)
  ).toEqual([['/m at /app/main.tf:1', ['/data.json at /m/main.tf:2']], ['/m at /app/main.tf:4 (repeated)']])
})
