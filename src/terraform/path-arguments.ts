// Finds repository paths in values whose meaning only a provider, a remote module or a command knows.
import { delimiter, isAbsolute } from 'node:path'
import { flatMapArray } from '../common/arrays.js'
import type { Problem } from '../common/errors.js'
import type { FileTree } from '../fs/file-tree.js'
import {
  type BoundedPathSpec,
  UNKNOWN_SEGMENT,
  resolveFilesetSpec,
  resolveInside,
  resolvePathSpec
} from '../fs/path-spec.js'
import { ROOT, type RepositoryPath, isWithin } from '../fs/paths.js'
import { listAbstractEntries } from '../hcl/abstract/collections.js'
import { MAX_PATH_LENGTH } from '../hcl/abstract/file-references.js'
import { AbstractCollection, type AbstractValue, containsUnknown } from '../hcl/abstract/value.js'
import { type LazyValue, isMapping, isSequence } from '../hcl/values/value.js'
import { splitShellWords } from './command-line.js'
import { getRootText, mayContainPath, removeRootPrefix } from './path-text.js'

/** Receives each path that is resolved, with its result. */
export type PathObserver = (rawPath: string, spec: BoundedPathSpec | undefined) => void

export interface ArgumentBase {
  readonly tree: FileTree
  /** The directory from which relative paths start. */
  readonly directory: RepositoryPath
  /** The directory of the stack or unit. */
  readonly ownerDirectory: RepositoryPath
  readonly onResolve?: PathObserver | undefined
}

export interface NestedString {
  readonly text: string
  /** False if the string is only a candidate. */
  readonly isKnown: boolean
  /** Why the string itself is not known. */
  readonly unknownReason: Problem | undefined
  /** True if the string has an unknown part, and another candidate of the same value has none. */
  readonly hasKnownAlternative: boolean
}

