// Runs a child process so that a timeout or a termination signal ends it and all of its descendants.
import type { ChildProcess } from 'node:child_process'
import { dirname } from 'node:path'
import { loadChildProcess } from '../common/builtin-modules.js'
import { isTerminating, registerCleanup } from '../common/cleanup.js'
import type { Environment } from '../common/run-context.js'

export interface ProcessTimeouts {
  /** The longest time without any output. */
  readonly idleMs: number
  readonly totalMs: number
}

export interface ProcessOptions {
  readonly env: Environment
  readonly input?: string | undefined
  readonly timeouts?: ProcessTimeouts | undefined
}

export interface ProcessResult {
  /** Null if a signal ended the process. */
  readonly exitCode: number | null
  readonly stdout: Buffer
  readonly stderr: string
  readonly expiredTimeout?: keyof ProcessTimeouts | undefined
}

/** The time that git gets to remove its lock files after SIGTERM. */
const GRACE_PERIOD_MS = 2000
const MAX_STDERR_LENGTH = 256 * 1024
const IS_WINDOWS = process.platform === 'win32'
/** Windows looks for a program in the working directory first, so that is never the checkout. */
const WORKING_DIRECTORY = dirname(process.execPath)

function killProcessTree(pid: number, signal: NodeJS.Signals): void {
  try {
    if (!IS_WINDOWS) process.kill(-pid, signal)
    else
      loadChildProcess().spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd: WORKING_DIRECTORY })
  } catch {
    // Every process of the group has already exited.
  }
}

async function stopProcess(child: ChildProcess): Promise<void> {
  if (child.pid === undefined) return
  killProcessTree(child.pid, 'SIGTERM')
  await new Promise((resolve) => {
    child.once('close', resolve)
    setTimeout(resolve, GRACE_PERIOD_MS).unref()
  })
  if (!IS_WINDOWS) killProcessTree(child.pid, 'SIGKILL')
  // A descendant that left the process group can keep the pipes open.
  for (const stream of child.stdio) stream?.destroy()
}

/** Calls `onTimeout` at most once, and never after `child` has closed. */
function watchTimeouts(
  child: ChildProcess,
  { idleMs, totalMs }: ProcessTimeouts,
  onTimeout: (name: keyof ProcessTimeouts) => void
): void {
  let pendingCheck: NodeJS.Immediate | undefined
  const stopWatching = (): void => {
    clearTimeout(idleTimer)
    clearTimeout(totalTimer)
    clearImmediate(pendingCheck)
  }
  const expire = (name: keyof ProcessTimeouts): void => {
    stopWatching()
    onTimeout(name)
  }
  // After long synchronous work, timers run before the output that arrived meanwhile is read.
  const idleTimer = setTimeout(() => (pendingCheck = setImmediate(expire, 'idleMs')), idleMs)
  const totalTimer = setTimeout(expire, totalMs, 'totalMs')
  const restartIdleTimer = (): void => {
    clearImmediate(pendingCheck)
    idleTimer.refresh()
  }
  child.stdout?.on('data', restartIdleTimer)
  child.stderr?.on('data', restartIdleTimer)
  child.once('close', stopWatching)
}

/** Rejects only if the program cannot be started. Never settles once this process is terminating. */
export function runProcess(
  program: string,
  args: readonly string[],
  options: ProcessOptions
): Promise<ProcessResult> {
  return new Promise((resolve, reject) => {
    if (isTerminating()) return
    let child: ChildProcess | undefined
    // Registered first: without a listener, a signal would end this process and leave the child running.
    const unregister = registerCleanup(() => child && stopProcess(child))
    try {
      // `detached` creates a process group, which contains the helpers that git starts (ssh, index-pack).
      child = loadChildProcess().spawn(program, args, {
        cwd: WORKING_DIRECTORY,
        env: options.env,
        detached: !IS_WINDOWS,
        stdio: [options.input ? 'pipe' : 'ignore', 'pipe', 'pipe']
      })
    } catch (error) {
      unregister()
      throw error
    }
    const startedChild = child
    const stdoutChunks: Buffer[] = []
    let stderr = ''
    let expiredTimeout: keyof ProcessTimeouts | undefined
    child.stdout?.on('data', (chunk: Buffer) => stdoutChunks.push(chunk))
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      stderr += chunk
      // Only whole lines are kept, because callers recognize lines by their start.
      if (stderr.length > MAX_STDERR_LENGTH)
        stderr = stderr.slice(-MAX_STDERR_LENGTH / 2).replace(/^[^\r\n]*/, '')
    })
    if (options.timeouts) {
      watchTimeouts(child, options.timeouts, (name) => {
        expiredTimeout = name
        void stopProcess(startedChild)
      })
    }
    child.on('error', reject).once('close', (exitCode) => {
      unregister()
      if (!isTerminating()) resolve({ exitCode, stdout: Buffer.concat(stdoutChunks), stderr, expiredTimeout })
    })
    // The child can exit without reading its input. Its exit code then gives the cause.
    child.stdin?.on('error', () => undefined).end(options.input)
  })
}

export function runProcessSync(
  program: string,
  args: readonly string[],
  { env, input }: ProcessOptions
): ProcessResult {
  const options = { cwd: WORKING_DIRECTORY, env, input: Buffer.from(input ?? ''), maxBuffer: Infinity }
  const { status, stdout, stderr, error, pid } = loadChildProcess().spawnSync(program, args, options)
  if (error && !pid) throw error
  return { exitCode: status, stdout, stderr: stderr.toString() }
}
