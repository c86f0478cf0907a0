import { describe, expect, test } from '@jest/globals'
import { createBlock, createExpression, createStackFiles } from '../support/files.js'
import { loadFiles } from '../support/project.js'
import {
  ENVIRONMENTS,
  NEEDS_ENVIRONMENT,
  defineInput,
  defineStack,
  createDefinitionFiles,
  createInstanceBlock,
  createMetadataBlock,
  captureLoadError,
  defineProbeStack,
  loadProbeValue,
  loadProbeValues,
  createYamlInstance
} from './support.js'

const UUID = '0a1b2c3d-0000-4000-8000-00000000abcd'
const SIZED_BUNDLE = createDefinitionFiles(
  'web',
  defineInput('size', { default: 0 }),
  defineProbeStack('bundle.input.size.value')
)

describe('a bundle instance', () => {
  test.each([
    ['the attribute', createInstanceBlock('a', { inputs: { size: 1, unknown: 2 } }), 1],
    [
      'a computed attribute',
      createInstanceBlock('a', { inputs: createExpression('tm_merge({ size = 1 }, { size = 2 })') }),
      2
    ],
    [
      'a computed key',
      createInstanceBlock('a', { inputs: createExpression('{ (tm_lower("SIZE")) = 3 }') }),
      3
    ],
    [
      'a block, over the attribute',
      createInstanceBlock('a', { inputs: { size: 1 } }, createBlock('inputs', { size: 4 })),
      4
    ],
    ['a labeled block', createBlock('bundle "a" "inputs"', { size: 5 }) + createInstanceBlock('a'), 5],
    ['an explicit null', createInstanceBlock('a', { inputs: { size: null } }), null],
    ['the default', createInstanceBlock('a'), 0]
  ])('takes an input from %s', async (_, text, size) => {
    expect(await loadProbeValue({ ...SIZED_BUNDLE, 'live/a.tm': text })).toBe(size)
  })

  test('reads the globals of its directory, even if other globals need a stack', async () => {
    const files = {
      ...SIZED_BUNDLE,
      'globals.tm': createBlock('globals', {
        size: 1,
        from: '/catalog/web',
        own: createExpression('terramate.stack.name')
      }),
      'live/a.tm':
        createBlock('globals', { size: 2 }) +
        createInstanceBlock('a', {
          source: createExpression('global.from'),
          inputs: createExpression('{ size = [global.size, tm_try(global.own, 0)] }')
        })
    }
    expect(await loadProbeValue(files)).toEqual([2, 0])
  })

  test('has its class, uuid and file in the bundle variable', async () => {
    const values =
      '[bundle.class, bundle.uuid, bundle.file.path.relative, bundle.file.path.basename, bundle.environment]'
    const files = {
      ...createDefinitionFiles('web', defineProbeStack(values)),
      'live/a.tm': createInstanceBlock('a', { uuid: UUID.toUpperCase() })
    }
    expect(await loadProbeValue(files)).toEqual(['web', UUID, '/live/a.tm', 'a.tm', { available: false }])
  })

  test('declares its stacks once, relative to its own file, if it is imported', async () => {
    const { project } = await loadFiles({
      ...createDefinitionFiles('web', defineStack('app', { path: 'app' })),
      'shared/a.tm.hcl': createInstanceBlock('a'),
      'live/import.tm': createBlock('import', { source: '/shared/a.tm.hcl' })
    })
    expect(project.stacks.map(({ path, bundles }) => [path, bundles.length])).toEqual([['/shared/app', 1]])
  })

  test.each([
    ['a relative path', '../catalog/web', 'catalog/web'],
    ['an unclean path', '/catalog/./x/../web/', 'catalog/web'],
    ['a dot directory', '/.catalog/web', '.catalog/web'],
    ['another normalization', '/cat\u00e9', 'cate\u0301']
  ])('finds its definition by %s', async (_, source, directory) => {
    const text = createMetadataBlock('bundle', 'web') + defineProbeStack('1')
    expect(
      await loadProbeValue({ [`${directory}/b.tm`]: text, 'live/a.tm': createInstanceBlock('a', { source }) })
    ).toBe(1)
  })

  test.each([
    ['no source', 'bundle "a" {\n}\n', /^\/a.tm:1: Bundle "a" .* has no source/],
    ['no name', 'bundle {\n}\n', /^\/a.tm:1: .*expected 1 label/],
    [
      'an unknown attribute',
      createInstanceBlock('a', { input: {} }),
      /^\/a.tm:3: Unknown attribute "input".*Did you mean "inputs"/
    ],
    [
      'a repeated attribute',
      createInstanceBlock('a') + createInstanceBlock('a'),
      /^\/a.tm:5: "source" is already set at \/a.tm:2/
    ],
    [
      'an invalid uuid',
      createInstanceBlock('a', { uuid: '12' }),
      /^\/a.tm:3: Bundle "a" \(\/a.tm:1\): Invalid uuid "12"/
    ],
    [
      'a missing directory',
      createInstanceBlock('a', { source: '/gone' }),
      /^\/a.tm:2: Bundle "a".*"\/gone" is not a directory/
    ],
    [
      'no definition',
      createInstanceBlock('a', { source: '/catalog' }),
      /^\/a.tm:2: .*"\/catalog" defines no bundle/
    ],
    ['a source outside', createInstanceBlock('a', { source: '../web' }), /^\/a.tm:2: .*outside the project/],
    [
      'inputs that are not an object',
      createInstanceBlock('a', { inputs: [] }),
      /^\/a.tm:3: .*Invalid inputs: expected an object/
    ],
    [
      'an unknown name in a block',
      createInstanceBlock('a', {}, createBlock('inputs', { sise: 1 })),
      /^\/a.tm:4: .*"sise"/
    ],
    [
      'an input that reads another',
      createInstanceBlock('a', { inputs: createExpression('{ size = bundle.input.size.value }') }),
      /^\/a.tm:3: .*bundle.input is not defined/
    ]
  ])('with %s is rejected', async (_, text, message) => {
    expect(await captureLoadError({ ...SIZED_BUNDLE, 'a.tm': text })).toMatch(message)
  })

  test('requires a name that is unique in its directory', async () => {
    const files = { ...SIZED_BUNDLE, 'a.tm': createInstanceBlock('shop'), 'b.tm.yml': createYamlInstance() }
    expect(await captureLoadError(files)).toMatch(
      /^\/b.tm.yml:1: The bundle at \/a.tm:1 is also named "shop"/
    )
  })
})

