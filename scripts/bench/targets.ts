// Builds the command lines of a job: for the peer, the CLI, the action, the library and the baseline.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Inputs, Job, Peer, StackSelector } from './jobs.js'
import type { BenchmarkTarget, Command } from './measure.js'
import { writePlans } from './plans.js'
import { resetRepository } from './repository.js'
import type { BenchmarkProject } from './shapes/project.js'

export const TARGET_NAMES = ['peer', 'cli', 'ci', 'action', 'library', 'baseline'] as const

export type TargetName = (typeof TARGET_NAMES)[number]

export interface ProgramPaths {
  readonly distDirectory: string
  readonly actionNode: string
  readonly terramate: string | undefined
  readonly terragrunt: string | undefined
}

export interface JobContext {
  readonly programs: ProgramPaths
  readonly project: BenchmarkProject
  readonly env: NodeJS.ProcessEnv
  /** An empty directory for outputs and scripts. */
  readonly scratchDirectory: string
  /** Returns a repository of the project. Each `suffix` gives a separate copy. */
  getRepository(suffix?: string): string
}

interface ListedStack {
  readonly path: { readonly absolute: string }
  readonly status?: { readonly plan?: { readonly needs_apply: boolean } }
}

const splitLines = (text: string): string[] => text.split('\n').filter(Boolean)

const toCamelCase = (name: string): string =>
  name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())

const formatFlags = (inputs: Inputs): string[] =>
  Object.entries(inputs).map(([name, value]) => `--${name}=${value}`)

const listDirectories = (selectStacks: StackSelector, { project }: JobContext): string[] =>
  selectStacks(project).map(({ directory }) => directory)

function writeScript(name: string, code: string, { scratchDirectory }: JobContext): Command {
  const file = join(scratchDirectory, `${name}.cjs`)
  writeFileSync(file, code)
  return [process.execPath, file]
}

/** The CLI also writes the stack JSON, as the action does. */
const createCliCommand = (
  args: readonly string[],
  outputName: string,
  { programs, scratchDirectory }: JobContext
): Command => [
  process.execPath,
  join(programs.distDirectory, 'cli/index.js'),
  ...args,
  `--output-file=${join(scratchDirectory, outputName)}`
]

function createPeerTarget(job: Job, peer: Peer, context: JobContext): BenchmarkTarget | undefined {
  const expectedOutput = {
    expectedStacks: listDirectories(peer.listExpectedStacks ?? job.listExpectedStacks, context),
    hasOwnOrder: peer.hasOwnOrder,
    readStacks: splitLines
  }
  if (peer.program === 'terramate-list')
    return {
      command: createCliCommand(peer.args, 'peer.json', context),
      cwd: context.getRepository(),
      expectedOutput
    }
  const program = context.programs[peer.program]
  if (!program) return undefined
  const command: Command = [program, ...peer.args]
  if (peer.args[0] !== 'generate') return { command, cwd: context.getRepository(), expectedOutput }

  // `terramate generate` modifies the working tree, so it gets its own copy. Its report lists the modified stacks.
  const cwd = context.getRepository('-generated')
  return {
    command,
    cwd,
    prepare: () => resetRepository(cwd, context.env),
    expectedOutput: { ...expectedOutput, readStacks: (stdout) => stdout.match(/(?<=^- \/).*/gm) ?? [] }
  }
}

