import { OptionError } from '../common/errors.js'
import type { OptionTable } from '../options/definition.js'
import { parseChoice } from '../options/values.js'
import type { VerbosityOptions } from './output.js'

export interface CommonFlags extends VerbosityOptions {
  readonly format?: string
  readonly logFmt?: string
  readonly logDestination?: string
  readonly help?: boolean
}

export const createCommonFlags = (formats: readonly string[]): OptionTable<CommonFlags> => ({
  format: {
    kind: 'text',
    valueName: 'FORMAT',
    description: `The output format: ${formats.join(', ')}. The default is text`
  },
  quiet: { kind: 'boolean', environmentVariable: 'TM_ARG_QUIET', description: 'Print no warnings' },
  verbose: {
    kind: 'boolean',
    short: 'v',
    environmentVariable: 'TM_ARG_VERBOSE',
    description: 'Print the base commit, and the duration of each phase'
  },
  logLevel: {
    kind: 'text',
    valueName: 'LEVEL',
    environmentVariable: 'TM_ARG_LOG_LEVEL',
    description: "Terramate's log level: above warn means --quiet, and below warn means --verbose"
  },
  logFmt: { kind: 'text', valueName: 'FORMAT', description: 'Ignored: diagnostics are always text' },
  logDestination: {
    kind: 'text',
    valueName: 'STREAM',
    description: 'Ignored: diagnostics always go to stderr'
  },
  help: { kind: 'boolean', short: 'h', description: 'Print this help' }
})

export const USAGE = `Usage:
  terramate-list [list] [flags]         List the stacks of a project
  terramate-list explain STACK [flags]  Show whether the flags select a stack, with its reasons, inputs and edges
  terramate-list plans [flags]          Read the stacks' plans, and list the stacks that need an apply
  terramate-list plans redact [flags]   Copy the plans without their values
  terramate-list plans verify [flags]   Check that new plans contain only reviewed changes
  terramate-list tfjson FILE            Validate a plan, state or provider schema, and print it
  terramate-list --version              Print the version
`

export function parseFormat<const Format extends string>(
  formats: readonly Format[],
  flags: CommonFlags & { maxWaves?: number }
): Format {
  const format = parseChoice('--format', flags.format ?? 'text', formats)
  if (format === 'waves' && flags.maxWaves === undefined)
    throw new OptionError('--format waves needs --max-waves.')
  return format
}
