// Partial evaluation, as Terramate applies it to generated code. An *unknown* is a reference whose root is not in
// scope, or a call of a function without the `tm_` prefix. Unknowns are kept for Terraform to evaluate.
import { getOrInsertComputed } from '../../common/cache.js'
import { withErrorLocation } from '../../common/errors.js'
import {
  type ExpressionOf,
  type TraversalStep,
  createLiteral,
  mapChildExpressions,
  mapStepKeys
} from '../syntax/ast.js'
import { summarizeSyntax } from '../syntax/references.js'
import { normalizeString } from '../syntax/unicode.js'
import { asBoolean, asString } from '../values/convert.js'
import { createExpressionValue, joinFormatted } from '../values/format.js'
import {
  type LazyValue,
  type ResidualExpression,
  type Value,
  checkSize,
  createObject,
  createTuple,
  forceValue,
  getValueSize,
  isNumber
} from '../values/value.js'
import { applySteps, computeLoop, computeOperand, computeValue } from './evaluate.js'
import type { Scope } from './scope.js'

/** Copying a node costs more time and memory than evaluating it. */
const STEPS_PER_NODE = 4

const loopCacheKeys = new WeakMap<object, object>()

/** Returns the text that `part` contributes to a template, or undefined if it is not a primitive literal. */
function getLiteralText(part: ResidualExpression): string | undefined {
  if (part.kind !== 'literal' || part.wrappers) return undefined
  const { value } = part
  return typeof value === 'string' || typeof value === 'boolean' || isNumber(value)
    ? asString(value)
    : undefined
}

/** Merges the adjacent literal parts of `template`. Returns a literal if no other part remains. */
export function mergeTemplateParts(template: ExpressionOf<'template', Value>): ResidualExpression {
  const parts: ResidualExpression[] = []
  let text = ''
  for (const part of template.parts.flatMap((part) =>
    part.kind === 'template' && !part.wrappers ? part.parts : part
  )) {
    const literalText = getLiteralText(part)
    if (literalText === undefined) {
      if (text !== '') parts.push(createLiteral(normalizeString(text), template))
      parts.push(part)
      text = ''
    } else {
      text += literalText
      checkSize(text.length)
    }
  }
  const lastPart = createLiteral(normalizeString(text), template)
  if (parts.length === 0) return lastPart
  if (text !== '') parts.push(lastPart)
  return { ...template, parts }
}

class PartialEvaluator {
  /** The number of unknowns kept so far. A subexpression is known if rewriting it does not increase the count. */
  unknownCount = 0

