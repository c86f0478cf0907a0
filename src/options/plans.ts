// The options of the plans action, plans/redact and plans/verify.
import { OptionError, quote } from '../common/errors.js'
import type { FsPath } from '../fs/paths.js'
import type { ActionDefinition, OptionTable } from './definition.js'
import { WORKFLOW_ACTIONS } from './plans-workflow.js'
import {
  type LocationOptions,
  REPORT_OPTIONS,
  type ReportOptions,
  SHARED_OPTIONS,
  type SharedOptions,
  type SharedSettings,
  resolveSharedSettings
} from './shared.js'
import { resolveUserPath } from './values.js'

/** Each plan is at `<plansDirectory>/<dir of the stack's row>/<planFile>`. */
export interface PlanFileOptions {
  readonly plansDirectory?: string
  readonly planFile?: string
}

/** The inputs of the plans action, in camel case. */
export interface PlansOptions extends SharedOptions, PlanFileOptions {
  readonly file?: string
  /** The list action's `deleted` output, as JSON. */
  readonly deleted?: string
}

export interface RedactOptions extends PlanFileOptions {
  readonly outputDirectory?: string
}

export interface VerifyOptions extends LocationOptions, PlanFileOptions {
  readonly file?: string
  readonly reviewedDirectory?: string
}

interface PlanFileSettings {
  readonly plansDirectory: FsPath
  readonly planFile: string
}

export interface PlansSettings extends SharedSettings, PlanFileSettings {
  readonly file: FsPath
  readonly deleted: string | undefined
}

export interface RedactSettings extends PlanFileSettings {
  readonly outputDirectory: FsPath | undefined
}

export interface VerifySettings extends PlanFileSettings {
  readonly file: FsPath
  readonly reviewedDirectory: FsPath
}

const DEFAULT_PLAN_FILE = 'plan.json'

const PLAN_FILE_OPTIONS: OptionTable<PlanFileOptions> = {
  plansDirectory: {
    kind: 'text',
    valueName: 'DIR',
    default: '.',
    description: "The directory that contains the plans, each below its stack's `dir`"
  },
  planFile: {
    kind: 'text',
    valueName: 'NAME',
    default: DEFAULT_PLAN_FILE,
    description: "The name of the file that holds a stack's output of `show -json PLAN`"
  }
}

const LOCATION_OPTIONS: OptionTable<LocationOptions> = {
  workingDirectory: {
    ...SHARED_OPTIONS.workingDirectory,
    description: 'The directory in which to find the project'
  },
  root: SHARED_OPTIONS.root
}

export const PLANS_OPTIONS: OptionTable<PlansOptions> = {
  file: {
    kind: 'text',
    valueName: 'FILE',
    required: true,
    description: "The list action's JSON array: the stacks that must have a plan"
  },
  ...PLAN_FILE_OPTIONS,
  deleted: {
    kind: 'text',
    valueName: 'JSON',
    description: "The list action's `deleted` output: the stacks that must have a destroy plan"
  },
  ...SHARED_OPTIONS,
  ...LOCATION_OPTIONS
}

export const PLANS_INPUTS: OptionTable<PlansOptions & ReportOptions> = {
  ...PLANS_OPTIONS,
  ...REPORT_OPTIONS,
  token: {
    ...REPORT_OPTIONS.token,
    description: 'The token for the comment. It is sent only to this GitHub server'
  }
}

export const REDACT_OPTIONS: OptionTable<RedactOptions> = {
  ...PLAN_FILE_OPTIONS,
  outputDirectory: {
    kind: 'text',
    valueName: 'DIR',
    description: 'A new or empty directory for the copies. The default is a temporary directory'
  }
}

export const VERIFY_OPTIONS: OptionTable<VerifyOptions> = {
  file: {
    kind: 'text',
    valueName: 'FILE',
    required: true,
    description: "The plans action's JSON array, which says which stacks are stale"
  },
  ...PLAN_FILE_OPTIONS,
  reviewedDirectory: {
    kind: 'text',
    valueName: 'DIR',
    required: true,
    description: 'The directory that contains the reviewed plans, redacted or not'
  },
  ...LOCATION_OPTIONS
}

