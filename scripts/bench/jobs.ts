// What the benchmark times: for each job a project, the options, the peer and the expected stacks.
import { isDrifted } from './cloud.js'
import type { ShapeName } from './shapes/index.js'
import type { BenchmarkProject, BenchmarkStack } from './shapes/project.js'

/** The inputs of the action. */
export type Inputs = Readonly<Record<string, string | number | true>>

export type StackSelector = (project: BenchmarkProject) => BenchmarkStack[]

/** The command that a job is compared with. */
export interface Peer {
  readonly program: 'terramate' | 'terragrunt' | 'terramate-list'
  readonly args: readonly string[]
  /** Set if the peer selects other stacks than the job does. */
  readonly listExpectedStacks?: StackSelector
  /** True if the peer prints its stacks in another order than the job does. */
  readonly hasOwnOrder?: true
}

export interface JobSize {
  /** The number of stacks, unless the name of the job says otherwise. */
  readonly size: number
  /** The minimum of the peer's time divided by the CLI's, with and without its code cache. */
  readonly goal?: number
  /** True if the peer takes a minute or more, so that it runs only with `--slow`. */
  readonly isPeerSlow?: true
}

export interface Job {
  readonly name: string
  /** The default is `list`. */
  readonly action?: 'plans'
  readonly shape: ShapeName
  readonly sizes: readonly JobSize[]
  readonly inputs: Inputs
  readonly peer?: Peer
  readonly listExpectedStacks: StackSelector
  /** Matches the names of the files that the baseline reads. */
  readonly baselineFiles: RegExp
}

export interface JobGroup {
  readonly title: string
  /** The heading of the peer's column. A group without it shows the growth between sizes. */
  readonly peerTitle?: string
  readonly jobs: readonly Job[]
}

const CONFIGURATION_FILES = /\.tm\.(hcl|yml)$/
const CODE_FILES = /\.(hcl|tf)$/
const CHANGED_INPUTS = { changed: true, base: 'HEAD~1' } as const

const listAllStacks: StackSelector = (project) => project.listStacks()
const listChangedStacks: StackSelector = (project) => project.listChangedStacks({ isPeer: false })
const listChangedStacksForPeer: StackSelector = (project) => project.listChangedStacks({ isPeer: true })

const createTerramateList = (...flags: string[]): Peer => ({ program: 'terramate', args: ['list', ...flags] })

/** The default is 1,000 stacks with `terramate list` as the peer, and a goal of 2. */
const createListJob = (name: string, shape: ShapeName, overrides: Partial<Job> = {}): Job => ({
  name,
  shape,
  sizes: [{ size: 1000, goal: 2 }],
  inputs: {},
  peer: createTerramateList(),
  listExpectedStacks: listAllStacks,
  baselineFiles: CONFIGURATION_FILES,
  ...overrides
})

const createOrderJob = (name: string, shape: ShapeName, overrides: Partial<Job> = {}): Job =>
  createListJob(name, shape, {
    inputs: { 'run-order': true },
    peer: createTerramateList('--run-order'),
    baselineFiles: CODE_FILES,
    ...overrides
  })

const createChangeJob = (name: string, shape: ShapeName, overrides: Partial<Job> = {}): Job =>
  createListJob(name, shape, {
    inputs: CHANGED_INPUTS,
    peer: {
      ...createTerramateList('--changed', '-B', 'HEAD~1'),
      listExpectedStacks: listChangedStacksForPeer
    },
    listExpectedStacks: listChangedStacks,
    baselineFiles: CODE_FILES,
    ...overrides
  })

const withGoal = (goal: number, size = 1000): Partial<Job> => ({ sizes: [{ size, goal }] })
const withoutPeer = (...sizes: number[]): Partial<Job> => ({
  sizes: sizes.map((size) => ({ size })),
  peer: undefined
})

