import { type Problem, type SourcePosition, addErrorLocation, isRecoverable } from '../../common/errors.js'
import type { StepLimiter } from './step-limiter.js'

/** Keeps the first recoverable error of an evaluation that continues after errors. Other errors are thrown. */
export class ErrorCollector {
  error: Problem | undefined

  constructor(private readonly limiter: StepLimiter) {}

  /** Returns the result of `evaluate`, or undefined if it fails. */
  tryEvaluate<T>(evaluate: () => T): T | undefined {
    try {
      return evaluate()
    } catch (error) {
      this.addError(error)
      return undefined
    }
  }

  /** Returns the result of `loading`, or undefined if it fails. `position` locates an error without a location. */
  async tryLoad<T>(loading: Promise<T>, position: SourcePosition): Promise<T | undefined> {
    try {
      return await loading
    } catch (error) {
      this.addError(addErrorLocation(error, position))
      return undefined
    }
  }

  private addError(error: unknown): void {
    if (!isRecoverable(error)) throw error
    this.limiter.chargeCaughtError()
    this.error ??= error
  }
}
