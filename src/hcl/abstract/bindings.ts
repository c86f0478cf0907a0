// The loops around an expression: `for` expressions, and the `for_each` of resources, modules and dynamic blocks.
import { EMPTY_ARRAY, flatMapArray } from '../../common/arrays.js'
import { type Block, type Expression, type Loop, findAttribute, listChildExpressions } from '../syntax/ast.js'
import { listAbstractEntries } from './collections.js'
import { STEPS_PER_ITERATION, createIterationScopes, evaluateAbstract } from './evaluate.js'
import {
  AbstractCollection,
  type AbstractScope,
  bindVariables,
  createKnownValue,
  isAbstractList
} from './value.js'

/** A `for_each` attribute and the name of its iterator variable. */
interface ForEachBinding {
  readonly iterator: string
  readonly collection: Expression
}

export type LoopBinding = Loop | ForEachBinding

export const listBoundNames = (binding: LoopBinding): string[] =>
  'iterator' in binding ? [binding.iterator] : [binding.valueName, binding.keyName ?? '']

function collectVariableNames(expression: Expression | undefined, names: Set<string>): void {
  if (expression?.kind === 'variable') names.add(expression.name)
  else if (expression)
    for (const child of listChildExpressions(expression)) collectVariableNames(child, names)
}

/** Keeps the `bindings` that `expressions` use. Evaluating another loop costs time, and an empty one hides a path. */
export function filterUsedBindings(
  bindings: readonly LoopBinding[],
  expressions: readonly (Expression | undefined)[]
): readonly LoopBinding[] {
  if (bindings.length === 0) return bindings
  const usedNames = new Set<string>()
  for (const expression of expressions) collectVariableNames(expression, usedNames)
  const usedBindings: LoopBinding[] = []
  for (const binding of bindings.toReversed()) {
    if (!listBoundNames(binding).some((name) => usedNames.has(name))) continue
    collectVariableNames(binding.collection, usedNames)
    usedBindings.unshift(binding)
  }
  return usedBindings
}

/** Returns the binding that the `for_each` of `block` creates, if it has one. */
export function getForEachBindings(block: Block): readonly LoopBinding[] {
  const collection = findAttribute(block, 'for_each')?.expression
  if (!collection) return EMPTY_ARRAY
  if (block.type !== 'dynamic' && block.type !== 'tm_dynamic') return [{ iterator: 'each', collection }]
  const iterator = findAttribute(block, 'iterator')?.expression
  if (iterator?.kind === 'variable') return [{ iterator: iterator.name, collection }]
  // The JSON syntax writes the iterator as a string.
  return [
    { iterator: iterator?.kind === 'literal' ? String(iterator.value) : (block.labels[0] ?? ''), collection }
  ]
}

function createForEachScopes(
  { iterator, collection }: ForEachBinding,
  scope: AbstractScope
): AbstractScope[] {
  const collectionValue = evaluateAbstract(collection, scope)
  // A resource or module requires a map or a set, and the keys of a set are its elements.
  const isKeyedByValue = iterator === 'each' && collectionValue.candidates.some(isAbstractList)
  return listAbstractEntries(collectionValue).map(({ key, value }) => {
    scope.limiter.chargeSteps(STEPS_PER_ITERATION)
    const attributes = new Map([
      ['key', isKeyedByValue ? value : () => key],
      ['value', value]
    ])
    const iteratorValue = createKnownValue(new AbstractCollection(iterator, attributes))
    return bindVariables(scope, new Map([[iterator, () => iteratorValue]]))
  })
}

/**
 * Returns one scope for each combination of iterations of `bindings`, which are ordered from the outermost loop.
 * @throws LimitExceededError
 */
export function createBindingScopes(bindings: readonly LoopBinding[], scope: AbstractScope): AbstractScope[] {
  let scopes = [scope]
  for (const binding of bindings) {
    scopes = flatMapArray(scopes, (outerScope) =>
      'iterator' in binding
        ? createForEachScopes(binding, outerScope)
        : createIterationScopes(binding, outerScope)
    )
  }
  return scopes
}
