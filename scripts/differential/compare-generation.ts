// Checks that an edit gives the reason `config` to exactly the stacks for which `terramate generate` writes other files.
import { readFileSync, readdirSync, rmSync } from 'node:fs'
import { join, posix, relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { writeFiles } from '../files.js'
import { GENERATED_PREFIX, type GenerationProject, type TextEdit } from './generation-project.js'
import type { LibraryQueryResult } from './programs.js'
import { type Stack, listPaths } from './project-model.js'
import { UNFILTERED_QUERY } from './query.js'
import { writeRepository } from './repository.js'
import type { SeedRun } from './seed-run.js'

/** The content of each generated file, by project path. */
type GeneratedFiles = ReadonlyMap<string, string>

const EDITS_PER_SEED = 6
const CHANGED_QUERY = { ...UNFILTERED_QUERY, changed: { base: 'HEAD', disabledModes: [] } }

function listGeneratedPaths({ root, model }: SeedRun): string[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => posix.join('/', relative(root, parentPath), name))
    .filter((path) => path.includes(`/${GENERATED_PREFIX}`) && !model.files.has(path))
}

function deleteGeneratedFiles(run: SeedRun): void {
  for (const path of listGeneratedPaths(run)) rmSync(join(run.root, path))
}

/** Starts without generated files, because Terramate does not delete the output of a removed `generate_file`. */
async function generateFiles(run: SeedRun): Promise<GeneratedFiles> {
  deleteGeneratedFiles(run)
  const { hasFailed, stdout, messages } = await run.programs.runTerramate(run.root, ['generate'])
  if (hasFailed) throw new Error(`terramate generate rejects the random project: ${stdout}${messages}`)
  return new Map(listGeneratedPaths(run).map((path) => [path, readFileSync(join(run.root, path), 'utf8')]))
}

async function commitWorkingTree({ programs, root }: SeedRun): Promise<void> {
  await programs.runGit(root, ['add', '--all'])
  await programs.runGit(root, [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--quiet',
    '--allow-empty',
    '--message=Generate'
  ])
}

/** The stack that owns the edited file is also selected, with the reason `files`. */
function findSelectionError(
  run: SeedRun,
  edit: TextEdit,
  changedPaths: readonly string[],
  queryResult: LibraryQueryResult
): string | undefined {
  const listOwners = (paths: readonly string[]): Stack[] =>
    run.model.stacks.filter((stack) => paths.some((path) => run.model.findOwner(path) === stack))
  if (!queryResult.paths) return `we reject the project: ${queryResult.messages}`
  const expectedPaths = listPaths(listOwners([edit.path, ...changedPaths]))
  if (!isDeepStrictEqual(queryResult.paths, expectedPaths))
    return `expected the stacks ${JSON.stringify(expectedPaths)}, got ${JSON.stringify([...queryResult.reasons])}`
  const expectedConfigPaths = listPaths(listOwners(changedPaths))
  const configPaths = queryResult.stacks
    .filter(({ status }) => status?.change_reasons?.some(({ type }) => type === 'config'))
    .map(({ path }) => path.absolute)
  if (isDeepStrictEqual(configPaths, expectedConfigPaths)) return undefined
  return `expected a config reason for ${JSON.stringify(expectedConfigPaths)}, got one for ${JSON.stringify(configPaths)}`
}

/** Applies edits one after another. A seed stops at its first failure, with the edit uncommitted in its repository. */
export async function compareGeneration(run: SeedRun, project: GenerationProject): Promise<void> {
  const { model, random, programs, root, stats, seed } = run
  const isCommitted = random.nextBoolean(50)
  if (!isCommitted) model.files.set('/.gitignore', `${GENERATED_PREFIX}*\n!*.tmgen\n`)
  await writeRepository(run)
  let baseFiles = await generateFiles(run)

  for (let iteration = 0; iteration < EDITS_PER_SEED; iteration++) {
    await commitWorkingTree(run)
    // A checkout in CI has no git-ignored files, whereas that of a developer has outdated ones.
    if (!isCommitted && random.nextBoolean(70)) deleteGeneratedFiles(run)
    const edit = project.applyRandomEdit()
    writeFiles(root, { [edit.path.slice(1)]: model.files.get(edit.path) ?? null })
    const queryResult = await programs.queryLibrary(root, CHANGED_QUERY)
    const files = await generateFiles(run)
    const changedPaths = [...new Set([...baseFiles.keys(), ...files.keys()])].filter(
      (path) => baseFiles.get(path) !== files.get(path)
    )
    const details = `\n  edit:      ${JSON.stringify(edit)}\n  files:     ${JSON.stringify(changedPaths)}\n  messages:  ${queryResult.messages}`

    const kind = changedPaths.length > 0 ? 'generated code' : 'equivalent edit'
    const selectionError = findSelectionError(run, edit, changedPaths, queryResult)
    if (selectionError) return stats.recordFailure(seed, kind, selectionError + details)
    stats.recordEqual(kind)

    // A file that the base does not have is not outdated, because git might ignore it.
    const isOutdated = isCommitted && changedPaths.some((path) => baseFiles.has(path))
    const isAmbiguous = isCommitted && !isOutdated && changedPaths.length > 0
    if (!isAmbiguous) {
      if (queryResult.messages.includes('terramate generate') !== isOutdated)
        return stats.recordFailure(
          seed,
          'outdated code',
          `expected ${isOutdated ? 'a' : 'no'} warning${details}`
        )
      stats.recordEqual('outdated code')
    }
    baseFiles = files
  }
}