/** The chart shows these jobs. */
export const MAIN_JOBS: readonly Job[] = [
  createListJob('list', 'monorepo', {
    sizes: [
      { size: 20, goal: 2 },
      { size: 1000, goal: 4 },
      { size: 10_000, goal: 10 }
    ]
  }),
  createOrderJob('run order', 'monorepo', {
    sizes: [
      { size: 20, goal: 2 },
      { size: 1000, goal: 4 },
      { size: 10_000, goal: 80, isPeerSlow: true }
    ]
  }),
  createChangeJob('changed', 'monorepo', {
    sizes: [
      { size: 20, goal: 2 },
      { size: 1000, goal: 12 },
      { size: 10_000, goal: 30 }
    ]
  }),
  createChangeJob('changed, Terragrunt', 'terragrunt-stacks', {
    sizes: [
      { size: 20, goal: 2 },
      { size: 1000, goal: 25 },
      { size: 10_000, goal: 25, isPeerSlow: true }
    ]
  })
]

const SELECTION_JOBS: readonly Job[] = [
  createListJob('list, flat', 'flat'),
  createListJob('list, beside 24,000 other files', 'application-code'),
  createListJob('dependency filter', 'monorepo', {
    inputs: { tags: 'network', 'dependency-filters': 'include-all-dependents' },
    peer: createTerramateList('--tags=network', '--include-all-dependents'),
    listExpectedStacks: ({ stacks }) =>
      stacks.filter(({ tags, producerIndex }) => tags.includes('network') || producerIndex !== undefined),
    baselineFiles: CODE_FILES
  }),
  createListJob('Cloud filter', 'monorepo', {
    sizes: [
      { size: 20, goal: 2 },
      { size: 1000, goal: 2 }
    ],
    inputs: { status: 'unhealthy' },
    peer: createTerramateList('--status=unhealthy'),
    listExpectedStacks: ({ stacks }) => stacks.filter((_, index) => isDrifted(index))
  }),
  ...(['HCL', 'YAML'] as const).map((format) =>
    createListJob(`${format} bundle instances`, format === 'HCL' ? 'hcl-bundles' : 'yaml-bundles', {
      inputs: { tags: 'managed' },
      peer: createTerramateList('--tags=managed')
    })
  ),
  createOrderJob('run order, remote states', 'remote-states', withGoal(4)),
  createOrderJob('run order, 24 KB of .tf in each stack', 'large-files'),
  createOrderJob('run order, nested 25 deep', 'nested'),
  createOrderJob('run order, one hub', 'hub'),
  createOrderJob('run order, one chain', 'chain'),
  createOrderJob('run order, tag fan-out', 'tag-fan-out'),
  createOrderJob('run order, 40 generate blocks with stack_filter', 'stack-filters'),
  createOrderJob('run order, 40 generate blocks with condition', 'conditions'),
  createOrderJob('run order, a generated data file', 'generated-data')
]

const CHANGE_JOBS: readonly Job[] = [
  createChangeJob('changed, every stack', 'every-stack-edited'),
  createChangeJob('changed, 1% deleted', 'deleted-stacks'),
  createChangeJob('changed, nested 25 deep', 'nested'),
  createChangeJob('changed, 24 KB of .tf in each stack', 'large-files'),
  createChangeJob('changed, ten files in each stack', 'conventional-files'),
  createChangeJob('changed, policies in heredocs', 'heredocs'),
  createChangeJob('changed, code in .tf.json', 'json-code'),
  createChangeJob('changed, all code in five stacks', 'five-huge-files'),
  createChangeJob('changed, as many modules as stacks', 'many-modules'),
  createChangeJob('changed, module hashes a fileset of 3,000 files', 'hashed-fileset'),
  createChangeJob('changed, for_each over a fileset of 200 files', 'for-each-fileset'),
  createChangeJob('changed, watch from tm_fileset over 2,000 files', 'watched-fileset'),
  createChangeJob('changed, four layers of five module calls', 'module-layers', withGoal(1)),
  createChangeJob('changed, module calls in one stack', 'many-module-calls', withGoal(1, 10_000)),
  createChangeJob('changed, variable file of a script', 'script-reads'),
  createChangeJob('changed, eight scripts', 'scripts'),
  createChangeJob('changed, committed generated code', 'committed-code-module'),
  createChangeJob('changed, git-ignored generated code', 'ignored-code-module')
]

