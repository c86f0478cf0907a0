import { findChangeReasons } from '../../src/changes/reasons/index.js'
import { createInputModel } from '../../src/inputs/index.js'
import { type Files, createBlock, createExpression } from '../support/files.js'
import { loadFiles } from '../support/project.js'

export const createModuleBlock = (source: unknown, attributes = {}, label = 'm') =>
  createBlock(`module "${label}"`, { source, ...attributes })

export const createVariableBlock = (name: string, defaultValue?: unknown) =>
  createBlock(`variable "${name}"`, defaultValue === undefined ? {} : { default: defaultValue })

/** Creates a `locals` block with `otherLocals`, and `result` set to `expression`. */
export const createLocalsBlock = (expression: string, otherLocals = {}) =>
  createBlock('locals', { ...otherLocals, result: createExpression(expression) })

/** Creates a resource whose argument `value` is `expression`. */
export const createResourceBlock = (expression: string, otherArguments = {}) =>
  createBlock('resource "example" "this"', { ...otherArguments, value: createExpression(expression) })

export const createGenerateBlock = (name: string, content: string) =>
  createBlock(`generate_hcl "${name}"`, {}, createBlock('content', {}, content))

export const formatJson = (value: unknown) => JSON.stringify(value, null, 1)

/** Loads `files` once. `listCauses` returns `STACK TYPE` for each reason that a change of one file gives. */
export async function analyzeFiles(files: Files) {
  const { project, runContext, warnings } = await loadFiles(files)
  const model = await createInputModel({ ...project, repository: undefined }, runContext)
  async function listCauses(file: string) {
    const changedFiles = [{ path: `/${file}`, isSubmodule: false }]
    const { reasons } = await findChangeReasons(model, {
      files: changedFiles,
      ignorePaths: [],
      snapshots: []
    })
    return [...reasons].flatMap(([{ path }, stackReasons]) =>
      stackReasons.map(({ type }) => `${path} ${type}`)
    )
  }
  return { listCauses, warnings, model }
}
