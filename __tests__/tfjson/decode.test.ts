import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { corruptedDocument, countRejections } from '../../scripts/fuzz/plan-case.js'
import { LIMITS } from '../../src/common/limits.js'
import { dumpDocument } from '../../src/tfjson/dump.js'
import {
  ExactNumber,
  decodePlan,
  decodeProviderSchemas,
  decodeState,
  encodeDocument
} from '../../src/tfjson/index.js'
import { createTempDirectory } from '../support/files.js'
import { captureErrorMessage } from '../support/errors.js'
import { PROGRAMS, readFixture, getFixturePath } from './fixtures.js'

const createPlanWithValue = (json: string) => `{"format_version":"1.2","variables":{"v":{"value":${json}}}}`
const createPlan = (fields: object) => JSON.stringify({ format_version: '1.2', ...fields })
const createNestedArray = (levels: number) => '['.repeat(levels) + ']'.repeat(levels)

describe('encodeDocument', () => {
  const documents = PROGRAMS.flatMap((program) =>
    fs
      .readdirSync(getFixturePath('', program))
      .filter((name) => name.endsWith('.json'))
      .map((name) => [program, name])
  )

  test.each(documents)('reproduces the %s fixture %s, except for HTML escapes', (program, name) => {
    const unescaped = readFixture(name, program).replace(/\\u00(3c|3e|26)/g, (escape) =>
      JSON.parse(`"${escape}"`)
    )
    expect(dumpDocument(getFixturePath(name, program))).toBe(unescaped)
  })

  test.each([
    '9007199254740993',
    '-123456789012345678901234567890',
    '[1.0,1e3,1E+3,-0,1e999,0.1000000000000000000001,1.5]',
    '{"__proto__":{"polluted":true},"constructor":1,"toJSON":2}',
    '{"text":"1","isLosslessNumber":true}',
    '"\\ud800 $1 é"'
  ])('preserves %s', (json) => {
    expect(encodeDocument(decodePlan(createPlanWithValue(json)))).toBe(createPlanWithValue(json))
  })

  test('receives a native number unless that would alter it', () => {
    expect(
      decodePlan(createPlanWithValue('[7,-1.25,100000000000000020000,2.50]')).variables?.v?.value
    ).toStrictEqual([7, -1.25, new ExactNumber('100000000000000020000'), new ExactNumber('2.50')])
  })

  test('preserves unknown fields, actions and modes', () => {
    const text = createPlan({
      novel: [1],
      resource_changes: [{ address: 'a.b', mode: 'x', change: { actions: ['warp'], more: {} } }]
    })
    expect(encodeDocument(decodePlan(text))).toBe(text)
  })

  test('writes a bigint as a number', () => {
    const document = { format_version: '1.2', variables: { v: { value: 9007199254740993n } } }
    expect(encodeDocument(decodePlan(document))).toBe(createPlanWithValue('9007199254740993'))
  })

  test('preserves any JSON value at any indentation', async () => {
    const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2), (value, indent) => {
      const decoded = decodePlan(createPlanWithValue(JSON.stringify(value, null, indent)))
      expect(encodeDocument(decoded)).toBe(createPlanWithValue(JSON.stringify(value)))
    })
    await fc.assert(property, { seed: 1, numRuns: 300 })
  })
})

test.each<[string, (text: string) => unknown]>([
  ['bytes', (text) => Buffer.from(text)],
  ['an ArrayBuffer', (text) => new TextEncoder().encode(text).buffer],
  ['a parsed value', (text) => JSON.parse(text)],
  [
    'text with a BOM and CRLF',
    (text) => `\ufeff${JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n')}`
  ],
  ['bytes with a BOM', (text) => Buffer.from(`\ufeff${text}`)]
])('decodePlan returns the same result for %s as for text', (_, convert) => {
  expect(decodePlan(convert(readFixture('everything.json')))).toEqual(
    decodePlan(readFixture('everything.json'))
  )
})

describe.each([decodePlan, decodeState, decodeProviderSchemas])('%p', (decode) => {
  test.each(['0.1', '1.0', '1.99', '1.2.3'])('accepts format_version %s', (format_version) => {
    expect(decode({ format_version })).toEqual({ format_version })
  })

  test.each([
    ['2.0', /unsupported format_version 2\.0.*upgrade/],
    ['0.0', /unsupported format_version 0\.0/],
    ['s3cret', /has an invalid format_version: expected MAJOR\.MINOR\./],
    [1.2, /format_version must be a string, but is a number/],
    [undefined, /format_version must be a string, but is missing/]
  ])('rejects format_version %p', (format_version, message) => {
    expect(captureErrorMessage(() => decode({ format_version }))).toMatch(message)
  })
})

