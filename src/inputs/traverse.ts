import type { Problem } from '../common/errors.js'
import type { InputSet, InputType, StackInput } from './model.js'

export interface InputVisitor {
  /** `type` is the type of the reason that a change of `input` produces. */
  visitInput(input: StackInput, type: InputType): void
  visitError(error: Problem): void
}

/** Returns the reason type for `input`. A module that a Terragrunt source calls produces a `terragrunt` reason. */
export const getReasonType = ({ type }: StackInput, isInUnit: boolean): InputType =>
  isInUnit && type === 'module' ? 'terragrunt' : type

/** Visits the inputs and errors of every set that is reachable from `rootSet`. */
export function visitInputs(rootSet: InputSet, visitor: InputVisitor): void {
  const unitSets = new Set<InputSet>()
  for (const sets of [new Set([rootSet]), unitSets]) {
    for (const { inputs, subsets, errors } of sets) {
      for (const input of inputs) {
        visitor.visitInput(input, getReasonType(input, sets === unitSets))
        if (input.includes) (input.type === 'terragrunt' ? unitSets : sets).add(input.includes)
      }
      subsets?.forEach((subset) => sets.add(subset))
      errors?.forEach((error) => visitor.visitError(error))
    }
  }
}
