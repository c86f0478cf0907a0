// Nested local modules, files that Terraform code reads, and Terragrunt units.
import { posix } from 'node:path'
import type { SeededRandom } from '../random.js'
import { createBlock, toHcl } from './hcl-text.js'
import {
  type Dependency,
  type ProjectModel,
  type Stack,
  type StackInput,
  getRelativeSource
} from './project-model.js'
import { isAcyclic } from './rules.js'
import { SHARED_FILES } from './stacks.js'

/** Maps the directory of a module to the inputs that a call adds, with one element for each call chain. */
export type ModuleInputs = ReadonlyMap<string, readonly StackInput[]>

const MODULE_DIRECTORIES = [
  '/modules/leaf',
  '/modules/net-2',
  '/modules/group/db',
  '/modules/net',
  '/modules/app'
]
const REMOTE_SOURCE = 'git::https://example.invalid/modules.git//net'

const withLimitation = (
  inputs: readonly StackInput[],
  terramateLimitation: string | undefined
): StackInput[] =>
  inputs.map((input) => ({ ...input, terramateLimitation: input.terramateLimitation ?? terramateLimitation }))

/** Writes Terraform code to `directory`, and returns its inputs. */
function writeCode(
  model: ProjectModel,
  random: SeededRandom,
  directory: string,
  modules: ModuleInputs
): StackInput[] {
  const ignoredCalls = `# module "old" { source = "../gone" }\n${createBlock('module "far"', { source: toHcl(REMOTE_SOURCE) })}`
  model.appendText(directory, 'main.tf', ignoredCalls)
  const inputs = random.sampleItems([...modules], 0, 2).flatMap(([module, moduleInputs], index) => {
    const source = getRelativeSource(directory, module) + (random.nextBoolean(10) ? '/' : '')
    const name = random.nextBoolean(10)
      ? `call${index}.tf.json`
      : random.pickItem(['main.tf', 'calls.tf', 'more.tofu'])
    const isJson = name.endsWith('.json')
    const call = isJson
      ? toHcl({ module: { [`m${index}`]: { source } } })
      : createBlock(`module "m${index}"`, { count: '1', source: toHcl(source) })
    model.appendText(directory, name, call)
    return withLimitation(moduleInputs, isJson ? 'a module call in JSON' : undefined)
  })
  if (random.nextBoolean(8)) {
    const path = random.pickItem(SHARED_FILES)
    const text = `templatefile("\${path.module}/${posix.relative(directory, path)}", {})`
    model.appendText(directory, 'main.tf', createBlock('locals', { text }))
    inputs.push({ path, type: 'read', terramateLimitation: 'a file that Terraform code reads' })
  }
  return inputs
}

export function addModules(model: ProjectModel, random: SeededRandom): ModuleInputs {
  const modules = new Map<string, readonly StackInput[]>()
  for (const path of MODULE_DIRECTORIES)
    modules.set(path, [{ path, type: 'module' }, ...writeCode(model, random, path, modules)])
  if (random.nextBoolean(15)) model.files.set('/modules/.tmskip', '')
  for (const stack of random.sampleItems(model.existingStacks, 1, 6)) {
    stack.inputs.push(...writeCode(model, random, stack.path, modules))
    if (!random.nextBoolean(8)) continue
    const path = random.pickItem(SHARED_FILES)
    model.files.set(posix.join(stack.path, 'linked.cfg'), { link: posix.relative(stack.path, path) })
    stack.inputs.push({ path, type: 'files', terramateLimitation: "a symlink's target" })
  }
  return modules
}

const UNIT_FILE = 'terragrunt.hcl'

