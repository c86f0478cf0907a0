// Random stack directories, tags and references, and their `stack` blocks.
import { posix } from 'node:path'
import type { SeededRandom } from '../random.js'
import { createBlock, toHcl } from './hcl-text.js'
import {
  LIST_ATTRIBUTES,
  type ProjectModel,
  RELATIONS,
  type Stack,
  type StackLists,
  listAncestors
} from './project-model.js'
import { isAcyclic } from './rules.js'

/** These names are prefixes of each other, sort before and after `/`, or differ only in letter case. */
const PLAIN_NAMES = ['a', 'a-b', 'a.b', 'a0', 'ab', 'B', 'App', 'app', 'app_1', 'z', '0', 'node_modules']
/** These names have a space, differ in Unicode normalization, or sort differently in UTF-8 and UTF-16. */
const SPECIAL_NAMES = ['caf\u00e9', 'e\u0301cole', '\u00dcber', 'two words', '\uff5a', '\u{1f600}']

export const TAGS = ['app', 'app-1', 'db', 'prod', 'eu.west', 'team/a', 't_1']
export const SHARED_FILES = ['/shared/one.cfg', '/shared/one.cfg.bak', '/shared/deep/two.json', '/.versions']

export const createTagQuery = (random: SeededRandom): string =>
  Array.from({ length: random.nextIntInRange(1, 2) }, () =>
    random.sampleItems(TAGS, 1, random.nextIntInRange(1, 2)).join(':')
  ).join(',')

export function addStacks(model: ProjectModel, random: SeededRandom): void {
  const names = random.nextBoolean(40) ? [...PLAIN_NAMES, ...SPECIAL_NAMES] : PLAIN_NAMES
  const paths = new Set(random.nextBoolean(25) ? ['/'] : [])
  const directories = ['/', '/']
  for (const count = random.nextIntInRange(3, 12); paths.size < count;) {
    const path = posix.join(random.pickItem(directories), random.pickItem(names))
    if (listAncestors(path).length < 5) directories.push(path, '/')
    if (random.nextBoolean(80)) paths.add(path)
  }
  for (const path of paths) {
    const id = `${random.pickItem(['id-', 'ID_', ''])}${model.stacks.length}x`
    model.addStack(path, random.nextBoolean(85) ? id : undefined, random.sampleItems(TAGS, 0, 3))
  }
  for (const path of SHARED_FILES) model.files.set(path, '{}\n')
}

/** Adds `stack` blocks in files and directories that Terramate does not load. */
export function addHiddenStacks(model: ProjectModel, random: SeededRandom): void {
  const stack = createBlock('stack', { tags: toHcl(TAGS) })
  const fileSets: Record<string, string>[] = [
    { '.hidden/stack.tm.hcl': stack, '.hidden/below/stack.tm': stack },
    { 'skipped/.tmskip': '', 'skipped/stack.tm.hcl': stack, 'skipped/below/broken.tm': 'stack {' },
    { 'plain/.stack.tm.hcl': stack, 'plain/stack.TM': stack, 'plain/stack.hcl': stack, 'plain/empty.tm': '' },
    { 'directory.tm/notes.txt': stack }
  ]
  for (const files of random.sampleItems(fileSets, 0, 2)) {
    const directory = random.pickItem(listAncestors(random.pickItem(model.existingStacks).path))
    for (const [name, text] of Object.entries(files)) model.appendText(directory, name, text)
  }
}

function formatPath(random: SeededRandom, owner: Stack, path: string): string {
  const relativePath = posix.relative(owner.path, path) || '.'
  return random.pickItem([path, path, relativePath, relativePath, `./${relativePath}`])
}

function createReference(model: ProjectModel, random: SeededRandom, owner: Stack): string {
  if (random.nextBoolean(30)) return `tag:${createTagQuery(random)}`
  if (random.nextBoolean(1))
    return listAncestors(owner.path)
      .map(() => '..')
      .join('/')
  if (random.nextBoolean(8))
    return random.pickItem(['/missing', '/shared', '/shared/one.cfg', '/a*', 'skipped', '.hidden'])
  const { path } = random.pickItem(model.stacks)
  return (
    formatPath(random, owner, random.nextBoolean(20) ? posix.dirname(path) : path) +
    (random.nextBoolean(10) ? '/' : '')
  )
}

/** Few projects keep a reference that closes a cycle, so that most have an order to compare. */
export function addReferences(model: ProjectModel, random: SeededRandom): void {
  const allowsCycles = random.nextBoolean(10)
  for (let remaining = random.nextIntInRange(0, 2 * model.stacks.length); remaining > 0; remaining--) {
    const stack = random.pickItem(model.stacks)
    const list = stack[random.pickItem([...RELATIONS, 'after', 'before'] as const)]
    const entry = createReference(model, random, stack)
    if (list.includes(entry)) continue
    list.push(entry)
    if (!isAcyclic(model) && !(allowsCycles && random.nextBoolean(30))) list.pop()
  }
  for (const stack of random.sampleItems(model.stacks, 0, 3)) {
    for (const path of random.sampleItems([...SHARED_FILES, '/shared/absent.cfg'], 1, 2)) {
      stack.watch.push(formatPath(random, stack, path))
      stack.inputs.push({ path, type: 'watch' })
    }
  }
}

function createListExpression(random: SeededRandom, items: readonly string[]): string | undefined {
  if (items.length === 0) return random.nextBoolean(90) ? undefined : random.pickItem(['[]', 'null'])
  if (random.nextBoolean(70)) return toHcl(items)
  return random.pickItem([
    `tm_concat(${toHcl(items.slice(0, 1))}, ${toHcl(items.slice(1))})`,
    `tm_split("|", ${toHcl(items.join('|'))})`,
    `[for item in ${toHcl([...items, ''])} : "\${item}" if item != ""]`,
    `tm_flatten([[], ${toHcl(items)}])`,
    `[\n${items.map((item) => `    ${toHcl(item)}, # }\n`).join('')}  ]`
  ])
}

/** `localLists` has the list entries of `stack` that do not come from a bundle. */
export function writeStack(
  model: ProjectModel,
  random: SeededRandom,
  stack: Stack,
  localLists: StackLists
): void {
  const text = createBlock('stack', {
    id: toHcl(stack.id),
    name: random.pickItem([undefined, undefined, '""', '"Own name"', 'tm_upper("n-${1 + 1}")']),
    description: random.pickItem([
      undefined,
      '"Say \\"$${this}\\""',
      '<<-TEXT\n    Two\n      lines\n  TEXT'
    ]),
    ...Object.fromEntries(
      LIST_ATTRIBUTES.map((name) => [name, createListExpression(random, localLists[name])])
    )
  })
  // Terramate keeps the CR in a heredoc, and we do not.
  const hasBomAndCrlf = !text.includes('<<') && random.nextBoolean(10)
  const name = random.pickItem(['stack.tm.hcl', 'stack.tm.hcl', 'stack.tm', 'Main.tm'])
  model.appendText(stack.path, name, hasBomAndCrlf ? `\ufeff${text.replaceAll('\n', '\r\n')}` : text)
}
