// The Terraform files that the `generate` blocks of a unit write.
import { getOrInsertComputed } from '../common/cache.js'
import {
  type Problem,
  type SourceFile,
  type SourcePosition,
  addErrorLocation,
  resolveLocation
} from '../common/errors.js'
import { getBaseName, resolvePath } from '../fs/paths.js'
import { UNKNOWN_SEGMENT } from '../fs/path-spec.js'
import { containsUnknown, getStringCandidates, isAnalysisError } from '../hcl/abstract/value.js'
import { parseFile } from '../hcl/syntax/parse.js'
import type { VirtualFile } from '../terraform/model.js'
import { mayContainPath } from '../terraform/path-text.js'
import { type Setting, collectGenerateSettings, findMember, isKnownAs } from './blocks.js'
import type { TerragruntConfig } from './model.js'

export interface GeneratedCode {
  readonly files: readonly VirtualFile[]
  /** Set if a generated file can call a module or name a path, but too little of its text is known to parse it. */
  readonly unknownReason: Problem | undefined
}

/** The files that Terraform loads from its working directory. */
export const TERRAFORM_INPUT_FILE = /\.(?:tf|tofu|tfvars)(?:\.json)?$/

const UNKNOWN_OUTSIDE_STRING = new RegExp(
  [
    String.raw`(?<string>"(?:[^"\\\n]|\\.)*")`,
    // At the start of a line and not as a key or an element, it is the output of a directive such as `%{ for }`.
    String.raw`(?<lines>^[ \t]*\0+(?![ \t]*[=:,\0]))`,
    String.raw`(?<name>(?<=[\w.])\0+|\0+(?=\w))`,
    String.raw`\0+`
  ].join('|'),
  'gm'
)
const MODULE_BLOCK = /^[ \t\0]*"?module\b/m

/** Makes `text` parsable. Outside strings, an unknown segment is dropped, or becomes a part of a name, or a string. */
const replaceUnknownSegments = (text: string): string =>
  text.replace(UNKNOWN_OUTSIDE_STRING, (_, string?: string, lines?: string, name?: string) => {
    if (lines) return ''
    return string ?? (name ? '_' : `"${UNKNOWN_SEGMENT}"`)
  })

function isParsable(name: string, source: SourceFile): boolean {
  try {
    if (name.endsWith('.json')) JSON.parse(source.text)
    else parseFile(source)
    return true
  } catch (error) {
    if (error instanceof SyntaxError || isAnalysisError(error)) return false
    throw error
  }
}

/** Evaluates `generate` blocks. Units that generate the same text from the same block share one `SourceFile`. */
export class TerraformCodeGenerator {
  private readonly sourcesByBlock = new Map<SourcePosition, Map<string, SourceFile | undefined>>()

  generateCode(unit: TerragruntConfig, listExistingNames: () => ReadonlySet<string>): GeneratedCode {
    const files: VirtualFile[] = []
    let unknownReason: Problem | undefined
    for (const setting of collectGenerateSettings(unit).values()) {
      const name = findFileName(setting, listExistingNames)
      const contents = name === undefined ? undefined : findMember(setting.value, 'contents')
      if (name === undefined || !contents) continue
      for (const [index, text] of getStringCandidates(contents).entries()) {
        const content = this.getSource(name, text, setting.position)
        // Alternative texts of one file need distinct names, because a file replaces another of its name.
        if (content) files.push({ name: index === 0 ? name : `${index}-${name}`, content })
        else if (MODULE_BLOCK.test(text) || mayContainPath(unit.files.tree, text))
          unknownReason ??= addErrorLocation(contents.unknownReason, setting.position)
      }
    }
    return { files, unknownReason }
  }

  private getSource(name: string, text: string, position: SourcePosition): SourceFile | undefined {
    const sourcesByText = getOrInsertComputed(
      this.sourcesByBlock,
      position,
      () => new Map<string, SourceFile | undefined>()
    )
    return getOrInsertComputed(sourcesByText, text, () => {
      const isPartial = containsUnknown(text)
      let code = isPartial ? replaceUnknownSegments(text) : text
      if (name.endsWith('.json')) code = code.replaceAll(UNKNOWN_SEGMENT, '\\u0000')
      // The padding makes the line numbers in messages point at the `generate` block.
      const padding = '\n'.repeat((resolveLocation(position).line ?? 1) - 1)
      const source = { path: position.source.path, text: padding + code }
      return !isPartial || isParsable(name, source) ? source : undefined
    })
  }
}

/** Returns the name of the Terraform file that `setting` writes to the working directory, if it writes one. */
function findFileName({ value }: Setting, listExistingNames: () => ReadonlySet<string>): string | undefined {
  const path = findMember(value, 'path')
  const [rawPath = ''] = path ? getStringCandidates(path) : []
  const name = getBaseName(rawPath)
  if (!TERRAFORM_INPUT_FILE.test(name) || resolvePath('/', `./${rawPath}`) !== `/${name}`) return undefined
  if (isKnownAs(findMember(value, 'disable'), 'true')) return undefined
  return isKnownAs(findMember(value, 'if_exists'), 'skip') && listExistingNames().has(name) ? undefined : name
}
