// Collects what `terramate-list explain` says about one stack.
import { OptionError, Problem, quote } from '../common/errors.js'
import { sortUnique } from '../common/sort.js'
import { normalizeUnicode } from '../common/text.js'
import { type ProjectPath, fromFsPath, replaceBackslashes, resolvePath } from '../fs/paths.js'
import type { Edge } from '../graph/digraph.js'
import { formatSuggestion, resolveUserPath } from '../options/values.js'
import type { StackExplanation } from '../output/explanation.js'
import type { Stack } from '../project/model.js'
import type { StackSelectionResult } from './list-result.js'
import type { StackSelection } from './select.js'

/** `name` is a directory relative to the current directory, the working directory or the root, or a stack id. */
function findNamedStack(
  name: string,
  { location, views: { project }, deletedStacks, settings }: StackSelection
): Stack {
  const rawPath = replaceBackslashes(name)
  const paths: (ProjectPath | undefined)[] = [
    fromFsPath(location.root, resolveUserPath('STACK', name, location.workspace)),
    resolvePath(location.workingDirectory, rawPath),
    resolvePath('/', rawPath)
  ]
  const findStack = (stacks: readonly Stack[]): Stack | undefined =>
    paths.flatMap((path) =>
      stacks.filter((stack) => path && normalizeUnicode(stack.path) === normalizeUnicode(path))
    )[0] ?? stacks.find(({ id }) => id === name)
  const stack = findStack(project.stacks)
  if (stack) return stack
  if (findStack(deletedStacks.map((deleted) => deleted.stack)))
    throw new OptionError(
      `Stack ${quote(name)} was deleted since the base, so it is in the deleted output. See --format deleted.`
    )

  const directory = paths.find((path) => path && project.tree.resolve(path).kind === 'directory')
  let cause = ''
  if (directory && project.configLoader.isSkipped(directory))
    cause = ' A dot directory or a .tmskip file hides the directory.'
  else if (directory)
    cause = ` The directory has no stack block${settings.discover.length > 0 ? '' : ', and --discover is not set'}.`
  const suggestion = formatSuggestion(
    rawPath.replace(/^\.?\//, ''),
    project.stacks.map(({ path }) => path.slice(1) || '.')
  )
  throw new OptionError(`Unknown stack ${quote(name)}.${cause}${suggestion}`)
}

function listExclusions(stack: Stack, { filters, settings }: StackSelection): string[] {
  const exclusions = filters
    .filter(({ matches }) => !matches(stack))
    .map(({ describeExclusion }) => describeExclusion(stack))
  if (exclusions.length > 0) return exclusions
  return [`The dependency filters exclude it: ${settings.dependencyFilters.join(', ')}.`]
}

async function listEdges(stack: Stack, { views }: StackSelection): Promise<Edge[] | Problem> {
  const { dependencies, getRunOrder } = await views.loadGraph()
  try {
    const graphs = [
      getRunOrder().graph,
      dependencies.getDataGraph(),
      views.references.createGraph('wanted_by', 'wants')
    ]
    return graphs.flatMap((graph) => [...graph.listIncomingEdges(stack), ...graph.listOutgoingEdges(stack)])
  } catch (error) {
    if (error instanceof Problem) return error
    throw error
  }
}

async function listChangedProducers(
  stack: Stack,
  { views, changes }: StackSelection
): Promise<ProjectPath[]> {
  const { dependencies } = await views.loadGraph()
  const producers = [...dependencies.getDataGraph().findReachable([stack], 'previous').keys()]
  return sortUnique(producers.filter((producer) => changes?.reasons.has(producer)).map(({ path }) => path))
}

export async function explainStack(name: string, result: StackSelectionResult): Promise<StackExplanation> {
  const { selection } = result
  const { stacks, additions, settings, changes, views } = selection
  const stack = findNamedStack(name, selection)
  const edges = await listEdges(stack, selection)
  return {
    stack,
    criteria: settings.criteria,
    exclusions: stacks.includes(stack) ? [] : listExclusions(stack, selection),
    addition: additions.get(stack),
    base: changes?.base,
    reasons: changes && (changes.reasons.get(stack) ?? []),
    unmatchedFiles: changes?.listUnmatchedFiles() ?? [],
    dismissedChanges: changes?.getDismissedChanges(stack),
    changedProducers: edges instanceof Problem ? [] : await listChangedProducers(stack, selection),
    inputs: (await views.loadInputModel()).getInputTree(stack),
    edges
  }
}
