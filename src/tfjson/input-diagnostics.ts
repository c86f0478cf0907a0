// Identifies what a file contains instead of JSON, for the mistakes that workflows commonly make.
import { resolveLocation } from '../common/errors.js'
import type { JsonSyntaxError } from '../common/json-parser.js'
import { type DocumentContext, DocumentError } from './document-error.js'

// Long enough to identify a file, and short enough that no pattern scans hundreds of megabytes.
const SAMPLE_LENGTH = 4096

// The line index of a longer text could exhaust the heap.
const MAX_INDEXED_LENGTH = 16 * 1024 * 1024

const WRAPPER_LINE = /^(\[command\]|::(debug|set-output|error)\b)/m
const TEXT_PLAN = /(Terraform|OpenTofu) (used the selected providers|will perform the following)|No changes\./

// The only path segments that a message may contain. Deeper segments are keys of values, which can be secrets.
const SECTIONS = new Set(
  `variables planned_values resource_drift resource_changes deferred_changes output_changes prior_state
  configuration relevant_attributes checks action_invocations values provider_schemas`.split(/\s+/)
)

export const createLogStreamError = (context: DocumentContext): DocumentError =>
  new DocumentError(context, 'is the stream of log messages that `plan -json` or `apply -json` prints')

export function diagnoseEncoding(text: string, context: DocumentContext): DocumentError | undefined {
  if (text.startsWith('PK\x03\x04'))
    return new DocumentError(context, 'is a binary plan or another zip archive, not JSON')
  // A UTF-16 byte order mark is invalid UTF-8, and decodes to two replacement characters.
  if (/^(\ufffd\ufffd)?\0?[^\0]\0[^\0]\0/.test(text)) {
    const hint =
      "Save it as UTF-8. Windows PowerShell's `>` writes UTF-16: use `shell: bash` or `shell: pwsh`."
    return new DocumentError(context, 'is UTF-16 text', hint)
  }
  return undefined
}

export function diagnoseSyntaxError(
  text: string,
  error: JsonSyntaxError,
  context: DocumentContext
): DocumentError {
  if (!/\S/.test(text))
    return new DocumentError(context, 'is empty, so the command that wrote it probably failed')
  const isOutsideJson = error.kind === 'trailing' || error.path.length === 0 || !/^\s*\{/.test(text)
  return (
    diagnoseEncoding(text, context) ??
    (isOutsideJson ? diagnoseCommandOutput(text, error, context) : undefined) ??
    new DocumentError(context, describeSyntaxError(text, error))
  )
}

function diagnoseCommandOutput(
  text: string,
  { offset }: JsonSyntaxError,
  context: DocumentContext
): DocumentError | undefined {
  const head = text.slice(0, SAMPLE_LENGTH)
  if (WRAPPER_LINE.test(head) || WRAPPER_LINE.test(text.slice(offset, offset + SAMPLE_LENGTH))) {
    const hint =
      'Set `terraform_wrapper: false` on setup-terraform, or `tofu_wrapper: false` on setup-opentofu.'
    return new DocumentError(context, "has a wrapper script's lines around its JSON", hint)
  }
  if (/^\s*\{\s*"@level"/.test(head)) return createLogStreamError(context)
  if (head.startsWith('version https://git-lfs')) {
    return new DocumentError(context, 'is a Git LFS pointer', 'Check it out with `lfs: true`.')
  }
  if (/^\s*\{/.test(head)) return undefined
  if (/\{\s*"format_version"|^[^[][^]*\n[[{]/.test(head)) {
    const hint =
      'Redirect only the standard output of that command, without `2>&1` or the lines of a wrapper.'
    return new DocumentError(context, 'has other text before its JSON', hint)
  }
  return TEXT_PLAN.test(head) ? new DocumentError(context, 'is a plan as text, not JSON') : undefined
}

function formatPosition(text: string, offset: number): string {
  if (offset > MAX_INDEXED_LENGTH) return `character ${offset + 1}`
  const { line, column } = resolveLocation({
    source: { path: '', text: text.slice(0, offset) },
    start: offset
  })
  return `line ${line}, column ${column}`
}

function describeSyntaxError(text: string, { kind, offset, path }: JsonSyntaxError): string {
  const [section, index] = path
  const subscript = typeof index === 'number' ? `[${index}]` : ''
  const within = typeof section === 'string' && SECTIONS.has(section) ? `, within ${section}${subscript}` : ''
  const position = `at ${formatPosition(text, offset)}${within}`
  if (kind === 'duplicate') return `repeats a key ${position}`
  if (/^(\/[/*]|#)/.test(text.slice(offset, offset + 2))) return `has a comment ${position}`
  if (/,\s*[\]}]$/.test(text.slice(Math.max(0, offset - SAMPLE_LENGTH), offset + 1)))
    return `has a trailing comma ${position}`
  if (kind === 'trailing') return `has more text after its JSON, such as a second document, ${position}`
  return offset < text.length ? `is not valid JSON ${position}` : `is truncated ${position}`
}
