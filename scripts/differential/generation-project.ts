// Random globals, imports and generate blocks. Every part can be replaced by another random, well-typed one.
import { posix } from 'node:path'
import type { SeededRandom } from '../random.js'
import { createBlock, createGlobalsBlock, toHcl } from './hcl-text.js'
import { type ProjectModel, listAncestors } from './project-model.js'

/** The name of every generated file or of its directory starts with this. */
export const GENERATED_PREFIX = '_gen'

/** The unit of an edit. */
interface Slot {
  text: string
  readonly createText: () => string
}

type Fragment = string | Slot

export interface TextEdit {
  readonly path: string
  readonly oldText: string
  readonly newText: string
}

/** S is a string, N a number, B a bool, L a list of strings and M a map of strings. */
type ValueType = 'S' | 'N' | 'B' | 'L' | 'M'

/** The references that an expression may use. */
type Scope = readonly (readonly [reference: string, type: ValueType])[]

/** A global refers only to earlier ones, so that no combination of overrides has a cycle. */
const GLOBALS = [
  ['name', 'S'],
  ['size', 'N'],
  ['enabled', 'B'],
  ['zones', 'L'],
  ['prefix', 'S'],
  ['labels', 'M'],
  ['total', 'N'],
  ['title', 'S']
] as const
const GLOBAL_SCOPE: Scope = GLOBALS.map(([name, type]) => [`global.${name}`, type])
const DATA_FILES = ['/data/first.txt', '/data/second.txt'] as const

/** There are few distinct values, so that many edits replace an expression by one with an equal value. */
const LITERALS: Readonly<Record<ValueType, readonly string[]>> = {
  S: ['"a"', '"a"', '"b"', '"A"', '"ab"', 'terramate.stack.path.basename'],
  N: ['1', '2', '2.0', '3'],
  B: ['true', 'true', 'false'],
  L: ['[]', '["a"]', '["a", "b"]', '["b", "a"]', 'terramate.stack.tags'],
  M: ['{ x = "a" }', '{ x = "a", y = "b" }', '{ y = "b", "x" = "a" }']
}

/** `@` followed by a type stands for an expression of that type. */
const EXPRESSION_FORMS: Readonly<Record<ValueType, readonly string[]>> = {
  S: [
    'tm_lower(@S)',
    '"${@S}${@S}"',
    '(@B ? @S : @S)',
    'tm_ternary(@B, @S, @S)',
    'tm_join("", @L)',
    'tm_lookup(@M, "y", @S)',
    'tm_try(global.optional, @S)',
    'tm_try(@L[1], @S)',
    ...DATA_FILES.map((path) => `tm_trimspace(tm_file("\${terramate.stack.path.to_root}${path}"))`)
  ],
  N: ['(@N + @N)', 'tm_min(@N, @N)', 'tm_length(@L)', '(@B ? @N : @N)'],
  B: ['(@N > @N)', '(@S == @S)', '!@B', '(@B || @B)', 'tm_contains(@L, @S)', 'tm_can(global.optional)'],
  L: ['[@S, @S]', 'tm_concat(@L, [@S])', 'tm_keys(@M)', '[for item in @L : tm_lower(item) if item != @S]'],
  M: ['{ x = @S, y = @S }', 'tm_merge(@M, { y = @S })', '{ for key, item in @M : key => tm_lower(item) }']
}

/** The attributes of `generate_hcl`, most of which keep a part for Terraform. */
const PARTIAL_FORMS = [
  '@S',
  '@N',
  '@L',
  '@M',
  '"${@S}-${var.suffix}"',
  '@N + var.extra',
  '@B ? var.first : var.second',
  'tm_ternary(@B, var.first, var.second)',
  'lower(@S)',
  '[var.first, @S]',
  '{ b = var.first, a = @N }',
  'var.items[@S]',
  'merge(local.tags, @M)',
  '[for element in var.items : [element, @S]]',
  'tm_hcl_expression("var.${tm_ternary(@B, "first", "second")}")'
]

/** Adds configuration to the root, to the stacks and to the directories between them. */
export class GenerationProject {
  private readonly fragmentsByPath = new Map<string, Fragment[]>()
  private blockCount = 0

