import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import reference from 'hcl2-json-parser'
import { RandomHcl } from '../../scripts/random-hcl.js'
import { LimitExceededError } from '../../src/common/limits.js'
import { HclError } from '../../src/hcl/error.js'
import { parseFile } from '../../src/hcl/syntax/parse.js'
import type { Body, Expression } from '../../src/hcl/syntax/ast.js'
import { captureError } from '../support/errors.js'

const parseText = (text: string) => parseFile({ path: '/main.tf', text })

/** Converts to the reference parser's format. That parser returns non-literals as text, so they are not compared. */
function convertExpression(expression: Expression): unknown {
  if (expression.kind === 'literal') return expression.value
  if (expression.kind === 'number') return Number(expression.text)
  if (expression.kind === 'tuple') return expression.items.map(convertExpression)
  if (expression.kind !== 'object' || expression.items.some(({ key }) => key.kind !== 'literal'))
    return expect.anything()
  return Object.fromEntries(
    expression.items.map(({ key, value }) => [convertExpression(key), convertExpression(value)])
  )
}

function convertBody({ attributes, blocks }: Body) {
  const result = Object.fromEntries(
    attributes.map(({ name, expression }) => [name, convertExpression(expression)])
  )
  for (const block of blocks) {
    const path = [block.type, ...block.labels]
    const last = path.pop()!
    const parent = path.reduce((outer, name) => (outer[name] ??= {}) as typeof result, result)
    ;((parent[last] ??= []) as unknown[]).push(convertBody(block))
  }
  return result
}

async function expectAgreement(text: string) {
  const expected = await reference.parseToObject(text).catch(() => 'rejected')
  let actual: unknown = 'rejected'
  try {
    actual = convertBody(parseText(text))
  } catch (error) {
    if (!(error instanceof HclError)) throw error
  }
  expect({ text, result: expected }).toEqual({ text, result: actual })
}

// prettier-ignore
const TEXTS = [
  '', '\n\n', '# only a comment', 'a = 1', 'a = 1 // c\nb = 2 # c\n', 'a /* c */ = /* c\n c */ 1', 'a = 1\r\nb = 2\r\n',
  'a = 1 b = 2', 'a = 1, b = 2', 'a = 1\na = 2', 'a =', 'a =\n1', 'a\n= 1', '"a" = 1', '1 = 1', 'a.b = 1', 'a == 1', 'a: 1',
  'é-ü_1 = 1', '_ = 1', '-a = 1', 'a = 1;', "a = 'b'", 'a = `b`', 'a = “b”', 'a\u00a0= 1', 'a = 1\rb = 2', 'a = 1 /* open',
  'b {}', 'b { a = 1 }', 'b { a = 1\n}', 'b {\n a = 1 }', 'b { a = 1, c = 2 }', 'b { c {} }', 'b\n{\n}', 'b {} c {}', 'b {', '}',
  'b "x" y {\n}\nb "x" z {\n c {}\n c {}\n}', 'b "x\\n$${y}" {}', 'b "${x}" {}', 'b "${"x"}" {}', 'b "%{if a}%{endif}" {}', 'b 1 {}', 'b "" {}',
  'b { # c\n}', 'b { /* c */ }', 'b { a = [\n1] }', 'b { a = <<A\nx\nA\n}',
  'a = [1, 2,]', 'a = [,]', 'a = [1 2]', 'a = [\n1\n,\n2\n]', 'a = [for]', 'a = [format]', 'a = [for-x]', 'a = [(for)]',
  'a = { b = 1, c : 2, "d e" = 3, }', 'a = { b = 1 c = 2 }', 'a = {\n b = 1\n\n c = 2,\n}', 'a = { b =\n1 }', 'a = { b = 1\n, c = 2 }',
  'a = { b.c = d.e }', 'a = { for = 1 }', 'a = {\n for x in y : x => x... if x\n}', 'a = { for x in y : x }', 'a = [for x in y : x => x]',
  'a = [for x in y : x...]', 'a = [for x, y, z in y : x]', 'a = [for x in y x]',
  'a = 1e3', 'a = 1.5E-2', 'a = 1.', 'a = .5', 'a = 1.2.3', 'a = 1e', 'a = 0x1', 'a = 1_0', 'a = +1', 'a = 1..2', 'a = 1.e1',
  'a = b.0', 'a = b.0.c', 'a = b.*.0', 'a = b.*.*', 'a = b.*.c.*.d', 'a = b[*][*]', 'a = b[ * ]', 'a = b[\n*]', 'a = b[*\n]', 'a = b[]', 'a = b.', 'a = b."c"',
  'a = b\n.c', 'a = (b\n.c)', 'a = b . c', 'a = b ? c\n: d', 'a = b ? c : d ? e : f', 'a = b ? c', 'a = 1 +\n2', 'a = b & c', 'a = b ** 2', 'a = !-b',
  'a = f()', 'a = f(1,)', 'a = f(,)', 'a = f(b...)', 'a = f(b..., c)', 'a = f(b...,)', 'a = f(1...)', 'a = f (\n1\n)', 'a = b.f()', 'a = true()', 'a = ()',
  'a = "b', 'a = "b\nc"', 'a = "\\q"', 'a = "\\u12"', 'a = "\\u00e9\\U0001F600\\t"', 'a = "\\U00110000"', 'a = "$ % $$ %% $${b} %%{c}"', 'a = "\ufffd"',
  'a = "${}"', 'a = "${b"', 'a = "${\nb\n}"', 'a = "${b c}"', 'a = "${ ~b}"', 'a = "${b~ }"', 'a = "${{ b = 1 }}"', 'a = "${b # c\n}"',
  'a = "%{if b}"', 'a = "%{else}"', 'a = "%{if b}%{else}%{else}%{endif}"', 'a = "%{for b in c}%{endif}"', 'a = "%{for b in c}%{else}%{endfor}"', 'a = "%{b}"',
  'a = <<A\nb\n A\n', 'a = <<-A\n  b\n\n   c\n  A\n', 'a = <<A\nb\nA', 'a = <<A \nb\nA\n', 'a = <<"A"\nb\nA\n', 'a = << A\nA\n', 'a = <<A\n\\n"\nA \n',
  'a = [<<A\nb\nA\n, 1]', 'a = [<<A\nb\nA,\n]', 'a = { b = <<A\nc\nA\n d = 1 }', 'a = <<A\n${<<B\nA\nB\n}\nA\n', 'a = <<-A\n\u00a0b\n\u00a0c\nA\n'
]

