// Runs the targets of one job, checks their answers, and measures wall time and peak memory.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { isDeepStrictEqual } from 'node:util'

export type Command = readonly [program: string, ...args: string[]]

export interface ExpectedOutput {
  /** Stack directories, in any order. */
  readonly expectedStacks: readonly string[]
  /** If not true, the order must equal that of the job's other targets. */
  readonly hasOwnOrder?: boolean
  readStacks(stdout: string): string[]
}

/** One program that runs one job. */
export interface BenchmarkTarget {
  readonly command: Command
  readonly cwd: string
  readonly env?: Readonly<Record<string, string>>
  /** Runs before each sample, and is not timed. */
  readonly prepare?: () => void
  /** Undefined for the baseline. */
  readonly expectedOutput?: ExpectedOutput
}

export interface BenchmarkEnvironment {
  readonly env: NodeJS.ProcessEnv
  readonly scratchDirectory: string
  readonly maxSampleCount: number
  /** A target gets no further sample once the sum of its samples reaches this. */
  readonly budgetMs: number
  readonly timeoutMs: number
}

export type Measurement =
  /** `megabytes` is undefined without GNU time. */
  | { readonly status: 'measured'; readonly milliseconds: number; readonly megabytes: number | undefined }
  | { readonly status: 'timed out'; readonly milliseconds: number }
  | { readonly status: 'failed'; readonly message: string }

type Failure = Exclude<Measurement, { status: 'measured' }>

interface Sample {
  readonly status: 'finished'
  readonly milliseconds: number
  readonly stdout: string
}

const hasGnuTime = spawnSync('time', ['-f', '%M', 'true']).status === 0

async function runTarget(
  target: BenchmarkTarget,
  environment: BenchmarkEnvironment
): Promise<Sample | Failure> {
  const [program, ...args] = target.command
  target.prepare?.()
  const startTime = performance.now()
  const child = spawn(program, args, {
    cwd: target.cwd,
    env: { ...environment.env, ...target.env },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true
  })
  // Kills the process group, because killing `time` would leave its child running.
  const timer = setTimeout(() => child.pid && process.kill(-child.pid, 'SIGKILL'), environment.timeoutMs)
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close')
  ]).finally(() => clearTimeout(timer))
  const milliseconds = performance.now() - startTime
  if (child.exitCode === 0) return { status: 'finished', milliseconds, stdout }
  if (milliseconds >= environment.timeoutMs)
    return { status: 'timed out', milliseconds: environment.timeoutMs }
  const exitStatus = child.exitCode ?? child.signalCode
  return { status: 'failed', message: `Exit status ${exitStatus}: ${(stdout + stderr).slice(-1000).trim()}` }
}

/** Returns a message unless `stacks` has exactly the elements of `expectedStacks`. */
function findSelectionError(
  stacks: readonly string[],
  expectedStacks: readonly string[]
): string | undefined {
  if (expectedStacks.length === 0) return 'The job expects no stack, so its answer cannot be checked.'
  if (isDeepStrictEqual(stacks.toSorted(), expectedStacks.toSorted())) return undefined
  const formatDifference = (left: readonly string[], right: readonly string[]): string =>
    JSON.stringify([...new Set(left).difference(new Set(right))].slice(0, 3))
  return `Expected ${expectedStacks.length} stacks, got ${stacks.length}. Missing: ${formatDifference(expectedStacks, stacks)}. Extra: ${formatDifference(stacks, expectedStacks)}.`
}

/** Returns a function that checks an answer against the expected stacks and against the order of earlier answers. */
function createOutputChecker(): (expectedOutput: ExpectedOutput, stdout: string) => string | undefined {
  const ordersBySelection = new Map<string, string>()
  return (expectedOutput, stdout) => {
    const stacks = expectedOutput.readStacks(stdout)
    const selectionError = findSelectionError(stacks, expectedOutput.expectedStacks)
    if (selectionError || expectedOutput.hasOwnOrder) return selectionError
    const [selection, order] = [stacks.toSorted().join('\n'), stacks.join('\n')]
    if (!ordersBySelection.has(selection)) ordersBySelection.set(selection, order)
    return ordersBySelection.get(selection) === order
      ? undefined
      : 'The order differs from that of an earlier target.'
  }
}

/**
 * Returns the median time and the peak memory of each target. Every sample is a new process, and the targets
 * alternate, so that a change in the machine's load affects all of them. The first sample also measures memory.
 */
export async function runBenchmark<Name>(
  targets: ReadonlyMap<Name, BenchmarkTarget>,
  environment: BenchmarkEnvironment
): Promise<Map<Name, Measurement>> {
  const memoryFile = join(environment.scratchDirectory, 'memory')
  const findOutputError = createOutputChecker()
  const failures = new Map<Name, Failure>()
  const samplesByName = new Map<Name, { durations: number[]; megabytes: number | undefined }>()

  for (let iteration = 0; iteration < environment.maxSampleCount; iteration++) {
    for (const [name, target] of targets) {
      const samples = samplesByName.get(name) ?? { durations: [], megabytes: undefined }
      const totalMs = samples.durations.reduce((sum, duration) => sum + duration, 0)
      if (failures.has(name) || totalMs >= environment.budgetMs) continue
      const measuresMemory = iteration === 0 && hasGnuTime
      const command: Command = measuresMemory
        ? ['time', '-f', '%M', '-o', memoryFile, ...target.command]
        : target.command
      const sample = await runTarget({ ...target, command }, environment)
      if (sample.status !== 'finished') {
        failures.set(name, sample)
        continue
      }
      const message = target.expectedOutput && findOutputError(target.expectedOutput, sample.stdout)
      if (message) failures.set(name, { status: 'failed', message })
      if (measuresMemory) samples.megabytes = Number(readFileSync(memoryFile, 'utf8')) / 1024
      samples.durations.push(sample.milliseconds)
      samplesByName.set(name, samples)
    }
  }

  const measurements = new Map<Name, Measurement>()
  for (const [name, { durations, megabytes }] of samplesByName)
    measurements.set(name, { status: 'measured', milliseconds: computeMedian(durations), megabytes })
  return new Map([...measurements, ...failures])
}

function computeMedian(values: readonly number[]): number {
  const sortedValues = values.toSorted((a, b) => a - b)
  const middle = (sortedValues.length - 1) / 2
  return ((sortedValues[Math.floor(middle)] ?? NaN) + (sortedValues[Math.ceil(middle)] ?? NaN)) / 2
}
