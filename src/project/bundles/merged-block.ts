// `define bundle metadata {}` and `define bundle { metadata {} }` are the same block, and one block can be split
// across files. This module merges all of these forms into one tree.
import { getOrInsertComputed } from '../../common/cache.js'
import type { Warn } from '../../common/errors.js'
import type { Attribute, Block } from '../../hcl/syntax/ast.js'
import {
  type BlockSchema,
  checkAttributeNames,
  createLabelCountError,
  createMissingAttributeError,
  getNestedSchema,
  mergeAttributes
} from '../schema.js'

const NO_BLOCKS: ReadonlyMap<string, MergedBlock> = new Map()

/** Terramate ignores unknown attributes in `define bundle stack "name" metadata`, so working projects have some. */
const UNCHECKED_LABEL_COUNT = 4

export class MergedBlock {
  readonly attributes = new Map<string, Attribute>()
  private childrenByType: Map<string, Map<string, MergedBlock>> | undefined

  constructor(
    private readonly type: string,
    private readonly schema: BlockSchema,
    /** The first of the merged blocks. */
    readonly block: Block
  ) {}

  /** Returns the nested blocks of `type`, by their last label. */
  getBlocks(type: string): ReadonlyMap<string, MergedBlock> {
    return this.childrenByType?.get(type) ?? NO_BLOCKS
  }

  /** Returns the nested block of a `type` that has no labels. */
  findBlock(type: string): MergedBlock | undefined {
    return this.getBlocks(type).get('')
  }

  getRequiredAttribute(name: string): Attribute {
    const attribute = this.attributes.get(name)
    if (!attribute) throw createMissingAttributeError(this.type, name, this.block)
    return attribute
  }

  /** Merges the body of `block` into the descendant at `path`, a sequence of block types and their labels. */
  addBlock(path: readonly string[], block: Block, warn: Warn): void {
    if (this.schema.opaque) return
    const type = path[0]
    if (type === undefined) return this.addBody(block, warn)
    const schema = getNestedSchema(this.schema, this.type, type, block)
    const labelCount = schema.labels ?? 0
    if (path.length <= labelCount) throw createLabelCountError(type, labelCount, block)
    this.childrenByType ??= new Map()
    const children = getOrInsertComputed(this.childrenByType, type, () => new Map<string, MergedBlock>())
    const name = labelCount > 0 ? (path[labelCount] ?? '') : ''
    const child = getOrInsertComputed(children, name, () => new MergedBlock(type, schema, block))
    child.addBlock(path.slice(labelCount + 1), block, warn)
  }

  private addBody(block: Block, warn: Warn): void {
    const warnsAboutUnknownAttributes =
      this.schema.warnsAboutUnknownAttributes === true || block.labels.length === UNCHECKED_LABEL_COUNT
    checkAttributeNames(block, this.type, this.schema, warnsAboutUnknownAttributes ? warn : undefined)
    mergeAttributes(this.attributes, block.attributes)
    for (const nested of block.blocks) this.addBlock([nested.type, ...nested.labels], nested, warn)
  }
}

/** Merges the top-level `blocks` of `type`. The result is keyed by label, or by `''` if `schema` has no labels. */
export function mergeBlocks(
  blocks: readonly Block[],
  type: string,
  schema: BlockSchema,
  warn: Warn
): ReadonlyMap<string, MergedBlock> {
  let root: MergedBlock | undefined
  for (const block of blocks) {
    if (block.type !== type) continue
    root ??= new MergedBlock('top-level', { blocks: { [type]: schema } }, block)
    root.addBlock([type, ...block.labels], block, warn)
  }
  return root?.getBlocks(type) ?? NO_BLOCKS
}
