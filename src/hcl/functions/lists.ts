import { sortStrings } from '../../common/sort.js'
import type { Arguments } from '../eval/scope.js'
import {
  asBoolean,
  asString,
  convertValue,
  computeFingerprint,
  convertToList,
  getType,
  unifyTypes
} from '../values/convert.js'
import { HclError } from '../error.js'
import { type HclNumber, applyArithmetic, compareNumbers } from '../values/numbers.js'
import {
  type Sequence,
  type Value,
  describeType,
  areValuesEqual,
  isMapping,
  isSequence,
  createSequence,
  createStringList,
  createTuple
} from '../values/value.js'
import { getInt64 } from './arithmetic.js'
import { splitGraphemes } from './graphemes.js'
import { type FunctionTable, defineVariadic, defineFunction, withLinearCost } from './define.js'

/** Terraform has the same limit, so `try` catches the error. */
const MAX_RANGE_LENGTH = 1024

/** Returns `items` in a sequence of the same type as the first argument. A set becomes a list. */
const createSubsequence = ({ kind, element }: Sequence, items: readonly Value[]): Sequence =>
  createSequence(kind === 'tuple' ? kind : 'list', items, element)

export const removeDuplicateValues = (items: readonly Value[]): Value[] => [
  ...new Map(items.map((item) => [computeFingerprint(item), item])).values()
]

const flattenValue = (value: Value): Value[] =>
  isSequence(value) ? value.items.flatMap(flattenValue) : [value]

const getBooleans = (args: Arguments): boolean[] =>
  args.getSequence(0).items.map((item) => item !== null && asBoolean(item))

function getLength(args: Arguments): number {
  const value = args.getValue(0)
  if (typeof value === 'string') return splitGraphemes(value, args.scope.limiter).length
  if (isSequence(value)) return value.items.length
  if (isMapping(value)) return value.entries.size
  throw new HclError(`Expected a string or a collection, but found ${describeType(value)}.`)
}

function concatenateLists(args: Arguments): Sequence {
  const parts = args.mapRest(0, (index) => args.getOrderedSequence(index))
  const items = parts.flatMap((part) => part.items)
  const element = parts.every(({ kind }) => kind === 'list') && unifyTypes(parts.map((part) => part.element))
  return element ? convertToList(items, element) : createTuple(items)
}

function createRange(args: Arguments): Sequence {
  const [start, end] = args.length === 1 ? [0, args.getNumber(0)] : [args.getNumber(0), args.getNumber(1)]
  const step = args.length === 3 ? args.getNumber(2) : compareNumbers(end, start) || 1
  const direction = compareNumbers(step, 0) || 1
  if (compareNumbers(start, end) === direction) {
    throw new HclError('Invalid step: its sign must lead from the start to the end.')
  }
  const items: HclNumber[] = []
  for (
    let item = start;
    compareNumbers(end, item) === direction;
    item = applyArithmetic('+', item, step, args.scope.limiter)
  ) {
    if (items.push(item) > MAX_RANGE_LENGTH)
      throw new HclError(`The result has more than ${MAX_RANGE_LENGTH} elements.`)
  }
  return createSequence('list', items, 'number')
}

function splitIntoChunks(args: Arguments): Sequence {
  const list = args.getList(0)
  const size = args.getInteger(1) || list.items.length
  if (size < 0) throw new HclError(`Invalid size ${size}: expected a non-negative integer.`)
  const chunks: Sequence[] = []
  for (let start = 0; start < list.items.length; start += size) {
    chunks.push(createSubsequence(list, list.items.slice(start, start + size)))
  }
  return createSequence('list', chunks, getType(list))
}

function selectByKeys(args: Arguments): Sequence {
  const [values, keys, searchSet] = [args.getList(0), args.getList(1), args.getList(2)]
  const type = unifyTypes([keys.element, searchSet.element])
  if (!type) throw new HclError('The keys and the search set must have the same type.')
  if (values.items.length !== keys.items.length)
    throw new HclError('Expected the same number of keys and values.')
  const fingerprints = new Set(searchSet.items.map((key) => computeFingerprint(convertValue(key, type))))
  const matches = keys.items.map((key) => fingerprints.has(computeFingerprint(convertValue(key, type))))
  return createSubsequence(
    values,
    values.items.filter((_, index) => matches[index])
  )
}

export const LISTS: FunctionTable = {
  alltrue: defineFunction(1, (args) => getBooleans(args).every(Boolean)),
  anytrue: defineFunction(1, (args) => getBooleans(args).some(Boolean)),
  chunklist: defineFunction(2, splitIntoChunks),
  compact: defineFunction(1, (args) =>
    createStringList(
      args.getSequence(0).items.flatMap((item) => (item === null || item === '' ? [] : asString(item)))
    )
  ),
  concat: defineVariadic(1, concatenateLists),
  contains: defineFunction(2, (args) => {
    const searchValue = args.getValue(1)
    return args.getSequence(0).items.some((item) => areValuesEqual(item, searchValue))
  }),
  distinct: withLinearCost(
    defineFunction(1, (args) => {
      const list = args.getList(0)
      return createSubsequence(list, removeDuplicateValues(list.items))
    })
  ),
  element: defineFunction(2, (args) => {
    const { items } = args.getOrderedSequence(0)
    if (items.length === 0) throw new HclError('Cannot take an element of an empty list.')
    return items.at(Number(getInt64(args, 1) % BigInt(items.length))) ?? null
  }),
  flatten: defineFunction(1, (args) => createTuple(flattenValue(args.getSequence(0)))),
  index: defineFunction(2, (args) => {
    const searchValue = args.getValue(1)
    const index = args.getOrderedSequence(0).items.findIndex((item) => areValuesEqual(item, searchValue))
    if (index < 0) throw new HclError('The list does not contain this value.')
    return index
  }),
  length: { arity: [1, 1], selects: true, call: getLength },
  matchkeys: withLinearCost(defineFunction(3, selectByKeys)),
  // eslint-disable-next-line id-denylist -- The name of a Terraform function.
  one: defineFunction(1, (args) => {
    const { items } = args.getSequence(0)
    if (items.length > 1) throw new HclError(`Expected one element or none, but found ${items.length}.`)
    return items[0] ?? null
  }),
  range: { arity: [1, 3], call: createRange },
  reverse: defineFunction(1, (args) =>
    createSubsequence(args.getSequence(0), args.getSequence(0).items.toReversed())
  ),
  slice: defineFunction(3, (args) => {
    const [list, start, end] = [args.getOrderedSequence(0), args.getInteger(1), args.getInteger(2)]
    if (start < 0 || start > end || end > list.items.length) {
      throw new HclError(
        `Invalid range ${start} to ${end}: the ${list.kind} has ${list.items.length} elements.`
      )
    }
    return createSubsequence(list, list.items.slice(start, end))
  }),
  sort: defineFunction(1, (args) => createStringList(sortStrings(args.getStrings(0))))
}
