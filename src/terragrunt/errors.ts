import type { Problem } from '../common/errors.js'
import { isAnalysisError } from '../hcl/abstract/value.js'

/** Returns the result of `analyze`. After an error in the code or an exceeded limit, calls `onError` and returns undefined. */
export function tryAnalyze<Result>(
  analyze: () => Result,
  onError?: (error: Problem) => void
): Result | undefined {
  try {
    return analyze()
  } catch (error) {
    if (!isAnalysisError(error)) throw error
    onError?.(error)
    return undefined
  }
}
