// Sharing inputs whose `from_stack_id` is computed from globals and imports.
import type { SeededRandom } from '../random.js'
import { createBlock, createGlobalsBlock, createInputBlock, toHcl } from './hcl-text.js'
import { type ProjectModel, type Stack, getRelativeSource, listAncestors } from './project-model.js'
import { isAcyclic, isOrderingAncestor } from './rules.js'

interface InputContext {
  readonly model: ProjectModel
  readonly random: SeededRandom
  readonly consumer: Stack
  /** A unique name for globals and directories. */
  readonly key: string
  /** The id of the producer, as HCL. */
  readonly producerId: string
  /** The id of a random stack, as HCL. */
  readonly otherId: string
}

export const GLOBALS_FILE = 'globals.tm.hcl'

/** Appends `text` to the globals of `directory`, by default that of the consumer or of an ancestor. */
function addGlobals(
  context: InputContext,
  text: string,
  directory = context.random.pickItem(listAncestors(context.consumer.path))
): void {
  context.model.appendText(directory, GLOBALS_FILE, text)
}

/** Writes `rootText` at the root, and `overrideText` in a directory between the root and the consumer. */
function addOverride(context: InputContext, rootText: string, overrideText: string): void {
  const directories = listAncestors(context.consumer.path).slice(1)
  if (directories.length > 0) addGlobals(context, rootText, '/')
  addGlobals(context, overrideText, directories.length > 0 ? context.random.pickItem(directories) : '/')
}

/** Writes `files` to a directory without Terramate files, and imports `pattern` from it into the consumer. */
function addImport(
  { model, random, consumer, key }: InputContext,
  pattern: string,
  files: Record<string, string>
): void {
  for (const [name, text] of Object.entries(files)) model.appendText(`/imports/${key}`, name, text)
  const source = `/imports/${key}/${pattern}`
  const sourceText = random.nextBoolean(50) ? source : getRelativeSource(consumer.path, source)
  model.appendText(consumer.path, 'imports.tm', createBlock('import', { source: toHcl(sourceText) }))
}

/** Each form writes the globals that it needs, and returns an expression whose value is `producerId`. */
const EXPRESSION_FORMS: readonly ((context: InputContext) => string)[] = [
  ({ producerId }) => producerId,
  (context) => {
    addOverride(
      context,
      createGlobalsBlock(context.key, context.otherId),
      createGlobalsBlock(context.key, context.producerId)
    )
    return `global.${context.key}`
  },
  (context) => {
    const rootText = createGlobalsBlock(context.key, `{ inner = { id = ${context.otherId}, other = 1 } }`)
    addOverride(context, rootText, createGlobalsBlock('id', context.producerId, context.key, 'inner'))
    return `global.${context.key}["inner"].id`
  },
  (context) => {
    addOverride(
      context,
      createGlobalsBlock(context.key, context.otherId),
      createGlobalsBlock(context.key, 'unset')
    )
    return `tm_try(global.${context.key}, ${context.producerId})`
  },
  (context) => {
    addOverride(
      context,
      createGlobalsBlock('id', context.otherId, context.key),
      createGlobalsBlock(context.key, '{ other = 1 }')
    )
    return `tm_try(global.${context.key}.id, ${context.producerId})`
  },
  (context) => {
    addGlobals(context, createGlobalsBlock(context.key, `"\${global.${context.key}_late}"`), '/')
    addOverride(
      context,
      createGlobalsBlock(`${context.key}_late`, context.otherId),
      createGlobalsBlock(`${context.key}_late`, context.producerId)
    )
    return `global.${context.key}`
  },
  (context) => {
    const items = toHcl([`x:${JSON.parse(context.otherId)}`, 'y:none', `x:${JSON.parse(context.producerId)}`])
    const value = 'tm_concat(tm_try(item.old, []), [tm_split(":", item.new)[1]])'
    const map = { for_each: items, iterator: 'item', key: 'tm_split(":", item.new)[0]', value }
    addGlobals(context, createBlock('globals', {}, createBlock(`map "${context.key}"`, map)))
    return `global.${context.key}.x[1]`
  },
  (context) => {
    addGlobals(
      context,
      createGlobalsBlock(
        context.key,
        `{ ${toHcl(context.consumer.id ?? 'none')} = ${context.producerId}, other = ${context.otherId} }`
      )
    )
    return `tm_lookup(global.${context.key}, tm_try(terramate.stack.id, "none"), ${context.otherId})`
  },
  (context) => {
    const files = {
      'a/g.hcl': createGlobalsBlock(context.key, context.otherId),
      'b/g.hcl': createGlobalsBlock(context.key, context.producerId)
    }
    addImport(context, context.random.pickItem(['*/g.hcl', '[a-b]/*.hcl', '**/?.hcl', '[^c]/g*']), files)
    return `global.${context.key}`
  },
  (context) => {
    addImport(context, '*.hcl', {
      '.g.hcl':
        createGlobalsBlock(context.key, context.otherId) +
        createGlobalsBlock(`${context.key}_id`, context.producerId)
    })
    addGlobals(context, createGlobalsBlock(context.key, `global.${context.key}_id`), context.consumer.path)
    return `global.${context.key}`
  },
  (context) => {
    const outer = createBlock('import', { source: '"inner/*"' })
    addImport(context, 'outer.hcl', {
      'outer.hcl': outer,
      'inner/g.hcl': createGlobalsBlock('id', context.producerId, context.key)
    })
    return `global.${context.key}.id`
  }
]

export function addSharing(model: ProjectModel, random: SeededRandom): void {
  const producers = model.existingStacks.filter(({ id }) => id !== undefined)
  const allowsCycles = random.nextBoolean(20)
  const declaredPercentage = random.pickItem([0, 100])
  const count = producers.length > 0 ? random.nextIntInRange(1, model.stacks.length) : 0
  for (let index = 0; index < count; index++) {
    const consumer = random.pickItem(model.existingStacks)
    const dependents = producers.filter(({ dependencies }) =>
      dependencies.some(({ producer }) => producer === consumer)
    )
    const descendants = producers.filter((stack) => isOrderingAncestor(consumer, stack))
    const overridesNesting = descendants.length > 0 && random.nextBoolean(30)
    const candidates = allowsCycles && dependents.length > 0 ? dependents : producers
    const producer = random.pickItem(overridesNesting ? descendants : candidates)
    if (consumer === producer && !allowsCycles) continue
    // Ids are case-sensitive, so the id in upper case matches no stack.
    const isUnknown = random.nextBoolean(5)
    if (!isUnknown) consumer.dependencies.push({ producer, kind: 'data' })
    if (!isUnknown && !allowsCycles && !overridesNesting && !isAcyclic(model)) {
      consumer.dependencies.pop()
      continue
    }
    if (!isUnknown && random.nextBoolean(declaredPercentage) && !consumer.after.includes(producer.path)) {
      consumer.after.push(producer.path)
      if (!isAcyclic(model)) consumer.after.pop()
    }
    const producerId = toHcl(isUnknown ? producer.id?.toUpperCase() : producer.id)
    const context = {
      model,
      random,
      consumer,
      key: `g${index}`,
      producerId,
      otherId: toHcl(random.pickItem(producers).id)
    }
    const input = createInputBlock(`in${index}`, random.pickItem(EXPRESSION_FORMS)(context))
    if (random.nextBoolean(85)) model.appendText(consumer.path, 'sharing.tm.hcl', input)
    else addImport(context, 'input.txt', { 'input.txt': input })
  }
}
