import { asBoolean, convertValue, getType, unifyTypes } from '../values/convert.js'
import { HclError } from '../error.js'
import type { Arguments, HclFunction } from '../eval/scope.js'
import type { LazyValue } from '../values/value.js'
import { type FunctionTable, defineVariadic } from './define.js'

/** Catches only an `HclError`, which Terramate raises too. Limits and unsupported calls pass through. */
function tryEvaluate(args: Arguments, index: number): LazyValue | HclError {
  try {
    return args.getOperand(index)
  } catch (error) {
    if (!(error instanceof HclError)) throw error
    args.scope.limiter.chargeCaughtError()
    return error
  }
}

function evaluateFirstSuccessful(args: Arguments): LazyValue {
  for (let index = 0; index < args.length - 1; index++) {
    const result = tryEvaluate(args, index)
    if (!(result instanceof HclError)) return result
  }
  return args.getOperand(args.length - 1)
}

export const TERNARY: HclFunction = {
  arity: [3, 3],
  lazy: true,
  call: (args) => args.getOperand(asBoolean(args.getOperand(0)) ? 1 : 2)
}

export const CONTROL: FunctionTable = {
  try: { arity: [1, Infinity], lazy: true, call: evaluateFirstSuccessful },
  can: { arity: [1, 1], lazy: true, call: (args) => !(tryEvaluate(args, 0) instanceof HclError) },
  coalesce: defineVariadic(1, (args) => {
    const values = args.mapRest(0, (index) => args.getNullable(index))
    const type = unifyTypes(values.map(getType))
    if (!type) throw new HclError('All arguments must have the same type.')
    const selected = values.find((value) => value !== null && value !== '')
    if (selected === undefined) throw new HclError('Every argument is null or an empty string.')
    return convertValue(selected, type)
  }),
  coalescelist: defineVariadic(1, (args) => {
    const selected = args
      .mapRest(0, (index) => args.getOrderedSequence(index))
      .find(({ items }) => items.length > 0)
    if (!selected) throw new HclError('Every argument is empty.')
    return selected
  })
}
