import { expect, test } from '@jest/globals'
import { createHclCase, checkEvaluation } from '../../scripts/fuzz/hcl-case.js'
import { RECORDED } from './evaluation.js'

test('evaluation of random and corrupted files gives a value or an error with a location', () => {
  const samples = RECORDED.map(([expression]) => expression)
  const outcomes = Array.from({ length: 4000 }, (_, seed) => checkEvaluation(createHclCase(seed, samples)))
  expect(new Set(outcomes)).toEqual(new Set(['value', 'error']))
})
