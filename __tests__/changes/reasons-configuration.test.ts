import fs from 'node:fs'
import { describe, expect, test } from '@jest/globals'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { createPullRequest } from '../support/git.js'
import { type ChangeScenario, createCheckout, findReasons, listCheckout } from '../support/reasons.js'
import { createModuleBlock } from '../terraform/support.js'

type Row = [condition: string, files: Files, change: Files, expectedCauses: string[]]

const SIZE = createExpression('global.size')
const createGenerateBlock = (attributes = {}, body = '') =>
  createBlock(
    'generate_hcl "_gen.tf"',
    attributes,
    body + createBlock('content', {}, createBlock('locals', { size: SIZE }))
  )
const createFilteredBlock = (glob: string) =>
  createGenerateBlock({}, createBlock('stack_filter', { project_paths: [glob] }))
const createGlobals = (size: number, owner = 'platform') => createBlock('globals', { size, owner })

const PROJECT = {
  ...createStackFiles(['dev/a', 'prod/a']),
  '.gitignore': '_*\n',
  'gen.tm': createGenerateBlock(),
  'size.tm': createGlobals(0),
  'prod/size.tm': createGlobals(1)
}
const RESIZE = { 'prod/size.tm': createGlobals(2) }
const PROD_CAUSES = ['/prod/a config /prod/size.tm']
const GENERATE_CAUSES = ['/dev/a config /gen.tm', '/prod/a config /gen.tm']

const findInGit = (files: Files, change: Files, scenario: ChangeScenario = {}) =>
  findReasons(files, change, { prepareCheckout: () => undefined, ...scenario })

