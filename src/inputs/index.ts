import { getOrInsertComputed } from '../common/cache.js'
import type { RunContext } from '../common/run-context.js'
import { listInside, resolveInside } from '../fs/path-spec.js'
import { getBaseName, getParentPath, toRepositoryPath } from '../fs/paths.js'
import type { GeneratorOptions } from '../generate/model.js'
import type { Project, Stack } from '../project/model.js'
import { ANALYZERS } from './analyzers/index.js'
import { createAnalysisContext } from './context.js'
import { type InputNode, buildInputTree } from './input-tree.js'
import { type InputJson, createInputLister } from './input-list.js'
import { type AnalysisContext, EMPTY_INPUT_SET, type InputSet } from './model.js'

/** The inputs of the stacks of one project. Each stack is analyzed on first use. */
export interface InputModel {
  readonly context: AnalysisContext
  getInputSet(stack: Stack): InputSet
  /** Frees the set of `stack`, with the source texts that it refers to. A later use analyzes the stack again. */
  releaseInputSet(stack: Stack): void
  /** Returns the value of the `inputs` field. */
  listInputs(stack: Stack): InputJson[]
  /** Returns the inputs with their declarations, nested as the code nests them. */
  getInputTree(stack: Stack): InputNode[]
}

export function buildInputModel(context: AnalysisContext): InputModel {
  const inputSets = new Map<Stack, InputSet>()
  const analyzeStack = (stack: Stack): InputSet => ({
    inputs: EMPTY_INPUT_SET.inputs,
    subsets: ANALYZERS.map((analyze) => analyze(stack, context)).filter((set) => set !== EMPTY_INPUT_SET)
  })
  const getInputSet = (stack: Stack): InputSet => getOrInsertComputed(inputSets, stack, analyzeStack)
  return {
    context,
    getInputSet,
    releaseInputSet: (stack) => void inputSets.delete(stack),
    listInputs: (stack) => context.getShared(createInputLister)(stack, getInputSet(stack)),
    getInputTree: (stack) => buildInputTree(stack, getInputSet(stack), context)
  }
}

/** A git-ignored generated file on disk can be outdated, so only a tracked file replaces the evaluation of its block. */
function createGeneratorOptions({ repository, tree }: Project): GeneratorOptions {
  if (!repository) return {}
  return {
    isCommitted: (path) =>
      listInside(tree, getParentPath(path)).has(getBaseName(path)) &&
      resolveInside(tree, path)?.kind === 'file' &&
      repository.git.getTrackedPaths().has(toRepositoryPath(path, repository.prefix))
  }
}

export async function createInputModel(project: Project, runContext: RunContext): Promise<InputModel> {
  // Only the code of a remote component tells which files of the project it reads.
  const options = { ...createGeneratorOptions(project), fetchesAllComponents: true }
  return buildInputModel(await createAnalysisContext(project, runContext, options))
}
