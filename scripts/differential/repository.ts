// Writes a project model and its history to disk, with two or three git processes.
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Entry, type ImportedCommit, createImportStream } from '../fast-import.js'
import { writeFiles } from '../files.js'
import type { Edit } from './edits.js'
import type { FileContent, ProjectModel } from './project-model.js'
import type { SeedRun } from './seed-run.js'

/** With `feature`, the default branch has a later commit that HEAD lacks. */
export type Branch = 'main' | 'feature'

type FileChange = readonly [path: string, entry: Entry | undefined]

function getBaseContent(model: ProjectModel, { path, kind }: Edit): FileContent | undefined {
  const content = model.files.get(path)
  if (kind === 'added') return undefined
  if (kind === 'deleted') return path.endsWith('.tm.hcl') ? 'stack {\n}\n' : '# Old\n'
  return kind === 'modified' && typeof content === 'string' ? `${content} \n` : content
}

function toFileChange(model: ProjectModel, { path, kind }: Edit): FileChange {
  const content = model.files.get(path)
  return [path, kind === 'made executable' && typeof content === 'string' ? { executable: content } : content]
}

/** Every commit after the first is a child of the first. */
const createCommit = (
  branch: Branch,
  commitNumber: number,
  changes: readonly FileChange[]
): ImportedCommit => ({
  ref: `refs/heads/${branch}`,
  time: 1_700_000_000 + commitNumber,
  parents: commitNumber > 1 ? [':1'] : [],
  files: changes.map(([path, content]) => [path.slice(1), content ?? null])
})

export async function writeRepository(
  { programs, root, model }: SeedRun,
  edits: readonly Edit[] = [],
  branch: Branch = 'main'
): Promise<void> {
  const baseFiles = new Map<string, FileContent | undefined>(model.files)
  for (const edit of edits) baseFiles.set(edit.path, getBaseContent(model, edit))
  const committedChanges = edits
    .filter(({ stage }) => stage === 'committed')
    .map((edit) => toFileChange(model, edit))
  const mainChanges = model.existingStacks.map(({ path }): FileChange => [
    join(path, 'later.md'),
    'On main\n'
  ])
  const commits = [createCommit('main', 1, [...baseFiles]), createCommit(branch, 2, committedChanges)]
  if (branch === 'feature') commits.push(createCommit('main', 3, mainChanges))
  for (const directory of ['objects', 'refs']) mkdirSync(join(root, '.git', directory), { recursive: true })
  writeFileSync(join(root, '.git/HEAD'), `ref: refs/heads/${branch}\n`)
  await programs.runGit(root, ['fast-import', '--quiet'], createImportStream(commits))
  await programs.runGit(root, ['read-tree', '--reset', '-u', 'HEAD'])

  for (const { path, kind } of edits.filter(({ stage }) => stage !== 'committed')) {
    writeFiles(root, { [path.slice(1)]: model.files.get(path) ?? null })
    if (kind === 'made executable') chmodSync(join(root, path), 0o755)
  }
  const stagedPaths = edits.filter(({ stage }) => stage === 'staged').map(({ path }) => path.slice(1))
  if (stagedPaths.length > 0)
    await programs.runGit(root, ['update-index', '--add', '--remove', '--', ...stagedPaths])
}
