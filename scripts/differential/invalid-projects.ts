// Errors to add to a valid project. Both programs must reject each, unless the manual documents a difference.
import { createBlock, createInputBlock } from './hcl-text.js'
import type { FileContent } from './project-model.js'
import type { Query } from './query.js'

export interface InvalidProject {
  /** Paths are relative to a new directory, or to the root if they start with `/`. */
  readonly files: Readonly<Record<string, FileContent>>
  /** The query that triggers the error. */
  readonly query?: Partial<Query>
  /** Set if we accept the project although Terramate rejects it. */
  readonly acceptanceReason?: string
  /** Set if we reject the project although Terramate accepts it. */
  readonly rejectionReason?: string
}

const createFileCase = (text: string, options: Omit<InvalidProject, 'files'> = {}): InvalidProject => ({
  files: { 'invalid.tm': text },
  ...options
})
const createStackCase = (attributes: Record<string, string>, query?: Partial<Query>): InvalidProject =>
  createFileCase(createBlock('stack', attributes), { query })
const createQueryCase = (query: Partial<Query>, rejectionReason?: string): InvalidProject => ({
  files: {},
  query,
  rejectionReason
})
const createRootConfigCase = (text: string, acceptanceReason?: string): InvalidProject => ({
  files: { '/invalid.tm': createBlock('terramate', {}, text) },
  acceptanceReason
})
const createImportCase = (source: string, files: InvalidProject['files'] = {}): InvalidProject => ({
  files: { 'invalid.tm': createBlock('import', { source }), ...files }
})
const createBundleCase = (instance: Record<string, string>, definition = '', body = ''): InvalidProject => ({
  files: {
    'invalid.tm': createBlock('bundle "b"', { source: '"/definition"', ...instance }, body),
    '/definition/b.tm':
      createBlock('define bundle metadata', { class: '"c"', name: '"n"', version: '"1"' }) + definition
  }
})
const createBundleStackCase = (metadata: Record<string, string>, condition?: string): InvalidProject =>
  createBundleCase(
    {},
    createBlock(
      'define bundle stack "s"',
      { condition },
      createBlock('metadata', { path: '"s"', ...metadata })
    )
  )
const createInputCase = (from: string, globals = ''): InvalidProject =>
  createFileCase(`stack {}\n${createInputBlock('i', from)}${globals}`, {
    query: { filters: ['include-all-dependencies'] }
  })
const createYamlCase = (rest: string): InvalidProject => ({
  files: {
    '/definition/b.tm': createBundleCase({}).files['/definition/b.tm'] ?? '',
    'b.tm.yml': `apiVersion: terramate.io/cli/v1\n${rest}`
  }
})

const GLOBALS_BLOCK = createBlock('globals', { x: '1' })
const NUMBER_INPUT = createBlock('define bundle input "n"', { type: 'number' })
const ORDER_QUERY = { runOrder: true }

