import { type ProjectPath, getRelativePath } from '../../fs/paths.js'
import { type ReferenceResolver, isTagReference } from '../../graph/references.js'
import type { InputModel } from '../../inputs/index.js'
import type { Component, Project, Stack, StackFields } from '../../project/model.js'
import type {
  PathJson,
  RelationJson,
  RelativePathJson,
  StackJson,
  StackReferenceJson,
  StatusJson
} from './schema.js'
import { checkReferenceSizes } from './size-limits.js'

export interface StackJsonContext {
  readonly project: Project
  readonly references: ReferenceResolver
  /** The base of `host.rel`. Undefined omits `host`. */
  readonly workingDirectory: ProjectPath | undefined
  readonly getStatus: (stack: Stack) => StatusJson | undefined
  readonly components: ReadonlyMap<Stack, readonly Component[]>
  /** Undefined omits `inputs`, as an undefined `getInputHash` omits `input_hash`. */
  readonly inputModel: InputModel | undefined
  readonly getInputHash: ((stack: Stack) => string | null) | undefined
}

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] }

function serializeFields({
  name,
  description,
  tags,
  before,
  after,
  wants,
  wanted_by,
  watch
}: StackFields): StackFields {
  return { name, description, tags, before, after, wants, wanted_by, watch }
}

function addHost<T extends PathJson>(path: T, { project, workingDirectory }: StackJsonContext): T {
  if (workingDirectory === undefined) return path
  return {
    ...path,
    host: { abs: project.tree.toFsPath(path.absolute), rel: getRelativePath(workingDirectory, path.absolute) }
  }
}

function serializePath(absolute: ProjectPath, owner: Stack, context: StackJsonContext): RelativePathJson {
  return addHost({ absolute, relative: getRelativePath(owner.path, absolute) }, context)
}

function serializeReference(
  { id, path }: Stack,
  owner: Stack,
  context: StackJsonContext
): StackReferenceJson {
  return { id, path: serializePath(path, owner, context) }
}

function serializeRelation(
  entries: readonly string[],
  owner: Stack,
  context: StackJsonContext
): RelationJson {
  if (entries.length === 0) return { refs: [], stacks: [] }
  const refs = entries.map((ref) => ({
    ref,
    type: isTagReference(ref) ? ('tag' as const) : ('path' as const),
    stacks: context.references.resolve(owner, ref).map((stack) => serializeReference(stack, owner, context))
  }))
  if (refs.length < 2) return { refs, stacks: refs[0]?.stacks ?? [] }
  const referencesByPath = new Map<string, StackReferenceJson>()
  for (const { stacks } of refs)
    for (const reference of stacks) referencesByPath.set(reference.path.absolute, reference)
  return { refs, stacks: [...referencesByPath.values()] }
}

function serializeStack(stack: Stack, context: StackJsonContext): StackJson {
  const json: Mutable<StackJson> = {
    id: stack.id,
    name: stack.name,
    description: stack.description,
    path: addHost({ absolute: stack.path }, context),
    tags: stack.tags,
    watch: stack.watchedFiles.map(({ path, exists }) => ({
      path: serializePath(path, stack, context),
      exists
    })),
    is_nested: stack.parent !== undefined,
    parent: stack.parent ? serializeReference(stack.parent, stack, context) : null,
    raw: stack.id === null ? serializeFields(stack.raw) : { id: stack.id, ...serializeFields(stack.raw) },
    before: serializeRelation(stack.before, stack, context),
    after: serializeRelation(stack.after, stack, context),
    wants: serializeRelation(stack.wants, stack, context),
    wanted_by: serializeRelation(stack.wanted_by, stack, context)
  }
  const sharing = context.project.getSharing(stack)
  if (sharing) {
    const inputs = sharing.inputs.map(({ name, backend, from }) => ({
      name,
      backend,
      from_stack: from ? serializeReference(from, stack, context) : null
    }))
    json.sharing = { outputs: sharing.outputs, inputs }
  }
  const status = context.getStatus(stack)
  if (status) json.status = status
  if (stack.bundles.length > 0)
    json.bundles = stack.bundles.map(({ instance, definition, metadata }) => ({
      instance,
      definition,
      metadata: serializeFields(metadata)
    }))
  const components = context.components.get(stack)
  if (components?.length)
    json.components = components.map(({ instance, definition, bundle }) => ({ instance, definition, bundle }))
  if (stack.discovered) json.discovered = stack.discovered
  if (context.inputModel) json.inputs = context.inputModel.listInputs(stack)
  if (context.getInputHash) json.input_hash = context.getInputHash(stack)
  return json
}

/** Yields one stack at a time, so that a caller that streams them holds only one in memory. */
export function* serializeStacks(stacks: readonly Stack[], context: StackJsonContext): Generator<StackJson> {
  checkReferenceSizes(context.references, stacks)
  for (const stack of stacks) yield serializeStack(stack, context)
}
