// Splits shell commands, and extracts the Terraform options that set variables or backend settings.
import { getOrInsertComputed } from '../common/cache.js'
import { UNKNOWN_SEGMENT } from '../fs/path-spec.js'

export interface TerraformOptions {
  /** From `-var name=value`. */
  readonly variables: ReadonlyMap<string, readonly string[]>
  /** From `TF_VAR_name=value`. */
  readonly environmentVariables: ReadonlyMap<string, readonly string[]>
  readonly variableFiles: readonly string[]
  /** From `-backend-config name=value`. */
  readonly backendSettings: ReadonlyMap<string, readonly string[]>
  readonly backendFiles: readonly string[]
}

const SHELL_TOKEN = /"[^"]*"|'[^']*'|\\[ "']|[^\s;|&()<>`"'\\]+|\\|(?<separator>.)/gs
const SHELL_VARIABLE = /\$(?:\w+|\{[^{}]*\})/g
const OPTION = /^--?(?<option>var|var-file|backend-config)(?:=(?<argument>.*))?$/s
const ASSIGNMENT = /^(?<name>[\w-]+)=(?<value>.*)$/s
const ENVIRONMENT_PREFIX = 'TF_VAR_'

function unquoteToken(token: string): string {
  if (token.startsWith('"') || token.startsWith("'")) return token.slice(1, -1)
  return token.length === 2 && token.startsWith('\\') ? token.slice(1) : token
}

/** Returns the words of a shell command without their quotes. A shell variable becomes `UNKNOWN_SEGMENT`. */
export function splitShellWords(command: string): string[] {
  const words: string[] = []
  let word = ''
  for (const match of command.replace(SHELL_VARIABLE, UNKNOWN_SEGMENT).matchAll(SHELL_TOKEN)) {
    if (match.groups?.separator === undefined) word += unquoteToken(match[0])
    else if (word !== '') {
      words.push(word)
      word = ''
    }
  }
  return word === '' ? words : [...words, word]
}

const NO_OPTIONS: TerraformOptions = {
  variables: new Map(),
  environmentVariables: new Map(),
  variableFiles: [],
  backendSettings: new Map(),
  backendFiles: []
}

export function parseTerraformOptions(words: readonly string[]): TerraformOptions {
  if (
    !words.some(
      (word) => word.includes('-var') || word.includes('-backend') || word.startsWith(ENVIRONMENT_PREFIX)
    )
  ) {
    return NO_OPTIONS
  }
  const variables = new Map<string, string[]>()
  const environmentVariables = new Map<string, string[]>()
  const backendSettings = new Map<string, string[]>()
  const variableFiles: string[] = []
  const backendFiles: string[] = []
  const addAssignment = (target: Map<string, string[]>, text: string): boolean => {
    const { name, value = '' } = ASSIGNMENT.exec(text)?.groups ?? {}
    if (name !== undefined) getOrInsertComputed(target, name, () => []).push(value)
    return name !== undefined
  }
  for (const [index, word] of words.entries()) {
    if (word.startsWith(ENVIRONMENT_PREFIX))
      addAssignment(environmentVariables, word.slice(ENVIRONMENT_PREFIX.length))
    if (!word.startsWith('-')) continue
    const { option, argument = words[index + 1] } = OPTION.exec(word)?.groups ?? {}
    if (argument === undefined) continue
    if (option === 'var') addAssignment(variables, argument)
    else if (option === 'var-file') variableFiles.push(argument)
    else if (option === 'backend-config' && !addAssignment(backendSettings, argument))
      backendFiles.push(argument)
  }
  return { variables, environmentVariables, variableFiles, backendSettings, backendFiles }
}
