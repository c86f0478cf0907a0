// Writes data to stdout and diagnostics to stderr.
import { isSystemError } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { escapeControlCharacters, escapeWorkflowCommands } from '../common/text.js'
import type { LocationOptions } from '../options/shared.js'
import { parseChoice } from '../options/values.js'
import { toWriteError, writeToDescriptor } from '../output/files.js'
import { serializeJsonArray } from '../output/stack-json/json-array.js'
import {
  type Diagnostic,
  createRunContext,
  formatDiagnostic,
  getRelativeFile
} from '../pipeline/diagnostics.js'
import { type ProjectLocation, findProjectLocation, resolveWorkspace } from '../pipeline/project-location.js'

export interface VerbosityOptions {
  readonly quiet?: boolean
  readonly verbose?: boolean
  readonly logLevel?: string
}

const STDOUT = 1
const STDERR = 2
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'disabled'] as const

/** Returns a negative number for a level more verbose than `warn`, and a positive one for a quieter level. */
function parseLogLevel(level = 'warn'): number {
  return LOG_LEVELS.indexOf(parseChoice('--log-level', level, LOG_LEVELS)) - LOG_LEVELS.indexOf('warn')
}

export class CliOutput {
  private location: ProjectLocation | undefined

  createContext({ quiet, verbose, logLevel }: VerbosityOptions): RunContext {
    const level = parseLogLevel(logLevel)
    return createRunContext(process.env, {
      info: (message) => (verbose || level < 0) && this.report('info', { message }),
      warn: (warning) => !quiet && level <= 0 && this.report('warning', warning)
    })
  }

  /** Finds the project. Diagnostics then name its files by their paths from the current directory. */
  open(options: LocationOptions & VerbosityOptions): { location: ProjectLocation; runContext: RunContext } {
    const runContext = this.createContext(options)
    this.location = findProjectLocation(options, resolveWorkspace('.'))
    return { location: this.location, runContext }
  }

  /** Prefixes every line with `level`, so that no line is a workflow command when the CLI runs in a step. */
  report(level: 'info' | 'warning' | 'error', diagnostic: Diagnostic): void {
    const { location: project } = this
    const file =
      project && diagnostic.location && getRelativeFile(project.workspace, project.root, diagnostic.location)
    const lines = formatDiagnostic(diagnostic, file).split('\n')
    try {
      writeToDescriptor(STDERR, lines.map((line) => `${level}: ${escapeControlCharacters(line)}\n`).join(''))
    } catch {
      // A closed or full stderr must not fail a run whose output is complete.
    }
  }

  print(text: string): void {
    try {
      writeToDescriptor(STDOUT, text)
    } catch (error) {
      // A reader such as `head` may exit early, which is not an error.
      if (isSystemError(error) && error.code === 'EPIPE') process.exit(0)
      throw toWriteError('to stdout', error)
    }
  }

  printJson(json: string): void {
    this.print(escapeWorkflowCommands(json))
  }

  printArray(elements: Iterable<unknown>): void {
    for (const chunk of serializeJsonArray(elements)) this.printJson(chunk)
  }
}
