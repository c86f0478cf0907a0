import { resolve } from 'node:path'
import { quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { formatCount } from '../common/text.js'
import { fromFsPath } from '../fs/paths.js'
import { type ProjectGraph, loadProjectGraph } from '../graph/index.js'
import { splitIntoWaves } from '../graph/waves.js'
import type { PlansSettings } from '../options/plans.js'
import { type Matrices, buildMatrices } from '../output/matrix/matrices.js'
import { type Matrix, type RowFlags, createWorkspaceDirResolver } from '../output/matrix/rows.js'
import { renderPlanSummary } from '../output/summary/plans.js'
import { formatStackList } from '../output/text.js'
import {
  type PlanAnalysis,
  type PlanTarget,
  type StackPlan,
  analyzeStackPlans,
  assertProducersPrecede,
  toPlanStatus,
  warnAboutOmissions
} from '../plans/analyze.js'
import { type ParsedDeletedRow, parseDeletedRows } from '../plans/deleted-rows.js'
import { createFailuresError } from '../plans/failures.js'
import { PlanFiles } from '../plans/plan-files.js'
import { hasDestructiveChanges } from '../plans/plan-summary.js'
import { type StackListEntry, readStackList, resolveListedStacks } from '../plans/stack-list.js'
import type { Stack } from '../project/model.js'
import { createPhaseLogger } from './phases.js'
import { openProjectAt } from './open-project.js'
import type { ProjectLocation } from './project-location.js'

export interface PlansResult extends Matrices {
  /** The input array, each stack as a line of JSON with `status.plan`. */
  readonly stacks: Iterable<string>
  /** The number of stacks that need an apply. */
  readonly count: number
  readonly hasDestroy: boolean
  readonly hasDrift: boolean
  readonly drifted: Matrix
  /** With `settings.deleted`, the rows whose destroy plan changes anything. */
  readonly deleted: { readonly include: readonly ParsedDeletedRow[] } | undefined
  /** Returns a line for each stack that needs an apply. */
  formatText(): string
}

export interface PlansReport {
  /** Returns Markdown that covers the usable plans, even if others are not usable. */
  renderSummary(maxBytes: number, label?: string): string
  /** @throws PlanError that names every stack whose plan is missing or invalid. */
  getResult(): PlansResult
}

interface PlansRun {
  readonly location: ProjectLocation
  readonly settings: PlansSettings
  readonly runContext: RunContext
  readonly graph: ProjectGraph
  readonly entriesByStack: ReadonlyMap<Stack, readonly StackListEntry[]>
  readonly deletedRows: readonly ParsedDeletedRow[] | undefined
}

function listTargets({
  location,
  settings,
  graph,
  entriesByStack,
  deletedRows = []
}: PlansRun): PlanTarget[] {
  const listedStacks = [...entriesByStack.keys()]
  const stacks = settings.runOrder ? graph.getRunOrder().sortStacks(listedStacks) : listedStacks
  const getDir = createWorkspaceDirResolver(graph.project, settings.workspace)
  return [
    ...stacks.map((stack) => ({
      path: stack.path,
      dir: getDir(stack.path),
      stack,
      reasons: entriesByStack.get(stack)?.[0]?.reasons ?? []
    })),
    ...deletedRows.map(({ dir }) => ({
      path: fromFsPath(location.root, resolve(settings.workspace, dir)) ?? dir,
      dir,
      stack: undefined,
      reasons: []
    }))
  ]
}

function* serializeStacks({ entriesByStack }: PlansRun, { plans }: PlanAnalysis): Generator<string> {
  for (const plan of plans) {
    if (!plan.stack) continue
    for (const entry of entriesByStack.get(plan.stack) ?? [])
      yield entry.serializeWithPlan(toPlanStatus(plan))
  }
}

function buildResult(run: PlansRun, analysis: PlanAnalysis): PlansResult {
  const { location, settings, runContext, graph, deletedRows } = run
  const { plans, failures } = analysis
  if (failures.length > 0) {
    const total = formatCount(plans.length + failures.length, 'stack')
    throw createFailuresError(
      `No usable plan in ${quote(settings.plansDirectory)} for ${failures.length} of ${total}.`,
      failures
    )
  }
  const filterStacks = (predicate: (plan: StackPlan) => boolean): Stack[] =>
    plans.filter(predicate).flatMap(({ stack }) => stack ?? [])
  const stacksToApply = filterStacks(({ needsApply }) => needsApply)
  const driftedStacks = filterStacks(({ counts }) => counts.drift > 0)
  const staleStacks = new Set(filterStacks(({ staleFrom }) => staleFrom !== undefined))
  const destructiveStacks = new Set(filterStacks(({ counts }) => hasDestructiveChanges(counts)))
  const flags: RowFlags = {
    destroy: (stack) => destructiveStacks.has(stack),
    stale: (stack) => staleStacks.has(stack)
  }
  if (settings.maxWaves !== undefined && staleStacks.size > 0) {
    assertProducersPrecede(
      analysis,
      splitIntoWaves(graph.getRunOrder(), stacksToApply).waves,
      graph.dependencies
    )
  }
  const dirsToDestroy = new Set(
    plans.filter(({ stack, needsApply }) => !stack && needsApply).map(({ dir }) => dir)
  )
  return {
    ...buildMatrices(graph, stacksToApply, settings, runContext.warn, flags),
    stacks: { [Symbol.iterator]: () => serializeStacks(run, analysis) },
    count: stacksToApply.length,
    hasDestroy: plans.some(({ counts }) => hasDestructiveChanges(counts)),
    hasDrift: driftedStacks.length > 0,
    drifted: buildMatrices(
      graph,
      driftedStacks,
      { ...settings, runOrder: false, maxWaves: undefined },
      runContext.warn,
      flags
    ).matrix,
    deleted: deletedRows && { include: deletedRows.filter(({ dir }) => dirsToDestroy.has(dir)) },
    // A stack that has a plan was generated in its plan job, even if this checkout lacks it.
    formatText: () =>
      formatStackList(
        stacksToApply.map((stack) => ({ ...stack, existsOnDisk: true })),
        location.workingDirectory
      )
  }
}

export async function runPlans(
  location: ProjectLocation,
  settings: PlansSettings,
  runContext: RunContext
): Promise<PlansReport> {
  const logPhase = createPhaseLogger(runContext)
  const entries = readStackList(settings.file)
  const deletedRows = settings.deleted === undefined ? undefined : parseDeletedRows(settings.deleted)
  const project = await (await openProjectAt(location, runContext, { discover: settings.discover })).load()
  const graph = await loadProjectGraph(project, runContext)
  const run: PlansRun = {
    location,
    settings,
    runContext,
    graph,
    entriesByStack: resolveListedStacks(entries, project),
    deletedRows
  }
  logPhase(`Loaded ${formatCount(project.stacks.length, 'stack')}, ${run.entriesByStack.size} of them listed`)

  const files = new PlanFiles(settings.plansDirectory, settings.planFile)
  const analysis = await analyzeStackPlans(listTargets(run), files, graph.dependencies, runContext)
  warnAboutOmissions(analysis, runContext.warn)
  logPhase(`Read ${formatCount(analysis.plans.length, 'plan')}`)
  return {
    renderSummary: (maxBytes, label) => renderPlanSummary(analysis, maxBytes, label),
    getResult: () => buildResult(run, analysis)
  }
}
