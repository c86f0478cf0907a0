import fs from 'node:fs'
import { createDiskTree } from '../../src/fs/disk.js'
import { StepLimiter } from '../../src/hcl/eval/step-limiter.js'
import { evaluateExpression } from '../../src/hcl/eval/evaluate.js'
import { findTerramateFunction } from '../../src/hcl/functions/index.js'
import { encodeJson } from '../../src/hcl/functions/json.js'
import type { Scope } from '../../src/hcl/eval/scope.js'
import { parseExpression } from '../../src/hcl/syntax/parse.js'
import { type Files, createTempDirectory } from '../support/files.js'

export const createFileAccess = (files: Files, directory = '/') => ({
  tree: createDiskTree(createTempDirectory(files)),
  directory
})

const NO_FILES = createFileAccess({})

export function evaluateText(text: string, scope: Partial<Scope> = {}) {
  const fullScope = {
    getVariable: () => undefined,
    getFunction: findTerramateFunction,
    files: NO_FILES,
    limiter: new StepLimiter(),
    ...scope
  }
  return evaluateExpression(parseExpression({ path: '/test.tm', text }), fullScope)
}

export const evaluateToJson = (text: string, scope?: Partial<Scope>) => encodeJson(evaluateText(text, scope))

/** An expression, Terramate's result and, if it differs, OpenTofu's. A result is JSON, or null for an error. */
export const RECORDED: [string, string | null, ...(string | null)[]][] = fs
  .readFileSync('__tests__/hcl/data/answers.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
