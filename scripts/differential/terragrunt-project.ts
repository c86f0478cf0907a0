// Generates a random Terragrunt repository that can be planned offline.
import { posix } from 'node:path'
import type { SeededRandom } from '../random.js'

export interface TerragruntProject {
  /** Maps each path, relative to the repository, to its text. */
  readonly files: Record<string, string>
  /** Maps paths to a unique string in that file. It appears in each plan that depends on the file. */
  readonly markers: ReadonlyMap<string, string>
  /** The directories of the deployed units and stack files. */
  readonly directories: readonly string[]
  /** True if each of `directories` has a `stack` block. Otherwise they must be discovered. */
  readonly hasStackBlocks: boolean
}

/** The parts of one `terragrunt.hcl`. */
interface UnitDraft {
  readonly name: string
  /** The directory in which Terragrunt evaluates the unit. */
  readonly directory: string
  /** The directory of the unit's files, which differs from `directory` for a unit of a stack file. */
  readonly storedDirectory: string
  /** The local source, or undefined if the unit has its own Terraform files. */
  readonly moduleDirectory: string | undefined
  readonly includesRoot: boolean
  readonly locals: string[]
  readonly inputs: string[]
  readonly terraformBlocks: string[]
  readonly blocks: string[]
}

const REPOSITORY_ROOT = '${get_repo_root()}'
const MODULE_COUNT = 3
const FILES_PER_KIND = 2
const VARIABLE_NAMES = ['environment', 'text', 'yaml', 'command', 'members', 'file_a', 'file_b', 'value']

const createBlock = (header: string, ...lines: readonly string[]): string =>
  `${header} {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`

const createOutput = (name: string, expression: string): string =>
  createBlock(`output "${name}"`, `value = ${expression}`)

const createDependency = (name: string, pathExpression: string, ...lines: readonly string[]): string =>
  createBlock(`dependency "${name}"`, `config_path = ${pathExpression}`, 'skip_outputs = true', ...lines)

const VARIABLES =
  [...VARIABLE_NAMES, 'policy_path']
    .map((name) => createBlock(`variable "${name}"`, 'default = ""'))
    .join('') +
  createOutput('variables', `[${VARIABLE_NAMES.map((name) => `var.${name}`).join(', ')}]`) +
  createOutput('policy', 'var.policy_path == "" ? "" : file(var.policy_path)')

class ProjectGenerator {
  readonly files: Record<string, string> = {}
  readonly markers = new Map<string, string>()
  readonly directories: string[] = []
  /** The directories that a later unit can depend on. */
  private readonly dependencyTargets: string[] = []

  constructor(private readonly random: SeededRandom) {}

  generate(): void {
    this.addSharedFiles()
    for (const environment of ['dev', 'prod']) {
      this.addMarkedFile(`live/${environment}/env.hcl`, (marker) =>
        createBlock('locals', `name = "${marker}"`)
      )
      const unitCount = this.random.nextIntInRange(1, 3)
      for (let index = 0; index < unitCount; index++) {
        const directory = `live/${environment}/${environment}${index}`
        if (this.random.nextBoolean(25)) this.addStackFile(directory)
        else this.addUnit(directory, directory)
        this.directories.push(directory)
        this.dependencyTargets.push(directory)
      }
    }
  }

  private addMarkedFile(path: string, createText: (marker: string) => string): void {
    const marker = `marker${this.markers.size}x`
    this.markers.set(path, marker)
    this.files[path] = createText(marker)
  }

  private addSharedFiles(): void {
    const environment = 'read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.name'
    this.addMarkedFile(
      'live/root.hcl',
      (marker) =>
        createBlock('locals', `environment = ${environment}`) +
        `inputs = {\n  environment = "${marker} \${local.environment}"\n}\n`
    )
    this.addMarkedFile('live/env.hcl', (marker) => createBlock('locals', `name = "${marker}"`))
    for (let index = 0; index < MODULE_COUNT; index++) {
      const call = this.random.nextBoolean(50)
        ? this.createModuleCall('nested', `../${this.pickName('leaf')}`)
        : ''
      this.addMarkedFile(
        `modules/root${index}/main.tf`,
        (marker) => VARIABLES + call + createOutput('marker', `"${marker}"`)
      )
    }
    for (let index = 0; index < FILES_PER_KIND; index++) {
      const texts: Record<string, (marker: string) => string> = {
        [`modules/leaf${index}/main.tf`]: (marker) => createOutput('marker', `"${marker}"`),
        [`modules/values${index}.tfvars`]: (marker) => `file_b = "${marker}"\n`,
        [`shared/text${index}.txt`]: (marker) => marker,
        [`shared/settings${index}.yaml`]: (marker) => `name: ${marker}\n`,
        [`shared/script${index}.sh`]: (marker) => `echo ${marker}\n`,
        [`shared/extra${index}.tf`]: (marker) => createOutput('extra', `"${marker}"`),
        [`shared/values${index}.tfvars`]: (marker) => `file_a = "${marker}"\n`,
        [`teams/team${index}.yaml`]: (marker) => marker,
        [`teams/group/team${index}.yaml`]: (marker) => marker
      }
      for (const [path, createText] of Object.entries(texts)) this.addMarkedFile(path, createText)
    }
  }

