// The text of `terramate-list explain`.
import type { BaseCommit } from '../changes/model.js'
import type { ChangeReason, DismissedChanges } from '../changes/reasons/model.js'
import { Problem, formatLocation, formatTruncatedList } from '../common/errors.js'
import { sortUnique } from '../common/sort.js'
import { escapeControlCharacters, formatCount } from '../common/text.js'
import type { ProjectPath } from '../fs/paths.js'
import type { Edge, EdgeKind } from '../graph/digraph.js'
import { sortByPath } from '../graph/references.js'
import type { SelectionReason } from '../graph/selection.js'
import type { InputNode } from '../inputs/input-tree.js'
import type { Stack } from '../project/model.js'

export interface StackExplanation {
  readonly stack: Stack
  readonly criteria: readonly string[]
  /** A sentence for each filter that excludes the stack. Empty if it is selected. */
  readonly exclusions: readonly string[]
  readonly addition: SelectionReason | undefined
  readonly base: BaseCommit | undefined
  /** Undefined without change detection. */
  readonly reasons: readonly ChangeReason[] | undefined
  /** The changed files that select no stack. */
  readonly unmatchedFiles: readonly ProjectPath[]
  readonly dismissedChanges: DismissedChanges | undefined
  /** The changed stacks from which the stack takes data, directly or indirectly. */
  readonly changedProducers: readonly ProjectPath[]
  readonly inputs: readonly InputNode[]
  /** The edges from and to the stack, or the error that prevents ordering. */
  readonly edges: readonly Edge[] | Problem
}

interface TreeNode {
  readonly text: string
  readonly children: readonly TreeNode[]
}

const INPUT_LABELS: Readonly<Record<InputNode['type'], string>> = {
  files: 'own files',
  watch: 'watched file',
  module: 'module',
  read: 'read',
  terragrunt: 'Terragrunt',
  config: 'Terramate configuration',
  bundle: 'bundle',
  unknown: 'unknown path'
}

const EDGE_LABELS: Readonly<Record<EdgeKind, string>> = {
  after: 'stack.after',
  before: 'stack.before',
  wants: 'stack.wants',
  wanted_by: 'stack.wanted_by',
  nesting: 'nesting: a parent runs first',
  sharing: 'data: sharing input',
  dependency: 'data: Terragrunt dependency',
  dependencies: 'Terragrunt dependencies',
  'remote-state': 'data: terraform_remote_state'
}