describe('parseFile compared with hcl2-json-parser', () => {
  test.each(TEXTS)('agrees on %j', expectAgreement)

  const gap = fc.constantFrom('', ' ', '\t', ' /* c */ ')
  const lineEnd = fc.constantFrom('\n', '\n\n', ' # c\n', ' // "\n', '\r\n')
  const quoted = fc
    .string({ unit: fc.constantFrom(...'ab é😀\\"\n{}#/') })
    .map((text) => JSON.stringify(text))
  const random = fc.nat().map((seed) => new RandomHcl(seed))
  const { body } = fc.letrec<{ value: string; body: string }>((tie) => {
    const createItemsArbitrary = (item: fc.Arbitrary<string>, separator: fc.Arbitrary<string>) =>
      fc.array(fc.tuple(gap, item, separator), { maxLength: 3 }).map((list) => list.flat().join(''))
    const pair = fc.tuple(
      fc.oneof(quoted, fc.constantFrom('k', 'k-2', 'if')),
      gap,
      fc.constantFrom('=', ':'),
      tie('value')
    )
    const block = fc
      .tuple(quoted, lineEnd, tie('body'))
      .map(([label, end, inner]) => `block ${label} {${end}${inner}}`)
    return {
      value: fc.oneof(
        { maxDepth: 2 },
        fc.oneof(
          quoted,
          fc.nat().map(String),
          fc.constantFrom('true', 'null', '1.5e2', '[<<-A\n  x\n   y\n A\n]')
        ),
        createItemsArbitrary(tie('value'), fc.constantFrom(',', '\n,\n')).map((text) => `[${text}]`),
        createItemsArbitrary(
          pair.map((parts) => parts.join('')),
          fc.oneof(lineEnd, fc.constant(','))
        ).map((text) => `{${text}}`),
        random.map((source) => `f(${source.createExpression()})`)
      ),
      body: fc
        .tuple(
          fc.array(fc.tuple(gap, tie('value'), lineEnd), { maxLength: 3 }),
          fc.oneof({ maxDepth: 2 }, fc.constant(''), createItemsArbitrary(block, lineEnd))
        )
        .map(
          ([attributes, blocks]) =>
            attributes.map((parts, index) => `a${index} =${parts.join('')}`).join('') + blocks
        )
    }
  })

  test('agrees on the structure of random files', () =>
    fc.assert(fc.property(body, expectAgreement), { seed: 1, numRuns: 100 }))

  test.each([
    ['globals with and without a label', 'globals {\n}\nglobals "x" {\n}\n'],
    [
      'a bundle definition',
      'define "bundle" "metadata" {\n}\ndefine "bundle" {\n}\ndefine "bundle" "stack" "a" {\n}\n'
    ],
    ['a namespaced call', 'a = provider::aws::arn_parse("x")\n']
  ])('accepts %s, which the reference rejects', async (_, text) => {
    await expect(reference.parseToObject(text)).rejects.toBeDefined()
    expect(() => parseText(text)).not.toThrow()
  })

  test('distinguishes an escape from an interpolation, unlike the reference', async () => {
    const [escaped, interpolated] = ['a = "a$${b}"', 'a = "a${b}"']
    expect(await reference.parseToObject(escaped)).toEqual(await reference.parseToObject(interpolated))
    expect([escaped, interpolated].map((text) => parseText(text).attributes[0].expression.kind)).toEqual([
      'literal',
      'template'
    ])
  })
})

