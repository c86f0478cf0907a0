import {
  type Validator,
  defineDynamic,
  booleanValidator,
  defineList,
  defineMap,
  numberValidator,
  defineRecord,
  stringValidator
} from './validators.js'
import { type ValueType, valueTypeValidator } from './value-type.js'
import type { JsonNumber, Named, Nullish, OpenEnum } from './values.js'

/** `group` is like `single`, but never null. */
export type NestingMode = OpenEnum<'single' | 'group' | 'list' | 'set' | 'map'>

export type Documented = Nullish<{
  description: string
  description_kind: OpenEnum<'plain' | 'markdown'>
  deprecated: boolean
}>

export type Nesting = Nullish<{ nesting_mode: NestingMode; min_items: JsonNumber; max_items: JsonNumber }>

/** An attribute has either a `type` or a `nested_type`. */
export type SchemaAttribute = Documented &
  Nullish<{
    type: ValueType
    nested_type: SchemaNestedType
    required: boolean
    optional: boolean
    computed: boolean
    sensitive: boolean
    write_only: boolean
  }>

export interface SchemaNestedType extends Nesting {
  readonly attributes?: Named<SchemaAttribute> | null
}

export interface SchemaBlockType extends Nesting {
  readonly block?: SchemaBlock | null
}

export type SchemaBlock = Documented &
  Nullish<{ attributes: Named<SchemaAttribute>; block_types: Named<SchemaBlockType> }>

export type Schema = Nullish<{ version: JsonNumber; block: SchemaBlock }>

export type IdentityAttribute = Nullish<{
  type: ValueType
  description: string
  required_for_import: boolean
  optional_for_import: boolean
}>

export type IdentitySchema = Nullish<{ version: JsonNumber; attributes: Named<IdentityAttribute> }>

export type FunctionParameter = Nullish<{
  name: string
  description: string
  is_nullable: boolean
  type: ValueType
}>

export type FunctionSignature = Nullish<{
  description: string
  summary: string
  deprecation_message: string
  return_type: ValueType
  parameters: readonly FunctionParameter[]
  variadic_parameter: FunctionParameter
}>

export type ProviderSchema = Nullish<{
  /** The schema of the `provider` block. */
  provider: Schema
  resource_schemas: Named<Schema>
  data_source_schemas: Named<Schema>
  ephemeral_resource_schemas: Named<Schema>
  list_resource_schemas: Named<Schema>
  action_schemas: Named<Schema>
  state_store_schemas: Named<Schema>
  resource_identity_schemas: Named<IdentitySchema>
  functions: Named<FunctionSignature>
}>

/** The output of `providers schema -json`, by provider address. */
export type ProviderSchemas = { readonly format_version: string } & Nullish<{
  provider_schemas: Named<ProviderSchema>
}>

function applyNesting({ nesting_mode: mode }: Nesting, element: ValueType): ValueType {
  const collection = (['list', 'set', 'map'] as const).find((kind) => kind === mode)
  return collection ? [collection, element] : element
}

/** Returns an attribute's type, whether it is given as `type` or as `nested_type`. */
export const attributeType = ({ type, nested_type }: SchemaAttribute): ValueType =>
  nested_type ? applyNesting(nested_type, blockType(nested_type)) : (type ?? 'dynamic')

/** Returns the object type of a block's values, with nested blocks wrapped according to their nesting modes. */
export function blockType({ attributes, block_types }: SchemaBlock): ValueType {
  const members = [
    ...Object.entries(attributes ?? {}).map(([name, attribute]) => [name, attributeType(attribute)] as const),
    ...Object.entries(block_types ?? {}).map(
      ([name, nested]) => [name, applyNesting(nested, blockType(nested.block ?? {}))] as const
    )
  ]
  return ['object', Object.fromEntries(members)]
}

const documentationFields = {
  description: stringValidator,
  description_kind: stringValidator,
  deprecated: booleanValidator
}
const nesting = { nesting_mode: stringValidator, min_items: numberValidator, max_items: numberValidator }

const attributes: Validator<Named<SchemaAttribute>> = defineMap(
  defineRecord<SchemaAttribute>({
    ...documentationFields,
    type: valueTypeValidator,
    nested_type: defineRecord<SchemaNestedType>({ ...nesting, attributes: defineDynamic(() => attributes) }),
    required: booleanValidator,
    optional: booleanValidator,
    computed: booleanValidator,
    sensitive: booleanValidator,
    write_only: booleanValidator
  })
)

const block: Validator<SchemaBlock> = defineRecord<SchemaBlock>({
  ...documentationFields,
  attributes,
  block_types: defineMap(defineRecord<SchemaBlockType>({ ...nesting, block: defineDynamic(() => block) }))
})

const schemaValidator = defineRecord<Schema>({ version: numberValidator, block })
const schemasValidator = defineMap(schemaValidator)

const identityAttributeValidator = defineRecord<IdentityAttribute>({
  type: valueTypeValidator,
  description: stringValidator,
  required_for_import: booleanValidator,
  optional_for_import: booleanValidator
})

const parameterValidator = defineRecord<FunctionParameter>({
  name: stringValidator,
  description: stringValidator,
  is_nullable: booleanValidator,
  type: valueTypeValidator
})

const signatureValidator = defineRecord<FunctionSignature>({
  description: stringValidator,
  summary: stringValidator,
  deprecation_message: stringValidator,
  return_type: valueTypeValidator,
  parameters: defineList(parameterValidator),
  variadic_parameter: parameterValidator
})

const providerValidator = defineRecord<ProviderSchema>({
  provider: schemaValidator,
  resource_schemas: schemasValidator,
  data_source_schemas: schemasValidator,
  ephemeral_resource_schemas: schemasValidator,
  list_resource_schemas: schemasValidator,
  action_schemas: schemasValidator,
  state_store_schemas: schemasValidator,
  resource_identity_schemas: defineMap(
    defineRecord<IdentitySchema>({
      version: numberValidator,
      attributes: defineMap(identityAttributeValidator)
    })
  ),
  functions: defineMap(signatureValidator)
})

export const providerSchemasValidator = defineRecord<ProviderSchemas>(
  { format_version: stringValidator, provider_schemas: defineMap(providerValidator) },
  'format_version'
)
