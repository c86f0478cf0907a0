// Matches the address of a remote state with the addresses of backends, either of which can be partial.
import { getOrInsertComputed } from '../common/cache.js'
import { UNKNOWN_SEGMENT, matchesLiterals } from '../fs/path-spec.js'
import { containsUnknown } from '../hcl/abstract/value.js'
import {
  DEFAULT_WORKSPACE_PREFIX,
  type StateAddress,
  formatAddressKey,
  removeWorkspace
} from './state-address.js'

interface Backend<Owner> {
  readonly address: StateAddress
  readonly owner: Owner
}

/** Text that occurs in the name of almost every state. */
const GENERIC_TEXT = /terraform_remote_state|terraform|tofu|tfstate|default|state|env:|[\0/._-]/g

const hasDistinctiveText = (text: string): boolean => text.replace(GENERIC_TEXT, '') !== ''

/** Returns true if `name` ends with known text that sets it apart from the names of other states. */
const isSpecificName = (name: string): boolean =>
  hasDistinctiveText(name.slice(name.lastIndexOf(UNKNOWN_SEGMENT) + 1))

/** Returns true if the partly known strings `a` and `b` can be equal. */
function canBeEqual(a: string, b: string): boolean {
  if (!containsUnknown(a)) return containsUnknown(b) ? canBeEqual(b, a) : a === b
  const literals = a.split(UNKNOWN_SEGMENT)
  if (!containsUnknown(b)) return matchesLiterals(b, literals)
  const otherLiterals = b.split(UNKNOWN_SEGMENT)
  const [prefix = '', otherPrefix = ''] = [literals[0], otherLiterals[0]]
  const [suffix = '', otherSuffix = ''] = [literals.at(-1), otherLiterals.at(-1)]
  return (
    (prefix.startsWith(otherPrefix) || otherPrefix.startsWith(prefix)) &&
    (suffix.endsWith(otherSuffix) || otherSuffix.endsWith(suffix))
  )
}

const isCompatible = (a: StateAddress, b: StateAddress): boolean =>
  canBeEqual(a.name, b.name) && a.store.every((value, index) => canBeEqual(value, b.store[index] ?? ''))

const isSameAddress = (a: StateAddress, b: StateAddress): boolean =>
  a.name === b.name && a.store.every((value, index) => value === b.store[index])

/** Returns true if the known parts of `address` can tell its state from others. */
const isDistinctive = ({ name, store }: StateAddress): boolean =>
  hasDistinctiveText(name) || (!containsUnknown(name) && store.some(hasDistinctiveText))

/** Stacks that use workspaces can share a bucket and a key, and differ only in this prefix. */
function preferSameWorkspacePrefix<Owner>(
  backends: readonly Backend<Owner>[],
  { workspacePrefix }: StateAddress
): readonly Backend<Owner>[] {
  if (workspacePrefix === undefined) return backends
  const preferred = backends.filter(({ address }) =>
    canBeEqual(address.workspacePrefix ?? DEFAULT_WORKSPACE_PREFIX, workspacePrefix)
  )
  return preferred.length > 0 ? preferred : backends
}

export class BackendIndex<Owner> {
  private readonly backendsByType = new Map<string, Backend<Owner>[]>()
  private readonly backendsByName = new Map<string, Backend<Owner>[]>()
  private readonly matchesByKey = new Map<string, readonly Backend<Owner>[]>()
  private readonly workspacePrefixes = new Set<string>()

  addBackend(address: StateAddress, owner: Owner): void {
    const { type, name, workspacePrefix } = address
    if (workspacePrefix !== undefined) this.workspacePrefixes.add(workspacePrefix)
    const backend = { address, owner }
    getOrInsertComputed(this.backendsByType, type, () => []).push(backend)
    getOrInsertComputed(
      this.backendsByName,
      `${type} ${containsUnknown(name) ? UNKNOWN_SEGMENT : name}`,
      () => []
    ).push(backend)
  }

  /** Returns the owners of the backends whose state `address` can name. */
  findOwners(address: StateAddress): Owner[] {
    const key = formatAddressKey(address) + (address.workspacePrefix ?? '')
    const backends = getOrInsertComputed(this.matchesByKey, key, () => {
      const matches = this.findBackends(address)
      return matches.length > 0
        ? matches
        : this.findBackends(removeWorkspace(address, this.workspacePrefixes))
    })
    return backends.map(({ owner }) => owner)
  }

  private listCandidates({ type, name }: StateAddress): readonly Backend<Owner>[] {
    if (containsUnknown(name)) return this.backendsByType.get(type) ?? []
    return [name, UNKNOWN_SEGMENT].flatMap((key) => this.backendsByName.get(`${type} ${key}`) ?? [])
  }

  /**
   * An equal address wins. Otherwise the result is every compatible backend if both names are specific, or else the
   * only compatible backend: a name such as `prod/*` that fits many states identifies none.
   */
  private findBackends(address: StateAddress): readonly Backend<Owner>[] {
    const compatible = preferSameWorkspacePrefix(
      this.listCandidates(address).filter((backend) => isCompatible(address, backend.address)),
      address
    )
    const equal = compatible.filter(
      (backend) => backend.address.isComplete && isSameAddress(address, backend.address)
    )
    if (equal.length > 0 || !isDistinctive(address)) return equal
    const distinctive = compatible.filter((backend) => isDistinctive(backend.address))
    const specific = isSpecificName(address.name)
      ? distinctive.filter((backend) => isSpecificName(backend.address.name))
      : []
    if (specific.length > 0) return specific
    return new Set(distinctive.map(({ owner }) => owner)).size === 1 ? distinctive : []
  }
}
