// Reads the definitions in `globals` blocks. Nothing is evaluated.
import { getOrInsertComputed } from '../../common/cache.js'
import { ConfigError, quote } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import type { Attribute, Block } from '../../hcl/syntax/ast.js'
import { isIdentifier } from '../../hcl/syntax/scanner.js'
import { type BlockSchema, getSingleLabel, mergeAttributes } from '../schema.js'

/** A `globals` block, or the part of one that defines a single top-level global. */
export type GlobalsFragment = Pick<Block, 'labels' | 'attributes' | 'blocks'>

export interface GlobalDefinition {
  /** The block's labels, followed by the attribute's name. */
  readonly key: readonly string[]
  /** Equal for two definitions if one overrides the other. */
  readonly id: string
  /** An attribute or a `map` block. Undefined for an empty labeled block, which only creates an object. */
  readonly origin: Attribute | Block | undefined
}

interface MergedFragment {
  readonly labels: readonly string[]
  readonly attributes: Map<string, Attribute>
  readonly mapBlocks: Map<string, Block>
}

export const GLOBALS_SCHEMA: BlockSchema = {
  attributes: 'any',
  blocks: { map: { labels: 1, opaque: true, required: ['for_each', 'key'] } }
}

export const isGlobalsBlock = ({ type }: Block): boolean => type === 'globals'

export function checkGlobalsLabels(block: Block): void {
  const firstLabel = block.labels[0]
  if (firstLabel !== undefined && !isIdentifier(firstLabel)) {
    throw new ConfigError(
      `Invalid first label ${quote(firstLabel)} of globals: expected an identifier.`,
      block
    )
  }
  if (block.labels.length > LIMITS.nesting.max)
    throw new LimitExceededError('This global', LIMITS.nesting, block)
}

/** Splits the `globals` blocks among `blocks` by the name of the top-level global that they define. */
export function groupFragmentsByName(
  blocks: readonly Block[]
): ReadonlyMap<string, readonly GlobalsFragment[]> {
  const fragmentsByName = new Map<string, GlobalsFragment[]>()
  const addFragment = (name: string, fragment: GlobalsFragment): void =>
    void getOrInsertComputed(fragmentsByName, name, () => []).push(fragment)
  for (const block of blocks.filter(isGlobalsBlock)) {
    checkGlobalsLabels(block)
    const { labels } = block
    if (labels[0] !== undefined) {
      addFragment(labels[0], block)
      continue
    }
    for (const attribute of block.attributes)
      addFragment(attribute.name, { labels, attributes: [attribute], blocks: [] })
    for (const map of block.blocks)
      addFragment(getSingleLabel(map), { labels, attributes: [], blocks: [map] })
  }
  return fragmentsByName
}

/** Merges the `fragments` of one directory that have equal labels. Throws if a global is set twice. */
export function mergeFragments(fragments: readonly GlobalsFragment[]): MergedFragment[] {
  const mergedByLabels = new Map<string, MergedFragment>()
  for (const { labels, attributes, blocks } of fragments) {
    const merged = getOrInsertComputed(mergedByLabels, JSON.stringify(labels), (): MergedFragment => ({
      labels,
      attributes: new Map(),
      mapBlocks: new Map()
    }))
    mergeAttributes(merged.attributes, attributes)
    for (const map of blocks) merged.mapBlocks.set(getSingleLabel(map), map)
  }
  for (const { attributes, mapBlocks } of mergedByLabels.values()) {
    for (const [name, map] of mapBlocks) if (attributes.has(name)) throw createMapConflictError(name, map)
  }
  return [...mergedByLabels.values()]
}

export const createMapConflictError = (name: string, map: Block): ConfigError =>
  new ConfigError(`The map block ${quote(name)} is also set as an attribute. Remove one of them.`, map)

const createDefinition = (key: readonly string[], origin: GlobalDefinition['origin']): GlobalDefinition => ({
  key,
  id: JSON.stringify([origin === undefined, key]),
  origin
})

/** Lists the definitions in the `fragments` of one directory, shorter keys first. */
export function listDefinitions(fragments: readonly GlobalsFragment[]): readonly GlobalDefinition[] {
  const [firstFragment] = fragments
  const attribute = firstFragment?.attributes[0]
  // Most globals are one attribute of a block without labels, so there is nothing to merge.
  if (attribute && fragments.length === 1 && firstFragment.labels.length === 0)
    return [createDefinition([attribute.name], attribute)]
  const definitions: GlobalDefinition[] = []
  for (const { labels, attributes, mapBlocks } of mergeFragments(fragments)) {
    if (labels.length > 0 && attributes.size === 0) definitions.push(createDefinition(labels, undefined))
    for (const [name, origin] of [...mapBlocks, ...attributes]) {
      definitions.push(createDefinition([...labels, name], origin))
    }
  }
  return definitions.sort((left, right) => left.key.length - right.key.length)
}
