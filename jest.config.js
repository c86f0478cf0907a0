export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleFileExtensions: ['ts', 'cts', 'js', 'mjs', 'cjs', 'json'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1', '^(\\.{1,2}/.*lazy-modules)\\.cjs$': '$1.cts' },
  modulePathIgnorePatterns: ['<rootDir>/(dist|build)/'],
  transform: { '\\.c?ts$': ['ts-jest', { useESM: true, diagnostics: false }] },
  testTimeout: 120_000
}
