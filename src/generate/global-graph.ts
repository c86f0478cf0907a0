// Static analysis of which globals a piece of code refers to.
import { getOrInsertComputed } from '../common/cache.js'
import type { SourceFile } from '../common/errors.js'
import { collectReachable } from '../common/reachability.js'
import type { Block, Body } from '../hcl/syntax/ast.js'
import { summarizeSyntax } from '../hcl/syntax/references.js'

/** Stands for every global, as in `global[name]` or `tm_keys(global)`. No global has an empty name. */
export const ANY_GLOBAL = ''

/** The code that defines, or adds to, the top-level global `name`. */
export interface GlobalDefinition {
  readonly name: string
  readonly body: Body
  readonly source: SourceFile
}

const definitionsByBlock = new WeakMap<Block, readonly GlobalDefinition[]>()

/** Lists the definitions in the top-level `block`, if it is a `globals` block. */
export function listGlobalDefinitions(block: Block): readonly GlobalDefinition[] {
  if (block.type !== 'globals') return []
  return getOrInsertComputed(definitionsByBlock, block, ({ labels: [label], attributes, blocks, source }) => {
    if (label !== undefined) return [{ name: label, body: block, source }]
    return [
      ...attributes.map((attribute) => ({
        name: attribute.name,
        body: { attributes: [attribute], blocks: [] },
        source
      })),
      ...blocks.map((map) => ({ name: map.labels[0] ?? ANY_GLOBAL, body: map, source }))
    ]
  })
}

export const listReferencedGlobals = (body: Body): string[] =>
  summarizeSyntax(body)
    .references.filter(({ root }) => root === 'global')
    .map(({ keys }) => keys[0] ?? ANY_GLOBAL)

/** The stacks of a directory often share one list of definitions. */
const groupedDefinitions = new WeakMap<readonly GlobalDefinition[], Map<string, GlobalDefinition[]>>()

/** Lists those of `definitions` that `bodies` refer to, directly or through other globals. */
export function listReachableDefinitions(
  bodies: readonly Body[],
  definitions: readonly GlobalDefinition[]
): readonly GlobalDefinition[] {
  const definitionsByName = getOrInsertComputed(groupedDefinitions, definitions, () =>
    Map.groupBy(definitions, ({ name }) => name)
  )
  const names = collectReachable(bodies.flatMap(listReferencedGlobals), (name) =>
    (definitionsByName.get(name) ?? []).flatMap(({ body }) => listReferencedGlobals(body))
  )
  return names.has(ANY_GLOBAL) ? definitions : [...names].flatMap((name) => definitionsByName.get(name) ?? [])
}

/** Maps the name of each referenced global to the names of the `definitions` that refer to it. */
export function groupDependentGlobals(definitions: readonly GlobalDefinition[]): Map<string, Set<string>> {
  const dependents = new Map<string, Set<string>>()
  for (const { name, body } of definitions) {
    for (const referenced of listReferencedGlobals(body))
      getOrInsertComputed(dependents, referenced, () => new Set()).add(name)
  }
  return dependents
}
