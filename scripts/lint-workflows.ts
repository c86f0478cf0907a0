// Runs the `actionlint` on PATH over .github/workflows and examples/. Usage, from the repository's root: lint-workflows
// actionlint rejects `$/`, and checks the inputs and outputs only of local actions and workflows, so it gets
// copies that refer to ours by local paths.
import { spawnSync } from 'node:child_process'
import { cpSync, globSync, mkdirSync, mkdtempDisposableSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { writeFiles } from './files.js'

const OWN_REFERENCE = /(?<=uses: )(?:OWNER\/terramate-list-action\/?(\S*)@v\d+|\$\/(\S+))/g

function copyWorkflows(pattern: string, prefix: string, repository: string): void {
  for (const file of globSync(pattern)) {
    const text = readFileSync(file, 'utf8').replace(OWN_REFERENCE, './$1$2')
    writeFiles(repository, { [`.github/workflows/${prefix}${basename(file)}`]: text })
  }
}

using repository = mkdtempDisposableSync(join(tmpdir(), 'lint-workflows-'))
// actionlint recognizes a repository by its .git, and requires the file that an action runs to exist.
mkdirSync(join(repository.path, '.git'))
for (const path of ['action.yml', 'list', 'plans', 'dist'])
  cpSync(path, join(repository.path, path), { recursive: true })
cpSync('examples/setup-stacks', join(repository.path, '.github/actions/setup-stacks'), { recursive: true })
copyWorkflows('.github/workflows/*.yml', '', repository.path)
copyWorkflows('examples/*.yml', 'example-', repository.path)

const { status, error } = spawnSync('actionlint', { cwd: repository.path, stdio: 'inherit' })
if (error) throw new Error('Cannot run actionlint. Install it, and add it to PATH.', { cause: error })
process.exitCode = status ?? 1
