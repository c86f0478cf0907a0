import { findChangeReasons, markAllStacksChanged } from '../../src/changes/reasons/index.js'
import type { ChangeReason } from '../../src/changes/reasons/model.js'
import { formatLocation } from '../../src/common/errors.js'
import { type ListStacksOptions, listStacks } from '../../src/index.js'
import { createAnalysisContext } from '../../src/inputs/context.js'
import { buildInputModel } from '../../src/inputs/index.js'
import { type Files, createTempDirectory, writeFiles } from './files.js'
import { Checkout, GIT_ENV } from './git.js'
import { createRecordingContext, openInRepository } from './project.js'

export interface ChangeScenario {
  /** The project root in the repository. */
  root?: string
  ignorePaths?: string[]
  /** The submodules whose commit changed. Only without `prepareCheckout`. */
  updatedSubmodules?: string[]
  /** There is no base commit. Only without `prepareCheckout`. */
  selectsAllStacks?: boolean
  /** Uses a real repository, which `config` reasons need. It is called after the base commit is created. */
  prepareCheckout?: (checkout: Checkout) => unknown
}

type ReasonsByStack = Record<string, readonly ChangeReason[]>

/** Creates a repository with one commit that contains `files`. */
export function createCheckout(files: Files) {
  const checkout = new Checkout(createTempDirectory())
  checkout.git('init', '-q', '--template=', '-b', 'main')
  checkout.commit(files)
  return checkout
}

/** Runs the library in `checkout`. Each warning is formatted as `LOCATION: MESSAGE`. */
export async function listCheckout({ directory }: { directory: string }, options: ListStacksOptions = {}) {
  const result = await listStacks({ workspace: directory, env: GIT_ENV, ...options })
  const reasons: ReasonsByStack = Object.fromEntries(
    result.stacks.map(({ path, status }) => [
      path.absolute,
      (status?.change_reasons ?? []) as readonly ChangeReason[]
    ])
  )
  const warnings = result.warnings.map(({ message, location }) =>
    location ? `${formatLocation(location)}: ${message}` : message
  )
  return { ...result, reasons, causes: formatCauses(reasons), warnings, directory }
}

/** Formats each reason as `STACK TYPE FILE`. */
const formatCauses = (reasons: ReasonsByStack) =>
  Object.entries(reasons).flatMap(([path, list]) => list.map(({ type, file }) => `${path} ${type} ${file}`))

/** Writes `files`, applies `change` to them, and returns the change reasons by stack path. */
export async function findReasons(files: Files, change: Files, scenario: ChangeScenario = {}) {
  const { root = '/', ignorePaths = [], updatedSubmodules = [], selectsAllStacks, prepareCheckout } = scenario
  if (prepareCheckout) {
    const checkout = createCheckout(files)
    prepareCheckout(checkout)
    checkout.write(change)
    return listCheckout(checkout, {
      root: `.${root}`,
      changed: true,
      base: 'HEAD',
      includeWanted: false,
      ignorePaths
    })
  }
  const directory = writeFiles(createTempDirectory(files), change)
  const changedFiles = [...Object.keys(change), ...updatedSubmodules]
    .sort()
    .map((name) => ({ path: `/${name}`, isSubmodule: updatedSubmodules.includes(name) }))
  const { runContext, warnings } = createRecordingContext(GIT_ENV)
  const project = await (await openInRepository(directory, root, runContext)).load()
  // `createInputModel` would read git's index, and `directory` is not a repository.
  const model = buildInputModel(await createAnalysisContext(project, runContext))
  const report = selectsAllStacks
    ? markAllStacksChanged(model, changedFiles)
    : await findChangeReasons(model, { files: changedFiles, ignorePaths, snapshots: [] })
  const reasons: ReasonsByStack = Object.fromEntries(
    [...report.reasons].map(([{ path }, list]) => [path, list])
  )
  return { reasons, causes: formatCauses(reasons), warnings, directory }
}
