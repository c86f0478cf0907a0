import { type ListStacksOptions, listStacks } from '../../src/index.js'
import { type Files, createBlock, createExpression, createTempDirectory } from './files.js'

/** Lists a project that consists of `files` and is not in a git repository. */
export async function listFiles(files: Files, options: ListStacksOptions = {}) {
  const workspace = createTempDirectory(files)
  const result = await listStacks({ workspace, root: '.', env: {}, ...options })
  return {
    ...result,
    workspace,
    paths: getPaths(result.stacks),
    warningText: result.warnings.map(({ message }) => message).join('\n'),
    getStack: (path: string) => result.stacks.find((stack) => stack.path.absolute === path)!
  }
}

export const getPaths = (stacks: readonly { path: { absolute: string } }[]) =>
  stacks.map(({ path }) => path.absolute)

export const createInputBlock = (from: unknown, name = 'value') =>
  createBlock(`input "${name}"`, {
    backend: 'tofu',
    from_stack_id: from,
    value: createExpression('outputs.value')
  })

export const createNumberedNames = (count: number, prefix = 's') =>
  Array.from({ length: count }, (_, index) => prefix + String(index).padStart(5, '0'))
