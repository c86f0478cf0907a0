import { memoizeRecursive } from '../common/cache.js'
import { ConfigError } from '../common/errors.js'
import type { LazyObject, LazyValue } from '../hcl/values/value.js'

/** A namespace such as `bundle.input` or `let`. Each member is evaluated on first use, and may refer to others. */
export class LazyNamespace<Declaration> implements LazyObject {
  readonly kind = 'lazy'
  readonly get: (key: string) => LazyValue | undefined

  constructor(
    readonly name: string,
    private readonly declarations: ReadonlyMap<string, Declaration>,
    evaluateMember: (declaration: Declaration, key: string) => LazyValue
  ) {
    this.get = memoizeRecursive(
      (key: string) => {
        const declaration = declarations.get(key)
        return declaration === undefined ? undefined : evaluateMember(declaration, key)
      },
      (cycle) => {
        const references = cycle.map((key) => `${name}.${key}`).join(' → ')
        throw new ConfigError(`Reference cycle: ${references}. Remove one of these references.`)
      }
    )
  }

  keys(): Iterable<string> {
    return this.declarations.keys()
  }

  evaluateAll(): void {
    for (const key of this.declarations.keys()) this.get(key)
  }
}

/** Returns `{ value }`, the form of an input or an export. `value` can be lazy, as a looked-up bundle is. */
export const wrapInValueObject = (name: string, value: LazyValue): LazyObject => ({
  kind: 'lazy',
  name,
  keys: () => ['value'],
  get: (key) => (key === 'value' ? value : undefined)
})
