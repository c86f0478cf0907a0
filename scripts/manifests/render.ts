import { readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { format, resolveConfig } from 'prettier'
import { stringify } from 'yaml'
import { type ActionDefinition, toInputName } from '../../src/options/definition.js'
import { LIST_ACTION } from '../../src/options/list.js'
import { PLANS_ACTIONS } from '../../src/options/plans.js'

const REFERENCE_PAGE = 'docs/reference/actions.md'
const NOTICE = 'Generated from src/options by npm run manifests. Do not edit.'
const MARKER = `<!-- The rest of this page: ${NOTICE} -->`

/** The reusable workflows need the list action in a subdirectory: `uses: $/` cannot name the repository root. */
const LIST_ACTION_COPY: ActionDefinition = { ...LIST_ACTION, directory: 'list' }

function renderManifest({
  directory,
  name,
  description,
  icon,
  bundle,
  inputs,
  outputs
}: ActionDefinition): string {
  const inputEntries = Object.entries(inputs).map(([key, input]) => [
    toInputName(key),
    { description: input.description, required: input.required, default: input.default }
  ])
  const outputEntries = Object.entries(outputs).map(([key, text]) => [key, { description: text }])
  const manifest = {
    name,
    description,
    branding: { icon, color: 'purple' },
    inputs: Object.fromEntries(inputEntries) as object,
    outputs: outputEntries.length > 0 ? (Object.fromEntries(outputEntries) as object) : undefined,
    runs: { using: 'node24', main: posix.relative(`/${directory}`, `/dist/${bundle}/index.js`) }
  }
  return `# ${NOTICE}\n${stringify(manifest, { lineWidth: 0 })}`
}

function renderSection({ directory, name, description, inputs, outputs }: ActionDefinition): string {
  const inputRows = Object.entries(inputs).map(([key, input]) => {
    const defaultValue = input.default === undefined ? '' : `\`${input.default}\``
    return `| \`${toInputName(key)}\` | ${input.required ? 'required' : defaultValue} | ${input.description}. |`
  })
  const outputRows = Object.entries(outputs).map(([key, text]) => `| \`${key}\` | ${text}. |`)
  return [
    `## ${name}`,
    `\`uses: ${posix.join('OWNER/terramate-list-action', directory)}@v2\``,
    `${description}.`,
    ['| Input | Default | Description |', '|-|-|-|', ...inputRows].join('\n'),
    outputRows.length > 0 ? ['| Output | Description |', '|-|-|', ...outputRows].join('\n') : ''
  ].join('\n\n')
}

/** Returns the text of each generated file by its path. The current directory must be the repository root. */
export async function renderManifestFiles(): Promise<Record<string, string>> {
  const [introduction] = readFileSync(REFERENCE_PAGE, 'utf8').split(MARKER)
  const files = {
    [REFERENCE_PAGE]: [introduction, MARKER, ...[LIST_ACTION, ...PLANS_ACTIONS].map(renderSection)].join(
      '\n\n'
    )
  } as Record<string, string>
  for (const action of [LIST_ACTION, LIST_ACTION_COPY, ...PLANS_ACTIONS])
    files[posix.join(action.directory, 'action.yml')] = renderManifest(action)
  for (const [filepath, text] of Object.entries(files))
    files[filepath] = await format(text, { ...(await resolveConfig(filepath)), filepath })
  return files
}
