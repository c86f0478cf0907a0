// Globals that override, extend, unset and refer to each other at random. The model does not know their values.
import type { SeededRandom } from '../random.js'
import { createGlobalsBlock, createInputBlock, toHcl } from './hcl-text.js'
import { type ProjectModel, type Stack, isWithin, listAncestors } from './project-model.js'
import { GLOBALS_FILE } from './sharing.js'

interface Definition {
  readonly directory: string
  /** The labels and the name, joined by `/`. */
  readonly key: string
  readonly kind: 'value' | 'unset' | 'empty block'
}

const NAMES = ['a', 'b', 'c']

const getRootName = ({ key }: Definition): string => key.charAt(0)

const extendsKey = (extension: Definition, { key }: Definition): boolean =>
  extension.key.startsWith(`${key}/`)

/**
 * Terramate postpones a definition that uses another global, and applies it even after a deeper directory has
 * replaced or unset it. We deliberately differ there, so such globals refer to no others.
 */
function dependsOnEvaluationOrder(definitions: readonly Definition[]): boolean {
  const isReplaced = (definition: Definition): boolean =>
    definitions.some(
      (candidate) =>
        (extendsKey(definition, candidate) ||
          (definition.key === candidate.key && definition.kind !== candidate.kind)) &&
        !isWithin(definition.directory, candidate.directory)
    )
  return definitions.some((definition) => definition.kind === 'unset' || isReplaced(definition))
}

/** Most values are valid: they refer only to alphabetically earlier globals, and labeled blocks can extend them. */
function createRandomValue(
  random: SeededRandom,
  definition: Definition,
  definitions: readonly Definition[]
): string {
  const relatedDefinitions = definitions.filter(
    (candidate) => getRootName(candidate) === getRootName(definition)
  )
  const referableNames = dependsOnEvaluationOrder(relatedDefinitions)
    ? []
    : NAMES.filter((name) => name < getRootName(definition) || random.nextBoolean(3))
  const [name, number] = [random.pickItem(NAMES), random.nextIntInRange(0, 99)]
  const reference = [
    'global',
    ...random.sampleItems(referableNames, 1, 1),
    ...random.sampleItems(NAMES, 0, 1)
  ].join('.')
  const leaf =
    referableNames.length > 0 && random.nextBoolean(70) ? `tm_try(${reference}, {})` : `{ n = ${number} }`
  const extensions = relatedDefinitions.filter((extension) => extendsKey(extension, definition))
  if (random.nextBoolean(extensions.length > 0 ? 3 : 30))
    return random.pickItem([`${number}`, 'terramate.stack.path.to_root'])
  // One directory may not set a key both in an object and in a labeled block.
  if (extensions.some(({ directory }) => directory === definition.directory)) return `{ n = ${leaf} }`
  return random.pickItem([
    leaf,
    leaf,
    `{ ${name} = ${leaf} }`,
    `{ ${name} = { ${random.pickItem(NAMES)} = ${leaf} } }`,
    '{}'
  ])
}

/** Adds the globals, and returns three stacks whose sharing input selects its producer by a hash of their globals. */
export function addNestedGlobals(model: ProjectModel, random: SeededRandom): Stack[] {
  const stacksByDepth = model.stacks.toSorted(
    (a, b) => listAncestors(b.path).length - listAncestors(a.path).length
  )
  const consumers = stacksByDepth.slice(0, 3)
  const directories = consumers.flatMap(({ path }) => listAncestors(path))
  const definitions: Definition[] = []
  for (let remaining = random.nextIntInRange(3, 9); remaining > 0; remaining--) {
    const directory = random.pickItem(directories)
    const key = [...random.sampleItems(NAMES, 0, 2), random.pickItem(NAMES)].join('/')
    const kind = random.nextBoolean(80)
      ? 'value'
      : random.pickItem(['unset', 'unset', 'empty block'] as const)
    if (!definitions.some((candidate) => candidate.directory === directory && candidate.key === key))
      definitions.push({ directory, key, kind })
  }
  for (const definition of definitions) {
    const { directory, key, kind } = definition
    const parts = key.split('/')
    const value = kind === 'value' ? createRandomValue(random, definition, definitions) : kind
    model.appendText(
      directory,
      GLOBALS_FILE,
      kind === 'empty block'
        ? createGlobalsBlock('', '', ...parts)
        : createGlobalsBlock(key.slice(-1), value, ...parts.slice(0, -1))
    )
  }

  const ids = model.stacks.flatMap(({ id }) => id ?? [])
  const values = NAMES.map((name) => `tm_try(global.${name}, "undefined")`).join(', ')
  const hash = `tm_parseint(tm_substr(tm_md5(tm_jsonencode([${values}])), 0, 6), 16)`
  for (const [index, { path, id }] of consumers.entries()) {
    // `terramate list`, unlike `generate`, still sees an unset global until it has evaluated another.
    model.appendText(path, GLOBALS_FILE, createGlobalsBlock(`last${index}`, '1', 'z', 'z', 'z'))
    const candidateIds = toHcl([...ids.filter((candidate) => candidate !== id), 'nobody'])
    model.appendText(
      path,
      'sharing.tm.hcl',
      createInputBlock('hashed', `tm_element(${candidateIds}, ${hash})`)
    )
  }
  return consumers
}
