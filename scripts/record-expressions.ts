// Records the values that Terramate and OpenTofu compute for the expressions in expressions.txt and for random ones.
// Usage: record-expressions [COUNT [SEED [DIRECTORY]]], with $TERRAMATE set and tofu on the PATH.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Files, writeFiles } from './files.js'
import { RandomHcl } from './random-hcl.js'

/** The value as JSON, or null for an error. */
type Result = string | null

const DATA_DIRECTORY = '__tests__/hcl/data'
/** The seed of the random expressions in answers.jsonl. */
const RECORDED_SEED = '244002641'
const MAX_BATCH_SIZE = 100
const ROOT_CONFIGURATION = `terramate {
  required_version = "> 0.1"
  config {
    experiments = ["toml-functions"]
  }
}
`

const [count = '1500', seed = RECORDED_SEED, outputDirectory = DATA_DIRECTORY] = process.argv.slice(2)
const projectDirectory = mkdtempSync(join(tmpdir(), 'record-'))

function runProgram(program: string, args: string[], input = ''): string {
  const { error, status, stdout } = spawnSync(program, args, {
    cwd: projectDirectory,
    input,
    encoding: 'utf8'
  })
  if (error) throw error
  return status === 0 ? stdout : ''
}

/** `terramate experimental eval` lacks the file functions, and a `stack` block lacks the TOML functions. */
function evaluateWithTerramate(expression: string): string {
  const needsStack = /tm_(abspath|file|templatefile)/.test(expression)
  if (needsStack && expression.includes('tm_toml')) return ''
  writeFiles(projectDirectory, {
    'stack.tm': `stack {\n  description = ${needsStack ? expression : '""'}\n}\n`
  })
  const query = needsStack ? 'terramate.stack.description' : expression
  return runProgram(process.env.TERRAMATE ?? 'terramate', ['experimental', 'eval', query])
}

function evaluateWithTofu(expression: string): string {
  writeFiles(projectDirectory, { 'main.tf': `locals {\n  answer = ${removePrefixes(expression)}\n}\n` })
  return runProgram('tofu', ['console'], 'local.answer\n')
}

const removePrefixes = (expression: string): string => expression.replaceAll('tm_', '')

/** Evaluates many expressions in one process. A syntax error fails the whole batch, and is located by bisection. */
function evaluateAll(expressions: readonly string[], evaluate: (expression: string) => string): Result[] {
  if (expressions.length <= MAX_BATCH_SIZE) {
    const attempts = expressions.map((expression) => `tm_try(tm_jsonencode(${expression}\n), null)`)
    const output = evaluate(`"=\${tm_base64encode(tm_jsonencode([${attempts.join(',')}]))}"`)
    const encoded = /^"?=([\w+/=]+)/m.exec(output)?.[1]
    if (encoded) return JSON.parse(Buffer.from(encoded, 'base64').toString()) as Result[]
    if (expressions.length === 1) return [null]
  }
  const half = Math.ceil(expressions.length / 2)
  return [
    ...evaluateAll(expressions.slice(0, half), evaluate),
    ...evaluateAll(expressions.slice(half), evaluate)
  ]
}

function saveRows(name: string, rows: readonly unknown[]): void {
  writeFileSync(join(outputDirectory, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  console.log(`${name}: ${rows.length} answers`)
}

const listedExpressions = readFileSync(join(DATA_DIRECTORY, 'expressions.txt'), 'utf8')
  .split(/\n(?!\|)/)
  .filter((entry) => entry !== '' && !entry.startsWith('#'))
  .map((entry) => entry.replaceAll('\n|', '\n'))
const random = new RandomHcl(Number(seed))
const expressions = [
  ...new Set([
    ...listedExpressions,
    ...Array.from({ length: Number(count) }, () => random.createExpression())
  ])
]

const files = JSON.parse(readFileSync(join(DATA_DIRECTORY, 'files.json'), 'utf8')) as Files
writeFiles(projectDirectory, { ...files, 'root.tm': ROOT_CONFIGURATION })
const [terramate, tofu] = [
  evaluateAll(expressions, evaluateWithTerramate),
  evaluateAll(expressions, evaluateWithTofu)
]
rmSync(projectDirectory, { recursive: true })

// OpenTofu's result is written only if it differs from Terramate's.
saveRows(
  'answers.jsonl',
  expressions.map((expression, index) => [expression, ...new Set([terramate[index], tofu[index]])])
)
