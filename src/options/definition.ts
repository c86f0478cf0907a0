// The form of an option table. The actions' inputs, the CLI's flags, the library's options, the action.yml
// files and their reference page are all derived from such tables.
import { OptionError, quote } from '../common/errors.js'
import { formatSuggestion } from './values.js'

export interface OptionDefinition {
  readonly kind: 'boolean' | 'text' | 'lines' | 'integer'
  readonly description: string
  /** The `default` in action.yml. */
  readonly default?: string
  readonly required?: true
  /** The placeholder for the value in `--help`. */
  readonly valueName?: string
  /** Terramate's one-letter flag. */
  readonly short?: string
  /** Terramate's long flag, where it differs from the option's name. */
  readonly alias?: string
  /** The variable that Terramate, and therefore the CLI, reads when the flag is absent. */
  readonly environmentVariable?: string
  /** True for an option that has no CLI flag. */
  readonly actionOnly?: true
}

export type OptionTable<Options> = Readonly<Record<keyof Options & string, OptionDefinition>>

export interface ActionDefinition {
  /** The directory of its action.yml, from the repository root. */
  readonly directory: string
  readonly name: string
  readonly description: string
  /** The `branding.icon`. */
  readonly icon: string
  /** The directory of its entry point in `dist/`. */
  readonly bundle: string
  readonly inputs: Readonly<Record<string, OptionDefinition>>
  /** Output name → description. */
  readonly outputs: Readonly<Record<string, string>>
}

/** Converts an option's camel-case `key` to its name as an input or a flag. */
export const toInputName = (key: string): string =>
  key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)

function parseValue(name: string, { kind }: OptionDefinition, text: string): string | boolean | number {
  if (kind === 'boolean') {
    if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true'
    throw new OptionError(`Invalid ${name} ${quote(text)}: expected true or false.`)
  }
  if (kind !== 'integer') return text
  if (/^\d+$/.test(text)) return Number(text)
  throw new OptionError(`Invalid ${name} ${quote(text)}: expected a positive integer.`)
}

/** Parses the text of each option. Blank text means unset, which is what an empty workflow expression gives. */
export function parseOptions<Options>(
  table: OptionTable<Options>,
  getText: (name: string, option: OptionDefinition) => string | undefined
): Options {
  const options: Record<string, unknown> = {}
  for (const [key, option] of Object.entries<OptionDefinition>(table)) {
    const name = toInputName(key)
    const text = getText(name, option)?.trim()
    if (text) options[key] = parseValue(name, option, text)
  }
  return options as Options
}

interface ValueType {
  readonly description: string
  readonly isValid: (value: unknown) => boolean
}

const VALUE_TYPES: Readonly<Record<OptionDefinition['kind'], ValueType>> = {
  boolean: { description: 'true or false', isValid: (value) => typeof value === 'boolean' },
  text: { description: 'a string', isValid: (value) => typeof value === 'string' },
  integer: { description: 'a number', isValid: (value) => typeof value === 'number' },
  lines: {
    description: 'a string or an array of strings',
    isValid: (value) => [value].flat().every((line) => typeof line === 'string')
  }
}

/** Validates a library caller's `options`, which may be untyped. A misspelled option would filter nothing. */
export function checkOptions<Options extends object>(table: OptionTable<Options>, options: Options): void {
  const definitions = new Map(Object.entries<OptionDefinition>(table))
  for (const [key, value] of Object.entries(options)) {
    const option = definitions.get(key)
    if (!option) {
      const keys = [...definitions.keys()]
      throw new OptionError(
        `Unknown option ${quote(key)}: expected one of ${keys.join(', ')}.${formatSuggestion(key, keys)}`
      )
    }
    const { description, isValid } = VALUE_TYPES[option.kind]
    if (value !== undefined && !isValid(value))
      throw new OptionError(`Invalid option ${key}: expected ${description}.`)
  }
}
