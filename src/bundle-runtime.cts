// The only code that uses the internals of ncc's bundler, webpack.
type ModuleFactory = (this: unknown, module: unknown, exports: object, require: unknown) => void
type ExportGetters = Record<string, () => unknown>

declare const __webpack_require__: {
  (moduleId: unknown): unknown
  /** The factories by module id. Installing a chunk adds to them. */
  m: Record<string | symbol, ModuleFactory>
  /** Defines `getters` on `exports`. */
  d: (exports: object, getters: ExportGetters) => void
}

/** Returns the exports of a module whose chunks are installed. */
export const requireInstalledModule = (moduleId: unknown): unknown => __webpack_require__(moduleId)

/**
 * Makes the exports of the modules in all chunks plain properties, which are set when the module has run. As getters
 * they cost 4% of a run. This needs modules that reassign no export, and that form no import cycle.
 */
export function replaceExportGetters(): void {
  const { m: factories, d: defineGetters } = __webpack_require__
  const pendingGetters = new Map<object, ExportGetters>()
  __webpack_require__.d = (exports, getters) => {
    const pending = pendingGetters.get(exports)
    if (pending) Object.assign(pending, getters)
    else defineGetters(exports, getters)
  }
  const wrapFactory = (factory: ModuleFactory): ModuleFactory =>
    function (module, exports, require) {
      const getters: ExportGetters = {}
      pendingGetters.set(exports, getters)
      factory.call(this, module, exports, require)
      pendingGetters.delete(exports)
      for (const name in getters)
        Object.defineProperty(exports, name, { value: getters[name]?.(), enumerable: true })
    }
  __webpack_require__.m = new Proxy(factories, {
    set: (target, id, factory: ModuleFactory) => Reflect.set(target, id, wrapFactory(factory))
  })
}
