// Times the built CLI, action and library beside Terramate and Terragrunt. See docs/development/testing.md.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir, type } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { renderChart } from './bench/chart.js'
import { startCloudServer } from './bench/cloud.js'
import { JOB_GROUPS, type Job, type JobSize, MAIN_JOBS } from './bench/jobs.js'
import { runBenchmark } from './bench/measure.js'
import { type JobResult, formatProgress, listMissedGoals, renderGroup } from './bench/report.js'
import { writeRepository } from './bench/repository.js'
import { SHAPES } from './bench/shapes/index.js'
import { BenchmarkProject } from './bench/shapes/project.js'
import { type ProgramPaths, TARGET_NAMES, createTargets } from './bench/targets.js'
import { exitWithUsageError, parseChoice, parsePositiveInteger } from './flags.js'
import { createIsolatedEnv } from './isolated-env.js'

const USAGE = `Usage: npm run bench -- [FLAGS] [PATTERN...]

Runs the jobs whose names match a regular expression PATTERN, or all jobs. Prints Markdown tables to stdout,
and progress and missed goals to stderr. TERRAMATE and TERRAGRUNT are the paths of the peers, and ACTION_NODE
is the path of the Node that runs the action.

  --sizes N,N      Replace the sizes of each job
  --targets A,B    Run only some of: ${TARGET_NAMES.join(', ')}
  --runs N         The maximum number of samples of each target (default 5)
  --budget N       Take no further sample of a target after N seconds (default 2)
  --slow           Also run the peers that take a minute or more
  --seed N         The seed of the generated projects (default 1)
  --cache DIR      Keep the generated projects in DIR, and reuse them
  --dist DIR       The build to time (default dist)
  --verbose        Print the directory and the command of each target
  --update-docs    Replace the results and the chart in docs/reference/performance.md
  --list           Print the jobs and their sizes`

const DOCUMENT_FILE = 'docs/reference/performance.md'
const CHART_FILE = 'docs/reference/performance.svg'
const RESULTS_SECTION = /(?<=<!-- results:start -->\n\n)[^]*(?=\n<!-- results:end -->)/

const { values: flags, positionals: patterns } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string' },
    targets: { type: 'string', default: TARGET_NAMES.join(',') },
    runs: { type: 'string', default: '5' },
    budget: { type: 'string', default: '2' },
    slow: { type: 'boolean' },
    seed: { type: 'string', default: '1' },
    cache: { type: 'string' },
    dist: { type: 'string', default: 'dist' },
    verbose: { type: 'boolean' },
    'update-docs': { type: 'boolean' },
    list: { type: 'boolean' },
    help: { type: 'boolean' }
  }
})
if (flags.help) {
  console.log(USAGE)
  process.exit(0)
}

const seed = parsePositiveInteger('seed', flags.seed)
const maxSampleCount = parsePositiveInteger('runs', flags.runs)
const budgetSeconds = parsePositiveInteger('budget', flags.budget)
const requestedSizes = flags.sizes?.split(',').map((text) => parsePositiveInteger('sizes', text))
const targetNames = flags.targets.split(',').map((text) => parseChoice('targets', text, TARGET_NAMES))
const programs: ProgramPaths = {
  distDirectory: resolve(flags.dist),
  actionNode: process.env.ACTION_NODE || process.execPath,
  terramate: process.env.TERRAMATE,
  terragrunt: process.env.TERRAGRUNT
}

const isSelected = ({ name }: Job): boolean =>
  patterns.length === 0 || patterns.some((pattern) => new RegExp(pattern).test(name))
const listSizes = (job: Job): readonly JobSize[] =>
  requestedSizes?.map((size) => job.sizes.find((jobSize) => jobSize.size === size) ?? { size }) ?? job.sizes

const groups = JOB_GROUPS.map((group) => ({ ...group, jobs: group.jobs.filter(isSelected) })).filter(
  ({ jobs }) => jobs.length > 0
)
if (groups.length === 0)
  exitWithUsageError(`No job matches ${patterns.join(' or ')}. Use --list to print the jobs.`)
if (flags['update-docs'] && patterns.length > 0)
  exitWithUsageError('--update-docs replaces every table, so it cannot be combined with a job pattern.')
