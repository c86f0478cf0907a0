import { type CheckResult, checksValidator } from './checks.js'
import type { MarkTree } from './marks.js'
import { type ResourceName, resourceNameFields } from './resource.js'
import {
  type Validator,
  anyObjectValidator,
  anyValueValidator,
  defineDynamic,
  booleanValidator,
  instanceKeyValidator,
  defineList,
  defineMap
} from './validators.js'
import { numberValidator, defineRecord, stringValidator, stringListValidator } from './validators.js'
import { type ValueType, valueTypeValidator } from './value-type.js'
import type { JsonNumber, JsonObject, JsonValue, Named, Nullish } from './values.js'

export type StateResource = ResourceName &
  Nullish<{
    /** The instance key under `count` or `for_each`. */
    index: string | JsonNumber
    provider_name: string
    schema_version: JsonNumber
    /** In planned values, unknown attributes are omitted. */
    values: JsonObject
    sensitive_values: MarkTree
    depends_on: readonly string[]
    tainted: boolean
    deposed_key: string
    identity_schema_version: JsonNumber
    identity: JsonObject
  }>

export interface StateModule {
  /** Absent for the root module. */
  readonly address?: string | null
  readonly resources?: readonly StateResource[] | null
  readonly child_modules?: readonly StateModule[] | null
}

export type StateOutput = Nullish<{ sensitive: boolean; value: JsonValue; type: ValueType }>

/** The values of a state, or the planned values of a plan. */
export type StateValues = Nullish<{ outputs: Named<StateOutput>; root_module: StateModule }>

/** The output of `show -json` without a plan. An empty state has only its format version. */
export type State = { readonly format_version: string } & Nullish<{
  terraform_version: string
  values: StateValues
  checks: readonly CheckResult[]
}>

const listModuleTree = (module: StateModule): StateModule[] => [
  module,
  ...(module.child_modules ?? []).flatMap(listModuleTree)
]

/** Returns the root module and its descendants, parents first, of a state's `values` or a plan's `planned_values`. */
export const stateModules = (values: StateValues | null | undefined): StateModule[] =>
  values?.root_module ? listModuleTree(values.root_module) : []

/** Returns the resources of every module in `values`. */
export const stateResources = (values: StateValues | null | undefined): StateResource[] =>
  stateModules(values).flatMap((module) => module.resources ?? [])

const resourceValidator = defineRecord<StateResource>(
  {
    ...resourceNameFields,
    index: instanceKeyValidator,
    provider_name: stringValidator,
    schema_version: numberValidator,
    values: anyObjectValidator,
    sensitive_values: anyValueValidator,
    depends_on: stringListValidator,
    tainted: booleanValidator,
    deposed_key: stringValidator,
    identity_schema_version: numberValidator,
    identity: anyObjectValidator
  },
  'address'
)

const moduleValidator: Validator<StateModule> = defineRecord<StateModule>({
  address: stringValidator,
  resources: defineList(resourceValidator),
  child_modules: defineList(defineDynamic(() => moduleValidator))
})

export const stateValuesValidator = defineRecord<StateValues>({
  outputs: defineMap(
    defineRecord<StateOutput>({
      sensitive: booleanValidator,
      value: anyValueValidator,
      type: valueTypeValidator
    })
  ),
  root_module: moduleValidator
})

export const stateValidator = defineRecord<State>(
  {
    format_version: stringValidator,
    terraform_version: stringValidator,
    values: stateValuesValidator,
    checks: checksValidator
  },
  'format_version'
)
