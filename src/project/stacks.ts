// Builds the project's stacks from stack blocks, bundle contributions and discovered directories.
import { EMPTY_ARRAY } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import {
  ConfigError,
  type SourceLocation,
  type SourcePosition,
  quote,
  withErrorLocation
} from '../common/errors.js'
import { sortStrings, sortUnique } from '../common/sort.js'
import type { FileTree } from '../fs/file-tree.js'
import { type ProjectPath, ROOT, getBaseName, getParentPath, resolvePath } from '../fs/paths.js'
import { NO_READS } from '../hcl/eval/trace-cache.js'
import type { ConfigLoader } from './config-loader.js'
import {
  type BundleContribution,
  type DiscoveredStack,
  EMPTY_STACK_FIELDS,
  type ListField,
  type Stack,
  type StackFields,
  type WatchedFile
} from './model.js'
import type { StackBlock } from './stack-block.js'

export interface StackSources {
  readonly blocks: readonly StackBlock[]
  readonly contributions: readonly BundleContribution[]
  readonly discoveredStacks: readonly DiscoveredStack[]
}

function findParentStack(
  path: ProjectPath,
  stacksByPath: ReadonlyMap<ProjectPath, Stack>
): Stack | undefined {
  let parent: Stack | undefined
  for (let ancestor = path; !parent && ancestor !== ROOT;) {
    ancestor = getParentPath(ancestor)
    parent = stacksByPath.get(ancestor)
  }
  return parent
}

/** Returns a function that resolves an entry of `watch`. Stacks that watch the same file share the result. */
function createWatchResolver(tree: FileTree): (directory: ProjectPath, rawPath: string) => WatchedFile {
  const filesByPath = new Map<ProjectPath, WatchedFile>()
  return (directory, rawPath) => {
    const cached = filesByPath.get(rawPath)
    if (cached) return cached
    const path = resolvePath(directory, rawPath)
    if (!path)
      throw new ConfigError(
        `The watched file ${quote(rawPath)} is outside the project. Remove it from watch.`
      )
    return getOrInsertComputed(filesByPath, path, () => {
      const { kind } = tree.resolve(path)
      if (kind === 'file' || kind === 'missing') return { path, exists: kind === 'file' }
      throw new ConfigError(
        `Cannot watch ${quote(rawPath)}: it is not a regular file. List the files in it instead.`
      )
    })
  }
}

function checkUniqueIds(stacks: ReadonlyMap<ProjectPath, Stack>): void {
  const stacksById = new Map<string, Stack>()
  stacks.forEach((stack) => {
    if (stack.id === null) return
    const id = stack.id.toLowerCase()
    const previous = stacksById.get(id)
    if (previous) {
      const paths = `${quote(stack.path)} and ${quote(previous.path)}`
      throw new ConfigError(
        `The stacks ${paths} have the same id ${quote(stack.id)}, ignoring case. Change one of them.`,
        stack.declaredAt
      )
    }
    stacksById.set(id, stack)
  })
}

const mergeText = (
  field: 'name' | 'description',
  raw: StackFields,
  bundles: readonly BundleContribution[]
): string => raw[field] || (bundles.find(({ metadata }) => metadata[field])?.metadata[field] ?? '')

function mergeList(
  field: ListField,
  raw: StackFields,
  bundles: readonly BundleContribution[]
): readonly string[] {
  let strings = raw[field]
  if (bundles.length === 0) return strings.length < 2 ? strings : sortStrings(strings)
  for (const { metadata } of bundles)
    if (metadata[field].length > 0) strings = strings.concat(metadata[field])
  return strings.length < 2 ? strings : sortUnique(strings)
}

/** Returns the stacks by path, in path order. */
export function assembleStacks(
  configLoader: ConfigLoader,
  { blocks, contributions, discoveredStacks }: StackSources
): Map<ProjectPath, Stack> {
  const { tree } = configLoader
  const blocksByPath = new Map<ProjectPath, StackBlock>()
  const declarations = new Map<ProjectPath, SourceLocation | SourcePosition>()
  for (const block of blocks) {
    blocksByPath.set(block.path, block)
    declarations.set(block.path, block.block)
  }
  for (const { path, enabled, declaredAt } of contributions) {
    if (enabled && !declarations.has(path) && !configLoader.isSkipped(path))
      declarations.set(path, declaredAt)
  }
  const discoveredKinds = new Map<ProjectPath, DiscoveredStack['kind']>()
  for (const { path, kind, declaredAt } of discoveredStacks) {
    if (declarations.has(path)) continue
    declarations.set(path, declaredAt)
    discoveredKinds.set(path, kind)
  }

  const contributionsByPath = Map.groupBy(contributions, ({ path }) => path)
  const resolveWatchedFile = createWatchResolver(tree)
  const stacks = new Map<ProjectPath, Stack>()
  for (const path of sortStrings(declarations.keys())) {
    const block = blocksByPath.get(path)
    const discovered = discoveredKinds.get(path)
    const raw = block?.fields ?? EMPTY_STACK_FIELDS
    const bundles = (discovered ? undefined : contributionsByPath.get(path)) ?? EMPTY_ARRAY
    const declaredAt = declarations.get(path) ?? { file: path }
    const watch = mergeList('watch', raw, bundles)
    const reads = block?.reads ?? NO_READS
    stacks.set(path, {
      path,
      id: block?.id ?? null,
      index: stacks.size,
      name: mergeText('name', raw, bundles) || getBaseName(path === ROOT ? tree.fsRoot : path),
      description: mergeText('description', raw, bundles),
      tags: mergeList('tags', raw, bundles),
      before: mergeList('before', raw, bundles),
      after: mergeList('after', raw, bundles),
      wants: mergeList('wants', raw, bundles),
      wanted_by: mergeList('wanted_by', raw, bundles),
      watch,
      watchedFiles: withErrorLocation(declaredAt, () =>
        watch.map((rawPath) => resolveWatchedFile(path, rawPath))
      ),
      parent: findParentStack(path, stacks),
      raw,
      bundles,
      reads: bundles.length === 0 ? reads : reads.concat(bundles.flatMap((bundle) => bundle.reads)),
      existsOnDisk: block !== undefined || discovered !== undefined,
      discovered,
      declaredAt
    })
  }
  checkUniqueIds(stacks)
  return stacks
}
