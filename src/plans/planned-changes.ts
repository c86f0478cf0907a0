// Classifies a plan's changes, and names the attributes that they change.
import { isDeepStrictEqual } from 'node:util'
import { EMPTY_ARRAY } from '../common/arrays.js'
import { sortUnique } from '../common/sort.js'
import { type DocumentContext, DocumentError } from '../tfjson/document-error.js'
import * as tf from '../tfjson/index.js'
import { isJsonObject } from '../tfjson/values.js'

/** Ordered so that the changes which a reviewer must not miss come first. */
export const KINDS_BY_SEVERITY = [
  'delete',
  'replace',
  'forget',
  'invoke',
  'update',
  'create',
  'import',
  'move',
  'outputs',
  'deferred',
  'drift'
] as const

export type ChangeKind = (typeof KINDS_BY_SEVERITY)[number]

/** The allowlist of `action_reason` values, with their descriptions. Any other text is dropped. */
export const ACTION_REASONS: ReadonlyMap<tf.ActionReason | null | undefined, string> = new Map([
  ['replace_because_cannot_update', 'cannot be updated in place'],
  ['replace_because_tainted', 'tainted'],
  ['replace_by_request', 'requested with -replace'],
  ['replace_by_triggers', 'replace_triggered_by'],
  ['delete_because_no_resource_config', 'no longer in the configuration'],
  ['delete_because_wrong_repetition', 'count or for_each was added or removed'],
  ['delete_because_count_index', 'index beyond count'],
  ['delete_because_each_key', 'key no longer in for_each'],
  ['delete_because_no_module', 'its module was removed'],
  ['delete_because_no_move_target', 'moved to an address without configuration']
])

export interface PlannedChange {
  readonly kind: ChangeKind
  /** The address of a resource instance or an action, or the name of an output. */
  readonly address: string
  /** Set for a move. */
  readonly previousAddress?: string
  /** True for an old object that an earlier replacement failed to destroy. */
  readonly isDeposed?: boolean
  /** True for an output that is removed. */
  readonly isRemoved?: boolean
  readonly reason?: tf.ActionReason
  /** The source of the attribute names, which are computed only for the changes that are shown or compared. */
  readonly change?: tf.Change
}

const KINDS_BY_ACTIONS: readonly (readonly [(actions: tf.Actions) => boolean, readonly ChangeKind[]])[] = [
  [tf.isNoOp, []],
  [tf.isRead, []],
  [tf.isOpen, []],
  [tf.isCreate, ['create']],
  [tf.isUpdate, ['update']],
  [tf.isDelete, ['delete']],
  [tf.isReplace, ['replace']],
  [tf.isForget, ['forget']],
  [tf.isForgetAndCreate, ['create', 'forget']]
]

function getKinds(
  { actions }: tf.Change,
  formatPath: () => string,
  context: DocumentContext
): readonly ChangeKind[] {
  for (const [matches, kinds] of KINDS_BY_ACTIONS) if (matches(actions)) return kinds
  const names = actions
    .slice(0, 4)
    .map((action) => (/^[a-z][a-z_-]{0,31}$/i.test(action) ? `"${action}"` : '…'))
  throw new DocumentError(
    context,
    `has the unknown action [${names.join(', ')}] in ${formatPath()}`,
    'An unknown action may be destructive: upgrade terramate-list-action.'
  )
}

const isDifferent = (a: unknown, b: unknown): boolean => a !== b && !isDeepStrictEqual(a, b)

const getAttribute = (value: tf.JsonValue | undefined, name: string): tf.JsonValue =>
  tf.valueAt(value, [name]) ?? null

function listMarks(marks: tf.MarkTree | undefined, name: string): readonly tf.ValuePath[] {
  const attributeMarks = marks === true || getAttribute(marks, name)
  return attributeMarks ? tf.markedPaths(attributeMarks) : EMPTY_ARRAY
}

/** Returns the sorted top-level attributes that an update or a replacement changes. Deeper keys can be values. */
export function listChangedAttributes(change: tf.Change | undefined): string[] {
  if (!change || !(tf.isUpdate(change.actions) || tf.isReplace(change.actions))) return []
  const { before, after, after_unknown, before_sensitive, after_sensitive } = change
  const isChanged = (name: string): boolean =>
    isDifferent(getAttribute(before, name), getAttribute(after, name)) ||
    listMarks(after_unknown, name).length > 0 ||
    isDifferent(listMarks(before_sensitive, name), listMarks(after_sensitive, name))
  const names = new Set(
    [before, after, after_unknown].flatMap((value) => (isJsonObject(value) ? Object.keys(value) : []))
  )
  return sortUnique([...names.values().filter(isChanged), ...listForcingAttributes(change)])
}

/** Returns the sorted top-level attributes that force a replacement. */
export function listForcingAttributes(change: tf.Change | undefined): string[] {
  if (!change || !tf.isReplace(change.actions)) return []
  const names = (change.replace_paths ?? []).map(([name]) => name).filter((name) => typeof name === 'string')
  return sortUnique(names)
}

/** @throws DocumentError if `plan` is errored or has an unknown action. */
export function listPlannedChanges(plan: tf.PlannedChanges, context: DocumentContext): PlannedChange[] {
  if (plan.errored) {
    const hint =
      "An errored plan is incomplete: fix the error in the log of the stack's plan job, and plan again."
    throw new DocumentError(context, 'is an errored plan', hint)
  }
  const changes: PlannedChange[] = []
  for (const [index, resource] of (plan.resource_changes ?? []).entries()) {
    const { address, change, action_reason, previous_address, deposed } = resource
    const kinds = getKinds(change, () => `resource_changes[${index}].change.actions`, context)
    // Older releases list a data source that is no longer read as a delete.
    if (resource.mode === 'data') continue
    const reason = action_reason && ACTION_REASONS.has(action_reason) ? action_reason : undefined
    for (const kind of kinds) changes.push({ kind, address, isDeposed: Boolean(deposed), reason, change })
    if (tf.isImport(resource)) changes.push({ kind: 'import', address })
    if (tf.isMove(resource))
      changes.push({ kind: 'move', address, previousAddress: previous_address ?? undefined })
  }
  for (const [address, change] of Object.entries(plan.output_changes ?? {})) {
    const kinds = getKinds(change, () => 'output_changes', context)
    if (kinds.length > 0) changes.push({ kind: 'outputs', address, isRemoved: kinds.includes('delete') })
  }
  for (const [index, { address, change }] of (plan.resource_drift ?? []).entries()) {
    // A resource that only moved is listed here too, as a no-op.
    const kinds = getKinds(change, () => `resource_drift[${index}].change.actions`, context)
    if (kinds.length > 0) changes.push({ kind: 'drift', address, change })
  }
  for (const [index, { resource_change: resource }] of (plan.deferred_changes ?? []).entries()) {
    if (resource)
      getKinds(resource.change, () => `deferred_changes[${index}].resource_change.change.actions`, context)
    changes.push({ kind: 'deferred', address: resource?.address ?? '' })
  }
  for (const { address } of plan.action_invocations ?? [])
    changes.push({ kind: 'invoke', address: address ?? '' })
  return changes
}
