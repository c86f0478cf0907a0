// Functions that keep the known parts of partly known arguments, although their result has another shape.
import { posix } from 'node:path'
import { flatMapArray } from '../../common/arrays.js'
import { once } from '../../common/cache.js'
import type { Problem } from '../../common/errors.js'
import { UNKNOWN_SEGMENT } from '../../fs/path-spec.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { type LazyValue, isMapping, isSequence } from '../values/value.js'
import {
  STEPS_PER_ELEMENT,
  countElements,
  createAbstractList,
  createAbstractObject,
  createAbstractTuple,
  createUnorderedCollection,
  listAbstractEntries,
  listElementThunks
} from './collections.js'
import { removeTags } from './strings.js'
import {
  type AbstractThunk,
  type AbstractValue,
  containsUnknown,
  createKnownValue,
  createUnknownValue,
  getStringCandidates,
  isAbstractList,
  joinValues
} from './value.js'

interface PartialCall {
  readonly args: readonly AbstractValue[]
  /** Why one of `args` is not known. */
  readonly unknownReason: Problem
  readonly limiter: StepLimiter
  readonly callFunction: (name: string, args: readonly AbstractValue[]) => AbstractValue
}

/** Returns undefined if it has nothing to add to the general rule, which calls the function for known candidates. */
type PartialFunction = (call: PartialCall) => AbstractValue | undefined

/** A private-use character. It replaces `UNKNOWN_SEGMENT`, which neither JSON nor YAML allows. */
const DOCUMENT_PLACEHOLDER = '\uE000'

const listPartialStrings = (value: AbstractValue | undefined): string[] =>
  (value ? getStringCandidates(value) : [])
    .map(removeTags)
    .filter((text) => containsUnknown(text) && text !== UNKNOWN_SEGMENT)

/** The collection remains a candidate, so that a search for paths finds its strings. Text operations ignore it. */
const encodeDocument: PartialFunction = ({ args, unknownReason }) => {
  const collections = flatMapArray(args, ({ candidates }) => candidates).filter(
    (candidate) => countElements(candidate) > 0
  )
  return { candidates: [UNKNOWN_SEGMENT, ...collections], unknownReason }
}

function restoreUnknownSegments(value: LazyValue, unknownReason: Problem): AbstractValue {
  if (typeof value === 'string' && value.includes(DOCUMENT_PLACEHOLDER))
    return { candidates: [value.replaceAll(DOCUMENT_PLACEHOLDER, UNKNOWN_SEGMENT)], unknownReason }
  if (!isSequence(value) && !isMapping(value)) return createKnownValue(value)
  const restore = ({ candidates: [candidate = null] }: AbstractValue): AbstractValue =>
    restoreUnknownSegments(candidate, unknownReason)
  const entries = listAbstractEntries(createKnownValue(value)).map((entry) => ({
    key: restore(entry.key),
    value: () => restore(entry.value())
  }))
  return isSequence(value)
    ? createAbstractTuple(entries.map((entry) => entry.value))
    : createAbstractObject(entries)
}

/** Decodes a rendered template. The result can also be any other value, because an unknown part can add syntax. */
const createDecoder =
  (name: string): PartialFunction =>
  ({ args: [document], unknownReason, callFunction }) => {
    if (!document || listPartialStrings(document).length === 0) return undefined
    const values = getStringCandidates(document).flatMap((text) => {
      const source = removeTags(text).replaceAll(UNKNOWN_SEGMENT, DOCUMENT_PLACEHOLDER)
      const result = callFunction(name, [createKnownValue(source)])
      return result.unknownReason ? [] : restoreUnknownSegments(result.candidates[0] ?? null, unknownReason)
    })
    return joinValues([createUnknownValue(unknownReason), ...values], unknownReason)
  }

const getDirectoryName: PartialFunction = ({ args: [path], unknownReason }) => {
  if (!path || listPartialStrings(path).length === 0) return undefined
  const candidates = flatMapArray(getStringCandidates(path).map(removeTags), (text) => {
    const directory = posix.dirname(text)
    // An unknown part of the last segment can contain separators.
    const unknownIndex = text.indexOf(UNKNOWN_SEGMENT, text.lastIndexOf('/') + 1)
    return unknownIndex < 0 ? [directory] : [directory, text.slice(0, unknownIndex + 1)]
  })
  return { candidates, unknownReason }
}

/** Formats the union of the elements of each list, because their positions are not known. */
const formatList: PartialFunction = ({ args, unknownReason, callFunction }) => {
  const joinElements = (argument: AbstractValue): AbstractValue =>
    joinValues(
      flatMapArray(argument.candidates, (candidate) => {
        const value = { candidates: [candidate], unknownReason }
        return isAbstractList(candidate) ? listElementThunks(value).map((evaluate) => evaluate()) : [value]
      }),
      unknownReason
    )
  return createUnorderedCollection([() => callFunction('format', args.map(joinElements))], unknownReason)
}

const createProduct: PartialFunction = ({ args, limiter }) => {
  let combinations: AbstractThunk[][] = [[]]
  for (const elements of args.map(listElementThunks)) {
    limiter.chargeSteps(combinations.length * elements.length * args.length * STEPS_PER_ELEMENT)
    combinations = combinations.flatMap((combination) => elements.map((element) => [...combination, element]))
  }
  return createAbstractList(
    combinations.map((combination) => () => createAbstractTuple(combination)),
    args.find(({ unknownReason }) => unknownReason)?.unknownReason
  )
}

const zipLists: PartialFunction = ({ args: [keys, values], unknownReason }) => {
  if (!keys || !values) return undefined
  const valueThunks = listElementThunks(values)
  const keyThunks = listElementThunks(keys)
  if (!keys.unknownReason && !values.unknownReason && keyThunks.length === valueThunks.length) {
    return createAbstractObject(
      keyThunks.map((getKey, index) => ({ key: getKey(), value: valueThunks[index] as AbstractThunk }))
    )
  }
  const getAnyValue = (): AbstractValue => ({
    ...joinValues(
      valueThunks.map((evaluate) => evaluate()),
      unknownReason
    ),
    unknownReason
  })
  const value = once(getAnyValue)
  return createAbstractObject(
    keyThunks.map((getKey) => ({ key: getKey(), value })),
    unknownReason
  )
}

export const PARTIAL_FUNCTIONS: ReadonlyMap<string, PartialFunction> = new Map([
  ['dirname', getDirectoryName],
  ['formatlist', formatList],
  ['jsondecode', createDecoder('jsondecode')],
  ['jsonencode', encodeDocument],
  ['setproduct', createProduct],
  ['yamldecode', createDecoder('yamldecode')],
  ['yamlencode', encodeDocument],
  ['zipmap', zipLists]
])