export const PLANS_ACTIONS: readonly ActionDefinition[] = [
  {
    directory: 'plans',
    name: 'Terramate plans',
    description: "Reads each stack's Terraform or OpenTofu plan, and lists the stacks that need an apply",
    icon: 'check-square',
    bundle: 'plans',
    inputs: PLANS_INPUTS,
    outputs: {
      file: 'The absolute path of the input array, with `status.plan` on every stack',
      matrix: 'A job matrix of the stacks that need an apply',
      count: 'The number of stacks that need an apply',
      'has-stacks': 'Whether any stack needs an apply',
      waves: 'With `max-waves`, an array of matrices to run one after another',
      'has-destroy': 'Whether any plan deletes or replaces a resource',
      'has-drift': 'Whether any plan found changes made outside Terraform',
      drifted: 'A job matrix of the stacks with such changes',
      deleted: 'With the input `deleted`, those of its rows whose destroy plan changes anything',
      'summary-file': "The absolute path of the summary's Markdown"
    }
  },
  {
    directory: 'plans/redact',
    name: 'Redact Terramate plans',
    description:
      'Copies plans with their actions, addresses and changed attribute names, and without any value',
    icon: 'eye-off',
    bundle: 'plans-redact',
    inputs: REDACT_OPTIONS,
    outputs: { directory: 'The absolute path of the directory that contains the copies' }
  },
  {
    directory: 'plans/verify',
    name: 'Verify Terramate plans',
    description: 'Fails if a new plan has an action or a changed attribute that its reviewed plan lacks',
    icon: 'shield',
    bundle: 'plans-verify',
    inputs: VERIFY_OPTIONS,
    outputs: { count: 'The number of verified plans' }
  },
  ...WORKFLOW_ACTIONS
]

function resolveRequiredPath(
  name: string,
  text: string | undefined,
  expected: string,
  workspace: FsPath
): FsPath {
  if (text) return resolveUserPath(name, text, workspace)
  throw new OptionError(`The option ${name} is required: expected ${expected}.`)
}

const resolvePlanFileSettings = (options: PlanFileOptions, workspace: FsPath): PlanFileSettings => ({
  plansDirectory: resolveUserPath('plans-directory', options.plansDirectory || '.', workspace),
  planFile: options.planFile || DEFAULT_PLAN_FILE
})

export const resolvePlansSettings = (options: PlansOptions, workspace: FsPath): PlansSettings => ({
  file: resolveRequiredPath('file', options.file, 'the JSON array that the list action wrote', workspace),
  deleted: options.deleted || undefined,
  ...resolvePlanFileSettings(options, workspace),
  ...resolveSharedSettings(options, workspace)
})

export const resolveRedactSettings = (options: RedactOptions, workspace: FsPath): RedactSettings => ({
  ...resolvePlanFileSettings(options, workspace),
  outputDirectory: options.outputDirectory
    ? resolveUserPath('output-directory', options.outputDirectory, workspace)
    : undefined
})

export function resolveVerifySettings(options: VerifyOptions, workspace: FsPath): VerifySettings {
  const settings = {
    file: resolveRequiredPath('file', options.file, 'the JSON array that the plans action wrote', workspace),
    reviewedDirectory: resolveRequiredPath(
      'reviewed-directory',
      options.reviewedDirectory,
      'the directory of the reviewed plans',
      workspace
    ),
    ...resolvePlanFileSettings(options, workspace)
  }
  if (settings.reviewedDirectory !== settings.plansDirectory) return settings
  throw new OptionError(
    `Invalid reviewed-directory ${quote(settings.reviewedDirectory)}: expected a directory other than plans-directory, because every plan equals itself.`
  )
}
