// Matches input sets with changed files. Each set is matched once, however many stacks share it.
import { EMPTY_ARRAY, shrinkArray } from '../../common/arrays.js'
import { getOrInsertComputed } from '../../common/cache.js'
import type { Problem } from '../../common/errors.js'
import type { RepositoryPath } from '../../fs/paths.js'
import { type FileList, NO_FILES, mergeFileLists } from '../../inputs/file-index.js'
import type { FileSelection } from '../../inputs/file-selection.js'
import type { InputSet, StackInput } from '../../inputs/model.js'
import type { CallChain } from './model.js'

/** An input that matches changed files. */
export interface InputMatch {
  readonly input: StackInput
  /** For a call, the changed files of every module that it reaches. Empty for an `unknown` input. */
  readonly files: FileList
  readonly unit: RepositoryPath | undefined
  /** For a call, the chain to the first changed module. */
  readonly calls?: CallChain
}

export interface SetMatch {
  readonly matches: readonly InputMatch[]
  readonly errors: ReadonlySet<Problem>
}

interface Edge {
  /** Undefined for an edge to a subset. */
  readonly input: StackInput | undefined
  /** Undefined if `input` itself does not match. */
  readonly files: FileList | undefined
  readonly target: SetNode | undefined
}

interface SetNode {
  readonly set: InputSet
  /** The inputs that match or include a set, and the subsets. */
  edges: readonly Edge[]
  /** True if a match or an error is reachable from the set. */
  isAffected: boolean
}

/** What is reachable from the set of a called module. */
interface CalleeMatch extends SetMatch {
  readonly moduleFiles: FileList
  /** The sources of the calls that lead to the first changed module. */
  readonly sources: readonly string[]
}

const NO_MATCH: CalleeMatch = { matches: [], errors: new Set(), moduleFiles: NO_FILES, sources: [] }
/** A small set that an analyzer returns is rarely shared between stacks, so its node is not retained. */
const MAX_TRANSIENT_INPUTS = 8

const isRelevant = ({ files, target }: Edge): boolean => files !== undefined || target?.isAffected === true

/**
 * Visits the relevant edges below `root` depth first and in order, entering each node once. `visit` returns
 * the state for the edges of the target, or undefined to skip them.
 */
function traverseEdges<State>(
  root: SetNode,
  rootState: State,
  errors: Set<Problem>,
  visit: (edge: Edge & { input: StackInput }, state: State) => State | undefined
): void {
  const visitedNodes = new Set<SetNode>()
  const pendingEdges: [Edge, State][] = [[{ input: undefined, files: undefined, target: root }, rootState]]
  for (let pending = pendingEdges.pop(); pending; pending = pendingEdges.pop()) {
    const [{ input, files, target }, state] = pending
    const targetState = input ? visit({ input, files, target }, state) : state
    if (targetState === undefined || !target?.isAffected || visitedNodes.has(target)) continue
    visitedNodes.add(target)
    target.set.errors?.forEach((error) => errors.add(error))
    for (const edge of target.edges.toReversed()) if (isRelevant(edge)) pendingEdges.push([edge, targetState])
  }
}

export class InputMatcher {
  private readonly nodes = new Map<InputSet, SetNode>()
  private readonly calleeMatches = new Map<SetNode, CalleeMatch>()

  constructor(private readonly changes: FileSelection) {}

