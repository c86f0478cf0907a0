import type { BaseCommit } from '../../changes/model.js'
import { Problem } from '../../common/errors.js'
import { formatCount } from '../../common/text.js'
import type { ProjectPath } from '../../fs/paths.js'
import type { RunOrder } from '../../graph/order.js'
import { sortByPath } from '../../graph/references.js'
import type { SelectionReason } from '../../graph/selection.js'
import { splitIntoWaves } from '../../graph/waves.js'
import type { Stack } from '../../project/model.js'
import type { StatusJson } from '../stack-json/schema.js'
import {
  MAX_TABLE_ROWS,
  escapeText,
  renderCode,
  renderDetails,
  renderTable,
  renderWithinByteLimit
} from './markdown.js'
import { renderOrderDiagram } from './order-diagram.js'
import { renderReasons } from './reasons.js'

export interface ListReport {
  readonly stacks: readonly Stack[]
  readonly projectStackCount: number
  readonly additions: ReadonlyMap<Stack, SelectionReason>
  readonly getStatus: (stack: Stack) => StatusJson | undefined
  /** The options that determined the selection. */
  readonly criteria: readonly string[]
  readonly base: BaseCommit | undefined
  readonly deletedStacks: readonly Stack[]
  /** The changed files that are not an input of any stack. */
  readonly unmatchedFiles: readonly ProjectPath[]
  /** Each unselected consumer, with a changed stack that it takes data from. */
  readonly consumers: ReadonlyMap<Stack, Stack> | Problem
  /** Undefined if the summary does not show the order. */
  readonly order: RunOrder | Problem | undefined
  /** Whether the options ask for an order. */
  readonly isOrdered: boolean
  readonly isReversed: boolean
}

type Column<Item> = readonly [title: string, renderCell: (item: Item) => string]

/** A longer table is collapsed. */
const MAX_EXPANDED_ROWS = 30

const IDENTITY_COLUMNS: readonly Column<Stack>[] = [
  ['Stack', ({ path, existsOnDisk }) => renderCode(path) + (existsOnDisk ? '' : ' (not generated)')],
  ['Name', ({ name, path }) => (path.endsWith(`/${name}`) ? '' : escapeText(name))],
  ['Tags', ({ tags }) => escapeText(tags.join(', '))]
]

function renderSelectionReason(stack: Stack, { getStatus, additions }: ListReport): string {
  const status = getStatus(stack)
  if (status?.change_reasons) return renderReasons(status.change_reasons)
  return escapeText(additions.get(stack)?.message ?? (status?.changed === false ? 'Unchanged' : ''))
}

function renderCloudStatus(status: StatusJson | undefined): string {
  if (!status?.cloud) return ''
  if (!('stack_status' in status.cloud)) return 'missing'
  const { stack_status, deployment_status, drift_status } = status.cloud
  return `${stack_status} (deployment ${deployment_status}, drift ${drift_status})`
}

/** Omits the columns that are empty in every row. `outputName` is the output that has all the items. */
function renderItemTable<Item>(
  items: readonly Item[],
  columns: readonly Column<Item>[],
  maxBytes: number,
  outputName?: string
): string {
  const rows = renderWithinByteLimit(items.slice(0, MAX_TABLE_ROWS), maxBytes, (item) =>
    columns.map(([, renderCell]) => renderCell(item))
  )
  const isColumnUsed = columns.map((_, index) => rows.some((row) => row[index] !== ''))
  const selectUsedCells = (cells: readonly string[]): string[] =>
    cells.filter((_, index) => isColumnUsed[index])
  const table = renderTable(selectUsedCells(columns.map(([title]) => title)), rows.map(selectUsedCells))
  const body = rows.length > MAX_EXPANDED_ROWS ? renderDetails(formatCount(rows.length, 'row'), table) : table
  if (rows.length === items.length) return body
  const hint = outputName ? ` The ${renderCode(outputName)} output has them all.` : ''
  return `${body}\n\nAbridged to the first ${rows.length} of ${items.length}.${hint}`
}

