// Applies the override rules to the definitions of one top-level global.
import { getOrInsertComputed } from '../../common/cache.js'
import type { Attribute, Block } from '../../hcl/syntax/ast.js'
import type { GlobalDefinition } from './definitions.js'

/** One key of `global`, at any depth. */
export interface GlobalNode {
  /** The reference to it, such as `global.a.b`. */
  readonly name: string
  /** The attribute or `map` block that sets it. */
  origin: Attribute | Block | undefined
  /** The keys that labeled blocks add to its value. */
  readonly children: Map<string, GlobalNode>
  /** True if a labeled block creates it as an object. A block that only unsets keys creates none. */
  isCreatedByLabel: boolean
  /** True if an empty labeled block names it. That block replaces any value but an object with an empty object. */
  hasEmptyBlock: boolean
}

export interface GlobalTree {
  /** The definitions that are not overridden, in the order in which they apply. */
  readonly definitions: readonly GlobalDefinition[]
  readonly root: GlobalNode
}

export const isUnset = (origin: Attribute | Block): boolean =>
  'expression' in origin && origin.expression.kind === 'variable' && origin.expression.name === 'unset'

const createNode = (name: string): GlobalNode => ({
  name,
  origin: undefined,
  children: new Map(),
  isCreatedByLabel: false,
  hasEmptyBlock: false
})

function applyDefinition(root: GlobalNode, { key, origin }: GlobalDefinition): void {
  const createsParents = !origin || !isUnset(origin)
  let node = root
  for (const segment of key.slice(1)) {
    const { name, children } = node
    node.isCreatedByLabel ||= createsParents
    node = getOrInsertComputed(children, segment, () => createNode(`${name}.${segment}`))
  }
  node.isCreatedByLabel = !origin
  node.hasEmptyBlock = !origin
  if (!origin) return
  // An attribute replaces the whole object, including the keys that ancestor directories added to it.
  node.origin = origin
  node.children.clear()
}

/** `allDefinitions` are those of the top-level global `name`, from the root directory down. */
export function buildGlobalTree(name: string, allDefinitions: readonly GlobalDefinition[]): GlobalTree {
  // As in Terramate, the deepest definition of a key takes effect at the position of the shallowest.
  const definitions =
    allDefinitions.length < 2
      ? allDefinitions
      : [...new Map(allDefinitions.map((definition) => [definition.id, definition])).values()]
  const root = createNode(`global.${name}`)
  for (const definition of definitions) applyDefinition(root, definition)
  return { definitions, root }
}
