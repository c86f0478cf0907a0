import { quote } from '../../common/errors.js'
import type { Arguments } from '../eval/scope.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { HclError } from '../error.js'
import { type Value, describeType, isSequence, createStringList } from '../values/value.js'
import { convertToLowerCase } from './strings.js'
import { type FunctionTable, defineFunction, withLinearCost } from './define.js'

/** Terramate's own functions do not convert a number or a boolean to a string. */
export function requireStringList(list: Value): string[] {
  if (!isSequence(list) || list.kind === 'set') {
    throw new HclError(`Expected a list of strings, but found ${describeType(list)}.`)
  }
  return list.items.map((item) => {
    if (typeof item !== 'string')
      throw new HclError(`Expected only strings, but found ${describeType(item)}.`)
    return item
  })
}

const mapStrings = (value: Value, mapString: (text: string) => string): Value =>
  typeof value === 'string' ? mapString(value) : createStringList(requireStringList(value).map(mapString))

const createSlug = (text: string, limiter: StepLimiter): string =>
  convertToLowerCase(text, limiter).replace(/[^a-z\d_]/gu, '-')

function restoreOriginals(args: Arguments): Value {
  const { limiter } = args.scope
  const getLookupKey = (text: string): string =>
    convertToLowerCase(text, limiter).replace(/-+/g, '-').replace(/-$/, '')
  const originals = Map.groupBy(requireStringList(args.getValue(1)), (original) =>
    getLookupKey(createSlug(original, limiter))
  )
  return mapStrings(args.getValue(0), (text) => {
    const [original = text, secondOriginal] = originals.get(getLookupKey(text)) ?? []
    if (secondOriginal === undefined) return original
    throw new HclError(`${quote(text)} is the slug of both ${quote(original)} and ${quote(secondOriginal)}.`)
  })
}

export const SLUGS: FunctionTable = {
  slug: withLinearCost(
    defineFunction(1, (args) => mapStrings(args.getValue(0), (text) => createSlug(text, args.scope.limiter)))
  ),
  unslug: withLinearCost(defineFunction(2, restoreOriginals))
}