  constructor(
    private readonly model: ProjectModel,
    private readonly random: SeededRandom
  ) {
    const directories = new Set(model.stacks.flatMap(({ path }) => listAncestors(path)))
    for (const [index, directory] of [...directories].entries()) {
      if (directory === '/' || random.nextBoolean(60)) this.addDirectory(directory, `/imports/set-${index}`)
    }
    for (const path of DATA_FILES)
      this.fragmentsByPath.set(path, [this.createChoiceSlot(['a\n', 'a\n\n', 'b\n'])])
    for (const { path } of random.sampleItems(model.stacks, 0, 1))
      this.fragmentsByPath.set(
        posix.join(path, `${GENERATED_PREFIX}.tf.tmgen`),
        this.createContent(GLOBAL_SCOPE)
      )
    for (const path of this.fragmentsByPath.keys()) model.files.set(path, this.renderFile(path))
  }

  /** Replaces one slot, and updates the model's file. */
  applyRandomEdit(): TextEdit {
    const slots = [...this.fragmentsByPath].flatMap(([path, fragments]) =>
      fragments.flatMap((slot) => (typeof slot === 'string' ? [] : { path, slot }))
    )
    for (;;) {
      const { path, slot } = this.random.pickItem(slots)
      const [oldText, newText] = [slot.text, slot.createText()]
      if (newText === oldText) continue
      slot.text = newText
      this.model.files.set(path, this.renderFile(path))
      return { path, oldText, newText }
    }
  }

  private renderFile(path: string): string {
    const fragments = this.fragmentsByPath.get(path) ?? []
    return fragments.map((fragment) => (typeof fragment === 'string' ? fragment : fragment.text)).join('')
  }

  /** The slot is empty with a probability of 100 minus `percentage`. */
  private createSlot(createText: () => string, percentage = 100): Slot {
    const createOptionalText = (): string => (this.random.nextBoolean(percentage) ? createText() : '')
    return { text: createOptionalText(), createText: createOptionalText }
  }

  private createChoiceSlot(texts: readonly string[]): Slot {
    return this.createSlot(() => this.random.pickItem(texts))
  }

  private expandForm(form: string, scope: Scope, depth = 1): string {
    return form.replace(/@([SNBLM])/g, (_, type: ValueType) => this.createExpression(type, scope, depth))
  }

  private createExpression(type: ValueType, scope: Scope, depth: number): string {
    const { random } = this
    if (depth > 0 && random.nextBoolean(45))
      return this.expandForm(random.pickItem(EXPRESSION_FORMS[type]), scope, depth - 1)
    const references = scope
      .filter(([, referenceType]) => referenceType === type)
      .map(([reference]) => reference)
    return random.pickItem(references.length > 0 && random.nextBoolean(70) ? references : LITERALS[type])
  }

  /** The directory has a file of its own, and imports up to two files, one of them through the other. */
  private addDirectory(directory: string, importDirectory: string): void {
    const isRoot = directory === '/'
    const createImport = (source: string): string => createBlock('import', { source: toHcl(source) })
    const importedFragments = [
      ...this.createGlobals(isRoot),
      ...this.createGenerateBlocks(isRoot ? 2 : 0, isRoot ? 3 : 1)
    ]
    if (!isRoot && this.random.nextBoolean(30)) {
      importedFragments.push(this.createSlot(() => createImport('nested/*.hcl'), 80))
      this.fragmentsByPath.set(`${importDirectory}/nested/blocks.hcl`, this.createGenerateBlocks(1, 1))
    }
    this.fragmentsByPath.set(`${importDirectory}/config.hcl`, importedFragments)
    // The root always needs its import, which defines every global.
    const importBlock = createImport(`${importDirectory}/*.hcl`)
    this.fragmentsByPath.set(posix.join(directory, 'config.tm.hcl'), [
      isRoot ? importBlock : this.createSlot(() => importBlock, 80),
      ...(isRoot ? [] : this.createGlobals(false)),
      ...this.createGenerateBlocks(0, 1),
      this.createChoiceSlot(['', '# A comment\n'])
    ])
  }