const GENERATION_JOBS: readonly Job[] = [
  createChangeJob('root global edited, committed code', 'committed-code-global', {
    ...withGoal(3),
    peer: { program: 'terramate', args: ['generate'], hasOwnOrder: true }
  }),
  createChangeJob('root global edited, git-ignored code', 'ignored-code-global', {
    ...withGoal(3),
    peer: { program: 'terramate', args: ['generate'], hasOwnOrder: true, listExpectedStacks: listAllStacks }
  })
]

const TERRAGRUNT_JOBS: readonly Job[] = [
  createOrderJob('discovered units, run order', 'terragrunt-units', {
    ...withGoal(5),
    inputs: { discover: 'terragrunt', 'run-order': true },
    peer: { program: 'terragrunt', args: ['find', '--dag'], hasOwnOrder: true }
  }),
  createChangeJob('discovered units, changed', 'terragrunt-units', {
    ...withGoal(6),
    inputs: { discover: 'terragrunt', ...CHANGED_INPUTS },
    peer: {
      program: 'terragrunt',
      args: ['find', '--filter', '[HEAD~1...HEAD]'],
      hasOwnOrder: true,
      listExpectedStacks: listChangedStacksForPeer
    }
  })
]

const FEATURE_JOBS: readonly Job[] = [
  createListJob('include-inputs', 'monorepo', {
    ...withGoal(1 / 1.5),
    inputs: { 'include-inputs': true },
    peer: {
      program: 'terramate-list',
      args: ['--changed', '--base=HEAD~1'],
      hasOwnOrder: true,
      listExpectedStacks: listChangedStacks
    },
    baselineFiles: CODE_FILES
  }),
  createListJob('row-fields', 'monorepo', {
    ...withoutPeer(1000),
    inputs: { 'row-fields': 'environment = global.environment' }
  }),
  createOrderJob('waves of batches', 'monorepo', {
    ...withoutPeer(1000),
    inputs: { 'max-waves': 10, 'max-jobs': 256 }
  }),
  createChangeJob('discovered root modules, changed', 'root-modules', {
    ...withoutPeer(1000),
    inputs: { discover: 'terraform', ...CHANGED_INPUTS }
  }),
  createListJob('plans of 1 MB', 'monorepo', { ...withoutPeer(1000), action: 'plans' })
]

const GROWTH_JOBS: readonly Job[] = [
  createListJob(
    'growth, 500 unused globals imported by each stack',
    'unused-imports',
    withoutPeer(500, 5000, 10_000)
  ),
  createListJob('growth, row field from a YAML map of 1,000 entries', 'global-map', {
    ...withoutPeer(500, 5000),
    inputs: { 'row-fields': 'account = global.account_id' }
  }),
  createChangeJob(
    'growth, a partly known path and 50 changed files for each stack',
    'partly-known-paths',
    withoutPeer(100, 1000)
  )
]

export const JOB_GROUPS: readonly JobGroup[] = [
  { title: 'Main jobs', peerTitle: '`terramate list`', jobs: MAIN_JOBS },
  { title: 'Selection and order', peerTitle: '`terramate list`', jobs: SELECTION_JOBS },
  { title: 'Change detection', peerTitle: '`terramate list`', jobs: CHANGE_JOBS },
  { title: 'Evaluated configuration', peerTitle: '`terramate generate`', jobs: GENERATION_JOBS },
  { title: 'Terragrunt without Terramate files', peerTitle: '`terragrunt find`', jobs: TERRAGRUNT_JOBS },
  { title: 'Other features', peerTitle: 'CLI with `--changed`', jobs: FEATURE_JOBS },
  { title: 'Growth', jobs: GROWTH_JOBS }
]
