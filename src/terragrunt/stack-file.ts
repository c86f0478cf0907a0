// Expands a `terragrunt.stack.hcl` in memory, as `terragrunt stack generate` would on disk.
import { type Problem, type SourcePosition, addErrorLocation, quote } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { type RepositoryPath, joinPath } from '../fs/paths.js'
import { HclError } from '../hcl/error.js'
import { findAttribute } from '../hcl/syntax/ast.js'
import { parseFile } from '../hcl/syntax/parse.js'
import { expandBlock, findSetting, isDisabled, listBlocks, listEffectiveBlocks } from './blocks.js'
import { type ConfigContext, loadConfig } from './config.js'
import { tryAnalyze } from './errors.js'
import { STACK_FILE } from './file-names.js'
import type { TerragruntFiles } from './files.js'
import type { GeneratedSettings, ScopedBlock, TerragruntConfig } from './model.js'
import { type LocalSource, resolveSource } from './sources.js'
import { findGeneratedDirectory } from './variables.js'

/** A directory that a `unit` or `stack` block generates. */
export interface Component {
  readonly block: ScopedBlock
  readonly directory: RepositoryPath
  readonly position: SourcePosition
  /** Undefined if the source is remote. */
  readonly localSource: LocalSource | undefined
  /** The unit or stack file in `directory`. For a remote source, it is an assumed unit. */
  readonly config: TerragruntConfig | undefined
}

export interface StackExpansion {
  /** The components at every level of nesting. */
  readonly components: readonly Component[]
  /** Why components may be missing. */
  readonly unknownReasons: readonly Problem[]
}

interface PendingStackFile {
  readonly config: TerragruntConfig
  /** The stored directories of this stack file and of those that generate it. */
  readonly sourceChain: readonly RepositoryPath[]
}

/** The name that Terragrunt recommends for the configuration that every unit includes. */
const ROOT_CONFIG_FILE = 'root.hcl'

/** A placeholder for the directory of a component whose `path` is unknown. Only its depth and ancestors matter. */
const PLACEHOLDER_DIRECTORY = '.terragrunt-stack/unknown'

/**
 * The code of a remote unit is not available. It is assumed to include the nearest `root.hcl`, as the units of
 * catalogs conventionally do, because otherwise a change of that file would select nothing.
 */
function loadAssumedUnit(
  context: ConfigContext,
  files: TerragruntFiles,
  directory: RepositoryPath,
  generatedSettings: GeneratedSettings,
  { source }: SourcePosition
): TerragruntConfig {
  const hasRootConfig = files.searchParents(directory, ROOT_CONFIG_FILE).foundPath !== undefined
  const text = hasRootConfig ? `include "root" { path = find_in_parent_folders("${ROOT_CONFIG_FILE}") }` : ''
  const body = parseFile({ path: source.path, text })
  return loadConfig(context, files, joinPath(directory, 'terragrunt.hcl'), { body, generatedSettings })
}

function readGeneratedSettings(block: ScopedBlock): GeneratedSettings {
  const values = findAttribute(block.body, 'values')?.expression
  return {
    getValues: values && (() => block.evaluator.evaluate(values)),
    autoinclude: listBlocks([block], 'autoinclude')[0]
  }
}

class StackFileExpander {
  readonly components: Component[] = []
  readonly unknownReasons: Problem[] = []
  private readonly queue: PendingStackFile[] = []

  constructor(private readonly context: ConfigContext) {}

  expand(stackFile: TerragruntConfig): void {
    this.queue.push({ config: stackFile, sourceChain: [stackFile.directory] })
    for (const pending of this.queue) {
      if (this.components.length > LIMITS.stackFileComponents.max) {
        const path = stackFile.files.repository.toProjectPath(stackFile.file)
        this.unknownReasons.push(
          new LimitExceededError(quote(path), LIMITS.stackFileComponents, { file: path })
        )
        return
      }
      this.collectErrors(() => this.expandLevel(pending))
    }
  }

