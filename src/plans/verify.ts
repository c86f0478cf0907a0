// Compares a new plan with the reviewed one, by actions and attribute names.
import { formatTruncatedList } from '../common/errors.js'
import { isCreateBeforeDestroy, isDestroyBeforeCreate } from '../tfjson/actions.js'
import { type ChangeKind, type PlannedChange, listChangedAttributes } from './planned-changes.js'

/** The kinds that an apply does not execute. */
const UNEXECUTED_KINDS: ReadonlySet<ChangeKind> = new Set(['drift', 'deferred'])

/** The kinds that count for a stale stack, whose other changes could not be known at the review. */
const IRREVERSIBLE_KINDS: ReadonlySet<ChangeKind> = new Set(['delete', 'replace', 'forget'])

const isTaintedReplacement = ({ kind, reason }: PlannedChange): boolean =>
  kind === 'replace' && reason === 'replace_because_tainted'

const isSameOperation = (change: PlannedChange, reviewed: PlannedChange): boolean =>
  change.kind === reviewed.kind &&
  change.isDeposed === reviewed.isDeposed &&
  change.isRemoved === reviewed.isRemoved &&
  change.previousAddress === reviewed.previousAddress

/** Returns true if `change` is what remains of `reviewed` after an apply that failed halfway through it. */
function isRemainingChange(change: PlannedChange, reviewed: PlannedChange): boolean {
  // A failed creation leaves a tainted object. One that was tainted at the review is no evidence of an apply.
  if (isTaintedReplacement(change))
    return reviewed.kind === 'create' || (reviewed.kind === 'replace' && !isTaintedReplacement(reviewed))
  // A failed replacement has executed its first action, but not its second.
  const actions = reviewed.change?.actions ?? []
  if (change.kind === 'create') return isDestroyBeforeCreate(actions)
  return change.kind === 'delete' && change.isDeposed === true && isCreateBeforeDestroy(actions)
}

function describeChange({ kind, address, previousAddress, isDeposed, isRemoved }: PlannedChange): string {
  if (kind === 'outputs') return `${isRemoved ? 'remove' : 'change'} output ${address}`
  if (previousAddress) return `move ${previousAddress} to ${address}`
  return `${kind} ${address}${isDeposed ? ' (deposed)' : ''}`
}

/** Describes each of `changes` that `reviewedChanges` does not cover. */
export function listUnreviewedChanges(
  changes: readonly PlannedChange[],
  reviewedChanges: readonly PlannedChange[],
  isStale: boolean
): string[] {
  const reviewedByAddress = Map.groupBy(reviewedChanges, ({ address }) => address)
  const descriptions: string[] = []
  for (const change of changes) {
    if (isStale ? !IRREVERSIBLE_KINDS.has(change.kind) : UNEXECUTED_KINDS.has(change.kind)) continue
    const candidates = reviewedByAddress.get(change.address) ?? []
    if (candidates.some((reviewed) => isRemainingChange(change, reviewed))) continue
    const match = candidates.find((reviewed) => isSameOperation(change, reviewed))
    if (!match) {
      descriptions.push(describeChange(change))
    } else if (!isStale) {
      const reviewedAttributes = new Set(listChangedAttributes(match.change))
      const attributes = listChangedAttributes(change.change).filter((name) => !reviewedAttributes.has(name))
      if (attributes.length > 0)
        descriptions.push(`${describeChange(change)} (${formatTruncatedList(attributes)})`)
    }
  }
  return descriptions
}
