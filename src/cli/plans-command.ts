import { OptionError } from '../common/errors.js'
import type { OptionTable } from '../options/definition.js'
import {
  PLANS_OPTIONS,
  type PlansOptions,
  REDACT_OPTIONS,
  type RedactOptions,
  VERIFY_OPTIONS,
  type VerifyOptions,
  resolvePlansSettings,
  resolveRedactSettings,
  resolveVerifySettings
} from '../options/plans.js'
import { warnAboutGitHubLimits } from '../output/matrix/github-limits.js'
import { writeJsonArray } from '../output/stack-json/json-array.js'
import { MAX_SUMMARY_BYTES } from '../output/summary/markdown.js'
import { resolveWorkspace } from '../pipeline/project-location.js'
import { type CommonFlags, USAGE, createCommonFlags, parseFormat } from './common-flags.js'
import { formatFlagsHelp, parseFlags } from './flags.js'
import type { CliOutput } from './output.js'

type VerbosityFlags = Pick<CommonFlags, 'quiet' | 'verbose' | 'help'>

const PLANS_FORMATS = ['text', 'json', 'matrix', 'waves', 'drifted', 'deleted', 'markdown'] as const
const COMMON_FLAGS = createCommonFlags(PLANS_FORMATS)
const VERBOSITY_FLAGS: OptionTable<VerbosityFlags> = {
  quiet: COMMON_FLAGS.quiet,
  verbose: COMMON_FLAGS.verbose,
  help: COMMON_FLAGS.help
}

const PLANS_FLAGS: OptionTable<PlansOptions & CommonFlags> = { ...PLANS_OPTIONS, ...COMMON_FLAGS }
const REDACT_FLAGS: OptionTable<RedactOptions & VerbosityFlags> = { ...REDACT_OPTIONS, ...VERBOSITY_FLAGS }
const VERIFY_FLAGS: OptionTable<VerifyOptions & VerbosityFlags> = { ...VERIFY_OPTIONS, ...VERBOSITY_FLAGS }

const formatHelp = <Flags>(command: string, flags: OptionTable<Flags>): string =>
  `${USAGE}\nFlags of ${command}:\n${formatFlagsHelp(flags)}\n`

async function runAnalyzeCommand(args: readonly string[], output: CliOutput): Promise<void> {
  const flags = parseFlags<PlansOptions & CommonFlags>(PLANS_FLAGS, args)
  if (flags.help) return output.print(formatHelp('plans', PLANS_FLAGS))
  const format = parseFormat(PLANS_FORMATS, flags)
  if (format === 'deleted' && !flags.deleted) throw new OptionError('--format deleted needs --deleted.')
  const { location, runContext } = output.open(flags)
  const settings = resolvePlansSettings(flags, location.workspace)
  const { runPlans } = await import('../pipeline/plans.js')
  const report = await runPlans(location, settings, runContext)
  // As in the action, the summary shows the usable plans even if the command fails.
  if (format === 'markdown') output.print(report.renderSummary(MAX_SUMMARY_BYTES))
  const result = report.getResult()

  if (settings.outputFile) writeJsonArray(settings.outputFile, result.stacks)
  if (format === 'markdown') return
  if (format === 'text') return output.print(result.formatText())
  if (format === 'json') return output.printArray(result.stacks)
  if (format !== 'deleted') warnAboutGitHubLimits({ [format]: result[format] }, runContext.warn)
  output.printJson(`${JSON.stringify(result[format])}\n`)
}

async function runRedactCommand(args: readonly string[], output: CliOutput): Promise<void> {
  const flags = parseFlags<RedactOptions & VerbosityFlags>(REDACT_FLAGS, args)
  if (flags.help) return output.print(formatHelp('plans redact', REDACT_FLAGS))
  const settings = resolveRedactSettings(flags, resolveWorkspace('.'))
  const { redactPlans } = await import('../pipeline/plans-redact.js')
  output.print(`${await redactPlans(settings, output.createContext(flags))}\n`)
}

async function runVerifyCommand(args: readonly string[], output: CliOutput): Promise<void> {
  const flags = parseFlags<VerifyOptions & VerbosityFlags>(VERIFY_FLAGS, args)
  if (flags.help) return output.print(formatHelp('plans verify', VERIFY_FLAGS))
  const { location, runContext } = output.open(flags)
  const { verifyPlans } = await import('../pipeline/plans-verify.js')
  await verifyPlans(location, resolveVerifySettings(flags, location.workspace), runContext)
}

export function runPlansCommand(args: readonly string[], output: CliOutput): Promise<void> {
  if (args[0] === 'redact') return runRedactCommand(args.slice(1), output)
  if (args[0] === 'verify') return runVerifyCommand(args.slice(1), output)
  return runAnalyzeCommand(args, output)
}

export async function runTfjsonCommand([file, ...rest]: readonly string[], output: CliOutput): Promise<void> {
  if (file === '--help' || file === '-h') return output.print(USAGE)
  if (file === undefined || rest.length > 0)
    throw new OptionError('Invalid arguments: expected terramate-list tfjson FILE.')
  const { dumpDocument } = await import('../tfjson/dump.js')
  output.printJson(dumpDocument(file))
}
