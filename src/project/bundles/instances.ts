import { getOrInsertComputed } from '../../common/cache.js'
import { ConfigError, type SourcePosition, type Warn, formatLocation, quote } from '../../common/errors.js'
import { compareUtf8 } from '../../common/sort.js'
import { type ProjectPath, getParentPath } from '../../fs/paths.js'
import type { Attribute } from '../../hcl/syntax/ast.js'
import type { DirectoryConfig } from '../config-loader.js'
import { BUNDLE_SCHEMA } from './block-schemas.js'
import { type MergedBlock, mergeBlocks } from './merged-block.js'
import { addErrorContext } from './source-map.js'

/** The settings that an instance has, and that each of its environments can override. */
interface InstanceSettings {
  readonly source: Attribute | undefined
  /** The attributes of the `inputs` block. Unlike in the `inputs` attribute, an undeclared name is an error. */
  readonly inputBlock: ReadonlyMap<string, Attribute> | undefined
}

export interface EnvironmentEntry extends InstanceSettings {
  readonly id: string
  readonly where: SourcePosition
}

/** A `bundle` block or a YAML instance, not evaluated. */
export interface BundleDeclaration extends InstanceSettings {
  readonly name: string
  readonly where: SourcePosition
  /** The directory whose globals it sees. For an imported block, the importing directory. */
  readonly directory: ProjectPath
  readonly uuid: Attribute | undefined
  readonly inputs: Attribute | undefined
  readonly environments: readonly EnvironmentEntry[]
}

/** A declaration in one of its environments. */
export interface ExpandedInstance extends InstanceSettings {
  readonly declaration: BundleDeclaration
  /** The base of relative stack paths: the directory of the file that contains the declaration. */
  readonly workdir: ProjectPath
  readonly source: Attribute
  readonly environment: EnvironmentEntry | undefined
}

const readSettings = (block: MergedBlock): InstanceSettings => ({
  source: block.attributes.get('source'),
  inputBlock: block.findBlock('inputs')?.attributes
})

export const readBundleDeclarations = ({ path, blocks }: DirectoryConfig, warn: Warn): BundleDeclaration[] =>
  Array.from(mergeBlocks(blocks, 'bundle', BUNDLE_SCHEMA, warn), ([name, bundle]) => ({
    name,
    where: bundle.block,
    directory: path,
    uuid: bundle.attributes.get('uuid'),
    inputs: bundle.attributes.get('inputs'),
    environments: Array.from(bundle.getBlocks('environment'), ([id, environment]) => ({
      id,
      where: environment.block,
      ...readSettings(environment)
    })),
    ...readSettings(bundle)
  }))

/** Returns the name of an instance for messages. */
export function describeInstance({
  declaration,
  environment
}: Pick<ExpandedInstance, 'declaration' | 'environment'>): string {
  const suffix = environment ? `, environment ${quote(environment.id)}` : ''
  return `Bundle ${quote(declaration.name)} (${formatLocation(declaration.where)}${suffix})`
}

/** Runs `work`, and names `instance` in any `Problem` that it throws. */
export function withInstanceContext<T>(
  instance: ExpandedInstance,
  work: () => T,
  defaultLocation = instance.declaration.where
): T {
  try {
    return work()
  } catch (error) {
    throw addErrorContext(error, () => describeInstance(instance), defaultLocation)
  }
}

function createInstance(
  declaration: BundleDeclaration,
  environment: EnvironmentEntry | undefined
): ExpandedInstance {
  const source = environment?.source ?? declaration.source
  if (!source) {
    throw new ConfigError(
      `${describeInstance({ declaration, environment })} has no source. Add one.`,
      declaration.where
    )
  }
  // With environments, Terramate ignores the declaration's own `inputs` block.
  const { inputBlock } = environment ?? declaration
  return {
    declaration,
    workdir: getParentPath(declaration.where.source.path),
    source,
    inputBlock,
    environment
  }
}

/** Returns one instance for each environment of each declaration, sorted by directory, name and environment. */
export function expandEnvironments(declarations: readonly BundleDeclaration[]): ExpandedInstance[] {
  const declarationsByName = new Map<string, BundleDeclaration>()
  const instances: ExpandedInstance[] = []
  for (const declaration of declarations) {
    const { directory, name, environments, where } = declaration
    const first = getOrInsertComputed(declarationsByName, `${directory}\0${name}`, () => declaration)
    if (first !== declaration) {
      const message = `The bundle at ${formatLocation(first.where)} is also named ${quote(name)}. Rename one of them.`
      throw new ConfigError(message, where)
    }
    if (environments.length === 0) instances.push(createInstance(declaration, undefined))
    for (const environment of environments) instances.push(createInstance(declaration, environment))
  }
  return instances.sort(
    (left, right) =>
      compareUtf8(left.workdir, right.workdir) ||
      compareUtf8(left.declaration.name, right.declaration.name) ||
      compareUtf8(left.environment?.id ?? '', right.environment?.id ?? '')
  )
}

/** Lists the files that contain a part of the instance. */
export function listInstanceFiles({ declaration, source, inputBlock }: ExpandedInstance): ProjectPath[] {
  const files = new Set([declaration.where.source.path, source.source.path])
  if (declaration.uuid) files.add(declaration.uuid.source.path)
  if (declaration.inputs) files.add(declaration.inputs.source.path)
  inputBlock?.forEach((attribute) => files.add(attribute.source.path))
  return [...files]
}