  /** Substitutes references and `tm_` calls. Operators and constructors are kept even if their operands are known. */
  rewriteExpression(expression: ResidualExpression, scope: Scope): ResidualExpression {
    scope.limiter.chargeSteps(STEPS_PER_NODE)
    if (expression.kind === 'literal' && !expression.wrappers) return expression
    const result = withErrorLocation(expression, () => this.rewriteNode(expression, scope))
    if (result.kind !== 'literal') return result
    scope.limiter.chargeSize(getValueSize(result.value))
    // `"${x}"` becomes the bare value of x, but parentheses are kept.
    return expression.wrappers ? { ...result, wrappers: expression.wrappers.replace(/^"+/, '') } : result
  }

  private rewriteNode(node: ResidualExpression, scope: Scope): ResidualExpression {
    const rewriteChild = (child: ResidualExpression): ResidualExpression =>
      this.rewriteExpression(child, scope)
    switch (node.kind) {
      case 'literal':
        return node
      case 'number':
        return createLiteral(computeValue(node, scope), node)
      case 'variable':
        if (scope.getVariable(node.name) !== undefined) return createLiteral(computeValue(node, scope), node)
        this.unknownCount++
        return node
      case 'call':
        if (node.name.startsWith('tm_')) return createLiteral(computeValue(node, scope), node)
        this.unknownCount++
        return mapChildExpressions(node, rewriteChild)
      case 'template':
        return mergeTemplateParts({ ...node, parts: node.parts.map(rewriteChild) })
      case 'traversal':
        return this.rewriteTraversal(node, scope)
      case 'for':
      case 'templateFor':
        return this.rewriteLoop(node, scope)
      default:
        return mapChildExpressions(node, rewriteChild)
    }
  }

  /** Evaluates the longest known prefix of `node`. A namespace such as `global` stays lazy along that prefix. */
  private rewriteTraversal(node: ExpressionOf<'traversal', Value>, scope: Scope): ResidualExpression {
    const initialCount = this.unknownCount
    const rewriteKey = (key: ResidualExpression): ResidualExpression => this.rewriteExpression(key, scope)
    // Terramate does not rewrite the steps inside a splat on an unknown.
    const rewriteRemainingSteps = (first: number): TraversalStep<Value>[] =>
      node.steps
        .slice(first)
        .flatMap((step) => (step.kind === 'splat' ? step : mapStepKeys([step], rewriteKey)))

    const namespace = node.target.kind === 'variable' ? scope.getVariable(node.target.name) : undefined
    const target = namespace === undefined ? this.rewriteExpression(node.target, scope) : undefined
    if (target && this.unknownCount > initialCount)
      return { ...node, target, steps: rewriteRemainingSteps(0) }

    let value: LazyValue = computeOperand(target ?? node.target, scope)
    for (const [index, step] of node.steps.entries()) {
      const steps = step.kind === 'member' ? [step] : mapStepKeys([step], rewriteKey)
      if (this.unknownCount > initialCount) {
        const prefix = index === 0 && target ? target : createLiteral(forceValue(value), node)
        if (prefix.kind === 'literal') scope.limiter.chargeSize(getValueSize(prefix.value))
        return { ...node, target: prefix, steps: [...steps, ...rewriteRemainingSteps(index + 1)] }
      }
      value = applySteps(value, steps, scope)
    }
    return createLiteral(forceValue(value), node)
  }

  private rewriteLoop(node: ExpressionOf<'for' | 'templateFor', Value>, scope: Scope): ResidualExpression {
    const initialCount = this.unknownCount
    const collection = this.rewriteExpression(node.loop.collection, scope)
    if (this.unknownCount === initialCount) {
      // Full evaluation can give another result for the same loop, so the cache key must differ from its key.
      const cacheKey = getOrInsertComputed(loopCacheKeys, node.loop, () => ({}))
      const value = computeLoop(
        cacheKey,
        node.loop,
        computeValue(collection, scope),
        scope,
        (iterationScopes) => this.evaluateLoop(node, iterationScopes)
      )
      if (value !== undefined) return createLiteral(value, node)
      // A cached result has not counted the unknown that it found.
      this.unknownCount++
    }
    // As in Terramate, the variables of a kept loop do not shadow the variables in scope.
    return mapChildExpressions(
      node,
      () => collection,
      (part) => this.rewriteExpression(part, scope)
    )
  }

  /** Returns undefined at the first key, value or condition that contains an unknown. */
  private evaluateLoop(
    node: ExpressionOf<'for' | 'templateFor', Value>,
    scopes: readonly Scope[]
  ): Value | undefined {
    const { key, value, condition, grouped } =
      node.kind === 'for' ? node : { key: undefined, value: node.body, condition: undefined, grouped: false }
    const items: Value[] = []
    const groups = new Map<string, Value[]>()
    for (const scope of scopes) {
      const isIncluded = condition ? this.evaluateIfKnown(condition, scope) : true
      if (isIncluded === undefined) return undefined
      if (!asBoolean(isIncluded)) continue
      const name = key ? this.evaluateIfKnown(key, scope) : ''
      const item = name === undefined ? undefined : this.evaluateIfKnown(value, scope)
      if (name === undefined || item === undefined) return undefined
      const group = key ? getOrInsertComputed(groups, asString(name), () => []) : items
      group.push(item)
    }
    if (node.kind === 'templateFor') return normalizeString(joinFormatted(items, asString, ''))
    if (!key) return createTuple(items)
    // Unlike full evaluation, a repeated key is not an error here: the last value wins.
    return createObject(
      new Map(
        groups.entries().map(([name, group]) => [name, grouped ? createTuple(group) : (group.at(-1) ?? null)])
      )
    )
  }

  private evaluateIfKnown(expression: ResidualExpression, scope: Scope): Value | undefined {
    const initialCount = this.unknownCount
    const rewritten = this.rewriteExpression(expression, scope)
    return this.unknownCount > initialCount ? undefined : computeValue(rewritten, scope)
  }
}

function isTemplate({ kind, wrappers }: ResidualExpression): boolean {
  return wrappers ? wrappers.endsWith('"') : kind === 'template'
}

/** Returns the expression that Terramate generates for an attribute with the given `expression`. */
export function evaluatePartially(expression: ResidualExpression, scope: Scope): ResidualExpression {
  return scope.limiter.runExpression(() => {
    const evaluator = new PartialEvaluator()
    const rewritten = evaluator.rewriteExpression(expression, scope)
    if (evaluator.unknownCount > 0 || isTemplate(rewritten)) return rewritten
    return createLiteral(computeValue(rewritten, scope), expression)
  })
}

/** Evaluates the selected branch of `tm_ternary`. The result is an expression value if unknown variables remain. */
export function evaluateBranch(branch: ResidualExpression, scope: Scope): Value {
  const result = evaluatePartially(branch, scope)
  if (result.kind === 'literal') return result.value
  const { references } = summarizeSyntax(result)
  if (references.every(({ isLoopVariable }) => isLoopVariable)) return computeValue(result, scope)
  const value = createExpressionValue(result)
  scope.limiter.chargeSize(value.size)
  return value
}
