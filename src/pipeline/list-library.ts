import type { Environment } from '../common/run-context.js'
import { checkOptions } from '../options/definition.js'
import { LIST_OPTIONS, type ListOptions } from '../options/list.js'
import { resolveListSettings } from '../options/list-settings.js'
import { REPORT_OPTIONS } from '../options/shared.js'
import type { Matrices } from '../output/matrix/matrices.js'
import type { DeletedRow, Matrix } from '../output/matrix/rows.js'
import { writeJsonArray } from '../output/stack-json/json-array.js'
import type { StackJson } from '../output/stack-json/schema.js'
import { type Diagnostic, createLibraryContext } from './diagnostics.js'
import { runList } from './list.js'
import { findProjectLocation, resolveWorkspace } from './project-location.js'

export interface ListStacksOptions extends ListOptions {
  /** The base of relative paths and of each row's `dir`. The default is the current directory. */
  readonly workspace?: string
  /** Replaces `process.env` for git, the workflow event and Terramate Cloud. */
  readonly env?: Environment
}

export interface ListResult extends Matrices {
  readonly stacks: StackJson[]
  /** Defined with change detection. */
  readonly deleted: Matrix<DeletedRow> | undefined
  /** Defined with change detection, unless every stack is new. */
  readonly baseSha: string | undefined
  readonly warnings: readonly Diagnostic[]
}

/**
 * Returns the outputs of the list action as values, and prints nothing.
 * @throws Problem for an error in the project, the options or the environment.
 */
export async function listStacks({
  workspace = '.',
  env = process.env,
  ...options
}: ListStacksOptions = {}): Promise<ListResult> {
  // The options are documented as the action's inputs, so `summary` is accepted although there is no job summary.
  checkOptions<ListOptions & { summary?: boolean }>(
    { ...LIST_OPTIONS, summary: REPORT_OPTIONS.summary },
    options
  )
  const { runContext, warnings } = createLibraryContext(env)
  const location = findProjectLocation(options, resolveWorkspace(workspace))
  const settings = resolveListSettings(
    { ...options, token: options.token ?? env.GITHUB_TOKEN },
    location.workspace
  )
  const result = await runList(location, settings, runContext)

  const matrices = await result.buildMatrices()
  const deleted = result.buildDeletedMatrix()
  const stacks = [...(await result.serializeStacks())]
  if (settings.outputFile) writeJsonArray(settings.outputFile, stacks)
  await result.writeTriggers()
  return { stacks, ...matrices, deleted, baseSha: result.selection.changes?.base?.sha, warnings }
}
