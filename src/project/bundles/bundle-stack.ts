import { posix } from 'node:path'
import { ConfigError, quote, withErrorLocation } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import type { ProjectPath } from '../../fs/paths.js'
import type { Scope } from '../../hcl/eval/scope.js'
import type { Attribute } from '../../hcl/syntax/ast.js'
import { readString, readStringList } from '../fields.js'
import { EMPTY_STACK_FIELDS, LIST_FIELDS, type StackFields } from '../model.js'
import { readBoolean, readOptionalString } from './attributes.js'
import type { MergedBlock } from './merged-block.js'

/** A `stack` block of a bundle definition, evaluated for one instance. */
export interface BundleStack {
  /** Undefined if the metadata has no `path`. */
  readonly path: ProjectPath | undefined
  readonly enabled: boolean
  readonly metadata: StackFields
  readonly block: MergedBlock
}

function readStackPath(attribute: Attribute, workdir: ProjectPath, scope: Scope): ProjectPath {
  const rawPath = readString(attribute, scope)
  // As in Terramate, `..` stops at the root.
  const path = posix.resolve(workdir, rawPath)
  const segments = path.split(/[/\\]/)
  if (segments.length > LIMITS.nesting.max)
    throw new LimitExceededError('This path', LIMITS.nesting, attribute)
  // On Windows, `..\` would put a job's working directory outside the project.
  if (segments.includes('..') || path.includes('\0')) {
    throw new ConfigError(
      `Invalid path ${quote(rawPath)}: expected directory names separated by /.`,
      attribute
    )
  }
  // The directory's name can be stored in another Unicode normalization.
  const resolved = withErrorLocation(attribute, () => scope.files.tree.resolve(path))
  return resolved.links.length > 0 ? path : resolved.path
}

export function readBundleStack(block: MergedBlock, workdir: ProjectPath, scope: Scope): BundleStack {
  const enabled = readBoolean(block.attributes.get('condition'), scope, true)
  const attributes = block.findBlock('metadata')?.attributes
  const pathAttribute = attributes?.get('path')
  const path = pathAttribute && readStackPath(pathAttribute, workdir, scope)
  const metadata = {
    ...EMPTY_STACK_FIELDS,
    name: readOptionalString(attributes?.get('name'), scope),
    description: readOptionalString(attributes?.get('description'), scope)
  }
  for (const field of LIST_FIELDS) {
    const attribute = attributes?.get(field)
    if (attribute)
      metadata[field] = readStringList(attribute, scope, field === 'watch' ? 'allowed' : 'refused')
  }
  return { path, enabled, metadata, block }
}
