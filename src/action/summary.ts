// Publishes an action's summary as the job summary, as a file and as a pull request comment.
import { appendFileSync } from 'node:fs'
import { OutputError } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { type FsPath, toForwardSlashes } from '../fs/paths.js'
import type { ReportOptions } from '../options/shared.js'
import { appendCompletely, writeFileAtomically } from '../output/files.js'
import {
  MAX_SUMMARY_BYTES,
  escapeText,
  renderDetails,
  renderWithinByteLimit
} from '../output/summary/markdown.js'
import { type Diagnostic, formatDiagnostic } from '../pipeline/diagnostics.js'

/** Returns Markdown of at most `maxBytes` bytes. */
export type SummaryRenderer = (maxBytes: number) => string | Promise<string>

export interface SummaryTarget {
  /** Keeps the comments of different actions in one job apart. */
  readonly actionName: string
  readonly options: ReportOptions
  readonly runContext: RunContext
  readonly warnings: readonly Diagnostic[]
  readonly getSummaryFile: () => FsPath
}

/** GitHub shows only ten warning annotations of a step, so the summary repeats the warnings. */
function renderWarnings(warnings: readonly Diagnostic[], maxBytes: number): string {
  if (warnings.length === 0) return ''
  const lines = renderWithinByteLimit(
    warnings,
    maxBytes,
    (warning) => `- ${escapeText(formatDiagnostic(warning))}`
  )
  const note =
    warnings.length > lines.length
      ? `\n\nOnly the first ${lines.length} are shown. The log has the rest.`
      : ''
  return `\n${renderDetails(`Warnings: ${warnings.length}`, lines.join('\n') + note)}\n`
}

/** A summary is not an output that later jobs depend on, so a failed write is a warning. */
function writeOrWarn<T>(runContext: RunContext, write: () => T): T | undefined {
  try {
    return write()
  } catch (error) {
    if (!(error instanceof OutputError)) throw error
    runContext.warn(`The summary is not saved. ${error.message}`)
    return undefined
  }
}

/** Returns the path of the summary file, or undefined if it cannot be written. */
export async function publishSummary(
  target: SummaryTarget,
  render: SummaryRenderer
): Promise<string | undefined> {
  const { actionName, options, runContext, warnings, getSummaryFile } = target
  const { GITHUB_STEP_SUMMARY: jobSummaryFile, GITHUB_WORKFLOW: workflow, GITHUB_JOB: job } = runContext.env
  const renderWithWarnings = async (maxBytes: number): Promise<string> => {
    const body = await render(Math.floor(maxBytes * 0.85))
    return body + renderWarnings(warnings, maxBytes / 10)
  }
  const markdown = await renderWithWarnings(MAX_SUMMARY_BYTES)
  if (jobSummaryFile && options.summary !== false)
    writeOrWarn(runContext, () =>
      appendCompletely(jobSummaryFile, () => appendFileSync(jobSummaryFile, markdown))
    )
  if (options.comment) {
    const { postPullRequestComment } = await import('../github/comments.js')
    const key = `${actionName}:${options.commentKey ?? `${workflow}/${job}`}`
    await postPullRequestComment(runContext, { token: options.token, key, render: renderWithWarnings })
  }
  return writeOrWarn(runContext, () => {
    const file = getSummaryFile()
    writeFileAtomically(file, [markdown])
    return toForwardSlashes(file)
  })
}
