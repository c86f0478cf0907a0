import type { Environment, RunContext } from './common/run-context.js'
import { resolveListSettings } from './options/settings.js'
import { LIST_OPTIONS, checkOptions } from './options/table.js'
import type { ListOptions } from './options/types.js'
import { writeJsonArray } from './output/stack-json/json-array.js'
import type { Matrices } from './output/matrix/matrices.js'
import type { Matrix, StackRow } from './output/matrix/rows.js'
import type { StackJson } from './output/stack-json/types.js'
import { runList } from './pipeline/list.js'
import { type Diagnostic, deduplicateWarnings } from './pipeline/diagnostics.js'
import { findProjectLocation } from './pipeline/project-location.js'

export { type SourceLocation, Problem } from './common/errors.js'
export type { ChangeReason } from './changes/model.js'
export type { CloudStatus } from './cloud/model.js'
export type { ListOptions } from './options/types.js'
export type { BatchRow, Matrix, Row, StackRow } from './output/matrix/rows.js'
export type * from './output/stack-json/types.js'
export { stacksSchema } from './output/stack-json/schema.js'
export type { Diagnostic } from './pipeline/diagnostics.js'
export * from './tfjson/index.js'

export interface ListStacksOptions extends ListOptions {
  /** Where relative paths, and the rows' `dir`, start. The current directory by default. */
  readonly workspace?: string
  /** In place of `process.env`: for git, the workflow's event and Terramate Cloud. */
  readonly env?: Environment
}

export interface ListResult extends Matrices {
  readonly stacks: StackJson[]
  /** With change detection. */
  readonly deleted: Matrix<StackRow> | undefined
  /** With change detection, unless everything is new. */
  readonly baseSha: string | undefined
  readonly warnings: readonly Diagnostic[]
}

/**
 * What the list action gives, as values. It prints nothing.
 * @throws Problem for a fault in the project, the options or the environment.
 */
export async function listStacks({
  workspace = '.',
  env = process.env,
  ...options
}: ListStacksOptions = {}): Promise<ListResult> {
  checkOptions<ListOptions>(LIST_OPTIONS, options)
  const warnings: Diagnostic[] = []
  const ignore = (): void => undefined
  const host: RunContext = {
    env,
    warn: deduplicateWarnings((warning) => warnings.push(warning)),
    info: ignore,
    mask: ignore
  }
  const site = findProjectLocation(options, workspace)
  const request = resolveListSettings(
    { ...options, token: options.token ?? env.GITHUB_TOKEN },
    site.workspace
  )
  const listing = await runList(site, request, host)

  const matrices = listing.matrices()
  const deleted = await listing.deleted()
  const stacks = [...(await listing.json())]
  if (request.outputFile) writeJsonArray(request.outputFile, stacks)
  return { stacks, ...matrices, deleted, baseSha: listing.base?.sha, warnings }
}
