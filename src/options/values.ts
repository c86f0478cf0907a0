// Parses the text of option values: lists, globs, choices and paths.
import { resolve } from 'node:path'
import { OptionError, quote } from '../common/errors.js'
import { findNearestName } from '../common/nearest-name.js'
import { splitLines } from '../common/text.js'
import { type FsPath, replaceBackslashes } from '../fs/paths.js'

/** Text with one entry on each line, or an array of such texts. */
export type MultilineInput = string | readonly string[]

export const joinLines = (input: MultilineInput | undefined): string => [input ?? []].flat().join('\n')

const removeQuotes = (text: string): string => text.replace(/^(["'])(.*)\1$/s, '$2')

/** Returns the elements of `text` if it is a non-empty JSON array of strings, as `toJSON` in a workflow prints it. */
function parseJsonStrings(text: string): string[] | undefined {
  if (!/^\s*\[\s*"/.test(text)) return undefined
  try {
    const items = JSON.parse(text) as unknown[]
    return items.every((item) => typeof item === 'string') ? items : undefined
  } catch {
    return undefined
  }
}

/** A YAML flow sequence. A character class of a glob, such as `[ab]`, has none of the characters in the middle. */
const FLOW_SEQUENCE = /^\[(?=.*["',/*])\s*([^[\]]*)\]$/

/** Returns the lines of `input` without JSON or YAML list syntax, which an action input passes through as text. */
const parseLines = (input: MultilineInput | undefined): string[] =>
  splitLines(joinLines([input ?? []].flat().flatMap((text) => parseJsonStrings(text) ?? text)))
    .filter((line) => !/^#(\s|$)/.test(line))
    .map((line) => line.replace(/^-\s+/, '').replace(FLOW_SEQUENCE, '$1').trim())

/** Git quotes a path that is not ASCII, and writes its UTF-8 bytes as octal escapes. */
const decodeGitEscapes = (line: string): string =>
  line.startsWith('"')
    ? line.replace(/(?:\\[23][0-7]{2})+/g, (escapes) =>
        Buffer.from(
          escapes
            .split('\\')
            .slice(1)
            .map((digits) => parseInt(digits, 8))
        ).toString()
      )
    : line

/** Returns the lines of `input` without surrounding quotes. A line of several quoted entries gives each of them. */
export const parseEntries = (input: MultilineInput | undefined): string[] =>
  parseLines(input)
    .map(decodeGitEscapes)
    .flatMap((line) => (/^["']/.test(line) ? line.split(/(?<=["'])[\s,]+(?=["']|$)/) : line))
    .map(removeQuotes)
    .filter(Boolean)

/** A quoted entry, or a run of characters in which a comma is escaped or inside braces or brackets. */
const LIST_ITEM =
  /"[^"]*"(?=\s*(?:,|$))|'[^']*'(?=\s*(?:,|$))|(?=\S)(?:\\.|\{(?:[^{}]|\{[^{}]*\})*\}|\[[^[\]]*\]|[^,])+/g

/** A backslash that does not escape a bracket, a brace, a comma or `!` is a Windows separator. */
const WINDOWS_SEPARATOR = /\\(?![[\]{},!])/g

/** Returns the globs of `input`, separated by lines or commas, with `/` as the path separator. */
export const parseGlobs = (input: MultilineInput | undefined): string[] =>
  parseLines(input)
    .flatMap((line) => line.replace(/\s#\s.*/, '').match(LIST_ITEM) ?? [])
    .map((item) =>
      removeQuotes(item.trim().replace(/^!(["'])/, '$1!'))
        .replace(WINDOWS_SEPARATOR, '/')
        .replace(/(?<=.)\/\.?\/+/g, '/')
    )
    .filter(Boolean)

/** Returns a sentence, with a leading space, that proposes the candidate nearest to `name`. */
export function formatSuggestion(name: string, candidates: Iterable<string>): string {
  const nearestName = findNearestName(name, candidates)
  return nearestName === undefined ? '' : ` Did you mean ${quote(nearestName)}?`
}

/** Returns the one of `choices` that `text` names, in any letter case. */
export function parseChoice<const Choice extends string>(
  name: string,
  text: string,
  choices: readonly Choice[]
): Choice {
  const choice = choices.find((candidate) => candidate === text.toLowerCase())
  if (choice !== undefined) return choice
  throw new OptionError(
    `Invalid ${name} ${quote(text)}: expected one of ${choices.join(', ')}.${formatSuggestion(text, choices)}`
  )
}

/** Returns the distinct `choices` that `input` names, separated by commas or white space. */
export function parseChoices<const Choice extends string>(
  name: string,
  input: MultilineInput | undefined,
  choices: readonly Choice[]
): Choice[] {
  const words = parseLines(input).flatMap((line) => line.match(/[^\s,"'[\]]+/g) ?? [])
  return [...new Set(words.map((word) => parseChoice(name, word.replace(/^--/, ''), choices)))]
}

export function parseCount(name: string, value: number | undefined, max = Infinity): number | undefined {
  if (value === undefined || (Number.isInteger(value) && value >= 1 && value <= max)) return value
  const expected = max < Infinity ? `an integer from 1 to ${max}` : 'a positive integer'
  throw new OptionError(`Invalid ${name} ${value}: expected ${expected}.`)
}

/** Resolves the path option `name` against `workspace`. No shell has expanded `text` when it is an input. */
export function resolveUserPath(name: string, text: string, workspace: FsPath): FsPath {
  const path = replaceBackslashes(removeQuotes(text))
  if (/^(\$\{?\w+\}?|%\w+%)(\/|$)/.test(path)) {
    throw new OptionError(
      `Invalid ${name} ${quote(text)}: shell variables are not expanded. Use an expression such as \${{ runner.temp }}.`
    )
  }
  if (!/^~(\/|$)/.test(path)) return resolve(workspace, path)
  return resolve(process.getBuiltinModule('node:os').homedir(), `.${path.slice(1)}`)
}

/** As `resolveUserPath`, for an option that names a file to write. */
export function resolveOutputFile(name: string, text: string, workspace: FsPath): FsPath {
  if (!/[\\/]$/.test(removeQuotes(text))) return resolveUserPath(name, text, workspace)
  throw new OptionError(
    `Invalid ${name} ${quote(text)}: expected a file, but the trailing slash names a directory. Append a file name, such as stacks.json.`
  )
}
