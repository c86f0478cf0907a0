import { formatCount } from '../../common/text.js'
import type { RunOrder } from '../../graph/order.js'
import { computeTransitiveReduction, listSelectionEdges, splitIntoWaves } from '../../graph/waves.js'
import type { Stack } from '../../project/model.js'
import { escapeMermaid, formatMermaid } from '../graph-formats.js'

/** A larger diagram is unreadable, well before Mermaid's own limits of 500 edges and 50,000 characters. */
export const MAX_DIAGRAM_STACKS = 40
const MAX_EDGES = 80
const MAX_WAVES = 20
const MAX_LABEL_LENGTH = 60

const getLabel = ({ path }: Stack): string =>
  path.length > MAX_LABEL_LENGTH ? `…${path.slice(-MAX_LABEL_LENGTH)}` : path

const renderCodeBlock = (mermaid: string): string => `\`\`\`mermaid\n${mermaid}\`\`\``

function renderStackDiagram(
  order: RunOrder,
  stacks: readonly Stack[],
  waveCount: number
): string | undefined {
  if (stacks.length > MAX_DIAGRAM_STACKS) return undefined
  const edges = computeTransitiveReduction(listSelectionEdges(order, stacks))
  if (edges.length > MAX_EDGES) return undefined
  const connectedStacks = [...new Set(edges.flatMap(({ from, to }) => [from, to]))]
  // The longer side is vertical, because GitHub shrinks a wide diagram to fit.
  const direction = connectedStacks.length > waveCount * waveCount ? 'LR' : 'TD'
  const diagram = renderCodeBlock(formatMermaid(connectedStacks, edges, direction, getLabel))
  const omittedCount = stacks.length - connectedStacks.length
  return omittedCount > 0
    ? `${diagram}\n\nNot shown: ${formatCount(omittedCount, 'stack')} that can run at any time.`
    : diagram
}

function renderWaveDiagram(waves: readonly (readonly Stack[])[]): string {
  const labels = waves.slice(0, MAX_WAVES).map(([first, ...rest], index) => {
    const suffix = rest.length > 0 ? `<br>and ${rest.length} more` : ''
    return `Wave ${index + 1}<br>${first ? escapeMermaid(getLabel(first)) : ''}${suffix}`
  })
  if (waves.length > MAX_WAVES) labels.push(formatCount(waves.length - MAX_WAVES, 'more wave'))
  const nodes = labels.map((label, index) => `w${index}["${label}"]`)
  return `${renderCodeBlock(`flowchart TD\n  ${nodes.join(' --> ')}\n`)}\n\nAbridged to one box for each wave.`
}

/** Returns Markdown with a Mermaid diagram of the order among `stacks`, or undefined if they are unordered. */
export function renderOrderDiagram(order: RunOrder, stacks: readonly Stack[]): string | undefined {
  const { waves } = splitIntoWaves(order, stacks)
  if (waves.length < 2) return undefined
  return renderStackDiagram(order, stacks, waves.length) ?? renderWaveDiagram(waves)
}
