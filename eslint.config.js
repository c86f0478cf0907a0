import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript'
import { importX } from 'eslint-plugin-import-x'
import typescript from 'typescript-eslint'

// Top to bottom. A directory may import only from the rows below its own.
const LAYERS = [
  ['action', 'cli'],
  ['pipeline'],
  ['options'],
  ['output'],
  ['changes', 'plans', 'cloud'],
  ['graph'],
  ['discovery'],
  ['inputs'],
  ['terragrunt'],
  ['terraform'],
  ['generate'],
  ['project'],
  ['git', 'github'],
  ['http'],
  ['hcl', 'tfjson'],
  ['fs'],
  ['common']
]

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((directory) => {
    const forbiddenDirectories = LAYERS.slice(0, index + 1)
      .flat()
      .filter((candidate) => candidate !== directory)
    const pattern = {
      regex: `^(\\.\\./)+(${forbiddenDirectories.join('|')})/`,
      message: 'Imports point down the layers: see docs/development/architecture.md.'
    }
    return {
      files: [`src/${directory}/**`],
      rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] }
    }
  })
)

// Everyday words and metaphors that once named things here. CONTRIBUTING.md has the vocabulary rule.
const RETIRED_NAMES = [
  'Dice',
  'Estimate',
  'Footprint',
  'Host',
  'Inquiry',
  'Patience',
  'Place',
  'Site',
  'Terrain',
  'Verdict',
  'dice',
  'doubt',
  'doubts',
  'fault',
  'faults',
  'folder',
  'footprint',
  'gone',
  'inquiry',
  'junction',
  'most',
  'one',
  'patience',
  'place',
  'problem',
  'remedy',
  'site',
  'subject',
  'terrain',
  'verdict',
  'written'
]

export default defineConfig(
  { ignores: ['dist', 'build', 'coverage'] },
  js.configs.recommended,
  {
    files: ['**/*.{ts,cts}'],
    extends: [typescript.configs.recommended],
    rules: {
      'id-denylist': ['error', ...RETIRED_NAMES],
      'no-cond-assign': ['error', 'always'],
      'no-nested-ternary': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':matches(FunctionDeclaration > .id, MethodDefinition > .key, VariableDeclarator[init.type=/Function/] > .id)[name=/Of$/]',
          message: 'Name a function with a verb and a noun: getX, listX or findX, not xOf.'
        },
        {
          selector:
            ':matches(Identifier[name!="runContext"], TSPropertySignature[key.name!="runContext"])[typeAnnotation.typeAnnotation.typeName.name="RunContext"]',
          message: 'Name a RunContext runContext.'
        }
      ]
    }
  },
  {
    files: ['src/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createTypeScriptImportResolver()]
    },
    rules: { 'import-x/no-cycle': ['error', { ignoreExternal: true }] }
  },
  {
    files: ['src/**/*.{ts,cts}', 'scripts/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true }
      ],
      eqeqeq: 'error'
    }
  },
  layerRules
)
