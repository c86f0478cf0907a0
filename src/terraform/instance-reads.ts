// Resolves one file function call, or one argument, of a module instance to paths.
import { flatMapArray } from '../common/arrays.js'
import { quote } from '../common/errors.js'
import { LimitExceededError } from '../common/limits.js'
import { type BoundedPathSpec, type PathSpec, UNKNOWN_SEGMENT } from '../fs/path-spec.js'
import { type RepositoryPath, isWithin } from '../fs/paths.js'
import { type LoopBinding, createBindingScopes } from '../hcl/abstract/bindings.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import { type FileReference, listPathCandidates } from '../hcl/abstract/file-references.js'
import { removeTags } from '../hcl/abstract/strings.js'
import {
  type AbstractScope,
  containsUnknown,
  createUnknownValue,
  isAnalysisError
} from '../hcl/abstract/value.js'
import type { Expression } from '../hcl/syntax/ast.js'
import {
  type Precision,
  isFilesetElement,
  resolveApproximatePath,
  tryApproximation
} from './approximation.js'
import { type ReferenceBase, preferAnchoredPaths, resolveFileReference } from './file-inputs.js'
import type { ModuleInstance } from './instance.js'
import type { FileInput } from './model.js'
import { isProviderFunction } from './module-file.js'
import {
  type ArgumentBase,
  type NestedString,
  findNamedFile,
  listNestedStrings,
  listPathWords,
  resolvePathWord
} from './path-arguments.js'
import type { PathArgument } from './path-flow.js'
import { removeRootPrefix } from './path-text.js'

interface ArgumentPaths {
  readonly inputs: FileInput[]
  /** False if one of `inputs` comes from a string that is only a candidate. */
  isKnown: boolean
  /** Set if a limit hides the start of a string. */
  limitError: LimitExceededError | undefined
}

/** The value of such an argument is a command line, of which each word can be a path. */
const COMMAND_ARGUMENTS = new Set(['args', 'command', 'commands', 'program'])

function createPathBase(instance: ModuleInstance): ReferenceBase & ArgumentBase {
  const { loader, directory, inputs } = instance.context
  const { repository } = loader
  return {
    repository,
    tree: repository.tree,
    directory,
    ownerDirectory: inputs.root.ownerDirectory,
    onResolve: (rawPath, spec) => instance.recordPath(rawPath, spec)
  }
}

/** Returns true if `reference` reads only elements of a `fileset`, whose glob is already an input. */
function isCoveredByFileset(instance: ModuleInstance, reference: FileReference): boolean {
  if (isProviderFunction(reference.name) || ['fileset', 'templatestring'].includes(reference.name))
    return false
  const { loader, directory } = instance.context
  const { repository } = loader
  const candidates =
    tryApproximation(() => listPathCandidates(reference, instance.getScope('approximate'))) ?? []
  const isCovered = (text: string): boolean => {
    instance.recordPath(text)
    if (!isFilesetElement(repository, directory, text)) return false
    const templates =
      reference.name === 'templatefile' ? resolveApproximatePath(repository, directory, text) : undefined
    return !templates || repository.files.listTemplates(templates).length === 0
  }
  const texts = preferAnchoredPaths(candidates, ({ text }) => text).map(({ text }) => text)
  return texts.length > 0 && texts.every(isCovered)
}

/** Returns true if `spec` matches everything in a directory above `directory`. */
const coversAncestor = (spec: PathSpec, directory: RepositoryPath): boolean =>
  spec.kind === 'glob' &&
  isWithin(directory, spec.path) &&
  spec.pattern.literals.every((literal) => literal === '')

/** Returns the strings in the value of `expression`. If a loop exceeds a limit, the result is one unknown string. */
function evaluateStrings(
  expression: Expression,
  bindings: readonly LoopBinding[],
  scope: AbstractScope
): NestedString[] {
  const listStrings = (iterationScope: AbstractScope): NestedString[] =>
    listNestedStrings(evaluateAbstract(expression, iterationScope))
  try {
    return scope.limiter.runExpression(() => flatMapArray(createBindingScopes(bindings, scope), listStrings))
  } catch (error) {
    if (!isAnalysisError(error)) throw error
    return listNestedStrings(createUnknownValue(error))
  }
}

