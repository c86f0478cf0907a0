// The `list` and `explain` commands, which take the same selection flags.
import { OptionError } from '../common/errors.js'
import { DEPENDENCY_FILTERS, type DependencyFilter } from '../graph/selection.js'
import type { OptionDefinition, OptionTable } from '../options/definition.js'
import { LIST_OPTIONS, type ListOptions } from '../options/list.js'
import { resolveListSettings } from '../options/list-settings.js'
import { writeJsonArray } from '../output/stack-json/json-array.js'
import type { StackSelectionResult } from '../pipeline/list-result.js'
import { type CommonFlags, USAGE, createCommonFlags, parseFormat } from './common-flags.js'
import { formatFlagsHelp, parseArguments, parseFlags } from './flags.js'
import { LIST_FORMATS } from './list-formats.js'
import type { CliOutput } from './output.js'
import { VERSION } from './version.js'

type DocumentedFlags = ListOptions & CommonFlags & { readonly why?: boolean; readonly version?: boolean }
type ListFlags = DocumentedFlags & Partial<Record<DependencyFilter, boolean>>

const FORMAT_NAMES = Object.keys(LIST_FORMATS) as (keyof typeof LIST_FORMATS)[]

const DOCUMENTED_FLAGS: OptionTable<DocumentedFlags> = {
  ...LIST_OPTIONS,
  why: { kind: 'boolean', description: 'In the text format, print the first reason for each change' },
  ...createCommonFlags(FORMAT_NAMES),
  version: { kind: 'boolean', description: 'Print the version' }
}

const FILTER_FLAG: OptionDefinition = { kind: 'boolean', description: 'A dependency filter' }
const LIST_FLAGS = {
  ...DOCUMENTED_FLAGS,
  ...Object.fromEntries(DEPENDENCY_FILTERS.map((name) => [name, FILTER_FLAG]))
} as OptionTable<ListFlags>

const formatHelp = (): string => `${USAGE}
Flags:
${formatFlagsHelp(DOCUMENTED_FLAGS)}

Each dependency filter is also a flag, such as --include-all-dependents. --no-FLAG turns a boolean flag off.
GITHUB_TOKEN authenticates requests to GitHub. Terramate's TM_ARG_* variables set the defaults of their flags.
`

async function selectByFlags(flags: ListFlags, output: CliOutput): Promise<StackSelectionResult> {
  const { location, runContext } = output.open(flags)
  const dependencyFilters = [
    flags.dependencyFilters ?? [],
    DEPENDENCY_FILTERS.filter((name) => flags[name])
  ].flat()
  const options = { ...flags, dependencyFilters, token: runContext.env.GITHUB_TOKEN }
  const { runList } = await import('../pipeline/list.js')
  return runList(location, resolveListSettings(options, location.workspace), runContext)
}

export async function runListCommand(args: readonly string[], output: CliOutput): Promise<void> {
  const flags = parseFlags<ListFlags>(LIST_FLAGS, args)
  if (flags.help) return output.print(formatHelp())
  if (flags.version) return output.print(`${VERSION}\n`)
  const format = parseFormat(FORMAT_NAMES, flags)
  const result = await selectByFlags(format === 'deleted' ? { ...flags, changed: true } : flags, output)
  const { maxWaves, maxJobs, rowFields, outputFile } = result.selection.settings

  // An option that the action would reject must fail here too, before anything is written.
  if (maxWaves || maxJobs || rowFields.length > 0) await result.buildMatrices()
  if (outputFile) writeJsonArray(outputFile, await result.serializeStacks())
  await LIST_FORMATS[format]({ result, output, showsReasons: flags.why ?? false })
  await result.writeTriggers()
}

export async function runExplainCommand(args: readonly string[], output: CliOutput): Promise<void> {
  const { flags, positionals } = parseArguments<ListFlags>(LIST_FLAGS, args, true)
  if (flags.help) return output.print(formatHelp())
  const [name] = positionals
  if (name === undefined || positionals.length > 1)
    throw new OptionError(
      'Invalid arguments of explain: expected one stack directory, as in terramate-list explain stacks/app.'
    )
  const [{ explainStack }, { formatExplanation }] = await Promise.all([
    import('../pipeline/explain.js'),
    import('../output/explanation.js')
  ])
  output.print(formatExplanation(await explainStack(name, await selectByFlags(flags, output))))
}
