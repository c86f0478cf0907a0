// Writes generated projects as git repositories, and reuses those that exist.
import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { existsSync, mkdtempSync, renameSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { createImportStream } from '../fast-import.js'
import { REMOTE_URL } from './cloud.js'
import type { BenchmarkProject } from './shapes/project.js'

/**
 * Returns a repository in `cacheDirectory` with the project and its edit as two commits. It is a full clone,
 * which Terramate needs. The directory's name has a digest of the commits, so a modified shape is written again.
 */
export function writeRepository(
  project: BenchmarkProject,
  name: string,
  cacheDirectory: string,
  env: NodeJS.ProcessEnv
): string {
  const stream = createImportStream(
    [project.files, project.edit].map((files) => ({
      ref: 'refs/heads/main',
      time: 1_700_000_000,
      parents: [],
      files
    }))
  )
  const directory = join(cacheDirectory, `${name}-${hash('sha256', stream).slice(0, 8)}`)
  if (existsSync(directory)) return directory

  // The final rename keeps an interrupted run from leaving an incomplete repository in the cache.
  const cwd = mkdtempSync(join(cacheDirectory, 'incomplete-'))
  const runGit = (args: string[], input?: Buffer): unknown => execFileSync('git', args, { cwd, env, input })
  runGit(['init', '-q', '-b', 'main'])
  runGit(['remote', 'add', 'origin', REMOTE_URL])
  runGit(['fast-import', '--quiet'], stream)
  runGit(['reset', '-q', '--hard'])
  // Git rereads every file whose modification time is not earlier than that of the index.
  const indexTime = new Date(Date.now() + 1000)
  utimesSync(join(cwd, '.git/index'), indexTime, indexTime)
  renameSync(cwd, directory)
  return directory
}

/** Discards what `terramate generate` wrote. */
export function resetRepository(cwd: string, env: NodeJS.ProcessEnv): void {
  execFileSync('git', ['reset', '-q', '--hard'], { cwd, env })
  execFileSync('git', ['clean', '-qfdx'], { cwd, env })
}
