import type { GeneratorOptions } from '../../src/generate/model.js'
import { loadCodeGenerator } from '../../src/generate/index.js'
import type { Body } from '../../src/hcl/syntax/ast.js'
import { formatExpression } from '../../src/hcl/values/format.js'
import { type Files, createStackFiles } from '../support/files.js'
import { loadFiles } from '../support/project.js'

export const createGlobals = (attributes: string) => `globals {\n${attributes}\n}\n`

/** A `generate_hcl` block. `settings` are its attributes and blocks other than `content`. */
export const createHclBlock = (label: string, content: string, settings = '') =>
  `generate_hcl "${label}" {\n${settings}\ncontent {\n${content}\n}\n}\n`

export const createFileBlock = (label: string, content: string, settings = '') =>
  `generate_file "${label}" {\n${settings}\ncontent = ${content}\n}\n`

export const createRootConfig = (config: string) => `terramate {\nconfig {\n${config}\n}\n}\n`

/** Formats `body` on one line, in the order of its syntax tree. */
function formatBody({ attributes, blocks }: Body): string {
  return [
    ...attributes.map(({ name, expression }) => `${name} = ${formatExpression(expression)}`),
    ...blocks.map((block) => `${[block.type, ...block.labels].join(' ')} { ${formatBody(block)} }`)
  ].join('; ')
}

/** Loads a project that has `files` and the stack `/app`. */
export async function loadGenerator(files: Files, options?: GeneratorOptions) {
  const { project } = await loadFiles({ ...createStackFiles(['app']), ...files })
  return { project, app: project.findStack('/app')!, generator: await loadCodeGenerator(project, options) }
}

/** Returns the content of each generated file by path, and the error messages by path. */
export async function generateFiles(files: Files) {
  const { project, generator } = await loadGenerator(files)
  const generated = [
    ...project.stacks.flatMap((stack) => generator.listFiles(stack)),
    ...generator.listRootFiles()
  ]
  return {
    contents: Object.fromEntries(
      generated.map(({ path, body, text }) => [path, body ? formatBody(body) : text])
    ),
    errors: Object.fromEntries(
      generated.filter(({ error }) => error).map(({ path, error }) => [path, error!.message])
    )
  }
}

export async function computeValues(files: Files, stackPath = '/app') {
  const { project, generator } = await loadGenerator(files)
  const stack = project.findStack(stackPath)!
  return (await generator.computeConfigValues([stack])).get(stack)!
}

/** Lists the configuration keys whose digests differ after `edits`. Each version is in its own directory. */
export async function listChangedKeys(files: Files, edits: Files, stackPath?: string) {
  const before = await computeValues(files, stackPath)
  const after = await computeValues({ ...files, ...edits }, stackPath)
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => before.get(key)?.digest !== after.get(key)?.digest
  )
}
