import { OptionError, type Warn, quote } from '../../common/errors.js'
import { packBatches } from '../../graph/batches.js'
import { formatChain } from '../../graph/digraph.js'
import type { RunOrder } from '../../graph/order.js'
import { findOrderedComponents, splitIntoWaves } from '../../graph/waves.js'
import type { Project, Stack } from '../../project/model.js'
import { type Matrix, type Row, RowBuilder, type RowFlags, type RowOptions } from './rows.js'

export interface MatrixOptions extends RowOptions {
  readonly runOrder: boolean
  readonly reverse?: boolean
  readonly maxJobs: number | undefined
  readonly maxWaves: number | undefined
}

export interface Matrices {
  readonly matrix: Matrix
  /** Defined with `maxWaves`. */
  readonly waves: readonly Matrix[] | undefined
}

const WAVES_HINT = 'Set max-waves, and run the waves output one after another.'

/** @throws OptionError if the order needs more than `maxWaves` waves. */
export function computeWaves(
  order: RunOrder,
  stacks: readonly Stack[],
  maxWaves: number,
  isReversed?: boolean
): Stack[][] {
  const { waves, longestChain } = splitIntoWaves(order, stacks, isReversed)
  if (waves.length <= maxWaves) return waves
  throw new OptionError(
    `The order needs ${waves.length} waves, but max-waves is ${maxWaves}. The longest chain is ` +
      `${formatChain(longestChain)}. Raise max-waves, and add a job for each further wave.`
  )
}

class MatrixBuilder {
  constructor(
    private readonly rows: RowBuilder,
    private readonly options: MatrixOptions,
    private readonly warn: Warn
  ) {}

  buildUnordered(stacks: readonly Stack[]): Matrix {
    const { maxJobs } = this.options
    if (maxJobs === undefined) return { include: stacks.map((stack) => this.rows.buildStackRow(stack)) }
    return this.buildBatchRows(
      this.packGroups(
        stacks.map((stack) => [stack]),
        maxJobs
      ),
      stacks
    )
  }

  buildOrdered(stacks: readonly Stack[], order: RunOrder): Matrix {
    const { maxJobs, maxWaves, reverse } = this.options
    const groups = findOrderedComponents(order, stacks)
    if (maxJobs !== undefined) return this.buildOrderedBatches(stacks, groups, maxJobs)
    const orderedGroup = groups.find(({ length }) => length > 1)
    if (orderedGroup && maxWaves === undefined) {
      const example = formatChain(splitIntoWaves(order, orderedGroup, reverse).longestChain.slice(0, 2))
      this.warn(
        `GitHub runs a matrix's rows in parallel, but some of these are ordered (${example}). ${WAVES_HINT}`
      )
    }
    return this.buildUnordered(stacks)
  }

  private buildOrderedBatches(stacks: readonly Stack[], groups: readonly Stack[][], maxJobs: number): Matrix {
    const usesWaves = this.options.maxWaves !== undefined
    const mixedGroup = groups
      .map((group) => [...Map.groupBy(group, this.getPartitionKey).values()])
      .find(({ length }) => length > 1)
    if (mixedGroup) {
      const [firstPath, secondPath] = mixedGroup.map(([stack]) => quote(stack?.path ?? ''))
      const conflict = `The order connects ${firstPath} and ${secondPath}, but their row-fields differ, so they cannot share a batch`
      if (!usesWaves) throw new OptionError(`${conflict}. ${WAVES_HINT}`)
      this.warn(`${conflict}. The rows of matrix are not safe in parallel: use the waves output.`)
      return this.buildUnordered(stacks)
    }
    const batches = this.packGroups(groups, maxJobs)
    const maxGroupSize = groups.reduce((max, { length }) => Math.max(max, length), 0)
    const meanOtherSize = (stacks.length - maxGroupSize) / Math.max(1, batches.length - 1)
    // The margin of 2 keeps a batch of three beside a batch of one from counting as unbalanced.
    if (!usesWaves && maxJobs > 1 && maxGroupSize > 2 * meanOtherSize + 2)
      this.warn(`The order keeps ${maxGroupSize} of the ${stacks.length} stacks in one batch. ${WAVES_HINT}`)
    return this.buildBatchRows(batches, stacks)
  }

  private readonly getPartitionKey = (stack: Stack | undefined): string =>
    stack && this.options.rowFields.length > 0 ? JSON.stringify(this.rows.getFields(stack)) : ''

  private packGroups(groups: readonly Stack[][], maxJobs: number): Stack[][] {
    const partitions = [...Map.groupBy(groups, ([first]) => this.getPartitionKey(first)).values()]
    if (partitions.length <= maxJobs) return packBatches(partitions, maxJobs)
    throw new OptionError(
      `row-fields has ${partitions.length} different values and a batch never mixes them, but max-jobs is ${maxJobs}. ` +
        'Raise max-jobs, or use fields that more stacks share.'
    )
  }

  /** The rows, and the stacks inside each, follow the order of `stacks`. */
  private buildBatchRows(batches: readonly Stack[][], stacks: readonly Stack[]): Matrix {
    const batchesByStack = new Map(batches.flatMap((batch) => batch.map((stack) => [stack, batch] as const)))
    const sortedBatches = [...Map.groupBy(stacks, (stack) => batchesByStack.get(stack)).values()]
    return {
      include: sortedBatches.flatMap((batch): Row[] =>
        batch[0] ? [this.rows.buildBatchRow(batch[0], batch)] : []
      )
    }
  }
}

/** `stacks` are in the order of the rows. `getRunOrder` is required with `runOrder` or `maxWaves`. */
export function buildMatrices(
  { project, getRunOrder }: { readonly project: Project; readonly getRunOrder?: () => RunOrder },
  stacks: readonly Stack[],
  options: MatrixOptions,
  warn: Warn,
  flags?: RowFlags
): Matrices {
  const { runOrder, reverse, maxWaves } = options
  const builder = new MatrixBuilder(new RowBuilder(project, options, flags), options, warn)
  if (!runOrder && maxWaves === undefined) return { matrix: builder.buildUnordered(stacks), waves: undefined }
  if (!getRunOrder) throw new TypeError('buildMatrices needs getRunOrder with runOrder or maxWaves.')
  const waves =
    maxWaves === undefined
      ? undefined
      : computeWaves(getRunOrder(), stacks, maxWaves, reverse).map((wave) => builder.buildUnordered(wave))
  return {
    matrix: runOrder ? builder.buildOrdered(stacks, getRunOrder()) : builder.buildUnordered(stacks),
    waves
  }
}
