import { getOrInsertComputed } from '../common/cache.js'
import { type SourceFile, withErrorLocation } from '../common/errors.js'
import { loadCrypto } from '../common/builtin-modules.js'
import type { FsPath } from '../fs/paths.js'
import type { Scope } from '../hcl/eval/scope.js'
import type { Declaration, Evaluation } from './declaration.js'
import { computeFallbackValue } from './fallback.js'
import type { GlobalDefinition } from './global-graph.js'

/** Separates texts, and replaces the checkout path. Canonical HCL text never contains it unescaped. */
const MARKER = '\0'

/** Computes digests that do not depend on where the project is checked out. */
export class Digester {
  private readonly rootPattern: RegExp
  private readonly sourceDigests = new WeakMap<SourceFile, string>()

  /** @param headerStyle Identifies the header of generated HCL files. */
  constructor(
    private readonly fsRoot: FsPath,
    private readonly headerStyle: string
  ) {
    this.rootPattern = new RegExp(String.raw`(?<![\w.])${RegExp.escape(fsRoot)}(?![\w.-])`, 'g')
  }

  /** @param listGlobals Lists the definitions of the globals in `stackScope`. It is called only if `result` failed. */
  computeDigest(
    declaration: Declaration,
    result: Evaluation,
    stackScope: Scope,
    listGlobals: () => readonly GlobalDefinition[]
  ): string {
    return withErrorLocation(declaration.declaredAt, () => {
      const { text, error } = result
      stackScope.limiter.chargeSize(text.length)
      const isHclFile = declaration.kind === 'file' && result.plainText === undefined
      if (!error) return this.hashText(isHclFile ? this.headerStyle + MARKER + text : text)
      const { sources, values } = computeFallbackValue(declaration, error, listGlobals(), stackScope)
      const sourceDigests = sources.map((source) =>
        getOrInsertComputed(this.sourceDigests, source, () =>
          this.hashText(source.path + MARKER + source.text)
        )
      )
      return this.combineDigests([...sourceDigests, ...values.map((value) => this.hashText(value))])
    })
  }

  combineDigests(digests: readonly string[]): string {
    return this.hashText(MARKER + digests.join(MARKER))
  }

  private hashText(text: string): string {
    const portableText = text.includes(this.fsRoot) ? text.replace(this.rootPattern, MARKER) : text
    return loadCrypto().hash('sha256', portableText, 'base64url')
  }
}
