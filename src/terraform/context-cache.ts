import type { KeyPart, ModuleInstance } from './instance.js'

/**
 * Caches the results of one computation over module instances. The key consists of every fact that the computation
 * has ever read from the context of an instance, so instances that differ only in other facts share a result.
 */
export class ContextCache<Result> {
  /** The instance that computes a result adds to this map. An entry with an older, shorter key is never found again. */
  readonly keyParts = new Map<string, KeyPart>()
  private readonly results = new Map<string, Result>()

  findResult(instance: ModuleInstance): Result | undefined {
    return this.results.size === 0 ? undefined : this.results.get(this.computeKey(instance))
  }

  storeResult(instance: ModuleInstance, result: Result): void {
    this.results.set(this.computeKey(instance), result)
  }

  private computeKey(instance: ModuleInstance): string {
    let key = ''
    // Reading a part can add parts, which a `Map` iterator also visits.
    for (const read of this.keyParts.values()) key += `${read(instance)}\0`
    return key
  }
}
