// Connects an action to the runner: inputs, the log, annotations and outputs.
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as core from '@actions/core'
import { Problem, getErrorMessage, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { escapeControlCharacters } from '../common/text.js'
import { type FsPath, toForwardSlashes } from '../fs/paths.js'
import { type OptionTable, parseOptions } from '../options/definition.js'
import type { LocationOptions, ReportOptions } from '../options/shared.js'
import { appendCompletely, toWriteError } from '../output/files.js'
import { writeJsonArray } from '../output/stack-json/json-array.js'
import {
  type Diagnostic,
  createRunContext,
  formatDiagnostic,
  getRelativeFile,
  toDiagnostic
} from '../pipeline/diagnostics.js'
import { type ProjectLocation, findProjectLocation, resolveWorkspace } from '../pipeline/project-location.js'
import { type SummaryRenderer, publishSummary } from './summary.js'

/** An object is written as JSON, and an undefined output is not set. */
export type Outputs = Readonly<Record<string, string | number | boolean | object | undefined>>

export interface ActionContext<Options> {
  readonly options: Options
  readonly runContext: RunContext
  readonly workspace: FsPath
  /** Finds the project. Annotations then name its files by their paths in the repository. */
  readonly findLocation: (options: LocationOptions) => ProjectLocation
  /** Writes to `file`, or to a temporary file. Returns the absolute path, with `/` on every system. */
  readonly writeStacks: (file: FsPath | undefined, stacks: Iterable<unknown>) => string
  /** Returns the value of the `summary-file` output. */
  readonly publishSummary: (
    actionName: string,
    options: ReportOptions,
    render: SummaryRenderer
  ) => Promise<string | undefined>
}

function emitAnnotation(
  emit: typeof core.error,
  diagnostic: Diagnostic,
  project: ProjectLocation | undefined
): void {
  const { location } = diagnostic
  const file =
    project && location && getRelativeFile(project.topLevel ?? project.workspace, project.root, location)
  const text = formatDiagnostic(diagnostic, file).split('\n').map(escapeControlCharacters).join('\n')
  emit(text, file === undefined ? {} : { file, startLine: location?.line, startColumn: location?.column })
}

function createOutputDirectory(): FsPath {
  const parent = process.env.RUNNER_TEMP || tmpdir()
  try {
    return mkdtempSync(join(parent, 'terramate-list-'))
  } catch (error) {
    throw toWriteError(`a directory in ${quote(parent)}`, error)
  }
}

function setOutputs(outputs: Outputs): void {
  const setAll = (): void => {
    for (const [name, value] of Object.entries(outputs)) if (value !== undefined) core.setOutput(name, value)
  }
  const file = process.env.GITHUB_OUTPUT
  if (file) appendCompletely(file, setAll)
  else setAll()
}

/** Runs `run` and sets its outputs last and together, so that a failed step sets none. */
export async function runAction<Options>(
  table: OptionTable<Options>,
  run: (action: ActionContext<Options>) => Outputs | Promise<Outputs>
): Promise<void> {
  // A closed log must not fail a run whose outputs are complete.
  process.stdout.on('error', () => undefined)
  let location: ProjectLocation | undefined
  const warnings: Diagnostic[] = []
  const runContext = createRunContext(process.env, {
    info: (message) => core.info(escapeControlCharacters(message)),
    mask: core.setSecret,
    warn(warning) {
      warnings.push(warning)
      emitAnnotation(core.warning, warning, location)
    }
  })
  const getSummaryFile = (): FsPath => join(createOutputDirectory(), 'summary.md')
  try {
    const workspace = resolveWorkspace(process.env.GITHUB_WORKSPACE || '.')
    const outputs = await run({
      options: parseOptions(table, (name) => core.getInput(name)),
      runContext,
      workspace,
      findLocation(options) {
        location = findProjectLocation(options, workspace)
        return location
      },
      writeStacks(outputFile, stacks) {
        // In a directory of its own, so that uploading the directory uploads nothing else.
        const file = outputFile ?? join(createOutputDirectory(), 'stacks.json')
        writeJsonArray(file, stacks)
        return toForwardSlashes(file)
      },
      publishSummary: (actionName, options, render) =>
        publishSummary({ actionName, options, runContext, warnings, getSummaryFile }, render)
    })
    setOutputs(outputs)
  } catch (error) {
    process.exitCode = core.ExitCode.Failure
    emitAnnotation(core.error, toDiagnostic(error), location)
    if (!(error instanceof Problem))
      core.debug((error instanceof Error && error.stack) || getErrorMessage(error))
  }
}
