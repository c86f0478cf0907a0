import type { ResourceMode } from './resource.js'
import { instanceKeyValidator, defineList, defineRecord, stringValidator } from './validators.js'
import type { JsonNumber, Nullish, OpenEnum } from './values.js'

export type CheckKind = OpenEnum<'resource' | 'output_value' | 'check' | 'var'>
export type CheckStatus = OpenEnum<'pass' | 'fail' | 'error' | 'unknown'>

export interface CheckAddress extends Nullish<{
  module: string
  mode: ResourceMode
  type: string
  name: string
}> {
  readonly to_display: string
  readonly kind: CheckKind
}

export interface CheckInstanceAddress extends Nullish<{
  module: string
  instance_key: string | JsonNumber
}> {
  readonly to_display: string
}

export interface CheckProblem {
  /** The condition's `error_message`, which can interpolate values. */
  readonly message: string
}

export interface CheckInstance extends Nullish<{ problems: readonly CheckProblem[] }> {
  readonly address: CheckInstanceAddress
  readonly status: CheckStatus
}

/** The conditions of one object of the configuration, over all its instances. */
export interface CheckResult extends Nullish<{ instances: readonly CheckInstance[] }> {
  readonly address: CheckAddress
  readonly status: CheckStatus
}

/** Returns the checks of a plan or a state that failed or could not be evaluated. */
export const failedChecks = (document: Nullish<{ checks: readonly CheckResult[] }>): CheckResult[] =>
  (document.checks ?? []).filter(({ status }) => status === 'fail' || status === 'error')

const instanceValidator = defineRecord<CheckInstance>(
  {
    address: defineRecord<CheckInstanceAddress>(
      { to_display: stringValidator, module: stringValidator, instance_key: instanceKeyValidator },
      'to_display'
    ),
    status: stringValidator,
    problems: defineList(defineRecord<CheckProblem>({ message: stringValidator }, 'message'))
  },
  'address',
  'status'
)

const addressValidator = defineRecord<CheckAddress>(
  {
    to_display: stringValidator,
    kind: stringValidator,
    module: stringValidator,
    mode: stringValidator,
    type: stringValidator,
    name: stringValidator
  },
  'to_display',
  'kind'
)

export const checksValidator = defineList(
  defineRecord<CheckResult>(
    { address: addressValidator, status: stringValidator, instances: defineList(instanceValidator) },
    'address',
    'status'
  )
)
