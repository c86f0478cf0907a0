import { toDiagnostic } from '../pipeline/diagnostics.js'
import { runExplainCommand, runListCommand } from './list-command.js'
import { CliOutput } from './output.js'

async function runCommand(args: readonly string[], output: CliOutput): Promise<void> {
  const [command, ...commandArgs] = args
  switch (command) {
    case 'list':
      return runListCommand(commandArgs, output)
    case 'explain':
      return runExplainCommand(commandArgs, output)
    case 'plans':
      return (await import('./plans-command.js')).runPlansCommand(commandArgs, output)
    case 'tfjson':
      return (await import('./plans-command.js')).runTfjsonCommand(commandArgs, output)
    default:
      return runListCommand(args, output)
  }
}

export async function runCli(args: readonly string[]): Promise<void> {
  const output = new CliOutput()
  try {
    await runCommand(args, output)
  } catch (error) {
    process.exitCode = 1
    output.report('error', toDiagnostic(error))
  }
}
