// Renders docs/reference/performance.svg.
import type { Job } from './jobs.js'
import { type JobResult, findMeasured, formatInteger } from './report.js'

const PANEL = { width: 200, height: 200, left: 56, gap: 34, top: 56 }
const SERIES = [
  { name: 'peer', label: 'Terramate', color: '#c2410c' },
  { name: 'ci', label: 'terramate-list in CI', color: '#1d4ed8' },
  { name: 'baseline', label: 'Node reading the files', color: '#6b7280' }
] as const
const TIME_TICKS = [
  [10, '10 ms'],
  [100, '100 ms'],
  [1000, '1 s'],
  [10_000, '10 s'],
  [100_000, '100 s']
] as const

const renderText = (x: number | string, y: number | string, content: string, attributes: string): string =>
  `<text x="${x}" y="${y}" ${attributes}>${content}</text>`

const computeY = (milliseconds: number): string =>
  (PANEL.top + PANEL.height * (1 - (Math.log10(milliseconds) - 1) / 4)).toFixed(1)

function renderPanel(title: string, results: readonly JobResult[], left: number): string[] {
  const sizes = results.map(({ size }) => size)
  const [minSize, maxSize] = [Math.min(...sizes), Math.max(...sizes)]
  const computeX = (size: number): string =>
    (left + (PANEL.width * Math.log(size / minSize)) / (Math.log(maxSize / minSize) || 1)).toFixed(1)
  const bottom = PANEL.top + PANEL.height
  const lines = SERIES.map(({ name, color }) => {
    const points = results.flatMap((result) => {
      const measurement = findMeasured(result, name)
      return measurement ? `${computeX(result.size)},${computeY(measurement.milliseconds)}` : []
    })
    return `<polyline points="${points.join(' ')}" fill="none" stroke="${color}" stroke-width="2"/>`
  })
  return [
    renderText(left, PANEL.top - 12, title, 'font-weight="bold"'),
    ...TIME_TICKS.map(([time]) => `<path d="M${left} ${computeY(time)}h${PANEL.width}" stroke="#e5e7eb"/>`),
    ...sizes.map((size) =>
      renderText(
        computeX(size),
        bottom + 16,
        formatInteger(size),
        `text-anchor="${size === maxSize ? 'end' : 'middle'}"`
      )
    ),
    renderText(left + PANEL.width / 2, bottom + 34, 'stacks', 'text-anchor="middle"'),
    ...lines
  ]
}

/** Plots time against size on logarithmic axes, with one panel for each of `jobs`. */
export function renderChart(jobs: readonly Job[], results: readonly JobResult[]): string {
  const computePanelLeft = (index: number): number => PANEL.left + index * (PANEL.width + PANEL.gap)
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${computePanelLeft(jobs.length)} ${PANEL.top + PANEL.height + 44}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...SERIES.map(({ label, color }, index) =>
      renderText(PANEL.left + index * 160, 18, `— ${label}`, `fill="${color}"`)
    ),
    ...TIME_TICKS.map(([time, label]) =>
      renderText(PANEL.left - 8, computeY(time), label, 'text-anchor="end" dy="4"')
    ),
    ...jobs.flatMap((job, index) =>
      renderPanel(
        job.name,
        results.filter((result) => result.job === job),
        computePanelLeft(index)
      )
    ),
    '</svg>\n'
  ].join('\n')
}
