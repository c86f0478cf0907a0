import type { Warn } from '../../common/errors.js'
import { formatCount } from '../../common/text.js'
import type { Matrix } from './rows.js'

export const MAX_MATRIX_ROWS = 256
const MAX_OUTPUT_BYTES = 1_000_000

/** Outputs are never truncated, and exceeding a limit is only a warning, because many workflows use only the file. */
export function warnAboutGitHubLimits(
  outputs: Readonly<Record<string, Matrix | readonly Matrix[] | undefined>>,
  warn: Warn
): void {
  let byteCount = 0
  for (const [name, output] of Object.entries(outputs)) {
    if (!output) continue
    // GitHub counts two bytes for each UTF-8 byte of an output.
    byteCount += 2 * Buffer.byteLength(JSON.stringify(output))
    const rowCount = [output].flat().reduce((max, { include }) => Math.max(max, include.length), 0)
    if (rowCount <= MAX_MATRIX_ROWS) continue
    const hint =
      name === 'deleted' ? 'Loop over its rows in one job.' : 'Set max-jobs to pack the stacks into batches.'
    warn(
      `The ${name} output has a matrix of ${formatCount(rowCount, 'row')}, and GitHub runs at most ${MAX_MATRIX_ROWS}. ${hint}`
    )
  }
  if (byteCount <= MAX_OUTPUT_BYTES) return
  warn(
    `The matrices together count as ${(byteCount / 1e6).toFixed(1)} MB, and GitHub allows a job 1 MB of outputs. ` +
      'Pass on only the one that you use, set max-jobs, narrow the selection, or upload the file as an artifact.'
  )
}
