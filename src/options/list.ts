// The option table and the manifest of the list action.
import type { ActionDefinition, OptionTable } from './definition.js'
import { REPORT_OPTIONS, type ReportOptions, SHARED_OPTIONS, type SharedOptions } from './shared.js'
import type { MultilineInput } from './values.js'

/** The list action's inputs, in camel case. */
export interface ListOptions extends SharedOptions {
  readonly changed?: boolean
  readonly includeChangeStatus?: boolean
  readonly base?: string
  readonly changedFiles?: MultilineInput
  readonly ignorePaths?: MultilineInput
  readonly enableChangeDetection?: MultilineInput
  readonly disableChangeDetection?: MultilineInput
  readonly tags?: MultilineInput
  readonly noTags?: MultilineInput
  readonly paths?: MultilineInput
  readonly dependencyFilters?: MultilineInput
  readonly includeWanted?: boolean
  readonly reverse?: boolean
  readonly includeHostDir?: boolean
  readonly includeInputs?: boolean
  readonly includeCloudStatus?: boolean
  readonly status?: string
  readonly deploymentStatus?: string
  readonly driftStatus?: string
  readonly target?: string
  readonly writeTriggers?: boolean
  readonly token?: string
}

export const LIST_OPTIONS: OptionTable<ListOptions> = {
  changed: {
    kind: 'boolean',
    default: 'false',
    short: 'c',
    environmentVariable: 'TM_ARG_CHANGED',
    description: 'List only the changed stacks. Implies include-change-status'
  },
  includeChangeStatus: {
    kind: 'boolean',
    default: 'false',
    description: 'Add to each stack whether it changed and why, without filtering'
  },
  base: {
    kind: 'text',
    valueName: 'REV',
    short: 'B',
    alias: 'git-change-base',
    environmentVariable: 'TM_ARG_GIT_CHANGE_BASE',
    description:
      'The revision to compare with: a branch, SHA, tag, HEAD~n or last-success. The default depends on the event'
  },
  changedFiles: {
    kind: 'lines',
    valueName: 'PATH',
    description:
      'Files or directories, one on each line, to treat as changed instead of the git diff. Implies changed'
  },
  ignorePaths: {
    kind: 'lines',
    valueName: 'GLOB',
    description:
      'Globs, from the project root, of files whose changes are ignored unless they are watched or triggers'
  },
  enableChangeDetection: {
    kind: 'lines',
    valueName: 'MODE',
    description: "Count git-untracked or git-uncommitted files as changes, overriding the project's settings"
  },
  disableChangeDetection: {
    kind: 'lines',
    valueName: 'MODE',
    description: 'Do not count git-untracked or git-uncommitted files as changes'
  },
  tags: {
    kind: 'lines',
    valueName: 'QUERY',
    environmentVariable: 'TM_ARG_TAGS',
    description: 'List only the stacks that match this tag query: a:b requires both tags, and a,b either tag'
  },
  noTags: {
    kind: 'lines',
    valueName: 'TAGS',
    environmentVariable: 'TM_ARG_NO_TAGS',
    description: 'Exclude the stacks that have any of these tags'
  },
  paths: {
    kind: 'lines',
    valueName: 'GLOB',
    description:
      'Globs, from the project root, of the stack directories to list. A leading ! excludes, and the last match wins'
  },
  dependencyFilters: {
    kind: 'lines',
    valueName: 'NAMES',
    description: "Terramate's dependency filters, such as include-all-dependents"
  },
  includeWanted: {
    kind: 'boolean',
    description: 'Also select stacks through wants and wanted_by. The default is the value of changed'
  },
  reverse: {
    kind: 'boolean',
    default: 'false',
    description: 'Reverse the run order and the waves. Implies run-order'
  },
  includeHostDir: {
    kind: 'boolean',
    default: 'false',
    description: 'Add file system paths to every path object'
  },
  includeInputs: {
    kind: 'boolean',
    default: 'false',
    description: 'Add to each stack the paths that can change it, and a hash of their contents'
  },
  includeCloudStatus: {
    kind: 'boolean',
    default: 'false',
    description: "Add each stack's status in Terramate Cloud"
  },
  status: {
    kind: 'text',
    valueName: 'STATUS',
    description: 'List only the stacks with this status in Terramate Cloud'
  },
  deploymentStatus: {
    kind: 'text',
    valueName: 'STATUS',
    description: 'List only the stacks with this deployment status in Terramate Cloud'
  },
  driftStatus: {
    kind: 'text',
    valueName: 'STATUS',
    description: 'List only the stacks with this drift status in Terramate Cloud'
  },
  target: { kind: 'text', valueName: 'NAME', description: 'The deployment target in Terramate Cloud' },
  ...SHARED_OPTIONS,
  writeTriggers: {
    kind: 'boolean',
    default: 'false',
    description: 'Write a change trigger for each selected stack, for terramate run --changed -B HEAD'
  },
  token: REPORT_OPTIONS.token
}

export const LIST_INPUTS: OptionTable<ListOptions & ReportOptions> = { ...LIST_OPTIONS, ...REPORT_OPTIONS }

export const LIST_ACTION: ActionDefinition = {
  directory: '.',
  name: 'Terramate list',
  description:
    "Lists a Terramate project's stacks, finds the changed ones on a shallow checkout, and emits job matrices",
  icon: 'layers',
  bundle: 'list',
  inputs: LIST_INPUTS,
  outputs: {
    file: 'The absolute path of the JSON array of the selected stacks',
    matrix: 'A job matrix with a row for each stack, or for each batch with max-jobs',
    count: 'The number of selected stacks',
    'has-stacks': 'Whether any stack is selected: true or false',
    waves: 'With max-waves, an array of matrices to run one after another',
    deleted:
      'With change detection, a matrix of the stacks deleted since the base, in reverse run order. Each row has sha, the newest compared commit that contains the stack',
    'has-deleted': 'With change detection, whether any stack is deleted: true or false',
    'base-sha': 'With change detection, the commit compared with. It is empty when every stack is new',
    'summary-file': "The absolute path of the summary's Markdown, also when summary is false"
  }
}
