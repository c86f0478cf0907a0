// Full evaluation. The `evaluate*` functions are entry points that start a step count. The `compute*` functions
// are for callers that are already inside `StepLimiter.runExpression`.
import { getOrInsertComputed } from '../../common/cache.js'
import {
  Problem,
  addErrorLocation,
  isRecoverable,
  quote,
  withErrorLocation,
  wrapError
} from '../../common/errors.js'
import { formatCount } from '../../common/text.js'
import { HclError } from '../error.js'
import type { BinaryOperator, ExpressionOf, Loop, ObjectItem, TraversalStep } from '../syntax/ast.js'
import { normalizeString } from '../syntax/unicode.js'
import { getAttribute, getElement, listElements } from '../values/access.js'
import {
  asBoolean,
  asNumber,
  asSequence,
  asString,
  convertToList,
  convertValue,
  getType,
  unifyTypes
} from '../values/convert.js'
import { applyArithmetic, compareNumbers, negateNumber } from '../values/numbers.js'
import {
  type LazyObject,
  type LazyValue,
  type ResidualExpression,
  type Value,
  areValuesEqual,
  checkSize,
  createObject,
  createTuple,
  describeType,
  forceValue,
  getValueSize,
  isLazy,
  isSequence
} from '../values/value.js'
import { Arguments, type ExpressionCache, type HclFunction, type Scope, withVariable } from './scope.js'

/** Not an identifier, so no expression can refer to it. */
const COLLECTION_VARIABLE = ' collection'

export function evaluateExpression(expression: ResidualExpression, scope: Scope): Value {
  if (expression.kind === 'literal') return expression.value
  return withErrorLocation(expression, () =>
    scope.limiter.runExpression(() => computeValue(expression, scope))
  )
}

/** As `evaluateExpression`, but a lazy object is returned without evaluating its attributes. */
export function evaluateLazily(expression: ResidualExpression, scope: Scope): LazyValue {
  return withErrorLocation(expression, () =>
    scope.limiter.runExpression(() => computeOperand(expression, scope))
  )
}

export const computeValue = (expression: ResidualExpression, scope: Scope): Value =>
  forceValue(computeOperand(expression, scope))

export function computeOperand(expression: ResidualExpression, scope: Scope): LazyValue {
  try {
    scope.limiter.chargeSteps(1)
    if (scope.cache && (expression.kind === 'call' || 'loop' in expression)) {
      return computeWithCache(expression, scope, scope.cache)
    }
    return computeNode(expression, scope)
  } catch (error) {
    throw addErrorLocation(error, expression)
  }
}

function computeWithCache(expression: ResidualExpression, scope: Scope, cache: ExpressionCache): LazyValue {
  const uncached: { result?: LazyObject } = {}
  const value = cache.getOrCompute(expression, scope, (tracedScope) => {
    const result = computeNode(expression, tracedScope)
    if (!isLazy(result)) return result
    uncached.result = result
    return undefined
  })
  return value === undefined ? (uncached.result ?? computeNode(expression, scope)) : value
}

/**
 * Calls `compute` with the scope of each iteration of `loop` over `collection`. The result is cached by the identity
 * of `collection`, so it is also reused by stacks that read the same data through different relative paths.
 */
export function computeLoop<Result extends Value | undefined>(
  key: object,
  loop: Loop<Value>,
  collection: Value,
  scope: Scope,
  compute: (iterationScopes: readonly Scope[]) => Result
): Result {
  if (!scope.cache) return compute(createLoopScopes(loop, collection, scope))
  return scope.cache.getOrCompute(
    key,
    withVariable(scope, COLLECTION_VARIABLE, collection),
    (tracedScope) => {
      // Reading the variable adds `collection` to the trace.
      tracedScope.getVariable(COLLECTION_VARIABLE)
      return compute(createLoopScopes(loop, collection, tracedScope))
    }
  ) as Result
}

function createLoopScopes({ keyName, valueName }: Loop<Value>, collection: Value, scope: Scope): Scope[] {
  return listElements(collection).map(([key, value]) => {
    scope.limiter.chargeSteps(1)
    function getVariable(name: string): LazyValue | undefined {
      if (name === valueName) return value
      return name === keyName ? key : scope.getVariable(name)
    }
    return { ...scope, getVariable }
  })
}

/** Charges the steps for converting `value`, and returns it. */
function chargeConversion(value: Value, { limiter }: Scope): Value {
  limiter.chargeSize(getValueSize(value))
  return value
}

