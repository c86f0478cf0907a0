// One case of the code generation fuzzer, shared by the long run and the quick test.
import { deepStrictEqual } from 'node:assert'
import { Problem } from '../../src/common/errors.js'
import { LimitExceededError } from '../../src/common/limits.js'
import { type EntryKind, FileTree } from '../../src/fs/file-tree.js'
import { loadCodeGenerator } from '../../src/generate/index.js'
import type { ConfigValues } from '../../src/generate/model.js'
import { type Body, listNestedAttributes } from '../../src/hcl/syntax/ast.js'
import { parseExpression } from '../../src/hcl/syntax/parse.js'
import { formatExpression } from '../../src/hcl/values/format.js'
import { openProject } from '../../src/project/load.js'
import type { Project } from '../../src/project/model.js'
import { RandomHcl } from '../random-hcl.js'

const STACK_NAMES = ['a', 'b', 'c', 'd']
/** The last stack overrides globals, so that a wrongly reused result shows. */
const OVERRIDES = 'globals {\n  text = "other"\n  list = [3]\n}\n'
const GLOBALS = `globals {
  text = "a"
  number = 2
  flag = true
  list = ["b", "a"]
  map = { a = 1, b = 2 }
  own = terramate.stack.name
}
`

const LITERAL = /"[^"\\$%]*"(?! *=)|(?<![.\w])\d+\b(?![.e])|\btrue\b/g
const REFERENCES = [
  ...['text', 'number', 'flag', 'list', 'map', 'own', 'absent'].map((name) => `global.${name}`),
  ...[
    'let.value',
    'var.x',
    'local.y[0]',
    'item.value',
    'env.X',
    'terramate.stack.name',
    'tm_fileexists("extra.tm")'
  ]
]

/** Each `@` is replaced by a random expression. */
const PARTIAL_FORMS = [
  'f(@, @)',
  '[@, var.x]',
  '{ z = @, "a" = var.x, (@) = @ }',
  '(@)',
  '"${@}"',
  '"a${@}${var.x}"',
  '"%{ if var.x }${@}%{ endif }"',
  'var.x ? @ : @',
  'global.flag ? @ : @',
  'var.x[@].y',
  'global.map[@]',
  'var.x[*].y[@]',
  '[for v in global.list : [v, @]]',
  '{ for k, v in var.x : k => @... if @ }',
  'tm_ternary(global.flag, @, @)',
  'tm_try(@, @)',
  'tm_concat([@], [tm_hcl_expression("a.b + 1")])',
  '1 + -@'
]

function createPartialExpression(random: RandomHcl, depth: number): string {
  if (depth > 0 && random.nextBoolean(60)) {
    return random.pickItem(PARTIAL_FORMS).replaceAll('@', () => createPartialExpression(random, depth - 1))
  }
  if (random.nextBoolean(40)) return random.pickItem(REFERENCES)
  return random
    .createExpression('A', random.nextInt(3))
    .replace(LITERAL, (literal) => (random.nextBoolean(15) ? random.pickItem(REFERENCES) : literal))
}

function createContent(random: RandomHcl, depth: number): string {
  const createExpression = (): string => createPartialExpression(random, 3)
  const lines = Array.from(
    { length: random.nextIntInRange(1, 2) },
    (_, index) => `a${index} = ${createExpression()}\n`
  )
  if (depth > 0 && random.nextBoolean(30))
    lines.push(`nested "label" {\n${createContent(random, depth - 1)}}\n`)
  if (depth > 0 && random.nextBoolean(30)) {
    const forEach = random.pickItem([
      'global.list',
      'global.map',
      'tm_toset(global.list)',
      createExpression()
    ])
    const attributes = random.pickItem([
      '{}',
      'global.map',
      `{ b = ${createExpression()} }`,
      createExpression()
    ])
    lines.push(
      `tm_dynamic "item" {\nfor_each = ${forEach}\nattributes = ${attributes}\ncontent {\n${createContent(random, depth - 1)}}\n}\n`
    )
  }
  return lines.join('')
}