describe('an environment of an instance', () => {
  const defineEnvironmentProbe = (expression: string) =>
    defineProbeStack(expression, createExpression('"/${bundle.environment.id}"'))
  const WEB_BUNDLE = {
    ...ENVIRONMENTS,
    ...createDefinitionFiles(
      'web',
      NEEDS_ENVIRONMENT,
      defineInput('a', { default: 'default' }),
      defineInput('b', { default: 'default' }),
      defineEnvironmentProbe('[bundle.input.a.value, bundle.input.b.value]')
    )
  }

  test('replaces whole inputs, keeps the inputs attribute and ignores the inputs block of the instance', async () => {
    const body =
      createBlock('inputs', { b: 'dropped' }) +
      createBlock('environment "qa"') +
      createBlock('environment "live"', {}, createBlock('inputs', { a: { y: 2 } }))
    expect(
      await loadProbeValues({
        ...WEB_BUNDLE,
        'a.tm': createInstanceBlock('a', { inputs: { a: { x: 1 } } }, body)
      })
    ).toEqual({
      '/qa': [{ x: 1 }, 'default'],
      '/live': [{ y: 2 }, 'default']
    })
  })

  test('can override the source', async () => {
    const files = {
      ...WEB_BUNDLE,
      ...createDefinitionFiles('next', NEEDS_ENVIRONMENT, defineEnvironmentProbe('bundle.environment')),
      'a.tm': createInstanceBlock('a', {}, createBlock('environment "live"', { source: '/catalog/next' }))
    }
    expect(await loadProbeValues(files)).toEqual({
      '/live': { available: true, id: 'live', name: 'Live', description: 'For real', promote_from: 'qa' }
    })
  })

  const qaInstance = createInstanceBlock('a', {}, createBlock('environment "qa"'))
  test.each([
    [
      'a definition that requires one and has none',
      { 'a.tm': createInstanceBlock('a') },
      /requires an environment. Use one of "qa", "live"/
    ],
    [
      'an undeclared id',
      { 'a.tm': createInstanceBlock('a', {}, createBlock('environment "x"')) },
      /^\/a.tm:3: .*"x".*not declared/
    ],
    [
      'a definition that takes none',
      { ...SIZED_BUNDLE, 'a.tm': qaInstance },
      /^\/a.tm:3: .*takes no environments/
    ],
    [
      'a declaration outside the root',
      {
        'environments.tm.hcl': '',
        'x/e.tm': createBlock('environment', { id: 'qa', name: 'Q' }),
        'a.tm': qaInstance
      },
      /not declared/
    ],
    [
      'a repeated id',
      { 'a.tm': qaInstance, 'z.tm': createBlock('environment', { id: 'qa', name: 'Q' }) },
      /^\/z.tm:1: .*twice/
    ],
    [
      'a declaration without a name',
      { 'a.tm': qaInstance, 'z.tm': createBlock('environment', { id: 'z' }) },
      /^\/z.tm:1: Missing attribute "name"/
    ],
    [
      'promote_from that names a later environment',
      { 'a.tm': qaInstance + createBlock('environment', { id: 'z', name: 'Z', promote_from: 'qa' }) },
      /promote_from/
    ]
  ])('is rejected for %s', async (_, files, message) => {
    expect(await captureLoadError({ ...WEB_BUNDLE, ...files })).toMatch(message)
  })
})

