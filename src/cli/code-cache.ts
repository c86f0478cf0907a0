// Keeps V8's bytecode between runs of the CLI. Node's own compile cache stores a file before it runs, when its
// functions are not compiled yet, and so saves much less time. This module is a bundle of its own.
import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { cachedDataVersionTag } from 'node:v8'
import { Script } from 'node:vm'

type Require = (id: string) => unknown

interface LoadedFile {
  readonly file: string
  readonly source: Buffer
  readonly script: Script
  /** Identifies V8's version and flags. Bytecode is valid only under those that it was saved with. */
  readonly versionTag: number
  readonly isCached: boolean
}

const GROUP_AND_OTHER_PERMISSIONS = 0o077

/** The cache is only an optimization, so a missing entry or a full disk must not fail a run. */
function tryAccess<T>(access: () => T): T | undefined {
  try {
    return access()
  } catch {
    return undefined
  }
}

/** Returns the cache directory, unless another user could have written to it: its content is executed. */
function openPrivateDirectory(userId: number): string | undefined {
  const directory = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'terramate-list')
  if (!isAbsolute(directory)) return undefined
  mkdirSync(directory, { recursive: true, mode: 0o700 })
  const stats = lstatSync(directory)
  const isPrivate = stats.uid === userId && (stats.mode & GROUP_AND_OTHER_PERMISSIONS) === 0
  return stats.isDirectory() && isPrivate ? directory : undefined
}

/** An entry is the source followed by its bytecode, because V8 compares only the length of the source. */
class CodeCache {
  private readonly loadedFiles: LoadedFile[] = []
  private readonly modules = new Map<string, { exports: unknown }>()

  constructor(private readonly directory: string) {}

  /** Loads the CommonJS module `file`, and in the same way the modules that it requires by a relative path. */
  loadModule(file: string): unknown {
    const loadedModule = this.modules.get(file)
    if (loadedModule) return loadedModule.exports
    const module = { exports: {} }
    this.modules.set(file, module)
    const requireModule: Require = (id) =>
      id.startsWith('.') ? this.loadModule(join(dirname(file), id)) : createRequire(file)(id)
    const run = this.compileFile(file).runInThisContext() as (...args: unknown[]) => void
    run(module.exports, requireModule, module, dirname(file))
    return module.exports
  }

  /** After a miss, every entry is replaced, because that run has also compiled more of the other files. */
  saveEntries(): void {
    const files = this.loadedFiles.filter(({ versionTag }) => versionTag === cachedDataVersionTag())
    if (files.every(({ isCached }) => isCached)) return
    const temporaryFile = join(this.directory, `${process.pid}.tmp`)
    try {
      for (const { file, source, script } of files) {
        writeFileSync(temporaryFile, Buffer.concat([source, script.createCachedData()]), { flush: true })
        renameSync(temporaryFile, this.getEntryPath(file))
      }
    } finally {
      rmSync(temporaryFile, { force: true })
    }
  }

  private compileFile(file: string): Script {
    const source = readFileSync(file)
    const entry = tryAccess(() => readFileSync(this.getEntryPath(file)))
    const cachedData = entry?.subarray(0, source.length).equals(source)
      ? entry.subarray(source.length)
      : undefined
    const code = `(function (exports, require, module, __dirname) {${source.toString()}\n})`
    const script = new Script(code, { filename: file, cachedData })
    const isCached = script.cachedDataRejected === false
    this.loadedFiles.push({ file, source, script, versionTag: cachedDataVersionTag(), isCached })
    return script
  }

  private getEntryPath(file: string): string {
    return join(this.directory, `${cachedDataVersionTag()}-${basename(dirname(file))}-${basename(file)}`)
  }
}

/** Loads the bundle `file`. CI uses no cache: a job usually starts without one, and must not trust another job's. */
export function loadBundle(file: string): unknown {
  const userId = process.getuid?.()
  const isDisabled = userId === undefined || process.env.CI || process.env.NODE_DISABLE_COMPILE_CACHE
  const directory = isDisabled ? undefined : tryAccess(() => openPrivateDirectory(userId))
  if (directory === undefined) return createRequire(file)(file)
  const cache = new CodeCache(directory)
  process.once('exit', () => tryAccess(() => cache.saveEntries()))
  return cache.loadModule(file)
}
