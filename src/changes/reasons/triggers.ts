// Reads Terramate's trigger files. They are events of a diff, and not inputs of a stack.
import { getOrInsertComputed } from '../../common/cache.js'
import { ConfigError, type SourceFile, quote } from '../../common/errors.js'
import { ROOT, getBaseName, getParentPath, isWithin } from '../../fs/paths.js'
import { type Expression, isKeyword } from '../../hcl/syntax/ast.js'
import { parseFile } from '../../hcl/syntax/parse.js'
import type { FileIndex, IndexedFile } from '../../inputs/file-index.js'
import type { AnalysisContext } from '../../inputs/model.js'
import { TRIGGERS_DIRECTORY, createStackOwnership } from '../../inputs/ownership.js'
import type { Stack } from '../../project/model.js'
import { getRequiredAttribute } from '../../project/schema.js'

export interface Trigger {
  readonly type: 'changed' | 'ignore-change'
  readonly file: IndexedFile
}

/** The file name that `write-triggers` uses. It is constant, so that a later run replaces the triggers of an earlier one. */
export const WRITTEN_TRIGGER_NAME = 'changed-terramate-list.tm.hcl'

export const isWrittenTrigger = (path: string): boolean =>
  getBaseName(path) === WRITTEN_TRIGGER_NAME && path.includes(`${TRIGGERS_DIRECTORY}/`)

/** Matches `.gitkeep` and similar names. */
const PLACEHOLDER_NAME = /^\.[^.]*$/

const isNumberLiteral = (expression: Expression): boolean =>
  (expression.kind === 'unary' ? expression.operand : expression).kind === 'number'

const isStringLiteral = (expression: Expression): boolean =>
  expression.kind === 'template' || (expression.kind === 'literal' && typeof expression.value === 'string')

const ATTRIBUTE_RULES = new Map<string, [expected: string, isValid: (expression: Expression) => boolean]>([
  ['ctime', ['a number', isNumberLiteral]],
  ['reason', ['a string', isStringLiteral]],
  [
    'type',
    [
      'changed or ignore-change, without quotes',
      (type) => isKeyword(type, 'changed') || isKeyword(type, 'ignore-change')
    ]
  ],
  ['context', ['stack, without quotes', (context) => isKeyword(context, 'stack')]]
])

function parseTriggerType(source: SourceFile): Trigger['type'] {
  const { attributes, blocks } = parseFile(source)
  const [block, extraBlock] = blocks
  if (block?.type !== 'trigger' || extraBlock || attributes[0] || block.labels[0] || block.blocks[0]) {
    throw new ConfigError(
      `Invalid file in ${TRIGGERS_DIRECTORY}: expected exactly one trigger block. Create the file with "terramate trigger", or remove it.`,
      extraBlock ?? block ?? { source, start: 0 }
    )
  }
  getRequiredAttribute(block, 'ctime')
  getRequiredAttribute(block, 'reason')
  for (const attribute of block.attributes) {
    const rule = ATTRIBUTE_RULES.get(attribute.name)
    if (!rule) {
      const names = [...ATTRIBUTE_RULES.keys()].join(', ')
      throw new ConfigError(
        `Invalid trigger attribute ${quote(attribute.name)}: expected one of ${names}.`,
        attribute
      )
    }
    const [expected, isValid] = rule
    if (!isValid(attribute.expression)) {
      throw new ConfigError(`Invalid trigger ${attribute.name}: expected ${expected}.`, attribute)
    }
  }
  return block.attributes.some(({ expression }) => isKeyword(expression, 'ignore-change'))
    ? 'ignore-change'
    : 'changed'
}

/** Returns the added or modified trigger files among `changedFiles`, by stack. */
export function readTriggers(changedFiles: FileIndex, context: AnalysisContext): Map<Stack, Trigger[]> {
  const { repository } = context
  const ownership = context.getShared(createStackOwnership)
  const { triggersDirectory } = ownership
  const triggersByStack = new Map<Stack, Trigger[]>()
  for (const file of changedFiles.files) {
    const { key, path } = file
    if (key === triggersDirectory || !isWithin(key, triggersDirectory)) continue
    if (PLACEHOLDER_NAME.test(getBaseName(key)) || repository.tree.resolve(path).kind !== 'file') continue
    const type = parseTriggerType(repository.readSource(path))
    const stackPath = getParentPath(key).slice(triggersDirectory.length) || ROOT
    for (const stack of ownership.listStacksAt(repository.toRepositoryPath(stackPath))) {
      getOrInsertComputed(triggersByStack, stack, () => []).push({ type, file })
    }
  }
  return triggersByStack
}
