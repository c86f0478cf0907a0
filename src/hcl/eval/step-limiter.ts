import { getOrInsertComputed } from '../../common/cache.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'

const BYTES_PER_STEP = 32
const STEPS_PER_CAUGHT_ERROR = 50
const STEPS_PER_MICROSECOND = 3

const isStackOverflow = (error: unknown): boolean =>
  (error as Partial<Error>).message?.endsWith('Maximum call stack size exceeded') === true

/** Enforces the limits on evaluation steps, for each expression and for the whole run. */
export class StepLimiter {
  private totalSteps = 0
  private stepsBeforeExpression = 0
  private depth = 0

  get stepCount(): number {
    return this.totalSteps
  }

  chargeSteps(steps: number): void {
    this.totalSteps += steps
    if (this.depth > 0 && this.totalSteps - this.stepsBeforeExpression > LIMITS.expressionSteps.max) {
      throw new LimitExceededError('This expression', LIMITS.expressionSteps)
    }
    if (this.totalSteps > LIMITS.runSteps.max) throw new LimitExceededError('Evaluation', LIMITS.runSteps)
  }

  /** Charges for traversing or building a value of `size` bytes. */
  chargeSize(size: number): void {
    this.chargeSteps(size / BYTES_PER_STEP)
  }

  chargeCaughtError(): void {
    this.chargeSteps(STEPS_PER_CAUGHT_ERROR)
  }

  /** Runs `work`, a library call whose steps cannot be counted, and charges for its CPU time. */
  chargeCpuTime<T>(work: () => T): T {
    const start = process.cpuUsage()
    const result = work()
    const { user } = process.cpuUsage(start)
    this.chargeSteps(1 + user * STEPS_PER_MICROSECOND)
    return result
  }

  /** Runs `work` as one expression. Nested calls, as for a global that reads a global, share the outermost limit. */
  runExpression<T>(work: () => T): T {
    if (this.depth === 0) this.stepsBeforeExpression = this.totalSteps
    if (this.depth >= LIMITS.nesting.max)
      throw new LimitExceededError('This chain of references', LIMITS.nesting)
    this.depth++
    try {
      return work()
    } catch (error) {
      // Deep expressions in a long chain of references can overflow the call stack although each is within its limit.
      if (this.depth === 1 && isStackOverflow(error))
        throw new LimitExceededError('This expression', LIMITS.nesting)
      throw error
    } finally {
      this.depth--
    }
  }
}

/** Memoizes `compute` by `text` for the lifetime of a limiter, so that its steps are charged once for all stacks. */
export function memoizePerRun<T>(
  compute: (text: string, limiter: StepLimiter) => T
): (text: string, limiter: StepLimiter) => T {
  const resultsByRun = new WeakMap<StepLimiter, Map<string, T>>()
  return (text, limiter) => {
    const results = getOrInsertComputed(resultsByRun, limiter, () => new Map<string, T>())
    return getOrInsertComputed(results, text, () => compute(text, limiter))
  }
}
