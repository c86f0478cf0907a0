// A text search that finds the modules below which no `terraform_remote_state` exists, without parsing them.
import { getOrInsertComputed } from '../common/cache.js'
import { collectReachable } from '../common/reachability.js'
import type { ModuleLoader } from './loader.js'
import type { TextFilter } from './module-file.js'
import { resolveLiteralSource } from './module-sources.js'
import type { ParsedModule } from './parsed-module.js'

export const REMOTE_STATE_TYPE = 'terraform_remote_state'

export const mayContainRemoteState: TextFilter = (text) => text.includes(REMOTE_STATE_TYPE)

export class StateModuleSearch {
  private readonly loader: ModuleLoader
  private readonly results = new Map<ParsedModule, boolean>()
  private readonly callees = new Map<ParsedModule, readonly ParsedModule[] | undefined>()

  constructor(loader: ModuleLoader) {
    this.loader = loader
  }

  /** Returns false if no module that `module` calls, at any depth, can contain a remote state. */
  mayCallStateModule(module: ParsedModule): boolean {
    return this.scanCallees(module)?.some((callee) => this.mayReachState(callee)) ?? true
  }

  private mayReachState(start: ParsedModule): boolean {
    return getOrInsertComputed(this.results, start, () => {
      const getCallees = (module: ParsedModule): readonly ParsedModule[] | undefined =>
        getOrInsertComputed(this.callees, module, () => this.scanCallees(module))
      const modules = collectReachable([start], (module) =>
        this.results.has(module) ? [] : (getCallees(module) ?? [])
      )
      return modules
        .values()
        .some(
          (module) =>
            this.results.get(module) ?? (module.mayMatch(mayContainRemoteState) || !getCallees(module))
        )
    })
  }

  /** Returns a superset of the local modules that `module` calls, or undefined if only parsing can tell. */
  private scanCallees({ directory, files }: ParsedModule): ParsedModule[] | undefined {
    const callees: ParsedModule[] = []
    for (const file of files) {
      const sources = file.scanModuleSources()
      if (!sources) return undefined
      for (const source of sources) {
        const calleeDirectory = resolveLiteralSource(this.loader, directory, source)
        if (calleeDirectory !== undefined) callees.push(this.loader.loadSharedModule(calleeDirectory))
      }
    }
    return callees
  }
}
