import { type Expression, expressionValidator, expressionsValidator } from './expression.js'
import { type ResourceName, resourceNameFields } from './resource.js'
import {
  type Validator,
  anyValueValidator,
  defineDynamic,
  booleanValidator,
  defineList,
  defineMap,
  numberValidator,
  defineRecord,
  stringValidator,
  stringListValidator
} from './validators.js'
import type { JsonNumber, JsonValue, Named, Nullish } from './values.js'

export type ProviderConfig = Nullish<{
  name: string
  full_name: string
  alias: string
  module_address: string
  version_constraint: string
  expressions: Named<Expression>
}>

export type ConfigProvisioner = Nullish<{ type: string; expressions: Named<Expression> }>

/** The arguments common to resources and module calls. */
export type ConfigArguments = Nullish<{
  expressions: Named<Expression>
  count_expression: Expression
  for_each_expression: Expression
  depends_on: readonly string[]
}>

/** Its address is relative to its module. */
export type ConfigResource = ResourceName &
  ConfigArguments &
  Nullish<{
    provider_config_key: string
    provisioners: readonly ConfigProvisioner[]
    schema_version: JsonNumber
  }>

export type ConfigOutput = Nullish<{
  sensitive: boolean
  expression: Expression
  description: string
  depends_on: readonly string[]
}>

export type ConfigVariable = Nullish<{ default: JsonValue; description: string; sensitive: boolean }>

export type ModuleCall = ConfigArguments &
  Nullish<{ source: string; version_constraint: string; module: ConfigModule }>

export interface ConfigModule {
  readonly outputs?: Named<ConfigOutput> | null
  readonly resources?: readonly ConfigResource[] | null
  readonly module_calls?: Named<ModuleCall> | null
  readonly variables?: Named<ConfigVariable> | null
}

export type Configuration = Nullish<{ provider_config: Named<ProviderConfig>; root_module: ConfigModule }>

/** Returns every module by its address, parents first: `''`, `module.a`, `module.a.module.b`. */
export function configModules(configuration: Configuration | null | undefined): Map<string, ConfigModule> {
  const modules = new Map<string, ConfigModule>()
  const visitModule = (address: string, module: ConfigModule | null | undefined): void => {
    if (!module) return
    modules.set(address, module)
    for (const [name, call] of Object.entries(module.module_calls ?? {})) {
      visitModule(`${address && `${address}.`}module.${name}`, call.module)
    }
  }
  visitModule('', configuration?.root_module)
  return modules
}

const argumentFields = {
  expressions: expressionsValidator,
  count_expression: expressionValidator,
  for_each_expression: expressionValidator,
  depends_on: stringListValidator
}

const resourceValidator = defineRecord<ConfigResource>(
  {
    ...resourceNameFields,
    ...argumentFields,
    provider_config_key: stringValidator,
    provisioners: defineList(
      defineRecord<ConfigProvisioner>({ type: stringValidator, expressions: expressionsValidator })
    ),
    schema_version: numberValidator
  },
  'address'
)

const moduleCallValidator = defineRecord<ModuleCall>({
  ...argumentFields,
  source: stringValidator,
  version_constraint: stringValidator,
  module: defineDynamic(() => moduleValidator)
})

const moduleValidator: Validator<ConfigModule> = defineRecord<ConfigModule>({
  outputs: defineMap(
    defineRecord<ConfigOutput>({
      sensitive: booleanValidator,
      expression: expressionValidator,
      description: stringValidator,
      depends_on: stringListValidator
    })
  ),
  resources: defineList(resourceValidator),
  module_calls: defineMap(moduleCallValidator),
  variables: defineMap(
    defineRecord<ConfigVariable>({
      default: anyValueValidator,
      description: stringValidator,
      sensitive: booleanValidator
    })
  )
})

const providerValidator = defineRecord<ProviderConfig>({
  name: stringValidator,
  full_name: stringValidator,
  alias: stringValidator,
  module_address: stringValidator,
  version_constraint: stringValidator,
  expressions: expressionsValidator
})

export const configurationValidator = defineRecord<Configuration>({
  provider_config: defineMap(providerValidator),
  root_module: moduleValidator
})
