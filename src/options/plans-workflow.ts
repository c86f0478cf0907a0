// The options of the actions that exist as steps of the reusable workflows.
import { OptionError, quote } from '../common/errors.js'
import type { FsPath } from '../fs/paths.js'
import type { StackRunnerSettings } from '../plans/workflow/stack-runner.js'
import type { ActionDefinition, OptionTable } from './definition.js'
import {
  REPORT_OPTIONS,
  SHARED_OPTIONS,
  type SharedOptions,
  type SharedSettings,
  resolveSharedSettings
} from './shared.js'
import { parseChoice, resolveUserPath } from './values.js'

export interface RunOptions extends Pick<SharedOptions, 'discover' | 'root'> {
  readonly command?: string
  readonly dirs?: string
  readonly tool?: string
  readonly destroy?: boolean
  readonly checkoutDirectory?: string
  readonly plansDirectory?: string
  readonly logValues?: boolean
}

export interface RunSettings extends StackRunnerSettings, Pick<SharedSettings, 'discover'> {
  readonly command: 'preview' | 'plan' | 'apply'
  readonly dirs: readonly string[]
  readonly checkoutDirectory: FsPath
  readonly plansDirectory: FsPath
}

export interface BatchOptions {
  readonly deleted?: string
}

export interface GuardOptions extends BatchOptions {
  readonly approvalEnvironment?: string
  readonly dirs?: string
  readonly token?: string
}

export const RUN_OPTIONS: OptionTable<RunOptions> = {
  command: {
    kind: 'text',
    required: true,
    description:
      '`preview` plans for a review, `plan` plans for an apply, and `apply` applies the result of `plan`'
  },
  dirs: {
    kind: 'text',
    required: true,
    description: "A JSON array of the stacks' directories, from `checkout-directory`"
  },
  tool: { kind: 'text', default: 'terraform', description: '`terraform`, `tofu` or `terragrunt`' },
  destroy: {
    kind: 'boolean',
    default: 'false',
    description: 'Make destroy plans, and stop applying them at the first failure'
  },
  checkoutDirectory: { kind: 'text', default: '.', description: 'The checkout that contains the stacks' },
  plansDirectory: {
    kind: 'text',
    required: true,
    description: 'The directory for the plans. They hold secrets: never upload it'
  },
  logValues: {
    kind: 'boolean',
    default: 'false',
    description: "Log the tool's whole output, including plan values"
  },
  discover: SHARED_OPTIONS.discover,
  root: { ...SHARED_OPTIONS.root, description: 'The project root, from `checkout-directory`' }
}

export const BATCH_OPTIONS: OptionTable<BatchOptions> = {
  deleted: { kind: 'text', description: 'The `deleted` output of the list action or the plans action' }
}

export const GUARD_OPTIONS: OptionTable<GuardOptions> = {
  approvalEnvironment: {
    kind: 'text',
    description: 'Also fail unless a reviewer approved this environment in this run'
  },
  dirs: { kind: 'text', description: 'A JSON array of the directories of stacks to destroy' },
  deleted: {
    kind: 'text',
    description: "With `dirs`, the list action's `deleted` output at the tip of the branch"
  },
  token: { ...REPORT_OPTIONS.token, description: 'A token with the permission `actions: read`' }
}

export const WORKFLOW_ACTIONS: readonly ActionDefinition[] = [
  {
    directory: 'plans/run',
    name: 'Run Terramate plans',
    description:
      'A step of the reusable workflows: plans or applies stacks with Terraform, OpenTofu or Terragrunt',
    icon: 'play',
    bundle: 'plans-run',
    inputs: RUN_OPTIONS,
    outputs: { count: 'The number of stacks' }
  },
  {
    directory: 'plans/batch',
    name: 'Batch deleted Terramate stacks',
    description:
      'A step of the reusable workflows: joins consecutive deleted stacks with the same commit and row fields',
    icon: 'layers',
    bundle: 'plans-batch',
    inputs: BATCH_OPTIONS,
    outputs: { matrix: 'A job matrix whose rows have `key`, `dirs`, `sha` and the row fields' }
  },
  {
    directory: 'plans/guard',
    name: 'Guard a Terramate deploy',
    description: 'A step of the reusable workflows: fails if a later run has deployed a newer commit',
    icon: 'lock',
    bundle: 'plans-guard',
    inputs: GUARD_OPTIONS,
    outputs: { dirs: 'With the input `dirs`, those directories that are still in `deleted`' }
  }
]

export function parseDirs(text = ''): string[] {
  try {
    const dirs: unknown = JSON.parse(text)
    if (Array.isArray(dirs) && dirs.every((dir) => typeof dir === 'string')) return dirs
  } catch {
    // The error below names the expected form.
  }
  throw new OptionError(`Invalid dirs ${quote(text)}: expected a JSON array of strings.`)
}

export function resolveRunSettings(options: RunOptions, workspace: FsPath): RunSettings {
  if (!options.plansDirectory)
    throw new OptionError(
      'The option plans-directory is required: expected a directory outside the checkout.'
    )
  return {
    command: parseChoice('command', options.command ?? '', ['preview', 'plan', 'apply']),
    dirs: parseDirs(options.dirs),
    tool: parseChoice('tool', options.tool ?? 'terraform', ['terraform', 'tofu', 'terragrunt']),
    destroy: options.destroy ?? false,
    checkoutDirectory: resolveUserPath('checkout-directory', options.checkoutDirectory ?? '.', workspace),
    plansDirectory: resolveUserPath('plans-directory', options.plansDirectory, workspace),
    logValues: options.logValues ?? false,
    discover: resolveSharedSettings(options, workspace).discover
  }
}