/** Returns the targets for the CLI, the action and the library. */
function createInterfaceTargets(
  job: Job,
  inputs: Inputs,
  context: JobContext
): Record<'cli' | 'action' | 'library', BenchmarkTarget> {
  const { programs, scratchDirectory } = context
  const cwd = context.getRepository()
  const expectedStacks = listDirectories(job.listExpectedStacks, context)

  const outputFile = join(scratchDirectory, 'action.json')
  const runnerFiles = {
    GITHUB_OUTPUT: join(scratchDirectory, 'output'),
    GITHUB_STEP_SUMMARY: join(scratchDirectory, 'summary')
  }
  const inputVariables = Object.entries({ ...inputs, 'output-file': outputFile }).map(
    ([name, value]): [string, string] => [`INPUT_${name.toUpperCase()}`, String(value)]
  )
  const readOutputFile = (): string[] =>
    (JSON.parse(readFileSync(outputFile, 'utf8')) as ListedStack[])
      .filter(({ status }) => status?.plan?.needs_apply ?? true)
      .map(({ path }) => path.absolute.slice(1))

  const options = Object.fromEntries(
    Object.entries(inputs).map(([name, value]) => [toCamelCase(name), value])
  )
  const libraryCode = `require(${JSON.stringify(join(programs.distDirectory, 'library/index.js'))})
    .${job.action ? 'analyzePlans' : 'listStacks'}(${JSON.stringify(options)})
    .then(({ stacks }) => process.stdout.write(stacks.map(({ path }) => path.absolute.slice(1) + '\\n').join('')))`

  return {
    cli: {
      command: createCliCommand([job.action ?? 'list', ...formatFlags(inputs)], 'cli.json', context),
      cwd,
      expectedOutput: {
        expectedStacks,
        // With `--max-waves`, the text is in the order of the waves.
        hasOwnOrder: 'max-waves' in inputs,
        // `plans` prints the counts after each directory.
        readStacks: (stdout) => splitLines(stdout.replace(/[ :].*$/gm, ''))
      }
    },
    action: {
      command: [programs.actionNode, join(programs.distDirectory, job.action ?? 'list', 'index.js')],
      cwd,
      env: { ...runnerFiles, RUNNER_TEMP: scratchDirectory, ...Object.fromEntries(inputVariables) },
      prepare: () => Object.values(runnerFiles).forEach((file) => writeFileSync(file, '')),
      expectedOutput: { expectedStacks, readStacks: readOutputFile }
    },
    library: {
      command: writeScript('library', libraryCode, context),
      cwd,
      expectedOutput: { expectedStacks, readStacks: splitLines }
    }
  }
}

/** Returns the inputs of the plans action, and a baseline that only calls `JSON.parse` on each plan. */
function preparePlansJob(job: Job, context: JobContext): { inputs: Inputs; baselineCode: string } {
  const [node, ...args] = createCliCommand([], 'listed.json', context)
  execFileSync(node, args, {
    cwd: context.getRepository(),
    env: context.env,
    stdio: ['ignore', 'ignore', 'inherit']
  })
  const plansDirectory = join(context.scratchDirectory, 'plans')
  const planFiles = writePlans(plansDirectory, listDirectories(job.listExpectedStacks, context))
  return {
    inputs: { file: join(context.scratchDirectory, 'listed.json'), 'plans-directory': plansDirectory },
    baselineCode: `for (const file of ${JSON.stringify(planFiles)}) JSON.parse(require('fs').readFileSync(file, 'utf8'))`
  }
}

/** Returns a script that walks the tree and reads the files whose names match `pattern`. */
const createBaselineCode = (pattern: RegExp): string => `const fs = require('fs'), queue = ['.']
  for (const directory of queue) for (const entry of fs.readdirSync(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) entry.name.startsWith('.') || queue.push(directory + '/' + entry.name)
    else if (${pattern}.test(entry.name)) fs.readFileSync(directory + '/' + entry.name, 'utf8')
  }`

export function createTargets(
  job: Job,
  names: readonly TargetName[],
  context: JobContext
): Map<TargetName, BenchmarkTarget> {
  const { inputs, baselineCode } = job.action
    ? preparePlansJob(job, context)
    : { inputs: job.inputs, baselineCode: createBaselineCode(job.baselineFiles) }
  const interfaceTargets = createInterfaceTargets(job, inputs, context)
  const targets = {
    peer: job.peer && names.includes('peer') ? createPeerTarget(job, job.peer, context) : undefined,
    ...interfaceTargets,
    // In CI, the CLI uses no code cache.
    ci: { ...interfaceTargets.cli, env: { CI: 'true' } },
    baseline: { command: writeScript('baseline', baselineCode, context), cwd: context.getRepository() }
  }
  return new Map(names.flatMap((name) => (targets[name] ? [[name, targets[name]]] : [])))
}
