// Collects the data of the list summary.
import { Problem } from '../common/errors.js'
import type { ProjectGraph } from '../graph/index.js'
import type { ListReport } from '../output/summary/list.js'
import { MAX_DIAGRAM_STACKS } from '../output/summary/order-diagram.js'
import type { Stack } from '../project/model.js'
import type { StackSelectionResult } from './list-result.js'
import type { StackSelection } from './select.js'

/** The graph is optional in a summary, so its error must not fail a run that does not otherwise need it. */
async function queryGraph<T>(
  { views, settings }: StackSelection,
  query: (graph: ProjectGraph) => T
): Promise<T | Problem> {
  const isGraphLoaded = settings.runOrder || settings.maxWaves !== undefined
  try {
    return query(await (isGraphLoaded ? views.loadGraph() : views.loadSilentGraph()))
  } catch (error) {
    if (error instanceof Problem) return error
    throw error
  }
}

/** Maps each unselected stack that takes data from a selected, changed stack to that stack. */
async function findUnselectedConsumers(selection: StackSelection): Promise<ListReport['consumers']> {
  const { stacks, changes, views } = selection
  const changedStacks = stacks.filter((stack) => changes?.reasons.has(stack))
  if (changedStacks.length === 0 || stacks.length === views.project.stacks.length) return new Map()
  const selected = new Set<Stack>(stacks)
  return queryGraph(selection, ({ dependencies }) => {
    const consumers = dependencies.getDataGraph().findReachable(changedStacks, 'next')
    return new Map(consumers.entries().filter(([consumer]) => !selected.has(consumer)))
  })
}

export async function createListReport(result: StackSelectionResult): Promise<ListReport> {
  const { selection } = result
  const { views, stacks, additions, settings, changes, deletedStacks } = selection
  const isOrdered = settings.runOrder || settings.maxWaves !== undefined
  const showsOrder = stacks.length > 1 && (isOrdered || stacks.length <= MAX_DIAGRAM_STACKS)
  return {
    stacks,
    projectStackCount: views.project.stacks.length,
    additions,
    getStatus: (stack) => result.getStatus(stack),
    criteria: settings.criteria,
    base: changes?.base,
    deletedStacks: deletedStacks.map(({ stack }) => stack),
    unmatchedFiles: changes?.listUnmatchedFiles() ?? [],
    consumers: await findUnselectedConsumers(selection),
    order: showsOrder ? await queryGraph(selection, (graph) => graph.getRunOrder()) : undefined,
    isOrdered,
    isReversed: settings.reverse ?? false
  }
}
