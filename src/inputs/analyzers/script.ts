// The `read` inputs that the words of script commands and `run.env` values name.
import { flatMapArray } from '../../common/arrays.js'
import { getOrInsertComputed, memoize } from '../../common/cache.js'
import { getSpecKey } from '../../fs/path-spec.js'
import { ROOT } from '../../fs/paths.js'
import type { CommandInput } from '../../generate/model.js'
import { evaluateAbstract } from '../../hcl/abstract/evaluate.js'
import { getAbstractFunction } from '../../hcl/abstract/functions.js'
import { type AbstractScope, createUnknownValue, createUnknownValueError } from '../../hcl/abstract/value.js'
import { convertToSyntax } from '../../hcl/eval/to-syntax.js'
import {
  type ResidualExpression,
  type Value,
  getSortedEntries,
  isExpressionValue,
  isMapping,
  isSequence
} from '../../hcl/values/value.js'
import { splitShellWords } from '../../terraform/command-line.js'
import {
  listNestedStrings,
  listPathWords,
  mayBePathWord,
  resolvePathWord
} from '../../terraform/path-arguments.js'
import { type AnalysisContext, EMPTY_INPUT_SET, type InputAnalyzer, type StackInput } from '../model.js'

interface Command {
  /** The arguments of a script command, or the value of an environment variable. */
  readonly strings: readonly string[]
  readonly shellWords: readonly string[]
  readonly pathWords: readonly string[]
}

/** Returns the strings in `value`, breadth first, or undefined if it contains unevaluated code. */
function listConstantStrings(value: Value): string[] | undefined {
  const queue = [value]
  for (const item of queue) {
    if (isExpressionValue(item)) return undefined
    if (isSequence(item)) item.items.forEach((element) => queue.push(element))
    else if (isMapping(item)) getSortedEntries(item).forEach(([, element]) => queue.push(element))
  }
  return queue.filter((item) => typeof item === 'string')
}

/** Returns a function that evaluates a command once for all the stacks that share its expression. */
function createCommandReader({
  project,
  repository
}: AnalysisContext): (expression: ResidualExpression) => Command {
  const { tree, limiter } = repository
  // The generator has already replaced every variable that has a static value.
  const scope: AbstractScope = {
    getAbstractVariable: (name) => createUnknownValue(createUnknownValueError(name)),
    getVariable: () => undefined,
    getFunction: getAbstractFunction,
    files: { tree, directory: ROOT },
    limiter
  }
  const listStrings = (expression: ResidualExpression): string[] =>
    (expression.kind === 'literal' ? listConstantStrings(expression.value) : undefined) ??
    listNestedStrings(evaluateAbstract(convertToSyntax(expression, project.resources.limiter), scope)).map(
      ({ text }) => text
    )
  // Commands that differ between stacks still have most of their strings in common.
  const getPathWords = memoize((text: string) => listPathWords(tree, text, true).filter(mayBePathWord))
  const commands = new WeakMap<ResidualExpression, Command>()
  return (expression) =>
    getOrInsertComputed(commands, expression, () => {
      const strings = listStrings(expression)
      return {
        strings,
        // An argument such as that of `sh -c` contains options itself.
        shellWords: flatMapArray(strings, (text) => (/\s-/.test(text) ? splitShellWords(text) : [text])),
        pathWords: [...new Set(flatMapArray(strings, getPathWords))]
      }
    })
}

/** Returns the words of `input`. An environment variable also gives `NAME=value`. */
export function listCommandWords(input: CommandInput, context: AnalysisContext): readonly string[] {
  const { strings, shellWords } = context.getShared(createCommandReader)(input.expression)
  if (input.kind === 'script') return shellWords
  return strings.map((value) => `${input.name}=${value}`).concat(flatMapArray(strings, splitShellWords))
}

export const analyzeScripts: InputAnalyzer = (stack, context) => {
  const { generator, repository } = context
  const commandInputs = generator.listCommandInputs(stack)
  if (commandInputs.length === 0) return EMPTY_INPUT_SET
  const readCommand = context.getShared(createCommandReader)
  const directory = repository.toRepositoryPath(stack.path)
  const base = { tree: repository.tree, directory, ownerDirectory: directory }
  const inputs = new Map<string, StackInput>()
  for (const { expression, declaredAt } of commandInputs) {
    for (const word of readCommand(expression).pathWords) {
      const spec = resolvePathWord(word, base)
      if (spec)
        getOrInsertComputed(inputs, getSpecKey(spec), (): StackInput => ({ type: 'read', spec, declaredAt }))
    }
  }
  return { inputs: [...inputs.values()] }
}
