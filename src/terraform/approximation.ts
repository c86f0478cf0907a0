// Approximate evaluation of file functions. It neither expands a `fileset` nor decodes a file, so its cost does not
// depend on the number or the size of the files. A caller repeats the evaluation exactly if it needs more.
import { flatMapArray } from '../common/arrays.js'
import { type BoundedPathSpec, UNKNOWN_SEGMENT, resolvePathSpec } from '../fs/path-spec.js'
import type { RepositoryPath } from '../fs/paths.js'
import { createUnorderedCollection } from '../hcl/abstract/collections.js'
import { createTaggedSegment, removeTags, splitTrailingTag } from '../hcl/abstract/strings.js'
import {
  type AbstractValue,
  containsUnknown,
  createUnknownValue,
  createUnknownValueError,
  getStringCandidates
} from '../hcl/abstract/value.js'
import { listNestedStrings } from './path-arguments.js'
import { mayContainPath, removeRootPrefix } from './path-text.js'
import type { RepositoryView } from './repository-view.js'

export type Precision = 'approximate' | 'exact'

const NOT_EVALUATED = createUnknownValueError('the result of a file function')

/** Ends an approximate evaluation that needs the content of a file. It is not a `Problem`, so nothing else catches it. */
class ExactValueRequiredError extends Error {}

/** Returns the result of `evaluate`, or undefined if it needs exact evaluation. */
export function tryApproximation<T>(evaluate: () => T): T | undefined {
  try {
    return evaluate()
  } catch (error) {
    if (error instanceof ExactValueRequiredError) return undefined
    throw error
  }
}

/** Returns a spec that covers every file that `text` can name once its `fileset` elements are known. */
export function resolveApproximatePath(
  { tree }: RepositoryView,
  directory: RepositoryPath,
  text: string
): BoundedPathSpec | undefined {
  const rawPath = removeRootPrefix(tree, removeTags(text))
  // An element of a `fileset` is a relative path, whereas another unknown prefix can be any directory.
  const isElement = splitTrailingTag(text)?.prefix === ''
  if (!isElement && rawPath.startsWith(UNKNOWN_SEGMENT)) return undefined
  return resolvePathSpec(tree, directory, isElement ? `./${rawPath}` : rawPath, 'file', true)
}

/** Returns true if `text` is an element of a `fileset`, joined to that set's directory. The set's glob covers it. */
export function isFilesetElement(
  { tree, files }: RepositoryView,
  directory: RepositoryPath,
  text: string
): boolean {
  const element = splitTrailingTag(text)
  if (!element || containsUnknown(element.prefix) || !/(?:^|\/)$/.test(element.prefix)) return false
  const parent = tree.resolveProgramPath(directory, removeRootPrefix(tree, element.prefix))
  return parent !== undefined && files.getFilesetTag(parent) === element.tag
}

/** Returns a set with one tagged, unknown element for each candidate of `path`. */
function approximateFileset(
  { tree, files }: RepositoryView,
  directory: RepositoryPath,
  path: AbstractValue
): AbstractValue {
  const unknownReason = NOT_EVALUATED
  const elements = getStringCandidates(path).map((text) => {
    const parent = containsUnknown(text) ? undefined : tree.resolveProgramPath(directory, text)
    const element = parent === undefined ? UNKNOWN_SEGMENT : createTaggedSegment(files.getFilesetTag(parent))
    return () => ({ candidates: [element], unknownReason })
  })
  return createUnorderedCollection(elements, unknownReason)
}

/** Evaluates a call of a file function approximately, or returns undefined if the exact call is cheap. */
export function approximateCall(
  repository: RepositoryView,
  directory: RepositoryPath,
  name: string,
  [path, ...otherArgs]: readonly AbstractValue[]
): AbstractValue | undefined {
  if (!path) return undefined
  if (name === 'fileset') return approximateFileset(repository, directory, path)
  if (name !== 'file' && name !== 'templatefile') return undefined
  const hasPathInFile = getStringCandidates(path).some((text) => {
    const spec = resolveApproximatePath(repository, directory, text)
    return spec !== undefined && repository.files.hasPathInContent(spec)
  })
  if (
    hasPathInFile ||
    flatMapArray(otherArgs, listNestedStrings).some(({ text }) => mayContainPath(repository.tree, text))
  ) {
    throw new ExactValueRequiredError()
  }
  return createUnknownValue(NOT_EVALUATED)
}
