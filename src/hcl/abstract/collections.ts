// Constructors and operations for collections whose elements are evaluated on demand.
import { flatMapArray } from '../../common/arrays.js'
import { getOrInsertComputed, once } from '../../common/cache.js'
import type { Problem } from '../../common/errors.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { type LazyValue, isMapping, isSequence } from '../values/value.js'
import {
  AbstractCollection,
  type AbstractEntry,
  type AbstractThunk,
  type AbstractValue,
  LIST,
  containsUnknown,
  createKnownValue,
  createUnknownValue,
  createUnknownValueError,
  getStringCandidates,
  isAbstractList,
  joinValues,
  listCandidateEntries
} from './value.js'

/** The `name` of an `AbstractCollection` that an object expression or `merge` creates. */
export const OBJECT = 'object'

/** The cost of creating the thunk of an element. */
export const STEPS_PER_ELEMENT = 10

/** The entries of one object. `unknownReason` is set if some of them may be absent at run time. */
interface ObjectLayer {
  readonly entries: readonly AbstractEntry[]
  readonly unknownReason: Problem | undefined
}

/** Returns the number of entries of `candidate` without listing them. It is 0 for a primitive or a namespace. */
export function countElements(candidate: LazyValue): number {
  if (isSequence(candidate)) return candidate.items.length
  if (isMapping(candidate)) return candidate.entries.size
  return candidate instanceof AbstractCollection
    ? candidate.attributes.size + candidate.unkeyedEntries.length
    : 0
}

/** Returns the entries of every candidate of `collection`. */
export function listAbstractEntries(collection: AbstractValue): AbstractEntry[] {
  const getUnknownReason = once(
    () => collection.unknownReason ?? createUnknownValueError('the keys of this collection')
  )
  return flatMapArray(collection.candidates, (candidate) => listCandidateEntries(candidate, getUnknownReason))
}

export const listElementThunks = (collection: AbstractValue): AbstractThunk[] =>
  listAbstractEntries(collection).map(({ value }) => value)

export const createAbstractTuple = (elements: readonly AbstractThunk[]): AbstractValue =>
  createKnownValue(
    new AbstractCollection(LIST, new Map(elements.map((element, index) => [String(index), element])))
  )

/** Creates a list that contains some of `elements`, in an unknown order. */
export function createUnorderedCollection(
  elements: readonly AbstractThunk[],
  unknownReason: Problem
): AbstractValue {
  const key = createUnknownValue(unknownReason)
  const entries = elements.map((element) => ({ key, value: once(element) }))
  return { candidates: [new AbstractCollection(LIST, new Map(), unknownReason, entries)], unknownReason }
}

/** Creates a tuple, or an unordered collection if there is an `unknownReason`. */
export const createAbstractList = (
  elements: readonly AbstractThunk[],
  unknownReason: Problem | undefined
): AbstractValue =>
  unknownReason ? createUnorderedCollection(elements, unknownReason) : createAbstractTuple(elements)

/** An entry that is certainly present replaces earlier ones with its key. Any other entry adds candidates. */
function mergeLayers(layers: readonly ObjectLayer[]): AbstractValue {
  const thunksByKey = new Map<string, AbstractThunk[]>()
  const unkeyedEntries: AbstractEntry[] = []
  let unknownReason: Problem | undefined
  for (const layer of layers) {
    unknownReason ??= layer.unknownReason
    for (const { key, value } of layer.entries) {
      unknownReason ??= key.unknownReason
      for (const name of getStringCandidates(key)) {
        if (containsUnknown(name))
          unkeyedEntries.push({ key: { ...key, candidates: [name] }, value: once(value) })
        else if (layer.unknownReason ?? key.unknownReason)
          getOrInsertComputed(thunksByKey, name, () => []).push(value)
        else thunksByKey.set(name, [value])
      }
    }
  }
  const attributes = new Map<string, AbstractThunk>()
  for (const [name, thunks] of thunksByKey) {
    attributes.set(name, () => {
      const values = thunks.map((evaluate) => evaluate())
      return unknownReason ? joinValues(values, unknownReason) : (values[0] ?? createKnownValue(null))
    })
  }
  return {
    candidates: [new AbstractCollection(OBJECT, attributes, unknownReason, unkeyedEntries)],
    unknownReason
  }
}

/** `unknownReason` is set if some of `entries` may be absent at run time. */
export const createAbstractObject = (
  entries: readonly AbstractEntry[],
  unknownReason?: Problem
): AbstractValue => mergeLayers([{ entries, unknownReason }])

/** As the function `merge`. `unknownReason`, if given, replaces that of each object that is not known. */
export const mergeAbstractObjects = (
  objects: readonly AbstractValue[],
  unknownReason?: Problem
): AbstractValue =>
  mergeLayers(
    objects.map((object) => ({
      entries: listAbstractEntries(object),
      unknownReason: object.unknownReason && (unknownReason ?? object.unknownReason)
    }))
  )

/** As the function `flatten`: replaces each list among `elements` by its elements, at any depth. */
export function flattenElements(elements: readonly AbstractThunk[], limiter: StepLimiter): AbstractThunk[] {
  limiter.chargeSteps(elements.length * STEPS_PER_ELEMENT)
  return flatMapArray(elements, (evaluate) => {
    const element = evaluate()
    const lists = element.candidates.filter(isAbstractList)
    if (lists.length === 0) return [() => element]
    const nested = flattenElements(listElementThunks({ ...element, candidates: lists }), limiter)
    const others = element.candidates.filter((candidate) => !isAbstractList(candidate))
    return others.length === 0 ? nested : [...nested, () => ({ ...element, candidates: others })]
  })
}
