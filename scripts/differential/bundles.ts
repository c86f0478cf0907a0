// Instances of one bundle, in HCL and YAML. Some of their stacks are not generated yet.
import type { SeededRandom } from '../random.js'
import { createBlock, toHcl } from './hcl-text.js'
import { LIST_ATTRIBUTES, type ProjectModel, type Stack, type StackLists } from './project-model.js'
import { TAGS } from './stacks.js'

const DEFINITION_DIRECTORY = '/catalog/service'
const ENVIRONMENTS = ['dev', 'prod']
/** Maps the label of a stack to the suffix of its path. The stack `extra` has a condition. */
const PATH_SUFFIXES = new Map([
  ['main', ''],
  ['child', '/child'],
  ['extra', '-extra']
])

interface Deployment {
  readonly environment: string | undefined
  readonly hasExtra: boolean
  readonly stacks: ReadonlyMap<string, Stack>
}

export interface Instance {
  readonly name: string
  readonly file: string
  readonly deployments: readonly Deployment[]
}

/** Returns the tags that the definition sets, whatever the inputs are. */
const listFixedTags = (environment: string | undefined): string[] => ['bundled', environment ?? 'global']

function writeDefinition(model: ProjectModel, hasEnvironments: boolean): void {
  const environment = hasEnvironments ? 'bundle.environment.id' : 'tm_try(bundle.environment.id, "global")'
  const attributes = LIST_ATTRIBUTES.map((name) =>
    createBlock(`attribute "${name}"`, { type: 'list(string)', default: '[]' })
  )
  const stackParts = [...PATH_SUFFIXES].map(([label, suffix]) => {
    const formatInput = (name: string): string => `bundle.input.${label}.value.${name}`
    const metadata = createBlock('metadata', {
      path: `"\${bundle.let.directory}${suffix}"`,
      name: label === 'child' ? undefined : `"\${tm_slug(bundle.input.name.value)}-${label}"`,
      description: `"In \${${environment}}"`,
      ...Object.fromEntries(LIST_ATTRIBUTES.map((name) => [name, formatInput(name)])),
      tags: `tm_distinct(tm_concat(["bundled", ${environment}], ${formatInput('tags')}))`
    })
    const condition = label === 'extra' ? 'bundle.input.has_extra.value' : undefined
    return (
      createBlock(`define bundle input "${label}"`, { default: '{}' }, attributes.join('')) +
      createBlock(`define bundle stack "${label}"`, { condition }, metadata)
    )
  })
  const parts = [
    createBlock('define bundle metadata', { class: '"service"', name: '"service"', version: '"1.0.0"' }),
    hasEnvironments
      ? createBlock('define bundle', {}, createBlock('environments', { required: 'true' }))
      : '',
    createBlock('define bundle input "name"', { type: 'string' }),
    createBlock('define bundle input "has_extra"', { type: 'bool', default: 'false' }),
    createBlock('define bundle lets', { directory: `"\${${environment}}/\${bundle.input.name.value}"` }),
    ...stackParts
  ]
  model.appendText(DEFINITION_DIRECTORY, 'bundle.tm.hcl', parts.join(''))
  for (const id of hasEnvironments ? ENVIRONMENTS : [])
    model.appendText(
      '/',
      'environments.tm',
      createBlock('environment', { id: toHcl(id), name: toHcl(id.toUpperCase()) })
    )
}

