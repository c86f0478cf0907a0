// Abstract evaluation: it returns the known parts of a value that cannot be evaluated completely, and it evaluates
// an element of a collection only when that element is used.
import { flatMapArray } from '../../common/arrays.js'
import { once } from '../../common/cache.js'
import { type Problem, quote, withErrorLocation, wrapError } from '../../common/errors.js'
import { HclError, withCallLocation } from '../error.js'
import { evaluateLazily } from '../eval/evaluate.js'
import type { Expression, ExpressionOf, Loop, TraversalStep } from '../syntax/ast.js'
import { checkSize, describeType, isLazy, isMapping, isSequence } from '../values/value.js'
import {
  OBJECT,
  STEPS_PER_ELEMENT,
  createAbstractList,
  createAbstractObject,
  createAbstractTuple,
  listAbstractEntries,
  listElementThunks
} from './collections.js'
import { callWithAbstractArguments, evaluateWithOperands } from './functions.js'
import { combineCandidates } from './strings.js'
import { createTemplateScope, parseTemplateText } from './templates.js'
import {
  AbstractCollection,
  type AbstractEntry,
  type AbstractScope,
  type AbstractThunk,
  type AbstractValue,
  LIST,
  bindVariables,
  catchAsUnknown,
  createKnownValue,
  createUnknownValue,
  findUnknownReason,
  forceAbstractValue,
  getStringCandidates,
  isAbstractList,
  isCodeError,
  joinValues,
  selectElements,
  tryEvaluate
} from './value.js'

const STEPS_PER_NODE = 2
export const STEPS_PER_ITERATION = 10

interface Iterations {
  readonly scopes: readonly AbstractScope[]
  /** Set if some of the iterations may not occur at run time. */
  readonly unknownReason: Problem | undefined
}

/** Evaluates `expression`. An error in the code, or an exceeded limit, makes the affected part unknown. */
export function evaluateAbstract(expression: Expression, scope: AbstractScope): AbstractValue {
  if (expression.kind === 'literal') return createKnownValue(expression.value)
  return catchAsUnknown(() => scope.limiter.runExpression(() => evaluateNode(expression, scope)))
}

/** Returns one scope for each possible iteration of `loop`. */
export const createIterationScopes = (loop: Loop, scope: AbstractScope): readonly AbstractScope[] =>
  listIterations(loop, undefined, scope).scopes

const deferEvaluation =
  (expression: Expression, scope: AbstractScope): AbstractThunk =>
  () =>
    evaluateAbstract(expression, scope)

const createErrorValue = (message: string, expression: Expression): AbstractValue =>
  createUnknownValue(new HclError(message, expression))

function evaluateNode(expression: Expression, scope: AbstractScope): AbstractValue {
  if (expression.kind === 'literal') return createKnownValue(expression.value)
  scope.limiter.chargeSteps(STEPS_PER_NODE)
  switch (expression.kind) {
    case 'number':
      return tryEvaluate(() => evaluateLazily(expression, scope))
    case 'variable':
      return (
        scope.getAbstractVariable?.(expression.name) ?? tryEvaluate(() => evaluateLazily(expression, scope))
      )
    case 'tuple':
      scope.limiter.chargeSteps(expression.items.length)
      return createAbstractTuple(expression.items.map((item) => deferEvaluation(item, scope)))
    case 'object':
      scope.limiter.chargeSteps(expression.items.length)
      return createAbstractObject(
        expression.items.map(({ key, value }) => ({
          key: evaluateNode(key, scope),
          value: deferEvaluation(value, scope)
        }))
      )
    case 'template':
      return concatenateParts(
        expression.parts.map((part) => evaluateNode(part, scope)),
        expression,
        scope
      )
    case 'templateFor': {
      const { scopes, unknownReason } = listIterations(expression.loop, undefined, scope)
      if (unknownReason) return createUnknownValue(unknownReason)
      const parts = scopes.map((iterationScope) => evaluateNode(expression.body, iterationScope))
      return concatenateParts(parts, expression, scope)
    }
    case 'traversal':
      return applySteps(evaluateNode(expression.target, scope), expression.steps, expression, scope)
    case 'unary':
    case 'operation':
      return evaluateOperators(expression, scope)
    case 'conditional':
      return evaluateConditional(expression.condition, expression.whenTrue, expression.whenFalse, scope)
    case 'for':
      return evaluateFor(expression, scope)
    case 'call':
      return evaluateCall(expression, scope)
  }
}

