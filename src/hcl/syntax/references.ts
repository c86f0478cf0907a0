// Static analysis: the variables and functions that an expression or a body refers to.
import { getOrInsertComputed } from '../../common/cache.js'
import {
  type Body,
  type Expression,
  type TraversalStep,
  listChildExpressions,
  listNestedAttributes,
  listStepKeys
} from './ast.js'

/** A variable and the constant keys that follow it: `global.a["b"][i]` has the root `global` and the keys a, b. */
export interface Reference {
  readonly root: string
  readonly keys: readonly string[]
  /** True if an enclosing `for` in the analyzed node declares `root`. */
  readonly isLoopVariable: boolean
}

export interface SyntaxSummary {
  /** Distinct references, in source order. */
  readonly references: readonly Reference[]
  readonly functionNames: ReadonlySet<string>
  readonly nodeCount: number
}

export type AnalyzedNode = Expression<unknown> | Body<unknown>

function listConstantKeys(steps: readonly TraversalStep<unknown>[]): string[] {
  const keys: string[] = []
  for (const step of steps) {
    if (step.kind === 'member') keys.push(step.name)
    else if (step.kind === 'index' && step.key.kind === 'literal' && typeof step.key.value === 'string')
      keys.push(step.key.value)
    else break
  }
  return keys
}

function createSummary(node: AnalyzedNode): SyntaxSummary {
  const references = new Map<string, Reference>()
  const functionNames = new Set<string>()
  const loopVariables: (string | undefined)[] = []
  let nodeCount = 0

  function addReference(root: string, keys: readonly string[]): void {
    const isLoopVariable = loopVariables.includes(root)
    references.set(JSON.stringify([isLoopVariable, root, keys]), { root, keys, isLoopVariable })
  }

  function visitExpression(expression: Expression<unknown>): void {
    nodeCount++
    if (expression.kind === 'variable') {
      addReference(expression.name, [])
    } else if (expression.kind === 'traversal' && expression.target.kind === 'variable') {
      addReference(expression.target.name, listConstantKeys(expression.steps))
      listStepKeys(expression.steps).forEach(visitExpression)
    } else if (expression.kind === 'for' || expression.kind === 'templateFor') {
      visitExpression(expression.loop.collection)
      loopVariables.push(expression.loop.keyName, expression.loop.valueName)
      listChildExpressions(expression).slice(1).forEach(visitExpression)
      loopVariables.length -= 2
    } else {
      if (expression.kind === 'call') functionNames.add(expression.name)
      listChildExpressions(expression).forEach(visitExpression)
    }
  }

  if ('blocks' in node) for (const { expression } of listNestedAttributes(node)) visitExpression(expression)
  else visitExpression(node)
  return { references: [...references.values()], functionNames, nodeCount }
}

const summaries = new WeakMap<AnalyzedNode, SyntaxSummary>()

const CONSTANT_SUMMARY: SyntaxSummary = { references: [], functionNames: new Set(), nodeCount: 1 }

const isConstant = ({ kind }: Expression<unknown>): boolean => kind === 'literal' || kind === 'number'

export function summarizeSyntax(node: AnalyzedNode): SyntaxSummary {
  // Most globals are constants, which need no cache entry.
  const isConstantNode =
    'blocks' in node
      ? node.blocks.length === 0 && node.attributes.every(({ expression }) => isConstant(expression))
      : isConstant(node)
  return isConstantNode ? CONSTANT_SUMMARY : getOrInsertComputed(summaries, node, createSummary)
}
