/** A JSON number that a JavaScript number would round or spell differently: `9007199254740993`, `1.0`. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text
  }

  /** `JSON.stringify` can keep the digits only as a string. `encodeDocument` writes a number. */
  toJSON(): string {
    return this.text
  }
}

/** A `bigint` occurs only if the caller passed a parsed document that contains one. */
export type JsonNumber = number | bigint | ExactNumber

export type JsonValue = null | boolean | string | JsonNumber | readonly JsonValue[] | JsonObject

export interface JsonObject {
  readonly [key: string]: JsonValue
}

/** A path into a value: attribute names, map keys and list indexes. A step into a set is the element. */
export type ValuePath = readonly JsonValue[]

/** An object keyed by users' names. Look up with `Object.hasOwn`: `constructor` is a valid name. */
export type Named<T> = Readonly<Record<string, T>>

/** Terraform omits empty fields, and programs that rewrite its JSON set them to `null`. */
export type Nullish<T> = { readonly [Field in keyof T]?: T[Field] | null }

/** The known values, and any string that a later release adds. */
export type OpenEnum<Known extends string> = Known | (string & NonNullable<unknown>)

export const isJsonArray = (value: unknown): value is readonly JsonValue[] => Array.isArray(value)

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !isJsonArray(value) && !(value instanceof ExactNumber)

export const isJsonNumber = (value: unknown): value is JsonNumber =>
  typeof value === 'number' || typeof value === 'bigint' || value instanceof ExactNumber

/** Returns the part of `value` at `path`, such as an entry of `replace_paths`, or undefined if there is none. */
export function valueAt(value: JsonValue | undefined, path: ValuePath): JsonValue | undefined {
  for (const step of path) {
    if (isJsonNumber(step)) value = isJsonArray(value) ? value[Number(step)] : undefined
    else if (typeof step === 'string' && isJsonObject(value) && Object.hasOwn(value, step))
      value = value[step]
    else return undefined
  }
  return value
}
