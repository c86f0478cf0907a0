// Collects the repository paths that one module instance reads.
import { EMPTY_ARRAY, flatMapArray } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import type { SourcePosition } from '../common/errors.js'
import { ANY_PATH, type PathSpec, getSpecKey } from '../fs/path-spec.js'
import { type RepositoryPath, isWithin } from '../fs/paths.js'
import { type LoopBinding, filterUsedBindings, listBoundNames } from '../hcl/abstract/bindings.js'
import type { Expression } from '../hcl/syntax/ast.js'
import { formatExpression } from '../hcl/values/format.js'
import { ContextCache } from './context-cache.js'
import { resolveArgument, resolveReference } from './instance-reads.js'
import { ModuleInstance } from './instance.js'
import type { ModuleLoader } from './loader.js'
import type { FileInput } from './model.js'
import { type TextFilter, mayContainReference } from './module-file.js'
import { PathFlowCache } from './path-flow-cache.js'
import { mayCreatePath } from './path-flow.js'
import type { ModuleVisitor } from './walker.js'

/** An expression that can name paths: a call of a file function, or an argument. */
interface PathExpression {
  /** The name of the argument, which decides whether its value is a command. Empty for a call. */
  readonly name: string
  readonly expression: Expression
  /** See `PathArgument`. */
  readonly workingDirectory?: Expression | undefined
  readonly position: SourcePosition
  readonly bindings: readonly LoopBinding[]
  resolve(instance: ModuleInstance): FileInput[]
}

/** A `FileInput` whose position is undefined if it is that of the `PathExpression`. */
type ExpressionInput = Omit<FileInput, 'position'> & { readonly position: SourcePosition | undefined }

/** Returns the distinct inputs of `expression`. */
function resolveExpression(expression: PathExpression, instance: ModuleInstance): ExpressionInput[] {
  const inputs = expression
    .resolve(instance)
    .map((input) => (input.position === expression.position ? { ...input, position: undefined } : input))
  if (inputs.length < 2) return inputs
  const getKey = ({ spec, position }: ExpressionInput): string =>
    `${position?.source.path ?? ''}\0${spec.kind === 'any' ? '' : getSpecKey(spec)}`
  return [...new Map(inputs.map((input) => [getKey(input), input])).values()]
}

/** Returns true if `spec` is below `directory`, and matches no file of the stacks `childStacks`. */
function isOwnPath(
  spec: PathSpec,
  directory: RepositoryPath,
  childStacks: readonly RepositoryPath[]
): boolean {
  if (spec.kind === 'any' || !isWithin(spec.path, directory)) return false
  return !childStacks.some(
    (child) => isWithin(spec.path, child) || (spec.kind !== 'file' && isWithin(child, spec.path))
  )
}

const formatSignature = ({ name, expression, workingDirectory, bindings }: PathExpression): string =>
  bindings.reduce(
    (signature, binding) =>
      `${signature}\n${listBoundNames(binding).join()} in ${formatExpression(binding.collection)}`,
    `${name} = ${formatExpression(expression)}\n${workingDirectory ? formatExpression(workingDirectory) : ''}`
  )

/** A visitor whose facts are the paths that an instance reads outside its own module. */
export class ReadCollector implements ModuleVisitor<readonly FileInput[]> {
  readonly hasOpenVariables = true
  private readonly loader: ModuleLoader
  private readonly flows: PathFlowCache
  /** The instances whose values can come from a `fileset` of their own or of a caller. */
  private readonly filesetUsers = new WeakSet<ModuleInstance>()
  private readonly cachesBySignature = new Map<string, ContextCache<readonly ExpressionInput[]>>()

  constructor(loader: ModuleLoader) {
    this.loader = loader
    this.flows = new PathFlowCache(loader)
  }

  readonly fileFilter: TextFilter = (text) =>
    /\b(?:module|locals?|variable|var)\b/.test(text) ||
    mayContainReference(text) ||
    mayCreatePath(text, this.flows.isPathText)

  collectFacts(instance: ModuleInstance): readonly FileInput[] {
    const { module, caller, isShared } = instance
    if (module.files.length === 0) return EMPTY_ARRAY
    const inputs: FileInput[] = []
    for (const { position, unknownReason } of instance.getCalls()) {
      if (unknownReason) inputs.push({ spec: ANY_PATH, position, unknownReason })
    }
    const expressions = this.listPathExpressions(instance)
    if (expressions.length === 0) return inputs.length === 0 ? EMPTY_ARRAY : inputs

    const childStacks = caller ? [] : this.loader.layout.listChildStacks(module.directory)
    for (const expression of expressions) {
      const isExpensive = !isShared && (expression.bindings.length > 0 || this.filesetUsers.has(instance))
      const expressionInputs = isExpensive
        ? this.resolveOnce(expression, instance)
        : resolveExpression(expression, instance)
      // A copy of the position does not retain the syntax tree.
      const ownPosition = { source: expression.position.source, start: expression.position.start }
      for (const { spec, position = ownPosition, unknownReason } of expressionInputs) {
        if (!isOwnPath(spec, module.directory, childStacks)) inputs.push({ spec, position, unknownReason })
      }
    }
    // After the step limit of the whole run, every value is unknown, so `inputs` would be silently incomplete.
    this.loader.repository.limiter.chargeSteps(0)
    return inputs
  }

  private listPathExpressions(instance: ModuleInstance): PathExpression[] {
    const { module, caller } = instance
    const references = module.listReferences()
    const mayUseFileset =
      references.some(({ name }) => name === 'fileset') ||
      (caller !== undefined && this.filesetUsers.has(caller.instance))
    if (mayUseFileset) this.filesetUsers.add(instance)
    const flow = this.flows.getFlow(instance)
    // The arguments of a module whose code is not available are treated like those of a resource.
    const callArguments = flatMapArray(instance.getCalls(), ({ label, sources }) =>
      sources.some(({ directory }) => directory !== undefined) ? [] : flow.listCallArguments(label)
    )
    const referenceExpressions = references.map((reference): PathExpression => ({
      name: '',
      expression: reference.position,
      position: reference.position,
      bindings: filterUsedBindings(reference.enclosingBindings, reference.position.args),
      resolve: (target) => resolveReference(target, reference, mayUseFileset)
    }))
    const argumentExpressions = flow
      .listResourceArguments()
      .concat(callArguments)
      .map((argument): PathExpression => ({
        name: argument.attribute.name,
        expression: argument.attribute.expression,
        workingDirectory: argument.workingDirectory,
        position: argument.attribute,
        bindings: argument.bindings,
        resolve: (target) => resolveArgument(target, argument)
      }))
    return referenceExpressions.concat(argumentExpressions)
  }

  /** Resolves `expression` once for all root modules that repeat its code, and the code and values that it uses. */
  private resolveOnce(expression: PathExpression, root: ModuleInstance): readonly ExpressionInput[] {
    const cache = getOrInsertComputed(
      this.cachesBySignature,
      formatSignature(expression),
      () => new ContextCache<readonly ExpressionInput[]>()
    )
    const cachedInputs = cache.findResult(root)
    if (cachedInputs) return cachedInputs
    // A new instance has no cached locals, which would hide what their evaluation read.
    const instance = new ModuleInstance(root.module, root.context, {
      keyParts: cache.keyParts,
      isCodeInKey: true
    })
    const inputs = resolveExpression(expression, instance)
    cache.storeResult(root, inputs)
    return inputs
  }
}
