// The job summary and pull request comment of the plans action. It contains names and counts, and no value.
import { formatTruncatedList } from '../../common/errors.js'
import { formatCount } from '../../common/text.js'
import type { PlanAnalysis, StackPlan } from '../../plans/analyze.js'
import type { PlanReadFailure } from '../../plans/failures.js'
import { type ChangeSummary, hasDestructiveChanges } from '../../plans/plan-summary.js'
import { ACTION_REASONS, type ChangeKind, KINDS_BY_SEVERITY } from '../../plans/planned-changes.js'
import {
  MAX_TABLE_ROWS,
  escapeText,
  renderCode,
  renderDetails,
  renderTable,
  renderWithinByteLimit
} from './markdown.js'
import { renderReasons } from './reasons.js'

interface Section {
  /** The part of the remaining size that the section may use. */
  readonly share: number
  /** Returns undefined if the section has no content. `maxBytes` covers its items, not its heading and notes. */
  readonly render: (maxBytes: number) => string | undefined
}

/** Reserved for each section's heading, table head and notes, so that every section can state its total. */
const SECTION_OVERHEAD_BYTES = 400
/** A longer list is collapsed. */
const MAX_EXPANDED_ROWS = 30
const MAX_LISTED_ATTRIBUTES = 12
const MIN_BYTES_PER_STACK = 1500

const KIND_LABELS: Readonly<
  Record<ChangeKind, { readonly title: string; readonly formatTotal?: (count: number) => string }>
> = {
  delete: { title: 'Delete' },
  replace: { title: 'Replace' },
  forget: { title: 'Forget' },
  invoke: { title: 'Invoke' },
  update: { title: 'Update' },
  create: { title: 'Create' },
  import: { title: 'Import' },
  move: { title: 'Move' },
  outputs: { title: 'Output', formatTotal: (count) => formatCount(count, 'output change') },
  deferred: { title: 'Deferred', formatTotal: (count) => `${count} deferred` },
  drift: { title: 'Drift', formatTotal: (count) => `${count} drifted` }
}

const FILE_OUTPUT_HINT = `The ${renderCode('file')} output has the counts of every stack.`
const PLAN_FILES_HINT = 'The plan files have the rest.'

const isDestructive = (kind: ChangeKind): boolean => kind === 'delete' || kind === 'replace'

function countChanges(plans: readonly StackPlan[], kinds: readonly ChangeKind[]): number {
  let total = 0
  for (const { counts } of plans) for (const kind of kinds) total += counts[kind]
  return total
}

/** Returns text such as "**1 to delete**, 2 to create". */
function renderTotals(plans: readonly StackPlan[]): string {
  const totals = KINDS_BY_SEVERITY.flatMap((kind) => {
    const count = countChanges(plans, [kind])
    if (count === 0) return []
    const total = KIND_LABELS[kind].formatTotal?.(count) ?? `${count} to ${kind}`
    return isDestructive(kind) ? `**${total}**` : total
  })
  return totals.join(', ')
}

const renderOmissionNote = (shownCount: number, totalCount: number, hint: string): string =>
  shownCount < totalCount ? `\n\nShowing ${shownCount} of ${totalCount}. ${hint}` : ''

const renderAttributes = (names: readonly string[]): string =>
  formatTruncatedList(names.map(renderCode), MAX_LISTED_ATTRIBUTES)

/** `totalCount` can exceed the length of `items`. */
function renderBoundedTable<T>(
  head: readonly string[],
  items: readonly T[],
  renderRow: (item: T) => string[],
  { maxBytes, totalCount = items.length, hint }: { maxBytes: number; totalCount?: number; hint: string }
): string {
  const rows = renderWithinByteLimit(items.slice(0, MAX_TABLE_ROWS), maxBytes, renderRow)
  return renderTable(head, rows) + renderOmissionNote(rows.length, totalCount, hint)
}

function renderFailures(failures: readonly PlanReadFailure[], maxBytes: number): string | undefined {
  if (failures.length === 0) return undefined
  const hints = renderWithinByteLimit(
    [...new Set(failures.map(({ hint }) => hint))].filter(Boolean),
    maxBytes / 2,
    (hint) => `- ${escapeText(hint).replace(/&#96;(.+?)&#96;/g, '<code>$1</code>')}`
  )
  const table = renderBoundedTable(
    ['Stack', 'Error'],
    failures,
    ({ path = '', summary }) => [renderCode(path), escapeText(summary)],
    {
      maxBytes: maxBytes / 2,
      hint: 'The log names all of them.'
    }
  )
  return `### No usable plan: ${formatCount(failures.length, 'stack')}\n\n${table}\n\n${hints.join('\n')}`
}

