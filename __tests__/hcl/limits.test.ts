import { gzipSync } from 'node:zlib'
import { expect, test } from '@jest/globals'
import { LimitExceededError } from '../../src/common/limits.js'
import { StepLimiter } from '../../src/hcl/eval/step-limiter.js'
import { captureError } from '../support/errors.js'
import { evaluateText } from './evaluation.js'

const nestText = (open: string, inner: string, close: string, depth: number) =>
  open.repeat(depth) + inner + close.repeat(depth)

/** Creates an expression for 2 ** `times` copies of `text`. */
const createDoubledString = (text: string, times: number) =>
  nestText('[for s in [', JSON.stringify(text), '] : "${s}${s}"][0]', times)

const ALIASES = Array.from({ length: 40 }, (_, n) => `- &a${n + 1} [*a${n}, *a${n}]\n`).join('')
const ZEROS = Buffer.concat(Array(40).fill(gzipSync(Buffer.alloc(2 ** 20)))).toString('base64')

test.each([
  ['brackets', nestText('[', '', ']', 50_000), /nesting/],
  ['templates', nestText('"${', '1', '}"', 50_000), /nesting/],
  ['signs', `${'-'.repeat(50_000)}1`, /nesting/],
  ['loops', nestText('[for i in tm_range(1000) : ', 'i', ']', 3), /steps/],
  ['a string that doubles', createDoubledString('x', 40), /32 MiB/],
  ['a tuple that doubles', nestText('[for s in [', '1', '] : [s, s]][0]', 60), /32 MiB/],
  ['a type that doubles', nestText('[for s in [', '[]', '] : tm_setproduct(s, s)][0]', 60), /steps|32 MiB/],
  ['a number that squares', nestText('[for s in [', '7', '] : s * s][0]', 40), /digits/],
  ['an exponent', '1e99999999999999999999', /digits/],
  ['accents', createDoubledString('\u0301\u0323', 18), /combining marks/],
  ['a product', 'tm_setproduct(tm_range(1000), tm_range(1000), tm_range(1000))', /steps/],
  ['a width', 'tm_format("%999999999s", "")', /32 MiB/],
  ['a precision', 'tm_format("%.999999999f", 1)', /digits/],
  ['an indent', `tm_indent(1e6, ${createDoubledString('\n', 10)})`, /32 MiB/],
  [
    'a replacement',
    `tm_replace(${createDoubledString('x', 15)}, "x", ${createDoubledString('y', 15)})`,
    /32 MiB/
  ],
  ['a separator', `tm_join(${createDoubledString('x', 20)}, tm_range(1000))`, /32 MiB/],
  ['a pattern', `tm_regex(${createDoubledString('a', 14)}, "a")`, /per pattern/],
  ['repeats in a pattern', `tm_regex(${createDoubledString('a{1000}', 9)}, "a")`, /steps/],
  ['gzip', `tm_base64gunzip("${ZEROS}")`, /32 MiB/],
  ['YAML aliases', `tm_yamldecode(${JSON.stringify(`- &a0 x\n${ALIASES}`)})`, /32 MiB/],
  ['deep YAML', `tm_yamldecode(${createDoubledString('[', 18)})`, /nesting/],
  ['deep JSON', `tm_jsondecode(${createDoubledString('[', 18)})`, /nesting/],
  ['deep TOML', `tm_tomldecode("\${${createDoubledString('a.', 10)}}a = 1")`, /nesting/],
  ['the branch not taken', `true ? 1 : ${createDoubledString('x', 40)}`, /32 MiB/]
])('evaluation of %s exceeds a named limit, which tm_try does not catch', (_, text, limit) => {
  const error = captureError(() => evaluateText(`tm_try(${text}, "hidden")`))
  expect(error).toBeInstanceOf(LimitExceededError)
  expect(error.message).toMatch(limit)
})

test.each([
  ['150 parentheses', nestText('(', 'true', ')', 150)],
  ['a sum of 50,000 terms', `0${' + 1'.repeat(50_000)} == 50000`],
  ['a pattern that makes other engines backtrack', `!tm_can(tm_regex("^(a+)+$", "${'a'.repeat(60)}!"))`],
  ['sets in sets', `tm_length(${nestText('tm_toset([', '1', '])', 60)}) == 1`],
  [
    'deep types that differ',
    `!tm_can(true ? ${nestText('[', '1', ']', 60)} : ${nestText('[', 'true', ']', 60)})`
  ],
  ['50,000 distinct items', 'tm_length(tm_distinct(tm_setproduct(tm_range(500), tm_range(100)))) == 50000']
])('evaluation of %s stays within the limits', (_, text) => {
  expect(evaluateText(text)).toBe(true)
})

test('StepLimiter enforces the limit for a run across expressions', () => {
  const limiter = new StepLimiter()
  limiter.chargeSteps(99_999_000)
  expect(() => evaluateText('[for i in tm_range(1000) : i]', { limiter })).toThrow(/steps per run/)
})

test('tm_yamldecode of one large text for 10,000 stacks stays within the limits', () => {
  const [limiter, text] = [new StepLimiter(), `[${'item, '.repeat(3000)}]`]
  const lengths = Array.from({ length: 10_000 }, () =>
    evaluateText('tm_length(tm_yamldecode(text))', { limiter, getVariable: () => text })
  )
  expect(new Set(lengths)).toEqual(new Set([3000]))
})
