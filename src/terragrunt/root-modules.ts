// Presents a unit as the Terraform root modules that it can run.
import { memoize, once } from '../common/cache.js'
import type { Problem } from '../common/errors.js'
import { UNKNOWN_SEGMENT } from '../fs/path-spec.js'
import { type RepositoryPath, joinPath, resolvePath } from '../fs/paths.js'
import { createKnownValue, selectElements } from '../hcl/abstract/value.js'
import type { BackendSetting, RootModule, VirtualFile } from '../terraform/model.js'
import type { RepositoryView } from '../terraform/repository-view.js'
import { evaluateInputs, findMember, findRemoteState, listBlocks } from './blocks.js'
import { listCommandWords } from './commands.js'
import { CACHE_DIRECTORY } from './file-names.js'
import { TERRAFORM_INPUT_FILE, TerraformCodeGenerator } from './generated-code.js'
import { type PathInput, PathInputFinder } from './input-paths.js'
import type { TerragruntConfig } from './model.js'
import { type LocalSource, type ResolvedSource, resolveSource } from './sources.js'

/** One way in which a unit can run Terraform. A unit has several only if its source has several candidates. */
export interface UnitRun {
  readonly rootModule: RootModule
  /** Undefined if the unit has no source or a remote one. */
  readonly localSource: LocalSource | undefined
  /** True if the Terraform code is downloaded, so that it cannot be analyzed. */
  readonly isRemote: boolean
  /** See `GeneratedCode`. */
  readonly unknownReason: Problem | undefined
}

export interface UnitRuns {
  readonly source: ResolvedSource | undefined
  readonly runs: readonly UnitRun[]
  readonly listPathInputs: () => readonly PathInput[]
}

/** Terragrunt downloads a source to two levels of hashed directory names in the unit's cache directory. */
const DOWNLOAD_DIRECTORY = `${CACHE_DIRECTORY}/hash/hash`

function findBackend(unit: TerragruntConfig): BackendSetting | undefined {
  const remoteState = findRemoteState(unit)?.value
  const type = remoteState && findMember(remoteState, 'backend')
  return type && { type, config: findMember(remoteState, 'config') ?? createKnownValue(null) }
}

export class RootModuleBuilder {
  private readonly codeGenerator = new TerraformCodeGenerator()
  private readonly pathInputFinder = new PathInputFinder()

  constructor(private readonly repository: RepositoryView) {}

  /** `isAssumed` is true for a unit whose own file is remote. */
  buildRuns(unit: TerragruntConfig, isAssumed: boolean): UnitRuns {
    const source = resolveSource(unit, listBlocks(unit.listLayers(), 'terraform'))
    const storedDirectory = unit.files.toStoredPath(unit.directory)
    const getInputs = once(() => evaluateInputs(unit))
    const listPathInputs = once(() => this.pathInputFinder.listPathInputs(unit.files.tree, getInputs()))
    const createRun = (
      directory: RepositoryPath,
      localSource: LocalSource | undefined,
      isRemote: boolean
    ): UnitRun => {
      // The files of a generated unit exist only in the directory that they are copied from.
      const hasCopiedFiles = storedDirectory !== unit.directory && storedDirectory !== directory
      const copiedFiles = hasCopiedFiles ? this.listCopiedFiles(storedDirectory) : []
      const listExistingNames = (): Set<string> =>
        new Set([
          ...this.repository.tree.list(directory).keys(),
          ...unit.files.tree.list(unit.directory).keys()
        ])
      const { files, unknownReason } = this.codeGenerator.generateCode(unit, listExistingNames)
      const rootModule: RootModule = {
        directory,
        ownerDirectory: unit.directory,
        virtualFiles: copiedFiles.concat(files),
        getVariableValues: (name) => selectElements(getInputs(), createKnownValue(name)),
        listPathVariables: () => listPathInputs().map(({ name }) => name),
        getCommandWords: () => listCommandWords(unit),
        getBackend: () => findBackend(unit)
      }
      return { rootModule, localSource, isRemote, unknownReason }
    }

    const runs: UnitRun[] = []
    for (const localSource of source?.localSources ?? []) {
      if (localSource.directory !== undefined) runs.push(createRun(localSource.directory, localSource, false))
    }
    const hasSource = source && (source.localSources.length > 0 || source.unknownReason !== undefined)
    if (source?.remoteSubdirectory !== undefined || (runs.length === 0 && (hasSource || isAssumed))) {
      const downloadDirectory = joinPath(unit.directory, DOWNLOAD_DIRECTORY)
      const subdirectory = (source?.remoteSubdirectory ?? '').replaceAll(UNKNOWN_SEGMENT, 'unknown')
      runs.push(
        createRun(resolvePath(downloadDirectory, `./${subdirectory}`) ?? downloadDirectory, undefined, true)
      )
    }
    if (runs.length === 0) runs.push(createRun(storedDirectory, undefined, false))
    return { source, runs, listPathInputs }
  }

  private readonly listCopiedFiles = memoize((directory: RepositoryPath): VirtualFile[] =>
    [...this.repository.tree.list(directory)]
      .filter(([name, kind]) => kind !== 'directory' && TERRAFORM_INPUT_FILE.test(name))
      .map(([name]) => ({ name, content: this.repository.readSource(joinPath(directory, name)) }))
  )
}
