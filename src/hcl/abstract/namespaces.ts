// Objects such as `local` and `var`, whose attributes are evaluated on demand.
import type { Attribute } from '../syntax/ast.js'
import { evaluateAbstract } from './evaluate.js'
import {
  AbstractCollection,
  type AbstractScope,
  type AbstractThunk,
  type AbstractValue,
  createUnknownValueError,
  joinOrUnknown
} from './value.js'

const NO_ATTRIBUTES: ReadonlyMap<string, AbstractThunk> = new Map()
const UNKNOWN_KEYS = createUnknownValueError('the keys of this object')

/** Returns the union of the values of `attributes`, which is unknown if there is none. */
export const evaluateAttributes = (
  attributes: readonly Attribute[],
  scope: AbstractScope,
  description: string
): AbstractValue =>
  joinOrUnknown(
    attributes.map(({ expression }) => evaluateAbstract(expression, scope)),
    description
  )

/** An object that has every key, because code that is not analyzed may declare any name. */
export class DynamicNamespace extends AbstractCollection {
  private readonly evaluateKey: (key: string) => AbstractValue

  constructor(name: string, evaluateKey: (key: string) => AbstractValue) {
    super(name, NO_ATTRIBUTES, UNKNOWN_KEYS)
    this.evaluateKey = evaluateKey
  }

  protected override findAttribute(key: string): AbstractThunk {
    return () => this.evaluateKey(key)
  }
}
