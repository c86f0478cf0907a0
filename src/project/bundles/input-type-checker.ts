import { ConfigError, quote } from '../../common/errors.js'
import { HclError } from '../../hcl/error.js'
import { evaluateExpression } from '../../hcl/eval/evaluate.js'
import type { Scope } from '../../hcl/eval/scope.js'
import { removeDuplicateValues } from '../../hcl/functions/lists.js'
import {
  type Value,
  createObject,
  createTuple,
  describeType,
  getValueSize,
  isMapping,
  isNumber,
  isSequence
} from '../../hcl/values/value.js'
import { formatUnknownName } from '../schema.js'
import { readBoolean } from './attributes.js'
import { type InputType, getDeclaredType } from './input-types.js'
import type { MergedBlock } from './merged-block.js'

/** `input` and `schema` blocks, by namespace and name. */
export type Schemas = ReadonlyMap<string, ReadonlyMap<string, MergedBlock>>

/** Creating an error costs far more than an evaluation step. */
const STEPS_PER_MISMATCH = 100

/** A value does not conform to a type. `any_of` catches it and tries its next type. */
class TypeMismatchError extends ConfigError {}

const createMismatchError = (inputPath: string, expected: string, value: Value): TypeMismatchError =>
  new TypeMismatchError(
    `Invalid input ${quote(inputPath)}: expected ${expected}, but found ${describeType(value)}.`
  )

function requireItems(value: Value, inputPath: string, allowsSet: boolean): readonly Value[] {
  if (isSequence(value) && (allowsSet || value.kind !== 'set')) return value.items
  throw createMismatchError(inputPath, 'a list', value)
}

function requireEntries(value: Value, inputPath: string): ReadonlyMap<string, Value> {
  if (isMapping(value)) return value.entries
  throw createMismatchError(inputPath, 'an object', value)
}

/** Checks values against input types. No value is converted, but objects receive the defaults of their attributes. */
export class InputTypeChecker {
  constructor(
    private readonly schemas: Schemas,
    /** The scope of the defaults. */
    private readonly scope: Scope
  ) {}

  /** `inputPath` names `value` in messages. `allowsExtraKeys` is true inside `has(…)`. */
  applyType(type: InputType, value: Value, inputPath: string, allowsExtraKeys = false): Value {
    const { limiter } = this.scope
    limiter.chargeSteps(1)
    if (value === null) return value
    switch (type.kind) {
      case 'any':
        return value
      case 'string':
        if (typeof value === 'string') return value
        throw createMismatchError(inputPath, 'a string', value)
      case 'bool':
        if (typeof value === 'boolean') return value
        throw createMismatchError(inputPath, 'true or false', value)
      case 'number':
        if (isNumber(value)) return value
        throw createMismatchError(inputPath, 'a number', value)
      default:
        // Schemas can be recursive, and only the limiter bounds the recursion.
        return limiter.runExpression(() => this.applyStructuralType(type, value, inputPath, allowsExtraKeys))
    }
  }

  private applyStructuralType(
    type: InputType,
    value: Value,
    inputPath: string,
    allowsExtraKeys: boolean
  ): Value {
    switch (type.kind) {
      case 'list':
      case 'set': {
        const items = requireItems(value, inputPath, type.kind === 'set')
        if (items.length === 0) return value
        const checked = createTuple(
          items.map((item, index) => this.applyType(type.of, item, `${inputPath}[${index}]`))
        )
        if (type.kind === 'list') return checked
        this.scope.limiter.chargeSize(getValueSize(checked))
        return createTuple(removeDuplicateValues(checked.items))
      }
      case 'tuple': {
        const items = requireItems(value, inputPath, false)
        if (items.length !== type.parts.length) {
          throw new TypeMismatchError(
            `Invalid input ${quote(inputPath)}: expected ${type.parts.length} elements, but found ${items.length}.`
          )
        }
        return createTuple(
          type.parts.map((part, index) =>
            this.applyType(part, items[index] ?? null, `${inputPath}[${index}]`)
          )
        )
      }
      case 'map': {
        const entries = [...requireEntries(value, inputPath)]
        if (entries.length === 0) return value
        return createObject(
          new Map(entries.map(([key, item]) => [key, this.applyType(type.of, item, `${inputPath}.${key}`)]))
        )
      }
      case 'has':
        return this.applyType(type.of, value, inputPath, true)
      case 'reference':
        return this.applyType(this.resolveReference(type), value, inputPath, allowsExtraKeys)
      case 'any_of':
        return this.applyFirstMatchingType(type.parts, value, inputPath)
      case 'bundle': {
        const isPair = isSequence(value) && value.kind !== 'set' && value.items.length === 2
        if ((isPair ? value.items : [value]).every((part) => typeof part === 'string')) return value
        throw createMismatchError(inputPath, "a bundle's alias or uuid, or [alias, environment]", value)
      }
      default:
        return this.applyObjectType(this.collectAttributes(type), value, inputPath, allowsExtraKeys)
    }
  }

