// npm run differential -- [--seeds 200] [--from 1] [--scenario NAME] [--dist DIR] [--jobs N] [--keep]
// Compares our build with the Terramate binary at $TERRAMATE on seeded random projects. The repository of a failed
// seed is kept; with --keep, every repository is. The file system must be case-sensitive.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { ComparisonStats } from './differential/comparison-stats.js'
import { Programs } from './differential/programs.js'
import { SCENARIOS, type ScenarioName, getDefaultScenario } from './differential/scenarios.js'
import { SeedRun } from './differential/seed-run.js'
import { exitWithUsageError, parseChoice, parsePositiveInteger } from './flags.js'

/** A run of at least this many seeds must cover every kind of comparison. */
const MIN_SEEDS_FOR_COVERAGE = 100

const { values: flags } = parseArgs({
  options: {
    seeds: { type: 'string', default: '200' },
    from: { type: 'string', default: '1' },
    scenario: { type: 'string' },
    dist: { type: 'string', default: 'dist' },
    jobs: { type: 'string', default: String(availableParallelism()) },
    keep: { type: 'boolean', default: false }
  }
})

const seedCount = parsePositiveInteger('seeds', flags.seeds)
const firstSeed = parsePositiveInteger('from', flags.from)
const workerCount = parsePositiveInteger('jobs', flags.jobs)
const scenario =
  flags.scenario === undefined
    ? undefined
    : parseChoice('scenario', flags.scenario, Object.keys(SCENARIOS) as ScenarioName[])
const terramatePath =
  process.env.TERRAMATE || exitWithUsageError('TERRAMATE is not set: expected the path of Terramate 0.17.2.')

const temporaryDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'differential-')))
const homeDirectory = join(temporaryDirectory, 'home')
mkdirSync(homeDirectory)
const programs = new Programs(terramatePath, resolve(flags.dist), homeDirectory)
const stats = new ComparisonStats()
/** The workers share this iterator. */
const seeds = Array.from({ length: seedCount }, (_, index) => firstSeed + index).values()

async function runWorker(): Promise<void> {
  for (const seed of seeds) {
    const root = join(temporaryDirectory, String(seed))
    try {
      await SCENARIOS[scenario ?? getDefaultScenario(seed)](new SeedRun(seed, root, programs, stats))
    } catch (error) {
      stats.recordFailure(
        seed,
        undefined,
        error instanceof Error ? (error.stack ?? error.message) : String(error)
      )
    }
    if (!flags.keep && !stats.failedSeeds.has(seed)) rmSync(root, { recursive: true, force: true })
    if (seed % 100 === 0) console.error(`Finished seed ${seed}.`)
  }
}

await Promise.all(Array.from({ length: workerCount }, runWorker))

const { failedSeeds, uncoveredKinds } = stats
console.log(
  `${stats.renderTable()}\n\nSeeds ${firstSeed} to ${firstSeed + seedCount - 1}: ${failedSeeds.size} failed.`
)
if (failedSeeds.size > 0 || flags.keep) console.log(`The repositories are in ${temporaryDirectory}.`)
else rmSync(temporaryDirectory, { recursive: true })
const requiresCoverage = seedCount >= MIN_SEEDS_FOR_COVERAGE && scenario === undefined
if (uncoveredKinds.length > 0) console.log(`Kinds without an equal answer: ${uncoveredKinds.join(', ')}.`)
if (failedSeeds.size > 0 || (requiresCoverage ? uncoveredKinds.length > 0 : stats.isEmpty))
  process.exitCode = 1