  private pickName(prefix: string): string {
    return `${prefix}${this.random.nextInt(FILES_PER_KIND)}`
  }

  private createModuleCall(name: string, source: string): string {
    return (
      createBlock(`module "${name}"`, `source = "${source}"`) + createOutput(name, `module.${name}.marker`)
    )
  }

  /** Returns one of several equivalent templates for the absolute form of `path`. */
  private formatAbsolutePath(unit: UnitDraft, path: string): string {
    return this.random.pickItem([
      `${REPOSITORY_ROOT}/${path}`,
      `\${get_terragrunt_dir()}/${posix.relative(unit.directory, path)}`,
      // The file that find_in_parent_folders finds is always an input here, but in Terragrunt only if it is included.
      ...(unit.includesRoot ? [`\${dirname(find_in_parent_folders("root.hcl"))}/../${path}`] : [])
    ])
  }

  /** Returns a template for `path` in an argument that Terragrunt resolves from the unit's directory. */
  private formatPath(unit: UnitDraft, path: string): string {
    return this.random.nextBoolean(40)
      ? posix.relative(unit.directory, path)
      : this.formatAbsolutePath(unit, path)
  }

  private addUnit(directory: string, storedDirectory: string, hasValues = false): void {
    const { random } = this
    const unit: UnitDraft = {
      name: posix.basename(storedDirectory),
      directory,
      storedDirectory,
      moduleDirectory: random.nextBoolean(75) ? `root${random.nextInt(MODULE_COUNT)}` : undefined,
      includesRoot: random.nextBoolean(80),
      locals: [],
      inputs: hasValues ? ['value = values.text'] : [],
      terraformBlocks: [],
      blocks: []
    }
    if (unit.includesRoot)
      unit.blocks.push(createBlock('include "root"', 'path = find_in_parent_folders("root.hcl")'))
    if (unit.moduleDirectory === undefined) {
      this.addMarkedFile(
        `${storedDirectory}/main.tf`,
        (marker) => VARIABLES + createOutput('marker', `"${marker}"`)
      )
    } else {
      const modules = random.nextBoolean(25)
        ? '${find_in_parent_folders("modules")}'
        : this.formatPath(unit, 'modules')
      unit.terraformBlocks.push(`source = "${modules}//${unit.moduleDirectory}"`)
    }
    this.addInputs(unit)
    this.addTerraformCode(unit)
    this.addArguments(unit)
    this.addDependencies(unit)
    this.files[`${storedDirectory}/terragrunt.hcl`] = [
      createBlock('locals', ...unit.locals),
      createBlock('terraform', ...unit.terraformBlocks),
      ...unit.blocks,
      createBlock('inputs =', ...unit.inputs)
    ].join('\n')
  }

  private addInputs(unit: UnitDraft): void {
    const { random } = this
    const pickTextFile = (): string => `shared/${this.pickName('text')}.txt`
    if (random.nextBoolean(30)) unit.inputs.push(`text = file("${this.formatPath(unit, pickTextFile())}")`)
    if (random.nextBoolean(30))
      unit.inputs.push(`policy_path = "${this.formatAbsolutePath(unit, pickTextFile())}"`)
    if (random.nextBoolean(30)) {
      const path = this.formatPath(unit, `shared/${this.pickName('settings')}.yaml`)
      unit.locals.push(`settings = deep_merge({ name = "" }, yamldecode(file("${path}")))`)
      unit.inputs.push('yaml = local.settings.name')
    }
    if (random.nextBoolean(30)) {
      const path = this.formatPath(unit, `shared/${this.pickName('script')}.sh`)
      const words = random.pickItem([`"sh", "${path}"`, `"sh", "-c", "sh ${path} | cat"`])
      unit.inputs.push(`command = run_cmd("--terragrunt-quiet", ${words})`)
    }
    if (random.nextBoolean(30)) {
      const glob = random.pickItem([
        '*.yaml',
        '**.yaml',
        '**/*.yaml',
        '**/team0.yaml',
        '{group/team0,team1}.yaml',
        'g**1.yaml'
      ])
      unit.locals.push(`members = mark_glob_as_read("${this.formatPath(unit, 'teams')}/${glob}")`)
      unit.inputs.push('members = join(",", [for path in local.members : file(path)])')
    }
  }

