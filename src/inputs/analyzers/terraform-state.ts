// Joins the stacks that read a state with `terraform_remote_state` to the stacks whose backend stores it.
import { flatMapArray } from '../../common/arrays.js'
import { checkAndMarkSeen, getOrInsertComputed, memoize, once } from '../../common/cache.js'
import { Problem, formatLocation } from '../../common/errors.js'
import { collectReachable } from '../../common/reachability.js'
import type { RepositoryPath } from '../../fs/paths.js'
import type { Stack } from '../../project/model.js'
import { BackendIndex } from '../../terraform/backend-index.js'
import { findRootBackends } from '../../terraform/backends.js'
import type { RootModule } from '../../terraform/model.js'
import { UNKNOWN_ADDRESS, createRemoteStateCollector } from '../../terraform/remote-states.js'
import { type StateAddress, formatAddressKey } from '../../terraform/state-address.js'
import { type ModuleNode, ModuleWalker } from '../../terraform/walker.js'
import type { AnalysisContext } from '../model.js'
import { createModuleLoader, findStackRootModule } from './terraform-roots.js'
import { listUnitRootModules } from './terragrunt-units.js'

export interface RemoteStates {
  /** The other stacks whose states the stack reads, sorted by path. */
  readonly producers: readonly Stack[]
  /** True if the stack reads a state that matches no stack's backend. */
  readonly hasUnmatchedState: boolean
}

export interface StateResolver {
  /** Returns the complete backend addresses of a stack or a directory, as comparable strings. */
  listBackendKeys(stackOrDirectory: Stack | RepositoryPath): string[]
  getRemoteStates(stack: Stack): RemoteStates
}

type StateNode = ModuleNode<readonly StateAddress[]>

const NO_REMOTE_STATES: RemoteStates = { producers: [], hasUnmatchedState: false }

export function createStateResolver(context: AnalysisContext): StateResolver {
  const { project, repository } = context
  const loader = context.getShared(createModuleLoader)
  const walker = new ModuleWalker(loader, createRemoteStateCollector(loader))
  const reportedLocations = new Set<string>()
  const addressesByNode = new WeakMap<StateNode, readonly StateAddress[]>()

  function warnAboutErrors(errors: readonly Problem[], { ownerDirectory }: RootModule): void {
    for (const { message, where } of errors) {
      const hint = 'Backends and remote states in this code are not detected.'
      const location = where ?? { file: repository.toProjectPath(ownerDirectory) }
      if (!checkAndMarkSeen(reportedLocations, formatLocation(location)))
        repository.warn(`${message} ${hint}`, location)
    }
  }

  function listRootModules(stack: Stack): RootModule[] {
    const root = findStackRootModule(stack, context)
    const unitRoots = listUnitRootModules(stack, context)
    return root ? [root, ...unitRoots] : unitRoots
  }

  function listBackendAddresses(root: RootModule): readonly StateAddress[] {
    const { addresses, errors } = findRootBackends(root, loader)
    warnAboutErrors(errors, root)
    return addresses
  }

  /** Returns the addresses that `node` and the modules below it read. */
  function collectAddresses(node: StateNode, root: RootModule): readonly StateAddress[] {
    return getOrInsertComputed(addressesByNode, node, () =>
      flatMapArray([...collectReachable([node], listCallees)], ({ facts, errors }) => {
        warnAboutErrors(errors, root)
        return facts
      })
    )
  }

  function listRemoteAddresses(root: RootModule): readonly StateAddress[] {
    const node = walker.walkRoot(root)
    if (node instanceof Problem) {
      warnAboutErrors([node], root)
      return [UNKNOWN_ADDRESS]
    }
    warnAboutErrors(node.errors, root)
    if (node.edges.length === 0) return node.facts
    return node.facts.concat(flatMapArray(listCallees(node), (callee) => collectAddresses(callee, root)))
  }

  const getRemoteAddresses = memoize((stack: Stack) =>
    flatMapArray(listRootModules(stack), listRemoteAddresses)
  )
  const getBackendAddresses = memoize((stack: Stack) =>
    flatMapArray(listRootModules(stack), listBackendAddresses)
  )
  const getBackendIndex = once(() => {
    const index = new BackendIndex<Stack>()
    for (const stack of project.stacks)
      for (const address of getBackendAddresses(stack)) index.addBackend(address, stack)
    return index
  })

  return {
    listBackendKeys(target) {
      const addresses =
        typeof target === 'string'
          ? [{ directory: target, ownerDirectory: target }, ...listUnitRootModules(target, context)].flatMap(
              listBackendAddresses
            )
          : getBackendAddresses(target)
      return addresses.filter(({ isComplete }) => isComplete).map(formatAddressKey)
    },

    getRemoteStates(stack) {
      const addresses = getRemoteAddresses(stack)
      if (addresses.length === 0) return NO_REMOTE_STATES
      const owners = addresses.map((address) => getBackendIndex().findOwners(address))
      const producers = new Set(owners.flat())
      producers.delete(stack)
      return {
        producers: [...producers].sort((a, b) => a.index - b.index),
        hasUnmatchedState: owners.some(({ length }) => length === 0)
      }
    }
  }
}

const listCallees = ({ edges }: StateNode): StateNode[] => [
  ...new Set(edges.flatMap(({ callee }) => callee ?? []))
]