function computeNode(expression: ResidualExpression, scope: Scope): LazyValue {
  switch (expression.kind) {
    case 'literal':
      return expression.value
    case 'number':
      return asNumber(chargeConversion(expression.text, scope))
    case 'variable': {
      const value = scope.getVariable(expression.name)
      if (value === undefined) throw new HclError(`Unknown variable ${quote(expression.name)}.`)
      return value
    }
    case 'tuple':
      return createTuple(expression.items.map((item) => computeValue(item, scope)))
    case 'object':
      return createObject(
        new Map(
          expression.items.map((item) => [computeObjectKey(item, scope), computeValue(item.value, scope)])
        )
      )
    case 'template':
      return joinTemplateParts(expression.parts, (part) => computeOperand(part, scope), scope)
    case 'templateFor': {
      const { loop, body } = expression
      return computeLoop(loop, loop, computeValue(loop.collection, scope), scope, (iterationScopes) =>
        joinTemplateParts(iterationScopes, (iterationScope) => computeOperand(body, iterationScope), scope)
      )
    }
    case 'call':
      return callFunction(expression, scope)
    case 'traversal':
      return applySteps(computeOperand(expression.target, scope), expression.steps, scope)
    case 'unary': {
      const operand = chargeConversion(computeValue(expression.operand, scope), scope)
      return expression.operator === '!' ? !asBoolean(operand) : negateNumber(asNumber(operand))
    }
    case 'operation':
      return expression.rest.reduce<LazyValue>(
        (left, { operator, operand }) => applyOperator(operator, left, computeOperand(operand, scope), scope),
        computeOperand(expression.first, scope)
      )
    case 'conditional':
      return computeConditional(expression, scope)
    case 'for': {
      const { loop } = expression
      return computeLoop(loop, loop, computeValue(loop.collection, scope), scope, (iterationScopes) =>
        computeForExpression(expression, iterationScopes)
      )
    }
  }
}

function computeObjectKey({ key, ambiguous }: ObjectItem<Value>, scope: Scope): string {
  if (!ambiguous) return asString(chargeConversion(computeValue(key, scope), scope))
  throw new HclError('Ambiguous object key. Put a reference in parentheses, or a literal key in quotes.', key)
}

function joinTemplateParts<T>(
  parts: readonly T[],
  computePart: (part: T) => LazyValue,
  scope: Scope
): string {
  let text = ''
  for (const part of parts) {
    text += asString(computePart(part))
    checkSize(text.length)
  }
  scope.limiter.chargeSize(text.length)
  return normalizeString(text)
}

export function applySteps(
  target: LazyValue,
  steps: readonly TraversalStep<Value>[],
  scope: Scope
): LazyValue {
  scope.limiter.chargeSteps(steps.length)
  let value = target
  for (const step of steps) {
    if (step.kind === 'member') value = getAttribute(value, step.name)
    else if (step.kind === 'index')
      value = getElement(value, chargeConversion(computeValue(step.key, scope), scope))
    else value = applySplat(value, step.each, scope)
  }
  return value
}

function applySplat(target: LazyValue, each: readonly TraversalStep<Value>[], scope: Scope): Value {
  if (target === null) return createTuple([])
  const items = isSequence(target) ? target.items : [target]
  scope.limiter.chargeSteps(items.length)
  const results = items.map((item) => forceValue(applySteps(item, each, scope)))
  return isSequence(target) && target.kind !== 'tuple'
    ? chargeConversion(convertToList(results), scope)
    : createTuple(results)
}

function applyOperator(operator: BinaryOperator, first: LazyValue, second: LazyValue, scope: Scope): Value {
  // A comparison with null does not force a lazy object: a bundle can refer to a long chain of other bundles.
  if ((first === null || second === null) && (operator === '==' || operator === '!=')) {
    return (first === second) === (operator === '==')
  }
  const left = forceValue(first)
  const right = forceValue(second)
  scope.limiter.chargeSize(getValueSize(left) + getValueSize(right))
  switch (operator) {
    case '==':
      return areValuesEqual(left, right)
    case '!=':
      return !areValuesEqual(left, right)
    case '&&':
      return [left, right].map(asBoolean).every(Boolean)
    case '||':
      return [left, right].map(asBoolean).some(Boolean)
    case '<':
      return compareNumbers(asNumber(left), asNumber(right)) < 0
    case '<=':
      return compareNumbers(asNumber(left), asNumber(right)) <= 0
    case '>':
      return compareNumbers(asNumber(left), asNumber(right)) > 0
    case '>=':
      return compareNumbers(asNumber(left), asNumber(right)) >= 0
    default:
      return applyArithmetic(operator, asNumber(left), asNumber(right), scope.limiter)
  }
}

