// The rows of the list action's `deleted` output, as later steps read them.
import { isDeepStrictEqual } from 'node:util'
import { validateValue } from '../tfjson/decode.js'
import { parseJsonComparable } from '../tfjson/json.js'
import { defineList, defineRecord, stringValidator } from '../tfjson/validators.js'

export interface ParsedDeletedRow {
  readonly dir: string
  /** The newest compared commit that contains the stack. */
  readonly sha: string
}

export interface DeletedBatch {
  readonly key: string
  readonly dirs: string[]
}

const STACK_FIELDS = new Set(['key', 'name', 'dir', 'id', 'tags', 'input_hash'])

const matrixValidator = defineRecord<{ include: readonly ParsedDeletedRow[] }>(
  {
    include: defineList(
      defineRecord<ParsedDeletedRow>({ dir: stringValidator, sha: stringValidator }, 'dir', 'sha')
    )
  },
  'include'
)

/** Each row keeps its other fields. */
export function parseDeletedRows(json: string): readonly ParsedDeletedRow[] {
  const context = { displayName: 'The input deleted', hint: "Pass the list action's `deleted` output." }
  return validateValue(parseJsonComparable(Buffer.from(json), context), matrixValidator, context).include
}

/** Joins consecutive rows that have the same `sha` and row fields, so that the batches keep the order of `rows`. */
export function batchDeletedRows(rows: readonly ParsedDeletedRow[]): DeletedBatch[] {
  const groups: { fields: object; dirs: string[] }[] = []
  for (const row of rows) {
    const fields = Object.fromEntries(Object.entries(row).filter(([name]) => !STACK_FIELDS.has(name)))
    const lastGroup = groups.at(-1)
    if (lastGroup && isDeepStrictEqual(lastGroup.fields, fields)) lastGroup.dirs.push(row.dir)
    else groups.push({ fields, dirs: [row.dir] })
  }
  // A stack's key has no dot, so the artifacts of these batches cannot collide with those of other rows.
  return groups.map(({ fields, dirs }, index) => ({ key: `deleted.${index + 1}`, dirs, ...fields }))
}
