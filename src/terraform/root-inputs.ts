// The values that a root module gets from outside: variable files, command-line options and Terragrunt's inputs.
import { flatMapArray } from '../common/arrays.js'
import { once } from '../common/cache.js'
import { quote } from '../common/errors.js'
import { listInside, resolvePathSpec } from '../fs/path-spec.js'
import { type RepositoryPath, getBaseName } from '../fs/paths.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import { getAbstractFunction } from '../hcl/abstract/functions.js'
import {
  type AbstractScope,
  type AbstractValue,
  containsUnknown,
  createKnownValue,
  createUnknownValue,
  createUnknownValueError
} from '../hcl/abstract/value.js'
import { type Attribute, findAttribute } from '../hcl/syntax/ast.js'
import { type TerraformOptions, parseTerraformOptions } from './command-line.js'
import { listDirectories } from './file-search.js'
import type { ModuleLoader } from './loader.js'
import type { RootModule } from './model.js'
import { type ModuleFile, type TextFilter, isVariableFile } from './module-file.js'

export interface VariableAssignments {
  readonly values: readonly AbstractValue[]
  /** True if one of `values` always applies, so that the variable's default never does. */
  readonly overridesDefault: boolean
  /** True if Terragrunt sets the variable, so that a user has no reason to pass another value. */
  readonly isFinal: boolean
}

interface VariableFiles {
  readonly automaticFiles: readonly ModuleFile[]
  readonly otherFiles: readonly ModuleFile[]
}

/** The variable files that Terraform loads without an option. */
const AUTOMATIC_VARIABLE_FILE = /^(?:terraform|[^/]*\.auto)\.tfvars(?:\.json)?$/s

const isAutomaticVariableFile = (name: string): boolean => AUTOMATIC_VARIABLE_FILE.test(name)

