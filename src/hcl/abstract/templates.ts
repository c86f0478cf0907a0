// The templates of `templatefile` and `templatestring`.
import { getOrInsertComputed } from '../../common/cache.js'
import type { SourceFile } from '../../common/errors.js'
import { type StepLimiter, memoizePerRun } from '../eval/step-limiter.js'
import type { Expression } from '../syntax/ast.js'
import { parseTemplate } from '../syntax/parse.js'
import {
  type AbstractScope,
  type AbstractValue,
  createKnownValue,
  createUnknownValue,
  joinValues,
  selectElements
} from './value.js'

const getTemplatesByText = memoizePerRun(() => new Map<string, Expression>())

/** Parses `source` once in each run. */
export function parseTemplateText(source: SourceFile, limiter: StepLimiter): Expression {
  return getOrInsertComputed(getTemplatesByText(source.path, limiter), source.text, () => {
    limiter.chargeSize(source.text.length)
    return parseTemplate(source)
  })
}

/** Returns the scope of a template: the functions of `scope`, and the attributes of `variables`. */
export const createTemplateScope = (variables: AbstractValue, scope: AbstractScope): AbstractScope => ({
  ...scope,
  getVariable: () => undefined,
  getAbstractVariable(name) {
    const { unknownReason } = variables
    const values = selectElements(variables, createKnownValue(name))
    if (!unknownReason) return values[0]
    return values.length > 0 ? joinValues(values, unknownReason) : createUnknownValue(unknownReason)
  }
})
