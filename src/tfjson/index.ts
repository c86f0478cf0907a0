// The public API for Terraform's and OpenTofu's JSON documents. The package exports all of it.
export * from './actions.js'
export { failedChecks } from './checks.js'
export type {
  CheckAddress,
  CheckInstance,
  CheckInstanceAddress,
  CheckKind,
  CheckProblem,
  CheckResult,
  CheckStatus
} from './checks.js'
export { configModules } from './configuration.js'
export type {
  ConfigArguments,
  ConfigModule,
  ConfigOutput,
  ConfigProvisioner,
  ConfigResource,
  Configuration,
  ConfigVariable,
  ModuleCall,
  ProviderConfig
} from './configuration.js'
export { decodePlan, decodeProviderSchemas, decodeState, isSupportedFormatVersion } from './decode.js'
export { readExpression } from './expression.js'
export type { ArgumentExpression, BlockExpressions, Expression, ExpressionMeaning } from './expression.js'
export { encodeDocument } from './json.js'
export * from './marks.js'
export { isImport, isMove } from './plan.js'
export type {
  ActionInvocation,
  ActionReason,
  Change,
  DeferredChange,
  Importing,
  LifecycleActionTrigger,
  Plan,
  PlannedChanges,
  PlanVariable,
  RelevantAttribute,
  ResourceChange
} from './plan.js'
export { attributeType, blockType } from './provider-schemas.js'
export type {
  FunctionParameter,
  FunctionSignature,
  IdentityAttribute,
  IdentitySchema,
  NestingMode,
  ProviderSchema,
  ProviderSchemas,
  Schema,
  SchemaAttribute,
  SchemaBlock,
  SchemaBlockType,
  SchemaNestedType
} from './provider-schemas.js'
export type { ResourceMode, ResourceName } from './resource.js'
export { stateModules, stateResources } from './state.js'
export type { State, StateModule, StateOutput, StateResource, StateValues } from './state.js'
export type { ValueType } from './value-type.js'
export { ExactNumber, valueAt } from './values.js'
export type { JsonNumber, JsonObject, JsonValue, ValuePath } from './values.js'
