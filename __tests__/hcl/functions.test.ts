// Behavior that the recorded results do not cover: files, laziness, messages and unsupported calls.
import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { PathOutsideRootError } from '../../src/fs/file-tree.js'
import { StepLimiter } from '../../src/hcl/eval/step-limiter.js'
import { HclError } from '../../src/hcl/error.js'
import { splitGraphemes } from '../../src/hcl/functions/graphemes.js'
import { findTerraformFunction } from '../../src/hcl/functions/index.js'
import { parseFile } from '../../src/hcl/syntax/parse.js'
import { createLazyRecord } from '../../src/hcl/values/value.js'
import { captureError } from '../support/errors.js'
import { testOnPosix } from '../support/platform.js'
import { createFileAccess, evaluateToJson, evaluateText } from './evaluation.js'

describe('file functions', () => {
  const files = createFileAccess(
    {
      '.git/config': 'private',
      'shared/windows.txt': '\ufeffa\r\nb\r\n',
      'shared/latin.tf': Buffer.from('a = "é"\n', 'latin1'),
      'stack/main.tpl': '${file("../shared/windows.txt")}${fileexists("absent")}',
      'stack/wrong.tpl': 'fine\n${missing}',
      'stack/self.tpl': '${templatefile("self.tpl", {})}',
      'stack/e\u0301.txt': ''
    },
    '/stack'
  )

  test.each([
    'tm_file("../../private")',
    'tm_file("../.git/config")',
    'tm_filemd5("../.GIT/config")',
    'tm_fileexists("/etc/hosts")',
    'tm_fileexists("~/.profile")',
    'tm_fileset("../..", "*")',
    'tm_fileset(".", "../../*")',
    'tm_fileset("..", ".git/*")',
    'tm_templatefile("../../private", {})'
  ])('%s is rejected, even inside tm_try', (call) => {
    expect(captureError(() => evaluateText(`tm_try(${call}, 1)`, { files }))).toBeInstanceOf(
      PathOutsideRootError
    )
  })

  test('fileset omits .git and returns names in NFC', () => {
    expect(evaluateToJson('tm_fileset("..", "**/{config,*.txt}")', { files })).toBe(
      '["shared/windows.txt","stack/\u00e9.txt"]'
    )
  })

  test('report every path to onRead, including those that a template reads', () => {
    const reads: unknown[] = []
    const observedFiles = { ...files, onRead: (...read: unknown[]) => reads.push(read) }
    const text = evaluateText('[tm_templatefile("main.tpl", {}), tm_fileset("..", "shared/**/*.md")][0]', {
      files: observedFiles
    })
    expect(text).toBe('a\nb\nfalse')
    expect(reads).toEqual([
      ['/stack/main.tpl'],
      ['/shared/windows.txt'],
      ['/stack/absent'],
      ['/shared', '**/*.md']
    ])
  })

  test('templatefile locates an error in the template', () => {
    const { location } = captureError(() => evaluateText('tm_templatefile("wrong.tpl", {})', { files }))
    expect(location).toEqual({ file: '/stack/wrong.tpl', line: 2, column: 3 })
  })

  test('a recursive template exceeds the nesting limit', () => {
    expect(() => evaluateText('tm_can(tm_templatefile("self.tpl", {}))', { files })).toThrow(
      /200 levels of nesting/
    )
  })

  test('file and parseFile reject Latin-1', () => {
    const path = '/shared/latin.tf'
    expect(() => evaluateText(`tm_file("..${path}")`, { files })).toThrow(/not UTF-8/)
    expect(() => parseFile({ path, text: files.tree.readText(path) })).toThrow(/not UTF-8/)
  })

  testOnPosix('follow symlinks only inside the project, and not around a cycle', () => {
    const linkedFiles = createFileAccess({ 'a/f': 'x', 'a/up': { link: '..' }, b: { link: 'a' } })
    expect(evaluateToJson('tm_fileset(".", "**/f")', { files: linkedFiles })).toBe('["a/f","b/f"]')
    const escapingFiles = createFileAccess({ out: { link: '../private' } })
    expect(
      captureError(() => evaluateText('tm_can(tm_file("out"))', { files: escapingFiles }))
    ).toBeInstanceOf(PathOutsideRootError)
  })
})

test.each([
  'tm_lookup(global, "selected", 0)',
  'tm_lookup({}, "absent", global).selected',
  'tm_lookup(global, "absent", 1)',
  'tm_try(nothing, global).selected',
  'tm_ternary(tm_can(global), global, global.other).selected'
])('%s does not evaluate other globals', (text) => {
  const global = createLazyRecord('global', {
    selected: () => 1,
    other() {
      throw new Error('This global was evaluated.')
    }
  })
  expect(evaluateText(text, { getVariable: (name) => (name === 'global' ? global : undefined) })).toBe(1)
})

