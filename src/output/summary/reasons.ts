import type { ChangeReason } from '../../changes/reasons/model.js'
import { escapeText, renderCode } from './markdown.js'

const MAX_REASONS = 3

/** Shorter than the messages, which keep Terramate's wording. The other types are shown by their message. */
const REASON_LABELS: Partial<Record<string, string>> = {
  trigger: 'Triggered by',
  files: 'Own file',
  watch: 'Watches',
  module: 'Module file',
  read: 'Reads',
  terragrunt: 'Terragrunt uses',
  bundle: 'Bundle file'
}

/** A stack JSON of release 1 has no `file_count`. */
type StoredReason = Pick<ChangeReason, 'message' | 'file'> & {
  readonly type: string
  readonly file_count?: number
}

function renderReason({ message, type, file, file_count: fileCount = 1 }: StoredReason): string {
  const label = REASON_LABELS[type]
  if (!file || !label) return escapeText(message)
  return `${label} ${renderCode(file)}${fileCount > 1 ? ` and ${fileCount - 1} more` : ''}`
}

/** Renders the first distinct `reasons` for one table cell. */
export function renderReasons(reasons: readonly StoredReason[]): string {
  const lines = [...new Set(reasons.map(renderReason))]
  const omitted = lines.length > MAX_REASONS ? [`and ${lines.length - MAX_REASONS} more reasons`] : []
  return [...lines.slice(0, MAX_REASONS), ...omitted].join('<br>')
}
