// Function calls whose arguments may be unknown.
import { flatMapArray } from '../../common/arrays.js'
import type { Problem } from '../../common/errors.js'
import { UNKNOWN_SEGMENT } from '../../fs/path-spec.js'
import { evaluateLazily } from '../eval/evaluate.js'
import type { HclFunction, Scope } from '../eval/scope.js'
import { findTerraformFunction } from '../functions/index.js'
import type { Expression, ExpressionOf } from '../syntax/ast.js'
import { type LazyValue, createTuple, isLazy } from '../values/value.js'
import {
  STEPS_PER_ELEMENT,
  countElements,
  createAbstractList,
  createUnorderedCollection,
  flattenElements,
  listAbstractEntries,
  listElementThunks,
  mergeAbstractObjects
} from './collections.js'
import { PARTIAL_FUNCTIONS } from './partial-functions.js'
import { combineCandidates, removeTags } from './strings.js'
import {
  AbstractCollection,
  type AbstractValue,
  containsUnknown,
  createKnownValue,
  createUnknownValue,
  createUnknownValueError,
  findUnknownReason,
  forceAbstractValue,
  isAbstractList,
  joinValues,
  selectElements,
  tryEvaluate
} from './value.js'

/** Returns undefined to leave the call to the exact implementation. */
type CollectionFunction = (args: readonly AbstractValue[], scope: Scope) => AbstractValue | undefined

/** Their result depends on the whole file and never names a path, so the file is not read. */
export const FILE_DIGEST_FUNCTIONS: ReadonlySet<string> = new Set(
  'filebase64 filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512'.split(' ')
)

/** They copy an unknown segment of an argument to the result. */
const CONCATENATING_FUNCTIONS = new Set(
  'abspath pathexpand format join tostring find_in_parent_folders'.split(' ')
)

/** They transform the known text around an unknown segment. */
const EDITING_FUNCTIONS = new Set('lower upper replace trim trimspace trimprefix trimsuffix chomp'.split(' '))

/** Their cost does not depend on the size of their arguments. */
const SELECTING_FUNCTIONS = new Set(['coalesce', 'lookup', 'nonsensitive', 'sensitive', 'tomap'])

/** Their result is a list of elements of their arguments. */
const GATHERING_FUNCTIONS = new Set(
  'concat flatten toset tolist distinct compact sort reverse setunion values'.split(' ')
)

/** Their result is a list of elements of their first argument. */
const FILTERING_FUNCTIONS = new Set(['slice', 'setsubtract', 'setintersection'])

/** Returns a function of Terraform. Any other function, such as a provider's, has an unknown result. */
export function getAbstractFunction(name: string): HclFunction {
  const implementation = FILE_DIGEST_FUNCTIONS.has(name) ? undefined : findTerraformFunction(name)
  return (
    implementation ?? {
      arity: [0, Infinity],
      lazy: true,
      call() {
        throw createUnknownValueError(`the result of ${name}`)
      }
    }
  )
}

/** Evaluates, with the exact evaluator, the expression that `build` creates from one node for each operand. */
export function evaluateWithOperands(
  expression: Expression,
  operands: readonly LazyValue[],
  scope: Scope,
  build: (operandNodes: readonly Expression[]) => Expression
): AbstractValue {
  const { source, start } = expression
  const nodes = operands.map((_, index): Expression => ({
    kind: 'variable',
    source,
    start,
    name: String(index)
  }))
  const { getFunction, files, limiter } = scope
  const operandScope: Scope = { getVariable: (name) => operands[Number(name)], getFunction, files, limiter }
  return tryEvaluate(() => evaluateLazily(build(nodes), operandScope))
}

const isLazyOrUnknown = ({ candidates, unknownReason }: AbstractValue): boolean =>
  unknownReason !== undefined || candidates[0] instanceof AbstractCollection

function lookUpElement(
  [target, key, fallback]: readonly AbstractValue[],
  { limiter }: Scope
): AbstractValue | undefined {
  if (!target || !key) return undefined
  const elements = selectElements(target, key)
  const unknownReason = findUnknownReason([target, key])
  limiter.chargeSteps(elements.length)
  if (!unknownReason) return elements[0] ?? fallback
  return { ...joinValues(fallback ? [...elements, fallback] : elements, unknownReason), unknownReason }
}

function coalesceValues(args: readonly AbstractValue[]): AbstractValue | undefined {
  const values: AbstractValue[] = []
  for (const { candidates, unknownReason } of args) {
    const nonEmpty = candidates.filter((candidate) => candidate !== null && candidate !== '')
    if (nonEmpty.length > 0 || unknownReason) values.push({ candidates: nonEmpty, unknownReason })
    if (nonEmpty.length === candidates.length && !nonEmpty.some(containsUnknown)) break
  }
  const unknownReason = findUnknownReason(values)
  return unknownReason ? joinValues(values, unknownReason) : values[0]
}

const returnArgument: CollectionFunction = ([value]) => value

