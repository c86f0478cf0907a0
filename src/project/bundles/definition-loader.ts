// Loads the definitions at a source address. Each source is fetched, parsed and merged once.
import { getOrInsertComputed, memoize } from '../../common/cache.js'
import {
  ConfigError,
  Problem,
  type SourceLocation,
  type Warn,
  quote,
  resolveLocation,
  wrapError
} from '../../common/errors.js'
import { redactSecrets } from '../../common/redact.js'
import type { RunContext } from '../../common/run-context.js'
import { createDiskTree } from '../../fs/disk.js'
import type { FileTree } from '../../fs/file-tree.js'
import { type ProjectPath, ROOT, isWithin, resolvePath } from '../../fs/paths.js'
import { ConfigLoader, type DirectoryConfig } from '../config-loader.js'
import type { RunResources } from '../resources.js'
import { type SourceAddress, quoteSource, splitQuery } from './addresses.js'
import { DEFINE_SCHEMA } from './block-schemas.js'
import { type MergedBlock, mergeBlocks } from './merged-block.js'
import { type DefinitionKind, findCachedPackage, getInstalledPath } from './package-cache.js'
import { registerSourceMap } from './source-map.js'

/** The definitions of one kind in one directory. */
export interface DefinitionPackage {
  readonly address: SourceAddress
  /** The schemas by name, or the single bundle or component under `''`. */
  readonly blocks: ReadonlyMap<string, MergedBlock>
  readonly directory: DirectoryConfig
  /** The tree that contains `directory`: the project's, or that of a remote source. */
  readonly tree: FileTree
  /** Its directory and the files that it imports, if they are in the project. */
  readonly origins: readonly ProjectPath[]
}

const MAX_CONCURRENT_FETCHES = 8

/** Prefixes the file with the URL of `remote`, so that it is not mistaken for a file of the project. */
const toRemoteLocation = (remote: string, location: SourceLocation): SourceLocation => ({
  ...location,
  file: `${redactSecrets(splitQuery(remote)[0])}/${location.file}`
})

function readPackage(
  configLoader: ConfigLoader,
  path: string,
  address: SourceAddress,
  kind: DefinitionKind,
  warn: Warn
): Omit<DefinitionPackage, 'origins'> {
  const { tree } = configLoader
  const directory = configLoader.loadDirectory(path)
  const blocks = mergeBlocks(directory.blocks, 'define', DEFINE_SCHEMA, warn).get('')?.getBlocks(kind)
  if (blocks?.size) return { address, blocks, directory, tree }
  const source =
    address.remote === undefined ? quote(path) : `${quote(address.path)} in ${quoteSource(address.remote)}`
  const reason = tree.resolve(path).kind === 'directory' ? `defines no ${kind}` : 'is not a directory'
  throw new ConfigError(`The source ${source} ${reason}: expected a directory with a define ${kind} block.`)
}

/** A remote source is taken from the project's copy, else from Terramate's cache, else it is fetched. */
export class DefinitionLoader {
  private readonly packages = new Map<string, DefinitionPackage>()
  private readonly openingRemotes = new Map<string, Promise<void>>()
  private readonly remotes = new Map<string, PromiseSettledResult<ConfigLoader>>()
  private readonly findCacheDirectory = memoize((remote: string) =>
    findCachedPackage(remote, this.runContext.env)
  )

  constructor(
    private readonly projectLoader: ConfigLoader,
    private readonly resources: RunResources,
    private readonly runContext: RunContext
  ) {}

  /** Throws if loading all `addresses` would fetch more sources than the limit allows. Fetches nothing. */
  async assertFetchLimit(addresses: readonly SourceAddress[], kind: DefinitionKind): Promise<void> {
    const remotes = this.listUninstalledRemotes(addresses, kind).filter(
      (remote) => !this.findCacheDirectory(remote)
    )
    if (remotes.length > 0) (await this.resources.loadSourceFetcher()).assertWithinLimit(remotes)
  }

