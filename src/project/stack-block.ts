import { ConfigError, formatLocation, quote } from '../common/errors.js'
import type { ProjectPath } from '../fs/paths.js'
import { type FileRead, FileReadCollector } from '../hcl/eval/trace-cache.js'
import type { Block } from '../hcl/syntax/ast.js'
import { LazyBlock } from '../hcl/syntax/parse.js'
import type { DirectoryConfig } from './config-loader.js'
import { readString, readStringList } from './fields.js'
import { EMPTY_STACK_FIELDS, LIST_FIELDS, type ListField, type StackFields } from './model.js'
import { type BlockSchema, checkBlock } from './schema.js'
import type { ScopeFactory } from './scopes.js'

/** An evaluated `stack` block. */
export interface StackBlock {
  readonly path: ProjectPath
  readonly id: string | null
  readonly fields: StackFields
  readonly reads: readonly FileRead[]
  readonly block: Block
}

const STACK_SCHEMA: BlockSchema = {
  attributes: ['id', 'name', 'description', ...LIST_FIELDS, 'from_bundle_file', 'from_bundle_label']
}

const STACK_ID = /^[\w-]{1,64}$/

const isListField = (name: string): name is ListField => (LIST_FIELDS as readonly string[]).includes(name)

/** `stack` blocks are parsed lazily. They are read once, and their syntax trees would be half of a project's memory. */
export const isStackType = (type: string): boolean => type === 'stack'

function findStackBlock(blocks: readonly Block[]): Block | undefined {
  let stackBlock: Block | undefined
  for (const block of blocks) {
    if (!isStackType(block.type)) continue
    if (stackBlock) {
      const message = `This directory already has a stack block at ${formatLocation(stackBlock)}. Remove one of them.`
      throw new ConfigError(message, block)
    }
    stackBlock = block
  }
  return stackBlock
}

export function readStackBlock(
  { path, blocks }: DirectoryConfig,
  scopes: ScopeFactory
): StackBlock | undefined {
  const block = findStackBlock(blocks)
  if (!block) return undefined
  const { source, start, type, labels } = block
  const { attributes, blocks: nestedBlocks } = block instanceof LazyBlock ? block.parseBody() : block
  checkBlock({ source, start, type, labels, attributes, blocks: nestedBlocks }, STACK_SCHEMA)

  const collector = new FileReadCollector()
  const scope = scopes.createFunctionScope(path, collector.onRead)
  const fields = { ...EMPTY_STACK_FIELDS }
  let id: string | null = null
  for (const attribute of attributes) {
    const { name } = attribute
    if (isListField(name)) {
      fields[name] = readStringList(attribute, scope, 'refused')
      continue
    }
    const text = readString(attribute, scope)
    if (name === 'name' || name === 'description') fields[name] = text
    if (name !== 'id' || text === '') continue
    if (!STACK_ID.test(text)) {
      throw new ConfigError(
        `Invalid id ${quote(text)}: expected 1 to 64 letters, digits, _ and -.`,
        attribute
      )
    }
    id = text
  }
  return { path, id, fields, reads: collector.listReads(), block }
}
