// Reduces a plan to counts and names. A `PlanSummary` contains no value of the plan.
import type { DocumentContext } from '../tfjson/document-error.js'
import type { PlannedChanges } from '../tfjson/index.js'
import {
  type ChangeKind,
  KINDS_BY_SEVERITY,
  type PlannedChange,
  listChangedAttributes,
  listForcingAttributes,
  listPlannedChanges
} from './planned-changes.js'

export type ChangeCounts = Readonly<Record<ChangeKind, number>>

export interface ChangeSummary extends Omit<PlannedChange, 'change'> {
  readonly changedAttributes: readonly string[]
  /** The subset of `changedAttributes` that forces a replacement. */
  readonly forcingAttributes: readonly string[]
}

export interface PlanSummary {
  readonly counts: ChangeCounts
  /** The most severe changes, in order of severity. */
  readonly changes: readonly ChangeSummary[]
  /** True if the plan has `complete: false`. */
  readonly isIncomplete: boolean
}

/** The keys are in the order of `status.plan`. */
const ZERO_COUNTS: ChangeCounts = {
  create: 0,
  update: 0,
  delete: 0,
  replace: 0,
  import: 0,
  move: 0,
  forget: 0,
  outputs: 0,
  drift: 0,
  deferred: 0,
  invoke: 0
}

export const EMPTY_PLAN_SUMMARY: PlanSummary = { counts: ZERO_COUNTS, changes: [], isIncomplete: false }

/** Counts every change of `plan`, and describes the `maxChanges` most severe ones. */
export function summarizePlan(
  plan: PlannedChanges,
  context: DocumentContext,
  maxChanges: number
): PlanSummary {
  const changesByKind = Map.groupBy(listPlannedChanges(plan, context), ({ kind }) => kind)
  const counts = { ...ZERO_COUNTS }
  for (const [kind, { length }] of changesByKind) counts[kind] = length
  const changes = KINDS_BY_SEVERITY.flatMap((kind) => changesByKind.get(kind) ?? [])
    .slice(0, maxChanges)
    .map(({ change, ...names }) => ({
      ...names,
      changedAttributes: listChangedAttributes(change),
      forcingAttributes: listForcingAttributes(change)
    }))
  return { counts, changes, isIncomplete: plan.complete === false }
}

export const hasDestructiveChanges = (counts: ChangeCounts): boolean => counts.delete + counts.replace > 0

export const hasChangesToApply = (counts: ChangeCounts): boolean =>
  KINDS_BY_SEVERITY.some((kind) => kind !== 'drift' && counts[kind] > 0)
