// The values of `--format` for the list command. Each format loads its own code.
import { warnAboutGitHubLimits } from '../output/matrix/github-limits.js'
import { computeWaves } from '../output/matrix/matrices.js'
import type { Matrix } from '../output/matrix/rows.js'
import { formatStackList } from '../output/text.js'
import type { StackSelectionResult } from '../pipeline/list-result.js'
import type { Stack } from '../project/model.js'
import type { CliOutput } from './output.js'

interface FormatContext {
  readonly result: StackSelectionResult
  readonly output: CliOutput
  readonly showsReasons: boolean
}

async function printText({ result, output, showsReasons }: FormatContext): Promise<void> {
  const { stacks, settings, location, views, changes } = result.selection
  const getReason =
    showsReasons && changes ? (stack: Stack) => result.listReasons(stack)[0]?.message ?? '' : undefined
  const groups =
    settings.maxWaves === undefined
      ? [stacks]
      : computeWaves((await views.loadGraph()).getRunOrder(), stacks, settings.maxWaves, settings.reverse)
  output.print(
    groups
      .map((group) => formatStackList(group, location.workingDirectory, getReason))
      .filter(Boolean)
      .join('\n')
  )
}

function printMatrix(
  { result, output }: FormatContext,
  name: string,
  value: Matrix | readonly Matrix[] | undefined
): void {
  warnAboutGitHubLimits({ [name]: value }, result.selection.runContext.warn)
  output.printJson(`${JSON.stringify(value)}\n`)
}

async function printGraph(
  { result, output }: FormatContext,
  formatter: 'formatDot' | 'formatMermaid'
): Promise<void> {
  const { stacks, views } = result.selection
  const [formats, { listSelectionEdges }, graph] = await Promise.all([
    import('../output/graph-formats.js'),
    import('../graph/waves.js'),
    views.loadGraph()
  ])
  output.print(formats[formatter](stacks, listSelectionEdges(graph.getRunOrder(), stacks)))
}

async function printMarkdown({ result, output }: FormatContext): Promise<void> {
  const [{ createListReport }, { renderListSummary }, { MAX_SUMMARY_BYTES }] = await Promise.all([
    import('../pipeline/list-summary.js'),
    import('../output/summary/list.js'),
    import('../output/summary/markdown.js')
  ])
  output.print(renderListSummary(await createListReport(result), MAX_SUMMARY_BYTES))
}

async function printAtlantisConfig({ result, output }: FormatContext): Promise<void> {
  const { stacks, views } = result.selection
  const { formatAtlantisConfig } = await import('../output/atlantis.js')
  output.printJson(
    formatAtlantisConfig(stacks, (await views.loadGraph()).getRunOrder(), await views.loadInputModel())
  )
}

export const LIST_FORMATS = {
  text: printText,
  json: async ({ result, output }) => output.printArray(await result.serializeStacks()),
  matrix: async (context) => printMatrix(context, 'matrix', (await context.result.buildMatrices()).matrix),
  waves: async (context) => printMatrix(context, 'waves', (await context.result.buildMatrices()).waves),
  deleted: (context) => printMatrix(context, 'deleted', context.result.buildDeletedMatrix()),
  dot: (context) => printGraph(context, 'formatDot'),
  mermaid: (context) => printGraph(context, 'formatMermaid'),
  markdown: printMarkdown,
  atlantis: printAtlantisConfig
} as const satisfies Record<string, (context: FormatContext) => void | Promise<void>>
