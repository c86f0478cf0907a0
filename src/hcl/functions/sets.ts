import type { Arguments } from '../eval/scope.js'
import { computeFingerprint, convertToSet, unifyTypes } from '../values/convert.js'
import { HclError } from '../error.js'
import {
  type Sequence,
  type Type,
  type Value,
  checkSize,
  createSequence,
  createTuple
} from '../values/value.js'
import { type FunctionTable, defineVariadic, defineFunction, withLinearCost } from './define.js'

/** Converts the arguments to sets of the same type, and applies `combine` to them. */
function combineSets(args: Arguments, combine: (sets: (readonly Value[])[]) => readonly Value[]): Sequence {
  const sets = args
    .mapRest(0, (index) => args.getSequence(index))
    .map(({ items, element }) => convertToSet(items, element))
  const element = unifyTypes(sets.map((set) => set.element))
  if (!element) throw new HclError('The elements of all sets must have the same type.')
  return convertToSet(combine(sets.map(({ items }) => convertToSet(items, element).items)), element)
}

function filterByMembership(
  items: readonly Value[],
  others: readonly Value[],
  keepsMembers: boolean
): Value[] {
  const fingerprints = new Set(others.map(computeFingerprint))
  return items.filter((item) => fingerprints.has(computeFingerprint(item)) === keepsMembers)
}

function computeProduct(args: Arguments): Sequence {
  const factors = args.mapRest(0, (index) => args.getList(index))
  const count = factors.reduce((product, { items }) => items.length && product && product * items.length, 1)
  args.scope.limiter.chargeSteps(count * (factors.length + 4))
  const size = factors.reduce((sum, { size, items }) => sum + (count && (size / items.length) * count), 0)
  checkSize(size)
  const hasSet = factors.some((_, index) => args.getSequence(index).kind === 'set')
  if (hasSet) args.scope.limiter.chargeSteps(size)
  const rows = Array.from({ length: count }, (_, row) => {
    let period = count
    return createTuple(
      factors.map(({ items }) => {
        period /= items.length
        return items[Math.floor(row / period) % items.length] ?? null
      })
    )
  })
  const element: Type = { kind: 'tuple', elements: factors.map((factor) => factor.element) }
  return hasSet ? convertToSet(rows, element) : createSequence('list', rows, element)
}

export const SETS: FunctionTable = {
  setintersection: withLinearCost(
    defineVariadic(1, (args) =>
      combineSets(args, (sets) => sets.reduce((left, right) => filterByMembership(left, right, true)))
    )
  ),
  setproduct: defineVariadic(2, computeProduct),
  setsubtract: withLinearCost(
    defineFunction(2, (args) =>
      combineSets(args, ([left = [], right = []]) => filterByMembership(left, right, false))
    )
  ),
  setunion: withLinearCost(defineVariadic(1, (args) => combineSets(args, (sets) => sets.flat())))
}
