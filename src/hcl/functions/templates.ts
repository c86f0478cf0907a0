import { getOrInsertComputed } from '../../common/cache.js'
import { type SourceFile, quote } from '../../common/errors.js'
import { memoizePerRun } from '../eval/step-limiter.js'
import { HclError, withCallLocation } from '../error.js'
import { evaluateExpression } from '../eval/evaluate.js'
import type { Arguments, Scope } from '../eval/scope.js'
import { parseTemplate } from '../syntax/parse.js'
import { isIdentifier } from '../syntax/scanner.js'
import type { Expression } from '../syntax/ast.js'
import type { Value } from '../values/value.js'
import { readTextFile } from './file-access.js'
import { type FunctionTable, defineFunction } from './define.js'

/** The parsed templates with one path, by text. */
const getTemplateCache = memoizePerRun(() => new Map<string, Expression>())

function renderTemplate(source: SourceFile, args: Arguments, getFunction: Scope['getFunction']): Value {
  const { files, limiter } = args.scope
  const variables = args.getMapping(1).entries
  for (const name of variables.keys()) {
    if (!isIdentifier(name))
      throw new HclError(`Invalid variable name ${quote(name)}: expected an identifier.`)
  }
  const template = getOrInsertComputed(getTemplateCache(source.path, limiter), source.text, (text) => {
    limiter.chargeSteps(text.length)
    return parseTemplate(source)
  })
  // The limiter bounds the depth of nested templates.
  return evaluateExpression(template, {
    getVariable: (name) => variables.get(name),
    getFunction,
    files,
    limiter
  })
}

/** `getFunction` finds the functions of a template. In Terramate too, they are Terraform's, without `tm_`. */
export const createTemplateFunctions = (getFunction: Scope['getFunction']): FunctionTable => ({
  templatefile: defineFunction(2, (args) =>
    renderTemplate(readTextFile(args.getString(0), args.scope), args, getFunction)
  ),
  templatestring: defineFunction(2, (args) =>
    withCallLocation(() =>
      renderTemplate({ path: 'the template', text: args.getString(0) }, args, getFunction)
    )
  )
})
