// The common form of everything that is evaluated for a stack: files, scripts, variables, inputs and asserts.
import { type Problem, type SourcePosition, withErrorLocation } from '../common/errors.js'
import type { Scope } from '../hcl/eval/scope.js'
import type { Body } from '../hcl/syntax/ast.js'
import type { ConfigValueKind } from './model.js'

/**
 * What a result is needed for. For `code`, evaluation continues after an error and keeps every part that has a value,
 * so that the module calls in a failed file are still found. For `digest`, that is not necessary.
 */
export type EvaluationMode = 'code' | 'digest'

export interface Evaluation {
  /** The canonical text of the value. It has no meaning if `error` is set, and a script omits it in the mode `code`. */
  readonly text: string
  readonly error: Problem | undefined
  /** The content of a `generate_file` block that did not fail. */
  readonly plainText?: string | undefined
}

export interface Declaration<Result extends Evaluation = Evaluation> {
  readonly kind: ConfigValueKind
  readonly name: string
  readonly declaredAt: SourcePosition
  /** All code that the value is evaluated from, apart from globals. */
  readonly syntax: readonly Body[]
  /** True if `syntax` is not only in the Terramate files of the stack and its ancestors. */
  readonly isExternal?: boolean
  /** True for a `generate_file` block. */
  readonly isPlainText?: boolean
  /** Adds the declaration's own variables, such as `let`, and functions to the scope of its stack. */
  createScope(stackScope: Scope): Scope
  /** Returns undefined if the declaration is disabled. Throws only `FatalError`s. */
  evaluate(scope: Scope, mode: EvaluationMode): Result | undefined
}

export function evaluateDeclaration<Result extends Evaluation>(
  declaration: Declaration<Result>,
  stackScope: Scope,
  mode: EvaluationMode
): Result | undefined {
  return withErrorLocation(declaration.declaredAt, () =>
    declaration.evaluate(declaration.createScope(stackScope), mode)
  )
}
