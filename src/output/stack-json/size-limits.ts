// References make the stack JSON quadratic in a layered project, so its size is checked before it is built.
import { memoize } from '../../common/cache.js'
import { FatalError, formatTruncatedList, quote } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import type { ReferenceResolver } from '../../graph/references.js'
import { RELATIONS, type Stack } from '../../project/model.js'

const MIN_REFERENCE_BYTES = '{"id":"","path":{"absolute":"","relative":"."}},'.length
const MAX_NAMED_REFERENCES = 3

interface ReferenceUsage {
  /** The first entry that resolves to the group, as in `after = "tag:core"`. */
  readonly description: string
  readonly stack: Stack
  readonly targetCount: number
  useCount: number
}

function createTotalSizeError(usages: Iterable<ReferenceUsage>): FatalError {
  const largestUsages = [...usages].sort((a, b) => b.useCount * b.targetCount - a.useCount * a.targetCount)
  const descriptions = largestUsages.map(
    ({ description, useCount, targetCount }) =>
      `${description} (in ${useCount} stacks, matching ${targetCount})`
  )
  return new FatalError(
    `Limit exceeded: the references of the selected stacks need more than ${LIMITS.jsonWritten.label}. ` +
      `The largest are ${formatTruncatedList(descriptions, MAX_NAMED_REFERENCES)}. Make them match fewer stacks, or select fewer stacks.`,
    largestUsages[0]?.stack.declaredAt
  )
}

/** Throws if a lower bound of the size of the references of `stacks` exceeds a limit. */
export function checkReferenceSizes(references: ReferenceResolver, stacks: readonly Stack[]): void {
  const getGroupBytes = memoize((group: readonly Stack[]) =>
    group.reduce((bytes, { id, path }) => bytes + MIN_REFERENCE_BYTES + path.length + (id?.length ?? 2), 0)
  )
  const usages = new Map<readonly Stack[], ReferenceUsage>()
  let totalBytes = 0
  for (const stack of stacks) {
    let stackBytes = 0
    for (const relation of RELATIONS) {
      let maxGroupBytes = 0
      for (const entry of stack[relation]) {
        const group = references.resolve(stack, entry)
        stackBytes += getGroupBytes(group)
        maxGroupBytes = Math.max(maxGroupBytes, getGroupBytes(group))
        const usage = usages.get(group)
        if (usage) usage.useCount++
        else if (group.length > 1)
          usages.set(group, {
            description: `${relation} = ${quote(entry)}`,
            stack,
            targetCount: group.length,
            useCount: 1
          })
      }
      // The flat `stacks` list repeats at least the largest group.
      stackBytes += maxGroupBytes
    }
    if (stackBytes > LIMITS.stackReferences.max)
      throw new LimitExceededError('This stack', LIMITS.stackReferences, stack.declaredAt)
    totalBytes += stackBytes
  }
  if (totalBytes > LIMITS.jsonWritten.max) throw createTotalSizeError(usages.values())
}