function concatenateParts(
  parts: readonly AbstractValue[],
  template: Expression,
  { limiter }: AbstractScope
): AbstractValue {
  const candidates = combineCandidates(parts.map(getStringCandidates)).map((strings) => {
    const size = strings.reduce((sum, { length }) => sum + length, 0)
    checkSize(size)
    limiter.chargeSteps(1)
    limiter.chargeSize(size)
    return strings.join('')
  })
  const unknownReason = findUnknownReason(parts)
  if (candidates.length > 0) return { candidates, unknownReason }
  return createUnknownValue(
    unknownReason ?? new HclError('Invalid template part: expected a string, a number or a bool.', template)
  )
}

function applySteps(
  target: AbstractValue,
  steps: readonly TraversalStep[],
  traversal: Expression,
  scope: AbstractScope
): AbstractValue {
  let value = target
  for (const step of steps) {
    if (step.kind === 'splat') {
      const elements = listSplatElements(value).map(
        (evaluate) => () => catchAsUnknown(() => applySteps(evaluate(), step.each, traversal, scope))
      )
      scope.limiter.chargeSteps(elements.length * STEPS_PER_ELEMENT)
      value = createAbstractList(elements, value.unknownReason)
    } else {
      const key = step.kind === 'member' ? createKnownValue(step.name) : evaluateNode(step.key, scope)
      value = selectElement(value, key, traversal, scope)
    }
  }
  return value
}

/** A splat treats null as an empty list, and any other value that is not a list as a list of one element. */
function listSplatElements({ candidates, unknownReason }: AbstractValue): AbstractThunk[] {
  return flatMapArray(candidates, (candidate) => {
    const value = { candidates: [candidate], unknownReason }
    if (isAbstractList(candidate)) return listElementThunks(value)
    return candidate === null ? [] : [() => value]
  })
}

function selectElement(
  target: AbstractValue,
  key: AbstractValue,
  traversal: Expression,
  scope: AbstractScope
): AbstractValue {
  const elements = selectElements(target, key)
  scope.limiter.chargeSteps(elements.length)
  const unknownReason = target.unknownReason ?? key.unknownReason
  if (unknownReason) {
    return elements.length > 0 ? joinValues(elements, unknownReason) : createUnknownValue(unknownReason)
  }
  if (elements[0]) return elements[0]
  scope.limiter.chargeCaughtError()
  const [collection = null] = target.candidates
  const [name = ''] = getStringCandidates(key)
  const message = isLazy(collection)
    ? `${collection.name}.${name} is not defined.`
    : `Cannot read the key ${quote(name)} of ${describeType(collection)}.`
  return createErrorValue(message, traversal)
}

function evaluateOperators(
  expression: ExpressionOf<'unary'> | ExpressionOf<'operation'>,
  scope: AbstractScope
): AbstractValue {
  const operandNodes =
    expression.kind === 'unary'
      ? [expression.operand]
      : [expression.first, ...expression.rest.map(({ operand }) => operand)]
  const values = operandNodes.map((node) => evaluateNode(node, scope))
  // A comparison with null does not need the elements of a collection.
  const isNullTest = values.length === 2 && values.some(({ candidates }) => candidates[0] === null)
  const operands = isNullTest ? values : values.map(forceAbstractValue)
  const unknownReason = findUnknownReason(operands)
  if (unknownReason) return createUnknownValue(unknownReason)
  return evaluateWithOperands(
    expression,
    operands.map(({ candidates }) => candidates[0] ?? null),
    scope,
    ([first = expression, ...others]) =>
      expression.kind === 'unary'
        ? { ...expression, operand: first }
        : {
            ...expression,
            first,
            rest: expression.rest.map(({ operator }, index) => ({
              operator,
              operand: others[index] ?? first
            }))
          }
  )
}

