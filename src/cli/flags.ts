import { type ParseArgsConfig, parseArgs } from 'node:util'
import { OptionError, getErrorMessage } from '../common/errors.js'
import { formatSuggestion } from '../options/values.js'
import { type OptionDefinition, type OptionTable, parseOptions, toInputName } from '../options/definition.js'

type FlagConfig = NonNullable<ParseArgsConfig['options']>

function createFlagConfig<Options>(table: OptionTable<Options>): FlagConfig {
  const config: FlagConfig = {}
  for (const [key, { kind, short, alias, actionOnly }] of Object.entries<OptionDefinition>(table)) {
    if (actionOnly) continue
    const type = kind === 'boolean' ? 'boolean' : 'string'
    config[toInputName(key)] = { type, multiple: true, ...(short && { short }) }
    if (alias) config[alias] = { type, multiple: true }
  }
  return config
}

/** Converts the further spellings of a boolean that Terramate accepts. A number is a count, as of `--verbose`. */
function normalizeBoolean(text: string): string {
  if (/^(0+|no)$/i.test(text)) return 'false'
  return /^(\d+|yes)$/i.test(text) ? 'true' : text
}

/** Rewrites `--changed=false` as `--no-changed`, because `parseArgs` takes no value for a boolean flag. */
function rewriteBooleanFlag(arg: string, config: FlagConfig): string {
  const { name = '', value = '' } = /^--(?<name>[\w-]+)=(?<value>\w+)$/.exec(arg)?.groups ?? {}
  if (config[name]?.type !== 'boolean') return arg
  return { true: `--${name}`, false: `--no-${name}` }[normalizeBoolean(value).toLowerCase()] ?? arg
}

function createFlagError(error: unknown, config: FlagConfig): OptionError {
  const message = getErrorMessage(error)
  const unknownFlag = /^Unknown option '(?<flag>--[^']*)'/.exec(message)?.groups?.flag
  const flags = Object.keys(config).map((name) => `--${name}`)
  const text = unknownFlag
    ? `Unknown flag ${unknownFlag}.${formatSuggestion(unknownFlag, flags)}`
    : message.replace(/\.?$/, '.')
  return new OptionError(`${text} See terramate-list --help.`, undefined, { cause: error })
}

/** Parses `args`. The last of a repeated flag wins, unless the option takes lines. */
export function parseArguments<Options>(
  table: OptionTable<Options>,
  args: readonly string[],
  allowPositionals: boolean
): { flags: Options; positionals: readonly string[] } {
  const config = createFlagConfig(table)
  // `allowNegative` would read `--no-tags` as the negation of `--tags`.
  const negations = Object.entries(config).filter(([, { type }]) => type === 'boolean')
  for (const [name] of negations) config[`no-${name}`] = { type: 'boolean', multiple: true }
  let tokens
  try {
    const rewrittenArgs = args.map((arg) => rewriteBooleanFlag(arg, config))
    tokens = parseArgs({ args: rewrittenArgs, options: config, allowPositionals, tokens: true }).tokens
  } catch (error) {
    throw createFlagError(error, config)
  }
  const flagTokens = tokens.filter((token) => token.kind === 'option')
  const flags = parseOptions(table, (name, { kind, alias, environmentVariable }) => {
    const values = flagTokens.flatMap((token) => {
      if (token.name === name || token.name === alias) return token.value ?? 'true'
      return kind === 'boolean' && token.name === `no-${name}` ? 'false' : []
    })
    if (values.length > 0) return kind === 'lines' ? values.join('\n') : values.at(-1)
    const value = environmentVariable && process.env[environmentVariable]
    return value && kind === 'boolean' ? normalizeBoolean(value) : value
  })
  return { flags, positionals: tokens.flatMap((token) => (token.kind === 'positional' ? token.value : [])) }
}

export const parseFlags = <Options>(table: OptionTable<Options>, args: readonly string[]): Options =>
  parseArguments(table, args, false).flags

export function formatFlagsHelp<Options>(table: OptionTable<Options>): string {
  const flags = Object.entries<OptionDefinition>(table).filter(([, { actionOnly }]) => !actionOnly)
  const lines = flags.map(([key, { short, valueName, description }]) => {
    const flag = `${short ? `-${short},` : '   '} --${toInputName(key)}${valueName ? ` ${valueName}` : ''}`
    return `  ${flag.padEnd(37)}${description}`
  })
  return lines.join('\n')
}
