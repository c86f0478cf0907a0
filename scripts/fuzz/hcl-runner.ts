// The loop of the fuzzers whose cases are HCL texts.
const MAX_CASE_SECONDS = 3

/**
 * Runs `checkCase` on the cases of consecutive seeds, and prints the number of each outcome. The command line
 * gives the duration in seconds and the first seed. A case that throws or is slow sets the exit code to 1.
 */
export async function runFuzzer(
  createCase: (seed: number) => string,
  checkCase: (text: string) => string | Promise<string>
): Promise<void> {
  const [seconds = 600, firstSeed = 0] = process.argv.slice(2).map(Number)
  const counts = new Map<string, number>()
  const countOutcome = (outcome: string): void => void counts.set(outcome, (counts.get(outcome) ?? 0) + 1)
  for (let seed = firstSeed; process.uptime() < seconds; seed++) {
    const text = createCase(seed)
    const reportFailure = (outcome: 'crash' | 'slow', detail: unknown): void => {
      countOutcome(outcome)
      console.log(`${outcome} at seed ${seed}: ${JSON.stringify(text)}\n`, detail)
      process.exitCode = 1
    }
    const initialUsage = process.cpuUsage()
    try {
      countOutcome(await checkCase(text))
    } catch (error) {
      reportFailure('crash', error)
    }
    const cpuSeconds = process.cpuUsage(initialUsage).user / 1e6
    if (cpuSeconds > MAX_CASE_SECONDS) reportFailure('slow', `${cpuSeconds} s`)
  }
  console.log(Object.fromEntries(counts))
}