describe('the config reason', () => {
  const IMPORTS = {
    'prod/size.tm': createBlock('import', { source: '/lib/*.hcl' }),
    'lib/a.hcl': createGlobals(1),
    'lib/b.hcl': ''
  }
  const createTextFile = (content: string) =>
    createBlock('generate_file "_text"', { content: createExpression(content) })
  const ROOT_PATH = '${terramate.root.path.fs.absolute}'
  const script = createBlock(
    'script "deploy"',
    {},
    createBlock('job', { command: createExpression('["echo", "${global.size}"]') })
  )

  test.each<Row>([
    ['an inherited global changes', {}, RESIZE, PROD_CAUSES],
    ['a file with globals is deleted', {}, { 'prod/size.tm': null }, PROD_CAUSES],
    ['an imported file changes', IMPORTS, { 'lib/a.hcl': createGlobals(2) }, ['/prod/a config /lib/a.hcl']],
    ['a file that a glob imported is deleted', IMPORTS, { 'lib/a.hcl': null }, ['/prod/a config /lib/a.hcl']],
    [
      'a .tmgen file uses a changed global',
      {
        'gen.tm': '',
        'prod/a/_x.tf.tmgen': 'size = global.size\n',
        'config.tm': 'terramate {\n config {\n experiments = ["tmgen"]\n }\n}\n'
      },
      RESIZE,
      PROD_CAUSES
    ],
    ['a script uses a changed global', { 'gen.tm': script }, RESIZE, PROD_CAUSES],
    [
      'a file that tm_file reads changes',
      { 'prod/text.tm': createTextFile(`tm_file("${ROOT_PATH}/text.txt")`), 'text.txt': 'old' },
      { 'text.txt': 'new' },
      ['/prod/a config /text.txt']
    ],
    [
      'a file is added to a tm_fileset',
      {
        'prod/text.tm': createTextFile(`tm_join(",", tm_fileset("${ROOT_PATH}/data", "*.txt"))`),
        'data/a.txt': ''
      },
      { 'data/b.txt': '', 'data/c.md': '' },
      ['/prod/a config /data/b.txt']
    ],
    [
      'a stack is added to terramate.stacks.list',
      { 'prod/text.tm': createTextFile('tm_join(",", terramate.stacks.list)') },
      createStackFiles(['dev/b']),
      ['/dev/b files /dev/b/stack.tm.hcl', '/prod/a config /dev/b/stack.tm.hcl']
    ],
    [
      'a condition becomes false',
      {},
      { 'gen.tm': createGenerateBlock({ condition: false }) },
      GENERATE_CAUSES
    ],
    ['the last generate block is deleted', {}, { 'gen.tm': null }, GENERATE_CAUSES],
    [
      'a stack_filter excludes the stack',
      {},
      { 'gen.tm': createFilteredBlock('/dev/**') },
      ['/prod/a config /gen.tm']
    ],
    [
      'its own globals change',
      {},
      { 'prod/a/size.tm': createGlobals(3) },
      ['/prod/a files /prod/a/size.tm', '/prod/a config /prod/a/size.tm']
    ]
  ])('selects a stack when %s', async (_, files, change, expectedCauses) => {
    expect((await findInGit({ ...PROJECT, ...files }, change)).causes).toEqual(expectedCauses)
  })

  test.each<[condition: string, files: Files, change: Files]>([
    ['an unused global changes', {}, { 'prod/size.tm': createGlobals(1, 'security') }],
    ['a comment is added', {}, { 'gen.tm': `# comment\n${createGenerateBlock()}` }],
    ['a block moves to another file', {}, { 'gen.tm': null, 'other.tm': createGenerateBlock() }],
    ['stack_filter excludes the affected stack', { 'gen.tm': createFilteredBlock('/dev/**') }, RESIZE],
    ['the block is not inherited', { 'gen.tm': createGenerateBlock({ inherit: false }) }, RESIZE]
  ])('selects no stack when %s', async (_, files, change) => {
    expect(await findInGit({ ...PROJECT, ...files }, change)).toMatchObject({ causes: [], warnings: [] })
  })

  test('names the generated files and scripts that differ', async () => {
    const { reasons } = await findInGit({ ...PROJECT, 'script.tm': script }, RESIZE)
    expect(reasons['/prod/a'][0].message).toBe(
      'stack changed because its evaluated configuration differs in generated file "/prod/a/_gen.tf", script "deploy"'
    )
  })

  test('selects a stack with a warning when a block cannot be evaluated', async () => {
    const files = { ...PROJECT, 'gen.tm': createTextFile('"${tm_file("_secret")}${global.size}"') }
    const { causes, warnings } = await findInGit(files, RESIZE)
    expect(causes).toEqual(PROD_CAUSES)
    expect(warnings).toEqual([expect.stringMatching(/_secret.*cannot be compared by value/)])
  })

  test('counts by file, with a warning, when a file is invalid at the base', async () => {
    const { causes, warnings } = await findInGit(
      { ...PROJECT, 'prod/broken.tm': '{' },
      { 'prod/broken.tm': null }
    )
    expect(causes).toEqual(['/prod/a config /prod/broken.tm'])
    expect(warnings.join()).toMatch(/is invalid/)
  })

  test('counts by file for an import from an updated submodule', async () => {
    const checkout = createCheckout({
      ...PROJECT,
      'prod/size.tm': createBlock('import', { source: '/lib/size.hcl' })
    })
    fs.cpSync(createCheckout({ 'size.hcl': createGlobals(1) }).directory, `${checkout.directory}/lib`, {
      recursive: true
    })
    checkout.commit({})
    checkout.write({ 'lib/size.hcl': createGlobals(2) })
    checkout.git('-C', 'lib', 'commit', '-qam', 'Resize')
    expect((await listCheckout(checkout, { changed: true, base: 'HEAD' })).causes).toEqual([
      '/prod/a config /lib'
    ])
  })

  test('selects the callers of a module into which a git-ignored root file is generated', async () => {
    const createRootFile = (content: string) =>
      createBlock('generate_file "/lib/net/_versions.tf"', { context: createExpression('root'), content })
    const files = {
      ...PROJECT,
      'root/file.tm': createRootFile('# 1'),
      'lib/net/main.tf': '',
      'dev/a/main.tf': createModuleBlock('../../lib/net')
    }
    const { causes } = await findInGit(files, { 'root/file.tm': createRootFile('# 2') })
    expect(causes).toEqual(['/dev/a module /lib/net/_versions.tf'])
    expect((await listCheckout(createCheckout(files), { changedFiles: 'root/file.tm' })).causes).toEqual(
      causes
    )
  })

  test('selects the callers of a stack whose git-ignored generated code differs', async () => {
    const files = {
      ...PROJECT,
      ...createStackFiles(['dev/b']),
      'prod/a/main.tf': '',
      'dev/a/main.tf': createModuleBlock('../../prod/a'),
      'dev/b/main.tf': ''
    }
    const { causes } = await findInGit(files, RESIZE)
    expect(causes).toEqual(['/dev/a module /prod/a/_gen.tf', ...PROD_CAUSES])
    expect((await listCheckout(createCheckout(files), { changedFiles: 'prod/size.tm' })).causes).toEqual(
      causes
    )
    expect((await findInGit(files, { 'prod/size.tm': createGlobals(1, 'data') })).causes).toEqual([])
  })

  test.each(['blob:none', 'tree:0'])('reads the base in a clone with the filter %s', async (filter) => {
    const { checkout, env } = createPullRequest(PROJECT, { 'gen.tm': null }, { filter })
    expect((await listCheckout(checkout, { changed: true, env })).causes).toEqual(GENERATE_CAUSES)
  })

  test('uses project paths when the root is a subdirectory', async () => {
    const { causes } = await findInGit({ ...PROJECT, 'prod/gen.tm': createGenerateBlock() }, RESIZE, {
      root: '/prod'
    })
    expect(causes).toEqual(['/a config /size.tm'])
  })
})

