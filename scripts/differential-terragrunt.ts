// npm run differential:terragrunt -- [--seeds 20] [--from 1] [--dist DIR] [--keep]
// Compares this package with Terragrunt 1.1 on seeded random repositories. TERRAGRUNT is the path of Terragrunt,
// and `tofu` must be on PATH. The repository of a failed seed is kept; with --keep, every repository is.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { isDeepStrictEqual, parseArgs } from 'node:util'
import type * as Library from '../src/index.js'
import { type ComparisonEnvironment, compareWithTerragrunt } from './differential/terragrunt-compare.js'
import { generateTerragruntProject } from './differential/terragrunt-project.js'
import { exitWithUsageError, parsePositiveInteger } from './flags.js'
import { createIsolatedEnv } from './isolated-env.js'
import { SeededRandom } from './random.js'

const { values: flags } = parseArgs({
  options: {
    seeds: { type: 'string', default: '20' },
    from: { type: 'string', default: '1' },
    dist: { type: 'string', default: 'dist' },
    keep: { type: 'boolean', default: false }
  }
})

const seedCount = parsePositiveInteger('seeds', flags.seeds)
const firstSeed = parsePositiveInteger('from', flags.from)
const terragruntPath =
  process.env.TERRAGRUNT ?? exitWithUsageError('TERRAGRUNT is not set: expected the path of Terragrunt 1.1.')

const temporaryDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'differential-terragrunt-')))
const homeDirectory = join(temporaryDirectory, 'home')
mkdirSync(homeDirectory)
const environment: ComparisonEnvironment = {
  terragruntPath,
  library: createRequire(import.meta.url)(resolve(flags.dist, 'library/index.js')) as typeof Library,
  env: {
    ...createIsolatedEnv(homeDirectory),
    TG_TF_PATH: 'tofu',
    TG_NON_INTERACTIVE: 'true',
    TG_NO_COLOR: 'true',
    TG_EXPERIMENT: 'deep-merge'
  }
}

const comparisonCounts = new Map<string, number>()

/** Returns a description of each difference that `seed` reveals. */
async function listDifferences(seed: number, repository: string): Promise<string[]> {
  const project = generateTerragruntProject(new SeededRandom(seed))
  const differences: string[] = []
  for (const { kind, path, expected, actual } of await compareWithTerragrunt(
    project,
    repository,
    environment
  )) {
    comparisonCounts.set(kind, (comparisonCounts.get(kind) ?? 0) + 1)
    if (!isDeepStrictEqual(actual, expected))
      differences.push(
        `${kind} ${path}: expected ${JSON.stringify(expected)}, actual ${JSON.stringify(actual)}`
      )
  }
  return differences
}

let failedSeedCount = 0
for (let seed = firstSeed; seed < firstSeed + seedCount; seed++) {
  const repository = join(temporaryDirectory, String(seed))
  const differences = await listDifferences(seed, repository).catch((error: unknown) => [String(error)])
  for (const difference of differences) console.log(`Seed ${seed}: ${difference}`)
  if (differences.length > 0) failedSeedCount++
  else if (!flags.keep) rmSync(repository, { recursive: true })
}

for (const [kind, count] of comparisonCounts) console.log(`Comparisons of ${kind}: ${count}`)
console.log(`Seeds ${firstSeed} to ${firstSeed + seedCount - 1}: ${failedSeedCount} failed.`)
if (failedSeedCount > 0 || flags.keep) console.log(`The repositories are in ${temporaryDirectory}.`)
else rmSync(temporaryDirectory, { recursive: true })
if (failedSeedCount > 0) process.exitCode = 1
