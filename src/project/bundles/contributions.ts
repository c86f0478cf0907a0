// Groups the stacks that bundle instances declare by path.
import { getOrInsertComputed } from '../../common/cache.js'
import { type Warn, formatTruncatedList, quote } from '../../common/errors.js'
import { redactSecrets } from '../../common/redact.js'
import type { ProjectPath } from '../../fs/paths.js'
import { findAttribute } from '../../hcl/syntax/ast.js'
import type { ConfigLoader } from '../config-loader.js'
import type { BundleContribution } from '../model.js'
import type { BundleStack } from './bundle-stack.js'
import type { BundleEvaluator } from './evaluator.js'
import { describeInstance } from './instances.js'
import { mapSourceLocation } from './source-map.js'

export interface StackDeclaration {
  readonly path: ProjectPath
  readonly bundle: BundleEvaluator
  readonly stack: BundleStack
}

/** A bundle declares one stack for each path: the first whose condition is true, or else the first. */
function listDeclarations(bundle: BundleEvaluator, warn: Warn): Iterable<StackDeclaration> {
  const declarations = new Map<ProjectPath, StackDeclaration>()
  const warnAboutStack = (message: string, { block }: BundleStack): void =>
    warn(`${describeInstance(bundle.resolved.instance)}: ${message}`, mapSourceLocation(block.block))
  for (const stack of bundle.stacks) {
    const { path, enabled } = stack
    if (path === undefined) {
      if (enabled)
        warnAboutStack('This stack has no path, so it is not listed. Add one to its metadata.', stack)
      continue
    }
    const previous = declarations.get(path)?.stack
    if (!previous || (enabled && !previous.enabled)) {
      declarations.set(path, { path, bundle, stack })
    } else if (enabled) {
      warnAboutStack(
        `This stack is ignored, because an earlier stack has the path ${quote(path)}. Change one path.`,
        stack
      )
    }
  }
  return declarations.values()
}

export function createContribution({ path, bundle, stack }: StackDeclaration): BundleContribution {
  const { instance, source, address, uuid, definition, origins, readCollector } = bundle.resolved
  return {
    path,
    enabled: stack.enabled,
    instance: {
      name: instance.declaration.name,
      uuid,
      alias: bundle.getAlias(),
      source: address.remote === undefined ? source : redactSecrets(source),
      environment: instance.environment?.id ?? null
    },
    definition,
    metadata: stack.metadata,
    declaredAt: instance.declaration.where,
    origins,
    reads: readCollector.listReads()
  }
}

/** An imported instance is evaluated once for each importing directory, usually with equal results. */
function removeDuplicates(declarations: readonly StackDeclaration[]): StackDeclaration[] {
  const declarationsByKey = new Map<string, StackDeclaration>()
  for (const declaration of declarations) {
    const { instance, metadata, enabled } = createContribution(declaration)
    const key = JSON.stringify([declaration.bundle.resolved.instance.workdir, instance, metadata, enabled])
    getOrInsertComputed(declarationsByKey, key, () => declaration)
  }
  return [...declarationsByKey.values()]
}

function warnAboutConflictingNames(
  path: ProjectPath,
  declarations: readonly StackDeclaration[],
  configLoader: ConfigLoader,
  warn: Warn
): void {
  const names = new Set(declarations.map(({ stack }) => stack.metadata.name).filter(Boolean))
  const { blocks } = configLoader.loadDirectory(path)
  if (names.size < 2 || blocks.some((block) => block.type === 'stack' && findAttribute(block, 'name'))) return
  warn(
    `Bundles give the stack ${quote(path)} the names ${formatTruncatedList([...names].map(quote))}. ` +
      'The first is used; Terramate uses any of them. Keep only one name.',
    declarations[0]?.bundle.resolved.instance.declaration.where
  )
}

/** The declarations for each path are in the order of `bundles`. */
export function groupDeclarationsByPath(
  bundles: readonly BundleEvaluator[],
  configLoader: ConfigLoader,
  warn: Warn
): Map<ProjectPath, readonly StackDeclaration[]> {
  const declarationsByPath = Map.groupBy(
    bundles.values().flatMap((bundle) => listDeclarations(bundle, warn)),
    ({ path }) => path
  )
  declarationsByPath.forEach((declarations, path) => {
    if (declarations.length < 2) return
    declarationsByPath.set(path, removeDuplicates(declarations))
    warnAboutConflictingNames(path, declarations, configLoader, warn)
  })
  return declarationsByPath
}
