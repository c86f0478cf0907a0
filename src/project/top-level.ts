// Checks the top level of a Terramate file.
import { checkAndMarkSeen } from '../common/cache.js'
import { ConfigError, type Warn, quote } from '../common/errors.js'
import { findNearMiss, findNearestName } from '../common/nearest-name.js'
import type { Body } from '../hcl/syntax/ast.js'
import { type BlockSchema, checkBlock } from './schema.js'

/** The blocks that are checked by the code that reads them, or that never affect a result. */
const UNCHECKED_TYPES = [
  'terramate',
  'stack',
  'globals',
  'sharing_backend',
  'generate_hcl',
  'generate_file',
  'assert',
  'script',
  'vendor',
  'define',
  'bundle',
  'component',
  'environment',
  'scaffold'
]

const SCHEMAS = new Map<string, BlockSchema>([
  ...UNCHECKED_TYPES.map((type) => [type, { opaque: true }] as const),
  ['import', { labels: 0, attributes: ['source'], required: ['source'] }],
  ['input', { labels: 1, opaque: true, required: ['backend', 'value', 'from_stack_id'] }],
  ['output', { labels: 1, opaque: true, required: ['backend', 'value'] }]
])

/** A misspelled `stack` hides a whole stack, so it is matched more loosely than other names of its length. */
const findIntendedType = (type: string): string | undefined =>
  findNearMiss(type, SCHEMAS.keys()) ?? findNearestName(type, ['stack'], () => 2)

/** An unknown block is only a warning, so that projects for newer Terramate versions load. A typo is an error. */
export function checkTopLevel({ attributes, blocks }: Body, warn: Warn): void {
  const attribute = attributes[0]
  if (attribute) {
    throw new ConfigError(
      `The attribute ${quote(attribute.name)} is outside any block. Move it into one.`,
      attribute
    )
  }
  let unknownTypes: Set<string> | undefined
  for (const block of blocks) {
    const schema = SCHEMAS.get(block.type)
    if (schema) {
      checkBlock(block, schema)
      continue
    }
    unknownTypes ??= new Set()
    const intendedType = checkAndMarkSeen(unknownTypes, block.type) ? undefined : findIntendedType(block.type)
    if (intendedType !== undefined) {
      throw new ConfigError(`Unknown block ${quote(block.type)}. Did you mean ${quote(intendedType)}?`, block)
    }
    warn(`Unknown block ${quote(block.type)} is ignored. Check its spelling.`, block)
  }
}
