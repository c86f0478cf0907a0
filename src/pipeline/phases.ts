import type { RunContext } from '../common/run-context.js'

/** Returns a function that logs `message` with the time since its previous call. */
export function createPhaseLogger({ info }: RunContext): (message: string) => void {
  let previousTime = Date.now()
  return (message) => {
    const now = Date.now()
    info(`${message} (${now - previousTime} ms)`)
    previousTime = now
  }
}
