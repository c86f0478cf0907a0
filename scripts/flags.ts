/** Prints `message` and exits with the status of a usage error. */
export function exitWithUsageError(message: string): never {
  console.error(message)
  process.exit(2)
}

export function parsePositiveInteger(flagName: string, text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text)
  return exitWithUsageError(`Invalid --${flagName} "${text}": expected a positive integer.`)
}

export function parseChoice<Choice extends string>(
  flagName: string,
  text: string,
  choices: readonly Choice[]
): Choice {
  return (
    choices.find((choice) => choice === text) ??
    exitWithUsageError(`Invalid --${flagName} "${text}": expected one of ${choices.join(', ')}.`)
  )
}
