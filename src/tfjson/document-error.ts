import { PlanError } from '../common/errors.js'

export interface DocumentContext {
  /** The name of the document in error messages. */
  readonly displayName: string
  /** The hint of errors that have no more specific one. */
  readonly hint: string
}

/**
 * An invalid document. Documents hold secrets, so the message never quotes one. `summary` and `hint` are
 * separate so that a report on many documents can print a shared hint once.
 */
export class DocumentError extends PlanError {
  readonly summary: string
  readonly hint: string

  /** `predicate` completes a sentence whose subject is `context.displayName`. */
  constructor(context: DocumentContext, predicate: string, hint: string = context.hint) {
    super(`${context.displayName} ${predicate}. ${hint}`)
    this.summary = `${context.displayName} ${predicate}.`
    this.hint = hint
  }
}
