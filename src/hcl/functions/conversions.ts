import { convertValue } from '../values/convert.js'
import { HclError } from '../error.js'
import type { HclFunction } from '../eval/scope.js'
import type { Type } from '../values/value.js'
import { type FunctionTable, defineVariadic, defineFunction, withLinearCost } from './define.js'

const defineConversion = (type: Type): HclFunction =>
  defineFunction(1, (args) => convertValue(args.getNullable(0), type))

const defineRemoved = (replacement: string): HclFunction =>
  defineVariadic(0, () => {
    throw new HclError(`This function was removed. Use ${replacement} instead.`)
  })

export const CONVERSIONS: FunctionTable = {
  list: defineRemoved('[…]'),
  map: defineRemoved('{…}'),
  tobool: defineConversion('bool'),
  tolist: defineConversion({ kind: 'list', element: 'dynamic' }),
  tomap: defineConversion({ kind: 'map', element: 'dynamic' }),
  tonumber: defineConversion('number'),
  toset: withLinearCost(defineConversion({ kind: 'set', element: 'dynamic' })),
  tostring: defineConversion('string')
}