describe('a decoder', () => {
  const createModule = (resource: object) => ({
    root_module: { resources: [{ address: 'a.b', ...resource }] }
  })
  const createSchema = (block: object) =>
    createPlan({ provider_schemas: { 'example.com/a/b': { provider: { block } } } })

  test.each<[string, (input: unknown) => unknown, unknown, string]>([
    ['an array', decodePlan, '["s3cret"]', 'the top level must be an object, but is an array'],
    [
      'a missing change',
      decodePlan,
      createPlan({ resource_changes: [{ address: 's3cret' }] }),
      'resource_changes[0].change must be an object, but is missing'
    ],
    [
      'actions as a string',
      decodePlan,
      createPlan({ output_changes: { url: { actions: 's3cret' } } }),
      'output_changes.url.actions must be an array, but is a string'
    ],
    [
      'a key that is not an identifier',
      decodePlan,
      createPlan({ variables: { 's3cret!': 1 } }),
      'variables[key 1] must be an object'
    ],
    [
      'a bad reference',
      decodePlan,
      createPlan({ configuration: createModule({ expressions: { x: [{ y: { references: [1] } }] } }) }),
      'expressions.x[0].y.references[0] must be a string'
    ],
    [
      'a bad type of an output',
      decodeState,
      createPlan({ values: { outputs: { o: { type: ['object', { s3cret: 1 }] } } } }),
      'values.outputs.o.type must be a Terraform type'
    ],
    [
      'a child module',
      decodeState,
      createPlan({ values: { root_module: { child_modules: [{}, { resources: {} }] } } }),
      'child_modules[1].resources must be an array'
    ],
    [
      'a nested attribute',
      decodeProviderSchemas,
      createSchema({ attributes: { a: { nested_type: { min_items: '1' } } } }),
      'provider_schemas["example.com/a/b"].provider.block.attributes.a.nested_type.min_items must be a number'
    ],
    ['a state for a plan', decodePlan, readFixture('state.json'), 'contains a state, not a plan'],
    ['a plan for a state', decodeState, readFixture('secrets.json'), 'contains a plan, not a state'],
    ['schemas for a plan', decodePlan, readFixture('schemas.json'), 'contains provider schemas, not a plan'],
    [
      'a bare word',
      decodePlan,
      '{\n"resource_changes": [{}, {"s3cret": s3cret}]}',
      'not valid JSON at line 2, column 37, within resource_changes[1].'
    ],
    ['an unknown section', decodePlan, '{"s3cret":[', 'is truncated at line 1, column 12.'],
    ['a repeated key', decodePlan, createPlanWithValue('{"s3cret":1,"s3cret":2}'), 'repeats a key at line 1'],
    ['a trailing comma', decodePlan, createPlanWithValue('[1, ]'), 'has a trailing comma at line 1'],
    ['a comment', decodePlan, createPlanWithValue('/* s3cret */ 1'), 'has a comment at line 1'],
    ['Latin-1', decodePlan, Buffer.from(createPlanWithValue('"s3cret é"'), 'latin1'), 'is not UTF-8 text'],
    ['deep text', decodePlan, createPlanWithValue(createNestedArray(198)), LIMITS.nesting.label],
    [
      'a deep value',
      decodePlan,
      JSON.parse(createPlanWithValue(createNestedArray(198))),
      LIMITS.nesting.label
    ]
  ])('rejects %s without quoting it', (_, decode, input, expected) => {
    const message = captureErrorMessage(() => decode(input))
    expect(message).toContain(expected)
    expect(message).not.toContain('s3cret')
  })

  test('accepts nesting up to the limit', () => {
    expect(encodeDocument(decodePlan(JSON.parse(createPlanWithValue(createNestedArray(197)))))).toBe(
      createPlanWithValue(createNestedArray(197))
    )
    expect(encodeDocument(decodePlan(createPlanWithValue(createNestedArray(197))))).toBe(
      createPlanWithValue(createNestedArray(197))
    )
  })

  test('rejects a document above the size limit', () => {
    expect(captureErrorMessage(() => decodePlan(Buffer.alloc(LIMITS.jsonRead.max + 1)))).toContain(
      LIMITS.jsonRead.label
    )
  })

  test('reports a character offset for a syntax error after millions of lines', () => {
    expect(captureErrorMessage(() => decodePlan(`{${'\n'.repeat(17_000_000)}x`))).toContain(
      'at character 17000002'
    )
  })

  test('rejects too many brackets and commas, in text or in bytes', () => {
    const text = createPlanWithValue(`[${'{},'.repeat(9_000_000)}1]`)
    for (const input of [text, new TextEncoder().encode(text).buffer])
      expect(captureErrorMessage(() => decodePlan(input))).toContain(LIMITS.jsonMarks.label)
  })

  test('names the file when called through dumpDocument', () => {
    const directory = createTempDirectory({ 'bad.json': createPlan({ resource_drift: 1 }) })
    expect(captureErrorMessage(() => dumpDocument(path.join(directory, 'bad.json')))).toMatch(
      /bad\.json" is not valid: resource_drift must/
    )
    expect(captureErrorMessage(() => dumpDocument(path.join(directory, 'none.json')))).toMatch(
      /^Cannot read "[^"]*none\.json" \(ENOENT\)\. Pass the output/
    )
  })

  test('throws only a Problem for a corrupted document, and never quotes a secret', async () => {
    const outcomes = new Set(
      (await fc.sample(corruptedDocument, { seed: 8, numRuns: 600 })).map(countRejections)
    )
    expect(outcomes.size).toBeGreaterThan(2)
  })
})
