// Bundles look each other up by aliases, which are known only after evaluation. A job that needs an unfinished
// bundle is therefore aborted, and restarted when that bundle is finished. A chain of any length needs no recursion.
import { getOrInsertComputed } from '../../common/cache.js'
import { quote } from '../../common/errors.js'
import { HclError } from '../../hcl/error.js'
import type { StepLimiter } from '../../hcl/eval/step-limiter.js'
import type { LazyValue } from '../../hcl/values/value.js'
import { parseUuid } from './uuid.js'

/** Implements `tm_bundle`. `environment` defaults to the caller's; `''` means no environment. */
export type BundleLookup = (bundleClass: string, key: string, environment: string | undefined) => LazyValue

/** The evaluation of one bundle. When a lookup aborts a method, the values computed so far are kept. */
export interface BundleTask {
  readonly class: string
  readonly environment: string
  readonly uuid: string | null
  getAlias(): string
  evaluateAll(): void
  /** Returns the value of a lookup of this bundle. Requires `evaluateAll`. */
  getLookupResult(): LazyValue
}

/** What a blocked job waits for: a bundle, or the set of waiters for an alias that no bundle has yet. */
type Dependency = Job | Set<Job>

interface Job {
  readonly task: BundleTask
  readonly group: Group
  readonly waiters: Set<Job>
  hasAlias: boolean
  isFinished: boolean
  restartCount: number
  dependency: Dependency | undefined
}

/** The bundles of one class in one environment. */
interface Group {
  readonly jobsByKey: Map<string, Job>
  readonly waitersByAlias: Map<string, Set<Job>>
  unknownAliasCount: number
}

/** Not a `Problem`, so that neither `tm_try` nor a conditional treats it as a failure. */
const LOOKUP_BLOCKED = new Error('A lookup is waiting for another bundle.')

/** After this many restarts a job moves to `deferredQueue`, which reduces repeated evaluation. */
const RESTARTS_BEFORE_DEFERRAL = 4
const STEPS_PER_VISITED_JOB = 4

const getWaiters = (dependency: Dependency | undefined): Set<Job> | undefined =>
  dependency instanceof Set ? dependency : dependency?.waiters

export class BundleScheduler {
  private readonly groups = new Map<string, Group>()
  private readonly blockedJobs = new Set<Job>()
  private readonly readyQueue: Job[] = []
  private readonly deferredQueue: Job[] = []
  private currentJob: Job | undefined
  /** A lookup of the current job fails instead of waiting for this dependency. */
  private abandonedDependency: Dependency | undefined

  constructor(private readonly limiter: StepLimiter) {}

  /** During `runTasks`, aborts the calling task if the bundle is not finished. Afterwards, never blocks. */
  findBundle(bundleClass: string, key: string, environment: string): LazyValue {
    const group = this.getGroup(bundleClass, environment)
    const keyKind = parseUuid(key) === undefined ? 'alias' : 'uuid'
    const target = group.jobsByKey.get(`${keyKind} ${key}`)
    if (target?.isFinished) return target.task.getLookupResult()
    const mayAppear = keyKind === 'alias' && group.unknownAliasCount > 0
    const dependency =
      target ?? (mayAppear ? getOrInsertComputed(group.waitersByAlias, key, () => new Set()) : undefined)
    if (this.currentJob && dependency && dependency !== this.abandonedDependency) {
      this.currentJob.dependency = dependency
      throw LOOKUP_BLOCKED
    }
    const suffix = environment ? `in the environment ${quote(environment)}` : 'without an environment'
    const description = `bundle of class ${quote(bundleClass)} with the ${keyKind} ${quote(key)} ${suffix}`
    if (target)
      throw new HclError(
        `Lookup cycle: the ${description} depends on this bundle. Remove one of the lookups.`
      )
    const hint = environment
      ? 'Correct the key, or pass "" for a bundle without an environment.'
      : 'Correct the key.'
    throw new HclError(`There is no ${description}. ${hint}`)
  }