describe('a bundle definition', () => {
  const input = 'input "x" {\ndefault = "x"\n}\n'
  const stack = 'stack "s" {\nmetadata {\npath = "/s"\nname = bundle.input.x.value\n}\n}\n'
  const metadataBlock = 'metadata {\nclass = "c"\nname = "n"\nversion = "1"\n}\n'
  const loadNamesAndWarnings = async (files: Record<string, string>) => {
    const { project, warnings } = await loadFiles({ ...files, 'a.tm': createInstanceBlock('a') })
    return [...project.stacks.map(({ name }) => name), ...warnings]
  }

  test.each([
    ['in labels', [metadataBlock, input, stack].map((part) => `define bundle ${part}`).join('')],
    [
      'in quoted labels',
      `define "bundle" "metadata" ${metadataBlock.slice(9)}define "bundle" ${input}define "bundle" ${stack}`
    ],
    ['in one block', `define bundle {\n${metadataBlock}${input}${stack}}\n`],
    ['in nested blocks', `define {\nbundle ${metadataBlock}bundle {\n${input}${stack}}\n}\n`],
    [
      'with four labels',
      `define bundle ${metadataBlock}define bundle ${input}` +
        createBlock('define bundle stack "s" metadata', { path: '/s' }) +
        createBlock('define bundle stack "s" metadata', { name: createExpression('bundle.input.x.value') })
    ]
  ])('can be written %s', async (_, text) => {
    expect(await loadNamesAndWarnings({ 'catalog/web/b.tm': text })).toEqual(['x'])
  })

  test('merges its files, and overrides what it imports', async () => {
    const files = {
      'lib/base.hcl': `define bundle ${input}define bundle ${stack}`,
      'catalog/web/a.tm':
        createBlock('import', { source: '/lib/base.hcl' }) + `define bundle ${metadataBlock}`,
      'catalog/web/b.tm': defineInput('x', { default: 'own' })
    }
    expect(await loadNamesAndWarnings(files)).toEqual(['own'])
    const { project } = await loadFiles({ ...files, 'a.tm': createInstanceBlock('a') })
    expect(project.stacks[0].bundles[0].origins).toEqual(['/a.tm', '/catalog/web', '/lib/base.hcl'])
  })

  test('leaves prompts, scaffolding and components’ inputs unevaluated', async () => {
    const files = createDefinitionFiles(
      'web',
      defineInput(
        'x',
        { default: 1 },
        createBlock('prompt', { text: 'X', options: createExpression('tm_bundles("gone")[0]') })
      ),
      createBlock('define bundle scaffolding', { path: createExpression('no.such.thing'), name: 'n' }),
      defineStack(
        's',
        { path: '/s' },
        createBlock('component "c"', { source: '/catalog/c', inputs: createExpression('no.such.thing') })
      )
    )
    expect(
      await loadNamesAndWarnings({
        ...(files as Record<string, string>),
        'catalog/c/c.tm': createMetadataBlock('component', 'c')
      })
    ).toEqual(['s'])
  })

  test('gets only a warning for an unknown attribute that cannot affect a stack', async () => {
    const text = `define bundle ${metadataBlock}define bundle ${stack}${defineInput('x', { default: 'x', allowed_values: [] })}`
    expect(await loadNamesAndWarnings({ 'catalog/web/b.tm': text })).toEqual([
      'x',
      expect.stringContaining('"allowed_values"')
    ])
  })

  test('is read once for all its instances', async () => {
    const { warnings } = await loadFiles({
      ...createDefinitionFiles('web', defineInput('x', { default: 1, unheard_of: true })),
      'a.tm': Array.from({ length: 50 }, (_, index) => createInstanceBlock(`n${index}`)).join('')
    })
    expect(warnings).toEqual([expect.stringContaining('"unheard_of"')])
  })

  test('has lets in any order, with map blocks', async () => {
    const map = createBlock('map "by"', {
      for_each: createExpression('let.names'),
      key: createExpression('element.new'),
      value: createExpression('let.last')
    })
    const lets = {
      names: createExpression('["a", let.last]'),
      last: createExpression('bundle.input.x.value'),
      removed: createExpression('unset')
    }
    const files = createDefinitionFiles(
      'web',
      `define bundle ${input}`,
      createBlock('define bundle lets', lets, map),
      defineProbeStack('bundle.let')
    )
    expect(await loadProbeValue({ ...files, 'a.tm': createInstanceBlock('a') })).toEqual({
      names: ['a', 'x'],
      last: 'x',
      by: { a: 'x', x: 'x' }
    })
  })

  test.each([
    [
      'a cycle of lets',
      createBlock('define bundle lets', {
        a: createExpression('let.b'),
        b: createExpression('tm_try(let.a, 1)')
      }),
      /let.a → let.b → let.a/
    ],
    [
      'let outside lets',
      createBlock('define bundle lets', { a: 1 }) + defineProbeStack('let.a'),
      /Unknown variable "let"/
    ],
    [
      'a let in a default',
      createBlock('define bundle lets', { a: 1 }) +
        defineInput('x', { default: createExpression('bundle.let.a') }),
      /bundle.let/
    ],
    [
      'an export that fails',
      createBlock('define bundle export "e"', { value: createExpression('bundle.name') }),
      /:7: Bundle "a" \(\/a.tm:1\): bundle.name/
    ],
    ['tm_bundles', defineProbeStack('tm_bundles("web")'), /Unknown function "tm_bundles"/],
    [
      'a condition that is not a boolean',
      defineStack('s', { path: 's' }, 'condition = "true"\n'),
      /true or false/
    ],
    ['a path with a Windows parent segment', defineStack('s', { path: '..\\..\\x' }), /Invalid path/],
    ['a path of 300 directories', defineStack('s', { path: 'x/'.repeat(300) }), /200 levels/],
    ['a stack id', defineStack('s', { path: 's', id: 'x' }), /Unknown attribute "id" in the metadata block/],
    [
      'an invalid tag in a disabled stack',
      defineStack('s', { path: 's', tags: ['A'] }, 'condition = false\n'),
      /Invalid tag/
    ],
    ['a repeated reference', defineStack('s', { path: 's', after: ['/x', '/x'] }), /twice/],
    [
      'a set of tags',
      defineStack('s', { path: 's', tags: createExpression('tm_toset(["a"])') }),
      /tm_tolist/
    ],
    ['an unknown block', 'define bundle stacks "s" {\n}\n', /Unknown block "stacks" in the bundle block/]
  ])('with %s is rejected', async (_, text, message) => {
    expect(
      await captureLoadError({ ...createDefinitionFiles('web', text), 'a.tm': createInstanceBlock('a') })
    ).toMatch(message)
  })

  test('requires class, name and version', async () => {
    const files = {
      'a.tm': createInstanceBlock('a'),
      'catalog/web/b.tm': createBlock('define bundle metadata', { class: 'c', name: 'n' })
    }
    expect(await captureLoadError(files)).toMatch(
      /^\/catalog\/web\/b.tm:1: Bundle "a".*Missing attribute "version"/
    )
  })
})

