import { memoize } from '../../common/cache.js'
import { truncateText } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import {
  type FsPath,
  type ProjectPath,
  ROOT,
  fromFsPath,
  getRelativeFsPath,
  toRepositoryPath
} from '../../fs/paths.js'
import type { Attribute } from '../../hcl/syntax/ast.js'
import type { Project, Stack } from '../../project/model.js'
import { computeRowKey } from './keys.js'
import { type Json, type RowFields, evaluateRowFields } from './row-fields.js'

const MAX_BATCH_NAME_LENGTH = 60

export interface StackRow {
  readonly key: string
  readonly name: string
  /** Relative to the workspace. */
  readonly dir: string
  readonly id: string | null
  readonly tags: readonly string[]
  readonly [field: string]: Json
}

export interface DeletedRow extends StackRow {
  /** The newest compared commit that contains the stack. */
  readonly sha: string
}

export interface BatchRow {
  readonly key: string
  readonly name: string
  readonly dirs: readonly string[]
  readonly [field: string]: Json
}

export type Row = StackRow | BatchRow

export interface Matrix<R extends Row = Row> {
  readonly include: readonly R[]
}

/** Boolean fields by name. A field of a row is true if its predicate holds for any stack of the row. */
export type RowFlags = Readonly<Record<string, (stack: Stack) => boolean>>

export interface RowOptions {
  /** The base of a row's `dir`. */
  readonly workspace: FsPath
  readonly rowFields: readonly Attribute[]
  /** Adds `input_hash` to the rows of single stacks. */
  readonly getInputHash?: ((stack: Stack) => string | null) | undefined
}

/** Returns a function that converts a project path to a row's `dir`, which is relative to `workspace`. */
export function createWorkspaceDirResolver(
  { tree }: Project,
  workspace: FsPath
): (path: ProjectPath) => string {
  const root = getRelativeFsPath(workspace, tree.fsRoot)
  if (root === '.') return (path) => path.slice(1) || '.'
  if (fromFsPath(workspace, tree.fsRoot)) return (path) => (path === ROOT ? root : root + path)
  return (path) => getRelativeFsPath(workspace, tree.toFsPath(path))
}

/** Builds the rows of one project's stacks. */
export class RowBuilder {
  private readonly resolveDir: (path: ProjectPath) => string
  private totalSize = 0

  constructor(
    private readonly project: Project,
    private readonly options: RowOptions,
    private readonly flags: RowFlags = {}
  ) {
    this.resolveDir = createWorkspaceDirResolver(project, options.workspace)
  }

  readonly getFields = memoize((stack: Stack): RowFields => {
    const { rowFields } = this.options
    const fields = evaluateRowFields(rowFields, this.project, stack)
    if (rowFields.length > 0) this.chargeSize(JSON.stringify(fields).length, stack)
    return fields
  })

  buildStackRow(stack: Stack): StackRow {
    const { name, path, id, tags } = stack
    const { getInputHash } = this.options
    this.chargeSize(
      tags.reduce((size, tag) => size + tag.length, name.length),
      stack
    )
    const row = {
      key: this.computeKey([stack]),
      name,
      dir: this.resolveDir(path),
      id,
      tags,
      ...this.buildExtraFields(stack, [stack])
    }
    return getInputHash ? { ...row, input_hash: getInputHash(stack) } : row
  }

  /** `stacks` start with `first`, and have equal `row-fields`. */
  buildBatchRow(first: Stack, stacks: readonly Stack[]): BatchRow {
    const name =
      truncateText(first.name, MAX_BATCH_NAME_LENGTH) +
      (stacks.length > 1 ? ` and ${stacks.length - 1} more` : '')
    return {
      key: this.computeKey(stacks),
      name,
      dirs: stacks.map(({ path }) => this.resolveDir(path)),
      ...this.buildExtraFields(first, stacks)
    }
  }

  /** An output is one string, which cannot be streamed as the stack JSON is, so its size has a limit. */
  private chargeSize(size: number, { declaredAt }: Stack): void {
    this.totalSize += size
    if (this.totalSize > LIMITS.rows.max) throw new LimitExceededError('The matrix', LIMITS.rows, declaredAt)
  }

  private buildExtraFields(first: Stack, stacks: readonly Stack[]): RowFields {
    const flags = Object.entries(this.flags).map(([name, predicate]): [string, boolean] => [
      name,
      stacks.some(predicate)
    ])
    return flags.length > 0
      ? { ...Object.fromEntries(flags), ...this.getFields(first) }
      : this.getFields(first)
  }

  /** Uses repository paths, so that two projects in one repository share no key. */
  private computeKey(stacks: readonly Stack[]): string {
    const prefix = this.project.repository?.prefix ?? ROOT
    return computeRowKey(stacks.map(({ path }) => toRepositoryPath(path, prefix)))
  }
}