test.each([
  ['an unterminated block', 'a = 1\nb {\n  c = 1\n', 2, 1, /never ends/],
  ['an unterminated string', 'a = 1\r\nb = "c\r\n', 2, 5, /Unterminated string/],
  ['a duplicate attribute', 'b {\n  a = 1\n  a = 2\n}', 3, 3, /Duplicate attribute "a"/],
  ['a curly quote', 'a = “b”', 1, 5, /U\+201C.*straight quotes/],
  ['UTF-16', 'a\0 \0=\0', 1, 2, /not UTF-8/],
  ['a missing comma', 'a = [\n  1\n  2\n]', 3, 3, /"," or "]"/]
])('parseFile reports %s with its location', (_, text, line, column, message) => {
  const error = captureError(() => parseText(text))
  expect(error.location).toEqual({ file: '/main.tf', line, column })
  expect(error.message).toMatch(message)
})

describe('parseFile with lazy blocks', () => {
  const isLazyType = (type: string) => type !== 'module'
  const toPlainTree = ({ attributes, blocks }: Body): unknown => [
    attributes,
    blocks.map((block) => [block.type, block.labels, block.start, toPlainTree(block)])
  ]
  const parseOrReject = (text: string, filter?: typeof isLazyType) => {
    try {
      return toPlainTree(parseFile({ path: '/main.tf', text }, filter))
    } catch (error) {
      if (error instanceof HclError || error instanceof LimitExceededError) return 'rejected'
      throw error
    }
  }
  const MISLEADING_LINES = [
    '# }\n',
    '/* } " */\n',
    '// {\n',
    'h = <<A\n}\n"${"}"}\nA\n',
    'i = <<-A\n  } ${a} %%{\n  A\n',
    'j = <<A\n{ A\nAA\nA\n',
    'k = <<A\n${[\nA\n][0]} }\nA\n',
    'l = <<A\nA\n',
    's = "\\"}${{ k = "}" }.k}"\n',
    'c = 1 < 2 / 3\n'
  ]

  test('returns the same tree and rejects the same texts as a full parse', async () => {
    await fc.assert(
      fc.property(
        fc.nat(),
        fc.shuffledSubarray(MISLEADING_LINES),
        fc.boolean(),
        (seed, lines, isCorrupted) => {
          const random = new RandomHcl(seed)
          const validText = `resource "a" {\n${lines.join('')}b {\nv = ${random.createExpression()}\n}\n}\nmodule "m" {}\n`
          const text = isCorrupted ? random.mutateText(validText) : validText
          expect(parseOrReject(text, isLazyType)).toEqual(parseOrReject(text))
          if (!isCorrupted) expect(parseOrReject(text)).not.toBe('rejected')
        }
      ),
      { seed: 2, numRuns: 500 }
    )
  })

  test('reports an error inside a skipped block only on access', () => {
    const [block] = parseFile({ path: '/main.tf', text: 'locals {\n a = = 1\n}\n' }, isLazyType).blocks
    expect(() => block.attributes).toThrow(/Expected a value/)
  })
})
