import type { InputAnalyzer, StackInput } from '../model.js'
import { createStackOwnership } from '../ownership.js'
import { createSymlinkResolver } from '../symlinks.js'

/** Returns the stack directory, which stands for the files that the stack owns, and the symlinks among them. */
export const analyzeFiles: InputAnalyzer = (stack, context) => {
  const directory = context.repository.toRepositoryPath(stack.path)
  const ownership = context.getShared(createStackOwnership)
  const links = context
    .getShared(createSymlinkResolver)
    .listLinks(directory, (subdirectory) => ownership.listStacksAt(subdirectory).length > 0)
  const inputs: StackInput[] = [
    {
      type: 'files',
      spec: { kind: 'directory', path: directory },
      declaredAt: stack.declaredAt,
      owner: stack
    }
  ]
  for (const path of links) {
    const declaredAt = { file: context.repository.toProjectPath(path) }
    inputs.push({ type: 'files', spec: { kind: 'directory', path }, declaredAt })
  }
  return { inputs }
}
