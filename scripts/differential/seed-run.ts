import { isDeepStrictEqual } from 'node:util'
import { SeededRandom } from '../random.js'
import type { ComparisonKind, ComparisonStats } from './comparison-stats.js'
import type { QueryResult, LibraryQueryResult, Programs } from './programs.js'
import { ProjectModel } from './project-model.js'
import { type Query, formatCliFlags } from './query.js'

export interface QueryResults {
  readonly query: Query
  /** Terramate's answer. */
  readonly expected: QueryResult
  /** Our answer. */
  readonly actual: LibraryQueryResult
}

const formatQueryResult = ({ paths, messages }: QueryResult): string =>
  paths ? JSON.stringify(paths) : `error: ${messages.trim().slice(-300)}`

/** The project and the repository of one seed. */
export class SeedRun {
  readonly model = new ProjectModel()
  readonly random: SeededRandom

  constructor(
    readonly seed: number,
    readonly root: string,
    readonly programs: Programs,
    readonly stats: ComparisonStats
  ) {
    this.random = new SeededRandom(seed)
  }

  /** For every tenth seed, a query with equal answers is also run through the CLI, whose text must equal Terramate's. */
  async runQuery(query: Query): Promise<QueryResults> {
    const { programs, root } = this
    const [expected, actual] = await Promise.all([
      programs.queryTerramate(root, query),
      programs.queryLibrary(root, query)
    ])
    const results = { query, expected, actual }
    const isEqual =
      isDeepStrictEqual(expected.paths, actual.paths) && isDeepStrictEqual(expected.reasons, actual.reasons)
    if (this.seed % 10 === 0 && isEqual && !query.includeWanted) {
      const { stdout, hasFailed } = await programs.runCli(root, query)
      if (stdout === expected.stdout && hasFailed === expected.hasFailed) this.stats.recordEqual('CLI text')
      else this.recordFailure('CLI text', results, `the CLI printed ${JSON.stringify(stdout)}`)
    }
    return results
  }

  recordFailure(kind: ComparisonKind, { query, expected, actual }: QueryResults, message: string): void {
    const lines = [
      message,
      `flags:     ${formatCliFlags(query).join(' ')}`,
      `Terramate: ${formatQueryResult(expected)}`,
      `actual:    ${formatQueryResult(actual)}`
    ]
    this.stats.recordFailure(this.seed, kind, lines.join('\n  '))
  }
}