describe('a stack of a bundle', () => {
  const loadBundle = (parts: string[], files = {}) =>
    loadFiles({ ...createDefinitionFiles('web', ...parts), 'live/a.tm': createInstanceBlock('a'), ...files })

  test.each([
    ['app', ['/live/app']],
    ['./x/../app/', ['/live/app']],
    ['', ['/live']],
    ['/app', ['/app']],
    ['../../../app', ['/app']],
    ['.hidden/app', []],
    ['/skipped/app', []]
  ])('at %j is listed as %j', async (path, paths) => {
    const { project } = await loadBundle([defineStack('s', { path })], { 'skipped/.tmskip': '' })
    expect(project.stacks.map((stack) => stack.path)).toEqual(paths)
  })

  test('matches a directory whose name has another Unicode normalization', async () => {
    const { project } = await loadBundle(
      [defineStack('s', { path: '/caf\u00e9', tags: ['t'] })],
      createStackFiles(['cafe\u0301'])
    )
    expect(project.stacks.map(({ existsOnDisk, tags }) => [existsOnDisk, tags])).toEqual([[true, ['t']]])
  })

  test('provides its metadata to an existing directory even if its condition is false', async () => {
    const defineDisabledStack = (path: string) =>
      defineStack(path, { path, tags: ['t'], description: null }, 'condition = false\n')
    const { project } = await loadBundle(
      [defineDisabledStack('left'), defineDisabledStack('never')],
      createStackFiles(['live/left'])
    )
    expect(project.stacks.map(({ path, tags }) => [path, tags])).toEqual([['/live/left', ['t']]])
  })

  test('is the enabled one among stacks with the same path', async () => {
    const defineConditionalStack = (name: string, isEnabled: boolean) =>
      defineStack(name, { path: 'app', name }, `condition = ${isEnabled}\n`)
    const { project, warnings } = await loadBundle([
      defineConditionalStack('off', false),
      defineConditionalStack('on', true),
      defineConditionalStack('later', false)
    ])
    expect([project.stacks.map(({ name }) => name), warnings]).toEqual([['on'], []])
  })

  test.each([
    ['has no path', [defineStack('s', { name: 's' })], /has no path/],
    [
      'shares its path',
      [defineStack('s', { path: 'x' }), defineStack('t', { path: 'x' })],
      /earlier stack has the path "\/live\/x"/
    ]
  ])('gets a warning if it %s', async (_, parts, message) => {
    expect((await loadBundle(parts)).warnings).toEqual([expect.stringMatching(message)])
  })

  test('has the union of the lists of its bundles, and the first name', async () => {
    const createNamedInstance = (name: string) => createInstanceBlock(name, { inputs: { name } })
    const { project, warnings } = await loadFiles({
      ...createDefinitionFiles(
        'web',
        defineInput('name'),
        defineStack('s', {
          path: '/s',
          name: createExpression('bundle.input.name.value'),
          tags: createExpression('[bundle.input.name.value, "all"]')
        })
      ),
      'z/a.tm': createNamedInstance('a'),
      'm/a.tm': createNamedInstance('c') + createNamedInstance('b'),
      ...createStackFiles({ s: { tags: ['own'] } })
    })
    const [{ name, tags, bundles }] = project.stacks
    expect([name, tags]).toEqual(['b', ['a', 'all', 'b', 'c', 'own']])
    expect(bundles.map((bundle) => bundle.instance.alias)).toEqual(['/m:b', '/m:c', '/z:a'])
    expect(warnings).toEqual([expect.stringContaining('"b", "c", "a"')])
  })
})
