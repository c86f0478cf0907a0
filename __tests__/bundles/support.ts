import { captureRejection } from '../support/errors.js'
import { type Files, createBlock, createExpression } from '../support/files.js'
import { loadFiles } from '../support/project.js'

type Attributes = Record<string, unknown>

export const createMetadataBlock = (kind: string, name: string) =>
  createBlock(`define ${kind} metadata`, { class: name, name: `The ${name}`, version: '1.0.0' })

export const defineStack = (label: string, attributes: Attributes, body = '') =>
  `define bundle stack "${label}" {\n${createBlock('metadata', attributes)}${body}}\n`

export const defineInput = (name: string, attributes: Attributes = {}, body = '') =>
  createBlock(`define bundle input "${name}"`, attributes, body)

/** Creates the definition `/catalog/<name>`, whose class is `name`. */
export const createDefinitionFiles = (name: string, ...blocks: string[]): Files => ({
  [`catalog/${name}/bundle.tm.hcl`]: createMetadataBlock('bundle', name) + blocks.join('')
})

export const createInstanceBlock = (name: string, attributes: Attributes = {}, body = '') =>
  createBlock(`bundle "${name}"`, { source: '/catalog/web', ...attributes }, body)

export const createYamlInstance = (suffix = '', name = 'shop') =>
  `apiVersion: terramate.io/cli/v1\nkind: BundleInstance\nmetadata:\n  name: ${name}\nspec:\n  source: /catalog/web\n${suffix}`

export const ENVIRONMENTS = {
  'environments.tm.hcl':
    createBlock('environment', { id: 'qa', name: 'Testing' }) +
    createBlock('environment', { id: 'live', name: 'Live', description: 'For real', promote_from: 'qa' })
}

export const NEEDS_ENVIRONMENT = createBlock('define bundle environments', { required: true })

/** Defines a stack whose description is the JSON of `expression`, so that a test can read the value. */
export const defineProbeStack = (expression: string, path: unknown = '/probe') =>
  defineStack('probe', { path, description: createExpression(`tm_jsonencode(${expression})`) })

/** Returns the values of the probe stacks, by path. */
export async function loadProbeValues(files: Files) {
  const { project } = await loadFiles(files)
  return Object.fromEntries(project.stacks.map(({ path, description }) => [path, JSON.parse(description)]))
}

export const loadProbeValue = async (files: Files) => (await loadProbeValues(files))['/probe']

/** Returns `file:line: message` of the error that loading `files` must throw. */
export const captureLoadError = (files: Files, env = {}) => captureRejection(loadFiles(files, env))
