// Writes fixtures/plans/ with the `terraform` and `tofu` on the PATH, offline.
// Usage: make-plans PLUGIN_DIRECTORY, a `-plugin-dir` that holds the hashicorp/local and hashicorp/random providers.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { type Files, writeFiles } from './files.js'

interface Scenario {
  /** The configuration that is applied first. */
  readonly before?: Files
  /** The files that are written over `before` and then planned. */
  readonly after: Files
  readonly isErrored?: true
  /** Additional fixtures: file name → the arguments of the command that prints it. */
  readonly extraFiles?: Readonly<Record<string, readonly string[]>>
}

const createResource = (name: string, ...lines: string[]): string =>
  `resource "terraform_data" "${name}" {\n${lines.join('\n')}\n}\n`

const createProvider = (name: string): string =>
  `terraform {\nrequired_providers {\n${name} = { source = "registry.terraform.io/hashicorp/${name}" }\n}\n}\n`

const createMainFile = (...blocks: string[]): Files => ({ 'main.tf': blocks.join('\n') })
const createOutput = (name: string, value: string): string => `output "${name}" { value = ${value} }`

const CREATE_FIRST = 'lifecycle { create_before_destroy = true }'
const UNCHANGED_FILES = createMainFile(createResource('kept', 'input = 1'), createOutput('same', '1'))
const LOCAL_FILE = createMainFile(
  createProvider('local'),
  'resource "local_file" "note" {\nfilename = "note.txt"\ncontent = "one"\n}'
)
const MODULES = {
  'outer/main.tf': 'module "inner" { source = "./inner" }',
  'outer/inner/main.tf': createResource('deep')
}
const CALL = 'module "outer" { source = "./outer" }'

const SCENARIOS: Readonly<Record<string, Scenario>> = {
  create: {
    after: createMainFile(createResource('new')),
    extraFiles: { 'stream.txt': ['plan', '-json'], 'empty-state.json': ['show', '-json'] }
  },
  unchanged: { before: UNCHANGED_FILES, after: UNCHANGED_FILES },
  outputs: {
    before: UNCHANGED_FILES,
    after: createMainFile(
      createResource('kept', 'input = 1'),
      createOutput('same', '1'),
      createOutput('url', '2')
    )
  },
  everything: {
    before: {
      ...MODULES,
      ...createMainFile(
        CALL,
        createResource('edited', 'input = 1'),
        createResource('swapped', 'triggers_replace = 1'),
        createResource('overlapped', 'triggers_replace = 1', CREATE_FIRST),
        createResource('keyed', 'for_each = toset(["stays", "a|b <i>"])'),
        createResource('old_name'),
        createResource('released')
      )
    },
    after: createMainFile(
      CALL,
      createResource('new'),
      createResource('edited', 'input = 2'),
      createResource('swapped', 'triggers_replace = 2'),
      createResource('overlapped', 'triggers_replace = 2', CREATE_FIRST),
      createResource('keyed', 'for_each = toset(["stays"])'),
      createResource('new_name'),
      createResource('adopted'),
      'moved {\nfrom = terraform_data.old_name\nto = terraform_data.new_name\n}',
      'removed {\nfrom = terraform_data.released\nlifecycle { destroy = false }\n}',
      'import {\nto = terraform_data.adopted\nid = "s3cret-import-id"\n}'
    ),
    extraFiles: { 'everything.txt': ['show', '-no-color', 'saved'], 'state.json': ['show', '-json'] }
  },
  secrets: {
    after: createMainFile(
      'variable "password" {\ndefault = "s3cret-password"\nsensitive = true\n}',
      createResource(
        'vault',
        'input = { password = var.password, "s3cret-key" = 9007199254740993, __proto__ = 0.1 }'
      ),
      createResource('reader', 'input = terraform_data.vault.id', 'triggers_replace = null'),
      createResource('clock', 'input = timestamp()'),
      'output "password" {\nvalue = var.password\nsensitive = true\n}',
      'check "strength" {\nassert {\ncondition = length(var.password) > 99\nerror_message = "s3cret-message"\n}\n}'
    )
  },
  drift: { before: LOCAL_FILE, after: { 'note.txt': 'edited by hand' } },
  read: {
    after: createMainFile(
      createProvider('local'),
      createResource('new'),
      'data "local_file" "later" { filename = terraform_data.new.id }'
    )
  },
  ephemeral: {
    after: createMainFile(createProvider('random'), 'ephemeral "random_password" "once" { length = 8 }'),
    extraFiles: { 'schemas.json': ['providers', 'schema', '-json'] }
  },
  errored: {
    after: createMainFile(
      createResource('new'),
      createResource(
        'guarded',
        'lifecycle {\nprecondition {\ncondition = terraform_data.new.input != null\nerror_message = "s3cret-message"\n}\n}'
      )
    ),
    isErrored: true
  }
}

function recordScenario(program: string, name: string, scenario: Scenario, plugins: string): Files {
  const cwd = mkdtempSync(join(tmpdir(), 'make-plans-'))
  const runProgram = (args: readonly string[], expectedStatus = 0): string => {
    const env = { ...process.env, CHECKPOINT_DISABLE: '1', TF_CLI_CONFIG_FILE: join(cwd, 'empty.tfrc') }
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: 'utf8' })
    if (status !== expectedStatus)
      throw error ?? new Error(`${program} ${args.join(' ')} (${name}): ${stderr}`)
    return stdout
  }
  try {
    writeFiles(cwd, { 'empty.tfrc': '', ...(scenario.before ?? scenario.after) })
    runProgram(['init', `-plugin-dir=${plugins}`])
    if (scenario.before) runProgram(['apply', '-auto-approve'])
    writeFiles(cwd, scenario.after)
    runProgram(['plan', '-out=saved'], scenario.isErrored ? 1 : 0)
    const commands = Object.entries({ [`${name}.json`]: ['show', '-json', 'saved'], ...scenario.extraFiles })
    return Object.fromEntries(commands.map(([file, args]) => [file, runProgram(args)]))
  } finally {
    rmSync(cwd, { recursive: true })
  }
}

const [plugins] = process.argv.slice(2)
if (!plugins) throw new Error('Usage: make-plans PLUGIN_DIRECTORY')
for (const program of ['terraform', 'tofu']) {
  for (const [name, scenario] of Object.entries(SCENARIOS)) {
    writeFiles(join('fixtures', 'plans', program), recordScenario(program, name, scenario, resolve(plugins)))
  }
}