/** Returns the known directories that the `workingDirectory` of `argument` can name. */
function listWorkingDirectories(
  instance: ModuleInstance,
  { workingDirectory, bindings }: PathArgument
): RepositoryPath[] {
  if (!workingDirectory) return []
  const { loader, directory } = instance.context
  const { tree } = loader.repository
  return evaluateStrings(workingDirectory, bindings, instance.getScope('exact')).flatMap(({ text }) => {
    if (containsUnknown(text)) return []
    const rawPath = removeRootPrefix(tree, text)
    instance.recordPath(rawPath)
    return tree.resolveProgramPath(directory, rawPath) ?? []
  })
}

function findArgumentPaths(
  instance: ModuleInstance,
  argument: PathArgument,
  precision: Precision
): ArgumentPaths {
  const base = createPathBase(instance)
  const { repository, tree, directory } = base
  const { attribute, bindings } = argument
  const workingDirectories = listWorkingDirectories(instance, argument)
  const resolveWord = (word: string): BoundedPathSpec[] =>
    workingDirectories.length === 0
      ? [resolvePathWord(word, base) ?? []].flat()
      : workingDirectories.flatMap(
          (path) =>
            findNamedFile(tree, path, word) ?? resolvePathWord(word, { ...base, directory: path }) ?? []
        )
  const result: ArgumentPaths = { inputs: [], isKnown: true, limitError: undefined }
  for (const string of evaluateStrings(attribute.expression, bindings, instance.getScope(precision))) {
    const { text, isKnown, unknownReason, hasKnownAlternative } = string
    if (unknownReason instanceof LimitExceededError && text.startsWith(UNKNOWN_SEGMENT))
      result.limitError ??= unknownReason
    if (precision === 'approximate' && isFilesetElement(repository, directory, text)) {
      instance.recordPath(text)
      continue
    }
    const words = listPathWords(tree, removeTags(text), COMMAND_ARGUMENTS.has(attribute.name))
    for (const spec of flatMapArray(words, resolveWord)) {
      result.isKnown &&= isKnown
      // With a root variable, `../${var.name}` has a value from a file, and a candidate that covers all of `..`.
      if (!(hasKnownAlternative && coversAncestor(spec, directory)))
        result.inputs.push({ spec, position: attribute })
    }
  }
  return result
}

/** Returns the paths in the value of `argument`. If a limit hides a part of that value, there is a warning. */
export function resolveArgument(instance: ModuleInstance, argument: PathArgument): FileInput[] {
  const approximate = (target: PathArgument): ArgumentPaths | undefined =>
    tryApproximation(() => findArgumentPaths(instance, target, 'approximate'))
  const approximation = approximate(argument)
  // A shared result must record the exact arguments in its key, because they can differ for another root module.
  const isExact = !instance.isShared && !instance.context.hasApproximatedCall
  const result =
    approximation && (approximation.isKnown || isExact)
      ? approximation
      : findArgumentPaths(instance, argument, 'exact')
  if (!result.limitError) return result.inputs
  // The approximation reads no files, so it can stay within the limit, and it covers every exact path.
  if (approximation && !approximation.limitError) return approximation.inputs

  const { attribute, bindings } = argument
  instance.context.loader.repository.warnOnce(
    `Paths in the argument ${quote(attribute.name)} in ${quote(attribute.source.path)} may be missing: ${result.limitError.message} Or add the paths to the stack's watch list.`,
    attribute
  )
  // Without the loops, their variables are unknown, and the rest of a path can still be evaluated.
  const loopFreeResult = bindings.length > 0 ? approximate({ ...argument, bindings: [] }) : undefined
  return result.inputs.concat(loopFreeResult?.inputs ?? [])
}

/** Returns the paths that `reference` reads. `mayUseFileset` selects the cheaper strategy, not the result. */
export function resolveReference(
  instance: ModuleInstance,
  reference: FileReference,
  mayUseFileset: boolean
): FileInput[] {
  if (mayUseFileset && isCoveredByFileset(instance, reference)) return []
  return resolveFileReference(reference, instance.getScope('exact'), createPathBase(instance))
}
