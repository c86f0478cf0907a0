// `after_unknown`, `before_sensitive`, `after_sensitive` and `sensitive_values` mirror the value that they
// describe, with `true` in place of each part that is unknown or sensitive as a whole.
import { type JsonValue, type ValuePath, isJsonArray, isJsonObject, valueAt } from './values.js'

export type MarkTree = JsonValue

/** Returns true if the part at `path`, or one of its ancestors, is marked. */
export function isMarked(marks: MarkTree | undefined, path: ValuePath = []): boolean {
  for (const step of path) {
    if (marks === true) break
    marks = valueAt(marks, [step])
  }
  return marks === true
}

/** Returns the paths of the marked parts, or `[[]]` if the whole value is marked. */
export function markedPaths(marks: MarkTree | undefined): ValuePath[] {
  if (marks === true) return [[]]
  if (!isJsonArray(marks) && !isJsonObject(marks)) return []
  const parts = isJsonArray(marks) ? [...marks.entries()] : Object.entries(marks)
  return parts.flatMap(([step, part]) => markedPaths(part).map((path) => [step, ...path]))
}

/**
 * Returns a copy of `value` with `replacement` for each marked part. Terraform does not mark every secret, so the
 * copy is no safer to publish than its text plan.
 */
export function maskMarked(value: JsonValue, marks: MarkTree | undefined, replacement: JsonValue): JsonValue {
  if (marks === true) return replacement
  const maskPart = (part: JsonValue, step: string | number): JsonValue =>
    maskMarked(part, valueAt(marks, [step]), replacement)
  if (isJsonArray(value)) return value.map(maskPart)
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, maskPart(part, key)]))
}