test.each([
  'tm_bcrypt("a")',
  'tm_rsadecrypt("a", "b")',
  'tm_pathexpand("~/a")',
  'tm_textencodebase64("a", "Shift_JIS")',
  'plantimestamp()',
  'issensitive(1)'
])('%s is unsupported, and try does not catch the error', (call) => {
  const work = call.startsWith('tm_')
    ? () => evaluateText(`tm_try(${call}, 1)`)
    : () => evaluateText(`try(${call}, 1)`, { getFunction: findTerraformFunction })
  expect(captureError(work).message).toMatch(`${call.split('(')[0]}: This call is not supported`)
})

test('try in a template does not catch the call of a provider function', () => {
  const error = captureError(() => evaluateText('tm_templatestring("$${try(provider::a::b(), 1)}", {})'))
  expect(error).not.toBeInstanceOf(HclError)
})

test.each([
  ['tm_element(["a", "b", "c"], tm_parseint("fffffffffffffff", 16))', '"a"'],
  ['tm_signum(-1e18)', '-1'],
  ['tm_jsondecode("{\\"__proto__\\": 1}}")', '{"__proto__":1}'],
  ['tm_can(tm_jsondecode("{\\"a\\": 1, \\"a\\": true}"))', 'false']
])('%s returns %s, as in Terramate', (text, expected) => {
  expect(evaluateToJson(text)).toBe(expected)
})

describe('yamldecode', () => {
  const decodeOrFallBack = (text: string) =>
    JSON.parse(evaluateToJson('tm_try(tm_yamldecode(text), "fallback")', { getVariable: () => text }))

  test.each<[string, unknown]>([
    ['a:\n  b: [\n  1\n  ]', { a: { b: [1] } }],
    ['a:\n  b: {\nc: d,\n}\n  e: f', { a: { b: { c: 'd' }, e: 'f' } }],
    ['a:\n  b: "one\n  two"\n  c: \'three\n\nfour\'', { a: { b: 'one two', c: 'three\nfour' } }],
    ['a: [\n\tb\n]\nc:\t[d]', { a: ['b'], c: ['d'] }],
    ['a: "b"# comment\nc: [d]# comment', { a: 'b', c: ['d'] }],
    ['a: "it\\\'s"', { a: "it's" }],
    ['a:\n|\n  text\n', { a: 'text\n' }],
    ['a: |\n  text', { a: 'text' }],
    ['a: [-, http:, b]', { a: ['-', 'http:', 'b'] }],
    ['a: |\n  "b\n  [c\nd: e "f\n  [g\nh: [\n]', { a: '"b\n[c\n', d: 'e "f [g', h: [] }],
    ['a: b\u0085c: d\re: f', { a: 'b', c: 'd', e: 'f' }],
    ['a: !!int -0x1F\nb: !!int 0b11', { a: -31, b: 3 }]
  ])('reads %j as Terramate does', (text, expected) => {
    expect(decodeOrFallBack(text)).toEqual(expected)
  })

  test.each(['a: [b', 'a: "b', 'a: b: c', 'a:\n\tb: c', 'a: *b', 'a: b\n---\nc: d', '', 'a: !custom b'])(
    'fails for %j with an error that try catches',
    (text) => {
      expect(decodeOrFallBack(text)).toBe('fallback')
    }
  )

  test('fails for a Unicode line break with an error that try does not catch', () => {
    expect(() => decodeOrFallBack('a:\u2028 b')).toThrow(/not supported/)
  })
})

test.each(['slug', 'ternary', 'version_match', 'tm_upper', 'toString'])(
  'findTerraformFunction does not find %s',
  (name) => {
    expect(findTerraformFunction(name)).toBeUndefined()
  }
)

test.each([
  ['[\n  tm_upper([])\n]', 2, 'tm_upper: Expected a string, but found a tuple.'],
  ['\ntm_hcldecode("\\n\\na = b")', 2, 'tm_hcldecode: Unknown variable "b".'],
  ['tm_vendor("a")', 1, 'Unknown function "tm_vendor".']
])('%j fails at the call, naming the function', (text, line, message) => {
  const error = captureError(() => evaluateText(text))
  expect([error.location?.file, error.location?.line, error.message]).toEqual(['/test.tm', line, message])
})

test('splitGraphemes gives the same result as segmenting the whole text', async () => {
  const unit = fc.constantFrom('a', '\r', '\n', '\u0301', '\u0301'.repeat(200), '🇩', '👩', '\u200d', '🏽')
  const property = fc.property(fc.string({ unit, minLength: 100, maxLength: 300 }), (text) => {
    const expected = Array.from(new Intl.Segmenter('en').segment(text), ({ segment }) => segment)
    expect([...splitGraphemes(text, new StepLimiter())]).toEqual(expected)
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})
