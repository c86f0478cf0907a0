// Best-effort evaluation, for code that depends on variables without a value or that failed to evaluate.
import { isRecoverable } from '../../common/errors.js'
import { HclError } from '../error.js'
import {
  type ExpressionOf,
  type Loop,
  createLiteral,
  mapChildExpressions,
  mapStepKeys
} from '../syntax/ast.js'
import { type Reference, summarizeSyntax } from '../syntax/references.js'
import { type ResidualExpression, type Value, getValueSize } from '../values/value.js'
import { computeValue } from './evaluate.js'
import { mergeTemplateParts } from './partial.js'
import type { Scope } from './scope.js'

export interface ReduceOptions {
  /** Identifies references that are in scope, but whose values must not be passed to operators and functions. */
  readonly isOpaque?: (reference: Reference) => boolean
  /** If true, only the errors that `try` catches leave a subexpression unevaluated. Other errors are thrown. */
  readonly isStrict?: boolean
}

function hideLoopVariables({ keyName, valueName }: Loop<Value>, scope: Scope): Scope {
  return {
    ...scope,
    getVariable: (name) => (name === keyName || name === valueName ? undefined : scope.getVariable(name))
  }
}

function canEvaluate(expression: ResidualExpression, scope: Scope, { isOpaque }: ReduceOptions): boolean {
  const { references, functionNames, nodeCount } = summarizeSyntax(expression)
  scope.limiter.chargeSteps(nodeCount)
  // A plain reference is replaced by its value even if that value is opaque.
  const isReference = nodeCount === 1 && references.length === 1
  const hasValue = (reference: Reference): boolean =>
    scope.getVariable(reference.root) !== undefined && (isReference || !isOpaque?.(reference))
  return (
    references.every((reference) => reference.isLoopVariable || hasValue(reference)) &&
    functionNames.values().every((name) => scope.getFunction(name) !== undefined)
  )
}

/** Evaluates the constant prefix separately: `global.sizes[env.STAGE]` must not evaluate every global. */
function reduceTraversal(
  node: ExpressionOf<'traversal', Value>,
  scope: Scope,
  options: ReduceOptions
): ResidualExpression {
  const reduceChild = (child: ResidualExpression): ResidualExpression => reduceNode(child, scope, options)
  if (node.target.kind !== 'variable') return mapChildExpressions(node, reduceChild)
  const prefixLength = node.steps.findIndex(
    (step) => step.kind === 'splat' || (step.kind === 'index' && step.key.kind !== 'literal')
  )
  if (prefixLength < 0) return node
  const prefix = { ...node, wrappers: undefined, steps: node.steps.slice(0, prefixLength) }
  const target = reduceChild(prefixLength === 0 ? node.target : prefix)
  return { ...node, target, steps: mapStepKeys(node.steps.slice(prefixLength), reduceChild) }
}

function reduceNode(node: ResidualExpression, scope: Scope, options: ReduceOptions): ResidualExpression {
  if (node.kind === 'literal') return node
  try {
    if (canEvaluate(node, scope, options)) {
      const value = computeValue(node, scope)
      scope.limiter.chargeSize(getValueSize(value))
      return { ...createLiteral(value, node), wrappers: node.wrappers?.replaceAll('"', '') }
    }
  } catch (error) {
    if (!isRecoverable(error) || (options.isStrict && !(error instanceof HclError))) throw error
    scope.limiter.chargeCaughtError()
  }
  if (node.kind === 'traversal') return reduceTraversal(node, scope, options)
  const loopScope = 'loop' in node ? hideLoopVariables(node.loop, scope) : scope
  const reduced = mapChildExpressions<Value, Value>(
    node,
    (child) => reduceNode(child, scope, options),
    (child) => reduceNode(child, loopScope, options)
  )
  return reduced.kind === 'template' ? mergeTemplateParts(reduced) : reduced
}

/**
 * Replaces the largest subexpressions that can be evaluated by their values. Subexpressions that fail, or that
 * need a variable or function that is not in `scope`, are kept.
 */
export function reduceExpression(
  expression: ResidualExpression,
  scope: Scope,
  options: ReduceOptions = {}
): ResidualExpression {
  return scope.limiter.runExpression(() => reduceNode(expression, scope, options))
}
