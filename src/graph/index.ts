import { once } from '../common/cache.js'
import type { RunContext } from '../common/run-context.js'
import { createStateResolver } from '../inputs/analyzers/terraform-state.js'
import { createUnitDependencyResolver } from '../inputs/analyzers/terragrunt-dependencies.js'
import { createAnalysisContext } from '../inputs/context.js'
import type { AnalysisContext } from '../inputs/model.js'
import type { Project } from '../project/model.js'
import { StackDependencies } from './dependencies.js'
import { type RunOrder, computeRunOrder } from './order.js'
import { ReferenceResolver } from './references.js'

export interface ProjectGraph {
  readonly project: Project
  readonly dependencies: StackDependencies
  /** Computed on first use, because a cycle is an error only when the order is needed. */
  readonly getRunOrder: () => RunOrder
}

export async function loadProjectGraph(
  project: Project,
  runContext: RunContext,
  analysisContext?: AnalysisContext
): Promise<ProjectGraph> {
  const analysis = analysisContext ?? (await createAnalysisContext(project, runContext))
  const dependencies = new StackDependencies(project, new ReferenceResolver(project, runContext.warn), {
    getUnitDependencies: createUnitDependencyResolver(analysis),
    getRemoteStates: (stack) => analysis.getShared(createStateResolver).getRemoteStates(stack)
  })
  return { project, dependencies, getRunOrder: once(() => computeRunOrder(dependencies, runContext.warn)) }
}
