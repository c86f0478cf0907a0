/** A `Map` or a `WeakMap`. */
interface Cache<K, V> {
  get(key: K): V | undefined
  has(key: K): boolean
  set(key: K, value: V): unknown
}

/** Equivalent to `Map.prototype.getOrInsertComputed`, which Node 24 lacks. */
export function getOrInsertComputed<K, V>(cache: Cache<K, V>, key: K, compute: (key: K) => V): V {
  const cached = cache.get(key)
  if (cached !== undefined || cache.has(key)) return cached as V
  const value = compute(key)
  cache.set(key, value)
  return value
}

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new Map<K, V>()
  return (key) => getOrInsertComputed(cache, key, compute)
}

/**
 * Memoizes a `compute` that calls the returned function for other keys. A call for a key whose computation is in
 * progress returns `onCycle([key, …, key])`, which is not cached. Neither is an error thrown by `compute`.
 */
export function memoizeRecursive<K, V>(compute: (key: K) => V, onCycle: (cycle: K[]) => V): (key: K) => V {
  const cache = new Map<K, V>()
  const pendingKeys: K[] = []
  return (key) => {
    const cached = cache.get(key)
    if (cached !== undefined || cache.has(key)) return cached as V
    if (pendingKeys.includes(key)) return onCycle([...pendingKeys.slice(pendingKeys.indexOf(key)), key])
    pendingKeys.push(key)
    try {
      const value = compute(key)
      cache.set(key, value)
      return value
    } finally {
      pendingKeys.pop()
    }
  }
}

/** Returns a function that calls `compute` on first use and then returns the same result. */
export function once<V>(compute: () => V): () => V {
  let result: { value: V } | undefined
  return () => {
    result ??= { value: compute() }
    return result.value
  }
}

/** Adds `item` to `seen`. Returns true if `seen` already contained it. */
export const checkAndMarkSeen = <T>(seen: Set<T>, item: T): boolean => seen.size === seen.add(item).size
