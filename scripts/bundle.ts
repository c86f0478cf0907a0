// Builds dist/ from the JavaScript that tsc wrote to build/src. An argument names another output directory.
import { chmodSync, cpSync, readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { generateDtsBundle } from 'dts-bundle-generator'
import { minify } from 'terser'
import { writeFiles } from './files.js'

interface NccOutput {
  readonly code: string
  readonly assets: Readonly<Record<string, { readonly source: string | Buffer }>>
}

const require = createRequire(import.meta.url)
const ncc = require('@vercel/ncc') as (entry: string, options: object) => Promise<NccOutput>
const outputDirectory = resolve(process.argv[2] ?? 'dist')

/** Each becomes a separate bundle, which Node does not parse until it is first used. */
const LAZY_LIBRARIES = ['decimal.js', 'ipaddr.js', 'js-yaml', 'minimatch', 're2js', 'smol-toml', 'undici']

/** These packages omit `sideEffects`, so every start would load an HTTP client for `@actions/core`'s OIDC. */
const SIDE_EFFECT_FREE_PACKAGES = ['@actions/core', '@actions/exec', '@actions/http-client', '@actions/io']

/** Copies the packages to build/node_modules, which the bundler searches first, and marks the copies. */
function stageSideEffectFreePackages(): void {
  rmSync('build/node_modules', { recursive: true, force: true })
  for (const name of SIDE_EFFECT_FREE_PACKAGES) {
    const copy = join('build/node_modules', name)
    cpSync(join('node_modules', name), copy, { recursive: true })
    const manifest = JSON.parse(readFileSync(join(copy, 'package.json'), 'utf8')) as object
    writeFiles(copy, { 'package.json': JSON.stringify({ ...manifest, sideEffects: false }) })
  }
}

async function writeBundle(
  entry: string,
  directory: string,
  externals: Record<string, string>
): Promise<void> {
  // Node starts CommonJS several milliseconds sooner than an ES module.
  const options = {
    esm: false,
    filename: 'index.js',
    quiet: true,
    cache: false,
    license: 'licenses.txt',
    // ncc rewrites a path expression that it takes for an asset below this directory, so name one that does not exist.
    filterAssetBase: resolve('build/no-assets'),
    externals
  }
  const { code, assets } = await ncc(entry, options)
  for (const [name, { source }] of Object.entries({ ...assets, 'index.js': { source: code } })) {
    if (!/^(\d+\.)?index\.js$|^licenses\.txt$/.test(name))
      throw new Error(`Unexpected asset ${name} in ${entry}.`)
    // ncc's own minifier skips the chunks.
    const text = name.endsWith('.js')
      ? (
          await minify(String(source), {
            compress: false,
            keep_classnames: true,
            format: { ascii_only: true, comments: false }
          })
        ).code
      : String(source)
    if (text) writeFiles(outputDirectory, { [join(directory, name)]: text })
  }
}

function writeEntryPoints(): void {
  const core = "require('../core/index.js')"
  const { PROGRAMS } = require(join(outputDirectory, 'core/index.js')) as { PROGRAMS: object }
  const cachedCore = "require('./code-cache/index.js').loadBundle(require.resolve('../core/index.js'))"
  for (const name of Object.keys(PROGRAMS)) {
    const prefix = name === 'cli' ? `#!/usr/bin/env node\n${cachedCore}` : core
    writeFiles(outputDirectory, { [`${name}/index.js`]: `${prefix}.PROGRAMS['${name}']()\n` })
  }
  chmodSync(join(outputDirectory, 'cli/index.js'), 0o755)
  writeFiles(outputDirectory, { 'library/index.js': `module.exports = ${core}.loadLibrary()\n` })
}

/** Writes the ES module wrapper, the JSON Schema and the type declarations. */
function writeLibraryFiles(): void {
  const library = require(join(outputDirectory, 'library/index.js')) as Record<string, unknown>
  const names = Object.keys(library).sort().join(', ')
  const output = { noBanner: true, exportReferencedTypes: false }
  const [types = ''] = generateDtsBundle([{ filePath: 'src/index.ts', output }], {
    preferredConfigPath: 'tsconfig.json'
  })
  writeFiles(join(outputDirectory, 'library'), {
    'index.mjs': `import library from './index.js'\n\nexport const { ${names} } = library\n`,
    'stacks.schema.json': `${JSON.stringify(library.stacksSchema, null, 2)}\n`,
    'index.d.ts': types,
    'index.d.mts': "export * from './index.js'\n"
  })
}

rmSync(outputDirectory, { recursive: true, force: true })
writeFiles(outputDirectory, { 'package.json': '{ "type": "commonjs" }\n' })
for (const name of LAZY_LIBRARIES) await writeBundle(require.resolve(name), `vendor/${name}`, {})
stageSideEffectFreePackages()
const externals = Object.fromEntries(LAZY_LIBRARIES.map((name) => [name, `../vendor/${name}/index.js`]))
await writeBundle(resolve('build/src/entry-points.cjs'), 'core', externals)
await writeBundle(resolve('build/src/fs/read-ahead-worker.js'), 'core/read-ahead', {})
await writeBundle(resolve('build/src/cli/code-cache.js'), 'cli/code-cache', {})
writeEntryPoints()
writeLibraryFiles()
