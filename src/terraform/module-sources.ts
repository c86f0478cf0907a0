// Resolves the `source` of a module block to directories of the repository.
import { isAbsolute, posix } from 'node:path'
import { flatMapArray } from '../common/arrays.js'
import type { Problem, SourcePosition } from '../common/errors.js'
import { type BoundedPathSpec, type PathPattern, UNKNOWN_SEGMENT, resolvePathSpec } from '../fs/path-spec.js'
import {
  type RepositoryPath,
  getRelativePath,
  joinPath,
  listAncestors,
  replaceBackslashes
} from '../fs/paths.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import {
  type AbstractScope,
  type AbstractValue,
  containsUnknown,
  createKnownValue,
  createUnknownValueError,
  getStringCandidates
} from '../hcl/abstract/value.js'
import { type Block, findAttribute } from '../hcl/syntax/ast.js'
import type { ModuleLoader } from './loader.js'
import type { ParsedModule } from './parsed-module.js'

/** One directory, or set of directories, that a `module` block can name. */
export interface ModuleSource {
  /** As written. `*` replaces an unknown part. */
  readonly text: string
  /** Before symlinks are resolved. Undefined outside the repository. */
  readonly spec: BoundedPathSpec | undefined
  /** After symlinks are resolved. Undefined if `spec` is not one existing directory. */
  readonly directory: RepositoryPath | undefined
}

export interface ModuleCall {
  readonly label: string
  readonly position: SourcePosition
  /** True if the source is a string without interpolations. */
  readonly isLiteral: boolean
  /** Empty if the source is remote. */
  readonly sources: readonly ModuleSource[]
  /** Set if the source can be local, and too little of it is known. */
  readonly unknownReason?: Problem | undefined
}

const RELATIVE_SOURCE = /^\.\.?[/\\]/
/** A source whose unknown part can complete `./` or `../`. */
const UNKNOWN_SOURCE = /^\.{0,2}\0/
const FILE_SCHEME = /^file::|^file:\/\//

const isLocalSource = (text: string): boolean => RELATIVE_SOURCE.test(text) || isAbsolute(text)

function resolveKnownSource(loader: ModuleLoader, directory: RepositoryPath, text: string): ModuleSource {
  const path = loader.repository.tree.resolveProgramPath(directory, replaceBackslashes(text))
  if (path === undefined) return { text, spec: undefined, directory: undefined }
  return {
    // An absolute path would put the location of the checkout in change reasons.
    text: isAbsolute(text) ? getRelativePath(directory, path) : text,
    spec: { kind: 'directory', path },
    directory: loader.findModuleDirectory(path)
  }
}

/** Returns each module that the partly known `text` can name, then a glob for the modules that do not exist. */
function resolvePartialSource(loader: ModuleLoader, directory: RepositoryPath, text: string): ModuleSource[] {
  const { tree, files } = loader.repository
  const moduleSpec = resolvePathSpec(tree, directory, posix.join(text, '.'), 'file')
  const fileSpec = resolvePathSpec(tree, directory, `${text}/${UNKNOWN_SEGMENT}`, 'file')
  if (moduleSpec?.kind !== 'glob' || fileSpec?.kind !== 'glob') return []
  const modules = files.listModules(moduleSpec)
  const pattern: PathPattern = {
    ...fileSpec.pattern,
    key: `missing modules ${fileSpec.pattern.key}`,
    matches: (relativePath) =>
      fileSpec.pattern.matches(relativePath) &&
      !listAncestors(joinPath(fileSpec.path, relativePath)).some((path) => modules.has(path))
  }
  const formatSource = (path: RepositoryPath): string =>
    getRelativePath(directory, path).replace(/^(?!\.\.)/, './')
  const globText = formatSource(tree.resolveProgramPath(directory, text) ?? moduleSpec.path)
  return [...modules]
    .filter((path) => path !== directory)
    .map((path) => resolveKnownSource(loader, directory, formatSource(path)))
    .concat({
      text: globText.replaceAll(UNKNOWN_SEGMENT, '*'),
      spec: { ...fileSpec, pattern },
      directory: undefined
    })
}

/** Returns the directory of the module that the string `source` names, or undefined if it is remote or missing. */
export function resolveLiteralSource(
  loader: ModuleLoader,
  directory: RepositoryPath,
  source: string
): RepositoryPath | undefined {
  const text = source.replace(FILE_SCHEME, '')
  return isLocalSource(text) ? resolveKnownSource(loader, directory, text).directory : undefined
}

function resolveCall(
  loader: ModuleLoader,
  directory: RepositoryPath,
  block: Block,
  source: AbstractValue
): ModuleCall {
  const texts = getStringCandidates(source).map((text) => text.replace(FILE_SCHEME, ''))
  const sources = flatMapArray(texts, (text) => {
    if (!isLocalSource(text)) return []
    return containsUnknown(text)
      ? resolvePartialSource(loader, directory, text)
      : [resolveKnownSource(loader, directory, text)]
  })
  const isUnknown = texts.length > 0 && texts.every((text) => UNKNOWN_SOURCE.test(text))
  return {
    label: block.labels[0] ?? '',
    position: { source: block.source, start: block.start },
    isLiteral: findAttribute(block, 'source')?.expression.kind === 'literal',
    sources: sources.length < 2 ? sources : [...new Map(sources.map((item) => [item.text, item])).values()],
    unknownReason: isUnknown
      ? (source.unknownReason ?? createUnknownValueError('this module source'))
      : undefined
  }
}

/** Returns the calls of `module`, in file order. `getScope` is called only if a source is not a literal. */
export function resolveModuleCalls(
  loader: ModuleLoader,
  module: ParsedModule,
  getScope: () => AbstractScope
): ModuleCall[] {
  const calls: ModuleCall[] = []
  for (const block of module.listBlocks('module')) {
    const expression = findAttribute(block, 'source')?.expression
    if (!expression) continue
    const source =
      expression.kind === 'literal'
        ? createKnownValue(expression.value)
        : evaluateAbstract(expression, getScope())
    calls.push(resolveCall(loader, module.directory, block, source))
  }
  return calls
}
