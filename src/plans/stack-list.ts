// Reads the list action's array. It can exceed the maximum string length, so it stays in bytes and is parsed
// one stack at a time.
import { readFileSync } from 'node:fs'
import { PlanError, formatTruncatedList, getErrorMessage, quote } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { normalizeUnicode } from '../common/text.js'
import type { FsPath, ProjectPath } from '../fs/paths.js'
import type { Project, Stack } from '../project/model.js'
import { type ArrayElement, splitArray } from '../tfjson/array-splitter.js'
import { validateValue } from '../tfjson/decode.js'
import { type DocumentContext, DocumentError } from '../tfjson/document-error.js'
import { encodeDocument, parseJsonComparable, readJson } from '../tfjson/json.js'
import { anyObjectValidator, defineLeaf, defineRecord, stringValidator } from '../tfjson/validators.js'
import { type JsonObject, isJsonArray, valueAt } from '../tfjson/values.js'

interface ListedStack {
  readonly path: { readonly absolute: string }
  readonly status?: JsonObject | null
}

/** The displayed fields of an element of `status.change_reasons`. */
export interface ListedReason {
  readonly message: string
  readonly type: string
  readonly file: string | null
  readonly file_count?: number
}

export interface StackListEntry {
  readonly path: ProjectPath
  readonly reasons: readonly ListedReason[]
  /** `status.plan.stale`, or undefined in a list that the plans action did not write. */
  readonly isStale: boolean | undefined
  /** Returns the stack as a line of JSON, with all its fields and `plan` as `status.plan`. */
  serializeWithPlan(plan: object): string
}

const HINT = "Pass the list action's `file` output, or the output of `terramate-list --format json`."

const reasonValidator = defineRecord<ListedReason>(
  {
    message: stringValidator,
    type: stringValidator,
    file: stringValidator,
    file_count: defineLeaf('a number', (value) => typeof value === 'number')
  },
  'message',
  'type'
)

const listedStackValidator = defineRecord<ListedStack>(
  {
    path: defineRecord<ListedStack['path']>({ absolute: stringValidator }, 'absolute'),
    status: anyObjectValidator
  },
  'path'
)

function readListFile(file: FsPath, displayName: string): Buffer {
  try {
    return readFileSync(file)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ERR_FS_FILE_TOO_LARGE') throw new LimitExceededError(displayName, LIMITS.jsonWritten)
    if (code !== 'ENOENT')
      throw new PlanError(`${displayName} cannot be read (${code ?? getErrorMessage(error)}). ${HINT}`)
    throw new PlanError(
      `${displayName} does not exist. Jobs share no files: upload it as an artifact in the list job, and download it in this job.`
    )
  }
}

/** The reasons are only displayed, so one of an unknown form is omitted instead of failing the run. */
function listReasons(status: ListedStack['status']): ListedReason[] {
  const reasons = valueAt(status, ['change_reasons'])
  if (!isJsonArray(reasons)) return []
  return reasons
    .filter((reason) => !reasonValidator(reason))
    .map((reason) => {
      const { message, type, file = null, file_count } = reason as unknown as ListedReason
      return { message, type, file, file_count }
    })
}

function createEntry({ bytes, hasNumbers }: ArrayElement, context: DocumentContext): StackListEntry {
  const { path, status } = validateValue(parseJsonComparable(bytes, context), listedStackValidator, context)
  const stale = valueAt(status, ['plan', 'stale'])
  return {
    path: path.absolute,
    reasons: listReasons(status),
    isStale: typeof stale === 'boolean' ? stale : undefined,
    serializeWithPlan(plan) {
      const stack = (hasNumbers ? readJson : parseJsonComparable)(bytes, context) as unknown as ListedStack
      return (hasNumbers ? encodeDocument : JSON.stringify)({ ...stack, status: { ...stack.status, plan } })
    }
  }
}

export function readStackList(file: FsPath): StackListEntry[] {
  const context = { displayName: `The stack list ${quote(file)}`, hint: HINT }
  const bytes = readListFile(file, context.displayName)
  const entries: StackListEntry[] = []
  const isComplete = splitArray(bytes, context.displayName, (element) => {
    const displayName = `Entry ${entries.length + 1} of the stack list ${quote(file)}`
    entries.push(createEntry(element, { ...context, displayName }))
  })
  if (isComplete) return entries
  if (bytes.length > LIMITS.jsonRead.max && entries.length > 0) {
    throw new DocumentError(context, `is not valid JSON after entry ${entries.length}`)
  }
  // Throws a more specific error, unless the file is valid JSON of another type.
  parseJsonComparable(bytes, context)
  throw new DocumentError(context, 'is not a JSON array of stacks')
}

/** Maps each listed stack of `project` to its entries, in list order. A concatenated list can repeat a stack. */
export function resolveListedStacks<Entry extends { readonly path: ProjectPath }>(
  entries: readonly Entry[],
  project: Project
): Map<Stack, Entry[]> {
  const stacksByNormalizedPath = new Map(project.stacks.map((stack) => [normalizeUnicode(stack.path), stack]))
  const entriesByStack = Map.groupBy(
    entries,
    ({ path }) => project.findStack(path) ?? stacksByNormalizedPath.get(normalizeUnicode(path))
  )
  const unknownPaths = entriesByStack.get(undefined)?.map(({ path }) => quote(path))
  if (!unknownPaths) return entriesByStack as Map<Stack, Entry[]>
  throw new PlanError(
    `The stack list names stacks that are not in the project at ${project.tree.fsRoot}: ${formatTruncatedList(unknownPaths)}. ` +
      'Check out the commit that was listed, and give both actions the same root, working-directory and discover.'
  )
}
