import { ConfigError, formatTruncatedList, quote } from '../../common/errors.js'
import type { Scope } from '../../hcl/eval/scope.js'
import { findAttribute } from '../../hcl/syntax/ast.js'
import { type Mapping, createRecord } from '../../hcl/values/value.js'
import type { DirectoryConfig } from '../config-loader.js'
import { readString } from '../fields.js'
import { getRequiredAttribute } from '../schema.js'
import { readOptionalString } from './attributes.js'
import type { ExpandedInstance } from './instances.js'

/** The values of `bundle.environment`, by environment id. */
export type Environments = ReadonlyMap<string, Mapping>

export const NO_ENVIRONMENT = createRecord({ available: false })

export function readEnvironments(root: DirectoryConfig, scope: Scope): Environments {
  const environments = new Map<string, Mapping>()
  for (const block of root.blocks) {
    if (block.type !== 'environment') continue
    const id = readString(getRequiredAttribute(block, 'id'), scope)
    const name = readString(getRequiredAttribute(block, 'name'), scope)
    const description = readOptionalString(findAttribute(block, 'description'), scope)
    const promoteFrom = readOptionalString(findAttribute(block, 'promote_from'), scope)
    if (environments.has(id))
      throw new ConfigError(`The environment ${quote(id)} is declared twice. Remove one.`, block)
    if (promoteFrom && !environments.has(promoteFrom)) {
      throw new ConfigError(
        `Invalid promote_from ${quote(promoteFrom)}: expected an environment that is declared before this one.`,
        block
      )
    }
    environments.set(id, createRecord({ available: true, id, name, description, promote_from: promoteFrom }))
  }
  return environments
}

/** Returns `bundle.environment`. An instance must name an environment if `isRequired`, and must not otherwise. */
export function resolveEnvironment(
  { environment }: ExpandedInstance,
  isRequired: boolean,
  environments: Environments
): Mapping {
  if (!isRequired) {
    if (!environment) return NO_ENVIRONMENT
    const hint = 'Remove them, or add environments { required = true } to the definition.'
    throw new ConfigError(`Its definition takes no environments. ${hint}`, environment.where)
  }
  const value = environment && environments.get(environment.id)
  if (value) return value
  const reason = environment ? 'This environment is not declared.' : 'Its definition requires an environment.'
  const declaration = 'an environment block in the project root'
  const hint =
    environments.size > 0
      ? `Use one of ${formatTruncatedList([...environments.keys()].map(quote))}, or add ${declaration}.`
      : `Add ${declaration}.`
  throw new ConfigError(`${reason} ${hint}`, environment?.where)
}