if (flags.list) {
  for (const job of groups.flatMap(({ jobs }) => jobs))
    console.log(
      `${job.name}: ${listSizes(job)
        .map(({ size }) => size)
        .join(', ')}`
    )
  process.exit(0)
}

using homeDirectory = mkdtempDisposableSync(join(tmpdir(), 'bench-'))
const isolatedEnv = createIsolatedEnv(homeDirectory.path)
const cacheDirectory = resolve(flags.cache ?? join(homeDirectory.path, 'projects'))
mkdirSync(cacheDirectory, { recursive: true })

function describeRun(): string {
  const getVersion = (program: string): string =>
    execFileSync(program, ['--version'], { cwd: homeDirectory.path, env: isolatedEnv, encoding: 'utf8' })
      .replace(/^.*version /, '')
      .trim()
  const versions = [
    `Node ${process.version} for the CLI and the library`,
    `Node ${getVersion(programs.actionNode)} for the action`,
    ...(programs.terramate ? [`Terramate ${getVersion(programs.terramate)}`] : []),
    ...(programs.terragrunt ? [`Terragrunt ${getVersion(programs.terragrunt)}`] : [])
  ]
  return `Measured on ${type()} with ${availableParallelism()} cores (${cpus()[0]?.model}): ${versions.join(', ')}. The seed is ${seed}. Each figure is from at most ${maxSampleCount} samples, with a budget of ${budgetSeconds} s.\n`
}

async function runJob(job: Job, jobSize: JobSize): Promise<JobResult> {
  const project = new BenchmarkProject(seed)
  SHAPES[job.shape](project, jobSize.size)
  using scratchDirectory = mkdtempDisposableSync(join(homeDirectory.path, 'job-'))
  using cloudServer = await startCloudServer(jobSize.size)
  const env = { ...isolatedEnv, TMC_API_URL: cloudServer.url, TMC_TOKEN: 'bench' }
  const repositories = new Map<string, string>()
  const getRepository = (suffix = ''): string => {
    const name = `${job.shape}-${jobSize.size}${suffix}`
    const directory = repositories.get(name) ?? writeRepository(project, name, cacheDirectory, env)
    repositories.set(name, directory)
    return directory
  }
  const names = targetNames.filter((name) => name !== 'peer' || flags.slow || !jobSize.isPeerSlow)
  const targets = createTargets(job, names, {
    programs,
    project,
    env,
    scratchDirectory: scratchDirectory.path,
    getRepository
  })
  if (flags.verbose)
    for (const [name, { cwd, command }] of targets) console.error(`${name} in ${cwd}: ${command.join(' ')}`)
  const measurements = await runBenchmark(targets, {
    env,
    scratchDirectory: scratchDirectory.path,
    maxSampleCount,
    budgetMs: budgetSeconds * 1000,
    timeoutMs: flags.slow ? 300_000 : 60_000
  })
  return { ...jobSize, job, measurements }
}

const sections = [describeRun()]
const allResults: JobResult[] = []
const missedGoals: string[] = []
for (const group of groups) {
  const results: JobResult[] = []
  for (const job of group.jobs) {
    for (const jobSize of listSizes(job)) {
      const result = await runJob(job, jobSize)
      console.error(formatProgress(result))
      results.push(result)
    }
  }
  allResults.push(...results)
  sections.push(renderGroup(group, results))
  missedGoals.push(...listMissedGoals(group, results))
}

const markdown = sections.join('\n')
process.stdout.write(markdown)
if (missedGoals.length > 0) console.error(`\nMissed goals:\n  ${missedGoals.join('\n  ')}`)
const hasFailure = allResults.some(({ measurements }) =>
  measurements
    .entries()
    .some(([name, { status }]) => status === 'failed' || (status === 'timed out' && name !== 'peer'))
)
if (hasFailure) {
  console.error('\nAt least one target failed or timed out. No file was updated.')
  process.exitCode = 1
} else if (flags['update-docs']) {
  writeFileSync(
    DOCUMENT_FILE,
    readFileSync(DOCUMENT_FILE, 'utf8').replace(RESULTS_SECTION, () => markdown)
  )
  writeFileSync(CHART_FILE, renderChart(MAIN_JOBS, allResults))
}
