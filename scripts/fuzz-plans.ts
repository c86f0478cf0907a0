// Fuzzes the decoders and the redactor. Usage, from the repository's root: fuzz-plans [SECONDS] [SEED]
import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import {
  READERS,
  SECRET,
  checkRedaction,
  corruptedDocument,
  countRejections,
  planWithSecrets
} from './fuzz/plan-case.js'

const [seconds = 60, firstSeed = 1] = process.argv.slice(2).map(Number)

const totals = { seed: firstSeed, corruptedCount: 0, acceptedCount: 0, redactedCount: 0, slowestMs: 0 }
const property = fc.property(corruptedDocument, planWithSecrets, (corruptedBytes, planBytes) => {
  const start = performance.now()
  if (countRejections(corruptedBytes) < READERS.length) totals.acceptedCount++
  assert.ok(!checkRedaction(planBytes).includes(SECRET), 'A secret survived redaction.')
  totals.corruptedCount++
  totals.redactedCount++
  totals.slowestMs = Math.max(totals.slowestMs, Math.ceil(performance.now() - start))
})
const deadline = Date.now() + seconds * 1000
for (let seed = firstSeed; Date.now() < deadline; seed++) await fc.assert(property, { seed, numRuns: 200 })
console.log(totals)