  /** Finishes every task, or throws the first error. */
  runTasks(tasks: readonly BundleTask[]): void {
    const jobs = tasks.map((task) => this.addJob(task))
    // Aliases are evaluated first, so that the lookup of a missing bundle fails without waiting.
    for (const job of jobs) this.runStep(job, () => this.registerAlias(job))
    for (const job of jobs) if (job.hasAlias) this.runJob(job)
    for (;;) {
      const job = this.readyQueue.pop() ?? this.deferredQueue.pop()
      if (job) this.runJob(job)
      else if (this.blockedJobs.size > 0) this.breakDeadlock()
      else return
    }
  }

  private addJob(task: BundleTask): Job {
    const group = this.getGroup(task.class, task.environment)
    const job: Job = {
      task,
      group,
      waiters: new Set(),
      hasAlias: false,
      isFinished: false,
      restartCount: 0,
      dependency: undefined
    }
    group.unknownAliasCount++
    if (task.uuid) getOrInsertComputed(group.jobsByKey, `uuid ${task.uuid}`, () => job)
    return job
  }

  private getGroup(bundleClass: string, environment: string): Group {
    return getOrInsertComputed(this.groups, `${environment.length} ${environment}${bundleClass}`, () => ({
      jobsByKey: new Map(),
      waitersByAlias: new Map(),
      unknownAliasCount: 0
    }))
  }

  private registerAlias(job: Job): void {
    if (job.hasAlias) return
    const { group } = job
    const alias = job.task.getAlias()
    job.hasAlias = true
    getOrInsertComputed(group.jobsByKey, `alias ${alias}`, () => job)
    this.resumeJobs(group.waitersByAlias.get(alias))
    group.unknownAliasCount--
    if (group.unknownAliasCount === 0)
      for (const waiters of group.waitersByAlias.values()) this.resumeJobs(waiters)
  }

  private runJob(job: Job): void {
    this.runStep(job, () => {
      this.registerAlias(job)
      job.task.evaluateAll()
      job.isFinished = true
      this.resumeJobs(job.waiters)
    })
  }

  private runStep(job: Job, step: () => void): void {
    this.currentJob = job
    try {
      step()
    } catch (error) {
      if (error !== LOOKUP_BLOCKED) throw error
      job.restartCount++
      this.blockJob(job)
    }
  }

  private blockJob(job: Job): void {
    this.blockedJobs.add(job)
    getWaiters(job.dependency)?.add(job)
  }

  private unblockJob(job: Job): void {
    this.blockedJobs.delete(job)
    getWaiters(job.dependency)?.delete(job)
  }

  private resumeJobs(jobs: ReadonlySet<Job> | undefined): void {
    jobs?.forEach((job) => {
      this.unblockJob(job)
      const queue = job.restartCount < RESTARTS_BEFORE_DEFERRAL ? this.readyQueue : this.deferredQueue
      queue.push(job)
    })
  }

  /** Fails the lookup of one deadlocked job that catches the failure. Throws if no job does. */
  private breakDeadlock(): void {
    let firstError: unknown
    for (const job of this.findDeadlockedJobs()) {
      const { dependency } = job
      this.unblockJob(job)
      this.abandonedDependency = dependency
      try {
        return this.runJob(job)
      } catch (error) {
        if (!(error instanceof HclError)) throw error
        firstError ??= error
        job.dependency = dependency
        this.blockJob(job)
      } finally {
        this.abandonedDependency = undefined
      }
    }
    throw firstError
  }

  /** Yields the jobs in cycles and those that wait for an unknown alias. All other blocked jobs wait for these. */
  private *findDeadlockedJobs(): Generator<Job> {
    const visitedJobs = new Set<Job>()
    for (const firstJob of this.blockedJobs) {
      const chain: Job[] = []
      let next: Dependency | undefined = firstJob
      for (; next && !(next instanceof Set) && !visitedJobs.has(next); next = next.dependency) {
        this.limiter.chargeSteps(STEPS_PER_VISITED_JOB)
        visitedJobs.add(next)
        chain.push(next)
      }
      if (next instanceof Set) yield* chain.slice(-1)
      else if (next && chain.includes(next)) yield* chain.slice(chain.indexOf(next))
    }
  }
}
