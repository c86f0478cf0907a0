import { expect, test } from '@jest/globals'
import { createBlock, createExpression } from '../support/files.js'
import {
  defineInput,
  createDefinitionFiles,
  createInstanceBlock,
  captureLoadError,
  defineProbeStack,
  loadProbeValue
} from './support.js'

const defineAttribute = (name: string, attributes: Record<string, unknown>) =>
  createBlock(`attribute "${name}"`, attributes)
const PORT = defineAttribute('port', { type: createExpression('number'), default: 80 })

const createTypedProject = (type: string | undefined, value: string, attributes = '') => ({
  ...createDefinitionFiles(
    'web',
    createBlock('define bundle', {}, createBlock('uses schemas "net"', { source: '/schemas' })),
    defineInput('region', { type: createExpression('string'), default: 'north' }),
    defineInput('x', type ? { type: createExpression(type) } : {}, attributes),
    defineProbeStack('bundle.input.x.value')
  ),
  'schemas/net.tm':
    createBlock(
      'define schema "Listener"',
      {},
      PORT + defineAttribute('note', { type: createExpression('string') })
    ) +
    createBlock(
      'define schema "Host"',
      {},
      defineAttribute('host', { type: createExpression('string'), required: true })
    ) +
    createBlock(
      'define schema "Site"',
      {},
      defineAttribute('listener', { type: createExpression('net.Listener'), default: {} })
    ) +
    createBlock(
      'define schema "Tree"',
      {},
      defineAttribute('children', { type: createExpression('list(net.Tree)'), default: [] })
    ) +
    createBlock('define schema "Names"', { type: createExpression('set(string)') }),
  'live/a.tm': createInstanceBlock('a', { inputs: createExpression(`{\nregion = "south"\nx = ${value}\n}`) })
})

test.each<[string | undefined, string, unknown, string?]>([
  [undefined, '[1, "a"]', [1, 'a']],
  ['any', '{ a = 1 }', { a: 1 }],
  ['string', 'null', null],
  ['number', '1.5', 1.5],
  ['bool', 'false', false],
  ['list(string)', '["b", "b", null]', ['b', 'b', null]],
  ['set(string)', '["b", "a", "b"]', ['b', 'a']],
  ['set(string)', 'tm_toset(["b", "a"])', ['a', 'b']],
  ['net.Names', '["b", "b"]', ['b']],
  ['"net.Names"', '["b", "b"]', ['b']],
  ['map(number)', '{ a = 1 }', { a: 1 }],
  ['tuple(string, number)', '["a", 1]', ['a', 1]],
  ['any_of(string, net.Host, net.Listener)', '{}', { port: 80 }],
  ['object', '{ free = 1 }', { free: 1 }],
  [undefined, '{}', { port: 80 }, PORT],
  ['object', '{ port = null }', { port: null }, PORT],
  ['map(list(object))', '{ a = [{}, { port = 1 }] }', { a: [{ port: 80 }, { port: 1 }] }, PORT],
  ['set(object)', '[{}, { port = 80 }]', [{ port: 80 }], PORT],
  [
    'object',
    '{}',
    { at: 'south' },
    defineAttribute('at', { default: createExpression('bundle.input.region.value') })
  ],
  ['net.Site', '{}', { listener: { port: 80 } }],
  ['net.Tree', '{ children = [{}] }', { children: [{ children: [] }] }],
  ['net.Host + net.Listener', '{ host = "h" }', { host: 'h', port: 80 }],
  ['net.Host + object', '{ host = "h" }', { host: 'h', port: 80 }, PORT],
  ['has(net.Site)', '{ more = 1, listener = { more = 2 } }', { more: 1, listener: { more: 2, port: 80 } }],
  ['input.region', '"r"', 'r'],
  ['list(bundle("web"))', '["nested", ["stay", "qa"]]', ['nested', ['stay', 'qa']]],
  ['bundle("web")', 'null', null]
])('the input type %s converts %s to %j', async (...[type, value, expected, attributes]) => {
  expect(await loadProbeValue(createTypedProject(type, value, attributes))).toEqual(expected)
})

