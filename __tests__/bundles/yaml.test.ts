import { expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { dump } from 'js-yaml'
import { createExpression } from '../support/files.js'
import { loadFiles } from '../support/project.js'
import {
  ENVIRONMENTS,
  NEEDS_ENVIRONMENT,
  defineInput,
  createDefinitionFiles,
  captureLoadError,
  defineProbeStack,
  loadProbeValue,
  loadProbeValues,
  createYamlInstance
} from './support.js'

const WEB_BUNDLE = createDefinitionFiles(
  'web',
  defineInput('x', { default: 'default' }),
  defineProbeStack('bundle.input.x.value')
)
/** The value starts on line 8. */
const createInstanceWithValue = (text: string) => createYamlInstance(`  inputs:\n    x: ${text}\n`)
const createProject = (text: string | Uint8Array) => ({ ...WEB_BUNDLE, 'live/a.tm.yml': text })

test.each([
  ['[yes, no, on, off, y]', ['yes', 'no', 'on', 'off', 'y']],
  ['[true, False, TRUE, tRUE, "true"]', [true, false, true, 'tRUE', 'true']],
  ['[~, null, Null, ""]', [null, null, null, '']],
  ['', null],
  ['[017, 0o17, 0x1F, 0b11, -017, +5, 1_000, 089]', [15, 15, 31, 3, -15, 5, 1000, 89]],
  ['[1.10, 1e3, .5, -2., 1.2.3, 1:30, _1, "1"]', [1.1, 1000, 0.5, -2, '1.2.3', '1:30', '_1', '1']],
  ['[123e456, 12e1]', ['123e456', 120]],
  ['[!!str 1, !!int "2", "2024-01-02", 2024-13-45]', ['1', 2, '2024-01-02', '2024-13-45']],
  ['"${not.hcl}"', '${not.hcl}'],
  ['{ 1: a, true: b, __proto__: c, empty }', JSON.parse('{"1":"a","true":"b","__proto__":"c","empty":null}')],
  ['{ a: 1, a: 2 }', { a: 2 }],
  ['[&first 1, *first, &first b, *first]', [1, 1, 'b', 'b']],
  ['|\n      one\n      two', 'one\ntwo\n'],
  ['[\n      a,\n    ]', ['a']],
  ['"one\n    two"', 'one two'],
  ['!hcl tm_upper(bundle.class)', 'WEB'],
  ['\n      - deep:\n          - !hcl 1 + 2', [{ deep: [3] }]],
  ['!hcl |\n      true\n      ? { a = 1 }\n      : {}', { a: 1 }],
  ['!hcl \'"a-${1}"\'', 'a-1']
])('a YAML instance reads %j as %j', async (text, value) => {
  expect(await loadProbeValue(createProject(createInstanceWithValue(text)))).toEqual(value)
})

const PLAIN_INSTANCE = createInstanceWithValue('|\n      caf\u00e9')
test.each([
  ['a BOM', `\ufeff${PLAIN_INSTANCE}`],
  ['CRLF', PLAIN_INSTANCE.replaceAll('\n', '\r\n')],
  ['CR', PLAIN_INSTANCE.replaceAll('\n', '\r')],
  ['NFD', PLAIN_INSTANCE.normalize('NFD')],
  ['comments and markers', `# Title\n---\n${PLAIN_INSTANCE}...\n`],
  ['an empty second document', `${PLAIN_INSTANCE}---\n`],
  ['unknown top-level keys', `notes: &notes { since: 2024-01-02 }\nagain: *notes\n${PLAIN_INSTANCE}`]
])('a YAML instance with %s has the same value', async (_, text) => {
  const { project: loaded, warnings } = await loadFiles(createProject(text))
  expect([loaded.stacks[0].description, warnings]).toEqual(['"caf\u00e9\\n"', []])
})

test('a YAML instance reads .inf as a number', async () => {
  const files = createDefinitionFiles(
    'web',
    defineInput('x'),
    defineProbeStack('[for x in bundle.input.x.value : x > 1e30]')
  )
  expect(await loadProbeValue({ ...files, 'a.tm.yml': createInstanceWithValue('[.inf, -.inf]') })).toEqual([
    true,
    false
  ])
})

test('inputs at the top level of a YAML instance get a warning', async () => {
  const { warnings } = await loadFiles(createProject(createYamlInstance('inputs:\n  x: 1\n')))
  expect(warnings).toEqual([expect.stringMatching(/:7: Terramate ignores "inputs" at the top level/)])
})

test('a second YAML document is ignored, with a warning', async () => {
  const { project: loaded, warnings } = await loadFiles(
    createProject(`${createInstanceWithValue('1')}---\n${createYamlInstance('', 'other')}`)
  )
  expect(loaded.stacks[0].bundles).toHaveLength(1)
  expect(warnings).toEqual([expect.stringMatching(/^\/live\/a.tm.yml:10: .*first YAML document/)])
})

test.each([
  ['a.tm.yaml', 1],
  ['.a.tm.yml', 1],
  ['skipped/a.tm.yml', 1],
  ['skipped/below/a.tm.yml', undefined],
  ['.hidden/a.tm.yml', undefined],
  ['a.yml', undefined]
])('a YAML instance named %s has the value %j', async (file, value) => {
  expect(
    await loadProbeValue({ ...WEB_BUNDLE, 'skipped/.tmskip': '', [file]: createInstanceWithValue('1') })
  ).toBe(value)
})

test('the environments of a YAML instance override the source and whole inputs', async () => {
  const text = createYamlInstance(
    '  inputs:\n    x: { a: 1 }\nenvironments:\n  qa:\n    source: /catalog/web\n  live:\n    source: /catalog/web\n    inputs:\n      x: { b: 2 }\n'
  ).replace('  source: /catalog/web\n', '')
  const stack = defineProbeStack('bundle.input.x.value', createExpression('"/${bundle.environment.id}"'))
  const files = {
    ...ENVIRONMENTS,
    ...createDefinitionFiles('web', NEEDS_ENVIRONMENT, defineInput('x'), stack),
    'a.tm.yml': text
  }
  expect(await loadProbeValues(files)).toEqual({ '/qa': { a: 1 }, '/live': { b: 2 } })
})

test.each<[string, string | Uint8Array, RegExp]>([
  ['no content', '', /:1: .*apiVersion: terramate.io\/cli\/v1/],
  ['another kind', createYamlInstance().replace('BundleInstance', 'Bundle'), /:2: .*kind: BundleInstance/],
  ['a list as its document', '- a\n', /:1: Invalid document: expected a mapping/],
  ['UTF-16', Buffer.from(`\ufeff${createYamlInstance()}`, 'utf16le'), /Save it as UTF-8/],
  ['no name', createYamlInstance().replace('  name: shop\n', ''), /:3: Missing metadata.name/],
  ['an invalid name', createYamlInstance('', 'Shop'), /:4: Invalid name "Shop"/],
  ['a long name', createYamlInstance('', 'a'.repeat(256)), /:4: Invalid name/],
  ['an invalid uuid', createYamlInstance('', 'shop\n  uuid: abc'), /:5: .*Invalid uuid/],
  [
    'no source',
    createYamlInstance().replace('  source: /catalog/web\n', ''),
    /:1: Bundle "shop".* has no source/
  ],
  [
    'an expression as source',
    createYamlInstance().replace('/catalog/web', '!hcl \'"/catalog/web"\''),
    /:6: Invalid source: expected a plain/
  ],
  [
    'a misplaced key',
    createYamlInstance('  environments:\n    qa:\n'),
    /:7: Unknown key "environments" in "spec"/
  ],
  ['inputs as a list', createYamlInstance('  inputs:\n    - x\n'), /:7: Invalid inputs: expected a mapping/],
  ['an empty name', createYamlInstance('', ''), /:4: name is empty/],
  ['a Markdown fence', `\`\`\`yaml\n${createYamlInstance()}\`\`\`\n`, /:1: .*a Markdown fence/],
  ['a no-break space', createYamlInstance().replace('kind: ', 'kind:\u00a0'), /:2: .*a no-break space/],
  ['a tab', createYamlInstance('\tinputs: {}\n'), /:7: Invalid YAML/],
  ['an open bracket', createInstanceWithValue('['), /:\d: Invalid YAML/],
  ['a date', createInstanceWithValue('2024-01-02'), /:8: .*the date "2024-01-02". Quote it/],
  [
    'an alias of a map',
    createInstanceWithValue('[&m { a: 1 }, { <<: *m }]'),
    /:8: The alias "\*m" refers to a mapping or a list/
  ],
  [
    'an alias inside its anchor',
    createInstanceWithValue('&m [*m]'),
    /:8: The alias "\*m" refers to a mapping or a list/
  ],
  ['an unknown alias', createInstanceWithValue('*gone'), /:8: The alias "\*gone" refers to no anchor/],
  ['a key that is a list', createInstanceWithValue('{ [a]: 1 }'), /:8: Invalid key: expected a string/],
  ['a broken expression', createInstanceWithValue('!hcl 1 +'), /:8: /],
  [
    'a failing expression',
    createInstanceWithValue('!hcl global.gone'),
    /:8: Bundle "shop" \(\/live\/a.tm.yml:1\): global.gone/
  ],
  ['300 levels', createInstanceWithValue('['.repeat(300) + ']'.repeat(300)), /:8: .*200 levels of nesting/],
  [
    '20,000 levels',
    createInstanceWithValue('['.repeat(20_000) + ']'.repeat(20_000)),
    /:8: .*200 levels of nesting/
  ]
])('a YAML instance with %s is rejected', async (_, text, message) => {
  const errorText = await captureLoadError(createProject(text))
  expect(errorText).toMatch(/^\/live\/a.tm.yml/)
  expect(errorText).toMatch(message)
})

test('a YAML instance reads any serialized data unchanged', async () => {
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.string(), fc.integer(), fc.boolean(), fc.constant(null)),
      fc.array(tie('data')),
      fc.dictionary(fc.string(), tie('data'), { noNullPrototype: true })
    )
  }))
  const property = fc.property(data, async (value) => {
    const text = dump({ x: value }, { forceQuotes: true, noRefs: true }).replace(/^/gm, '    ')
    expect(await loadProbeValue(createProject(createYamlInstance(`  inputs:\n${text}`)))).toEqual(value)
  })
  await fc.assert(property, { seed: 5, numRuns: 40 })
})
