// The facts by which discovery distinguishes a root module from a module that others call.
import { once } from '../common/cache.js'
import type { Problem } from '../common/errors.js'
import type { RepositoryPath } from '../fs/paths.js'
import type { Block } from '../hcl/syntax/ast.js'
import { listBackendBlocks } from './backends.js'
import { ModuleInstance } from './instance.js'
import type { ModuleLoader } from './loader.js'
import { RootInputs } from './root-inputs.js'
import { ValueKeyFormatter } from './value-key.js'

export interface RootModuleFacts {
  /** The `backend` and `cloud` blocks. */
  readonly backendBlocks: readonly Block[]
  /** The first `provider` block of a module without `backendBlocks`. */
  readonly providerBlock: Block | undefined
  /** The first error in a file whose text can contain a `backend`, `cloud` or `provider` block. */
  readonly rootFileError: Problem | undefined
  /** The local modules that the module calls directly, with symlinks resolved. */
  readonly listCallees: () => readonly RepositoryPath[]
}

const mayContainRootBlock = (text: string): boolean =>
  /\b(?:backend|provider)\s*"|\bcloud"?\s*[{:]/.test(text)

/** Returns the facts about the module in `directory`. An error in its code is reported as a warning. */
export function readRootModuleFacts(loader: ModuleLoader, directory: RepositoryPath): RootModuleFacts {
  const { repository } = loader
  const root = { directory, ownerDirectory: directory }
  const { module } = loader.loadRootModule(root, () => true)
  const warnAboutErrors = (): void => {
    for (const { message, where } of module.listErrors()) {
      repository.warnOnce(message, where ?? { file: repository.toProjectPath(directory) })
    }
  }
  const listCallees = once(() => {
    const inputs = new RootInputs(root, loader)
    const context = {
      loader,
      inputs,
      directory,
      keyFormatter: new ValueKeyFormatter(),
      hasOpenVariables: true
    }
    const sources = new ModuleInstance(module, context).getCalls().flatMap((call) => call.sources)
    warnAboutErrors()
    return sources.flatMap((source) => source.directory ?? [])
  })
  const backendBlocks = listBackendBlocks(module)
  const providerBlock = backendBlocks.length > 0 ? undefined : module.listBlocks('provider')[0]
  warnAboutErrors()
  const invalidFile = module.files.find(
    (file) => file.errors.length > 0 && file.mayMatch(mayContainRootBlock)
  )
  return { backendBlocks, providerBlock, rootFileError: invalidFile?.errors[0], listCallees }
}
