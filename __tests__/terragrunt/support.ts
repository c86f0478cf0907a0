import { formatLocation } from '../../src/common/errors.js'
import { type ListStacksOptions, listStacks } from '../../src/index.js'
import {
  type Files,
  createBlock,
  createExpression,
  createTempDirectory,
  writeFiles
} from '../support/files.js'

export const REMOTE_SOURCE = createBlock('terraform', {
  source: 'git::https://example.com/modules.git//app?ref=v1'
})

/** Each value of `expressions` is HCL source text. */
export const createRawBlock = (header: string, expressions: Record<string, string>, body = '') =>
  createBlock(
    header,
    Object.fromEntries(Object.entries(expressions).map(([name, text]) => [name, createExpression(text)])),
    body
  )

export const createSource = (expression: string) => createRawBlock('terraform', { source: expression })

export const createLocals = (expressions: Record<string, string>) => createRawBlock('locals', expressions)

export const createInclude = (attributes = {}, name = 'root') =>
  createBlock(`include "${name}"`, {
    path: createExpression(`find_in_parent_folders("${name}.hcl")`),
    ...attributes
  })

export const createDependency = (path: unknown, attributes = {}, name = 'd') =>
  createBlock(`dependency "${name}"`, { config_path: path, ...attributes })

export const createModuleCall = (source: string) => createBlock('module "m"', { source })

async function listWorkspace(workspace: string, options: ListStacksOptions) {
  const result = await listStacks({ workspace, root: '.', env: {}, ...options })
  const warnings = result.warnings.map(({ message, location }) =>
    location ? `${formatLocation(location)}: ${message}` : message
  )
  return { ...result, warnings, workspace, paths: result.stacks.map(({ path }) => path.absolute) }
}

export const listProject = (files: Files, options: ListStacksOptions = {}) =>
  listWorkspace(createTempDirectory(files), options)

/** Applies `change` to `files` and lists the changed stacks. Each of `causes` has the form `STACK TYPE FILE`. */
export async function detectChange(files: Files, change: Files, options: ListStacksOptions = {}) {
  const workspace = writeFiles(createTempDirectory(files), change)
  const result = await listWorkspace(workspace, { changedFiles: Object.keys(change), ...options })
  const causes = result.stacks.flatMap(({ path, status }) =>
    (status?.change_reasons ?? []).map(({ type, file }) => `${path.absolute} ${type} ${file}`)
  )
  return { ...result, causes }
}
