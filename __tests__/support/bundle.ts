// Runs the built bundle, as a runner or a shell would.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { parse } from 'yaml'
import { createTempDirectory } from './files.js'
import { GIT_ENV } from './git.js'

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url))
export const MONOREPO = path.join(PROJECT, 'fixtures/monorepo')

/** The runner gives actions Node 24. CI sets this variable to such a binary, while the tests run on Node 26. */
const ACTION_NODE = process.env.ACTION_NODE ?? process.execPath

type Env = Record<string, string | undefined>

const readManifest = (action: string) =>
  parse(fs.readFileSync(path.join(PROJECT, action, 'action.yml'), 'utf8'))

function runNode(executable: string, args: string[], cwd: string, env: Env) {
  return spawnSync(executable, args, {
    cwd,
    env: { ...GIT_ENV, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28
  })
}

export const runCli = (cwd: string, args: string[], env: Env = {}) =>
  runNode(process.execPath, [path.join(PROJECT, 'dist/cli/index.js'), ...args], cwd, env)

export function runAction(
  workspace: string,
  inputs: Record<string, unknown> = {},
  env: Env = {},
  action = '.'
) {
  const manifest = readManifest(action)
  const temp = createTempDirectory({ output: '', summary: '' })
  const inputVariables = Object.entries<{ default?: string }>(manifest.inputs).map(([name, input]) => [
    `INPUT_${name.toUpperCase()}`,
    String(inputs[name] ?? (name === 'token' ? '' : (input.default ?? '')))
  ])
  const { status, stdout, stderr } = runNode(
    ACTION_NODE,
    [path.join(PROJECT, action, manifest.runs.main)],
    workspace,
    {
      ...Object.fromEntries(inputVariables),
      GITHUB_OUTPUT: path.join(temp, 'output'),
      GITHUB_STEP_SUMMARY: path.join(temp, 'summary'),
      RUNNER_TEMP: temp,
      ...env,
      GITHUB_WORKSPACE: workspace
    }
  )
  const readStepFile = (name: string) =>
    fs.readFileSync(path.resolve(temp, name), 'utf8').replaceAll('\r\n', '\n')
  const pairs = readStepFile('output').matchAll(/^([\w-]+)<<(\S+)\n([^]*?)\n\2$/gm)
  const outputs: Record<string, string> = Object.fromEntries([...pairs].map((match) => [match[1], match[3]]))
  const log = stdout + stderr
  const listCommands = (kind: string) => log.split(/\r?\n/).filter((line) => line.startsWith(`::${kind}`))
  return {
    status,
    log,
    outputs,
    stacks: outputs.file ? JSON.parse(readStepFile(outputs.file)) : undefined,
    summary: readStepFile('summary'),
    errors: listCommands('error'),
    warnings: listCommands('warning')
  }
}
