// Converts an abstract value to a string that can serve as a cache key.
import { getOrInsertComputed } from '../common/cache.js'
import { countElements, listAbstractEntries } from '../hcl/abstract/collections.js'
import { AbstractCollection, type AbstractValue, getStringCandidates } from '../hcl/abstract/value.js'
import { type LazyValue, getKind, isLazy, isNumber } from '../hcl/values/value.js'

/** A larger value is identified by reference, because describing it would cost more than the cache saves. */
const MAX_DESCRIBED_ELEMENTS = 100

export class ValueKeyFormatter {
  private readonly objectIds = new WeakMap<object, number>()
  private objectCount = 0

  /** Returns a key that is equal only for the same object. */
  formatIdentity(object: object): string {
    return `#${getOrInsertComputed(this.objectIds, object, () => this.objectCount++)}`
  }

  /** Returns equal keys only for values that no expression can distinguish. */
  formatKey(value: AbstractValue): string {
    const [first] = value.candidates
    if (typeof first === 'string' && !value.unknownReason) return JSON.stringify(first)
    let remainingElements = MAX_DESCRIBED_ELEMENTS
    const formatValue = ({ candidates, unknownReason }: AbstractValue): string =>
      `${unknownReason?.constructor.name ?? ''}(${candidates.map(formatCandidate).join()})`
    const formatCandidate = (candidate: LazyValue): string => {
      if (typeof candidate !== 'object' || candidate === null) return JSON.stringify(candidate)
      if (isNumber(candidate)) return getStringCandidates({ candidates: [candidate] }).join()
      // The entries of a namespace cannot be listed.
      const isNamespace = isLazy(candidate) && candidate.constructor !== AbstractCollection
      remainingElements -= isNamespace ? Infinity : countElements(candidate)
      if (remainingElements < 0) return this.formatIdentity(candidate)
      const type = candidate instanceof AbstractCollection ? candidate.name : getKind(candidate)
      const entries = listAbstractEntries({ candidates: [candidate] })
      return `${type}{${entries.map((entry) => formatValue(entry.key) + formatValue(entry.value())).join()}}`
    }
    return formatValue(value)
  }
}
