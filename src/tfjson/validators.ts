// Validators check a document in place, so fields that they do not describe are preserved.
import { isJsonArray, isJsonNumber, isJsonObject } from './values.js'
import type { JsonNumber, JsonValue, Named } from './values.js'

export interface ValidationIssue {
  /** The path from the validated value, such as `.change.actions[0]`. */
  readonly path: string
  readonly expected: string
  readonly actual: string
}

export interface Validator<T> {
  (value: unknown): ValidationIssue | undefined
  /** Never set. It makes the compiler check a validator against its interface. */
  readonly describes?: T
}

type Fields<T> = { readonly [Field in keyof T]-?: Validator<T[Field]> }

function describeType(value: unknown): string {
  if (value === undefined) return 'missing'
  if (value === null) return 'null'
  if (isJsonNumber(value)) return 'a number'
  if (isJsonArray(value)) return 'an array'
  return isJsonObject(value) ? 'an object' : `a ${typeof value}`
}

const createIssue = (expected: string, value: unknown): ValidationIssue => ({
  path: '',
  expected,
  actual: describeType(value)
})

const prependPath = (step: string, inner: ValidationIssue): ValidationIssue => ({
  ...inner,
  path: step + inner.path
})

/** Map keys are identifiers from the configuration. Any other key could be a secret, so its index is shown. */
function formatKeyStep(key: string, index: number): string {
  if (/^[\p{L}_][\p{L}\p{M}\d_-]{0,99}$/u.test(key)) return `.${key}`
  return /^[\w./:-]{1,200}$/.test(key) ? `["${key}"]` : `[key ${index + 1}]`
}

export const defineLeaf =
  <T>(expected: string, test: (value: unknown) => value is T): Validator<T> =>
  (value) =>
    test(value) ? undefined : createIssue(expected, value)

export const stringValidator = defineLeaf('a string', (value) => typeof value === 'string')
export const booleanValidator = defineLeaf('true or false', (value) => typeof value === 'boolean')
export const numberValidator = defineLeaf('a number', isJsonNumber)
export const instanceKeyValidator = defineLeaf(
  'a string or a number',
  (value): value is string | JsonNumber => typeof value === 'string' || isJsonNumber(value)
)

// These validators do not descend into a value, so that its keys cannot appear in an error message.
export const anyValueValidator: Validator<JsonValue> = () => undefined
export const anyObjectValidator = defineLeaf('an object', isJsonObject)

export const defineList =
  <T>(item: Validator<T>): Validator<readonly T[]> =>
  (value) => {
    if (!isJsonArray(value)) return createIssue('an array', value)
    for (let index = 0; index < value.length; index++) {
      const issue = item(value[index])
      if (issue) return prependPath(`[${index}]`, issue)
    }
    return undefined
  }

export const defineMap =
  <T>(item: Validator<T>): Validator<Named<T>> =>
  (value) => {
    if (!isJsonObject(value)) return createIssue('an object', value)
    for (const [index, name] of Object.keys(value).entries()) {
      const issue = item(value[name])
      if (issue) return prependPath(formatKeyStep(name, index), issue)
    }
    return undefined
  }

/** Fields that are not `required` may be missing or null. */
export function defineRecord<T>(fields: Fields<T>, ...required: (keyof T)[]): Validator<T> {
  const checks = Object.entries<Validator<unknown>>(fields).map(([name, validator]) => ({
    name,
    validator,
    isRequired: required.includes(name as keyof T)
  }))
  return (value) => {
    if (!isJsonObject(value)) return createIssue('an object', value)
    for (const { name, validator, isRequired } of checks) {
      const field = value[name]
      const issue = isRequired || (field !== undefined && field !== null) ? validator(field) : undefined
      if (issue) return prependPath(`.${name}`, issue)
    }
    return undefined
  }
}

/** Defines a recursive validator, or one that depends on the value. */
export const defineDynamic =
  <T>(selectValidator: (value: unknown) => Validator<T>): Validator<T> =>
  (value) =>
    selectValidator(value)(value)

export const stringListValidator = defineList(stringValidator)
