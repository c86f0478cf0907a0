// Runs Terramate, our library and our CLI, and parses their answers.
import { execFile } from 'node:child_process'
import { createRequire } from 'node:module'
import { join, posix } from 'node:path'
import type * as Library from '../../src/index.js'
import { createIsolatedEnv } from '../isolated-env.js'
import { compareUtf8 } from './project-model.js'
import { type Query, formatCliFlags, formatFlags, getIncludeWantedOption } from './query.js'

export interface ProcessOutput {
  readonly stdout: string
  /** The text on stderr. */
  readonly messages: string
  readonly hasFailed: boolean
}

export interface QueryResult {
  /** Undefined after an error. */
  readonly paths: readonly string[] | undefined
  /** The message of the first change reason, by stack path. */
  readonly reasons: ReadonlyMap<string, string | undefined>
  /** The warnings or the error. */
  readonly messages: string
}

export interface LibraryQueryResult extends QueryResult {
  readonly stacks: readonly Library.StackJson[]
}

export class Programs {
  private readonly env: NodeJS.ProcessEnv
  private readonly library: typeof Library

  constructor(
    private readonly terramatePath: string,
    private readonly distDirectory: string,
    homeDirectory: string
  ) {
    // Without its garbage collector, Terramate needs a third less time for a small project.
    this.env = { ...createIsolatedEnv(homeDirectory), GOGC: 'off' }
    this.library = createRequire(import.meta.url)(join(distDirectory, 'library/index.js')) as typeof Library
  }

  async runGit(root: string, args: readonly string[], input?: Buffer): Promise<void> {
    const { hasFailed, messages } = await this.runProcess(root, 'git', args, input)
    if (hasFailed) throw new Error(`git ${args.join(' ')} failed: ${messages}`)
  }

  runCli(root: string, query: Query): Promise<ProcessOutput> {
    return this.runProcess(root, process.execPath, [
      join(this.distDirectory, 'cli/index.js'),
      ...formatCliFlags(query)
    ])
  }

  runTerramate(directory: string, args: readonly string[]): Promise<ProcessOutput> {
    return this.runProcess(directory, this.terramatePath, args)
  }

  /** Only `terramate run` follows wants. It prints the stacks in run order, so they are sorted here. */
  async queryTerramate(root: string, query: Query): Promise<QueryResult & ProcessOutput> {
    const args = query.includeWanted
      ? ['run', '--dry-run', '-X', ...formatFlags(query), '--', 'true']
      : ['list', ...formatFlags(query)]
    const output = await this.runTerramate(root, args)
    const lines = query.includeWanted
      ? (output.messages.match(/(?<=Entering stack in ).*/g) ?? []).sort(compareUtf8)
      : output.stdout.split('\n').slice(0, -1)
    const rows = lines.map((line) => {
      const [path = '', reason] = line.split(' - ')
      return [posix.resolve(query.directory, path), reason] as const
    })
    return {
      ...output,
      paths: output.hasFailed ? undefined : rows.map(([path]) => path),
      reasons: new Map(rows)
    }
  }

  /** Returns the fields of each stack by name, such as `id` or `path.absolute`, or undefined after an error. */
  async readTerramateMetadata(root: string): Promise<Map<string, unknown>[] | undefined> {
    const { stdout, hasFailed } = await this.runTerramate(root, ['debug', 'show', 'metadata'])
    if (hasFailed) return undefined
    const parseFields = (section: string): Map<string, unknown> =>
      new Map(
        section
          .matchAll(/^\tterramate\.stack\.([^=]+)=(.*)$/gm)
          .map(([, name = '', value = '']) => [name, JSON.parse(value)])
      )
    return stdout.split('\nstack ').slice(1).map(parseFields)
  }

  /** Runs in this process, which saves the start of Node. An error that is not a `Problem` is a crash, and is rethrown. */
  async queryLibrary(root: string, query: Query): Promise<LibraryQueryResult> {
    const { directory, tags, noTags, filters, runOrder, changed } = query
    try {
      const { stacks, warnings } = await this.library.listStacks({
        workspace: root,
        env: this.env,
        workingDirectory: `.${directory}`,
        tags,
        noTags,
        dependencyFilters: filters,
        runOrder,
        includeWanted: getIncludeWantedOption(query),
        ...(changed && { changed: true, base: changed.base, disableChangeDetection: changed.disabledModes })
      })
      const rows = stacks.map(
        ({ path, status }) => [path.absolute, status?.change_reasons?.[0]?.message] as const
      )
      const messages = warnings.map(({ message }) => message).join('\n')
      return { stacks, paths: rows.map(([path]) => path), reasons: new Map(rows), messages }
    } catch (error) {
      if (!(error instanceof this.library.Problem)) throw error
      return { stacks: [], paths: undefined, reasons: new Map(), messages: error.message }
    }
  }

  /** Exit code 1 is a reported error. Any other failure is a crash, and rejects the promise. */
  private runProcess(
    cwd: string,
    program: string,
    args: readonly string[],
    input?: Buffer
  ): Promise<ProcessOutput> {
    return new Promise((resolve, reject) => {
      const child = execFile(
        program,
        args,
        { cwd, env: this.env, timeout: 300_000 },
        (error, stdout, messages) => {
          if (error && error.code !== 1) reject(new Error(error.message.slice(0, 600)))
          else resolve({ stdout, messages, hasFailed: error !== null })
        }
      )
      child.stdin?.end(input)
    })
  }
}
