// The root of the bundle. Each entry point loads only its own chunks, and all entry points share the rest.
import { replaceExportGetters, requireInstalledModule } from './bundle-runtime.cjs'

declare const require: { resolveWeak(request: string): unknown }

replaceExportGetters()

/** On Node, `import()` installs the chunks synchronously. A static import would put the library into this chunk. */
export function loadLibrary(): unknown {
  void import('./index.js')
  return requireInstalledModule(require.resolveWeak('./index.js'))
}

/** Keyed by the directory in `dist/` whose `index.js` calls the function. */
export const PROGRAMS = {
  cli: (): Promise<unknown> => import('./cli/main.js'),
  list: (): Promise<unknown> => import('./action/list-main.js'),
  plans: (): Promise<unknown> => import('./action/plans-main.js'),
  'plans-batch': (): Promise<unknown> => import('./action/plans-batch-main.js'),
  'plans-guard': (): Promise<unknown> => import('./action/plans-guard-main.js'),
  'plans-redact': (): Promise<unknown> => import('./action/plans-redact-main.js'),
  'plans-run': (): Promise<unknown> => import('./action/plans-run-main.js'),
  'plans-verify': (): Promise<unknown> => import('./action/plans-verify-main.js')
}