test.each([
  ['string', '1', 'Invalid input "x": expected a string, but found a number'],
  ['number', '"1"', 'Invalid input "x": expected a number, but found a string'],
  ['bool', '"true"', 'Invalid input "x": expected true or false'],
  ['list(string)', 'tm_toset(["a"])', 'Invalid input "x": expected a list, but found a set'],
  ['map(list(string))', '{ a = ["b", 1] }', 'Invalid input "x.a[1]": expected a string'],
  ['map(any)', '[]', 'Invalid input "x": expected an object'],
  ['tuple(string, number)', '["a"]', 'Invalid input "x": expected 2 elements, but found 1'],
  ['any_of(string, number)', 'true', 'Invalid input "x": expected one of the types'],
  ['net.Host', '{}', 'Missing attribute "host" in the input "x"'],
  [
    'net.Site',
    '{ listener = { prot = 1 } }',
    'Unknown attribute "prot" in the input "x.listener". Did you mean "port"?'
  ],
  ['bundle("web")', '["a"]', 'Invalid input "x": expected a bundle\'s alias or uuid']
])('the input type %s rejects %s at the line of the input', async (type, value, message) => {
  expect(await captureLoadError(createTypedProject(type, value))).toContain(
    `/live/a.tm:5: Bundle "a" (/live/a.tm:1): ${message}`
  )
})

test.each([
  ['"string"', /bundle.tm.hcl:\d+: .*Invalid type/],
  ['object({ a = string })', /bundle.tm.hcl:\d+: .*Invalid type/],
  ['list', /Invalid type/],
  ['net.Gone', /bundle.tm.hcl:\d+: .*Unknown schema "net.Gone"/],
  ['net.Host + net.Host', /Both sides of \+ have the attribute "host"/],
  ['net.Host + net.Names', /expected object types/]
])('the input type %s is rejected', async (type, message) => {
  expect(await captureLoadError(createTypedProject(type, '{}'))).toMatch(message)
})

test.each(['input.x', 'any_of(input.x, input.x)'])(
  'the infinitely recursive type %s exceeds the nesting limit',
  async (type) => {
    expect(await captureLoadError(createTypedProject(type, '{}'))).toMatch(/exceeds the limit of 200 levels/)
  }
)

const createProjectWithInputs = (...inputs: string[]) => ({
  ...createDefinitionFiles('web', ...inputs, defineProbeStack('bundle.input.a.value')),
  'live/a.tm': `\n${createInstanceBlock('a')}`
})
const defineDependentInput = (name: string, dependencyName: string) =>
  defineInput(name, { default: createExpression(`[bundle.input.${dependencyName}.value]`) })

test('the default of an input can read other inputs in any order', async () => {
  expect(
    await loadProbeValue(
      createProjectWithInputs(
        defineDependentInput('a', 'b'),
        defineDependentInput('b', 'c'),
        defineInput('c', { default: 1 })
      )
    )
  ).toEqual([[1]])
})

test('a cycle of input defaults is rejected', async () => {
  expect(
    await captureLoadError(
      createProjectWithInputs(defineDependentInput('a', 'b'), defineDependentInput('b', 'a'))
    )
  ).toContain('bundle.input.a → bundle.input.b → bundle.input.a')
})

test('an input without a value is rejected, even if nothing reads it', async () => {
  expect(
    await captureLoadError(createProjectWithInputs(defineInput('a', { default: 1 }), defineInput('unread')))
  ).toBe('/live/a.tm:2: Bundle "a" (/live/a.tm:2): The input "unread" has no value and no default. Set it.')
})

test.each([
  ['global', { common: { region: 'eu' }, size: 1 }],
  ['global.common', { region: 'eu' }],
  ['tm_merge(global.common, { size = 2 })', { region: 'eu', size: 2 }]
])('in a bundle, %s omits the globals that need a stack', async (expression, expected) => {
  const name = createExpression('terramate.stack.name')
  const globals =
    createBlock('globals', { size: 1, name, label: createExpression('global.name') }) +
    createBlock('globals "common"', { region: 'eu', name })
  expect(
    await loadProbeValue({
      ...createDefinitionFiles('web', defineProbeStack(expression)),
      'a.tm': globals + createInstanceBlock('a')
    })
  ).toEqual(expected)
})
