import type { Environment } from '../common/run-context.js'
import { checkOptions } from '../options/definition.js'
import { PLANS_OPTIONS, type PlansOptions, resolvePlansSettings } from '../options/plans.js'
import type { Matrices } from '../output/matrix/matrices.js'
import type { Matrix, StackRow } from '../output/matrix/rows.js'
import { writeJsonArray } from '../output/stack-json/json-array.js'
import type { StackJson } from '../output/stack-json/schema.js'
import { MAX_SUMMARY_BYTES } from '../output/summary/markdown.js'
import { type Diagnostic, createLibraryContext } from './diagnostics.js'
import { findProjectLocation, resolveWorkspace } from './project-location.js'

export interface AnalyzePlansOptions extends Omit<PlansOptions, 'deleted'> {
  /** A JSON array of stacks, as `listStacks` writes it to `outputFile`. */
  readonly file: string
  /** The `deleted` result of `listStacks`: the stacks that must have a destroy plan. */
  readonly deleted?: Matrix<StackRow> | undefined
  /** The base directory of relative paths and of each row's `dir`. The default is the current directory. */
  readonly workspace?: string
  /** Replaces `process.env`. */
  readonly env?: Environment
}

/** `matrix` and `waves` contain the stacks that need an apply. */
export interface AnalyzePlansResult extends Matrices {
  /** Every stack of `file`, with `status.plan`. */
  readonly stacks: StackJson[]
  /** The number of stacks that need an apply. */
  readonly count: number
  readonly hasDestroy: boolean
  readonly hasDrift: boolean
  readonly drifted: Matrix
  /** With the option `deleted`, the rows whose destroy plan changes anything. */
  readonly deleted: Matrix<StackRow> | undefined
  /** The job summary, as Markdown. */
  readonly summary: string
  readonly warnings: readonly Diagnostic[]
}

/**
 * Returns the outputs of the plans action as values, and prints nothing.
 * @throws Problem for an invalid option, project or stack list, or for missing or invalid plans.
 */
export async function analyzePlans({
  workspace = '.',
  env = process.env,
  deleted,
  ...options
}: AnalyzePlansOptions): Promise<AnalyzePlansResult> {
  checkOptions<PlansOptions>(PLANS_OPTIONS, options)
  const { runContext, warnings } = createLibraryContext(env)
  const location = findProjectLocation(options, resolveWorkspace(workspace))
  const settings = resolvePlansSettings(
    { ...options, deleted: deleted && JSON.stringify(deleted) },
    location.workspace
  )
  const { runPlans } = await import('./plans.js')
  const report = await runPlans(location, settings, runContext)
  const result = report.getResult()
  if (settings.outputFile) writeJsonArray(settings.outputFile, result.stacks)
  const { matrix, waves, count, hasDestroy, hasDrift, drifted } = result
  return {
    stacks: Array.from(result.stacks, (line) => JSON.parse(line) as StackJson),
    matrix,
    waves,
    count,
    hasDestroy,
    hasDrift,
    drifted,
    deleted: result.deleted as Matrix<StackRow> | undefined,
    summary: report.renderSummary(MAX_SUMMARY_BYTES),
    warnings
  }
}
