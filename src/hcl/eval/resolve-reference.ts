import type { Reference } from '../syntax/references.js'
import { type LazyValue, isLazy, isMapping } from '../values/value.js'
import type { Scope } from './scope.js'

/**
 * Follows the keys of `reference` for as long as the value is an object or a map. Returns undefined if the
 * variable or a key does not exist.
 */
export function resolveReference({ root, keys }: Reference, scope: Scope): LazyValue | undefined {
  let value = scope.getVariable(root)
  for (const key of keys) {
    if (value === undefined) break
    if (isLazy(value)) value = value.get(key)
    else if (isMapping(value)) value = value.entries.get(key)
    else break
  }
  return value
}
