// Collects the errors of many plans, so that one run reports all of them.
import { PlanError } from '../common/errors.js'
import { LimitExceededError } from '../common/limits.js'
import { DocumentError } from '../tfjson/document-error.js'

export interface PlanReadFailure {
  /** The stack's project path, if it is known. */
  readonly path: string | undefined
  readonly summary: string
  readonly hint: string
}

/** Rethrows `error` unless it describes one invalid plan. */
export function toPlanReadFailure(error: unknown, path?: string): PlanReadFailure {
  if (error instanceof DocumentError) return { path, summary: error.summary, hint: error.hint }
  if (error instanceof LimitExceededError) return { path, summary: error.message, hint: '' }
  throw error
}

/** Names every failure. Each hint appears once, before its failures, because GitHub truncates a long annotation. */
export function createFailuresError(title: string, failures: readonly PlanReadFailure[]): PlanError {
  const lines = [title]
  for (const [hint, group] of Map.groupBy(failures, (failure) => failure.hint)) {
    if (hint) lines.push(hint)
    for (const { path, summary } of group)
      lines.push(path ? `- ${JSON.stringify(path)}: ${summary}` : `- ${summary}`)
  }
  return new PlanError(lines.join('\n'))
}
