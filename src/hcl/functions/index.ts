import { once } from '../../common/cache.js'
import type { HclFunction } from '../eval/scope.js'
import { ARITHMETIC } from './arithmetic.js'
import { CONTROL, TERNARY } from './control.js'
import { CONVERSIONS } from './conversions.js'
import { ENCODINGS } from './encodings.js'
import { FILES } from './files.js'
import { FORMAT } from './format.js'
import { HASHES } from './hashes.js'
import { HCL_CODEC } from './hcl-codec.js'
import { LISTS } from './lists.js'
import { MAPS } from './maps.js'
import { NETWORKS } from './networks.js'
import { REGEX } from './regex.js'
import { SETS } from './sets.js'
import { SLUGS } from './slugs.js'
import { STRINGS } from './strings.js'
import { type FunctionTable, defineUnsupported, defineFunction } from './define.js'
import { createTemplateFunctions } from './templates.js'
import { TIME } from './time.js'
import { TOML } from './toml.js'
import { TREES } from './trees.js'
import { VERSION_MATCH } from './versions.js'

const COMMON_FUNCTIONS: FunctionTable = {
  ...ARITHMETIC,
  ...CONTROL,
  ...CONVERSIONS,
  ...ENCODINGS,
  ...FILES,
  ...FORMAT,
  ...HASHES,
  ...LISTS,
  ...MAPS,
  ...NETWORKS,
  ...REGEX,
  ...SETS,
  ...STRINGS,
  ...TIME,
  ...createTemplateFunctions(findTemplateFunction)
}

const IDENTITY = defineFunction(1, (args) => args.getOperand(0))

const TERRAFORM_ONLY: FunctionTable = {
  convert: defineUnsupported('type constraints are not evaluated'),
  ephemeralasnull: IDENTITY,
  issensitive: defineUnsupported('sensitivity is not tracked'),
  nonsensitive: IDENTITY,
  plantimestamp: defineUnsupported('there is no plan'),
  sensitive: IDENTITY
}

const TERRAMATE_ONLY: FunctionTable = {
  ...HCL_CODEC,
  ...SLUGS,
  ...TOML,
  ...TREES,
  // Terramate has neither sensitive values nor a plan.
  issensitive: defineFunction(1, () => false),
  plantimestamp: defineFunction(0, () => '0001-01-01T00:00:00Z'),
  ternary: TERNARY,
  version_match: VERSION_MATCH
}

const createRegistry = (table: FunctionTable, prefix: string): ReadonlyMap<string, HclFunction> =>
  new Map(
    Object.entries({ ...COMMON_FUNCTIONS, ...table }).map(([name, definition]) => [prefix + name, definition])
  )

const getTerraformFunctions = once(() => createRegistry(TERRAFORM_ONLY, ''))
const getTerramateFunctions = once(() => createRegistry(TERRAMATE_ONLY, 'tm_'))

const PROVIDER_FUNCTION = defineUnsupported('no provider is run')

/** Finds a function of Terraform or OpenTofu. */
export function findTerraformFunction(name: string): HclFunction | undefined {
  return getTerraformFunctions().get(name.replace(/^core::/, ''))
}

/** In a template, `try` must not treat a provider's function as an unknown one. */
function findTemplateFunction(name: string): HclFunction | undefined {
  return name.startsWith('provider::') ? PROVIDER_FUNCTION : findTerraformFunction(name)
}

/** Finds a function of Terramate by its `tm_` name. Code generation and bundles add their own. */
export const findTerramateFunction = (name: string): HclFunction | undefined =>
  getTerramateFunctions().get(name)

const CONSTANT_FUNCTIONS = new Map<string, HclFunction>([
  ['tm_timestamp', defineFunction(0, () => '1970-01-01T00:00:00Z')],
  ['tm_uuid', defineFunction(0, () => '00000000-0000-4000-8000-000000000000')]
])

/** As `findTerramateFunction`, but no result depends on the run, so that results can be compared and hashed. */
export const findReproducibleFunction = (name: string): HclFunction | undefined =>
  CONSTANT_FUNCTIONS.get(name) ?? findTerramateFunction(name)
