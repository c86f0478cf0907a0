import { getOrInsertComputed } from './cache.js'

/** A file and, if known, a position in it. Lines and columns start at 1. */
export interface SourceLocation {
  /** A project path, or the name of a text outside the project, such as an action input. */
  readonly file: string
  readonly line?: number
  readonly column?: number
}

export interface SourceFile {
  readonly path: string
  readonly text: string
}

/** An offset in `source`. Every syntax node is one. Lines are counted only when a message needs them. */
export interface SourcePosition {
  readonly source: SourceFile
  readonly start: number
}

/** Cached because one long file can produce many messages. */
const lineOffsetsBySource = new WeakMap<SourceFile, readonly number[]>()

function listLineOffsets({ text }: SourceFile): number[] {
  const offsets = [0]
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) offsets.push(end + 1)
  return offsets
}

/** Converts an offset to a line and a column. */
export function resolveLocation(where: SourceLocation | SourcePosition): SourceLocation {
  if (!('source' in where)) return where
  const { source, start } = where
  const lineOffsets = getOrInsertComputed(lineOffsetsBySource, source, listLineOffsets)
  let line = 1
  for (let lastLine = lineOffsets.length; line < lastLine;) {
    const middle = (line + lastLine) >>> 1
    if ((lineOffsets[middle] ?? 0) <= start) line = middle + 1
    else lastLine = middle
  }
  return { file: source.path, line, column: start - (lineOffsets[line - 1] ?? 0) + 1 }
}

export function formatLocation(where: SourceLocation | SourcePosition): string {
  const { file, line } = resolveLocation(where)
  return line === undefined ? file : `${file}:${line}`
}

/** The base class of errors in the user's files, inputs or environment. The message gives the cause and a hint. */
export abstract class Problem extends Error {
  override name = 'Problem'
  /** @internal */
  readonly where: SourceLocation | SourcePosition | undefined

  /** @internal */
  constructor(message: string, where?: SourceLocation | SourcePosition, options?: ErrorOptions) {
    // A stack trace says nothing about the user's files, and capturing it dominates the cost of `try`.
    const { stackTraceLimit } = Error
    Reflect.set(Error, 'stackTraceLimit', 0)
    super(message, options)
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit)
    this.where = where
  }

  get location(): SourceLocation | undefined {
    return this.where && resolveLocation(this.where)
  }
}

/** An invalid action input, CLI flag or library option. */
export class OptionError extends Problem {}

/** Invalid Terramate, Terraform or Terragrunt configuration. */
export class ConfigError extends Problem {}

/** A failed git command, or a checkout that lacks what change detection needs. */
export class GitError extends Problem {}

/** An unusable workflow event, or a failed request to GitHub's API. */
export class GitHubError extends Problem {}

/** Invalid Terramate Cloud settings, or a failed request to its API. */
export class CloudError extends Problem {}

/** A missing or invalid plan or stack list. */
export class PlanError extends Problem {}

/** An output that cannot be built or written completely. */
export class OutputError extends Problem {}

/** An error that must not become a warning or a default value, because the result would be silently wrong. */
export class FatalError extends Problem {}

export const isRecoverable = (error: unknown): error is Problem =>
  error instanceof Problem && !(error instanceof FatalError)

/** Returns an error of the same class as `error`, with `changes` applied and `error` as its `cause`. */
export function wrapError<T extends Problem>(
  error: T,
  changes: Partial<Pick<Problem, 'message' | 'where'>>
): T {
  const wrapper = Reflect.construct(
    Problem,
    [changes.message ?? error.message, undefined, { cause: error }],
    error.constructor
  ) as T
  return Object.assign(wrapper, error, changes)
}

/** Returns `error` located at `where` if it is a `Problem` without a location, and otherwise `error` itself. */
export function addErrorLocation<T>(error: T, where: SourceLocation | SourcePosition): T {
  return error instanceof Problem && !error.where ? wrapError(error, { where }) : error
}

/** Runs `work`, and locates at `where` any `Problem` that it throws without a location. */
export function withErrorLocation<T>(where: SourceLocation | SourcePosition, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw addErrorLocation(error, where)
  }
}

export type Warn = (message: string, where?: SourceLocation | SourcePosition) => void

export const getErrorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error)

export const isSystemError = (error: unknown): error is NodeJS.ErrnoException =>
  typeof error === 'object' && error !== null && 'syscall' in error

export const truncateText = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength)}…` : text

const MAX_QUOTE_LENGTH = 300

/** Formats user-provided `text` for a message: in quotes, on one line, and truncated. */
export const quote = (text: string): string => JSON.stringify(truncateText(text, MAX_QUOTE_LENGTH))

/** Joins the first `maxCount` of `items` for a message, followed by the number of omitted items. */
export function formatTruncatedList(items: readonly string[], maxCount = 10): string {
  const list = items.slice(0, maxCount).join(', ')
  return items.length > maxCount ? `${list} and ${items.length - maxCount} more` : list
}
