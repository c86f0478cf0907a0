/** `reason` and `changed stack` count stacks, and the other kinds queries. An `equivalent edit` changes no generated file. */
const COMPARISON_KINDS = [
  'list',
  'metadata',
  'order',
  'cycle',
  'wants',
  'dependency filter',
  'nested globals',
  'changed stack',
  'changed selection',
  'changed wants',
  'reason',
  'generated code',
  'equivalent edit',
  'outdated code',
  'invalid project',
  'CLI text'
] as const

export type ComparisonKind = (typeof COMPARISON_KINDS)[number]

/** Counts the outcomes of the comparisons of all seeds. */
export class ComparisonStats {
  private readonly countsByKind = new Map(
    COMPARISON_KINDS.map((kind) => [
      kind,
      { equalCount: 0, failureCount: 0, knownDifferences: new Map<string, number>() }
    ])
  )
  readonly failedSeeds = new Set<number>()

  recordEqual(kind: ComparisonKind): void {
    const counts = this.countsByKind.get(kind)
    if (counts) counts.equalCount++
  }

  recordKnownDifference(kind: ComparisonKind, description: string): void {
    const differences = this.countsByKind.get(kind)?.knownDifferences
    differences?.set(description, (differences.get(description) ?? 0) + 1)
  }

  /** Prints `details`. An undefined `kind` means an exception. */
  recordFailure(seed: number, kind: ComparisonKind | undefined, details: string): void {
    const counts = kind && this.countsByKind.get(kind)
    if (counts) counts.failureCount++
    this.failedSeeds.add(seed)
    console.log(`Seed ${seed}, ${kind ?? 'crash'}: ${details}\n`)
  }

  /** The kinds for which the two programs never gave equal answers. */
  get uncoveredKinds(): ComparisonKind[] {
    return [...this.countsByKind].filter(([, { equalCount }]) => equalCount === 0).map(([kind]) => kind)
  }

  get isEmpty(): boolean {
    return this.countsByKind
      .values()
      .every(({ equalCount, knownDifferences }) => equalCount + knownDifferences.size === 0)
  }

  renderTable(): string {
    const formatRow = (name: string, ...cells: (string | number)[]): string =>
      name.padEnd(20) + cells.map((cell) => String(cell).padStart(10)).join('')
    const rows = [formatRow('', 'compared', 'equal', 'known', 'failed')]
    const differenceLines: string[] = []
    for (const [kind, { equalCount, failureCount, knownDifferences }] of this.countsByKind) {
      const knownCount = knownDifferences.values().reduce((sum, count) => sum + count, 0)
      rows.push(formatRow(kind, equalCount + knownCount + failureCount, equalCount, knownCount, failureCount))
      for (const [description, count] of [...knownDifferences].sort(([, a], [, b]) => b - a))
        differenceLines.push(`${String(count).padStart(6)}  ${kind}: ${description}`)
    }
    return [...rows, '', 'Known differences:', ...differenceLines].join('\n')
  }
}