/** Returns the value of `condition`, or the reason why it is not known. */
function evaluateCondition(condition: Expression, scope: AbstractScope): boolean | Problem {
  const { candidates, unknownReason } = evaluateNode(condition, scope)
  const [value] = candidates
  if (unknownReason) return unknownReason
  if (value === true || value === 'true') return true
  if (value === false || value === 'false') return false
  return new HclError('Invalid condition: expected a bool.', condition)
}

function evaluateConditional(
  condition: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  scope: AbstractScope
): AbstractValue {
  const result = evaluateCondition(condition, scope)
  if (typeof result === 'boolean') return evaluateNode(result ? whenTrue : whenFalse, scope)
  return joinValues([evaluateNode(whenTrue, scope), evaluateNode(whenFalse, scope)], result)
}

function listIterations(loop: Loop, condition: Expression | undefined, scope: AbstractScope): Iterations {
  const collection = evaluateAbstract(loop.collection, scope)
  let { unknownReason } = collection
  const [candidate = null] = collection.candidates
  if (!unknownReason && !isLazy(candidate) && !isSequence(candidate) && !isMapping(candidate)) {
    unknownReason = new HclError(`Cannot iterate over ${describeType(candidate)}.`, loop.collection)
  }
  const scopes: AbstractScope[] = []
  for (const { key, value } of listAbstractEntries(collection)) {
    scope.limiter.chargeSteps(STEPS_PER_ITERATION)
    const variables = new Map([[loop.valueName, value]])
    if (loop.keyName !== undefined) variables.set(loop.keyName, () => key)
    const iterationScope = bindVariables(scope, variables)
    const isIncluded = condition ? evaluateCondition(condition, iterationScope) : true
    if (typeof isIncluded !== 'boolean') unknownReason ??= isIncluded
    if (isIncluded !== false) scopes.push(iterationScope)
  }
  return { scopes, unknownReason }
}

function evaluateFor(expression: ExpressionOf<'for'>, scope: AbstractScope): AbstractValue {
  const { loop, key, value, grouped, condition } = expression
  const { scopes, unknownReason } = listIterations(loop, condition, scope)
  if (!key) {
    return createAbstractList(
      scopes.map((iterationScope) => deferEvaluation(value, iterationScope)),
      unknownReason
    )
  }
  const entries = scopes.map((iterationScope) => ({
    key: evaluateNode(key, iterationScope),
    value: deferEvaluation(value, iterationScope)
  }))
  if (grouped) return createAbstractObject(groupEntries(entries, unknownReason), unknownReason)
  const object = createAbstractObject(entries, unknownReason)
  const [collection] = object.candidates
  const hasDuplicateKey =
    !object.unknownReason &&
    collection instanceof AbstractCollection &&
    collection.attributes.size < entries.length
  return hasDuplicateKey
    ? createErrorValue('Invalid for expression: expected distinct string keys.', expression)
    : object
}

/** Collects the values of equal keys in lists, as `...` does in a `for` expression. */
function groupEntries(
  entries: readonly AbstractEntry[],
  iterationReason: Problem | undefined
): AbstractEntry[] {
  const unknownReason = iterationReason ?? findUnknownReason(entries.map(({ key }) => key))
  const groups = Map.groupBy(entries, (entry) =>
    entry.key.unknownReason ? entry : getStringCandidates(entry.key)[0]
  )
  return flatMapArray([...groups.values()], (group) => {
    const values = group.map(({ value }) => value)
    return group
      .slice(0, 1)
      .map(({ key }) => ({ key, value: once(() => createAbstractList(values, unknownReason)) }))
  })
}

