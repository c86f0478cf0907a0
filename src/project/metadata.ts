// Builds the variable `terramate`.
import { once } from '../common/cache.js'
import { ROOT, getBaseName, getRelativePath } from '../fs/paths.js'
import {
  type LazyObject,
  type Mapping,
  createLazyRecord,
  createRecord,
  createStringList
} from '../hcl/values/value.js'
import type { Stack } from './model.js'

/** The Terramate release that this implementation follows. */
const TERRAMATE_VERSION = '0.17.2'

export interface ProjectMetadata {
  readonly fsRoot: string
  readonly target: string | undefined
  readonly listStackPaths: () => readonly string[]
}

/** Terramate keeps the written order of tags, and sorts them only when it merges those of a bundle. */
const listTags = ({ bundles, tags, raw }: Stack): readonly string[] => (bundles.length > 0 ? tags : raw.tags)

function createStackMetadata(stack: Stack): Mapping {
  const { path } = stack
  let { parent } = stack
  // Terramate does not know discovered stacks.
  while (parent?.discovered) parent = parent.parent
  return createRecord({
    id: stack.id ?? undefined,
    name: stack.name,
    description: stack.description,
    tags: createStringList(listTags(stack)),
    path: createRecord({
      absolute: path,
      relative: path.slice(1),
      basename: getBaseName(path) || ROOT,
      to_root: getRelativePath(path, ROOT)
    }),
    parent: parent && createRecord({ id: parent.id ?? '', tags: createStringList(listTags(parent)) })
  })
}

/** Returns a function that builds `terramate` for a stack, or without one. Project-wide values are shared. */
export function createMetadataFactory(project: ProjectMetadata): (stack: Stack | undefined) => LazyObject {
  const { fsRoot } = project
  const getRoot = once(() =>
    createRecord({
      path: createRecord({ fs: createRecord({ absolute: fsRoot, basename: getBaseName(fsRoot) }) })
    })
  )
  const getStacks = once(() => createRecord({ list: createStringList(project.listStackPaths()) }))
  return (stack) =>
    createLazyRecord('terramate', {
      version: () => TERRAMATE_VERSION,
      root: getRoot,
      stacks: getStacks,
      target: () => project.target,
      stack: () => stack && createStackMetadata(stack),
      name: () => stack?.name,
      path: () => stack?.path,
      description: () => stack?.description
    })
}
