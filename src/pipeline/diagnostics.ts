// Converts warnings and errors to values, which the action, the CLI and the library each report in their own way.
import { join } from 'node:path'
import { checkAndMarkSeen, getOrInsertComputed } from '../common/cache.js'
import {
  Problem,
  type SourceLocation,
  type Warn,
  getErrorMessage,
  resolveLocation
} from '../common/errors.js'
import type { Environment, RunContext } from '../common/run-context.js'
import { type FsPath, getRelativeFsPath } from '../fs/paths.js'

/** A warning or an error. */
export interface Diagnostic {
  readonly message: string
  readonly location?: SourceLocation | undefined
}

export function toDiagnostic(error: unknown): Diagnostic {
  return error instanceof Problem
    ? { message: error.message, location: error.location }
    : { message: getErrorMessage(error) }
}

const MAX_WARNINGS_PER_FILE = 1000

/** Calls `report` once for each distinct warning, and at most `MAX_WARNINGS_PER_FILE` times for one file. */
function deduplicateWarnings(report: (warning: Diagnostic) => void): Warn {
  const seenByFile = new Map<string | undefined, Set<string>>()
  return (message, where) => {
    const [file, position] =
      where && 'source' in where ? [where.source.path, where.start] : [where?.file, where?.line]
    const seen = getOrInsertComputed(seenByFile, file, () => new Set())
    const maxCount = where ? MAX_WARNINGS_PER_FILE : Infinity
    if (seen.size > maxCount || checkAndMarkSeen(seen, `${position} ${message}`)) return
    report({
      message:
        seen.size > maxCount ? `This file has over ${maxCount} warnings. The rest are not shown.` : message,
      location: where && resolveLocation(where)
    })
  }
}

export interface Logger extends Partial<Pick<RunContext, 'info' | 'mask'>> {
  readonly warn: (warning: Diagnostic) => void
}

const doNothing = (): void => undefined

/** Creates the one context of a run. */
export function createRunContext(
  env: Environment,
  { warn, info = doNothing, mask = doNothing }: Logger
): RunContext {
  return { env, warn: deduplicateWarnings(warn), info, mask }
}

/** Creates a context that prints nothing and collects the warnings. */
export function createLibraryContext(env: Environment): {
  runContext: RunContext
  warnings: readonly Diagnostic[]
} {
  const warnings: Diagnostic[] = []
  return { runContext: createRunContext(env, { warn: (warning) => warnings.push(warning) }), warnings }
}

/** Returns the path of `file` relative to `directory`, or undefined if it is not a file of the project at `root`. */
export function getRelativeFile(
  directory: FsPath,
  root: FsPath,
  { file }: SourceLocation
): string | undefined {
  return file.startsWith('/') ? getRelativeFsPath(directory, join(root, file)) : undefined
}

/** Formats a diagnostic as `file:line: message`. */
export function formatDiagnostic({ message, location }: Diagnostic, file = location?.file): string {
  if (file === undefined) return message
  return `${file}${location?.line === undefined ? '' : `:${location.line}`}: ${message}`
}
