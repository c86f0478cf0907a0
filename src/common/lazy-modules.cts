// Libraries that most runs do not need, loaded on first use. Evaluation is synchronous, so this module uses
// `require`, and the bundler follows `require` only in a CommonJS file.
/* eslint-disable @typescript-eslint/no-require-imports */
import type * as DecimalJs from 'decimal.js' with { 'resolution-mode': 'import' }
import type * as Ipaddr from 'ipaddr.js'
import type * as Minimatch from 'minimatch' with { 'resolution-mode': 'import' }
import type * as Re2 from 're2js' with { 'resolution-mode': 'import' }
import type * as Toml from 'smol-toml' with { 'resolution-mode': 'import' }
import type * as Yaml from 'js-yaml' with { 'resolution-mode': 'import' }

/** The bundle of `fs/read-ahead-worker.ts`, which is below the directory of the chunks. */
export const READ_AHEAD_WORKER_FILE = `${__dirname}/read-ahead/index.js`

export const loadDecimalJs = (): typeof DecimalJs => require('decimal.js') as typeof DecimalJs
export const loadIpaddr = (): typeof Ipaddr => require('ipaddr.js') as typeof Ipaddr
export const loadMinimatch = (): typeof Minimatch => require('minimatch') as typeof Minimatch
export const loadRe2 = (): typeof Re2 => require('re2js') as typeof Re2
export const loadToml = (): typeof Toml => require('smol-toml') as typeof Toml
export const loadYaml = (): typeof Yaml => require('js-yaml') as typeof Yaml