const indentLines = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`)

function formatSelection({ exclusions, addition, criteria }: StackExplanation): string[] {
  if (exclusions.length > 0) return ['Not selected', ...indentLines(exclusions)]
  if (addition) return ['Selected', `  It was added because this ${addition.message}.`]
  return [
    'Selected',
    criteria.length > 0 ? `  It passes every filter: ${criteria.join('; ')}.` : '  No filter is set.'
  ]
}

function formatReason({ type, message, files, file_count: fileCount }: ChangeReason): string[] {
  const omitted =
    fileCount > files.length ? [`and ${formatCount(fileCount - files.length, 'more file')}`] : []
  return [`${type}: ${message.trim()}`, ...indentLines([...files, ...omitted])]
}

function formatChanges(explanation: StackExplanation): string[] {
  const { reasons, base, unmatchedFiles, dismissedChanges, changedProducers } = explanation
  if (!reasons) return ['Changes', '  Not checked. Add --changed to compare with a base commit.']
  const lines = base
    ? [`The base is ${base.sha ? `${base.sha.slice(0, 12)}, ` : ''}${base.description}.`]
    : []
  if (reasons.length > 0) return ['Changed', ...indentLines(lines.concat(reasons.flatMap(formatReason)))]
  const { triggerFile, configFiles = [], ignoredFiles = [] } = dismissedChanges ?? {}
  lines.push(
    triggerFile
      ? `The ignore-change trigger ${triggerFile} hides its changes.`
      : 'No input has a change that counts.'
  )
  const addList = (label: string, paths: readonly ProjectPath[]): void => {
    if (paths.length > 0) lines.push(`${label}: ${formatTruncatedList(paths)}`)
  }
  addList("Changed Terramate files that leave this stack's evaluated configuration the same", configFiles)
  addList(
    'Changed producers, which select their consumers only with include-all-dependents',
    changedProducers
  )
  addList('Changed files that ignore-paths matches', ignoredFiles)
  addList('Changed files that select no stack', unmatchedFiles)
  return ['Not changed', ...indentLines(lines)]
}

function formatInputPath({ kind, path, location, note, isMissing, isRepeated }: InputNode): string {
  const target = kind === 'directory' && path !== '/' ? `${path}/` : (path ?? 'any file')
  const details = [
    note?.replace(/\.$/, ''),
    isMissing && 'does not exist',
    location && `at ${formatLocation(location)}`,
    isRepeated && 'its inputs are listed elsewhere'
  ].filter(Boolean)
  return details.length > 0 ? `${target} (${details.join(', ')})` : target
}

const createLeaf = (text: string): TreeNode => ({ text, children: [] })

/** Converts `inputs` to one node for each path. The many paths at which Terragrunt finds no file share a node. */
function convertInputs(inputs: readonly InputNode[]): TreeNode[] {
  const nodes = new Map<string, TreeNode>()
  const missingPaths: string[] = []
  for (const input of inputs) {
    const { type, kind, path, isCall, isMissing, children } = input
    const label = INPUT_LABELS[isCall ? 'module' : type]
    const text = `${label}: ${formatInputPath(input)}`
    // Calls of one module with different arguments can have different children.
    const key = path === null || children.length > 0 ? text : `${label} ${path}`
    if (type === 'terragrunt' && kind === 'file' && isMissing && path && children.length === 0)
      missingPaths.push(path)
    else if (!nodes.has(key)) nodes.set(key, { text, children: convertInputs(children) })
  }
  if (missingPaths.length === 0) return [...nodes.values()]
  const text = 'files that do not exist, but that Terragrunt would use'
  return [...nodes.values(), { text, children: sortUnique(missingPaths).map(createLeaf) }]
}

const formatTree = (nodes: readonly TreeNode[], prefix: string): string[] =>
  nodes.flatMap(({ text, children }, index) => {
    const [branch, indent] = index === nodes.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  ']
    return [prefix + branch + text, ...formatTree(children, prefix + indent)]
  })

function formatInputs({ inputs }: StackExplanation): string[] {
  const { config = [], otherInputs = [] } = Object.groupBy(inputs, ({ type }) =>
    type === 'config' ? type : 'otherInputs'
  )
  const configLines = [...new Set(config.map(formatInputPath)), 'a new *.tm or *.tm.hcl file above the stack']
  const configNode: TreeNode = {
    text: `${INPUT_LABELS.config}, if generated code, a script, run.env or a sharing input then differs`,
    children: configLines.map(createLeaf)
  }
  // Without a Terramate file, as in a discovered Terraform repository, the node would only confuse.
  const nodes = convertInputs(otherInputs).concat(config.length > 0 ? [configNode] : [])
  return ['Inputs: the paths that can change this stack', ...formatTree(nodes, '  ')]
}

function formatEdges({ edges, stack }: StackExplanation): string[] {
  const title = 'Edges to other stacks'
  if (edges instanceof Problem) return [title, `  ${edges.message}`]
  const isWant = ({ kind }: Edge): boolean => kind === 'wants' || kind === 'wanted_by'
  const formatGroup = (relation: string, end: 'from' | 'to', showsWants: boolean): string[] => {
    const edgesByStack = Map.groupBy(
      edges.filter((edge) => edge[end] !== stack && isWant(edge) === showsWants),
      (edge) => edge[end]
    )
    return sortByPath(edgesByStack.keys()).map((neighbor) => {
      const labels = new Set(edgesByStack.get(neighbor)?.map(({ kind }) => EDGE_LABELS[kind]))
      return `${relation} ${neighbor.path} (${[...labels].join('; ')})`
    })
  }
  const lines = [
    ...formatGroup('runs after', 'from', false),
    ...formatGroup('runs before', 'to', false),
    ...formatGroup('is wanted by', 'from', true),
    ...formatGroup('wants', 'to', true)
  ]
  return [title, ...indentLines(lines.length > 0 ? lines : ['None.'])]
}

export function formatExplanation(explanation: StackExplanation): string {
  const { path, tags, declaredAt, discovered } = explanation.stack
  const origin = discovered ? `Discovered (${discovered})` : 'Declared'
  const header = [
    `Stack ${path}`,
    `  ${origin} at ${formatLocation(declaredAt)}`,
    `  Tags: ${tags.join(', ') || 'none'}`
  ]
  const sections = [
    header,
    ...[formatSelection, formatChanges, formatInputs, formatEdges].map((format) => format(explanation))
  ]
  return `${sections.map((lines) => lines.map(escapeControlCharacters).join('\n')).join('\n\n')}\n`
}
