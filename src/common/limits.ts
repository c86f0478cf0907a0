import { FatalError, type SourceLocation, type SourcePosition } from './errors.js'

const MIB = 1024 * 1024

export interface Limit {
  readonly max: number
  /** The value and unit, as shown in messages and in docs/reference/limits.md. */
  readonly label: string
}

/** Bounds on the time and memory that an untrusted pull request can consume. All are far above real use. */
export const LIMITS = {
  configurationFile: { max: 16 * MIB, label: '16 MiB per configuration file' },
  parsedConfiguration: { max: 1024 * MIB, label: '1 GiB of parsed configuration per run' },
  generatedCode: { max: 1024 * MIB, label: '1 GiB of generated code per commit' },
  jsonRead: { max: 256 * MIB, label: '256 MiB per JSON document read' },
  jsonMarks: { max: 25_000_000, label: '25 million brackets and commas per JSON document read' },
  jsonWritten: { max: 2048 * MIB, label: '2 GiB of JSON written' },
  stackReferences: { max: 64 * MIB, label: '64 MiB of references per stack' },
  rows: { max: 64 * MIB, label: '64 MiB of names, tags and fields in rows' },
  yamlNodes: { max: 500_000, label: '500,000 keys and values per YAML instance' },
  bundleStacks: { max: 100_000, label: '100,000 stacks declared by bundles' },
  nesting: { max: 200, label: '200 levels of nesting' },
  valueSize: { max: 32 * MIB, label: '32 MiB per value' },
  exponent: { max: 10_000, label: '10,000 digits before or after the decimal point' },
  accents: { max: 1000, label: '1,000 combining marks on one character' },
  syntaxNodes: { max: 2_000_000, label: '2 million values, blocks and template lines per file' },
  regex: { max: 10_000, label: '10,000 characters per pattern' },
  globAlternatives: { max: 1000, label: '1,000 alternatives in a glob' },
  globMatches: { max: 100_000, label: '100,000 matches of a glob' },
  fetches: { max: 500, label: '500 remote sources fetched' },
  fetchedFiles: { max: 256 * MIB, label: '256 MiB of HCL files per remote source' },
  moduleInstances: { max: 100_000, label: '100,000 module instances whose paths depend on arguments' },
  expressionSteps: { max: 5_000_000, label: '5 million evaluation steps per expression' },
  runSteps: { max: 100_000_000, label: '100 million evaluation steps per run' }
} as const satisfies Record<string, Limit>

export class LimitExceededError extends FatalError {
  constructor(
    description: string,
    limit: Limit,
    where?: SourceLocation | SourcePosition,
    hint = 'Reduce its size, or split it.'
  ) {
    super(`${description} exceeds the limit of ${limit.label}. ${hint}`, where)
  }
}
