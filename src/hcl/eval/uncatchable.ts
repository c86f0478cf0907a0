import { ConfigError } from '../../common/errors.js'
import { HclError } from '../error.js'
import type { LazyObject } from '../values/value.js'

/**
 * Wraps `namespace` so that `tm_try` and `tm_can` do not catch the failure of a member. Terramate evaluates all lets
 * and component inputs before the code that uses them, so there a failed member fails that code.
 */
export const withUncatchableErrors = (namespace: LazyObject): LazyObject => ({
  kind: 'lazy',
  name: namespace.name,
  keys: () => namespace.keys(),
  get(key) {
    try {
      return namespace.get(key)
    } catch (error) {
      if (!(error instanceof HclError)) throw error
      throw new ConfigError(`Cannot evaluate ${namespace.name}.${key}: ${error.message}`, error.where, {
        cause: error
      })
    }
  }
})
