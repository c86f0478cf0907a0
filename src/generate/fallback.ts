// The fallback for the value of a declaration that cannot be evaluated: the code and the data that it depends on.
import { ErrorCollector } from '../hcl/eval/error-collector.js'
import { getOrInsertComputed } from '../common/cache.js'
import { type Problem, type SourceFile, withErrorLocation } from '../common/errors.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import { reduceExpression } from '../hcl/eval/reduce.js'
import { resolveReference } from '../hcl/eval/resolve-reference.js'
import type { Scope } from '../hcl/eval/scope.js'
import { type Body, type Expression, listChildExpressions, listNestedAttributes } from '../hcl/syntax/ast.js'
import { summarizeSyntax } from '../hcl/syntax/references.js'
import { formatExpression, formatValue } from '../hcl/values/format.js'
import { forceValue } from '../hcl/values/value.js'
import { type Declaration, evaluateDeclaration } from './declaration.js'
import { type GlobalDefinition, listReachableDefinitions } from './global-graph.js'

export interface FallbackValue {
  /** The Terramate files with the declaration and the globals that it refers to. */
  readonly sources: readonly SourceFile[]
  /** The canonical text of the other values that it refers to, such as stack metadata and file contents. */
  readonly values: readonly string[]
}

/** The functions whose results depend on more than their arguments and the stack's path. */
const EXTERNAL_DATA_FUNCTION = /^tm_(?:file|template|vendor|bundle)/

const UNDEFINED_GLOBAL = /global\.\S+ is not defined/

/** Lists a `tm_file` call for each template in `expression`, which is not read if its variables fail. */
function listTemplateReads(expression: Expression): Expression[] {
  const nested = listChildExpressions(expression).flatMap(listTemplateReads)
  if (expression.kind !== 'call' || expression.name !== 'tm_templatefile') return nested
  return [{ ...expression, name: 'tm_file', args: expression.args.slice(0, 1) }, ...nested]
}

function listAvailableValues(body: Body, scope: Scope): string[] {
  const errors = new ErrorCollector(scope.limiter)
  const { references, functionNames } = summarizeSyntax(body)
  const values = references
    .filter(({ root }) => root !== 'global' && root !== 'let')
    .map((reference) =>
      errors.tryEvaluate(() => formatValue(forceValue(resolveReference(reference, scope) ?? null)))
    )
  if (functionNames.values().some((name) => EXTERNAL_DATA_FUNCTION.test(name))) {
    for (const { expression } of listNestedAttributes(body)) {
      values.push(formatExpression(reduceExpression(expression, scope)))
      for (const read of listTemplateReads(expression)) {
        values.push(errors.tryEvaluate(() => formatValue(evaluateExpression(read, scope))))
      }
    }
  }
  return values.map((text) => text ?? '')
}

/** One failed global usually fails many declarations of a stack. */
const globalValuesByScope = new WeakMap<Scope, Map<Body, string[]>>()

/** Evaluates every part of `declaration`, and of the globals that it uses, that does not fail. */
export function computeFallbackValue(
  declaration: Declaration,
  error: Problem | undefined,
  globalDefinitions: readonly GlobalDefinition[],
  stackScope: Scope
): FallbackValue {
  const { syntax, declaredAt } = declaration
  const definitions =
    // A git-ignored file can define the missing global, from any other global.
    error && UNDEFINED_GLOBAL.test(error.message)
      ? globalDefinitions
      : listReachableDefinitions(syntax, globalDefinitions)
  stackScope.limiter.chargeSteps(definitions.length)
  const positions = [
    declaredAt,
    ...definitions,
    ...syntax.flatMap(({ attributes, blocks }) => [...attributes, ...blocks])
  ]
  const scope = declaration.createScope(stackScope)
  const globalValues = getOrInsertComputed(globalValuesByScope, stackScope, () => new Map<Body, string[]>())
  return {
    sources: [...new Set(positions.map(({ source }) => source))],
    values: [
      ...syntax.flatMap((body) => listAvailableValues(body, scope)),
      ...definitions.flatMap(({ body }) =>
        getOrInsertComputed(globalValues, body, () => listAvailableValues(body, stackScope))
      )
    ]
  }
}

/** Evaluates `declaration` in order to report its file reads to `stackScope`. */
export function traceFileReads(
  declaration: Declaration,
  stackScope: Scope,
  listGlobals: () => readonly GlobalDefinition[]
): void {
  // The declaration of a component only returns the error of its attributes, which were evaluated earlier.
  const error = evaluateDeclaration(declaration, stackScope, 'digest')?.error
  if (error || declaration.kind === 'component') {
    withErrorLocation(declaration.declaredAt, () =>
      computeFallbackValue(declaration, error, listGlobals(), stackScope)
    )
  }
}