function describeCause(
  { stack }: StackPlan,
  { isDeposed, reason, forcingAttributes }: ChangeSummary
): string {
  if (!stack) return 'the stack was deleted'
  if (isDeposed) return 'left by a failed replacement'
  if (forcingAttributes.length > 0) return `forced by ${renderAttributes(forcingAttributes)}`
  return ACTION_REASONS.get(reason) ?? ''
}

function renderDestructiveChanges(plans: readonly StackPlan[], maxBytes: number): string | undefined {
  if (plans.length === 0) return undefined
  const totalCount = countChanges(plans, ['delete', 'replace'])
  // Round-robin over the stacks, so that one stack with many deletions cannot use every row.
  const items = plans
    .flatMap((plan, planIndex) =>
      plan.changes
        .filter(({ kind }) => isDestructive(kind))
        .map((change, rank) => ({ plan, planIndex, change, rank }))
    )
    .sort((a, b) => a.rank - b.rank)
  const renderRow = ({ plan, change }: (typeof items)[number]): string[] => [
    renderCode(plan.path),
    KIND_LABELS[change.kind].title,
    renderCode(change.address),
    describeCause(plan, change)
  ]
  const shownCount = renderWithinByteLimit(items.slice(0, MAX_TABLE_ROWS), maxBytes, renderRow).length
  const rows = items
    .slice(0, shownCount)
    .sort((a, b) => a.planIndex - b.planIndex)
    .map(renderRow)
  const table =
    renderTable(['Stack', 'Action', 'Resource', 'Cause'], rows) +
    renderOmissionNote(shownCount, totalCount, PLAN_FILES_HINT)
  return `### ⚠️ Destructive changes: ${formatCount(totalCount, 'resource')} in ${formatCount(plans.length, 'stack')}\n\n${table}`
}

function describePlan(plan: StackPlan): string {
  const { staleFrom, isMissing, isIncomplete } = plan
  const staleNote =
    staleFrom &&
    `${isMissing ? 'No plan yet: to be planned' : 'Stale: to be planned again'} after ${renderCode(staleFrom.path)} is applied`
  return [renderTotals([plan]), staleNote, isIncomplete && 'Incomplete plan'].filter(Boolean).join('<br>')
}

const describeReasons = ({ stack, reasons }: StackPlan): string =>
  stack ? renderReasons(reasons) : 'The stack was deleted'

function renderOverview(plans: readonly StackPlan[], maxBytes: number): string | undefined {
  if (plans.length === 0) return undefined
  const columnCount = plans.some(({ stack, reasons }) => !stack || reasons.length > 0) ? 3 : 2
  const table = renderBoundedTable(
    ['Stack', 'Changes', 'Selected because'].slice(0, columnCount),
    plans,
    (plan) => [renderCode(plan.path), describePlan(plan), describeReasons(plan)].slice(0, columnCount),
    { maxBytes, hint: FILE_OUTPUT_HINT }
  )
  return `### Stacks\n\n${plans.length > MAX_EXPANDED_ROWS ? renderDetails(formatCount(plans.length, 'stack'), table) : table}`
}

function renderChange({
  kind,
  address,
  previousAddress,
  isDeposed,
  isRemoved,
  changedAttributes
}: ChangeSummary): string {
  const parts = [
    `- ${KIND_LABELS[kind].title}`,
    previousAddress && ` ${renderCode(previousAddress)} to`,
    address ? ` ${renderCode(address)}` : ' (no address)',
    isDeposed && ' (deposed)',
    isRemoved && ' (removed)',
    changedAttributes.length > 0 && `: ${renderAttributes(changedAttributes)}`
  ]
  return parts.filter(Boolean).join('')
}