  private collectErrors<Result>(work: () => Result): Result | undefined {
    return tryAnalyze(work, (error) => this.unknownReasons.push(error))
  }

  private expandLevel({ config: stackFile, sourceChain }: PendingStackFile): void {
    const layers = stackFile.listLayers()
    const declarations = [...listEffectiveBlocks(layers, 'unit'), ...listEffectiveBlocks(layers, 'stack')]
      .flatMap(expandBlock)
      .filter((block) => !isDisabled(block))
      .flatMap((block, index) => this.declareComponents(stackFile, block, index))
    // Components with several candidate sources share a directory, so each further candidate needs its own view.
    const sourcesByDirectory = new Map<RepositoryPath, RepositoryPath>()
    for (const { directory, localSource } of declarations) {
      if (localSource?.directory !== undefined) sourcesByDirectory.set(directory, localSource.directory)
    }
    const sharedFiles = stackFile.files.addCopies(sourcesByDirectory)
    for (const declaration of declarations) {
      const { directory, localSource } = declaration
      const sourceDirectory = localSource?.directory
      const files =
        sourceDirectory === undefined || sourceDirectory === sourcesByDirectory.get(directory)
          ? sharedFiles
          : stackFile.files.addCopies(new Map([[directory, sourceDirectory]]))
      const config = this.collectErrors(() => this.loadComponentConfig(declaration, files, sourceChain))
      this.components.push({ ...declaration, config })
    }
  }

  /** Returns one declaration for each source that `block` can have. */
  private declareComponents(
    stackFile: TerragruntConfig,
    block: ScopedBlock,
    index: number
  ): Omit<Component, 'config'>[] {
    const source = resolveSource(stackFile, [block])
    if (!source)
      throw new HclError(`Invalid ${block.body.type} block: expected the attribute "source".`, block.body)
    const { position, localSources, remoteSubdirectory, unknownReason } = source
    if (unknownReason) this.unknownReasons.push(unknownReason)
    let directory = findGeneratedDirectory(stackFile, block)
    if (directory === undefined) {
      const pathReason = findSetting(block, 'path')?.value.unknownReason
      if (pathReason instanceof HclError) this.unknownReasons.push(addErrorLocation(pathReason, block.body))
      directory = joinPath(stackFile.directory, `${PLACEHOLDER_DIRECTORY}-${index}`)
    }
    const candidates = remoteSubdirectory === undefined ? localSources : [...localSources, undefined]
    return candidates.map((localSource) => ({ block, directory, position, localSource }))
  }

  private loadComponentConfig(
    { block, directory, position, localSource }: Omit<Component, 'config'>,
    files: TerragruntFiles,
    sourceChain: readonly RepositoryPath[]
  ): TerragruntConfig | undefined {
    const isStack = block.body.type === 'stack'
    const generatedSettings = readGeneratedSettings(block)
    if (!localSource) {
      const unitSettings = isStack ? { ...generatedSettings, autoinclude: undefined } : generatedSettings
      return loadAssumedUnit(this.context, files, directory, unitSettings, position)
    }
    const file = isStack ? files.findFile(directory, STACK_FILE) : files.findUnitFile(directory)
    if (file === undefined || localSource.directory === undefined) return undefined
    const config = loadConfig(this.context, files, file, { generatedSettings })
    if (!isStack) return config
    if (sourceChain.includes(localSource.directory)) {
      throw new HclError(
        `The stack source ${quote(localSource.source)} includes itself. Break the cycle.`,
        position
      )
    }
    this.queue.push({ config, sourceChain: [...sourceChain, localSource.directory] })
    return config
  }
}

export function expandStackFile(context: ConfigContext, stackFile: TerragruntConfig): StackExpansion {
  const expander = new StackFileExpander(context)
  expander.expand(stackFile)
  return { components: expander.components, unknownReasons: expander.unknownReasons }
}
