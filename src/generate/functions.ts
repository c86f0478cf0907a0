// The functions that exist, or behave differently, only in generated code.
import { posix } from 'node:path'
import { quote } from '../common/errors.js'
import { ROOT, getRelativePath } from '../fs/paths.js'
import { parseGitUrl, trimRepositoryPath } from '../git/url.js'
import { HclError, withCallLocation } from '../hcl/error.js'
import { evaluateBranch } from '../hcl/eval/partial.js'
import { type HclFunction, type Scope, withFunction } from '../hcl/eval/scope.js'
import { defineStringFunction } from '../hcl/functions/define.js'
import { parseExpression } from '../hcl/syntax/parse.js'
import { asBoolean } from '../hcl/values/convert.js'
import { createExpressionValue } from '../hcl/values/format.js'
import { createTuple } from '../hcl/values/value.js'
import { type SourceAddress, quoteSource, resolveAddress, splitQuery } from '../project/bundles/addresses.js'

/** `tm_ternary`, whose selected branch can contain Terraform references. */
export const PARTIAL_TERNARY: HclFunction = {
  arity: [3, 3],
  lazy: true,
  call(args) {
    const index = asBoolean(args.getOperand(0)) ? 1 : 2
    const branch = args.expressions?.[index]
    return branch ? evaluateBranch(branch, args.scope) : args.getOperand(index)
  }
}

/** `tm_hcl_expression`. */
export const HCL_EXPRESSION: HclFunction = defineStringFunction((text, { scope }) => {
  scope.limiter.chargeSteps(text.length)
  return createExpressionValue(withCallLocation(() => parseExpression({ path: 'the expression', text })))
})

/** Returns `host/path/ref` for a git module source, without its `//subdirectory`. */
function getVendorSubdirectory(source: string): string {
  const [location, query] = splitQuery(source)
  const rawUrl = location.replace(/^git::/, '').replace(/^(?=github\.com|bitbucket\.org)/, 'https://')
  const url = rawUrl.startsWith('file://')
    ? { hostname: '', port: undefined, path: rawUrl.slice('file://'.length) }
    : parseGitUrl(rawUrl)
  if (!url) throw new HclError(`Invalid module source ${quoteSource(source)}: expected a git source.`)
  const [repository = ''] = url.path.split('//')
  const ref = new URLSearchParams(query).get('ref') ?? ''
  return posix.join(
    url.port ? `${url.hostname}-${url.port}` : url.hostname,
    trimRepositoryPath(repository),
    ref
  )
}

/** Creates `tm_vendor`, which returns the path from `outputDirectory` to the vendored copy of a module. */
export const createVendorFunction = (
  outputDirectory: string,
  getVendorDirectory: () => string
): HclFunction =>
  defineStringFunction((source) =>
    getRelativePath(
      outputDirectory,
      posix.resolve(ROOT, getVendorDirectory(), `./${getVendorSubdirectory(source)}`)
    )
  )

/** Creates `tm_source`, which resolves a path in the component at `component` to a module source for a stack. */
export const createSourceFunction = (stackPath: string, component: SourceAddress): HclFunction =>
  defineStringFunction((rawPath) => {
    if (rawPath === '') throw new HclError(`Invalid path ${quote(rawPath)}: expected a non-empty string.`)
    if (!/^[./]/.test(rawPath)) return rawPath
    const { remote, path } = resolveAddress(rawPath, component)
    if (remote === undefined) return getRelativePath(stackPath, path)
    const [location, query] = splitQuery(remote)
    return path === '' ? remote : `${location}//${path}${query}`
  })

const FIND_NO_BUNDLE: HclFunction = { arity: [2, 3], call: () => null }
const LIST_NO_BUNDLES: HclFunction = { arity: [1, 2], call: () => createTuple([]) }

/** Adds `tm_bundle` and `tm_bundles` for a project that has no bundles. */
export const addEmptyBundleFunctions = (scope: Scope): Scope =>
  withFunction(withFunction(scope, 'tm_bundle', FIND_NO_BUNDLE), 'tm_bundles', LIST_NO_BUNDLES)
