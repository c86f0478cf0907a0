// Releases child processes and temporary files when the process is terminated. Signals belong to the process,
// so this registry is shared by all runs in it.
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'

/** On `process.exit()` only the part before the first `await` runs. */
type CleanupTask = () => void | Promise<void>

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

const tasks = new Set<CleanupTask>()
let isListening = false
let hasTerminationStarted = false

/** Returns true from the arrival of a termination signal until the process ends. */
export const isTerminating = (): boolean => hasTerminationStarted

async function runTask(task: CleanupTask): Promise<void> {
  tasks.delete(task)
  try {
    await task()
  } catch {
    // The process is ending, and the remaining tasks must still run.
  }
}

/** Newest first, so that a child process ends before its working directory is removed. */
const listTasks = (): CleanupTask[] => [...tasks].reverse()

function handleExit(): void {
  for (const task of listTasks()) void runTask(task)
}

async function terminate(signal: NodeJS.Signals): Promise<void> {
  hasTerminationStarted = true
  while (tasks.size > 0) {
    for (const task of listTasks()) await runTask(task)
  }
  stopListening()
  process.kill(process.pid, signal)
  // PID 1 in a container ignores a signal that has no handler.
  process.exit(128 + process.getBuiltinModule('node:os').constants.signals[signal])
}

function handleSignal(signal: NodeJS.Signals): void {
  if (hasTerminationStarted) return
  if (process.listenerCount(signal) === 1) {
    void terminate(signal)
    return
  }
  // The host application has a listener and decides whether to exit. Some listeners (the signal-exit package)
  // exit only if they are the last one, so this listener is absent while they run.
  process.off(signal, handleSignal)
  process.nextTick(() => process.prependListener(signal, handleSignal))
}

function startListening(): void {
  if (isListening) return
  isListening = true
  // Prepended, because a `once` listener of the host is no longer counted after it has run.
  for (const signal of SIGNALS) process.prependListener(signal, handleSignal)
  process.on('exit', handleExit)
}

function stopListening(): void {
  isListening = false
  for (const signal of SIGNALS) process.off(signal, handleSignal)
  process.off('exit', handleExit)
}

function stopListeningIfIdle(): void {
  if (tasks.size === 0 && !hasTerminationStarted) stopListening()
}

/**
 * Runs `task` if the process exits or is terminated by a signal. Returns a function that unregisters it.
 * Listeners exist only while a task is registered, and the signal keeps its default effect.
 */
export function registerCleanup(task: CleanupTask): () => void {
  tasks.add(task)
  startListening()
  return () => {
    tasks.delete(task)
    // Removing the last listener discards a signal that arrived during synchronous work. The event loop polls
    // for signals between two immediates.
    setImmediate(() => setImmediate(stopListeningIfIdle))
  }
}

/** Calls `use` with a new temporary directory, which is removed afterwards or on termination. */
export async function withTemporaryDirectory<T>(
  prefix: string,
  use: (directory: string) => Promise<T>
): Promise<T> {
  let directory: string | undefined
  const removeDirectory = (): void => {
    if (directory) rmSync(directory, { recursive: true, force: true, maxRetries: 3 })
  }
  const unregister = registerCleanup(removeDirectory)
  try {
    directory = mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), prefix))
    return await use(directory)
  } finally {
    unregister()
    removeDirectory()
  }
}
