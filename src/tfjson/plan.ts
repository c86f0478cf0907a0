import type { Actions } from './actions.js'
import { type CheckResult, checksValidator } from './checks.js'
import { type Configuration, configurationValidator } from './configuration.js'
import type { MarkTree } from './marks.js'
import { type ResourceName, resourceNameFields } from './resource.js'
import {
  anyObjectValidator,
  anyValueValidator,
  booleanValidator,
  instanceKeyValidator,
  defineList,
  defineMap,
  numberValidator,
  defineRecord,
  stringValidator,
  stringListValidator
} from './validators.js'
import { type State, type StateValues, stateValidator, stateValuesValidator } from './state.js'
import type { JsonNumber, JsonObject, JsonValue, Named, Nullish, OpenEnum, ValuePath } from './values.js'

export type Importing = Nullish<{
  id: string
  /** The id or identity was not known when planning. */
  unknown: boolean
  identity: JsonValue
}>

/** The change of a resource or an output. `before` and `after` contain sensitive values in clear text. */
export type Change = { readonly actions: Actions } & Nullish<{
  before: JsonValue
  after: JsonValue
  after_unknown: MarkTree
  before_sensitive: MarkTree
  after_sensitive: MarkTree
  /** The attributes that force a replacement. */
  replace_paths: readonly ValuePath[]
  importing: Importing
  generated_config: string
  before_identity: JsonValue
  after_identity: JsonValue
}>

export type ActionReason = OpenEnum<
  | `replace_${'because_cannot_update' | 'because_tainted' | 'by_request' | 'by_triggers'}`
  | `delete_because_${'no_resource_config' | 'wrong_repetition' | 'count_index' | 'each_key'}`
  | `delete_because_${'no_module' | 'no_move_target'}`
  | `read_because_${'config_unknown' | 'dependency_pending' | 'check_nested'}`
>

export type ResourceChange = ResourceName & { readonly change: Change } & Nullish<{
    previous_address: string
    module_address: string
    index: string | JsonNumber
    provider_name: string
    /** The key of an old object that an earlier replacement failed to destroy. */
    deposed: string
    action_reason: ActionReason
  }>

export type DeferredChange = Nullish<{ reason: string; resource_change: ResourceChange }>

export type PlanVariable = Nullish<{ value: JsonValue }>

/** An attribute that contributed to the planned changes. */
export type RelevantAttribute = Nullish<{ resource: string; attribute: ValuePath }>

export type LifecycleActionTrigger = Nullish<{
  triggering_resource_address: string
  action_trigger_event: string
  action_trigger_block_index: JsonNumber
  actions_list_index: JsonNumber
}>

/** A run of a provider's `action` block. */
export type ActionInvocation = Nullish<{
  address: string
  type: string
  name: string
  provider_name: string
  config_values: JsonValue
  config_sensitive: MarkTree
  config_unknown: MarkTree
  lifecycle_action_trigger: LifecycleActionTrigger
  invoke_action_trigger: JsonObject
}>

/** The fields of a plan that describe what an apply would do. */
export type PlannedChanges = Nullish<{
  resource_changes: readonly ResourceChange[]
  /** What changed outside Terraform since the last apply. */
  resource_drift: readonly ResourceChange[]
  deferred_changes: readonly DeferredChange[]
  output_changes: Named<Change>
  action_invocations: readonly ActionInvocation[]
  /** Planning failed, and the changes are partial. */
  errored: boolean
  /** False if further plans are needed, as after `-target` or a deferral. Terraform only. */
  complete: boolean
}>

/** The output of `show -json PLAN`. */
export type Plan = { readonly format_version: string } & PlannedChanges &
  Nullish<{
    terraform_version: string
    variables: Named<PlanVariable>
    planned_values: StateValues
    prior_state: State
    configuration: Configuration
    relevant_attributes: readonly RelevantAttribute[]
    checks: readonly CheckResult[]
    timestamp: string
    /** Terraform only. */
    applyable: boolean
  }>

/** An import with no other change has the action `no-op`. */
export const isImport = ({ change }: ResourceChange): boolean => Boolean(change.importing)

/** A move with no other change has the action `no-op`. */
export const isMove = ({ address, previous_address }: ResourceChange): boolean =>
  Boolean(previous_address) && previous_address !== address

const changeValidator = defineRecord<Change>(
  {
    actions: stringListValidator,
    before: anyValueValidator,
    after: anyValueValidator,
    after_unknown: anyValueValidator,
    before_sensitive: anyValueValidator,
    after_sensitive: anyValueValidator,
    replace_paths: defineList(defineList(anyValueValidator)),
    importing: defineRecord<Importing>({
      id: stringValidator,
      unknown: booleanValidator,
      identity: anyValueValidator
    }),
    generated_config: stringValidator,
    before_identity: anyValueValidator,
    after_identity: anyValueValidator
  },
  'actions'
)

const resourceChangeValidator = defineRecord<ResourceChange>(
  {
    ...resourceNameFields,
    change: changeValidator,
    previous_address: stringValidator,
    module_address: stringValidator,
    index: instanceKeyValidator,
    provider_name: stringValidator,
    deposed: stringValidator,
    action_reason: stringValidator
  },
  'address',
  'change'
)

const actionInvocationValidator = defineRecord<ActionInvocation>({
  address: stringValidator,
  type: stringValidator,
  name: stringValidator,
  provider_name: stringValidator,
  config_values: anyValueValidator,
  config_sensitive: anyValueValidator,
  config_unknown: anyValueValidator,
  lifecycle_action_trigger: defineRecord<LifecycleActionTrigger>({
    triggering_resource_address: stringValidator,
    action_trigger_event: stringValidator,
    action_trigger_block_index: numberValidator,
    actions_list_index: numberValidator
  }),
  invoke_action_trigger: anyObjectValidator
})

const changeFields = {
  resource_changes: defineList(resourceChangeValidator),
  resource_drift: defineList(resourceChangeValidator),
  deferred_changes: defineList(
    defineRecord<DeferredChange>({ reason: stringValidator, resource_change: resourceChangeValidator })
  ),
  output_changes: defineMap(changeValidator),
  action_invocations: defineList(actionInvocationValidator),
  errored: booleanValidator,
  complete: booleanValidator
}

export const plannedChangesValidator = defineRecord<PlannedChanges>(changeFields)

export const planValidator = defineRecord<Plan>(
  {
    format_version: stringValidator,
    terraform_version: stringValidator,
    variables: defineMap(defineRecord<PlanVariable>({ value: anyValueValidator })),
    planned_values: stateValuesValidator,
    ...changeFields,
    prior_state: stateValidator,
    configuration: configurationValidator,
    relevant_attributes: defineList(
      defineRecord<RelevantAttribute>({ resource: stringValidator, attribute: defineList(anyValueValidator) })
    ),
    checks: checksValidator,
    timestamp: stringValidator,
    applyable: booleanValidator
  },
  'format_version'
)
