// One case of the HCL fuzzer, shared by the long run and the quick test.
import { FileTree, type FileStore } from '../../src/fs/file-tree.js'
import { Problem } from '../../src/common/errors.js'
import { StepLimiter } from '../../src/hcl/eval/step-limiter.js'
import { evaluateExpression } from '../../src/hcl/eval/evaluate.js'
import { findTerramateFunction } from '../../src/hcl/functions/index.js'
import { parseFile } from '../../src/hcl/syntax/parse.js'
import { RandomHcl } from '../random-hcl.js'

const LITERAL = /"[^"\\]*"|\b\d+\b|\[\]|\{\}/g
const EXTREME_VALUES = [
  '1e9',
  '-1e9',
  '1e-9999',
  '9e9999',
  '(1/0)',
  '9007199254740991',
  'null',
  '""',
  '[null]',
  '[[]]',
  '{ "" = null }'
]

/** Creates a file with one attribute: a sample or a random expression, with mutated literals, functions or text. */
export function createHclCase(seed: number, samples: readonly string[]): string {
  const random = new RandomHcl(seed)
  let text = random.nextInt(3) === 0 ? random.createExpression('A', 4) : random.pickItem(samples)
  if (random.nextInt(2) === 0) {
    text = text.replace(LITERAL, (literal) =>
      random.nextInt(3) === 0
        ? random.pickItem([random.pickItem(EXTREME_VALUES), random.createExpression('A', 1)])
        : literal
    )
  }
  if (random.nextInt(4) === 0)
    text = text.replace(/tm_\w+/, (name) => /tm_\w+/.exec(random.pickItem(samples))?.[0] ?? name)
  const file = `block "label" {\n  value = ${text}\n}\n`
  return random.nextInt(2) === 0 ? random.mutateText(file) : file
}

/** Evaluates `text`. Throws unless the outcome is a value or a `Problem` with a line number. */
export function checkEvaluation(text: string): 'value' | 'error' {
  const store: FileStore = {
    list: () => new Map(['hello.txt', 'value.tpl'].map((name) => [name, 'file'])),
    read: () => Buffer.from(text),
    readLink: () => ''
  }
  const files = { tree: new FileTree(store, '/project'), directory: '/' }
  const scope = {
    getVariable: () => undefined,
    getFunction: findTerramateFunction,
    files,
    limiter: new StepLimiter()
  }
  try {
    const { blocks } = parseFile({ path: '/fuzz.tm', text })
    for (const { expression } of blocks.flatMap((block) => block.attributes))
      evaluateExpression(expression, scope)
    return 'value'
  } catch (error) {
    if (error instanceof Problem && error.location?.line) return 'error'
    throw error
  }
}
