// Validates the list options and applies their defaults, before any project file is read.
import type { CloudOptions } from '../cloud/model.js'
import { OptionError, quote } from '../common/errors.js'
import type { FsPath } from '../fs/paths.js'
import { DEPENDENCY_FILTERS, type DependencyFilter } from '../graph/selection.js'
import { type TagFilter, parseTagFilter } from '../graph/tags.js'
import { toInputName } from './definition.js'
import type { ListOptions } from './list.js'
import { type SharedSettings, resolveSharedSettings } from './shared.js'
import { parseChoices, parseEntries, parseGlobs } from './values.js'

export interface ChangeDetectionSettings {
  /** Whether unchanged stacks are excluded. */
  readonly filter: boolean
  readonly base: string | undefined
  /** Paths relative to `workspace` that replace the git diff. */
  readonly changedFiles: readonly string[] | undefined
  readonly workspace: FsPath
  readonly token: string | undefined
  readonly ignorePaths: readonly string[]
  /** If true, the triggers that an earlier run wrote are not changes. */
  readonly writeTriggers: boolean
  /** Undefined leaves the choice to the project's settings, as for `uncommitted`. */
  readonly untracked: boolean | undefined
  readonly uncommitted: boolean | undefined
}

export interface ListSettings extends SharedSettings {
  readonly changes: ChangeDetectionSettings | undefined
  readonly cloud: CloudOptions | undefined
  readonly tags: TagFilter
  readonly paths: readonly string[]
  /** Also in `changes`. The input hash needs them without change detection. */
  readonly ignorePaths: readonly string[]
  readonly dependencyFilters: readonly DependencyFilter[]
  readonly includeWanted: boolean
  readonly includeHostDir: boolean
  readonly includeInputs: boolean
  readonly writeTriggers: boolean
  readonly token: string | undefined
  /** The options that determine the selection, each as `name` or `name: value`. */
  readonly criteria: readonly string[]
}

const CHANGE_DETECTION_MODES = ['git-untracked', 'git-uncommitted'] as const
const SELECTION_OPTIONS = [
  'changed',
  'changedFiles',
  'status',
  'deploymentStatus',
  'driftStatus',
  'target',
  'workingDirectory',
  'paths',
  'tags',
  'noTags',
  'dependencyFilters',
  'includeWanted'
] as const

function resolveIgnorePaths(options: ListOptions): string[] {
  return parseGlobs(options.ignorePaths).flatMap((glob) => {
    if (glob.startsWith('!'))
      throw new OptionError(
        `Invalid ignore-paths ${quote(glob)}: negation is not supported. List only the files to ignore.`
      )
    // A last segment without a wildcard may name a directory.
    return /(^|\/)[^/*?[]+$/.test(glob) ? [glob, `${glob}/**`] : glob
  })
}

function resolveChangeDetectionSettings(
  options: ListOptions,
  ignorePaths: readonly string[],
  workspace: FsPath
): ChangeDetectionSettings | undefined {
  const enabled = parseChoices(
    'enable-change-detection',
    options.enableChangeDetection,
    CHANGE_DETECTION_MODES
  )
  const disabled = parseChoices(
    'disable-change-detection',
    options.disableChangeDetection,
    CHANGE_DETECTION_MODES
  )
  const [untracked, uncommitted] = CHANGE_DETECTION_MODES.map((mode) => {
    if (!enabled.includes(mode)) return disabled.includes(mode) ? false : undefined
    if (!disabled.includes(mode)) return true
    throw new OptionError(
      `${mode} is in both enable-change-detection and disable-change-detection. Keep one.`
    )
  })
  const changedFiles = options.changedFiles ? parseEntries(options.changedFiles) : undefined
  const filter = Boolean(options.changed || changedFiles)
  if (!filter && !options.includeChangeStatus) return undefined
  return {
    filter,
    base: options.base || undefined,
    changedFiles,
    workspace,
    token: options.token || undefined,
    ignorePaths,
    writeTriggers: options.writeTriggers ?? false,
    untracked,
    uncommitted
  }
}

function resolveCloudOptions(options: ListOptions): CloudOptions | undefined {
  const { status, deploymentStatus, driftStatus, target, includeCloudStatus } = options
  if (!(status || deploymentStatus || driftStatus || target || includeCloudStatus)) return undefined
  return {
    status: status || undefined,
    deploymentStatus: deploymentStatus || undefined,
    driftStatus: driftStatus || undefined,
    target: target || undefined,
    includeStatus: includeCloudStatus ?? false
  }
}

function resolveDependencyFilters(options: ListOptions): DependencyFilter[] {
  const filters = parseChoices('dependency-filters', options.dependencyFilters, DEPENDENCY_FILTERS)
  const exclusiveFilters = filters.filter((filter) => filter.startsWith('only-'))
  if (exclusiveFilters.length < 2) return filters
  throw new OptionError(
    `Invalid dependency-filters: ${exclusiveFilters.join(' and ')} exclude each other. Keep one.`
  )
}

function formatCriteria(options: ListOptions): string[] {
  return SELECTION_OPTIONS.flatMap((key) => {
    const value = options[key]
    if (typeof value === 'boolean') return value ? toInputName(key) : []
    const text = parseEntries(value).join(', ')
    return text && text !== '.' ? `${toInputName(key)}: ${text}` : []
  })
}

export function resolveListSettings(options: ListOptions, workspace: FsPath): ListSettings {
  const ignorePaths = resolveIgnorePaths(options)
  const changes = resolveChangeDetectionSettings(options, ignorePaths, workspace)
  return {
    ...resolveSharedSettings(options, workspace),
    runOrder: Boolean(options.runOrder || options.reverse),
    reverse: options.reverse ?? false,
    changes,
    cloud: resolveCloudOptions(options),
    tags: parseTagFilter(parseEntries(options.tags), parseEntries(options.noTags)),
    paths: parseGlobs(options.paths),
    ignorePaths,
    dependencyFilters: resolveDependencyFilters(options),
    includeWanted: options.includeWanted ?? changes?.filter ?? false,
    includeHostDir: options.includeHostDir ?? false,
    includeInputs: options.includeInputs ?? false,
    writeTriggers: options.writeTriggers ?? false,
    token: options.token || undefined,
    criteria: formatCriteria(options)
  }
}
