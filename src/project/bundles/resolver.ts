// Resolves the definition and the schemas of each instance. This is the only step that can need the network.
import { ConfigError, quote, withErrorLocation } from '../../common/errors.js'
import { type ProjectPath, getParentPath } from '../../fs/paths.js'
import type { Scope } from '../../hcl/eval/scope.js'
import { FileReadCollector } from '../../hcl/eval/trace-cache.js'
import type { Attribute } from '../../hcl/syntax/ast.js'
import type { Mapping } from '../../hcl/values/value.js'
import { readString } from '../fields.js'
import type { DefinitionMetadata } from '../model.js'
import type { ScopeFactory } from '../scopes.js'
import { type SourceAddress, resolveAddress } from './addresses.js'
import { readBoolean, readDefinition } from './attributes.js'
import type { DefinitionLoader } from './definition-loader.js'
import { type Environments, resolveEnvironment } from './environments.js'
import type { Schemas } from './input-type-checker.js'
import { type ExpandedInstance, listInstanceFiles, withInstanceContext } from './instances.js'
import type { MergedBlock } from './merged-block.js'
import { parseUuid } from './uuid.js'

/** An instance whose `source` is evaluated. */
interface AddressedInstance {
  readonly instance: ExpandedInstance
  /** The root scope, with the globals of the instance's directory. */
  readonly scope: Scope
  /** Receives the file reads in `scope`. */
  readonly readCollector: FileReadCollector
  readonly source: string
  readonly address: SourceAddress
  readonly uuid: string | null
}

/** A `uses schemas` block. */
interface SchemaImport {
  readonly namespace: string
  readonly source: Attribute
  readonly address: SourceAddress
}

/** An instance whose definition is loaded. */
interface DefinedInstance extends AddressedInstance {
  /** The value of `bundle.environment`. */
  readonly environment: Mapping
  /** The `define bundle` block. */
  readonly block: MergedBlock
  readonly definition: DefinitionMetadata
  readonly schemaImports: readonly SchemaImport[]
  readonly origins: readonly ProjectPath[]
}

export interface ResolvedBundle extends DefinedInstance {
  readonly schemas: Schemas
}

/** Returns the address of the project directory whose file contains `attribute`. */
export const getDeclaringAddress = (attribute: Attribute): SourceAddress => ({
  remote: undefined,
  path: getParentPath(attribute.source.path)
})

function readUuid(attribute: Attribute, scope: Scope): string {
  const text = readString(attribute, scope)
  const uuid = parseUuid(text)
  if (uuid) return uuid
  throw new ConfigError(
    `Invalid uuid ${quote(text)}: expected 32 hexadecimal digits, as 8-4-4-4-12.`,
    attribute
  )
}

function resolveSource(instance: ExpandedInstance, scopes: ScopeFactory): AddressedInstance {
  const { declaration } = instance
  const readCollector = new FileReadCollector()
  const scope = scopes.createDirectoryScope(declaration.directory, readCollector.onRead)
  const source = readString(instance.source, scope)
  const uuid = declaration.uuid ? readUuid(declaration.uuid, scope) : null
  const address = resolveAddress(source, getDeclaringAddress(instance.source))
  return { instance, scope, readCollector, source, address, uuid }
}

function listSchemaImports(
  { instance, scope, address }: AddressedInstance,
  block: MergedBlock
): SchemaImport[] {
  return Array.from(block.getBlocks('uses'), ([namespace, uses]) => {
    const source = uses.getRequiredAttribute('source')
    const text = readString(source, scope)
    // An absolute path is in the project, even if the bundle is remote.
    const base = text.startsWith('/') ? getDeclaringAddress(instance.source) : address
    return { namespace, source, address: withErrorLocation(source, () => resolveAddress(text, base)) }
  })
}

function resolveDefinition(
  addressed: AddressedInstance,
  loader: DefinitionLoader,
  environments: Environments
): DefinedInstance {
  const { instance, scope, readCollector, source, address, uuid } = addressed
  const { blocks, origins } = loader.getPackage(address, 'bundle')
  const block = blocks.get('')
  const metadata = block?.findBlock('metadata')
  if (!block || !metadata) throw new ConfigError('Its definition has no metadata block. Add one.')
  const requiresEnvironment = readBoolean(
    block.findBlock('environments')?.attributes.get('required'),
    scope,
    false
  )
  return {
    instance,
    scope,
    readCollector,
    source,
    address,
    uuid,
    environment: resolveEnvironment(instance, requiresEnvironment, environments),
    block,
    definition: readDefinition(metadata, scope),
    schemaImports: listSchemaImports(addressed, block),
    origins: listInstanceFiles(instance).concat(origins)
  }
}

function resolveSchemas(defined: DefinedInstance, loader: DefinitionLoader): ResolvedBundle {
  const schemas = new Map<string, ReadonlyMap<string, MergedBlock>>()
  let { origins } = defined
  for (const { namespace, source, address } of defined.schemaImports) {
    const schemaPackage = withErrorLocation(source, () => loader.getPackage(address, 'schema'))
    schemas.set(namespace, schemaPackage.blocks)
    origins = origins.concat(schemaPackage.origins)
  }
  schemas.set('input', defined.block.getBlocks('input'))
  return { ...defined, origins, schemas }
}

/** Evaluates all sources before it fetches any, so that too many remote sources are rejected at once. */
export async function resolveBundles(
  instances: readonly ExpandedInstance[],
  scopes: ScopeFactory,
  loader: DefinitionLoader,
  environments: Environments
): Promise<ResolvedBundle[]> {
  const runStep = <T>(instance: ExpandedInstance, step: () => T): T =>
    withInstanceContext(instance, step, instance.source)

  const addressed = instances.map((instance) => runStep(instance, () => resolveSource(instance, scopes)))
  await loader.prefetchPackages(
    addressed.map(({ address }) => address),
    'bundle'
  )
  const defined = addressed.map((bundle) =>
    runStep(bundle.instance, () => resolveDefinition(bundle, loader, environments))
  )
  await loader.prefetchPackages(
    defined.flatMap(({ schemaImports }) => schemaImports).map(({ address }) => address),
    'schema'
  )
  return defined.map((bundle) => runStep(bundle.instance, () => resolveSchemas(bundle, loader)))
}
