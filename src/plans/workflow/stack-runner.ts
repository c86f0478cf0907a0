// Plans and applies stacks for the reusable workflows. This is the only code that executes a project's code.
import { closeSync, globSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { memoize, once } from '../../common/cache.js'
import { PlanError, quote } from '../../common/errors.js'
import type { RunContext } from '../../common/run-context.js'
import { type FsPath, type ProjectPath, joinPath, listAncestors, toForwardSlashes } from '../../fs/paths.js'
import type { CodeGenerator } from '../../generate/model.js'
import type { Project, Stack } from '../../project/model.js'
import { ToolExitError, type ToolOptions, filterProgressLine, runTool } from './tool-process.js'

export type Tool = 'terraform' | 'tofu' | 'terragrunt'

export interface StackRunnerSettings {
  readonly tool: Tool
  readonly destroy: boolean
  readonly logValues: boolean
}

const BINARY_PLAN = 'tfplan'
const JSON_PLAN = 'plan.json'
const EMPTY_PLAN = '{"format_version":"1.2","resource_changes":[]}\n'
const MODULE_FILES = '*.{tf,tofu}{,.json}'
const UNIT_FILES = 'terragrunt.hcl{,.json}'
const LOCK_TIMEOUT = '-lock-timeout=5m'

export class StackRunner {
  private readonly project: Project
  private readonly generator: CodeGenerator
  private readonly settings: StackRunnerSettings
  private readonly runContext: RunContext

  constructor(
    project: Project,
    generator: CodeGenerator,
    settings: StackRunnerSettings,
    runContext: RunContext
  ) {
    this.project = project
    this.generator = generator
    this.settings = settings
    this.runContext = runContext
  }

  /**
   * Writes the binary and the JSON plan of `stack` to `outputDirectory`. A preview takes no state lock and may
   * use the mock values of sharing inputs, so it must not be applied.
   */
  async planStack(stack: Stack, outputDirectory: FsPath, isPreview: boolean): Promise<void> {
    const binaryFile = join(outputDirectory, BINARY_PLAN)
    const jsonFile = join(outputDirectory, JSON_PLAN)
    mkdirSync(outputDirectory, { recursive: true })
    for (const file of [binaryFile, jsonFile]) rmSync(file, { force: true })
    if (!(await this.prepareCode(stack))) {
      this.runContext.warn(
        `Stack ${quote(stack.path)} has no ${this.settings.tool} configuration in its directory, so its plan is empty.`
      )
      writeFileSync(jsonFile, EMPTY_PLAN)
      return
    }
    // Terramate reads a sharing input by running the backend's command in the producer's directory.
    const producers = this.project.listProducers(stack)
    for (const target of [...producers, stack]) await this.initializeStack(target)
    const sharingFlags =
      producers.length > 0 ? ['--enable-sharing', ...(isPreview ? ['--mock-on-fail'] : [])] : []
    const args = ['plan', isPreview ? '-lock=false' : LOCK_TIMEOUT, `-out=${binaryFile}`]
    await this.runCommand(
      stack,
      this.settings.destroy ? [...args, '-destroy'] : args,
      this.getValueFilter(),
      sharingFlags
    )

    const descriptor = openSync(jsonFile, 'w')
    try {
      await this.runCommand(stack, ['show', '-json', binaryFile], descriptor)
    } catch (error) {
      rmSync(jsonFile)
      throw error
    } finally {
      closeSync(descriptor)
    }
  }

  /** Applies the plan that `planStack` wrote to `planDirectory`. */
  async applyStack(stack: Stack, planDirectory: FsPath): Promise<void> {
    if (!this.hasConfiguration(stack)) return
    await this.runCommand(
      stack,
      ['apply', LOCK_TIMEOUT, join(planDirectory, BINARY_PLAN)],
      this.getValueFilter()
    )
  }

  /** Returns true if the code of `stack` is valid, so that a failed plan can be due to a missing producer. */
  async isValid(stack: Stack): Promise<boolean> {
    // Every Terragrunt command resolves the dependencies' outputs first.
    if (this.settings.tool === 'terragrunt') return true
    try {
      await this.initializeStack(stack)
      await this.runCommand(stack, ['validate'])
      return true
    } catch (error) {
      if (error instanceof ToolExitError) return false
      throw error
    }
  }

  private getValueFilter(): ToolOptions['stdout'] {
    return this.settings.logValues ? undefined : filterProgressLine
  }

  private hasGeneratedCode(stack: Stack): boolean {
    return (
      !stack.existsOnDisk ||
      this.generator.listUncommittedFiles(stack).length > 0 ||
      this.generator.listRootFiles().some(({ path }) => this.project.tree.resolve(path).kind === 'missing')
    )
  }

  private readonly generateCode = once(() =>
    runTool(
      ['terramate', 'generate'],
      { directory: this.project.tree.fsRoot, description: 'terramate generate' },
      this.runContext
    )
  )

  /** Generates the uncommitted code of `stack`, and returns true if the tool has anything to run on. */
  private async prepareCode(stack: Stack): Promise<boolean> {
    if (this.hasGeneratedCode(stack)) await this.generateCode()
    return this.hasConfiguration(stack)
  }

  private hasConfiguration(stack: Stack): boolean {
    const { tool } = this.settings
    const cwd = this.project.tree.toFsPath(stack.path)
    if (globSync(tool === 'terragrunt' ? UNIT_FILES : MODULE_FILES, { cwd }).length > 0) return true
    // An empty plan would hide code that this tool does not run.
    const unsupportedFile = globSync([MODULE_FILES, '**/terragrunt.{hcl,stack.hcl}'], { cwd })
      .map(toForwardSlashes)
      .find((file) => this.findOwner(joinPath(stack.path, file)) === stack)
    if (!unsupportedFile) return false
    throw new PlanError(
      `Cannot plan stack ${quote(stack.path)} with ${tool}: its code is in ${quote(unsupportedFile)}, and the workflows run one root ` +
        "module or unit in each stack's own directory. Make each unit a stack, exclude this one with paths or no-tags, or change tool."
    )
  }

  private findOwner(file: ProjectPath): Stack | undefined {
    return listAncestors(file)
      .map((path) => this.project.findStack(path))
      .find(Boolean)
  }

  private readonly initializeStack = memoize(async (stack: Stack): Promise<void> => {
    if (await this.prepareCode(stack)) await this.runCommand(stack, ['init'])
  })

  private runCommand(
    stack: Stack,
    [command = '', ...args]: readonly string[],
    stdout?: ToolOptions['stdout'],
    sharingFlags: readonly string[] = []
  ): Promise<void> {
    const { tool } = this.settings
    const needsTerramate =
      sharingFlags.length > 0 ||
      this.generator.listCommandInputs(stack).some(({ kind }) => kind === 'environment')
    const prefix = needsTerramate
      ? ['terramate', 'run', '--quiet', '--no-recursive', ...sharingFlags, '--']
      : []
    const options = {
      directory: this.project.tree.toFsPath(stack.path),
      description: `${tool} ${command}`,
      stdout
    }
    this.runContext.info(`Running ${tool} ${command} in ${stack.path}`)
    return runTool([...prefix, tool, command, '-no-color', ...args], options, this.runContext)
  }
}