describe('a module call in generated code', () => {
  const createCaller = (source: unknown, attributes = {}) => ({
    'prod/call.tm': createBlock(
      'generate_hcl "_call.tf"',
      attributes,
      createBlock('content', {}, createModuleBlock(source))
    )
  })
  const MODULE = { 'lib/net/main.tf': '' }
  const MODULE_EDIT = { 'lib/net/main.tf': '#' }
  const MODULE_CAUSES = ['/prod/a module /lib/net/main.tf']

  test.each<[description: string, files: Files, expectedCauses: string[]]>([
    ['is followed with a constant source', createCaller('../../lib/net'), MODULE_CAUSES],
    [
      'is followed through another module',
      { ...createCaller('../../lib/app'), 'lib/app/main.tf': createModuleBlock('../net') },
      MODULE_CAUSES
    ],
    [
      'is followed with a source from metadata',
      createCaller(createExpression('"${terramate.stack.path.to_root}/lib/net"')),
      MODULE_CAUSES
    ],
    [
      'is not followed under a false condition',
      createCaller('../../lib/net', { condition: createExpression('global.size == 2') }),
      []
    ],
    [
      'is not followed when a committed file replaces it',
      { ...createCaller('../../lib/net'), '.gitignore': '', 'prod/a/_call.tf': '' },
      []
    ],
    [
      'is followed when an outdated git-ignored file is on disk',
      { ...createCaller('../../lib/net'), 'prod/a/_call.tf': '' },
      MODULE_CAUSES
    ]
  ])('%s', async (_, files, expectedCauses) => {
    expect((await findInGit({ ...PROJECT, ...MODULE, ...files }, MODULE_EDIT)).causes).toEqual(expectedCauses)
  })
})

