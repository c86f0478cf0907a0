// The options that the list action and the plans action have in common.
import type { FsPath } from '../fs/paths.js'
import { MAX_MATRIX_ROWS } from '../output/matrix/github-limits.js'
import type { MatrixOptions } from '../output/matrix/matrices.js'
import { parseRowFields } from '../output/matrix/row-fields.js'
import type { OptionTable } from './definition.js'
import { type MultilineInput, joinLines, parseChoices, parseCount, resolveOutputFile } from './values.js'

/** Paths are relative to the workspace. */
export interface LocationOptions {
  readonly workingDirectory?: string
  readonly root?: string
}

export interface SharedOptions extends LocationOptions {
  readonly discover?: MultilineInput
  readonly runOrder?: boolean
  readonly rowFields?: MultilineInput
  readonly maxJobs?: number
  readonly maxWaves?: number
  readonly outputFile?: string
}

/** Where an action publishes its summary. The CLI and the library do not have these options. */
export interface ReportOptions {
  readonly summary?: boolean
  readonly comment?: boolean
  readonly commentKey?: string
  readonly token?: string
}

export const SHARED_OPTIONS: OptionTable<SharedOptions> = {
  workingDirectory: {
    kind: 'text',
    valueName: 'DIR',
    short: 'C',
    alias: 'chdir',
    environmentVariable: 'TM_ARG_CHDIR',
    description: 'The directory in which to find the project. Only stacks at or below it are listed'
  },
  root: { kind: 'text', valueName: 'DIR', description: "The project root. The default is git's top level" },
  discover: {
    kind: 'lines',
    valueName: 'KINDS',
    description:
      'Also treat directories without a stack block as stacks: terraform for root modules, terragrunt for units'
  },
  runOrder: { kind: 'boolean', default: 'false', description: 'Sort the stacks in run order' },
  rowFields: {
    kind: 'lines',
    valueName: 'HCL',
    description: 'HCL attributes that are evaluated for each stack and added to its matrix row'
  },
  maxJobs: {
    kind: 'integer',
    valueName: 'N',
    description: `Pack the stacks into at most this many batch rows, from 1 to ${MAX_MATRIX_ROWS}`
  },
  maxWaves: {
    kind: 'integer',
    valueName: 'N',
    description: 'Split the stacks into ordered waves, and fail if more than this many are needed'
  },
  outputFile: { kind: 'text', valueName: 'FILE', description: 'The file to write the JSON array to' }
}

export const REPORT_OPTIONS: OptionTable<ReportOptions> = {
  summary: { kind: 'boolean', default: 'true', actionOnly: true, description: 'Write the job summary' },
  comment: {
    kind: 'boolean',
    default: 'false',
    actionOnly: true,
    description: 'On a pull request, post the summary as one comment and update it on later runs'
  },
  commentKey: {
    kind: 'text',
    actionOnly: true,
    description:
      'Distinguishes this comment from others of the same action. The default is the workflow and job'
  },
  token: {
    kind: 'text',
    default: '${{ github.token }}',
    actionOnly: true,
    description: 'The token for fetching, the run history and comments. It is sent only to this GitHub server'
  }
}

const DISCOVERY_KINDS = ['terraform', 'terragrunt'] as const

export interface SharedSettings extends MatrixOptions {
  readonly discover: readonly (typeof DISCOVERY_KINDS)[number][]
  readonly outputFile: FsPath | undefined
}

/** Validates `options` before any project file is read. */
export function resolveSharedSettings(options: SharedOptions, workspace: FsPath): SharedSettings {
  const rowFields = joinLines(options.rowFields)
  return {
    workspace,
    discover: parseChoices('discover', options.discover, DISCOVERY_KINDS),
    runOrder: options.runOrder ?? false,
    rowFields: rowFields ? parseRowFields(rowFields) : [],
    maxJobs: parseCount('max-jobs', options.maxJobs, MAX_MATRIX_ROWS),
    maxWaves: parseCount('max-waves', options.maxWaves),
    outputFile: options.outputFile
      ? resolveOutputFile('output-file', options.outputFile, workspace)
      : undefined
  }
}
