// Builds JSON Schemas that also carry the TypeScript type of the values that they describe.

export interface Schema<T> {
  readonly json: Readonly<Record<string, unknown>>
  /** Never set. It exists so that `T` can be inferred. */
  readonly type?: T
}

export type InferType<S> = S extends Schema<infer T> ? T : never

type Properties = Readonly<Record<string, Schema<unknown>>>
type Flatten<T> = { [Key in keyof T]: T[Key] } & {}
type InferProperties<P> = { readonly [Key in keyof P]: InferType<P[Key]> }

export const STRING: Schema<string> = { json: { type: 'string' } }
export const BOOLEAN: Schema<boolean> = { json: { type: 'boolean' } }
export const COUNT: Schema<number> = { json: { type: 'integer', minimum: 0 } }
export const TRUE: Schema<true> = { json: { const: true } }
const NULL: Schema<null> = { json: { type: 'null' } }

export const defineEnum = <const T extends string>(values: readonly T[]): Schema<T> => ({
  json: { enum: values }
})

export const defineArray = <T>(items: Schema<T>): Schema<readonly T[]> => ({
  json: { type: 'array', items: items.json }
})

export const defineUnion = <A, B>(first: Schema<A>, second: Schema<B>): Schema<A | B> => ({
  json: { anyOf: [first.json, second.json] }
})

export const defineNullable = <T>(schema: Schema<T>): Schema<T | null> => defineUnion(schema, NULL)

/** Returns properties that all have the same `schema`. */
export const defineProperties = <const Name extends string, T>(
  names: readonly Name[],
  schema: Schema<T>
): Record<Name, Schema<T>> =>
  Object.fromEntries(names.map((name) => [name, schema])) as Record<Name, Schema<T>>

/**
 * Further properties are allowed, because later releases may add some. `addedLater` names required properties that
 * a stored document of an earlier release lacks: the type requires them, and the JSON Schema does not.
 */
export function defineObject<Required extends Properties, Optional extends Properties = Record<never, never>>(
  required: Required,
  optional?: Optional,
  addedLater: readonly (keyof Required)[] = []
): Schema<Flatten<InferProperties<Required> & Partial<InferProperties<Optional>>>> {
  const properties = Object.entries({ ...required, ...optional }).map(
    ([name, { json }]) => [name, json] as const
  )
  const requiredNames = Object.keys(required).filter((name) => !addedLater.includes(name))
  return { json: { type: 'object', required: requiredNames, properties: Object.fromEntries(properties) } }
}
