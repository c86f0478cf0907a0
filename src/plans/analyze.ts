// Reads the plan of each stack, and determines which stacks need an apply and which plans are stale.
import { PlanError, type Warn, formatTruncatedList, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { formatCount } from '../common/text.js'
import type { ProjectPath } from '../fs/paths.js'
import type { StackDependencies } from '../graph/dependencies.js'
import { sortByPath } from '../graph/references.js'
import type { Stack } from '../project/model.js'
import { createCommittedPlanError, findCommittedPlans } from './committed-plans.js'
import { type PlanReadFailure, toPlanReadFailure } from './failures.js'
import { MissingPlanError, type PlanFiles, createPlanContext } from './plan-files.js'
import {
  type ChangeCounts,
  EMPTY_PLAN_SUMMARY,
  type PlanSummary,
  hasChangesToApply,
  summarizePlan
} from './plan-summary.js'
import type { ListedReason } from './stack-list.js'

/** A stack that must have a plan. */
export interface PlanTarget {
  readonly path: ProjectPath
  /** The `dir` of the stack's row. */
  readonly dir: string
  /** Undefined for a deleted stack, whose plan destroys it. */
  readonly stack: Stack | undefined
  /** Why the list action selected it. */
  readonly reasons: readonly ListedReason[]
}

export interface StackPlan extends PlanTarget, PlanSummary {
  readonly needsApply: boolean
  /** A stack whose changing outputs make this plan stale. */
  readonly staleFrom: Stack | undefined
  /** True for a stale stack without a plan. Its counts are zero. */
  readonly isMissing: boolean
}

export interface PlanAnalysis {
  /** In the order of the targets. */
  readonly plans: readonly StackPlan[]
  readonly failures: readonly PlanReadFailure[]
  readonly unlistedStaleStacks: readonly Stack[]
}

// More than a summary can show. The stacks share this budget, which keeps memory constant for any plan size.
const MAX_DESCRIBED_CHANGES = 10_000
const MIN_DESCRIBED_CHANGES_PER_STACK = 10

export async function analyzeStackPlans(
  targets: readonly PlanTarget[],
  files: PlanFiles,
  dependencies: StackDependencies,
  runContext: RunContext
): Promise<PlanAnalysis> {
  const maxChanges = Math.max(
    MIN_DESCRIBED_CHANGES_PER_STACK,
    Math.ceil(MAX_DESCRIBED_CHANGES / targets.length)
  )
  const committedNames = await findCommittedPlans(
    files,
    targets.map(({ dir }) => files.getName(dir)),
    runContext
  )
  const results = targets.map((target): { target: PlanTarget; summary?: PlanSummary; error?: unknown } => {
    const name = files.getName(target.dir)
    if (committedNames.has(name)) return { target, error: createCommittedPlanError(name) }
    try {
      return { target, summary: summarizePlan(files.readPlan(name), createPlanContext(name), maxChanges) }
    } catch (error) {
      return { target, error }
    }
  })

  const producers = results.flatMap(({ target, summary }) => (summary?.counts.outputs && target.stack) || [])
  const staleStacks =
    producers.length > 0
      ? dependencies.getDataGraph().findReachable(producers, 'next')
      : new Map<Stack, Stack>()

  const plans: StackPlan[] = []
  const failures: PlanReadFailure[] = []
  for (const { target, summary, error } of results) {
    const staleFrom = target.stack && staleStacks.get(target.stack)
    // A consumer may be impossible to plan before its producer is applied.
    const isMissing = staleFrom !== undefined && error instanceof MissingPlanError
    const usableSummary = isMissing ? EMPTY_PLAN_SUMMARY : summary
    if (!usableSummary) {
      failures.push(toPlanReadFailure(error, target.path))
      continue
    }
    const needsApply = hasChangesToApply(usableSummary.counts) || staleFrom !== undefined
    plans.push({ ...target, ...usableSummary, needsApply, staleFrom, isMissing })
  }
  const listedStacks = new Set(targets.map(({ stack }) => stack))
  return {
    plans,
    failures,
    unlistedStaleStacks: sortByPath(staleStacks.keys()).filter((stack) => !listedStacks.has(stack))
  }
}

/** Returns the value of `status.plan`. */
export const toPlanStatus = ({
  needsApply,
  counts,
  staleFrom
}: StackPlan): ChangeCounts & { needs_apply: boolean; stale: boolean } => ({
  needs_apply: needsApply,
  ...counts,
  stale: staleFrom !== undefined
})

const formatPaths = (stacks: readonly { readonly path: string }[]): string =>
  formatTruncatedList(stacks.map(({ path }) => quote(path)))

/** Warns about changes that the matrix omits although they may need an apply. */
export function warnAboutOmissions({ plans, unlistedStaleStacks }: PlanAnalysis, warn: Warn): void {
  if (unlistedStaleStacks.length > 0) {
    warn(
      `This apply changes outputs that reach ${formatCount(unlistedStaleStacks.length, 'stack')} outside the list, which will be ` +
        `stale: ${formatPaths(unlistedStaleStacks)}. To plan and apply them too, set dependency-filters: include-all-dependents on the list action.`
    )
  }
  const incompletePlans = plans.filter(({ isIncomplete }) => isIncomplete)
  if (incompletePlans.length > 0) {
    warn(
      `The plans of these stacks are incomplete ("complete": false), so changes may remain after the apply: ${formatPaths(incompletePlans)}. ` +
        'Plan without -target, or plan again after the deferred changes are applied.'
    )
  }
}

/**
 * Throws if a stale stack is not in a later wave than each stack that makes it stale. That happens when `before`
 * or `after` contradicts a data edge, or when data edges form a cycle.
 */
export function assertProducersPrecede(
  { plans, unlistedStaleStacks }: PlanAnalysis,
  waves: readonly (readonly Stack[])[],
  dependencies: StackDependencies
): void {
  const waveIndexes = new Map(waves.flatMap((wave, index) => wave.map((stack) => [stack, index] as const)))
  const unlistedStacks = new Set(unlistedStaleStacks)
  const changingStacks = new Set(
    plans.filter(({ counts, staleFrom }) => counts.outputs > 0 || staleFrom).map(({ stack }) => stack)
  )
  for (const { stack, staleFrom } of plans) {
    if (!stack || !staleFrom) continue
    const producers = new Set(dependencies.getProducers(stack))
    for (const producer of producers) {
      if (unlistedStacks.has(producer)) {
        for (const indirectProducer of dependencies.getProducers(producer)) producers.add(indirectProducer)
      }
      if (producer === stack || !changingStacks.has(producer)) continue
      if ((waveIndexes.get(producer) ?? -1) < (waveIndexes.get(stack) ?? 0)) continue
      throw new PlanError(
        `Stack ${quote(stack.path)} takes data from ${quote(producer.path)}, whose outputs this apply changes, but the run order ` +
          'does not apply it after that stack, so it would keep the old values. Remove the before or after entry, or the cycle of remote states, that causes this order.'
      )
    }
  }
}
