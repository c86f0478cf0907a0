import { readdirSync, statSync } from 'node:fs'
import { join, posix, resolve } from 'node:path'
import { memoize } from '../common/cache.js'
import { capYoungGeneration } from '../common/engine.js'
import { PlanError, isSystemError, quote } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { sortStrings } from '../common/sort.js'
import { CACHE_DIRECTORIES } from '../fs/cache-directories.js'
import { DiskFileStore, createDiskTree } from '../fs/disk.js'
import { PathOutsideRootError } from '../fs/file-tree.js'
import { type FsPath, getRelativeFsPath, toForwardSlashes } from '../fs/paths.js'
import { PLAN_HINT, decodeChanges } from '../tfjson/decode.js'
import { type DocumentContext, DocumentError } from '../tfjson/document-error.js'
import type { PlannedChanges } from '../tfjson/index.js'

export class MissingPlanError extends DocumentError {}

/** These hold downloaded code and copies of a stack, so a plan file in them does not belong to a stack. */
const SKIPPED_DIRECTORIES = new Set(['.git', ...CACHE_DIRECTORIES])

const PARENT_SEGMENTS = /^(?:\.\.\/)*/

export const createPlanContext = (name: string): DocumentContext => ({
  displayName: quote(name),
  hint: PLAN_HINT
})

/**
 * The plans below a directory, which may be a pull request's checkout and is therefore not trusted. A plan's
 * `name` is its path relative to the directory.
 */
export class PlanFiles {
  readonly directory: FsPath
  private readonly planFile: string
  private readonly disk = new DiskFileStore('')
  private readonly getTree = memoize((root: string) => (isDirectory(root) ? createDiskTree(root) : undefined))

  constructor(directory: FsPath, planFile: string) {
    this.directory = directory
    this.planFile = planFile
  }

  /** Returns the name of the plan of the stack whose row has `dir`. */
  getName(dir: string): string {
    return getRelativeFsPath(this.directory, join(this.directory, dir, this.planFile))
  }

  /** Returns the name of every plan, sorted. Symlinks to directories are not followed. */
  listNames(excludedDirectory?: FsPath): string[] {
    const suffix = `/${posix.normalize(toForwardSlashes(this.planFile)).replace(PARENT_SEGMENTS, '')}`
    const names: string[] = []
    const queue = isDirectory(this.directory) ? [''] : []
    try {
      for (const parent of queue) {
        for (const entry of readdirSync(this.directory + parent, { withFileTypes: true })) {
          const path = `${parent}/${entry.name}`
          if (!entry.isDirectory()) {
            if (path.endsWith(suffix)) names.push(path.slice(1))
          } else if (
            !SKIPPED_DIRECTORIES.has(entry.name) &&
            join(this.directory, path) !== excludedDirectory
          ) {
            queue.push(path)
          }
        }
      }
    } catch (error) {
      if (!isSystemError(error)) throw error
      throw new PlanError(
        `Cannot list ${quote(error.path ?? this.directory)} (${error.code}). Check its owner and mode.`
      )
    }
    return sortStrings(names)
  }

  /** @throws DocumentError, of the subclass MissingPlanError if the file does not exist; LimitExceededError */
  readPlan(name: string): PlannedChanges {
    capYoungGeneration()
    const context = createPlanContext(name)
    return decodeChanges(this.readBytes(name, context), context)
  }

  /** The result is valid only until the next read. */
  private readBytes(name: string, context: DocumentContext): Uint8Array {
    try {
      const file = this.resolveFile(name, context)
      if (statSync(file).size > LIMITS.jsonRead.max)
        throw new LimitExceededError(context.displayName, LIMITS.jsonRead)
      return this.disk.read(file, LIMITS.jsonRead.max + 1)
    } catch (error) {
      if (error instanceof PathOutsideRootError) {
        throw new DocumentError(
          context,
          'is a symlink to a path outside plans-directory',
          'Replace the symlink with a copy of the plan.'
        )
      }
      const { code } = error as NodeJS.ErrnoException
      throw code
        ? new DocumentError(context, `cannot be read (${code})`, "Check the file's owner and mode.")
        : error
    }
  }

  private resolveFile(name: string, context: DocumentContext): FsPath {
    // A row's `dir` starts with `..` when the stack is outside the workspace.
    const [parentSegments = ''] = PARENT_SEGMENTS.exec(name) ?? []
    const tree = this.getTree(resolve(this.directory, parentSegments))
    const resolved = tree?.resolve(`/${name.slice(parentSegments.length)}`)
    if (tree && resolved?.kind === 'file') return tree.toFsPath(resolved.path)
    if (resolved && resolved.kind !== 'missing') throw new DocumentError(context, 'is not a regular file')
    throw new MissingPlanError(
      context,
      'is missing',
      `Check that each stack's plan job succeeded and wrote ${this.planFile}. Upload the \`directory\` output of ` +
        'plans/redact (with `include-hidden-files` for stacks below a dot-directory), and download it into ' +
        'plans-directory with `merge-multiple: true`.'
    )
  }
}

const isDirectory = (path: FsPath): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false
