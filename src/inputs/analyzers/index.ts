import type { InputAnalyzer } from '../model.js'
import { analyzeBundles } from './bundle.js'
import { analyzeConfig } from './config.js'
import { analyzeFiles } from './files.js'
import { analyzeTerraform } from './terraform.js'
import { analyzeScripts } from './script.js'
import { analyzeTerragrunt } from './terragrunt.js'
import { analyzeWatch } from './watch.js'

/** The inputs of a stack are the union of the results of these analyzers. */
export const ANALYZERS: readonly InputAnalyzer[] = [
  analyzeFiles,
  analyzeWatch,
  analyzeTerraform,
  analyzeScripts,
  analyzeTerragrunt,
  analyzeConfig,
  analyzeBundles
]