/** Evaluates an argument of `try` or `can`. An error in an element of a constructed collection fails the argument. */
function evaluateGuarded(expression: Expression, scope: AbstractScope): AbstractValue {
  const value = evaluateNode(expression, scope)
  const [candidate] = value.candidates
  const isConstructed =
    candidate instanceof AbstractCollection &&
    (candidate.name === LIST || candidate.name === OBJECT) &&
    expression.kind !== 'traversal' &&
    expression.kind !== 'variable'
  return isConstructed ? { ...value, unknownReason: forceAbstractValue(value).unknownReason } : value
}

const isCaughtByTry = ({ unknownReason }: AbstractValue): boolean => unknownReason instanceof HclError

function evaluateTry(call: ExpressionOf<'call'>, scope: AbstractScope): AbstractValue {
  const results: AbstractValue[] = []
  let lastFailure: AbstractValue | undefined
  for (const argument of call.args) {
    const value = evaluateGuarded(argument, scope)
    if (isCaughtByTry(value)) lastFailure = value
    else results.push(value)
    if (!value.unknownReason) break
  }
  const unknownReason = findUnknownReason(results)
  if (unknownReason) return joinValues(results, unknownReason)
  return results[0] ?? lastFailure ?? createErrorValue('try takes at least 1 argument, but has 0.', call)
}

function evaluateCan(argument: Expression, scope: AbstractScope): AbstractValue {
  const value = evaluateGuarded(argument, scope)
  if (isCaughtByTry(value)) return createKnownValue(false)
  return value.unknownReason ? createUnknownValue(value.unknownReason) : createKnownValue(true)
}

/** Implements `templatefile` and `templatestring`, whose variables may be unknown. */
function renderTemplate(
  call: ExpressionOf<'call'>,
  text: AbstractValue,
  variables: AbstractValue,
  scope: AbstractScope
): AbstractValue {
  if (text.unknownReason) return createUnknownValue(text.unknownReason)
  const [source] = text.candidates
  if (typeof source !== 'string') return createErrorValue('Invalid template: expected a string.', call)
  const template = parseTemplateText({ path: call.source.path, text: source }, scope.limiter)
  const result = evaluateAbstract(template, createTemplateScope(variables, scope))
  const { unknownReason } = result
  // The position of the error is an offset into the template, but its path is that of the caller.
  if (!unknownReason || !isCodeError(unknownReason)) return result
  return { ...result, unknownReason: wrapError(unknownReason, { where: call }) }
}

function evaluateCall(call: ExpressionOf<'call'>, scope: AbstractScope): AbstractValue {
  const name = call.name.replace(/^(tm_|core::)/, '')
  const [first, second, third] = call.args
  if (name === 'try' && !call.expand) return evaluateTry(call, scope)
  if (name === 'can' && first) return evaluateCan(first, scope)
  if (name === 'ternary' && first && second && third) return evaluateConditional(first, second, third, scope)

  let args = call.args.map((argument) => evaluateNode(argument, scope))
  const expandedList = call.expand ? args.pop() : undefined
  if (expandedList) {
    const { unknownReason } = expandedList
    const elements = listElementThunks(expandedList).map((evaluate) => evaluate())
    if (unknownReason && name !== 'merge' && name !== 'concat') return createUnknownValue(unknownReason)
    args = args.concat(unknownReason ? elements.map((element) => ({ ...element, unknownReason })) : elements)
    if (unknownReason && elements.length === 0) args.push(expandedList)
  }
  const callDefault = (callArgs: readonly AbstractValue[]): AbstractValue => {
    const [template, variables] = callArgs
    if ((name !== 'templatefile' && name !== 'templatestring') || !template || !variables) {
      return callWithAbstractArguments(call, name, callArgs, scope)
    }
    const fileCall = { ...call, name: call.name.replace(name, 'file') }
    const text =
      name === 'templatefile' ? callWithAbstractArguments(fileCall, 'file', [template], scope) : template
    return catchAsUnknown(() =>
      withErrorLocation(call, () => withCallLocation(() => renderTemplate(call, text, variables, scope)))
    )
  }
  return scope.callAbstract ? scope.callAbstract(name, args, callDefault) : callDefault(args)
}
