/** A linear congruential generator. A seed gives the same sequence on every machine. */
export class SeededRandom {
  private state: number

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x9e3779b1)
  }

  /** Returns an integer from 0 to `bound - 1`. */
  nextInt(bound: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0
    return Math.floor((this.state / 2 ** 32) * bound)
  }

  /** Returns an integer from `min` to `max`, inclusive. */
  nextIntInRange(min: number, max: number): number {
    return min + this.nextInt(max - min + 1)
  }

  /** Returns true with a probability of `percentage` in 100. */
  nextBoolean(percentage: number): boolean {
    return this.nextInt(100) < percentage
  }

  pickItem<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError('Invalid items: expected at least one element.')
    return items[this.nextInt(items.length)] as T
  }

  /** Returns `minCount` to `maxCount` elements without replacement, in random order, but at most all of `items`. */
  sampleItems<T>(items: readonly T[], minCount: number, maxCount: number): T[] {
    const remaining = [...items]
    const count = Math.min(this.nextIntInRange(minCount, maxCount), remaining.length)
    return Array.from({ length: count }, () => remaining.splice(this.nextInt(remaining.length), 1)).flat()
  }
}
