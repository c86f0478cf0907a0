import type { SourceFile } from '../common/errors.js'
import type { Body } from '../hcl/syntax/ast.js'
import { type ParsedFile, type TypeFilter, parseFile } from '../hcl/syntax/parse.js'
import { MemoryBudget } from './memory-budget.js'

/** Parses the Terramate files of one run, and bounds the memory of all syntax trees that the run retains. */
export class ConfigParser extends MemoryBudget {
  private readonly firstVersionsByPath = new Map<string, { readonly text: string; readonly body: Body }>()

  /** Reuses the syntax tree of a file that another commit of the project has with the same path and text. */
  parseProjectFile(source: SourceFile, isLazyType?: TypeFilter): Body {
    const firstVersion = this.firstVersionsByPath.get(source.path)
    if (firstVersion?.text === source.text) return firstVersion.body
    const body = this.parseFile(source, isLazyType)
    if (!firstVersion) this.firstVersionsByPath.set(source.path, { text: source.text, body })
    return body
  }

  parseFile(source: SourceFile, isLazyType?: TypeFilter): Body {
    let body: ParsedFile
    try {
      body = parseFile(source, isLazyType)
    } catch (error) {
      if (!isLazyType) throw error
      // An error inside a skipped block can surface after that block, so a full parse locates it.
      body = parseFile(source)
    }
    this.chargeMemory(source, body.nodeCount)
    return body
  }
}
