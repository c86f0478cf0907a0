import { type Problem, type SourceFile, type SourcePosition, withErrorLocation } from '../common/errors.js'
import type { ProjectPath } from '../fs/paths.js'
import type { Body } from '../hcl/syntax/ast.js'
import { mapErrorLocation } from '../project/bundles/source-map.js'
import type { Stack } from '../project/model.js'
import type { GeneratedBody } from './content.js'
import type { FileDeclaration } from './declaration-index.js'
import type { FileEvaluation } from './generate-blocks.js'
import type { GeneratedFile } from './model.js'

/** Computes the properties of a file that most runs do not read. */
export interface FileServices {
  convertBody(body: GeneratedBody): Body
  computeDigest(declaration: FileDeclaration, result: FileEvaluation, stack: Stack | undefined): string
}

/** The result of a `FileDeclaration`. It is kept for the whole run, so it must not retain the scope of its stack. */
export class EvaluatedFile implements GeneratedFile {
  readonly path: ProjectPath
  readonly declaredAt: SourcePosition
  readonly text: string | undefined
  /** The content, for HCL in canonical form and without the header. */
  readonly canonicalText: string
  readonly error: Problem | undefined
  private cachedContent: Body | SourceFile | undefined
  private cachedDigest: string | undefined

  constructor(
    private readonly declaration: FileDeclaration,
    private readonly result: FileEvaluation,
    private readonly stack: Stack | undefined,
    private readonly services: FileServices
  ) {
    this.path = declaration.name
    this.declaredAt = declaration.declaredAt
    this.text = result.plainText
    this.canonicalText = result.text
    this.error = mapErrorLocation(result.error)
  }

  get body(): Body | undefined {
    const { body } = this.result
    return body && withErrorLocation(this.declaredAt, () => this.services.convertBody(body))
  }

  get content(): Body | SourceFile {
    return (this.cachedContent ??= this.body ?? { path: this.path, text: this.text ?? '' })
  }

  get digest(): string {
    return (this.cachedDigest ??= this.services.computeDigest(this.declaration, this.result, this.stack))
  }
}