  private resolveReference(type: InputType): InputType {
    if (type.kind !== 'reference') return type
    const schema = this.schemas.get(type.namespace)?.get(type.name)
    if (schema) return getDeclaredType(schema)
    const hint = 'Correct the name, or add a uses schemas block for it.'
    throw new ConfigError(`Unknown schema ${quote(`${type.namespace}.${type.name}`)}. ${hint}`, type.where)
  }

  private collectAttributes(type: InputType): ReadonlyMap<string, MergedBlock> {
    if (type.kind === 'object') return type.attributes
    const attributes = new Map<string, MergedBlock>()
    for (const part of type.kind === 'merged' ? type.parts : [type]) {
      const operand = this.resolveReference(part)
      if (operand.kind !== 'object')
        throw new ConfigError('Invalid type: expected object types on both sides of +.')
      for (const [key, attribute] of operand.attributes) {
        if (attributes.has(key)) {
          throw new ConfigError(
            `Both sides of + have the attribute ${quote(key)}. Remove one.`,
            attribute.block
          )
        }
        attributes.set(key, attribute)
      }
    }
    return attributes
  }

  private applyObjectType(
    declarations: ReadonlyMap<string, MergedBlock>,
    value: Value,
    inputPath: string,
    allowsExtraKeys: boolean
  ): Value {
    const entries = new Map(requireEntries(value, inputPath))
    this.scope.limiter.chargeSteps(declarations.size + entries.size)
    const extraKey =
      allowsExtraKeys || declarations.size === 0
        ? undefined
        : entries.keys().find((key) => !declarations.has(key))
    if (extraKey !== undefined) {
      this.scope.limiter.chargeSteps(declarations.size * extraKey.length)
      const container = `the input ${quote(inputPath)}`
      throw new TypeMismatchError(
        formatUnknownName('attribute', extraKey, container, [...declarations.keys()])
      )
    }
    for (const [key, declaration] of declarations) {
      const defaultAttribute = declaration.attributes.get('default')
      const item = entries.has(key)
        ? entries.get(key)
        : defaultAttribute && evaluateExpression(defaultAttribute.expression, this.scope)
      if (item !== undefined) {
        entries.set(
          key,
          this.applyType(getDeclaredType(declaration), item, `${inputPath}.${key}`, allowsExtraKeys)
        )
      } else if (readBoolean(declaration.attributes.get('required'), this.scope, false)) {
        throw new TypeMismatchError(
          `Missing attribute ${quote(key)} in the input ${quote(inputPath)}. Add it.`
        )
      }
    }
    return createObject(entries)
  }

  private applyFirstMatchingType(types: readonly InputType[], value: Value, inputPath: string): Value {
    for (const type of types) {
      try {
        return this.applyType(type, value, inputPath)
      } catch (error) {
        if (!(error instanceof TypeMismatchError || error instanceof HclError)) throw error
        this.scope.limiter.chargeSteps(STEPS_PER_MISMATCH)
      }
    }
    throw createMismatchError(inputPath, 'one of the types in its any_of', value)
  }
}
