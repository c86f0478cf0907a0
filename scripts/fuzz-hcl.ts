// Runs the parser and the evaluator on random and corrupted HCL.
// Usage: fuzz-hcl [SECONDS [FIRST_SEED]]
import { readFileSync } from 'node:fs'
import { checkEvaluation, createHclCase } from './fuzz/hcl-case.js'
import { runFuzzer } from './fuzz/hcl-runner.js'

const samples = readFileSync('__tests__/hcl/data/answers.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => (JSON.parse(line) as [string])[0])

await runFuzzer((seed) => createHclCase(seed, samples), checkEvaluation)
