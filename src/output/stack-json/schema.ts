// The one definition of the stack JSON. Its TypeScript types and its JSON Schema are both derived from it.
import { REASON_TYPES } from '../../changes/reasons/model.js'
import { DEPLOYMENT_STATUSES, DRIFT_STATUSES, STACK_STATUSES } from '../../cloud/model.js'
import { INPUT_KINDS } from '../../inputs/input-list.js'
import { INPUT_TYPES } from '../../inputs/model.js'
import { LIST_FIELDS, RELATIONS } from '../../project/model.js'
import {
  BOOLEAN,
  COUNT,
  type InferType,
  STRING,
  type Schema,
  TRUE,
  defineArray,
  defineEnum,
  defineNullable,
  defineObject,
  defineProperties,
  defineUnion
} from './schema-builder.js'

const definitions: Record<string, unknown> = {}

/** Adds `schema` to the `definitions` of the JSON Schema, and returns a reference to it. */
function defineNamed<T>(name: string, schema: Schema<T>): Schema<T> {
  definitions[name] = schema.json
  return { json: { $ref: `#/definitions/${name}` } }
}

const STRINGS = defineArray(STRING)
const NULLABLE_STRING = defineNullable(STRING)
const ABSOLUTE_PATH: Schema<string> = { json: { type: 'string', pattern: '^/' } }
const HOST = { host: defineObject({ abs: STRING, rel: STRING }) }
const STACK_FIELDS = { name: STRING, description: STRING, ...defineProperties(LIST_FIELDS, STRINGS) }
const SHARED_VALUE = { name: STRING, backend: STRING }
const PLAN_COUNTS = [
  'create',
  'update',
  'delete',
  'replace',
  'import',
  'move',
  'forget',
  'outputs',
  'drift',
  'deferred',
  'invoke'
] as const

const PATH = defineObject({ absolute: ABSOLUTE_PATH }, HOST)
const RELATIVE_PATH = defineNamed(
  'relativePath',
  defineObject({ absolute: ABSOLUTE_PATH, relative: STRING }, HOST)
)
const REFERENCE = defineNamed('reference', defineObject({ id: NULLABLE_STRING, path: RELATIVE_PATH }))

const RELATION = defineNamed(
  'relation',
  defineObject({
    refs: defineArray(
      defineObject({ ref: STRING, type: defineEnum(['tag', 'path']), stacks: defineArray(REFERENCE) })
    ),
    stacks: defineArray(REFERENCE)
  })
)

const SHARING = defineObject({
  outputs: defineArray(defineObject(SHARED_VALUE)),
  inputs: defineArray(defineObject({ ...SHARED_VALUE, from_stack: defineNullable(REFERENCE) }))
})

const CHANGE_REASON = defineObject(
  {
    message: STRING,
    type: defineEnum(REASON_TYPES),
    file: NULLABLE_STRING,
    files: STRINGS,
    file_count: COUNT
  },
  {},
  ['files', 'file_count']
)

const CLOUD_STATUS = defineUnion(
  defineObject({ missing: TRUE }),
  defineObject(
    {
      stack_status: defineEnum([...STACK_STATUSES, 'unrecognized']),
      deployment_status: defineEnum([...DEPLOYMENT_STATUSES, 'unrecognized']),
      drift_status: defineEnum([...DRIFT_STATUSES, 'unrecognized'])
    },
    { draft: TRUE }
  )
)

const PLAN_STATUS = defineObject(
  { needs_apply: BOOLEAN, ...defineProperties(PLAN_COUNTS, COUNT), stale: BOOLEAN },
  {},
  ['invoke']
)

const STATUS = defineNamed(
  'status',
  defineObject(
    {},
    { changed: BOOLEAN, change_reasons: defineArray(CHANGE_REASON), cloud: CLOUD_STATUS, plan: PLAN_STATUS }
  )
)

const DEFINITION = defineNamed(
  'definition',
  defineObject(defineProperties(['class', 'name', 'version', 'description'], STRING))
)

const BUNDLE = defineNamed(
  'bundle',
  defineObject({
    instance: defineObject({
      name: STRING,
      uuid: NULLABLE_STRING,
      alias: STRING,
      source: STRING,
      environment: NULLABLE_STRING
    }),
    definition: DEFINITION,
    metadata: defineObject(STACK_FIELDS)
  })
)

const COMPONENT = defineNamed(
  'component',
  defineObject({
    instance: defineObject({ name: STRING, source: STRING, resolved_source: STRING }),
    definition: DEFINITION,
    bundle: defineNullable(defineObject({ class: STRING, alias: STRING, uuid: NULLABLE_STRING }))
  })
)

const INPUT = defineObject({
  type: defineEnum(INPUT_TYPES),
  kind: defineEnum(INPUT_KINDS),
  path: NULLABLE_STRING
})

const STACK = defineNamed(
  'stack',
  defineObject(
    {
      id: NULLABLE_STRING,
      name: STRING,
      description: STRING,
      path: PATH,
      tags: STRINGS,
      watch: defineArray(defineObject({ path: RELATIVE_PATH, exists: BOOLEAN })),
      is_nested: BOOLEAN,
      parent: defineNullable(REFERENCE),
      raw: defineObject(STACK_FIELDS, { id: STRING }),
      ...defineProperties(RELATIONS, RELATION)
    },
    {
      sharing: SHARING,
      status: STATUS,
      bundles: defineArray(BUNDLE),
      components: defineArray(COMPONENT),
      discovered: defineEnum(['terraform', 'terragrunt']),
      inputs: defineArray(INPUT),
      input_hash: NULLABLE_STRING
    }
  )
)

/** `absolute` is from the project root. `host` needs `include-host-dir`; its `rel` is from the working directory. */
export type PathJson = InferType<typeof PATH>
/** `relative` is from the directory of the stack that refers to the path. */
export type RelativePathJson = InferType<typeof RELATIVE_PATH>
export type StackReferenceJson = InferType<typeof REFERENCE>
/** `stacks` has the stacks of all the `refs`, each once. */
export type RelationJson = InferType<typeof RELATION>
export type SharingJson = InferType<typeof SHARING>
export type PlanStatusJson = InferType<typeof PLAN_STATUS>
export type StatusJson = InferType<typeof STATUS>
export type BundleJson = InferType<typeof BUNDLE>
export type ComponentJson = InferType<typeof COMPONENT>
/** One element of the array that the actions write. `raw` is the `stack` block without bundles and defaults. */
export type StackJson = InferType<typeof STACK>

/** The JSON Schema of the array that the list action and the plans action write. */
export const stacksSchema: Readonly<Record<string, unknown>> = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'Terramate stacks',
  ...defineArray(STACK).json,
  definitions
}
