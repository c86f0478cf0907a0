/** Items that must share a batch, in their order. */
type Group<T> = readonly T[]

function findMinimum<T>(items: readonly T[], getKey: (item: T) => number): T {
  return items.reduce((minimum, item) => (getKey(item) < getKey(minimum) ? item : minimum))
}

/** Assigns the largest group first, each to the smallest batch. Single items are assigned in consecutive runs. */
function fillBatches<T>(groups: readonly Group<T>[], batchCount: number): T[][] {
  const batches = Array.from({ length: batchCount }, () => ({ items: [] as T[], size: 0 }))
  for (const group of groups.filter(({ length }) => length > 1).sort((a, b) => b.length - a.length)) {
    const batch = findMinimum(batches, ({ size }) => size)
    batch.items = batch.items.concat(group)
    batch.size += group.length
  }
  const singleItems = groups.filter(({ length }) => length === 1).flat()
  for (let index = 0; index < singleItems.length; index++) findMinimum(batches, ({ size }) => size).size++
  return batches.map(({ items, size }) => items.concat(singleItems.splice(0, size - items.length)))
}

/**
 * Packs groups into at most `maxBatchCount` batches of even size. A batch never mixes groups of different
 * `partitions`, so there must be no more partitions than batches.
 */
export function packBatches<T>(partitions: readonly (readonly Group<T>[])[], maxBatchCount: number): T[][] {
  const allocations = partitions.map((groups) => ({ groups, size: groups.flat().length, batchCount: 1 }))
  for (let spareCount = maxBatchCount - allocations.length; spareCount > 0; spareCount--) {
    const divisible = allocations.filter(({ groups, batchCount }) => batchCount < groups.length)
    if (divisible.length === 0) break
    findMinimum(divisible, ({ size, batchCount }) => -size / batchCount).batchCount++
  }
  return allocations.flatMap(({ groups, batchCount }) => fillBatches(groups, batchCount))
}
