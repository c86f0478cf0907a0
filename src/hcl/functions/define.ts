import { ConfigError, type Problem } from '../../common/errors.js'
import type { Arguments, HclFunction } from '../eval/scope.js'
import { type StepLimiter, memoizePerRun } from '../eval/step-limiter.js'
import { type LazyValue, type Value, getValueSize } from '../values/value.js'

/** A group of functions, by their names without `tm_`. */
export type FunctionTable = Readonly<Record<string, HclFunction>>

type Implementation = (args: Arguments) => LazyValue

/** The cost of comparing a text with an equal key of a cache. */
const CHARACTERS_COMPARED_PER_STEP = 1024

export const defineFunction = (argumentCount: number, call: Implementation): HclFunction => ({
  arity: [argumentCount, argumentCount],
  call
})

export const defineVariadic = (minArgumentCount: number, call: Implementation): HclFunction => ({
  arity: [minArgumentCount, Infinity],
  call
})

export const defineStringFunction = (call: (text: string, args: Arguments) => LazyValue): HclFunction =>
  defineFunction(1, (args) => call(args.getString(0), args))

/** For a function that processes every byte of its arguments: charges one step for each before the call. */
export const withLinearCost = (definition: HclFunction): HclFunction => ({
  ...definition,
  call(args) {
    for (let index = 0; index < args.length; index++) {
      args.scope.limiter.chargeSteps(getValueSize(args.getNullable(index)))
    }
    return definition.call(args)
  }
})

/** For a function that caches its normalized results and charges for computing them. A cache hit is not charged. */
export const withCachedResult = (definition: HclFunction): HclFunction => ({ ...definition, selects: true })

/** Defines a function that decodes each distinct text once per run. `decode` must charge for its work. */
export function defineDecoder(decode: (text: string, limiter: StepLimiter) => Value): HclFunction {
  const decodeOnce = memoizePerRun(decode)
  return withCachedResult(
    defineStringFunction((text, { scope: { limiter } }) => {
      limiter.chargeSteps(text.length / CHARACTERS_COMPARED_PER_STEP)
      return decodeOnce(text, limiter)
    })
  )
}

/**
 * For a value that Terramate or Terraform computes and this implementation does not. The error is not an
 * `HclError`, because `try` would replace it with a fallback that the real program does not return.
 */
export const createUnsupportedError = (reason: string): Problem =>
  new ConfigError(`This call is not supported, because ${reason}. Replace it with its value.`)

export const defineUnsupported = (reason: string): HclFunction => ({
  arity: [0, Infinity],
  lazy: true,
  call() {
    throw createUnsupportedError(reason)
  }
})
