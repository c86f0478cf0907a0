// The stacks that a change removed, in destroy order, and the stacks that their removal affects.
import type { GitChangeSet } from '../changes/change-set.js'
import type { DeletedStack } from '../changes/deleted/model.js'
import { type PossibleRemovals, findPossibleRemovals } from '../changes/deleted/removal-check.js'
import { getOrInsertComputed } from '../common/cache.js'
import { isRecoverable } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import type { ProjectPath } from '../fs/paths.js'
import type { ProjectGraph } from '../graph/index.js'
import type { AnalysisContext } from '../inputs/model.js'
import type { BundleContribution, Project, Stack } from '../project/model.js'

export type { DeletedStack }

export interface Removals {
  /** The stacks that a bundle instance orphaned, with the contributions that they lost. */
  readonly orphans: ReadonlyMap<Stack, readonly BundleContribution[]>
  /** The stacks that take data from a deleted stack, with the paths of those producers. */
  readonly consumers: ReadonlyMap<Stack, readonly ProjectPath[]>
  /** Returns the deleted stacks that pass `filter`, in reverse run order. */
  listDeletedStacks(filter: (stack: Stack) => boolean): DeletedStack[]
}

const NO_REMOVALS: Removals = { orphans: new Map(), consumers: new Map(), listDeletedStacks: () => [] }

/** An invalid reference at the base must not block the change that repairs it. */
function listProducers({ dependencies }: ProjectGraph, stack: Stack): readonly Stack[] {
  try {
    return dependencies.getProducers(stack)
  } catch (error) {
    if (!isRecoverable(error)) throw error
    return []
  }
}

function findConsumers(
  project: Project,
  baseGraphs: readonly ProjectGraph[],
  deleted: readonly DeletedStack[]
): Map<Stack, ProjectPath[]> {
  const deletedStacks = new Set(deleted.map(({ stack }) => stack))
  const consumers = new Map<Stack, ProjectPath[]>()
  for (const graph of baseGraphs) {
    for (const baseStack of graph.project.stacks) {
      const stack = project.findStack(baseStack.path)
      if (!stack) continue
      for (const producer of listProducers(graph, baseStack))
        if (deletedStacks.has(producer)) getOrInsertComputed(consumers, stack, () => []).push(producer.path)
    }
  }
  return consumers
}

/** Returns those of `paths` that `graph` contains, dependents first. */
function sortForDestroy(
  graph: ProjectGraph,
  paths: ReadonlySet<ProjectPath>,
  runContext: RunContext
): ProjectPath[] {
  let stacks = graph.project.stacks.filter(({ path }) => paths.has(path))
  try {
    if (stacks.length > 1) stacks = graph.getRunOrder().sortStacks(stacks)
  } catch (error) {
    if (!isRecoverable(error)) throw error
    runContext.warn(
      `The deleted stacks are in reverse path order, because the base has no valid run order. ${error.message}`
    )
  }
  return stacks.map(({ path }) => path).reverse()
}

/** Inserts each path that only `olderOrder` has before its next successor in `order`. */
function mergeOrders(order: readonly ProjectPath[], olderOrder: readonly ProjectPath[]): ProjectPath[] {
  const knownPaths = new Set(order)
  const predecessorsByPath = new Map<ProjectPath, ProjectPath[]>()
  let pendingPaths: ProjectPath[] = []
  for (const path of olderOrder) {
    if (!knownPaths.has(path)) pendingPaths.push(path)
    else {
      predecessorsByPath.set(path, pendingPaths)
      pendingPaths = []
    }
  }
  return [...order.flatMap((path) => [...(predecessorsByPath.get(path) ?? []), path]), ...pendingPaths]
}

/** Loads a base project only if the changed files may have removed something from it. */
export async function findRemovals(analysis: AnalysisContext, changeSet: GitChangeSet): Promise<Removals> {
  const { project, runContext } = analysis
  const possibleRemovals: PossibleRemovals[] = []
  for (const snapshot of changeSet.snapshots)
    possibleRemovals.push(await findPossibleRemovals(project, changeSet, snapshot))
  if (possibleRemovals.every(({ changes }) => changes.length === 0)) return NO_REMOVALS

  const [{ findRemovedStacks }, { loadProjectGraph }] = await Promise.all([
    import('../changes/deleted/index.js'),
    import('../graph/index.js')
  ])
  const { deleted, orphans, baseAnalyses } = await findRemovedStacks(analysis, changeSet, possibleRemovals)
  const baseGraphs = await Promise.all(
    baseAnalyses.values().map((base) => loadProjectGraph(base.project, base.runContext, base))
  )
  return {
    orphans,
    consumers: findConsumers(project, baseGraphs, deleted),
    listDeletedStacks(filter) {
      const rows = deleted.filter(({ stack }) => filter(stack))
      const rowsByPath = new Map(rows.map((row) => [row.stack.path, row]))
      const paths = new Set(rowsByPath.keys())
      const order = baseGraphs
        .map((graph) => sortForDestroy(graph, paths, runContext))
        .reduce(mergeOrders, [])
      return order.flatMap((path) => rowsByPath.get(path) ?? [])
    }
  }
}