const DOT_SEGMENT = /(?:^|[/\\])\.\.?(?:[/\\]|$)/
/** Matches a sentence, a command or an assignment, in which the first segment of a path is not the first word. */
const LEADING_WORDS = /^[^/\\]*[\s=]/
/** `file://`, and the `fileb://` and `@` of command-line programs. */
const FILE_PREFIX = /^(?:fileb?:\/\/|@)/
const FILE_EXTENSION = /\w\.\w{1,10}$/
/** The punctuation of search paths and of the collections in a `-var` option. */
const LIST_SEPARATOR = new RegExp(String.raw`[,${delimiter}[\]{}](?!//)`)
/** Matches a command line by its interpreter, or by an option. */
const COMMAND_LINE = /^(?:\S*\/)?(?:(?:ba|z|pw)?sh|node|perl|python[\d.]*|ruby) |(?:^| )--?[a-z][\w-]*[ =]/
/** Matches the start of a collection that `jsonencode` or `yamlencode` wrote. Both quote every one-line string. */
const ENCODED_DOCUMENT = /^(?:[[{]+|(?:- )*)"/
/** Replaces the path of the checkout while a command is split, because that path can contain any separator. */
const ROOT_PLACEHOLDER = '/\x02'

/** Returns every string in `value`, at any depth. */
export function listNestedStrings(value: AbstractValue): NestedString[] {
  const strings: NestedString[] = []
  const visited = new Set<LazyValue>()
  const queue = [{ value, isKnown: true }]
  for (const item of queue) {
    const { candidates, unknownReason } = item.value
    const isKnown = item.isKnown && !unknownReason
    const hasKnownString = candidates.some(
      (candidate) => typeof candidate === 'string' && !containsUnknown(candidate)
    )
    for (const candidate of candidates) {
      if (typeof candidate === 'string') {
        strings.push({
          text: candidate,
          isKnown,
          unknownReason,
          hasKnownAlternative: hasKnownString && containsUnknown(candidate)
        })
      }
      const isCollection =
        candidate instanceof AbstractCollection || isSequence(candidate) || isMapping(candidate)
      if (!isCollection || visited.has(candidate)) continue
      visited.add(candidate)
      for (const entry of listAbstractEntries({ candidates: [candidate] }))
        queue.push({ value: entry.value(), isKnown })
    }
  }
  return strings
}

/** Returns the parts of `word` that can be paths, as in `PATH`, `-option=PATH` and `NAME=PATH:PATH`. */
function splitCommandWord(word: string): string[] {
  const parts = word.slice(word.lastIndexOf('=') + 1).split(LIST_SEPARATOR)
  if (!/[\s"'$;|&]/.test(word)) return parts
  // A word can be a command itself, as in `sh -c "..."`.
  const innerWords = splitShellWords(word).filter(({ length }) => length < word.length)
  return flatMapArray(innerWords, splitCommandWord).concat(word.includes('$') ? [] : parts)
}

const listQuotedStrings = (document: string): string[] =>
  document
    .replace(/\\[\\"]/g, ' ')
    .split('"')
    .filter((_, index) => index % 2 === 1)

/** Returns the parts of `text` that can be paths. */
export function listPathWords(tree: FileTree, text: string, isCommand: boolean): string[] {
  if (!isCommand && ENCODED_DOCUMENT.test(text)) {
    const strings = [...new Set(listQuotedStrings(text))].filter((string) => mayContainPath(tree, string))
    return flatMapArray(strings, (string) => listPathWords(tree, string, false))
  }
  let words = [text.startsWith('-') ? text.slice(text.lastIndexOf('=') + 1) : text]
  if (isCommand || (/\s/.test(text) && mayContainPath(tree, text))) {
    const isCommandLine = isCommand || (!text.includes('\n') && COMMAND_LINE.test(text))
    const root = getRootText(tree)
    const rootedText = root === ROOT ? text : text.replaceAll(root, ROOT_PLACEHOLDER)
    const isPathWord = (word: string, index: number): boolean => {
      if (isCommand || (isCommandLine && index > 0)) return true
      // The first word can be a program, or only the start of a path that contains a space.
      if (index === 0) return FILE_EXTENSION.test(word)
      // Another word counts if it was evidently built from `path.module`.
      return word.startsWith('./../') || word.startsWith(ROOT_PLACEHOLDER)
    }
    const commandWords = splitCommandWord(rootedText)
      .filter(isPathWord)
      .map((word) => word.replaceAll(ROOT_PLACEHOLDER, () => root))
    words = isCommand && /[$*]/.test(text) ? commandWords : words.concat(commandWords)
  }
  return [...new Set(words)].filter((word) => word.length <= MAX_PATH_LENGTH && !word.includes('\n'))
}

/** Resolves `rawPath`, in which `*` is a wildcard. A last segment that ends in `*` can also match a directory. */
function resolveWildcardPath(
  tree: FileTree,
  directory: RepositoryPath,
  rawPath: string
): BoundedPathSpec | undefined {
  const wildcardIndex = rawPath.indexOf('*')
  if (wildcardIndex < 0 || rawPath.endsWith('*')) {
    return resolvePathSpec(tree, directory, rawPath.replace(/\*+/g, UNKNOWN_SEGMENT), 'directory')
  }
  const globStart = rawPath.lastIndexOf('/', wildcardIndex) + 1
  return resolveFilesetSpec(tree, directory, rawPath.slice(0, globStart), rawPath.slice(globStart))
}

/** Returns the existing file that `word` names for a program that runs in `directory`, whatever its form. */
export function findNamedFile(
  tree: FileTree,
  directory: RepositoryPath,
  word: string
): BoundedPathSpec | undefined {
  const path = containsUnknown(word) ? undefined : tree.resolveProgramPath(directory, word)
  return path !== undefined && resolveInside(tree, path)?.kind === 'file' ? { kind: 'file', path } : undefined
}

/** Returns false for most words that `resolvePathWord` rejects from every directory. */
export const mayBePathWord = (word: string): boolean => /[/\\]|\.$/.test(word)

/** Resolves `word` if it has the form of a path, and does not name the stack or a directory above it. */
export function resolvePathWord(word: string, base: ArgumentBase): BoundedPathSpec | undefined {
  if (!mayBePathWord(word)) return undefined
  const { tree, directory, ownerDirectory, onResolve } = base
  const rawPath = removeRootPrefix(tree, word.replace(FILE_PREFIX, ''))
  if (rawPath.startsWith(UNKNOWN_SEGMENT) || rawPath.includes('://')) return undefined
  const isExplicit = isAbsolute(rawPath) || (DOT_SEGMENT.test(rawPath) && !LEADING_WORDS.test(rawPath))
  if (!isExplicit && !rawPath.includes('/')) return undefined

  const spec = resolveWildcardPath(tree, directory, rawPath)
  onResolve?.(rawPath, spec)
  if (!spec) return undefined
  // Text that names nothing and continues with an option or another path is a command, whose words are separate.
  const isCommand = /\s(?:-|[&|;]|\.{0,2}\/)/.test(rawPath)
  if (spec.kind === 'glob') return isExplicit && !isCommand ? spec : undefined
  const kind = resolveInside(tree, spec.path)?.kind
  if (kind === 'file') return { kind, path: spec.path }
  // Text such as `team/app` is usually a name or a key, so it is a path only if it names a file.
  if (!isExplicit || isWithin(directory, spec.path) || isWithin(ownerDirectory, spec.path)) return undefined
  return kind === 'missing' && isCommand ? undefined : spec
}

/** Returns the repository paths among the strings in `value`. With `isCommand`, also among their shell words. */
export function resolveArgumentPaths(
  value: AbstractValue,
  base: ArgumentBase,
  isCommand: boolean
): BoundedPathSpec[] {
  const words = flatMapArray(listNestedStrings(value), ({ text }) =>
    listPathWords(base.tree, text, isCommand)
  )
  return [...new Set(words)].flatMap((word) => resolvePathWord(word, base) ?? [])
}
