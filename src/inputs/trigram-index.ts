const BUCKET_COUNT = 1 << 16
const TRIGRAM_LENGTH = 3

function hashTrigram(text: string, start: number): number {
  const code = (text.charCodeAt(start) * 127 + text.charCodeAt(start + 1)) * 127 + text.charCodeAt(start + 2)
  return code & (BUCKET_COUNT - 1)
}

/** Preselects the items whose text can contain given substrings, without a scan of all items. */
export class TrigramIndex<T> {
  private readonly itemsByBucket = new Array<T[] | undefined>(BUCKET_COUNT)

  constructor(
    private readonly items: readonly T[],
    getText: (item: T) => string
  ) {
    for (const item of items) {
      const text = getText(item)
      for (let start = 0; start + TRIGRAM_LENGTH <= text.length; start++) {
        const bucket = hashTrigram(text, start)
        const bucketItems = this.itemsByBucket[bucket]
        if (!bucketItems) this.itemsByBucket[bucket] = [item]
        else if (bucketItems[bucketItems.length - 1] !== item) bucketItems.push(item)
      }
    }
  }

  /** Returns a superset of the items whose text contains all `literals`, in the original order. */
  listCandidates(literals: readonly string[]): readonly T[] {
    let candidates = this.items
    for (const literal of literals) {
      for (let start = 0; start + TRIGRAM_LENGTH <= literal.length; start++) {
        const bucketItems = this.itemsByBucket[hashTrigram(literal, start)] ?? []
        if (bucketItems.length < candidates.length) candidates = bucketItems
      }
    }
    return candidates
  }
}
