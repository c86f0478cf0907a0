// Finds the project root and the working directory in the file system.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { OptionError, quote } from '../common/errors.js'
import { createDiskTree } from '../fs/disk.js'
import { type FsPath, type ProjectPath, ROOT, fromFsPath, joinPath } from '../fs/paths.js'
import { findTopLevel } from '../git/checkout.js'
import { findAttribute } from '../hcl/syntax/ast.js'
import { parseFile } from '../hcl/syntax/parse.js'
import type { LocationOptions } from '../options/shared.js'
import { resolveUserPath } from '../options/values.js'
import { isTerramateFile } from '../project/config-loader.js'

/** No `FsPath` in it contains a symlink. */
export interface ProjectLocation {
  readonly workspace: FsPath
  readonly root: FsPath
  /** Git's top level, if the project is in a repository. */
  readonly topLevel: FsPath | undefined
  readonly workingDirectory: ProjectPath
  /** Set if the working directory does not exist, which is valid only if the change deleted it. */
  readonly workingDirectoryError: OptionError | undefined
}

const isDirectory = (path: FsPath): boolean => existsSync(path) && statSync(path).isDirectory()

/** Resolves `rawPath`, which may be typed in another Unicode normalization than the directory has on disk. */
function resolveDirectoryOption(name: string, rawPath: string, workspace: FsPath): FsPath {
  const path = resolveUserPath(name, rawPath, workspace)
  const variants = ['NFC', 'NFD'].map((form) => resolveUserPath(name, rawPath.normalize(form), workspace))
  return [path, ...variants].find(isDirectory) ?? path
}

const createMissingDirectoryError = (name: string, rawPath: string, path: FsPath): OptionError =>
  new OptionError(
    `Invalid ${name} ${quote(rawPath)}: there is no directory ${path}. Correct the path, or check it out first.`
  )

function requireDirectory(name: string, rawPath: string, path: FsPath): FsPath {
  if (!isDirectory(path)) throw createMissingDirectoryError(name, rawPath, path)
  return realpathSync.native(path)
}

export const resolveWorkspace = (rawPath: string): FsPath =>
  requireDirectory('workspace', rawPath, resolve(rawPath))

function hasRequiredVersion(directory: FsPath): boolean {
  const tree = createDiskTree(directory)
  return [...tree.list(ROOT)].some(([name, kind]) => {
    if (kind === 'directory' || !isTerramateFile(name)) return false
    const { blocks } = parseFile({ path: join(directory, name), text: tree.readText(joinPath(ROOT, name)) })
    return blocks.some((block) => block.type === 'terramate' && findAttribute(block, 'required_version'))
  })
}

/** Returns the nearest of `start` and its ancestors that satisfies `predicate`. */
function findAncestor(start: FsPath, predicate: (directory: FsPath) => boolean): FsPath | undefined {
  if (predicate(start)) return start
  return dirname(start) === start ? undefined : findAncestor(dirname(start), predicate)
}

/** Outside git, Terramate's root is the nearest directory that sets `required_version`. */
function findConfiguredRoot(start: FsPath): FsPath {
  const root = findAncestor(start, hasRequiredVersion)
  if (root !== undefined) return root
  throw new OptionError(
    `${start} is in no git repository, and no directory above it sets terramate.required_version. Run actions/checkout first, or set root.`
  )
}

export function findProjectLocation(options: LocationOptions, workspace: FsPath): ProjectLocation {
  const { root: rawRoot, workingDirectory: rawDirectory } = options
  const explicitRoot = rawRoot
    ? requireDirectory('root', rawRoot, resolveDirectoryOption('root', rawRoot, workspace))
    : undefined
  const requestedPath = rawDirectory
    ? resolveDirectoryOption('working-directory', rawDirectory, workspace)
    : (explicitRoot ?? workspace)
  const existingPath = findAncestor(requestedPath, isDirectory) ?? workspace
  const start = realpathSync.native(existingPath)
  const workingDirectoryError =
    existingPath === requestedPath
      ? undefined
      : createMissingDirectoryError('working-directory', rawDirectory ?? '', requestedPath)

  const topLevel = findTopLevel(explicitRoot ?? start)
  if (workingDirectoryError && topLevel === undefined) throw workingDirectoryError
  const root = explicitRoot ?? topLevel ?? findConfiguredRoot(start)
  const directory = join(start, relative(existingPath, requestedPath))
  // A working directory above the root, such as the default `.`, contains the whole project.
  const workingDirectory = fromFsPath(root, directory) ?? (fromFsPath(directory, root) && ROOT)
  if (workingDirectory) return { workspace, root, topLevel, workingDirectory, workingDirectoryError }
  throw new OptionError(
    `Invalid working-directory: ${directory} is outside the root ${root}. Both are relative to the workspace.`
  )
}
