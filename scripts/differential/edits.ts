// Random edits between the base commit and the working tree, and the stacks that they change.
import { posix } from 'node:path'
import type { SeededRandom } from '../random.js'
import { createBlock } from './hcl-text.js'
import { type ProjectModel, type Stack, isWithin } from './project-model.js'

/** The model is the state after the edit. A `modified` file differs only in trailing whitespace. */
export interface Edit {
  readonly path: string
  readonly kind: 'modified' | 'added' | 'deleted' | 'made executable'
  readonly stage: 'committed' | 'staged' | 'unstaged'
}

export interface Cause {
  readonly type: string
  readonly edit: Edit
  /** Set if Terramate can miss the cause. */
  readonly terramateLimitation: string | undefined
}

const TRIGGER_DIRECTORY = '/.tmtriggers'
const IGNORE_CHANGE = 'ignore-change'

function addTrigger(model: ProjectModel, random: SeededRandom): string {
  const type = random.pickItem(['changed', 'changed', IGNORE_CHANGE])
  const directory =
    TRIGGER_DIRECTORY + (random.nextBoolean(90) ? random.pickItem(model.existingStacks).path : '/shared')
  const path = posix.join(directory, `${type}-${random.nextInt(10)}.tm.hcl`)
  model.files.set(
    path,
    createBlock('trigger', { ctime: '1700000000', reason: '"Again"', type, context: 'stack' })
  )
  return path
}

function addRandomChange(model: ProjectModel, random: SeededRandom): Omit<Edit, 'stage'> {
  const stack = random.pickItem(model.existingStacks)
  if (random.nextBoolean(15)) {
    const path = addTrigger(model, random)
    const kind = random.nextBoolean(85) ? 'added' : 'deleted'
    if (kind === 'deleted') model.files.delete(path)
    return { path, kind }
  }
  if (random.nextBoolean(25)) {
    const directory = random.pickItem([
      stack.path,
      stack.path,
      '/modules/net',
      '/modules/leaf',
      '/modules',
      '/'
    ])
    const name = random.pickItem([
      'notes.md',
      'docs/new.md',
      '.env',
      '.cache/x',
      'read me.txt',
      'r\u00e9sum\u00e9.md'
    ])
    return { path: model.appendText(directory, name, 'New\n'), kind: 'added' }
  }
  if (random.nextBoolean(20)) {
    const deletedPaths = [
      'old.tf',
      'gone/stack.tm.hcl',
      '/shared/absent.cfg',
      '/modules/net-2/old.tf',
      '.tmskip'
    ]
    return { path: posix.resolve(stack.path, random.pickItem(deletedPaths)), kind: 'deleted' }
  }
  const files = [...model.files].flatMap(([path, content]) => (typeof content === 'string' ? path : []))
  const inputs = model.stacks.flatMap((candidate) => candidate.inputs)
  const inputFiles = files.filter((file) => inputs.some(({ path }) => isWithin(file, path)))
  const path = random.pickItem(inputFiles.length > 0 && random.nextBoolean(65) ? inputFiles : files)
  if (random.nextBoolean(8)) return { path, kind: 'made executable' }
  return { path, kind: random.nextBoolean(85) ? 'modified' : 'added' }
}

export function addEdits(model: ProjectModel, random: SeededRandom): Edit[] {
  // A trigger that the base already has must select nothing.
  if (random.nextBoolean(15)) addTrigger(model, random)
  const isDirty = random.nextBoolean(35)
  const editsByPath = new Map<string, Edit>()
  for (let remaining = random.nextIntInRange(1, 4); remaining > 0; remaining--) {
    const change = addRandomChange(model, random)
    const stage = isDirty
      ? random.pickItem(['committed', 'staged', 'unstaged', 'unstaged'] as const)
      : 'committed'
    const isStagedMode = change.kind === 'made executable' && stage === 'staged'
    editsByPath.set(change.path, { ...change, stage: isStagedMode ? 'unstaged' : stage })
  }
  return [...editsByPath.values()].filter(({ path, kind }) => model.files.has(path) !== (kind === 'deleted'))
}

/** Returns the value of `--disable-change-detection` that hides an uncommitted edit. */
export function getDetectionMode({ kind, stage }: Edit): string | undefined {
  if (stage === 'committed') return undefined
  return stage === 'unstaged' && kind === 'added' ? 'git-untracked' : 'git-uncommitted'
}

/** Terramate does not remove the quotes that git puts around such a path. */
export const isQuotedByGit = ({ path, stage }: Edit): boolean =>
  /[^ -~]/.test(path) || (stage !== 'committed' && path.includes(' '))

/** Terramate counts such an edit as a change, and we do not. */
export const isModeOnly = ({ kind, stage }: Edit): boolean =>
  kind === 'made executable' && stage === 'unstaged'

/** Returns true if the base lacks a Terramate file, an imported file or a bundle instance that the project has. */
export const addsConfiguration = ({ path, kind }: Edit): boolean =>
  kind === 'added' && !isWithin(path, TRIGGER_DIRECTORY) && /^\/imports\/|\.tm(\.hcl|\.yml)?$/.test(path)

export const isIgnoreTrigger = ({ type }: Cause): boolean => type === IGNORE_CHANGE

function findTerramateLimitation(edit: Edit): string | undefined {
  if (edit.stage === 'staged') return 'a staged change'
  if (edit.stage === 'unstaged' && edit.kind === 'deleted') return 'an uncommitted deletion'
  return isQuotedByGit(edit) ? 'a path that git quotes' : undefined
}

/** Returns one cause for each edit and each input of `stack` that matches it. */
export function listCauses(model: ProjectModel, stack: Stack, edits: readonly Edit[]): Cause[] {
  return edits.flatMap((edit) => {
    const { path, kind } = edit
    const createCause = (type: string, terramateLimitation = findTerramateLimitation(edit)): Cause => ({
      type,
      edit,
      terramateLimitation
    })
    if (isWithin(path, TRIGGER_DIRECTORY)) {
      if (kind === 'deleted' || posix.dirname(path) !== posix.resolve(TRIGGER_DIRECTORY + stack.path))
        return []
      return createCause(posix.basename(path).startsWith(IGNORE_CHANGE) ? IGNORE_CHANGE : 'trigger')
    }
    const causes = stack.inputs
      .filter((input) => isWithin(path, input.path))
      .map((input) => createCause(input.type, input.terramateLimitation))
    if (model.findOwner(path) === stack) causes.push(createCause('files'))
    else if (kind === 'deleted' && path.endsWith('/.tmskip') && isWithin(stack.path, posix.dirname(path)))
      causes.push(createCause('files', 'a .tmskip that was removed above the stack'))
    return causes
  })
}