function renderChanges(plans: readonly StackPlan[], maxBytes: number): string | undefined {
  if (plans.length === 0) return undefined
  const maxBytesPerStack = Math.min(
    maxBytes / 2,
    Math.max(MIN_BYTES_PER_STACK, maxBytes / plans.length - SECTION_OVERHEAD_BYTES)
  )
  const isExpanded = countChanges(plans, KINDS_BY_SEVERITY) <= MAX_EXPANDED_ROWS
  const blocks = renderWithinByteLimit(plans, maxBytes, (plan) => {
    const totalCount = countChanges([plan], KINDS_BY_SEVERITY)
    const lines = renderWithinByteLimit(plan.changes, maxBytesPerStack, renderChange)
    const list = lines.join('\n') + renderOmissionNote(lines.length, totalCount, PLAN_FILES_HINT)
    const title = `${renderCode(plan.path)}: ${formatCount(totalCount, 'change')}`
    return isExpanded ? `${title}\n\n${list}` : renderDetails(title, list)
  })
  const body = blocks.join('\n\n') + renderOmissionNote(blocks.length, plans.length, FILE_OUTPUT_HINT)
  return `### Changes\n\n${plans.length > MAX_EXPANDED_ROWS ? renderDetails(formatCount(plans.length, 'stack'), body) : body}`
}

function renderPathList(
  title: string,
  stacks: readonly { readonly path: string }[],
  maxBytes: number
): string | undefined {
  if (stacks.length === 0) return undefined
  const paths = renderWithinByteLimit(stacks.slice(0, MAX_TABLE_ROWS), maxBytes, ({ path }) =>
    renderCode(path)
  )
  const list = paths.join(', ') + renderOmissionNote(paths.length, stacks.length, '')
  return `### ${title}: ${formatCount(stacks.length, 'stack')}\n\n${stacks.length > MAX_EXPANDED_ROWS ? renderDetails('Show', list) : list}`
}

function renderHeader({ plans, failures }: PlanAnalysis, label: string | undefined): string {
  const applyCount = plans.filter(({ stack, needsApply }) => stack && needsApply).length
  const destroyCount = plans.filter(({ stack, needsApply }) => !stack && needsApply).length
  const stackCount = plans.filter(({ stack }) => stack).length + failures.length
  const title = [
    `## Plans${label ? ` (${escapeText(label)})` : ''}: ${applyCount} of ${formatCount(stackCount, 'stack')} to apply`,
    destroyCount > 0 && `${formatCount(destroyCount, 'deleted stack')} to destroy`
  ]
  const totals = renderTotals(plans)
  const isNonDestructive =
    failures.length === 0 && applyCount > 0 && !plans.some(({ counts }) => hasDestructiveChanges(counts))
  const paragraphs = [
    title.filter(Boolean).join(', '),
    failures.length > 0 &&
      `**The step failed: no usable plan for ${formatCount(failures.length, 'stack')}.** This summary covers only the others.`,
    [totals && `${totals}.`, isNonDestructive && 'No plan deletes or replaces a resource.']
      .filter(Boolean)
      .join(' ')
  ]
  return paragraphs.filter(Boolean).join('\n\n')
}

/**
 * Renders at most `maxBytes` of Markdown. The totals are always complete, and the sections lose detail from the
 * last to the first. `label` distinguishes several reports on one pull request.
 */
export function renderPlanSummary(analysis: PlanAnalysis, maxBytes: number, label?: string): string {
  const { plans, failures, unlistedStaleStacks } = analysis
  const destructivePlans = plans.filter(({ counts }) => hasDestructiveChanges(counts))
  const notablePlans = new Set([
    ...destructivePlans,
    ...plans.filter(({ needsApply }) => needsApply),
    ...plans.filter(({ counts, isIncomplete }) => counts.drift > 0 || isIncomplete)
  ])
  const sections: Section[] = [
    {
      share: failures.length > 0 ? 0.8 : 1,
      render: (bytes) => renderDestructiveChanges(destructivePlans, bytes)
    },
    { share: 0.5, render: (bytes) => renderFailures(failures, bytes) },
    { share: 0.7, render: (bytes) => renderOverview([...notablePlans], bytes) },
    {
      share: 0.2,
      render: (bytes) =>
        renderPathList('Stale after this apply, but not in the list', unlistedStaleStacks, bytes)
    },
    {
      share: 0.9,
      render: (bytes) =>
        renderChanges(
          [...notablePlans].filter(({ changes }) => changes.length > 0),
          bytes
        )
    },
    {
      share: 1,
      render: (bytes) =>
        renderPathList(
          'No changes',
          plans.filter((plan) => !notablePlans.has(plan)),
          bytes
        )
    }
  ]
  let markdown = renderHeader(analysis, label)
  for (const [index, { share, render }] of sections.entries()) {
    const remainingBytes =
      maxBytes - Buffer.byteLength(markdown) - (sections.length - index) * SECTION_OVERHEAD_BYTES
    const section = render(share * remainingBytes)
    if (section) markdown += `\n\n${section}`
  }
  return `${markdown}\n`
}