function renderSelectedStacks(report: ListReport, maxBytes: number): string {
  const { stacks, getStatus, order, isOrdered, isReversed } = report
  if (stacks.length === 0) return 'No stack is selected.'
  const waves =
    isOrdered && order && !(order instanceof Problem)
      ? splitIntoWaves(order, stacks, isReversed).waves
      : [stacks]
  const waveNumbers = new Map(waves.flatMap((wave, index) => wave.map((stack) => [stack, String(index + 1)])))
  const columns: Column<Stack>[] = [
    ['Wave', (stack) => (waves.length > 1 ? (waveNumbers.get(stack) ?? '') : '')],
    ...IDENTITY_COLUMNS,
    ['Why', (stack) => renderSelectionReason(stack, report)],
    ['Cloud', (stack) => renderCloudStatus(getStatus(stack))]
  ]
  // The changed stacks come first, so that an abridged table keeps them.
  const { changed = [], unchanged = [] } = Object.groupBy(waves.flat(), (stack) =>
    getStatus(stack)?.changed ? 'changed' : 'unchanged'
  )
  return renderItemTable([...changed, ...unchanged], columns, maxBytes, 'file')
}

function renderDeletedStacks({ deletedStacks }: ListReport, maxBytes: number): string[] {
  if (deletedStacks.length === 0) return []
  return [
    `### Deleted since the base: ${formatCount(deletedStacks.length, 'stack')}`,
    'Their infrastructure remains until it is destroyed, in this order.',
    renderItemTable(deletedStacks, IDENTITY_COLUMNS, maxBytes, 'deleted'),
    '### Selected'
  ]
}

function renderConsumers({ consumers }: ListReport, maxBytes: number): string[] {
  if (consumers instanceof Problem)
    return [`The consumers of the changed stacks are unknown. ${escapeText(consumers.message)}`]
  if (consumers.size === 0) return []
  const columns: Column<Stack>[] = [
    ['Stack', ({ path }) => renderCode(path)],
    ['Takes data from', (stack) => renderCode(consumers.get(stack)?.path ?? '')]
  ]
  return [
    `### Consumers that are not selected: ${consumers.size}`,
    'They take data from a changed stack, directly or through others. To select them, set `dependency-filters: include-all-dependents`.',
    renderItemTable(sortByPath(consumers.keys()), columns, maxBytes)
  ]
}

function renderUnmatchedFiles({ unmatchedFiles }: ListReport, maxBytes: number): string[] {
  if (unmatchedFiles.length === 0) return []
  return [
    `### Changed files that select no stack: ${unmatchedFiles.length}`,
    'If a stack depends on one of them, add the file to its `watch` list.',
    renderItemTable(unmatchedFiles, [['File', renderCode]], maxBytes)
  ]
}

function renderOrder({ order, stacks }: ListReport, maxBytes: number): string[] {
  const body =
    order instanceof Problem
      ? `It cannot be drawn. ${escapeText(order.message)}`
      : order && renderOrderDiagram(order, stacks)
  return body && Buffer.byteLength(body) <= maxBytes ? ['### Order', body] : []
}

/** Each section has a share of `maxBytes`. The rest is for the headings and the fixed sentences. */
export function renderListSummary(report: ListReport, maxBytes: number): string {
  const { stacks, projectStackCount, criteria, base } = report
  const commit = base?.sha ? `${renderCode(base.sha.slice(0, 12))}, ` : ''
  const renderedCriteria = renderWithinByteLimit(criteria, maxBytes * 0.05, renderCode)
  const sections = [
    `## Terramate stacks: ${stacks.length} of ${projectStackCount} selected`,
    renderedCriteria.length > 0 && `Selected by ${renderedCriteria.join(', ')}.`,
    base && `The base is ${commit}${escapeText(base.description)}.`,
    ...renderDeletedStacks(report, maxBytes * 0.2),
    renderSelectedStacks(report, maxBytes * 0.45),
    ...renderConsumers(report, maxBytes * 0.06),
    ...renderUnmatchedFiles(report, maxBytes * 0.06),
    ...renderOrder(report, maxBytes * 0.1)
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}
