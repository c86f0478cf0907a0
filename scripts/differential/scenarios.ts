// The kinds of project that a seed generates, and the queries that are compared for each.
import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { SeededRandom } from '../random.js'
import { addBundles, writeInstances } from './bundles.js'
import { compareChanges } from './compare-changes.js'
import { compareGeneration } from './compare-generation.js'
import { compareOrder } from './compare-order.js'
import { compareList, compareMetadata, compareNestedGlobals } from './compare-selection.js'
import { addEdits, getDetectionMode } from './edits.js'
import { GenerationProject } from './generation-project.js'
import { createBlock } from './hcl-text.js'
import { INVALID_PROJECTS } from './invalid-projects.js'
import { addNestedGlobals } from './nested-globals.js'
import { type ProjectModel, listAncestors, listPaths } from './project-model.js'
import { type Query, UNFILTERED_QUERY } from './query.js'
import { writeRepository } from './repository.js'
import { createTerramateRules, sortTopologically } from './rules.js'
import type { SeedRun } from './seed-run.js'
import { addSharing } from './sharing.js'
import { TAGS, addHiddenStacks, addReferences, addStacks, createTagQuery, writeStack } from './stacks.js'
import { addModules, addTerragrunt } from './terraform.js'

/** Every seed that is a multiple of this has an invalid project. */
const SCENARIO_PERIOD = 7

const listFilters = (...prefixes: string[]): string[] =>
  prefixes.flatMap((prefix) => [`${prefix}-dependencies`, `${prefix}-dependents`])

function createRandomFilters(random: SeededRandom): string[] {
  const onlyFilters = random.nextBoolean(35)
    ? random.sampleItems(listFilters('only-all', 'only-direct'), 1, 1)
    : []
  const otherFilters = listFilters('include-all', 'include-direct', 'exclude-all')
  return [...onlyFilters, ...random.sampleItems(otherFilters, 1 - onlyFilters.length, 2)]
}

function createRandomQuery({ model, random }: SeedRun): Query {
  const criterion = random.pickItem(['directory', 'directory', 'tags', 'tags', 'no-tags', 'all'])
  const hasCriterion = (name: string): boolean => criterion === name || criterion === 'all'
  return {
    directory: hasCriterion('directory')
      ? random.pickItem(listAncestors(random.pickItem(model.existingStacks).path).slice(-2))
      : '/',
    tags: hasCriterion('tags')
      ? Array.from({ length: random.nextIntInRange(1, 2) }, () => createTagQuery(random))
      : [],
    noTags: hasCriterion('no-tags') ? random.sampleItems([...TAGS, 'bundled', 'app,db'], 1, 2) : [],
    filters: []
  }
}

function writeRootConfiguration(model: ProjectModel): void {
  const { changeDetectionBlocks } = model
  const changeDetection =
    changeDetectionBlocks.length > 0
      ? createBlock('change_detection', {}, changeDetectionBlocks.join(''))
      : ''
  const config = createBlock('config', { experiments: '["outputs-sharing", "tmgen"]' }, changeDetection)
  const backend = { type: 'terraform', filename: '"sharing.tf"', command: '["true"]' }
  model.appendText(
    '/',
    'terramate.tm.hcl',
    createBlock('terramate', {}, config) + createBlock('sharing_backend "default"', backend)
  )
}

function addPlainStacks({ model, random }: SeedRun): void {
  addStacks(model, random)
  for (const stack of model.stacks) writeStack(model, random, stack, stack)
  writeRootConfiguration(model)
}

async function runNestedGlobalsScenario(run: SeedRun): Promise<void> {
  addPlainStacks(run)
  const consumers = addNestedGlobals(run.model, run.random)
  await writeRepository(run)
  for (const { path } of consumers)
    await compareNestedGlobals(run, {
      ...UNFILTERED_QUERY,
      directory: path,
      filters: ['only-direct-dependencies']
    })
}

async function runGenerationScenario(run: SeedRun): Promise<void> {
  addPlainStacks(run)
  await compareGeneration(run, new GenerationProject(run.model, run.random))
}

/** The multiples of SCENARIO_PERIOD go through INVALID_PROJECTS in order. Other seeds pick one at random. */
async function runInvalidProjectScenario(run: SeedRun): Promise<void> {
  const { model, random, stats, seed } = run
  const project =
    INVALID_PROJECTS[(seed / SCENARIO_PERIOD) % INVALID_PROJECTS.length] ?? random.pickItem(INVALID_PROJECTS)
  addPlainStacks(run)
  const directory = posix.join(random.pickItem(listAncestors(random.pickItem(model.stacks).path)), 'invalid')
  for (const [name, content] of Object.entries(project.files))
    model.files.set(posix.resolve(directory, name), content)
  await writeRepository(run)
  const results = await run.runQuery({ ...UNFILTERED_QUERY, ...project.query })
  const difference = project.acceptanceReason ?? project.rejectionReason
  const isAsDocumented =
    isDeepStrictEqual(results.actual.paths, project.acceptanceReason && listPaths(model.stacks)) &&
    (results.expected.paths === undefined) === (project.rejectionReason === undefined)
  if (!isAsDocumented) run.recordFailure('invalid project', results, JSON.stringify(project))
  else if (difference) stats.recordKnownDifference('invalid project', difference)
  else stats.recordEqual('invalid project')
}

