import { EMPTY_ARRAY } from '../common/arrays.js'
import { memoize, once } from '../common/cache.js'
import type { Project, Stack } from '../project/model.js'
import { Digraph, type Edge, type EdgeKind } from './digraph.js'
import type { ReferenceResolver } from './references.js'

/** What the Terraform and Terragrunt code of a stack says about other stacks. */
export interface CodeDependencies {
  /** `data` is from Terragrunt's `dependency` blocks, and `order` from its `dependencies` block. */
  getUnitDependencies(stack: Stack): { readonly data: readonly Stack[]; readonly order: readonly Stack[] }
  getRemoteStates(stack: Stack): { readonly producers: readonly Stack[]; readonly hasUnmatchedState: boolean }
}

/** The edges between stacks that are not declared by `before`, `after` or nesting. Each is computed on first use. */
export class StackDependencies {
  private readonly getDeclaredGraph = once(() => this.references.createGraph('after', 'before'))

  constructor(
    readonly project: Project,
    readonly references: ReferenceResolver,
    private readonly code: CodeDependencies
  ) {}

  /** Returns the edges to `stack` from sharing inputs, Terragrunt's blocks and matched remote states. */
  readonly listOrderingEdges = memoize((stack: Stack): readonly Edge[] => {
    const edges: Edge[] = []
    const addEdges = (sources: readonly Stack[], kind: EdgeKind): void => {
      for (const from of sources) if (from !== stack) edges.push({ from, to: stack, kind })
    }
    const { data, order } = this.code.getUnitDependencies(stack)
    addEdges(this.project.listProducers(stack), 'sharing')
    addEdges(data, 'dependency')
    addEdges(order, 'dependencies')
    addEdges(this.code.getRemoteStates(stack).producers, 'remote-state')
    return edges.length > 0 ? edges : EMPTY_ARRAY
  })

  /** Returns the edges from the stacks that `stack` takes data from. */
  listDataEdges(stack: Stack): Edge[] {
    const edges = this.listOrderingEdges(stack).filter(({ kind }) => kind !== 'dependencies')
    if (!this.code.getRemoteStates(stack).hasUnmatchedState) return edges
    // A remote state without a known producer is assumed to be that of a stack declared to run earlier.
    const assumedEdges = this.getDeclaredGraph()
      .listIncomingEdges(stack)
      .filter(({ from }) => from !== stack)
    return edges.concat(assumedEdges.map((edge) => ({ ...edge, kind: 'remote-state' })))
  }

  /** Returns the distinct stacks that `stack` takes data from. */
  readonly getProducers = memoize((stack: Stack): readonly Stack[] => [
    ...new Set(this.listDataEdges(stack).map(({ from }) => from))
  ])

  /** Returns the graph with edges from each producer to its consumers. */
  readonly getDataGraph = once(() => {
    const graph = new Digraph()
    for (const stack of this.project.stacks)
      for (const { from, kind } of this.listDataEdges(stack)) graph.addEdge(from, stack, kind)
    return graph
  })
}