/** Creates the text of a Terramate file with globals, a `generate_hcl` block and a script. */
export function createGenerationCase(seed: number, allowsCorruption = true): string {
  const random = new RandomHcl(seed)
  const lets = `lets {\nvalue = ${random.nextBoolean(80) ? 'global.list' : createPartialExpression(random, 1)}\n}\n`
  const block = `generate_hcl "main.tf" {\n${lets}content {\n${createContent(random, 2)}}\n}\n`
  const script = `script "run" {\n${lets}job {\ncommand = ["a", ${createPartialExpression(random, 1)}]\n}\n}\n`
  if (!allowsCorruption) return GLOBALS + block
  const code = random.nextBoolean(25) ? block + script : block
  return GLOBALS + (random.nextBoolean(25) ? random.mutateText(code) : code)
}

function loadProject(text: string): Promise<Project> {
  const lastStack = `/${STACK_NAMES.at(-1)}`
  const listEntries = (directory: string): [string, EntryKind][] => {
    if (directory === '/')
      return [['fuzz.tm', 'file'], ...STACK_NAMES.map((name): [string, EntryKind] => [name, 'directory'])]
    return (directory === lastStack ? ['stack.tm', 'extra.tm'] : ['stack.tm']).map((name) => [name, 'file'])
  }
  const contents: Record<string, string> = { '/fuzz.tm': text, [`${lastStack}/extra.tm`]: OVERRIDES }
  const tree = new FileTree(
    {
      list: (directory) => new Map(listEntries(directory)),
      read: (file) => Buffer.from(contents[file] ?? 'stack {}\n'),
      readLink: () => ''
    },
    '/project'
  )
  const ignoreMessage = (): void => undefined
  return openProject(
    { tree, repository: undefined },
    { env: {}, warn: ignoreMessage, info: ignoreMessage, mask: ignoreMessage }
  ).load()
}

/** Throws unless the canonical text of each attribute in `body` is valid HCL. */
function checkSyntax(body: Body): void {
  for (const { expression } of listNestedAttributes(body)) {
    const text = formatExpression(expression)
    try {
      parseExpression({ path: 'generated code', text })
    } catch (error) {
      if (!(error instanceof LimitExceededError))
        throw new Error(`Invalid canonical text: ${text}`, { cause: error })
    }
  }
}

const listDigests = (values: ConfigValues | undefined): string[] =>
  Array.from(values?.values() ?? [], ({ digest }) => digest)

async function checkProject(project: Project, text: string): Promise<'generated' | 'failed'> {
  const generator = await loadCodeGenerator(project)
  const values = await generator.computeConfigValues(project.stacks)
  for (const stack of project.stacks) {
    generator.getConfigSources(stack)
    generator.listCommandInputs(stack)
    for (const { body, error } of generator.listUncommittedFiles(stack)) if (body && !error) checkSyntax(body)
  }
  // A new project has no results of other stacks to reuse.
  for (const index of [-2, -1]) {
    const freshProject = await loadProject(text)
    const stacks = freshProject.stacks.slice(index).slice(0, 1)
    const [freshValues] = (await (await loadCodeGenerator(freshProject)).computeConfigValues(stacks)).values()
    deepStrictEqual(listDigests([...values.values()].at(index)), listDigests(freshValues))
  }
  const errors = [...values.values()].flatMap((stackValues) =>
    [...stackValues.values()].flatMap(({ error }) => error ?? [])
  )
  const unlocated = errors.find(({ location }) => !location?.line)
  if (unlocated) throw new Error('An error has no location.', { cause: unlocated })
  return errors.length > 0 ? 'failed' : 'generated'
}

/** Generates code from `text`. Throws unless the outcome is code, a failed block, or an error with a location. */
export async function checkGeneration(text: string): Promise<'generated' | 'failed' | 'rejected'> {
  let project: Project | undefined
  try {
    project = await loadProject(text)
    return await checkProject(project, text)
  } catch (error) {
    const isExpected = error instanceof (project ? LimitExceededError : Problem)
    if (isExpected && error.location) return 'rejected'
    throw error
  }
}
