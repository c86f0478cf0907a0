import { Problem, formatLocation } from '../../src/common/errors.js'

function requireProblem(error: unknown): Problem {
  if (error instanceof Problem) return error
  throw error
}

function throwUnexpectedSuccess(): never {
  throw new Error('Expected a Problem, but nothing was thrown.')
}

/** Returns the `Problem` that `work` must throw. */
export function captureError(work: () => unknown): Problem {
  try {
    work()
  } catch (error) {
    return requireProblem(error)
  }
  return throwUnexpectedSuccess()
}

export const captureErrorMessage = (work: () => unknown) => captureError(work).message

/** Returns `file:line: message` of the `Problem` that `work` must reject with. */
export async function captureRejection(work: Promise<unknown>) {
  const { where, message } = await work.then(throwUnexpectedSuccess, requireProblem)
  return `${where ? formatLocation(where) : ''}: ${message}`
}