/** Returns a value of the type of `expression`, or null if it fails and its syntax does not determine a type. */
function computeTypeWitness(expression: ResidualExpression, scope: Scope): Value {
  if (expression.kind === 'template') return ''
  try {
    return computeValue(expression, scope)
  } catch (error) {
    if (!isRecoverable(error)) throw error
    scope.limiter.chargeCaughtError()
    return null
  }
}

/** The unselected branch may fail. If it succeeds, it affects the result's type: `true ? 1 : "a"` is `"1"`. */
function computeConditional(
  { condition, whenTrue, whenFalse }: ExpressionOf<'conditional', Value>,
  scope: Scope
): LazyValue {
  const isTrue = asBoolean(computeOperand(condition, scope))
  const selected = computeOperand(isTrue ? whenTrue : whenFalse, scope)
  if (isLazy(selected) || selected === null) return selected
  const unselected = computeTypeWitness(isTrue ? whenFalse : whenTrue, scope)
  if (unselected === null) return selected
  scope.limiter.chargeSize(getValueSize(selected) + getValueSize(unselected))
  const type = unifyTypes([getType(selected), getType(unselected)])
  if (type) return convertValue(selected, type)
  throw new HclError(
    `Inconsistent conditional result types: ${describeType(selected)} and ${describeType(unselected)} have no common type.`
  )
}

function computeForExpression(
  { key, value, grouped, condition }: ExpressionOf<'for', Value>,
  allScopes: readonly Scope[]
): Value {
  const iterationScopes = allScopes.filter(
    (iterationScope) => !condition || asBoolean(computeOperand(condition, iterationScope))
  )
  if (!key) return createTuple(iterationScopes.map((iterationScope) => computeValue(value, iterationScope)))
  const groups = new Map<string, Value[]>()
  for (const iterationScope of iterationScopes) {
    const name = asString(chargeConversion(computeValue(key, iterationScope), iterationScope))
    if (!grouped && groups.has(name)) {
      throw new HclError(`Duplicate object key ${quote(name)}. Put ... after the value to group by key.`)
    }
    getOrInsertComputed(groups, name, () => []).push(computeValue(value, iterationScope))
  }
  return createObject(
    new Map([...groups].map(([name, items]) => [name, grouped ? createTuple(items) : (items[0] ?? null)]))
  )
}

function createArguments(
  { args, expand }: ExpressionOf<'call', Value>,
  { lazy, selects }: HclFunction,
  scope: Scope
): Arguments {
  if (lazy && !expand) {
    const computeArgument = (index: number): LazyValue => {
      const argument = args[index]
      return argument ? computeOperand(argument, scope) : null
    }
    return new Arguments(scope, args.length, computeArgument, args)
  }
  const values = args.map((argument) => computeOperand(argument, scope))
  const operands = expand ? [...values.slice(0, -1), ...asSequence(values.at(-1) ?? null).items] : values
  for (const operand of operands) {
    if (!selects && !isLazy(operand)) scope.limiter.chargeSize(getValueSize(operand))
  }
  return new Arguments(scope, operands.length, (index) => operands[index] ?? null)
}

function callFunction(expression: ExpressionOf<'call', Value>, scope: Scope): LazyValue {
  const { name } = expression
  const callee = scope.getFunction(name)
  if (!callee) throw new HclError(`Unknown function ${quote(name)}.`)
  const args = createArguments(expression, callee, scope)
  const [minCount, maxCount] = callee.arity
  if (args.length < minCount || args.length > maxCount) {
    const expected =
      args.length < minCount
        ? `at least ${formatCount(minCount, 'argument')}`
        : `at most ${formatCount(maxCount, 'argument')}`
    throw new HclError(`Invalid call of ${name}: expected ${expected}, but found ${args.length}.`)
  }
  try {
    const result = callee.call(args)
    if (isLazy(result) || callee.lazy || callee.selects) return result
    checkSize(getValueSize(result))
    scope.limiter.chargeSize(getValueSize(result))
    return typeof result === 'string' ? normalizeString(result) : result
  } catch (error) {
    if (error instanceof Problem && !error.where && !error.message.startsWith(`${name}:`)) {
      throw wrapError(error, { message: `${name}: ${error.message}` })
    }
    throw error
  }
}