describe('the warning about outdated generated code', () => {
  const COMMITTED = { ...PROJECT, '.gitignore': '', 'dev/a/_gen.tf': '# 0', 'prod/a/_gen.tf': '# 1' }
  const OUTDATED_WARNING = [
    expect.stringMatching(/^\/prod\/a\/_gen.tf: .*: "\/prod\/a\/_gen.tf"\. Run "terramate generate"/)
  ]
  const createTextFile = (content: string) => ({
    'gen.tm': createBlock('generate_file "size.txt"', { content })
  })

  test.each<[condition: string, files: Files, change: Files]>([
    ['a committed file is not regenerated', COMMITTED, { ...RESIZE, 'prod/a/README.md': '' }],
    [
      'a committed file is not deleted with its block',
      COMMITTED,
      { 'gen.tm': createFilteredBlock('/dev/**') }
    ],
    [
      'a new file is not committed',
      { ...COMMITTED, 'gen.tm': createFilteredBlock('/dev/**'), 'prod/a/_gen.tf': null },
      { 'gen.tm': createGenerateBlock() }
    ]
  ])('names the file when %s', async (_, files, change) => {
    expect((await findInGit(files, change)).warnings).toEqual(OUTDATED_WARNING)
  })

  test('names the output of a deleted .tmgen file', async () => {
    const files = {
      ...COMMITTED,
      'gen.tm': createBlock('terramate', {}, createBlock('config', { experiments: ['tmgen'] })),
      'prod/a/_gen.tf.tmgen': 'size = 1\n'
    }
    expect((await findInGit(files, { 'prod/a/_gen.tf.tmgen': null })).warnings).toEqual(OUTDATED_WARNING)
  })

  test('names a tracked file that an ignore rule matches', async () => {
    const checkout = createCheckout(COMMITTED)
    checkout.commit({ '.gitignore': '_*\n' })
    checkout.write(RESIZE)
    expect((await listCheckout(checkout, { changed: true, base: 'HEAD' })).warnings).toEqual(OUTDATED_WARNING)
  })

  test.each<[condition: string, files: Files, change: Files]>([
    ['the file is regenerated', COMMITTED, { ...RESIZE, 'prod/a/_gen.tf': '# 2' }],
    ['git ignores the file', PROJECT, RESIZE],
    [
      'the file already has the new text',
      { ...createStackFiles(['a']), ...createTextFile('1'), 'a/size.txt': '2' },
      createTextFile('2')
    ]
  ])('is absent when %s', async (_, files, change) => {
    const { causes, warnings } = await findInGit(files, change)
    expect(causes).not.toEqual([])
    expect(warnings).toEqual([])
  })
})

describe('bundles and components', () => {
  const metadata = createBlock('metadata', { class: 'c', name: 'n', version: '1.0.0' })
  const componentUse = createBlock('component "c"', { source: '/parts/c' })
  const componentDefinition = createBlock('define component', {}, metadata)
  const createBundle = (body: string) =>
    createBlock(
      'define bundle',
      {},
      metadata + createBlock('stack "s"', {}, createBlock('metadata', { path: 'net', name: 'net' }) + body)
    )
  const CATALOG = {
    'size.tm': createGlobals(1),
    'catalog/b/b.tm': createBundle(componentUse),
    'parts/c/c.tm': componentDefinition + createGenerateBlock(),
    'instances/i.tm': '',
    'live/i.tm': createBlock('bundle "i"', { source: '/catalog/b' }),
    '.gitignore': 'component_*\n'
  }
  const GENERATED_STACKS = { ...CATALOG, ...createStackFiles(['live/net', 'other']) }

  describe.each(['live/i.tm', 'catalog/b/b.tm'] as const)('a comment in %s', (file) => {
    const change = { [file]: `${CATALOG[file]}# comment\n` }

    test('selects a stack that is not generated yet', async () => {
      expect((await findInGit(CATALOG, change)).causes).toEqual([`/live/net bundle /${file}`])
    })

    test('selects no generated stack', async () => {
      expect((await findInGit(GENERATED_STACKS, change)).causes).toEqual([])
    })
  })

  test.each<[part: string, change: Files]>([
    ['the component of the bundle', { 'catalog/b/b.tm': createBundle('') }],
    ['the generate block of the component', { 'parts/c/c.tm': componentDefinition }]
  ])('removing %s selects the stack', async (_, change) => {
    expect((await findInGit(GENERATED_STACKS, change)).causes).toEqual([
      `/live/net config /${Object.keys(change)[0]}`
    ])
  })

  test('removing an instance selects the orphaned stack', async () => {
    const files = { ...GENERATED_STACKS, 'catalog/b/b.tm': createBundle('') }
    const { reasons } = await findInGit(files, { 'live/i.tm': null })
    expect(reasons).toEqual({
      '/live/net': [
        expect.objectContaining({
          type: 'config',
          file: '/live/i.tm',
          message: expect.stringContaining('"i" no longer declares it')
        })
      ]
    })
  })

  test('an unrelated file selects no stack that is not generated yet', async () => {
    expect((await findInGit(CATALOG, { 'live/README.md': '' })).causes).toEqual([])
  })

  test('a stack that is not generated yet is changed when there is no base', async () => {
    expect((await findReasons({}, CATALOG, { selectsAllStacks: true })).causes).toEqual([
      '/live/net bundle null'
    ])
  })
})