/** Converts the text of a `-var` option or a `TF_VAR_` variable. Terraform parses it if it is a collection. */
function convertOptionValue(name: string, text: string): AbstractValue {
  if (!containsUnknown(text) && !/^\s*[[{]/.test(text)) return createKnownValue(text)
  const unknownReason = createUnknownValueError(`var.${name}`)
  return /^\s*[[{]/.test(text) ? createUnknownValue(unknownReason) : { candidates: [text], unknownReason }
}

export class RootInputs {
  readonly root: RootModule

  private readonly loader: ModuleLoader
  private options: TerraformOptions | undefined
  private variableFiles: VariableFiles | undefined

  constructor(root: RootModule, loader: ModuleLoader) {
    this.root = root
    this.loader = loader
  }

  getOptions(): TerraformOptions {
    return (this.options ??= parseTerraformOptions(this.root.getCommandWords?.() ?? []))
  }

  /** Returns the scope of a file that can contain only constants. */
  createConstantScope(): AbstractScope {
    const { tree, limiter } = this.loader.repository
    const files = { tree, directory: this.root.directory }
    return { getVariable: () => undefined, getFunction: getAbstractFunction, files, limiter }
  }

  /** Returns the attributes of a variable or backend file. An invalid file may be a template, so it is only a warning. */
  readAttributes(file: ModuleFile): readonly Attribute[] {
    const attributes = file.getAttributes()
    for (const { message, where } of file.errors) {
      this.loader.repository.warn(`${message} The values in ${quote(file.name)} are ignored.`, where)
    }
    return attributes
  }

  getAssignments(name: string): VariableAssignments {
    const { automaticFiles, otherFiles } = this.getVariableFiles()
    const { variables, environmentVariables } = this.getOptions()
    const readFiles = (files: readonly ModuleFile[]): AbstractValue[] =>
      files.flatMap((file) => {
        const attribute = findAttribute({ attributes: this.readAttributes(file) }, name)
        return attribute ? evaluateAbstract(attribute.expression, this.createConstantScope()) : []
      })
    const readOptions = (texts: readonly string[] = []): AbstractValue[] =>
      texts.map((text) => convertOptionValue(name, text))
    const unitValues = this.root.getVariableValues?.(name) ?? []
    const automaticValues = [
      ...readFiles(automaticFiles),
      ...readOptions(environmentVariables.get(name)),
      ...unitValues
    ]
    return {
      values: [...automaticValues, ...readFiles(otherFiles), ...readOptions(variables.get(name))],
      overridesDefault: automaticValues.some(({ unknownReason }) => !unknownReason),
      isFinal: unitValues.length > 0
    }
  }

  /** Returns the names of the variables whose values can contain text that `isPathText` accepts. */
  listPathVariables(isPathText: TextFilter): string[] {
    const { automaticFiles, otherFiles } = this.getVariableFiles()
    const { variables, environmentVariables } = this.getOptions()
    const names = flatMapArray(automaticFiles.concat(otherFiles), (file) =>
      file.mayMatch(isPathText) ? this.readAttributes(file).map(({ name }) => name) : []
    )
    const addOption = (texts: readonly string[], name: string): void => {
      if (texts.some(isPathText)) names.push(name)
    }
    variables.forEach(addOption)
    environmentVariables.forEach(addOption)
    return names.concat(this.root.listPathVariables?.() ?? [])
  }

  /** Returns the files that options such as `-var-file` name with `rawPaths`. */
  loadNamedFiles(rawPaths: readonly string[]): ModuleFile[] {
    if (rawPaths.length === 0) return []
    const { loader, root } = this
    const { tree, files } = loader.repository
    return flatMapArray([...new Set(rawPaths)], (rawPath) => {
      const spec = resolvePathSpec(tree, root.directory, rawPath, 'file')
      return (spec ? files.listFiles(spec) : []).flatMap((path) => loader.loadSharedFile(path) ?? [])
    })
  }

  /** Returns true if the name of a subdirectory of the module starts with `prefix`. */
  hasSubdirectoryWithPrefix(prefix: string): boolean {
    const { loader, root } = this
    const entries = listInside(loader.repository.tree, root.directory)
    return (
      entries.entries().some(([name, kind]) => kind === 'directory' && name.startsWith(prefix)) ||
      loader.layout.listGeneratedFiles(
        root.directory,
        (name) => name.startsWith(prefix) && name.includes('/')
      ).length > 0
    )
  }

  /** Returns the files of the stack or unit, at any depth, whose names `isSelected` accepts. */
  loadOwnFiles(isSelected: (name: string) => boolean): {
    topLevelFiles: ModuleFile[]
    nestedFiles: ModuleFile[]
  } {
    const { loader } = this
    const { ownerDirectory, virtualFiles = [] } = this.root
    const getChildStacks = once(() => new Set(loader.layout.listChildStacks(ownerDirectory)))
    const isOwnDirectory = (path: RepositoryPath): boolean =>
      !getChildStacks().has(path) && !getBaseName(path).startsWith('.')
    const subdirectories = listDirectories(loader.repository.tree, ownerDirectory, isOwnDirectory).slice(1)
    const generatedFiles = loader.layout.listGeneratedFiles(ownerDirectory, isSelected).concat(virtualFiles)
    return {
      topLevelFiles: loader
        .loadFiles(ownerDirectory, isSelected)
        .concat(loader.loadVirtualFiles(generatedFiles, isSelected)),
      nestedFiles: flatMapArray(subdirectories, (directory) => loader.loadFiles(directory, isSelected))
    }
  }

  private getVariableFiles(): VariableFiles {
    return (this.variableFiles ??= this.loadVariableFiles())
  }

  private loadVariableFiles(): VariableFiles {
    const { directory, ownerDirectory } = this.root
    const { topLevelFiles, nestedFiles } = this.loadOwnFiles(isVariableFile)
    const sourceFiles =
      directory === ownerDirectory ? [] : this.loader.loadFiles(directory, isAutomaticVariableFile)
    return {
      automaticFiles: sourceFiles.concat(topLevelFiles.filter(({ name }) => isAutomaticVariableFile(name))),
      otherFiles: topLevelFiles
        .filter(({ name }) => !isAutomaticVariableFile(name))
        .concat(nestedFiles, this.loadNamedFiles(this.getOptions().variableFiles))
    }
  }
}
