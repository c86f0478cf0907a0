// Resolves a call that reads files to the paths that it reads, including the reads inside templates.
import { flatMapArray } from '../common/arrays.js'
import { LimitExceededError } from '../common/limits.js'
import {
  ANY_PATH,
  type BoundedPathSpec,
  UNKNOWN_SEGMENT,
  resolveFilesetSpec,
  resolvePathSpec
} from '../fs/path-spec.js'
import type { RepositoryPath } from '../fs/paths.js'
import { createBindingScopes, filterUsedBindings } from '../hcl/abstract/bindings.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import {
  type FileReference,
  type PathCandidate,
  listIterationCandidates,
  listPathCandidates
} from '../hcl/abstract/file-references.js'
import { removeTags } from '../hcl/abstract/strings.js'
import { createTemplateScope } from '../hcl/abstract/templates.js'
import { type AbstractScope, getStringCandidates, isAnalysisError } from '../hcl/abstract/value.js'
import { findTemplateReferences } from './file-search.js'
import type { FileInput } from './model.js'
import { isProviderFunction } from './module-file.js'
import { type PathObserver, resolveArgumentPaths } from './path-arguments.js'
import { removeRootPrefix } from './path-text.js'
import type { RepositoryView } from './repository-view.js'

export interface ReferenceBase {
  readonly repository: RepositoryView
  /** The directory from which relative paths start. */
  readonly directory: RepositoryPath
  /** The directory of the stack or unit. Defaults to `directory`. */
  readonly ownerDirectory?: RepositoryPath | undefined
  readonly onResolve?: PathObserver | undefined
}

type Template = readonly FileReference[]

/** Bounds the work for templates that each render several others. */
const STEPS_PER_TEMPLATE = 500

/** A path whose first directory is unknown could be any stack's file, so it counts only if there is no other. */
export function preferAnchoredPaths<T>(
  candidates: readonly T[],
  getText: (candidate: T) => string
): readonly T[] {
  const anchored = candidates.filter((candidate) => !getText(candidate).startsWith(UNKNOWN_SEGMENT))
  return anchored.length > 0 ? anchored : candidates
}

function resolveCandidate(
  { text, pattern }: PathCandidate,
  base: ReferenceBase
): BoundedPathSpec | undefined {
  const { tree } = base.repository
  const rawPath = removeRootPrefix(tree, removeTags(text))
  const spec =
    pattern === undefined
      ? resolvePathSpec(tree, base.directory, rawPath, 'file')
      : resolveFilesetSpec(tree, base.directory, rawPath, pattern)
  base.onResolve?.(pattern === undefined ? rawPath : `${rawPath || '.'}/${pattern}`, spec)
  return spec
}

/** Calls `resolve` for each iteration of the loops that the arguments of `reference` use. */
function resolveInIterations(
  { position, enclosingBindings }: FileReference,
  scope: AbstractScope,
  resolve: (iterationScope: AbstractScope) => readonly FileInput[]
): FileInput[] {
  const bindings = filterUsedBindings(enclosingBindings, position.args)
  try {
    return scope.limiter.runExpression(() => flatMapArray(createBindingScopes(bindings, scope), resolve))
  } catch (error) {
    if (!isAnalysisError(error)) throw error
    return [{ spec: ANY_PATH, position, unknownReason: error }]
  }
}

function resolveProviderCall(
  reference: FileReference,
  scope: AbstractScope,
  base: ReferenceBase
): FileInput[] {
  const { position } = reference
  const { repository, directory, ownerDirectory = directory, onResolve } = base
  const argumentBase = { tree: repository.tree, directory, ownerDirectory, onResolve }
  return resolveInIterations(reference, scope, (iterationScope) =>
    flatMapArray(position.args, (argument) =>
      resolveArgumentPaths(evaluateAbstract(argument, iterationScope), argumentBase, false)
    ).map((spec) => ({ spec, position }))
  )
}

/** Returns the templates that one iteration of a `templatefile` or `templatestring` call can render. */
function listRenderedTemplates(
  reference: FileReference,
  scope: AbstractScope,
  base: ReferenceBase
): Template[] {
  const { name, path, position } = reference
  if (name === 'templatestring') {
    const texts = path ? getStringCandidates(evaluateAbstract(path, scope)) : []
    // The positions in such a template are not offsets into a file, so its reads are reported at the call.
    return texts.map((text) => findTemplateReferences({ path: position.source.path, text }))
  }
  const candidates = preferAnchoredPaths(listIterationCandidates(reference, scope), ({ text }) => text)
  return flatMapArray(candidates, (candidate) => {
    const spec = resolveCandidate(candidate, base)
    return spec ? base.repository.files.listTemplates(spec) : []
  })
}

function resolveTemplateReads(
  reference: FileReference,
  scope: AbstractScope,
  base: ReferenceBase,
  activeTemplates: readonly Template[]
): FileInput[] {
  const { name, position } = reference
  const variablesArgument = position.args[1]
  if (!variablesArgument) return []
  const inputs = resolveInIterations(reference, scope, (iterationScope) => {
    const templates = listRenderedTemplates(reference, iterationScope, base).filter(
      (template) => template.length > 0 && !activeTemplates.includes(template)
    )
    if (templates.length === 0) return []
    scope.limiter.chargeSteps(templates.length * STEPS_PER_TEMPLATE)
    const templateScope = createTemplateScope(
      evaluateAbstract(variablesArgument, iterationScope),
      iterationScope
    )
    return flatMapArray(templates, (template) =>
      flatMapArray(template, (inner) =>
        resolveFileReference(inner, templateScope, base, [...activeTemplates, template])
      )
    )
  })
  return name === 'templatestring' ? inputs.map((input) => ({ ...input, position })) : inputs
}

/**
 * Returns the paths that `reference` reads. A path of which nothing is known reads nothing, unless a limit is the
 * cause. `activeTemplates` are the templates around the call, which are not entered again.
 */
export function resolveFileReference(
  reference: FileReference,
  scope: AbstractScope,
  base: ReferenceBase,
  activeTemplates: readonly Template[] = []
): FileInput[] {
  const { name, position } = reference
  if (isProviderFunction(name)) return resolveProviderCall(reference, scope, base)
  if (name === 'templatestring') return resolveTemplateReads(reference, scope, base, activeTemplates)

  const inputs: FileInput[] = []
  let hasTemplateReads = false
  for (const candidate of preferAnchoredPaths(listPathCandidates(reference, scope), ({ text }) => text)) {
    const spec = resolveCandidate(candidate, base)
    const { text, unknownReason } = candidate
    if (spec) {
      inputs.push({ spec, position })
      hasTemplateReads ||= name === 'templatefile' && base.repository.files.listTemplates(spec).length > 0
    } else if (unknownReason instanceof LimitExceededError && text.startsWith(UNKNOWN_SEGMENT)) {
      inputs.push({ spec: ANY_PATH, position, unknownReason })
    }
  }
  return hasTemplateReads
    ? inputs.concat(resolveTemplateReads(reference, scope, base, activeTemplates))
    : inputs
}