export const INVALID_PROJECTS: readonly InvalidProject[] = [
  ...['stack {', 'stack {}}', 'a = 1\n', 'stack { name = "a\n" }', 'stack { id = "a" name = "b" }'].map(
    (text) => createFileCase(text)
  ),
  ...['globals {\n a = [1 2]\n}', 'globals {\n a = "${"\n}', 'globals {\n a = <<E\n}', '/* open'].map(
    (text) => createFileCase(text)
  ),
  createFileCase('stack {}\nstack {}\n'),
  createFileCase('stack {\n inner {}\n}\n'),
  createFileCase('stack {\n name = "a"\n name = "b"\n}\n'),
  createFileCase(GLOBALS_BLOCK + GLOBALS_BLOCK),
  ...['inner {}', 'map {}', 'map "a" {}'].map((inner) => createFileCase(`globals {\n ${inner}\n}\n`)),
  createFileCase(`stack {}\n${createBlock('input "i"', { backend: '"b"', value: '1' })}`),
  createFileCase(`stack {}\n${createBlock('output "o"', { backend: '"b"' })}`),
  createFileCase(`stack {}\n${createBlock('output', { backend: '"b"', value: '1' })}`),
  { files: { 'a.tm': 'stack {}\n', 'b.tm.hcl': 'stack {}\n' } },
  { files: { 'a.tm': GLOBALS_BLOCK, 'b.tm': GLOBALS_BLOCK } },
  {
    files: {
      'a/s.tm': createBlock('stack', { id: '"twin"' }),
      'b/s.tm': createBlock('stack', { id: '"TWIN"' })
    }
  },
  { files: { 'dangling.tm': { link: 'nowhere' } } },
  ...['"a b"', '"\u00e9"', `"${'x'.repeat(65)}"`, '1', 'null'].map((id) => createStackCase({ id })),
  ...['1', 'null', '["a"]', 'global.x', 'terramate.stack.name', 'env.HOME', 'upper("a")', 'tm_upper()'].map(
    (name) => createStackCase({ name })
  ),
  ...[
    '["A"]',
    '["a b"]',
    '["-a"]',
    '["a-"]',
    '["a", "a"]',
    '[1]',
    '[null]',
    '"a"',
    'tm_toset(["a"])',
    '{}'
  ].map((tags) => createStackCase({ tags })),
  ...['["/a", "/a"]', '"/a"', '[["/a"]]'].map((after) => createStackCase({ after })),
  ...['["/shared"]', '["../../../../../../../x"]', '["."]', '["/x", "/x"]'].map((watch) =>
    createStackCase({ watch })
  ),
  createStackCase({ unknown: '1' }),
  ...['["."]', '["/"]', '["tag:A"]', '["tag:~a"]', '["tag:(a)"]'].map((before) =>
    createStackCase({ before }, ORDER_QUERY)
  ),
  createStackCase({ tags: '["own"]', after: '["tag:own"]' }, ORDER_QUERY),
  ...[
    '"/missing.hcl"',
    '"/shared/*.none"',
    '"/shared/deep"',
    '"invalid.tm"',
    '1',
    'global.x',
    'tm_lower("a")',
    '"["'
  ].map((source) => createImportCase(source)),
  createImportCase('"../../../../../../../outside.hcl"'),
  createImportCase('"/lib/a.hcl"', { '/lib/a.hcl': 'stack {}\n' }),
  createImportCase('"/lib/a.hcl"', { '/lib/a.hcl': 'globals {' }),
  createImportCase('"/lib/*.hcl"', { '/lib/a.hcl': GLOBALS_BLOCK, '/lib/b.hcl': GLOBALS_BLOCK }),
  createImportCase('"/lib/a.hcl"', {
    '/lib/a.hcl': GLOBALS_BLOCK,
    'again.tm': createBlock('import', { source: '"/lib/a.hcl"' })
  }),
  createImportCase('"/above.hcl"', { '/above.hcl': GLOBALS_BLOCK }),
  ...['1', 'null', 'global.missing', 'env.HOME', '["a"]'].map((from) => createInputCase(from)),
  createInputCase('global.p', createBlock('globals', { p: 'global.q', q: 'global.p' })),
  createInputCase('global.p', createBlock('globals', { p: 'unset' })),
  createBundleCase({ source: '"/missing"' }),
  createBundleCase({ source: '"/shared"' }),
  createBundleCase({ uuid: '"no-uuid"' }),
  createBundleCase({}, NUMBER_INPUT),
  createBundleCase({ inputs: '{ n = "1" }' }, NUMBER_INPUT),
  createBundleCase({}, '', createBlock('inputs', { unknown: '1' })),
  createBundleCase({}, '', createBlock('environment "undeclared"')),
  createBundleCase({}, createBlock('define bundle', {}, createBlock('environments', { required: 'true' }))),
  createBundleStackCase({ tags: '["A"]' }),
  createBundleStackCase({ name: 'bundle.input.missing.value' }),
  createBundleStackCase({}, '"true"'),
  createYamlCase('kind: Other\nmetadata: {name: b}\nspec: {source: /definition}\n'),
  createYamlCase('kind: BundleInstance\nmetadata: {name: B}\nspec: {source: /definition}\n'),
  createYamlCase('kind: BundleInstance\nmetadata: {name: b}\nspec: {source: /definition, other: 1}\n'),
  createYamlCase('kind: ['),
  createRootConfigCase(createBlock('config', {}, createBlock('git', { default_branch: '1' }))),
  ...['App', 'a b', '~app', '(app)'].map((query) => createQueryCase({ tags: [query] })),
  createQueryCase({ noTags: ['app:db'] }),
  createQueryCase({ filters: ['only-all-dependents', 'only-direct-dependencies'] }),
  createQueryCase({ directory: '/missing' }),
  createQueryCase({ changed: { base: 'no-such-branch', disabledModes: [] } }),
  createQueryCase({ changed: { base: undefined, disabledModes: ['other'] } }),
  ...['app:', ','].map((query) =>
    createQueryCase({ tags: [query] }, 'a tag query that cannot match is an error')
  ),
  createFileCase('novelty {}\n', { acceptanceReason: 'an unknown top-level block is a warning' }),
  createRootConfigCase(
    createBlock('config', { novelty: '1' }),
    'an unknown terramate.config key is a warning'
  ),
  createRootConfigCase('required_version = "< 0.1"\n', 'required_version is not enforced'),
  createFileCase(createBlock('script "s"', {}, createBlock('job', { command: '["true"]' })), {
    acceptanceReason: 'experiments are not enforced'
  })
]
