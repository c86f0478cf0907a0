import { Problem, wrapError } from '../common/errors.js'

/** An error in HCL syntax or evaluation. It is the only class of error that `try` and `can` catch. */
export class HclError extends Problem {}

/** Runs `work` on HCL from a string value, and removes the location of its errors so that they point to the call. */
export function withCallLocation<T>(work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw error instanceof Problem ? wrapError(error, { where: undefined }) : error
  }
}