/** Adds the stacks. `writeInstances` writes the instance files after the stacks have their references. */
export function addBundles(model: ProjectModel, random: SeededRandom): Instance[] {
  const hasEnvironments = random.nextBoolean(60)
  const existingPercentage = random.pickItem([100, 100, 60])
  writeDefinition(model, hasEnvironments)
  return random.sampleItems(['shop', 'shop-2', 'api'], 1, 2).map((name) => {
    const file = `/live/${name}${random.pickItem(['.tm.hcl', '.tm.yml'])}`
    const deployments = (hasEnvironments ? random.sampleItems(ENVIRONMENTS, 1, 2) : [undefined]).map(
      (environment) => {
        const hasExtra = random.nextBoolean(50)
        const stacks = new Map<string, Stack>()
        for (const [label, suffix] of PATH_SUFFIXES) {
          // A stack that remains on disk after its condition became false still gets the bundle's metadata.
          const isSkipped = label === 'extra' && !hasExtra
          if (isSkipped && random.nextBoolean(70)) continue
          const existsOnDisk = isSkipped || random.nextBoolean(existingPercentage)
          const path = `/live/${environment ?? 'global'}/${name}${suffix}`
          const tags = [...new Set([...listFixedTags(environment), ...random.sampleItems(TAGS, 0, 2)])]
          const stack = model.addStack(
            path,
            existsOnDisk ? `b${model.stacks.length}x` : undefined,
            tags,
            existsOnDisk
          )
          if (!existsOnDisk)
            stack.inputs.push(
              ...[file, DEFINITION_DIRECTORY].map((inputPath) => ({ path: inputPath, type: 'bundle' }))
            )
          stacks.set(label, stack)
        }
        return { environment, hasExtra, stacks }
      }
    )
    return { name, file, deployments }
  })
}

const createLists = (getEntries: (name: keyof StackLists) => string[]): StackLists =>
  Object.fromEntries(LIST_ATTRIBUTES.map((name) => [name, getEntries(name)])) as StackLists

/** Puts each list entry of a deployment into the returned inputs, into `localLists` for the `stack` block, or into both. */
function createBundleInputs(
  random: SeededRandom,
  { environment, hasExtra, stacks }: Deployment,
  localLists: Map<Stack, StackLists>
): object {
  const stackParts = [...stacks].map(([label, stack]): [string, object] => {
    const variableLists = createLists((name) =>
      stack[name].filter((entry) => name !== 'tags' || !listFixedTags(environment).includes(entry))
    )
    const inputLists = createLists((name) =>
      variableLists[name].filter(() => !stack.existsOnDisk || random.nextBoolean(70))
    )
    localLists.set(
      stack,
      createLists((name) =>
        variableLists[name].filter((entry) => !inputLists[name].includes(entry) || random.nextBoolean(20))
      )
    )
    return [label, Object.fromEntries(Object.entries(inputLists).filter(([, entries]) => entries.length > 0))]
  })
  return { has_extra: hasExtra, ...Object.fromEntries(stackParts) }
}

/** Writes the instance files, and returns the list entries that belong in each `stack` block. */
export function writeInstances(
  model: ProjectModel,
  random: SeededRandom,
  instances: readonly Instance[]
): Map<Stack, StackLists> {
  const localLists = new Map<Stack, StackLists>()
  for (const { name, file, deployments } of instances) {
    const overrides = new Map(
      deployments.map((deployment) => [
        deployment.environment,
        createBundleInputs(random, deployment, localLists)
      ])
    )
    // An environment replaces a whole input, so no part of this `main` may remain.
    const inputs = {
      name,
      has_extra: true,
      main: { tags: ['db'], after: ['/'] },
      ...overrides.get(undefined)
    }
    overrides.delete(undefined)
    if (file.endsWith('.yml')) {
      const environments = [...overrides].map(([id, values]) => `  ${id}:\n    inputs: ${toHcl(values)}\n`)
      const header = `apiVersion: terramate.io/cli/v1\nkind: BundleInstance\nmetadata:\n  name: ${name}\n`
      const spec = `spec:\n  source: ${DEFINITION_DIRECTORY}\n  inputs: ${toHcl(inputs)}\n`
      model.files.set(
        file,
        header + spec + (overrides.size > 0 ? `environments:\n${environments.join('')}` : '')
      )
    } else {
      const environments = [...overrides].map(([id, values]) => {
        const attributes = Object.fromEntries(
          Object.entries(values).map(([key, value]) => [key, toHcl(value)])
        )
        return createBlock(`environment "${id}"`, {}, createBlock('inputs', attributes))
      })
      const attributes = { source: toHcl(DEFINITION_DIRECTORY), inputs: toHcl(inputs) }
      model.files.set(file, createBlock(`bundle "${name}"`, attributes, environments.join('')))
    }
  }
  return localLists
}
