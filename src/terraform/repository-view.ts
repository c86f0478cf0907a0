import { checkAndMarkSeen } from '../common/cache.js'
import {
  type SourceFile,
  type SourceLocation,
  type SourcePosition,
  type Warn,
  withErrorLocation
} from '../common/errors.js'
import type { EntryKind, FileTree } from '../fs/file-tree.js'
import {
  type ProjectPath,
  ROOT,
  type RepositoryPath,
  getBaseName,
  getParentPath,
  toProjectPath,
  toRepositoryPath
} from '../fs/paths.js'
import { applyOverlay } from '../generate/overlay-tree.js'
import { StepLimiter } from '../hcl/eval/step-limiter.js'
import type { RepositoryLayout } from '../project/model.js'
import { FileSearch } from './file-search.js'
import type { VirtualFile } from './model.js'

interface ProjectFiles {
  readonly tree: FileTree
  readonly repository?: Pick<RepositoryLayout, 'tree' | 'prefix'> | undefined
}

/** Returns the uncommitted generated files below `directory`. */
type GeneratedFileLister = (directory: RepositoryPath) => readonly VirtualFile[]

/** Adds the generated files that have a text to `tree`. A stack is evaluated only when its directory is listed. */
function addGeneratedFiles(tree: FileTree, listGeneratedFiles: GeneratedFileLister): FileTree {
  const listEntries = (directory: RepositoryPath): Map<string, EntryKind> | undefined => {
    const entries = new Map<string, EntryKind>()
    for (const { name, content } of listGeneratedFiles(directory)) {
      const [firstSegment = name] = name.split('/')
      if ('text' in content) entries.set(firstSegment, firstSegment === name ? 'file' : 'directory')
    }
    return entries.size > 0 ? entries : undefined
  }
  const findContent = (file: RepositoryPath): string | undefined => {
    const { content } =
      listGeneratedFiles(getParentPath(file)).find(({ name }) => name === getBaseName(file)) ?? {}
    return content && 'text' in content ? content.text : undefined
  }
  return applyOverlay(tree, { listEntries, findContent }, tree.fsRoot)
}

/** The whole repository, which Terraform and Terragrunt code can reach even outside the project root. */
export class RepositoryView {
  readonly tree: FileTree
  /** The tree that file functions read: `tree`, with the uncommitted generated files. */
  readonly dataTree: FileTree
  readonly files: FileSearch
  /** Separate from the project's limiter: exhausting it makes values unknown, and must not fail Terramate's evaluation. */
  readonly limiter = new StepLimiter()
  readonly warn: Warn
  private readonly prefix: RepositoryPath
  private readonly reportedMessages = new Set<string>()

  constructor({ tree, repository }: ProjectFiles, warn: Warn, listGeneratedFiles?: GeneratedFileLister) {
    this.tree = repository?.tree ?? tree
    this.prefix = repository?.prefix ?? ROOT
    this.dataTree = listGeneratedFiles ? addGeneratedFiles(this.tree, listGeneratedFiles) : this.tree
    this.files = new FileSearch(this.dataTree, (path) => this.readSource(path, this.dataTree))
    this.warn = warn
  }

  toRepositoryPath(path: ProjectPath): RepositoryPath {
    return toRepositoryPath(path, this.prefix)
  }

  /** A path outside the project starts with `/..`. */
  toProjectPath(path: RepositoryPath): ProjectPath {
    return toProjectPath(path, this.prefix)
  }

  /** Reads `file`. The result has its project path, for messages. */
  readSource(file: RepositoryPath, tree = this.tree): SourceFile {
    const path = this.toProjectPath(file)
    return { path, text: withErrorLocation({ file: path }, () => tree.readText(file)) }
  }

  warnOnce(message: string, where: SourceLocation | SourcePosition): void {
    if (!checkAndMarkSeen(this.reportedMessages, message)) this.warn(message, where)
  }
}
