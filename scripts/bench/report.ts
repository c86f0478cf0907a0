// Renders the results as the Markdown tables of docs/reference/performance.md, and checks the goals.
import type { Job, JobGroup, JobSize } from './jobs.js'
import type { Measurement } from './measure.js'
import type { TargetName } from './targets.js'

export interface JobResult extends JobSize {
  readonly job: Job
  readonly measurements: ReadonlyMap<TargetName, Measurement>
}

/** Applies to the jobs of the growth group, up to GROWTH_MEMORY_SIZE stacks. */
const MAX_GROWTH_MEGABYTES = 400
const GROWTH_MEMORY_SIZE = 5000
const CLI_TARGETS = ['cli', 'ci'] as const
const NO_VALUE = '–'
const OWN_TARGETS = ['cli', 'ci', 'action', 'library', 'baseline'] as const

export const formatInteger = (value: number): string => Math.round(value).toLocaleString('en-US')

const formatDuration = (milliseconds: number): string =>
  milliseconds < 999.5 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toPrecision(3)} s`

const formatRatio = (ratio: number): string => ratio.toFixed(ratio < 1 ? 2 : 1)

export function findMeasured(
  result: JobResult | undefined,
  name: TargetName
): Extract<Measurement, { status: 'measured' }> | undefined {
  const measurement = result?.measurements.get(name)
  return measurement?.status === 'measured' ? measurement : undefined
}

function formatMeasurement(measurement: Measurement | undefined): string {
  if (!measurement) return NO_VALUE
  if (measurement.status === 'failed') return 'failed'
  const duration = formatDuration(measurement.milliseconds)
  if (measurement.status === 'timed out') return `over ${duration}`
  return measurement.megabytes === undefined
    ? duration
    : `${duration}, ${formatInteger(measurement.megabytes)} MB`
}

/** Returns the peer's time divided by that of the target `name`. If the peer timed out, that is a lower bound. */
function computeSpeedup(result: JobResult, name: TargetName): number | undefined {
  const [peer, cli] = [result.measurements.get('peer'), findMeasured(result, name)]
  return peer && peer.status !== 'failed' && cli ? peer.milliseconds / cli.milliseconds : undefined
}

/** Returns the factors by which the size and the CLI's time grew from the job's first result. */
function computeGrowth(
  result: JobResult,
  results: readonly JobResult[]
): { size: number; time: number } | undefined {
  const firstResult = results.find(({ job }) => job === result.job)
  const [firstCli, cli] = [findMeasured(firstResult, 'cli'), findMeasured(result, 'cli')]
  if (!firstResult || firstResult === result || !firstCli || !cli) return undefined
  return { size: result.size / firstResult.size, time: cli.milliseconds / firstCli.milliseconds }
}

function formatSpeedup(result: JobResult, name: TargetName): string {
  const speedup = computeSpeedup(result, name)
  if (speedup === undefined) return NO_VALUE
  return findMeasured(result, 'peer') ? formatRatio(speedup) : `over ${formatRatio(speedup)}`
}

function formatGrowth(result: JobResult, results: readonly JobResult[]): string {
  const growth = computeGrowth(result, results)
  return growth ? `${formatRatio(growth.time)} for ${formatInteger(growth.size)} times the size` : NO_VALUE
}

/** Pads the columns as Prettier does. */
function renderTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = headings.map((heading, index) =>
    Math.max(3, heading.length, ...rows.map((row) => row[index]?.length ?? 0))
  )
  return [headings, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join(' | ')} |\n`)
    .join('')
}

export function renderGroup({ title, peerTitle }: JobGroup, results: readonly JobResult[]): string {
  const targetNames = peerTitle ? (['peer', ...OWN_TARGETS] as const) : OWN_TARGETS
  const ownHeadings = ['CLI', 'CLI in CI', 'Action', 'Library', 'Baseline']
  const headings = peerTitle
    ? [peerTitle, ...ownHeadings, 'Speedup', 'In CI']
    : [...ownHeadings, 'Time factor']
  const rows = results.map((result) => [
    result.job.name,
    formatInteger(result.size),
    ...targetNames.map((name) => formatMeasurement(result.measurements.get(name))),
    ...(peerTitle ? CLI_TARGETS.map((name) => formatSpeedup(result, name)) : [formatGrowth(result, results)])
  ])
  return `### ${title}\n\n${renderTable(['Job', 'Size', ...headings], rows)}`
}

/** Returns one line with every measurement of `result`, followed by the messages of its failures. */
export function formatProgress({ job, size, measurements }: JobResult): string {
  const cells = Array.from(measurements, ([name, measurement]) => `${name} ${formatMeasurement(measurement)}`)
  const failures = [...measurements].flatMap(([name, measurement]) =>
    measurement.status === 'failed' ? `\n  ${name}: ${measurement.message}` : []
  )
  return `${job.name} (${formatInteger(size)}): ${cells.join('; ')}${failures.join('')}`
}

/** The goals are the speedup of each job, less memory than another program, and linear growth in bounded memory. */
export function listMissedGoals({ peerTitle }: JobGroup, results: readonly JobResult[]): string[] {
  return results.flatMap((result) => {
    const { job, size, goal = 0 } = result
    const messages: string[] = []
    for (const name of CLI_TARGETS) {
      const speedup = computeSpeedup(result, name) ?? Infinity
      if (speedup < goal)
        messages.push(`speedup of ${name} ${formatRatio(speedup)}, expected ${formatRatio(goal)}`)
    }
    const growth = peerTitle ? undefined : computeGrowth(result, results)
    if (growth && growth.time > growth.size) messages.push(`time factor ${formatGrowth(result, results)}`)

    let maxMegabytes =
      job.peer?.program === 'terramate-list' ? undefined : findMeasured(result, 'peer')?.megabytes
    if (!peerTitle && size <= GROWTH_MEMORY_SIZE) maxMegabytes = MAX_GROWTH_MEGABYTES
    const megabytes = findMeasured(result, 'cli')?.megabytes ?? 0
    if (maxMegabytes !== undefined && megabytes > maxMegabytes)
      messages.push(`${formatInteger(megabytes)} MB, expected at most ${formatInteger(maxMegabytes)} MB`)
    return messages.map((message) => `${job.name} (${formatInteger(size)}): ${message}`)
  })
}