  private addTerraformCode(unit: UnitDraft): void {
    const { random } = this
    if (random.nextBoolean(30)) {
      const leaf = this.pickName('leaf')
      const source = unit.moduleDirectory ? `../${leaf}` : `${REPOSITORY_ROOT}/modules/${leaf}`
      unit.blocks.push(
        createBlock(
          'generate "call"',
          'path = "generated.tf"',
          'if_exists = "overwrite"',
          `disable = ${random.nextBoolean(25)}`,
          `contents = <<EOT\n${this.createModuleCall('generated', source)}EOT`
        )
      )
    }
    if (unit.moduleDirectory && random.nextBoolean(30)) {
      this.files[`${unit.storedDirectory}/sibling.tf`] = this.createModuleCall(
        'sibling',
        `../${this.pickName('leaf')}`
      )
    }
    if (random.nextBoolean(30)) {
      const path = this.formatAbsolutePath(unit, `shared/${this.pickName('extra')}.tf`)
      const words = random.pickItem([`"cp", "${path}", "."`, `"sh", "-c", "cp ${path} ."`])
      unit.terraformBlocks.push(
        createBlock(
          'before_hook "copy"',
          'commands = ["plan"]',
          `execute = [${words}]`,
          `if = ${random.nextBoolean(75)}`
        )
      )
    }
  }

  private addArguments(unit: UnitDraft): void {
    const { random } = this
    if (!random.nextBoolean(40)) return
    const name = `${this.pickName('values')}.tfvars`
    const path =
      unit.moduleDirectory && random.nextBoolean(50)
        ? `../${name}`
        : this.formatAbsolutePath(unit, `shared/${name}`)
    const attribute = random.pickItem([
      `arguments = ["-var-file=${path}"]`,
      `arguments = ["-var-file", "${path}"]`,
      `env_vars = { TF_CLI_ARGS_plan = "-lock=false -var-file=${path}" }`,
      `required_var_files = ["${path}"]`
    ])
    unit.terraformBlocks.push(createBlock('extra_arguments "variables"', 'commands = ["plan"]', attribute))
  }

  private addDependencies(unit: UnitDraft): void {
    const { random } = this
    for (const [index, target] of random.sampleItems(this.dependencyTargets, 0, 2).entries()) {
      const name = `producer${index}`
      const path = `"${this.formatPath(unit, target)}"`
      const style = random.nextInt(4)
      if (style === 0 && index === 0 && unit.directory === unit.storedDirectory) {
        this.files[`${unit.directory}/terragrunt.autoinclude.hcl`] = createDependency(name, path)
      } else if (style === 1) {
        // The unit overrides an included dependency block, with either merge strategy.
        const file = `shared/${unit.name}-${name}.hcl`
        this.files[file] = createDependency(name, path)
        const strategy = `merge_strategy = "${random.pickItem(['shallow', 'deep'])}"`
        unit.blocks.push(createBlock(`include "${name}"`, `path = "${REPOSITORY_ROOT}/${file}"`, strategy))
        const override = `"${this.formatPath(unit, random.pickItem(this.dependencyTargets))}"`
        unit.blocks.push(createDependency(name, override, `enabled = ${random.nextBoolean(70)}`))
      } else {
        unit.blocks.push(createDependency(name, path, `enabled = ${random.nextBoolean(80)}`))
      }
    }
  }

  private addStackFile(directory: string): void {
    const { random } = this
    const name = posix.basename(directory)
    const isNested = random.nextBoolean(40)
    const stackDirectory = isNested ? `${directory}/.terragrunt-stack/nested` : directory
    const textFile = `file("${REPOSITORY_ROOT}/shared/${this.pickName('text')}.txt")`
    const blocks = ['first', 'second'].slice(0, random.nextIntInRange(1, 2)).map((label) => {
      const source = `catalog/units/${name}-${label}`
      this.addUnit(`${stackDirectory}/.terragrunt-stack/${label}`, source, true)
      const targets = this.dependencyTargets.map((target) => `"${REPOSITORY_ROOT}/${target}"`)
      if (label === 'second') targets.push('unit.first.path')
      const hasAutoinclude = targets.length > 0 && random.nextBoolean(50)
      return createBlock(
        `unit "${label}"`,
        `source = "${random.pickItem([`${REPOSITORY_ROOT}/${source}`, posix.relative(stackDirectory, source)])}"`,
        `path = "${label}"`,
        `values = { text = ${isNested ? 'values.text' : textFile} }`,
        hasAutoinclude
          ? createBlock('autoinclude', createDependency('injected', random.pickItem(targets)))
          : ''
      )
    })
    if (!isNested) {
      this.files[`${directory}/terragrunt.stack.hcl`] = blocks.join('\n')
      return
    }
    this.files[`catalog/stacks/${name}/terragrunt.stack.hcl`] = blocks.join('\n')
    this.files[`${directory}/terragrunt.stack.hcl`] = createBlock(
      'stack "nested"',
      `source = "${REPOSITORY_ROOT}/catalog/stacks/${name}"`,
      'path = "nested"',
      `values = { text = ${textFile} }`
    )
  }
}

export function generateTerragruntProject(random: SeededRandom): TerragruntProject {
  const generator = new ProjectGenerator(random)
  generator.generate()
  const { files, markers, directories } = generator
  const hasStackBlocks = random.nextBoolean(50)
  if (hasStackBlocks) for (const directory of directories) files[`${directory}/stack.tm.hcl`] = 'stack {}\n'
  return { files, markers, directories, hasStackBlocks }
}
