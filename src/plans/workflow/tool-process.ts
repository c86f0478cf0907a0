// Runs Terraform, OpenTofu, Terragrunt or Terramate for the reusable workflows.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { devNull } from 'node:os'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { isTerminating, registerCleanup } from '../../common/cleanup.js'
import { PlanError, getErrorMessage, quote } from '../../common/errors.js'
import type { RunContext } from '../../common/run-context.js'
import type { FsPath } from '../../fs/paths.js'

/** A tool exited with an error, which it has printed to the log. */
export class ToolExitError extends PlanError {}

export interface ToolOptions {
  readonly directory: FsPath
  /** Names the command in errors, such as `tofu plan`. */
  readonly description: string
  /** A file descriptor, or a filter that returns the text to log for a line. By default every line is logged. */
  readonly stdout?: number | ((line: string) => string | undefined)
}

const TOOL_ENVIRONMENT = {
  // The wrappers of setup-terraform and setup-opentofu copy stdout, which can be a whole plan, to a step output.
  GITHUB_OUTPUT: devNull,
  TF_IN_AUTOMATION: 'true',
  TF_INPUT: 'false',
  TG_NON_INTERACTIVE: 'true',
  TG_NO_COLOR: 'true',
  // Otherwise Terragrunt wraps Terraform's stdout in its own log format, where no filter can recognize it.
  TG_TF_FORWARD_STDOUT: 'true',
  // The safeguards reject a detached or older commit and untracked files, which every job has.
  TM_DISABLE_SAFEGUARDS: 'all'
}

const ADDRESS = String.raw`[\w-]+\.[\w-]+(?:\[[^\]]*\]|\.[\w-]+)*(?: \(deposed object \w+\))?`
const PROGRESS = String.raw`(?:Still )?(?:creating|modifying|destroying|importing)\.\.\.|\w+ complete(?: after \w+)?`
const PROGRESS_LINE = new RegExp(`^${ADDRESS}: (?:${PROGRESS})`, 'i')
const TOTALS_LINE = /^(?:Plan: \d+ to |(?:Apply|Destroy) complete! |No changes\. )[\w .,:]*$/

/** Keeps only the progress and totals of a plan or an apply. Diffs, ids, outputs and provisioners' output hold values. */
export const filterProgressLine = (line: string): string | undefined =>
  (PROGRESS_LINE.exec(line) ?? TOTALS_LINE.exec(line))?.[0]

/** @throws ToolExitError if the tool fails, and PlanError if it cannot start. */
export async function runTool(
  [program = '', ...args]: readonly string[],
  { directory, description, stdout = (line) => line }: ToolOptions,
  runContext: RunContext
): Promise<void> {
  const hasProcessGroup = process.platform !== 'win32'
  const child = spawn(program, args, {
    cwd: directory,
    env: { ...runContext.env, ...TOOL_ENVIRONMENT },
    stdio: ['ignore', typeof stdout === 'number' ? stdout : 'pipe', 'pipe'],
    detached: hasProcessGroup
  })
  const logLines = (input: Readable | null, filterLine: (line: string) => string | undefined): void => {
    if (!input) return
    createInterface({ input }).on('line', (line) => {
      const text = filterLine(line)
      // The prefix keeps the runner from reading a line as a workflow command.
      if (text !== undefined) runContext.info(`| ${text}`)
    })
  }
  if (typeof stdout !== 'number') logLines(child.stdout, stdout)
  logLines(child.stderr, (line) => line)

  const closed = once(child, 'close')
  // On SIGINT the tool saves its state and releases its lock. The whole group gets it, as from a terminal.
  const unregister = registerCleanup(async () => {
    if (child.pid !== undefined) process.kill(hasProcessGroup ? -child.pid : child.pid, 'SIGINT')
    await closed
  })
  try {
    await closed
  } catch (error) {
    throw new PlanError(
      `Cannot run ${program} (${getErrorMessage(error)}). Install it in .github/actions/setup-stacks/action.yml.`
    )
  } finally {
    unregister()
  }
  // Settling would let the caller start the next stack of its batch while the process terminates.
  if (isTerminating()) return new Promise(() => undefined)
  if (child.exitCode === 0) return
  throw new ToolExitError(
    `${description} failed in ${quote(directory)} (${child.signalCode ?? `exit code ${child.exitCode}`}).`
  )
}