  private createGlobals(definesAll: boolean): Fragment[] {
    const { random } = this
    const indexes = definesAll ? [...GLOBALS.keys()] : random.sampleItems([...GLOBALS.keys()], 0, 3)
    const fragments = [...GLOBALS.entries()]
      .filter(([index]) => indexes.includes(index))
      .map(([index, [name, type]]) => {
        const createValue = (valueType: ValueType): string =>
          this.createExpression(valueType, GLOBAL_SCOPE.slice(0, index), 2)
        // Below the root, a labeled block extends the map. The root's map is a literal, which can be extended.
        if (type === 'M' && definesAll)
          return this.createSlot(() => createGlobalsBlock(name, `{ x = ${createValue('S')} }`))
        if (type === 'M')
          return this.createSlot(
            () => createGlobalsBlock(random.pickItem(['x', 'y']), createValue('S'), name),
            70
          )
        return this.createSlot(() => createGlobalsBlock(name, createValue(type)), definesAll ? 100 : 70)
      })
    if (random.nextBoolean(40))
      fragments.push(
        this.createSlot(() => createGlobalsBlock('optional', random.pickItem(['"a"', '"b"', 'unset'])), 70)
      )
    return fragments
  }

  private createGenerateBlocks(minCount: number, maxCount: number): Fragment[] {
    return Array.from({ length: this.random.nextIntInRange(minCount, maxCount) }, () =>
      this.createGenerateBlock()
    ).flat()
  }

  private createGenerateBlock(): Fragment[] {
    const { random } = this
    const isHcl = random.nextBoolean(65)
    const name = `${GENERATED_PREFIX}${random.nextBoolean(20) ? '/' : '_'}${this.blockCount++}`
    const [blockType, extension] = isHcl ? ['generate_hcl', 'tf'] : ['generate_file', 'txt']
    const scope: Scope = [...GLOBAL_SCOPE, ['let.text', 'S'], ['let.text', 'S'], ['let.items', 'L']]
    const createFilter = (): string => {
      const { path } = random.pickItem(this.model.stacks)
      const patterns = [
        path,
        posix.join(posix.dirname(path), '*'),
        posix.join(path, '**'),
        '**/a*',
        'a',
        '/*'
      ]
      return createBlock('stack_filter', { project_paths: toHcl(random.sampleItems(patterns, 1, 2)) })
    }
    const fileForms = [
      '@S',
      '"${@S} ${@N}\\n"',
      'tm_jsonencode(@M)',
      'tm_yamlencode(@L)',
      '"%{for item in @L}${item},%{endfor}"'
    ]
    return [
      this.createSlot(
        () => `${blockType} "${name}${random.nextBoolean(80) ? '' : '_renamed'}.${extension}" {\n`
      ),
      this.createSlot(() => this.expandForm('  condition = @B\n', scope), 30),
      this.createSlot(() => `  inherit = ${random.nextBoolean(50)}\n`, 15),
      this.createSlot(createFilter, 25),
      'lets {\n',
      this.createSlot(() => this.expandForm('  text = @S\n', GLOBAL_SCOPE, 2)),
      this.createSlot(() => this.expandForm('  items = @L\n', [...GLOBAL_SCOPE, ['let.text', 'S']])),
      '}\n',
      ...(isHcl
        ? ['content {\n', ...this.createContent(scope), '}\n']
        : [this.createSlot(() => this.expandForm(`  content = ${random.pickItem(fileForms)}\n`, scope))]),
      '}\n'
    ]
  }

  private createContent(scope: Scope): Fragment[] {
    const { random } = this
    const createAttribute = (name: string, attributeScope: Scope): string =>
      `  ${name} = ${this.expandForm(random.pickItem(PARTIAL_FORMS), attributeScope)}\n`
    const createDynamicBlock = (): string => {
      const iteratorScope: Scope = [...scope, ['rule.value', 'S'], ['rule.value', 'S']]
      const usesAttributes = random.nextBoolean(30)
      const attributes = {
        for_each: this.expandForm(random.pickItem(['@L', '@M']), scope),
        condition: random.nextBoolean(25) ? this.expandForm('@B', scope) : undefined,
        attributes: usesAttributes ? this.expandForm('@M', iteratorScope) : undefined
      }
      const content = usesAttributes ? '' : createBlock('content', {}, createAttribute('x', iteratorScope))
      return createBlock('tm_dynamic "rule"', attributes, content)
    }
    return [
      'resource "example" "this" {\n',
      this.createSlot(() => createAttribute('second', scope)),
      this.createSlot(() => createAttribute('first', scope), 60),
      this.createSlot(createDynamicBlock, 40),
      '}\n'
    ]
  }
}
