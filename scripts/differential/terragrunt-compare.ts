// Compares the stacks, dependencies and inputs that this package finds with Terragrunt's results.
import { execFile } from 'node:child_process'
import { join, relative, resolve } from 'node:path'
import { promisify } from 'node:util'
import type * as Library from '../../src/index.js'
import { writeFiles } from '../files.js'
import type { TerragruntProject } from './terragrunt-project.js'

export interface Comparison {
  readonly kind: 'stacks' | 'dependencies' | 'changed file' | 'warnings'
  /** The stack or file that the comparison is about. */
  readonly path: string
  readonly expected: readonly string[]
  readonly actual: readonly string[]
}

export interface ComparisonEnvironment {
  readonly terragruntPath: string
  readonly library: typeof Library
  readonly env: NodeJS.ProcessEnv
}

/** An element of the output of `terragrunt find --json`. */
interface FoundComponent {
  readonly type: 'unit' | 'stack'
  readonly path: string
  readonly dependencies?: readonly string[]
  readonly reading?: readonly string[]
}

/** Its paths are relative to the repository. */
interface PlannedUnit extends Required<Omit<FoundComponent, 'type'>> {
  readonly planText: string
}

const COMMAND_TIMEOUT_MS = 300_000

const runProgram = promisify(execFile)

/** Generates the units of stack files in `repository`, then finds and plans every unit under `live`. */
async function planUnits(
  repository: string,
  { terragruntPath, env }: ComparisonEnvironment
): Promise<PlannedUnit[]> {
  const runTerragrunt = async (directory: string, ...args: string[]): Promise<string> =>
    (await runProgram(terragruntPath, args, { cwd: directory, env, timeout: COMMAND_TIMEOUT_MS })).stdout
  const liveDirectory = join(repository, 'live')
  await runTerragrunt(liveDirectory, 'stack', 'generate')
  // Terragrunt would also evaluate the catalog's templates in place, and crashes on some of them.
  const output = await runTerragrunt(liveDirectory, 'find', '--json', '--dependencies', '--reading')
  const toRepositoryPath = (path: string): string => relative(repository, resolve(liveDirectory, path))
  const units: PlannedUnit[] = []
  for (const { type, path, dependencies = [], reading = [] } of JSON.parse(output) as FoundComponent[]) {
    if (type !== 'unit') continue
    units.push({
      path: toRepositoryPath(path),
      dependencies: dependencies.map(toRepositoryPath),
      reading: reading.map(toRepositoryPath),
      planText: await runTerragrunt(join(liveDirectory, path), 'plan')
    })
  }
  return units
}

/** Writes `project` to `repository` and returns every comparison, whether or not its two sides are equal. */
export async function compareWithTerragrunt(
  project: TerragruntProject,
  repository: string,
  environment: ComparisonEnvironment
): Promise<Comparison[]> {
  const { library, env } = environment
  writeFiles(repository, project.files)
  await runProgram('git', ['init', '--quiet', '--template='], { cwd: repository, env })

  const warnings = new Set<string>()
  const listDirectories = async (options: Library.ListStacksOptions): Promise<string[]> => {
    const discover = project.hasStackBlocks ? [] : ['terragrunt' as const]
    const result = await library.listStacks({ workspace: repository, env, discover, ...options })
    for (const { message } of result.warnings) warnings.add(message)
    return result.stacks.map(({ path }) => path.absolute.slice(1))
  }
  // These queries run first, so that they see no unit that Terragrunt has generated.
  const actualStacks = await listDirectories({})
  const actualDependencies = new Map<string, string[]>()
  for (const directory of project.directories) {
    const options = { workingDirectory: directory, dependencyFilters: ['only-direct-dependencies' as const] }
    actualDependencies.set(directory, await listDirectories(options))
  }
  const actualSelections = new Map<string, string[]>()
  for (const file of project.markers.keys())
    actualSelections.set(file, await listDirectories({ changedFiles: [file] }))

  const units = await planUnits(repository, environment)
  const listOwners = (paths: readonly string[]): string[] =>
    project.directories.filter((directory) => paths.some((path) => `${path}/`.startsWith(`${directory}/`)))
  const comparisons: Comparison[] = [
    { kind: 'stacks', path: '.', expected: listOwners(units.map(({ path }) => path)), actual: actualStacks },
    { kind: 'warnings', path: '.', expected: [], actual: [...warnings] }
  ]
  for (const [path, actual] of actualDependencies) {
    const ownUnits = units.filter((unit) => listOwners([unit.path]).includes(path))
    const producers = listOwners(ownUnits.flatMap(({ dependencies }) => dependencies))
    comparisons.push({
      kind: 'dependencies',
      path,
      expected: producers.filter((owner) => owner !== path),
      actual
    })
  }
  for (const [path, marker] of project.markers) {
    const readers = units.filter(
      ({ planText, reading }) => planText.includes(marker) || reading.includes(path)
    )
    const expected = listOwners(readers.map((unit) => unit.path))
    comparisons.push({ kind: 'changed file', path, expected, actual: actualSelections.get(path) ?? [] })
  }
  return comparisons
}