  /** Returns one match for each call of `set`, and one for each other input at any depth. */
  matchSet(set: InputSet): SetMatch {
    const root = this.buildNodes(set)
    if (!root.isAffected) return NO_MATCH
    const matches: InputMatch[] = []
    const errors = new Set<Problem>()
    const visitedCallees = new Set<CalleeMatch>()
    traverseEdges<{ unit?: RepositoryPath | undefined }>(
      root,
      {},
      errors,
      ({ input, files, target }, state) => {
        const unit = input.unit ?? state.unit
        if (input.source === undefined) {
          if (files) matches.push({ input, files, unit })
          return { unit }
        }
        const callee = target?.isAffected ? this.matchCallee(target) : NO_MATCH
        if (files ?? callee.moduleFiles.length > 0) {
          let calls: CallChain = { source: input.source, caller: undefined }
          if (!files) for (const source of callee.sources) calls = { source, caller: calls }
          matches.push({ input, files: mergeFileLists([files ?? NO_FILES, callee.moduleFiles]), unit, calls })
        }
        if (visitedCallees.has(callee)) return undefined
        visitedCallees.add(callee)
        for (const match of callee.matches) matches.push(unit === undefined ? match : { ...match, unit })
        for (const error of callee.errors) errors.add(error)
        return undefined
      }
    )
    return { matches, errors }
  }

  private matchCallee(node: SetNode): CalleeMatch {
    return getOrInsertComputed(this.calleeMatches, node, () => {
      const matches: InputMatch[] = []
      const errors = new Set<Problem>()
      const moduleFileLists: FileList[] = []
      let firstChain: CallChain | undefined
      traverseEdges<{ calls?: CallChain }>(node, {}, errors, ({ input, files }, state) => {
        if (input.source === undefined) {
          if (files) matches.push({ input, files, unit: input.unit })
          return state
        }
        const calls = { source: input.source, caller: state.calls }
        if (files) {
          moduleFileLists.push(files)
          firstChain ??= calls
        }
        return { calls }
      })
      const sources: string[] = []
      for (let call = firstChain; call; call = call.caller) sources.push(call.source)
      return { matches, errors, moduleFiles: mergeFileLists(moduleFileLists), sources: sources.reverse() }
    })
  }

  /** Creates the nodes that are reachable from `rootSet`, and computes `isAffected` for them. */
  private buildNodes(rootSet: InputSet): SetNode {
    const newNodes: SetNode[] = []
    const createNode = (set: InputSet): SetNode => {
      const node = { set, edges: EMPTY_ARRAY, isAffected: false }
      newNodes.push(node)
      return node
    }
    const getNode = (set: InputSet): SetNode => getOrInsertComputed(this.nodes, set, createNode)
    const root = createNode(rootSet)
    const affectedNodes: SetNode[] = []
    for (const node of newNodes) {
      const { inputs, subsets = EMPTY_ARRAY, errors = EMPTY_ARRAY } = node.set
      const edges: Edge[] = []
      inputs.forEach((input) => {
        const files = this.changes.matchInput(input)
        if (files ?? input.includes)
          edges.push({ input, files, target: input.includes && getNode(input.includes) })
      })
      subsets.forEach((subset) => {
        const isTransient = node === root && subset.inputs.length <= MAX_TRANSIENT_INPUTS
        const target = isTransient ? createNode(subset) : getNode(subset)
        edges.push({ input: undefined, files: undefined, target })
      })
      node.edges = shrinkArray(edges)
      node.isAffected =
        edges.some(isRelevant) || (errors.length > 0 && this.changes.includedFiles.files.length > 0)
      if (node.isAffected) affectedNodes.push(node)
    }
    if (affectedNodes.length > 0) propagateAffected(newNodes, affectedNodes)
    return root
  }
}

/** Marks each element of `nodes` from which one of `affectedNodes` is reachable. Cycles are allowed. */
function propagateAffected(nodes: readonly SetNode[], affectedNodes: SetNode[]): void {
  const parentsByNode = new Map<SetNode, SetNode[]>()
  for (const node of nodes) {
    if (node.isAffected) continue
    for (const { target } of node.edges)
      if (target) getOrInsertComputed(parentsByNode, target, () => []).push(node)
  }
  for (const node of affectedNodes) {
    for (const parent of parentsByNode.get(node) ?? []) {
      if (parent.isAffected) continue
      parent.isAffected = true
      affectedNodes.push(parent)
    }
  }
}
