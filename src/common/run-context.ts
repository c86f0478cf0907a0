import type { Warn } from './errors.js'

export type Environment = Readonly<Record<string, string | undefined>>

/** The services that the action, the CLI or the library provides to the lower layers, which never print. */
export interface RunContext {
  readonly env: Environment
  readonly warn: Warn
  /** Logs one line of progress. */
  readonly info: (message: string) => void
  /** Registers a credential with the log, if the log supports masking. */
  readonly mask: (secret: string) => void
}

export const suppressWarnings = (runContext: RunContext): RunContext => ({
  ...runContext,
  warn: () => undefined
})
