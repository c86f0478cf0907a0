import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { Problem } from '../../src/common/errors.js'
import { UNKNOWN_SEGMENT } from '../../src/fs/path-spec.js'
import { evaluateAbstract } from '../../src/hcl/abstract/evaluate.js'
import { getAbstractFunction } from '../../src/hcl/abstract/functions.js'
import {
  type AbstractScope,
  createUnknownValue,
  createUnknownValueError,
  forceAbstractValue,
  getStringCandidates,
  isCodeError
} from '../../src/hcl/abstract/value.js'
import { StepLimiter } from '../../src/hcl/eval/step-limiter.js'
import { parseExpression } from '../../src/hcl/syntax/parse.js'
import { createFileAccess, evaluateText } from '../hcl/evaluation.js'

const FILES = createFileAccess({ 'id.tftpl': '%{ for n in names }${n}-%{ endfor }${id}' })

/** Evaluates `text`, in which the variable `unknown` is unknown. */
function evaluate(text: string) {
  const scope: AbstractScope = {
    getAbstractVariable: (name) =>
      name === 'unknown' ? createUnknownValue(createUnknownValueError(name)) : undefined,
    getVariable: () => undefined,
    getFunction: getAbstractFunction,
    files: FILES,
    limiter: new StepLimiter()
  }
  return forceAbstractValue(evaluateAbstract(parseExpression({ path: '/test.tf', text }), scope))
}

const formatCandidates = (text: string) =>
  getStringCandidates(evaluate(text)).join(' | ').replaceAll(UNKNOWN_SEGMENT, '?')

describe('evaluateAbstract', () => {
  test.each([
    ['"a/${unknown}/b"', 'a/?/b'],
    ['unknown ? "a" : "b"', 'a | b'],
    ['{ a = "x", b = unknown }.a', 'x'],
    ['{ a = "x", b = "y" }[unknown]', 'x | y'],
    ['merge({ a = "x" }, { a = "y", b = unknown }).a', 'y'],
    ['merge([{ a = "x" }, { a = "y" }]...).a', 'y'],
    ['concat([unknown], ["x"])[0]', '? | x'],
    ['upper("a${unknown}")', 'A?'],
    ['sha1("a${unknown}")', '?'],
    ['can({ a = unknown }.b)', 'false'],
    ['try([{}.a], ["x"])[0]', 'x'],
    ['{ a = unknown } != null', 'true'],
    ['templatefile("id.tftpl", { names = ["a", "b"], id = unknown })', 'a-b-?']
  ])('evaluates %s to %s', (text, expectedCandidates) => {
    expect(formatCandidates(text)).toBe(expectedCandidates)
  })

  test.each(['{ a = 1 }.b', '"a${null}"', '[for x in 1 : x]', '"x" ? 1 : 2', 'missing', 'upper()'])(
    'reports %s as an error in the code',
    (text) => {
      expect(isCodeError(evaluate(text).unknownReason!)).toBe(true)
    }
  )

  const { string: stringExpression } = fc.letrec<Record<'string' | 'list' | 'object', string>>((tie) => {
    const options = { maxDepth: 3, depthIdentifier: 'expression' }
    const [string, list, object] = [tie('string'), tie('list'), tie('object')]
    const combine = (format: (...parts: string[]) => string, ...parts: fc.Arbitrary<string>[]) =>
      fc.tuple(...parts).map((texts) => format(...texts))
    return {
      string: fc.oneof(
        options,
        fc.constantFrom('"a"', '"b"', '""', 'unknown'),
        combine((a, b) => `"\${${a}}/\${${b}}"`, string, string),
        combine((a, b, c) => `(${a} == "a" ? ${b} : ${c})`, string, string, string),
        combine((a, b) => `try(${a}[${b}], "c")`, object, string),
        combine((a, b) => `lookup(${a}, ${b}, "c")`, object, string),
        combine((a, b) => `coalesce(${a}, ${b})`, string, string),
        combine((a) => `join("-", ${a})`, list),
        combine((a) => `element(${a}, 1)`, list),
        combine((a) => `format("%s.x", ${a})`, string)
      ),
      list: fc.oneof(
        options,
        fc.constantFrom('["a", "b"]', '[unknown]', '[]'),
        combine((a, b) => `[${a}, ${b}]`, string, string),
        combine((a, b) => `concat(${a}, ${b})`, list, list),
        combine((a, b) => `flatten([${a}, [${b}]])`, list, list),
        combine((a, b) => `[for x in ${a} : "\${x}!" if x != ${b}]`, list, string),
        combine((a) => `keys(${a})`, object),
        combine((a) => `values(${a})`, object)
      ),
      object: fc.oneof(
        options,
        fc.constantFrom('{ a = "v" }', '{ b = unknown }'),
        combine((a, b) => `{ (${a}) = ${b} }`, string, string),
        combine((a, b) => `merge(${a}, ${b})`, object, object),
        combine((a) => `{ for i, x in ${a} : x => "n\${i}" }`, list)
      )
    }
  })

  test('returns a candidate that matches the exact result for every value of an unknown variable', async () => {
    const property = fc.property(stringExpression, fc.constantFrom('a', 'b', ''), (text, value) => {
      let exactResult
      try {
        exactResult = evaluateText(text, { getVariable: () => value, getFunction: getAbstractFunction })
      } catch (error) {
        fc.pre(!(error instanceof Problem))
        throw error
      }
      const patterns = getStringCandidates(evaluate(text)).map((candidate) =>
        candidate.split(UNKNOWN_SEGMENT).map(RegExp.escape).join('.*')
      )
      expect(exactResult).toMatch(new RegExp(`^(?:${patterns.join('|')})$`))
    })
    await fc.assert(property, { seed: 1, numRuns: 1000 })
  })
})
