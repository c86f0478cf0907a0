// An atlantis.yaml with one project for each selected stack.
import { OutputError, quote } from '../common/errors.js'
import {
  ROOT,
  type RepositoryPath,
  getBaseName,
  getParentPath,
  getRelativePath,
  isWithin,
  resolvePath,
  toRepositoryPath
} from '../fs/paths.js'
import type { RunOrder } from '../graph/order.js'
import { listSelectionEdges, splitIntoWaves } from '../graph/waves.js'
import type { InputModel } from '../inputs/index.js'
import type { InputJson } from '../inputs/input-list.js'
import { isTerramateFile } from '../project/config-loader.js'
import type { Project, Stack } from '../project/model.js'
import { computeRowKey } from './matrix/keys.js'

/** Escapes a literal path for `when_modified`, which has the syntax of `.dockerignore`. */
const escapePattern = (path: string): string => path.replace(/[*?[\]\\]|^!/g, '\\$&')

/** That syntax has no braces and negates a class with `^`, so each becomes a wildcard that matches at least as much. */
const convertGlob = (glob: string): string =>
  glob
    .replace(/[^/{]*(?<!\\)\{.*\}[^/]*/s, (segments) =>
      segments.includes('/') || segments.includes('**') ? '**' : '*'
    )
    .replace(/(?<!\\)\[!/g, '[^')
    .replace(/^!/, '\\!')

function getProjectName(directory: RepositoryPath): string {
  return /^\/[\w.~/-]+$/.test(directory) ? directory.slice(1) : computeRowKey([directory])
}

function getProjectDirectory(directory: RepositoryPath, stack: Stack): string {
  if (!/\.\.|[*?[]/.test(directory)) return directory.slice(1) || '.'
  throw new OutputError(
    `Cannot write the Atlantis project for ${quote(stack.path)}: Atlantis does not accept "..", "*", "?" or "[" in a directory name. Rename the directory, or exclude it with paths.`,
    stack.declaredAt
  )
}

/** Returns true if another pattern covers `input`, or if it is about Terramate files and the project has none. */
function isRedundant({ type, kind, path }: InputJson, stack: Stack, project: Project): boolean {
  if (type === 'files') return path === stack.path
  if (type !== 'config' || path === null || kind === 'directory') return false
  if (project.directories.length === 0) return true
  const directory = getParentPath(path)
  if (kind === 'glob') return directory === stack.path && isTerramateFile(getBaseName(path))
  return isWithin(stack.path, directory) && isTerramateFile(getBaseName(path))
}

export function formatAtlantisConfig(
  selectedStacks: readonly Stack[],
  order: RunOrder,
  inputModel: InputModel
): string {
  const { project } = inputModel.context
  const prefix = project.repository?.prefix ?? ROOT
  const getDirectory = ({ path }: Stack): RepositoryPath => toRepositoryPath(path, prefix)
  const stacks = selectedStacks.filter(({ existsOnDisk }) => existsOnDisk)
  const childrenByParent = Map.groupBy(project.stacks, ({ parent }) => parent)
  const edgesByTarget = Map.groupBy(listSelectionEdges(order, stacks), ({ to }) => to)
  const waveIndexes = new Map(
    splitIntoWaves(order, stacks).waves.flatMap((wave, index) => wave.map((stack) => [stack, index]))
  )

  function formatPattern({ kind, path }: InputJson, stack: Stack): string {
    // An input outside the project starts with `/..`.
    const target = path === null ? ROOT : (resolvePath(prefix, `.${path}`) ?? ROOT)
    const relativePath = getRelativePath(getDirectory(stack), target)
    if (kind === 'glob') return convertGlob(relativePath)
    if (kind === 'file') return escapePattern(relativePath)
    return relativePath === '.' ? '**' : `${escapePattern(relativePath)}/**`
  }

  /** The last matching pattern wins, so the exclusions of nested stacks precede the inputs that may be in them. */
  function listPatterns(stack: Stack): string[] {
    const exclusions = (childrenByParent.get(stack) ?? []).map(
      ({ path }) => `!${escapePattern(getRelativePath(stack.path, path))}`
    )
    const inputs = inputModel.listInputs(stack).filter((input) => !isRedundant(input, stack, project))
    return ['**', ...exclusions, ...new Set(inputs.map((input) => formatPattern(input, stack)))]
  }

  // A JSON string is also a YAML string.
  const formatList = (items: readonly string[], indent: string): string[] =>
    items.map((item) => `${indent}- ${JSON.stringify(item)}`)
  const lines = stacks.flatMap((stack) => {
    const dependencies = (edgesByTarget.get(stack) ?? []).map(({ from }) =>
      getProjectName(getDirectory(from))
    )
    return [
      `  - name: ${JSON.stringify(getProjectName(getDirectory(stack)))}`,
      `    dir: ${JSON.stringify(getProjectDirectory(getDirectory(stack), stack))}`,
      '    autoplan:',
      '      enabled: true',
      '      when_modified:',
      ...formatList(listPatterns(stack), '        '),
      `    execution_order_group: ${waveIndexes.get(stack) ?? 0}`,
      ...(dependencies.length > 0 ? ['    depends_on:', ...formatList(dependencies, '      ')] : [])
    ]
  })
  // Without `abort_on_execution_order_fail`, Atlantis runs the later groups after a failure.
  const header = [
    'version: 3',
    'abort_on_execution_order_fail: true',
    stacks.length > 0 ? 'projects:' : 'projects: []'
  ]
  return `${[...header, ...lines].join('\n')}\n`
}
