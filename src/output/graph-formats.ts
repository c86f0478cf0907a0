// The order of the selected stacks in Graphviz's DOT language and as a Mermaid flowchart.
import { escapeControlCharacters } from '../common/text.js'
import type { SelectionEdge } from '../graph/waves.js'
import type { Stack } from '../project/model.js'

const quoteDot = (text: string): string => `"${escapeControlCharacters(text).replace(/["\\]/g, '\\$&')}"`

export function formatDot(stacks: readonly Stack[], edges: readonly SelectionEdge[]): string {
  // Graphviz decodes HTML entities in a label, and the default label is the node id.
  const formatNode = ({ path }: Stack): string =>
    path.includes('&')
      ? `${quoteDot(path)} [label=${quoteDot(path.replaceAll('&', '&amp;'))}]`
      : quoteDot(path)
  const formatEdge = ({ from, to, kinds }: SelectionEdge): string =>
    `${quoteDot(from.path)} -> ${quoteDot(to.path)} [label=${quoteDot(kinds.join(', '))}]`
  const statements = ['rankdir=LR', 'node [shape=box]', ...stacks.map(formatNode), ...edges.map(formatEdge)]
  return `digraph stacks {\n${statements.map((statement) => `  ${statement};\n`).join('')}}\n`
}

/** Returns `text` for a quoted Mermaid label. Each character that could be markup becomes an entity code. */
export const escapeMermaid = (text: string): string =>
  escapeControlCharacters(text).replace(
    /[^\p{Letter}\p{Number}/.…-]/gu,
    (character) => `#${character.codePointAt(0)};`
  )

export function formatMermaid(
  stacks: readonly Stack[],
  edges: readonly SelectionEdge[],
  direction: 'LR' | 'TD' = 'LR',
  getLabel = ({ path }: Stack): string => path
): string {
  const lines = [
    ...stacks.map((stack) => `s${stack.index}["${escapeMermaid(getLabel(stack))}"]`),
    ...edges.map(({ from, to, kinds }) => `s${from.index} -->|${kinds.join(', ')}| s${to.index}`)
  ]
  return `flowchart ${direction}\n${lines.map((line) => `  ${line}\n`).join('')}`
}