/** They work without evaluating the elements of their arguments. */
const COLLECTION_FUNCTIONS = new Map<string, CollectionFunction>([
  ['coalesce', coalesceValues],
  ['lookup', lookUpElement],
  ['merge', (args) => mergeAbstractObjects(args)],
  ['ephemeralasnull', returnArgument],
  ['nonsensitive', returnArgument],
  ['sensitive', returnArgument],
  ['tomap', returnArgument],
  [
    'keys',
    ([object]) =>
      object &&
      createAbstractList(
        listAbstractEntries(object).map(
          ({ key }) =>
            () =>
              key
        ),
        object.unknownReason
      )
  ],
  [
    'length',
    ([collection]) =>
      collection && !collection.unknownReason
        ? createKnownValue(listAbstractEntries(collection).length)
        : undefined
  ]
])

/** Returns the elements that a list function can return, or undefined if `name` is not such a function. */
function approximateListFunction(
  name: string,
  args: readonly AbstractValue[],
  unknownReason: Problem,
  { limiter }: Scope
): AbstractValue | undefined {
  if (name === 'coalescelist') return joinValues(args, unknownReason)
  if (GATHERING_FUNCTIONS.has(name)) {
    const elements = flatMapArray(args, listElementThunks)
    return createUnorderedCollection(
      name === 'flatten' ? flattenElements(elements, limiter) : elements,
      unknownReason
    )
  }
  const [list = createUnknownValue(unknownReason)] = args
  if (FILTERING_FUNCTIONS.has(name)) return createUnorderedCollection(listElementThunks(list), unknownReason)
  if (name !== 'element' && name !== 'one') return undefined
  return joinValues(selectElements(list, createUnknownValue(unknownReason)), unknownReason)
}

/** Converts an ordered list to a tuple, in which `UNKNOWN_SEGMENT` replaces each element with several candidates. */
function createPartialTuple(list: AbstractCollection): LazyValue {
  if (!isAbstractList(list) || list.unknownReason) return UNKNOWN_SEGMENT
  const items = listElementThunks(createKnownValue(list)).map((evaluate) => {
    const [first, second] = evaluate().candidates
    return first === undefined || second !== undefined || isLazy(first) ? UNKNOWN_SEGMENT : first
  })
  return createTuple(items)
}

/** Converts `candidate` to an argument for the exact implementation of the function `name`. */
function convertToOperand(candidate: LazyValue, name: string): LazyValue {
  if (typeof candidate === 'string') return EDITING_FUNCTIONS.has(name) ? removeTags(candidate) : candidate
  if (!(candidate instanceof AbstractCollection)) return candidate
  const { candidates, unknownReason } = candidate.force()
  return unknownReason && name === 'join' ? createPartialTuple(candidate) : (candidates[0] ?? null)
}

/** Calls the function of `call`. `name` has no prefix, and `args` are already expanded. */
export function callWithAbstractArguments(
  call: ExpressionOf<'call'>,
  name: string,
  args: readonly AbstractValue[],
  scope: Scope
): AbstractValue {
  const isAbstract = args.some(isLazyOrUnknown)
  if (isAbstract && !SELECTING_FUNCTIONS.has(name)) {
    // Without this charge, a chain of locals that each double a list would exhaust the memory.
    for (const { candidates } of args) {
      for (const candidate of candidates)
        scope.limiter.chargeSteps(countElements(candidate) * STEPS_PER_ELEMENT)
    }
  }
  const collectionResult = isAbstract ? COLLECTION_FUNCTIONS.get(name)?.(args, scope) : undefined
  if (collectionResult) return collectionResult

  const callExactly = (operands: readonly LazyValue[]): AbstractValue =>
    evaluateWithOperands(call, operands, scope, (nodes) => ({ ...call, args: nodes, expand: false }))
  const forcedArgs = args.map(forceAbstractValue)
  const unknownReason = findUnknownReason(forcedArgs)
  if (!unknownReason) return callExactly(forcedArgs.map(({ candidates }) => candidates[0] ?? null))

  const partialResult = PARTIAL_FUNCTIONS.get(name)?.({
    args,
    unknownReason,
    limiter: scope.limiter,
    callFunction: (otherName, otherArgs) =>
      callWithAbstractArguments(
        { ...call, name: call.name.replace(name, otherName) },
        otherName,
        otherArgs,
        scope
      )
  })
  if (partialResult) return partialResult
  const listResult = approximateListFunction(name, args, unknownReason, scope)
  if (listResult) return { ...listResult, unknownReason }
  const acceptsUnknown = CONCATENATING_FUNCTIONS.has(name) || EDITING_FUNCTIONS.has(name)
  const operands = args.map(({ candidates }) =>
    candidates.map((candidate) => convertToOperand(candidate, name))
  )
  const candidates = flatMapArray(combineCandidates(operands), (combination) =>
    !acceptsUnknown && combination.some(containsUnknown)
      ? [UNKNOWN_SEGMENT]
      : callExactly(combination).candidates
  )
  return { candidates: [...new Set(candidates)], unknownReason }
}
