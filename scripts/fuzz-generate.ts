// Runs the partial evaluator on random and corrupted generate blocks and scripts.
// Usage: fuzz-generate [SECONDS [FIRST_SEED]]
import { checkGeneration, createGenerationCase } from './fuzz/generate-case.js'
import { runFuzzer } from './fuzz/hcl-runner.js'

await runFuzzer(createGenerationCase, checkGeneration)
