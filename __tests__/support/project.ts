import { formatLocation } from '../../src/common/errors.js'
import type { Environment, RunContext } from '../../src/common/run-context.js'
import { createDiskTree } from '../../src/fs/disk.js'
import { FileTree } from '../../src/fs/file-tree.js'
import { GitRepository } from '../../src/git/repository.js'
import { openProject } from '../../src/project/load.js'
import { type Files, createTempDirectory } from './files.js'

/** Creates a `RunContext` that records its warnings, log lines and secrets. */
export function createRecordingContext(env: Environment = {}) {
  const warnings: string[] = []
  const log: string[] = []
  const secrets: string[] = []
  const runContext: RunContext = {
    env,
    warn: (message, where) => warnings.push(where ? `${formatLocation(where)}: ${message}` : message),
    info: (message) => log.push(message),
    mask: (secret) => secrets.push(secret)
  }
  return { runContext, warnings, log, secrets }
}

/** Opens the project at `prefix` in the checkout `topLevel`. */
export async function openInRepository(topLevel: string, prefix: string, runContext: RunContext) {
  const git = new GitRepository(topLevel, runContext)
  const tree = new FileTree(await git.openWorkingTree(), topLevel)
  return openProject({ tree: tree.createSubtree(prefix), repository: { tree, prefix, git } }, runContext)
}

/** Writes `files` to a temporary directory, and loads it as a project. */
export async function loadFiles(files: Files, env: Environment = {}) {
  const directory = createTempDirectory(files)
  const tree = createDiskTree(directory)
  const recording = createRecordingContext(env)
  const repository = { tree, prefix: '/', git: new GitRepository(directory, recording.runContext) }
  const project = await openProject({ tree, repository }, recording.runContext).load()
  return { project, directory, ...recording }
}