/** Writes a unit without dependencies. Returns its inputs, and whether it has a source. */
function writeUnit(
  model: ProjectModel,
  random: SeededRandom,
  path: string,
  modules: ModuleInputs
): [StackInput[], boolean] {
  const inputs: StackInput[] = []
  const addText = (percentage: number, text: string, ...addedInputs: Omit<StackInput, 'type'>[]): void => {
    if (!random.nextBoolean(percentage)) return
    model.appendText(path, UNIT_FILE, text)
    inputs.push(...addedInputs.map((input) => ({ ...input, type: 'terragrunt' })))
  }
  const [module, moduleInputs] = random.pickItem([...modules])
  const localSource = getRelativeSource(path, module)
  const source = random.pickItem([
    localSource,
    localSource.replace('/modules/', '/modules//'),
    `\${get_repo_root()}${module}`,
    REMOTE_SOURCE
  ])
  const hasSource = random.nextBoolean(85)
  model.appendText(path, UNIT_FILE, '')
  // Terragrunt does not treat a directory without a source and without Terraform code as a unit.
  if (!hasSource) model.appendText(path, 'main.tf', '')
  if (hasSource)
    addText(
      100,
      createBlock('terraform', { source: `"${source}"` }),
      ...(source === REMOTE_SOURCE ? [] : moduleInputs)
    )
  addText(70, createBlock('include "root"', { path: 'find_in_parent_folders("root.hcl")' }), {
    path: '/root.hcl'
  })
  const file = random.pickItem(SHARED_FILES)
  const read = `file(${toHcl(posix.relative(path, file))})`
  if (random.nextBoolean(70)) {
    const env = 'read_terragrunt_config(find_in_parent_folders("env.hcl"))'
    addText(60, createBlock('locals', { env, text: read }), { path: '/env.hcl' }, { path: file })
  } else
    addText(60, `inputs = { text = ${read} }\n`, {
      path: file,
      terramateLimitation: "a read in Terragrunt's inputs"
    })
  return [withLimitation(inputs, hasSource ? undefined : 'a Terragrunt unit without a source'), hasSource]
}

function writeDependency(model: ProjectModel, from: string, to: string, name: string): void {
  const attributes = { config_path: toHcl(getRelativeSource(from, to)), mock_outputs: '{ value = 1 }' }
  model.appendText(from, UNIT_FILE, createBlock(`dependency "${name}"`, attributes))
}

/** Adds a dependency of a random style from `consumer` to `producer`. Few projects keep one that closes a cycle. */
function addDependency(
  model: ProjectModel,
  random: SeededRandom,
  {
    consumer,
    producer,
    hasSource,
    index
  }: { consumer: Stack; producer: Stack; hasSource: boolean; index: number }
): void {
  const style = random.pickItem(['direct', 'direct', 'direct', 'indirect', index === 0 ? 'order' : 'direct'])
  const intermediateUnit = `/units/u${model.stacks.indexOf(consumer)}-${index}`
  const dataKind = style === 'direct' && hasSource ? 'data' : 'hidden data'
  const edges: [Stack, Dependency][] = [
    [consumer, { producer, kind: style === 'order' ? 'order' : dataKind }]
  ]
  // A unit that is not a stack belongs to the stack that contains it.
  const owner = style === 'indirect' && model.findOwner(intermediateUnit)
  if (owner)
    edges.push(
      [owner, { producer, kind: 'hidden data' }],
      [consumer, { producer: owner, kind: 'hidden data' }]
    )
  for (const [stack, dependency] of edges) stack.dependencies.push(dependency)

  if (!isAcyclic(model) && random.nextBoolean(90)) {
    for (const [stack] of edges) stack.dependencies.pop()
  } else if (style === 'direct') {
    writeDependency(model, consumer.path, producer.path, `d${index}`)
  } else if (style === 'order') {
    const paths = toHcl([getRelativeSource(consumer.path, producer.path)])
    model.appendText(consumer.path, UNIT_FILE, createBlock('dependencies', { paths }))
  } else {
    model.appendText(intermediateUnit, UNIT_FILE, createBlock('terraform', { source: toHcl(REMOTE_SOURCE) }))
    writeDependency(model, intermediateUnit, producer.path, 'next')
    writeDependency(model, consumer.path, intermediateUnit, `d${index}`)
  }
}

export function addTerragrunt(model: ProjectModel, random: SeededRandom, modules: ModuleInputs): void {
  model.appendText('/', 'root.hcl', createBlock('locals', { region: '"eu"' }))
  model.appendText('/', 'env.hcl', createBlock('locals', { name: '"prod"' }))
  const enabled = random.pickItem(['auto', 'auto', 'auto', 'auto', 'force', 'off'])
  if (enabled !== 'auto')
    model.changeDetectionBlocks.push(createBlock('terragrunt', { enabled: toHcl(enabled) }))

  const earlierUnits: Stack[] = []
  const candidates = model.existingStacks.filter(({ path }) => path !== '/' && path === path.normalize())
  for (const stack of random.sampleItems(candidates, 2, 5)) {
    const [inputs, hasSource] = writeUnit(model, random, stack.path, modules)
    if (enabled !== 'off') stack.inputs.push(...inputs)
    for (const [index, producer] of random.sampleItems(earlierUnits, 0, 2).entries())
      addDependency(model, random, { consumer: stack, producer, hasSource, index })
    earlierUnits.push(stack)
  }
}
