import { expect, test } from '@jest/globals'
import { checkGeneration, createGenerationCase } from '../../scripts/fuzz/generate-case.js'

test('random generate blocks give valid code or a located error, with and without shared results', async () => {
  const outcomes = new Set<string>()
  for (let seed = 0; seed < 100; seed++) outcomes.add(await checkGeneration(createGenerationCase(seed)))
  expect([...outcomes]).toEqual(expect.arrayContaining(['generated', 'failed', 'rejected']))
})
