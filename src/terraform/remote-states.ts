// Collects the addresses that the `terraform_remote_state` data sources of one module instance read.
import { flatMapArray } from '../common/arrays.js'
import { UNKNOWN_SEGMENT } from '../fs/path-spec.js'
import { replaceBackslashes } from '../fs/paths.js'
import { createBindingScopes, getForEachBindings } from '../hcl/abstract/bindings.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import {
  AbstractCollection,
  type AbstractScope,
  type AbstractValue,
  bindVariables,
  createKnownValue,
  getStringCandidates
} from '../hcl/abstract/value.js'
import { type Block, findAttribute } from '../hcl/syntax/ast.js'
import type { ModuleInstance } from './instance.js'
import type { ModuleLoader } from './loader.js'
import { removeRootPrefix } from './path-text.js'
import {
  type AddressContext,
  type StateAddress,
  createSettingReader,
  createStateAddresses
} from './state-address.js'
import { REMOTE_STATE_TYPE, StateModuleSearch, mayContainRemoteState } from './state-modules.js'
import type { ModuleVisitor } from './walker.js'

/** Above this `count`, `count.index` is unknown. */
const MAX_EXPANDED_COUNT = 1000

/** Stands for a remote state whose backend type is unknown or unsupported. It matches no backend. */
export const UNKNOWN_ADDRESS: StateAddress = {
  type: UNKNOWN_SEGMENT,
  store: [],
  name: UNKNOWN_SEGMENT,
  isComplete: false
}

function evaluateAttribute(block: Block, name: string, scope: AbstractScope): AbstractValue | undefined {
  const expression = findAttribute(block, name)?.expression
  return expression && evaluateAbstract(expression, scope)
}

/** Returns the value of `count` if it is known. */
function evaluateCount(block: Block, scope: AbstractScope): number | undefined {
  const count = evaluateAttribute(block, 'count', scope)
  const [value] = count?.candidates ?? []
  return typeof value === 'number' && !count?.unknownReason ? value : undefined
}

/** Returns one scope for each instance of `block`. */
function createInstanceScopes(block: Block, scope: AbstractScope): AbstractScope[] {
  const count = evaluateCount(block, scope)
  if (count === undefined || count > MAX_EXPANDED_COUNT)
    return createBindingScopes(getForEachBindings(block), scope)
  return Array.from({ length: count }, (_, index) => {
    const value = createKnownValue(
      new AbstractCollection('count', new Map([['index', () => createKnownValue(index)]]))
    )
    return bindVariables(scope, new Map([['count', () => value]]))
  })
}

function evaluateAddresses(instance: ModuleInstance, block: Block, scope: AbstractScope): StateAddress[] {
  const { loader, directory } = instance.context
  const { tree } = loader.repository
  const workspace = evaluateAttribute(block, 'workspace', scope)
  const context: AddressContext = {
    workspaces: workspace && getStringCandidates(workspace),
    resolveLocalPath(text) {
      const rawPath = removeRootPrefix(tree, text)
      instance.recordPath(rawPath)
      return tree.resolveProgramPath(directory, replaceBackslashes(rawPath))
    }
  }
  const readSetting = createSettingReader(evaluateAttribute(block, 'config', scope) ?? createKnownValue(null))
  const types = getStringCandidates(evaluateAttribute(block, 'backend', scope) ?? createKnownValue(null))
  const addresses = flatMapArray(types, (type) => createStateAddresses(type, readSetting, context))
  return addresses.length > 0 ? addresses : [UNKNOWN_ADDRESS]
}

function collectAddresses(instance: ModuleInstance): StateAddress[] {
  const blocks = flatMapArray(
    instance.module.findBlocks(mayContainRemoteState, ['data', 'check']),
    (block) => (block.type === 'check' ? block.blocks : [block])
  )
  return flatMapArray(blocks, (block) => {
    if (block.type !== 'data' || block.labels[0] !== REMOTE_STATE_TYPE) return []
    const scope = instance.getScope('exact')
    return scope.limiter.runExpression(() =>
      flatMapArray(createInstanceScopes(block, scope), (blockScope) =>
        evaluateAddresses(instance, block, blockScope)
      )
    )
  })
}

/** Creates a visitor whose facts are the addresses of the remote states that an instance reads. */
export function createRemoteStateCollector(loader: ModuleLoader): ModuleVisitor<readonly StateAddress[]> {
  const search = new StateModuleSearch(loader)
  return {
    hasOpenVariables: false,
    fileFilter: (text) => /\b(?:module|locals|variable)\b/.test(text) || mayContainRemoteState(text),
    collectFacts: collectAddresses,
    // Called modules are shared, so the search pays off only for root modules.
    shouldFollowCalls: ({ caller, module }) => caller !== undefined || search.mayCallStateModule(module)
  }
}