  /**
   * Makes `addresses` available to `getPackage`. Sources are fetched in order, several at a time. After a failure,
   * which `getPackage` throws, no further fetch starts, and none is left running.
   */
  async prefetchPackages(addresses: readonly SourceAddress[], kind: DefinitionKind): Promise<void> {
    const queue = this.listUninstalledRemotes(addresses, kind)
    if (queue.length === 0) return
    await this.assertFetchLimit(addresses, kind)
    const runWorker = async (): Promise<void> => {
      for (let remote = queue.shift(); remote !== undefined; remote = queue.shift()) {
        await getOrInsertComputed(this.openingRemotes, remote, (key) => this.settleRemote(key))
        if (this.remotes.get(remote)?.status === 'rejected') queue.length = 0
      }
    }
    await Promise.all(Array.from({ length: MAX_CONCURRENT_FETCHES }, runWorker))
  }

  /** Requires an earlier `prefetchPackages` for `address`. */
  getPackage(address: SourceAddress, kind: DefinitionKind): DefinitionPackage {
    return getOrInsertComputed(this.packages, `${kind}\0${address.remote}\0${address.path}`, () =>
      address.remote === undefined || this.isInstalled(address, kind)
        ? this.readLocalPackage(address, kind)
        : this.readRemotePackage(address.remote, address, kind)
    )
  }

  async loadPackage(address: SourceAddress, kind: DefinitionKind): Promise<DefinitionPackage> {
    await this.prefetchPackages([address], kind)
    return this.getPackage(address, kind)
  }

  private isInstalled(address: SourceAddress, kind: DefinitionKind): boolean {
    return this.projectLoader.tree.resolve(getInstalledPath(address, kind)).kind === 'directory'
  }

  private listUninstalledRemotes(addresses: readonly SourceAddress[], kind: DefinitionKind): string[] {
    const remotes = new Set<string>()
    for (const address of addresses) {
      const { remote } = address
      if (remote !== undefined && !remotes.has(remote) && !this.isInstalled(address, kind))
        remotes.add(remote)
    }
    return [...remotes]
  }

  private async settleRemote(remote: string): Promise<void> {
    const [result] = await Promise.allSettled([this.openRemote(remote)])
    this.remotes.set(remote, result)
  }

  private async openRemote(remote: string): Promise<ConfigLoader> {
    const { resources } = this
    const directory = this.findCacheDirectory(remote)
    const tree = directory
      ? createDiskTree(directory)
      : await (await resources.loadSourceFetcher()).fetchSource(remote)
    return new ConfigLoader(tree, (file) => resources.parser.parseFile(file), this.createRemoteWarn(remote))
  }

  private readLocalPackage(address: SourceAddress, kind: DefinitionKind): DefinitionPackage {
    const installedPath = getInstalledPath(address, kind)
    const resolved = this.projectLoader.tree.resolve(installedPath)
    const path = resolved.links.length > 0 ? installedPath : resolved.path
    const definitions = readPackage(this.projectLoader, path, address, kind, this.runContext.warn)
    const { files } = definitions.directory
    // The root directory contains every file of the project, so it is not an origin.
    if (path === ROOT) return { ...definitions, origins: files }
    const importedFiles = files.filter((file) => !isWithin(file, path))
    return {
      ...definitions,
      origins: [...new Set([path, resolved.path, ...resolved.links]), ...importedFiles]
    }
  }

  private readRemotePackage(remote: string, address: SourceAddress, kind: DefinitionKind): DefinitionPackage {
    const path = resolvePath(ROOT, address.path)
    if (!path)
      throw new ConfigError(`${quote(address.path)} is outside ${quoteSource(remote)}. Correct the source.`)
    const result = this.remotes.get(remote)
    if (!result) throw new Error(`The source ${quoteSource(remote)} was not prefetched.`)
    if (result.status === 'rejected') throw result.reason
    try {
      const definitions = readPackage(result.value, path, address, kind, this.createRemoteWarn(remote))
      for (const { source } of definitions.directory.blocks) {
        registerSourceMap(source, (location) => toRemoteLocation(remote, location))
      }
      return { ...definitions, origins: [] }
    } catch (error) {
      if (!(error instanceof Problem) || !error.where) throw error
      throw wrapError(error, { where: toRemoteLocation(remote, resolveLocation(error.where)) })
    }
  }

  private createRemoteWarn(remote: string): Warn {
    return (message, where) =>
      this.runContext.warn(message, where && toRemoteLocation(remote, resolveLocation(where)))
  }
}
