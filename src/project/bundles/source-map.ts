// Maps positions in texts that are not files of the project: remote sources, and `!hcl` expressions in YAML.
import {
  Problem,
  type SourceFile,
  type SourceLocation,
  type SourcePosition,
  resolveLocation,
  wrapError
} from '../../common/errors.js'

type SourceMap = (location: SourceLocation) => SourceLocation | SourcePosition

const sourceMaps = new WeakMap<SourceFile, SourceMap>()

export function registerSourceMap(source: SourceFile, sourceMap: SourceMap): void {
  sourceMaps.set(source, sourceMap)
}

/** Returns the location to show for `where`. */
export function mapSourceLocation(where: SourceLocation | SourcePosition): SourceLocation | SourcePosition {
  const sourceMap = 'source' in where ? sourceMaps.get(where.source) : undefined
  return sourceMap ? sourceMap(resolveLocation(where)) : where
}

/** Names the remote source or the YAML file if the location of `error` is not in a Terramate file of the project. */
export const mapErrorLocation = (error: Problem | undefined): Problem | undefined =>
  error?.where ? wrapError(error, { where: mapSourceLocation(error.where) }) : error

/** Wraps a `Problem`, with `getDescription()` before its message and its location mapped. Returns other errors. */
export function addErrorContext(
  error: unknown,
  getDescription: () => string,
  defaultLocation: SourceLocation | SourcePosition
): unknown {
  if (!(error instanceof Problem)) return error
  return wrapError(error, {
    message: `${getDescription()}: ${error.message}`,
    where: mapSourceLocation(error.where ?? defaultLocation)
  })
}
