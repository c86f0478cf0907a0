// The names and functions that the expressions of a Terraform module can use.
import { once } from '../common/cache.js'
import { normalizeUnicode } from '../common/text.js'
import type { RepositoryPath } from '../fs/paths.js'
import { createUnorderedCollection } from '../hcl/abstract/collections.js'
import { getAbstractFunction } from '../hcl/abstract/functions.js'
import { DynamicNamespace, evaluateAttributes } from '../hcl/abstract/namespaces.js'
import {
  AbstractCollection,
  type AbstractCall,
  type AbstractScope,
  type AbstractThunk,
  type AbstractValue,
  createKnownValue,
  createUnknownValue,
  createUnknownValueError,
  getStringCandidates,
  joinOrUnknown,
  requireKnownValue
} from '../hcl/abstract/value.js'
import type { Attribute } from '../hcl/syntax/ast.js'
import { type Precision, approximateCall } from './approximation.js'
import { preferAnchoredPaths } from './file-inputs.js'
import type { ParsedModule } from './parsed-module.js'
import { removeRootPrefix } from './path-text.js'
import type { RepositoryView } from './repository-view.js'

/** The parts of a module instance that its scope reads. */
export interface ScopeSource {
  readonly module: ParsedModule
  readonly context: {
    readonly loader: { readonly repository: RepositoryView }
    readonly directory: RepositoryPath
    hasApproximatedCall?: boolean
  }
  /** Undefined for a root module. */
  readonly caller: unknown
  getScope(precision: Precision): AbstractScope
  getVariable(name: string, precision: Precision): AbstractValue
  findLocal(name: string): readonly Attribute[]
  getWorkingDirectory(): RepositoryPath
  recordPath(rawPath: string): void
  listCallees(label: string): readonly ScopeSource[]
}

/** The functions whose result depends on the working directory if their first argument is a relative path. */
const PATH_FUNCTIONS = new Set(['abspath', 'file', 'fileexists', 'fileset', 'templatefile'])

function createPathNamespace(instance: ScopeSource): AbstractCollection {
  const { tree } = instance.context.loader.repository
  const formatPath = (path: RepositoryPath): string => normalizeUnicode(tree.toFsPath(path))
  const attributes = new Map<string, AbstractThunk>([
    // See `removeRootPrefix`.
    ['module', () => createKnownValue(instance.caller ? formatPath(instance.module.directory) : '.')],
    ['root', () => createKnownValue('.')],
    ['cwd', () => createKnownValue(formatPath(instance.getWorkingDirectory()))]
  ])
  return new AbstractCollection('path', attributes)
}

/** Returns the value of `module.LABEL`: the outputs of a local module, or a collection of them. */
function evaluateModuleCall(instance: ScopeSource, label: string, precision: Precision): AbstractValue {
  const name = `module.${label}`
  const callees = instance.listCallees(label)
  const outputs = createKnownValue(
    new DynamicNamespace(name, (output) =>
      joinOrUnknown(
        callees.map((callee) => {
          const attributes = callee.module.findAttributes('output', output, 'value')
          return evaluateAttributes(attributes, callee.getScope(precision), `${name}.${output}`)
        }),
        `${name}.${output}`
      )
    )
  )
  const isRepeated = ['count', 'for_each'].some(
    (attribute) => instance.module.findAttributes('module', label, attribute).length > 0
  )
  return isRepeated ? createUnorderedCollection([() => outputs], createUnknownValueError(name)) : outputs
}

function callPathFunction(
  instance: ScopeSource,
  precision: Precision,
  name: string,
  [path, ...otherArgs]: readonly AbstractValue[],
  callDefault: AbstractCall
): AbstractValue {
  if (!path) return callDefault([])
  const { loader, directory } = instance.context
  const { repository } = loader
  const texts = getStringCandidates(path).map((text) => removeRootPrefix(repository.tree, text))
  const rawPaths = name === 'fileset' ? preferAnchoredPaths(texts, (text) => text) : texts
  const patterns = name === 'fileset' && otherArgs[0] ? getStringCandidates(otherArgs[0]) : []
  for (const rawPath of rawPaths) {
    instance.recordPath(rawPath)
    for (const pattern of patterns) instance.recordPath(`${rawPath || '.'}/${pattern}`)
  }
  const args = [rawPaths.length > 0 ? { ...path, candidates: rawPaths } : path, ...otherArgs]
  const approximation =
    precision === 'approximate' ? approximateCall(repository, directory, name, args) : undefined
  if (approximation) instance.context.hasApproximatedCall = true
  return approximation ?? callDefault(args)
}

export function createModuleScope(instance: ScopeSource, precision: Precision): AbstractScope {
  const { context } = instance
  const { dataTree, limiter } = context.loader.repository
  const defineNamespace = (name: string, evaluate: (key: string) => AbstractValue): AbstractThunk =>
    once(() => createKnownValue(new DynamicNamespace(name, evaluate)))
  const getLocals = defineNamespace('local', (name) =>
    evaluateAttributes(instance.findLocal(name), scope, `local.${name}`)
  )
  const getVariables = defineNamespace('var', (name) => instance.getVariable(name, precision))
  const getModules = defineNamespace('module', (label) => evaluateModuleCall(instance, label, precision))
  const getPaths = once(() => createKnownValue(createPathNamespace(instance)))

  const getAbstractVariable = (name: string): AbstractValue => {
    switch (name) {
      case 'local':
        return getLocals()
      case 'var':
        return getVariables()
      case 'module':
        return getModules()
      case 'path':
        return getPaths()
      default:
        return createUnknownValue(createUnknownValueError(name))
    }
  }
  const scope: AbstractScope = {
    getAbstractVariable,
    getVariable: (name) => requireKnownValue(getAbstractVariable(name)),
    getFunction: getAbstractFunction,
    callAbstract: (name, args, callDefault) =>
      PATH_FUNCTIONS.has(name)
        ? callPathFunction(instance, precision, name, args, callDefault)
        : callDefault(args),
    files: { tree: dataTree, directory: context.directory },
    limiter
  }
  return scope
}
