import { escapeControlCharacters } from '../common/text.js'
import { type ProjectPath, getRelativePath } from '../fs/paths.js'
import type { Stack } from '../project/model.js'

/** Formats `stacks` as `terramate list` does. `getReason` adds the text of `--why`. */
export function formatStackList(
  stacks: readonly Stack[],
  workingDirectory: ProjectPath,
  getReason?: (stack: Stack) => string
): string {
  let text = ''
  for (const stack of stacks) {
    if (!stack.existsOnDisk) continue
    const relativePath = getRelativePath(workingDirectory, stack.path)
    // In a workflow's log, a line that starts with two colons is a command.
    const directory = /^\s*::/.test(relativePath) ? `./${relativePath}` : relativePath
    text += `${escapeControlCharacters(getReason ? `${directory} - ${getReason(stack)}` : directory)}\n`
  }
  return text
}
