import type { SourceFile } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'

/** The memory of a syntax node with its arrays and strings. Measurements range from 90 to 200 bytes. */
const BYTES_PER_NODE = 160

/** Bounds the memory of the syntax trees that are retained together. */
export class MemoryBudget {
  private retainedBytes = 0

  /** Counts `source`, whose syntax tree has `nodeCount` nodes and stays in memory, against the total limit. */
  chargeMemory(source: SourceFile, nodeCount: number): void {
    this.retainedBytes += source.text.length + nodeCount * BYTES_PER_NODE
    if (this.retainedBytes <= LIMITS.parsedConfiguration.max) return
    const hint = 'Move large data into JSON or YAML files, or exclude unused directories with a .tmskip file.'
    throw new LimitExceededError('The project', LIMITS.parsedConfiguration, { file: source.path }, hint)
  }
}
