import { flatMapArray } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import { sortStrings } from '../common/sort.js'
import { resolveInside } from '../fs/path-spec.js'
import { type RepositoryPath, getBaseName, getParentPath, joinPath } from '../fs/paths.js'
import { listDirectories } from '../terraform/file-search.js'
import { ConfigContext, loadConfig } from './config.js'
import { tryAnalyze } from './errors.js'
import { STACK_FILE } from './file-names.js'
import { type FileSources, TerragruntFiles } from './files.js'
import type { TerragruntConfig } from './model.js'
import { type StackExpansion, expandStackFile } from './stack-file.js'

/** Loads the units and stack files of one repository, each at most once. */
export class UnitLoader {
  readonly files: TerragruntFiles
  private readonly context = new ConfigContext()
  private readonly configsByFile = new Map<RepositoryPath, TerragruntConfig>()
  private readonly expansions = new Map<TerragruntConfig, StackExpansion>()

  constructor(sources: FileSources) {
    this.files = new TerragruntFiles(sources)
  }

  /** Returns the unit file and the stack file in `directory`, as far as they exist. */
  listConfigFiles(directory: RepositoryPath): RepositoryPath[] {
    return [this.files.findUnitFile(directory), this.files.findFile(directory, STACK_FILE)].filter(
      (file) => file !== undefined
    )
  }

  /** Returns the unit files and stack files below `directory`, without dot directories and excluded subtrees. */
  listNestedConfigFiles(
    directory: RepositoryPath,
    isExcluded: (directory: RepositoryPath) => boolean
  ): RepositoryPath[] {
    const shouldEnter = (path: RepositoryPath): boolean =>
      !getBaseName(path).startsWith('.') && !isExcluded(path)
    const subdirectories = listDirectories(this.files.tree, directory, shouldEnter).slice(1)
    return sortStrings(flatMapArray(subdirectories, (subdirectory) => this.listConfigFiles(subdirectory)))
  }

  /** @throws HclError if `file` has a syntax error */
  loadConfig(file: RepositoryPath): TerragruntConfig {
    return getOrInsertComputed(this.configsByFile, file, () => loadConfig(this.context, this.files, file))
  }

  expandStackFile(stackFile: TerragruntConfig): StackExpansion {
    return getOrInsertComputed(this.expansions, stackFile, () => expandStackFile(this.context, stackFile))
  }

  /**
   * Returns the files that are only parts of the configurations in `configFiles`: those that a unit includes, and
   * those that a stack file copies. A file with a syntax error contributes none.
   */
  collectTemplateFiles(configFiles: readonly RepositoryPath[]): Set<RepositoryPath> {
    const templateFiles = new Set<RepositoryPath>()
    const addFile = ({ files, file }: TerragruntConfig): void => {
      const storedPath = files.toStoredPath(file)
      // A unit file that is a symlink does not make its target a template, but a symlinked directory does.
      const directory = resolveInside(this.files.tree, getParentPath(storedPath))?.path
      if (directory !== undefined) templateFiles.add(joinPath(directory, getBaseName(storedPath)))
    }
    const addIncludes = (config: TerragruntConfig): void => {
      for (const included of flatMapArray(config.listIncludes(), ({ configs }) => configs)) {
        // Terragrunt allows one level of includes, so a file with an include of its own is a unit.
        if (!included.body.blocks.some(({ type }) => type === 'include')) addFile(included)
      }
    }
    const addTemplates = (config: TerragruntConfig): void => {
      addIncludes(config)
      if (!config.isStackFile) return
      for (const component of this.expandStackFile(config).components) {
        if (!component.config) continue
        if (component.localSource) addFile(component.config)
        addIncludes(component.config)
      }
    }
    for (const file of configFiles) tryAnalyze(() => addTemplates(this.loadConfig(file)))
    return templateFiles
  }
}