function addMixedProject({ model, random }: SeedRun): void {
  addStacks(model, random)
  addHiddenStacks(model, random)
  const instances = random.nextBoolean(25) ? addBundles(model, random) : []
  addReferences(model, random)
  if (random.nextBoolean(50)) addSharing(model, random)
  const localLists = writeInstances(model, random, instances)
  for (const stack of model.existingStacks) writeStack(model, random, stack, localLists.get(stack) ?? stack)
  if (random.nextBoolean(35)) return
  const modules = addModules(model, random)
  if (random.nextBoolean(35)) addTerragrunt(model, random, modules)
}

async function runSelectionScenario(run: SeedRun): Promise<void> {
  const { model, random } = run
  addMixedProject(run)
  // One mode can be disabled in the configuration, and another by a flag.
  const [configuredMode, flagMode] = random.sampleItems(
    ['untracked', 'uncommitted', ...Array<string>(8).fill('')],
    2,
    2
  )
  if (configuredMode)
    model.changeDetectionBlocks.push(
      createBlock('git', { [configuredMode]: random.pickItem(['false', '"off"']) })
    )
  writeRootConfiguration(model)
  const edits = addEdits(model, random)
  await writeRepository(run, edits, random.pickItem(['main', 'feature'] as const))

  const consumers = model.stacks.filter(({ dependencies }) => dependencies.length > 0)
  const createFilters = (percentage: number): string[] =>
    consumers.length > 0 && random.nextBoolean(percentage) ? createRandomFilters(random) : []
  if (random.nextBoolean(30)) await compareMetadata(run)
  else await compareList(run, 'list', random.nextBoolean(25) ? UNFILTERED_QUERY : createRandomQuery(run))
  await compareOrder(
    run,
    random.nextBoolean(45) ? UNFILTERED_QUERY : { ...createRandomQuery(run), filters: createFilters(20) }
  )
  if (consumers.length > 0) {
    const { path } = random.pickItem(consumers)
    const query = random.nextBoolean(50) ? { ...UNFILTERED_QUERY, directory: path } : createRandomQuery(run)
    await compareList(run, 'dependency filter', { ...query, filters: createFilters(100) })
  }
  // `terramate run` fails on a cycle, and it follows wants before dependency filters, so these queries have none.
  const terramateRules = createTerramateRules(model)
  const canCompareWants =
    model.stacks.some(({ wants, wanted_by }) => wants.length + wanted_by.length > 0) &&
    sortTopologically(terramateRules.stacks, terramateRules.listDeclaredEdges()) !== undefined
  if (canCompareWants && random.nextBoolean(60))
    await compareList(run, 'wants', { ...createRandomQuery(run), includeWanted: true })

  const changed = {
    base: random.pickItem([undefined, 'HEAD~1']),
    disabledModes: flagMode ? [`git-${flagMode}`] : []
  }
  const disabledModes = [`git-${configuredMode}`, `git-${flagMode}`]
  const detectedEdits = edits.filter((edit) => !disabledModes.includes(getDetectionMode(edit) ?? ''))
  const changedStacks = await compareChanges(run, { ...UNFILTERED_QUERY, changed }, detectedEdits)
  if (!changedStacks || changedStacks.actual.length === 0) return
  const createChangedQuery = (): Query => ({
    ...(random.nextBoolean(50) ? createRandomQuery(run) : UNFILTERED_QUERY),
    changed
  })
  if (canCompareWants)
    await compareList(run, 'changed wants', { ...createChangedQuery(), includeWanted: true }, changedStacks)
  if (random.nextBoolean(40)) return
  if (changedStacks.actual.length > 1 && random.nextBoolean(60))
    await compareOrder(run, { ...UNFILTERED_QUERY, filters: createFilters(30), changed }, changedStacks)
  else
    await compareList(
      run,
      'changed selection',
      { ...createChangedQuery(), filters: createFilters(80) },
      changedStacks
    )
}

export const SCENARIOS = {
  selection: runSelectionScenario,
  generation: runGenerationScenario,
  globals: runNestedGlobalsScenario,
  invalid: runInvalidProjectScenario
}

export type ScenarioName = keyof typeof SCENARIOS

/** Of 14 consecutive seeds, 2 have an invalid project, 1 has nested globals and 2 have generated code. */
export function getDefaultScenario(seed: number): ScenarioName {
  if (seed % SCENARIO_PERIOD === 0) return 'invalid'
  if (seed % SCENARIO_PERIOD === 3) return 'generation'
  return seed % (2 * SCENARIO_PERIOD) === 1 ? 'globals' : 'selection'
}
