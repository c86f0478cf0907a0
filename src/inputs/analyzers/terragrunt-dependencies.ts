// The edges between stacks that the dependencies of their Terragrunt units imply.
import { flatMapArray } from '../../common/arrays.js'
import { memoize } from '../../common/cache.js'
import { type Problem, quote } from '../../common/errors.js'
import { collectReachable } from '../../common/reachability.js'
import { resolveInside } from '../../fs/path-spec.js'
import { type RepositoryPath, getParentPath, isWithin, listAncestors } from '../../fs/paths.js'
import type { Stack } from '../../project/model.js'
import { type DependencyPath, DependencyPathFinder } from '../../terragrunt/dependencies.js'
import { tryAnalyze } from '../../terragrunt/errors.js'
import { STACK_FILE } from '../../terragrunt/file-names.js'
import { listValueDependencyPaths } from '../../terragrunt/input-paths.js'
import type { TerragruntConfig } from '../../terragrunt/model.js'
import type { AnalysisContext } from '../model.js'
import { type StackUnits, type Unit, createStackUnits } from './terragrunt-units.js'

export interface UnitDependencies {
  /** The stacks that `dependency` blocks name. */
  readonly data: readonly Stack[]
  /** The other stacks that must run earlier, because of `dependencies` blocks. */
  readonly order: readonly Stack[]
}

/** What one dependency path leads to. */
interface Target {
  readonly kind: DependencyPath['kind']
  /** The stacks that are the target, or that generate it. */
  readonly stacks: readonly Stack[]
  /** The stacks that have the target among the units in their subdirectories. */
  readonly enclosingStacks: readonly Stack[]
  /** The units that are not stacks. Their dependencies become those of the dependent. */
  readonly units: readonly TerragruntConfig[]
}

interface ReachedStacks {
  readonly stacks: Set<Stack>
  readonly enclosingStacks: Set<Stack>
}

const NO_DEPENDENCIES: UnitDependencies = { data: [], order: [] }

const sortByIndex = (stacks: Iterable<Stack>): Stack[] =>
  [...stacks].sort((left, right) => left.index - right.index)

class DependencyResolver {
  private readonly units: StackUnits
  private readonly pathFinder = new DependencyPathFinder()
  private readonly listTargets = memoize((config: TerragruntConfig): Target[] =>
    this.pathFinder.listPaths(config).map((dependency) => this.resolveTarget(config, dependency))
  )
  /** For a unit in a subdirectory of a stack, whose errors that stack reports as warnings. */
  private readonly listNestedTargets = memoize(
    (config: TerragruntConfig): Target[] =>
      tryAnalyze(() => this.listUnitTargets({ config, isAssumed: false }, true)) ?? []
  )
  private readonly listOwnTargets = memoize((stack: Stack): Target[] =>
    flatMapArray(this.units.listStackFiles(stack), (file) => {
      const handleError = (error: Problem): void => {
        const fatalError = this.units.handleError(stack, file, error)
        if (fatalError) throw fatalError
      }
      const listTargets = (isOptional: boolean): Target[] =>
        this.listFileTargets(this.units.loader.loadConfig(file), isOptional)
      // If the error is only a warning, the dependencies that can be evaluated still count.
      return tryAnalyze(() => listTargets(false), handleError) ?? tryAnalyze(() => listTargets(true)) ?? []
    })
  )
  /** Returns every stack that must run before `stack` according to the units, at any distance. */
  private readonly getPredecessors = memoize((stack: Stack) =>
    collectReachable([stack], (current) => {
      const { stacks, enclosingStacks } = this.findReachedStacks(current, false)
      return stacks.union(enclosingStacks)
    })
  )

  constructor(private readonly context: AnalysisContext) {
    this.units = context.getShared(createStackUnits)
  }

  resolveDependencies(stack: Stack): UnitDependencies {
    const targets = this.listOwnTargets(stack)
    if (targets.length === 0) return NO_DEPENDENCIES
    const data = this.selectEdges(stack, true)
    const hasOnlyDirectData = targets.every(({ kind, units }) => kind === 'data' && units.length === 0)
    return {
      data: sortByIndex(data),
      order: hasOnlyDirectData ? [] : sortByIndex(this.selectEdges(stack, false).difference(data))
    }
  }

  /** A stack that holds several units can be needed both before and after another, which no order satisfies. */
  private selectEdges(stack: Stack, isDataOnly: boolean): Set<Stack> {
    const { stacks, enclosingStacks } = this.findReachedStacks(stack, isDataOnly)
    for (const enclosingStack of enclosingStacks.difference(stacks)) {
      if (!this.getPredecessors(enclosingStack).has(stack)) stacks.add(enclosingStack)
      else {
        this.context.repository.warnOnce(
          `The stack ${quote(stack.path)} depends on a Terragrunt unit inside the stack ${quote(enclosingStack.path)}, which has a unit that depends on ${quote(stack.path)}. The first dependency does not order the stacks. Make each unit a stack, or set discover to terragrunt.`,
          stack.declaredAt
        )
      }
    }
    return stacks
  }

  private findReachedStacks(stack: Stack, isDataOnly: boolean): ReachedStacks {
    const reached: ReachedStacks = { stacks: new Set(), enclosingStacks: new Set() }
    const isFollowed = ({ kind }: Target): boolean => kind === 'data' || !isDataOnly
    const targets = collectReachable(
      this.listOwnTargets(stack).filter(isFollowed),
      ({ units, enclosingStacks }) =>
        flatMapArray(units, enclosingStacks.length > 0 ? this.listNestedTargets : this.listTargets).filter(
          isFollowed
        )
    )
    for (const { stacks, enclosingStacks } of targets) {
      for (const producer of stacks) if (producer !== stack) reached.stacks.add(producer)
      for (const producer of enclosingStacks) if (producer !== stack) reached.enclosingStacks.add(producer)
    }
    return reached
  }

  /** With `isOptional`, a path that cannot be evaluated is skipped. */
  private listFileTargets(config: TerragruntConfig, isOptional: boolean): Target[] {
    if (!config.isStackFile) return this.listUnitTargets({ config, isAssumed: false }, isOptional)
    for (const { message, where } of this.units.loader.expandStackFile(config).unknownReasons) {
      const path = this.context.repository.toProjectPath(config.directory)
      this.context.repository.warnOnce(
        `Some of the dependencies of ${quote(path)} may be missing: ${message}`,
        where ?? { file: path }
      )
    }
    // A unit that is generated into a stack of its own has its edges there.
    const ownUnits = this.units
      .listUnits(config)
      .filter((unit) => !this.units.findStack(unit.config.directory))
    return flatMapArray(ownUnits, (unit) => this.listUnitTargets(unit, isOptional))
  }

  private listUnitTargets({ config, isAssumed }: Unit, isOptional: boolean): Target[] {
    if (!isAssumed && !isOptional) return this.listTargets(config)
    const dependencies = this.pathFinder
      .listPaths(config, true)
      .concat(isAssumed ? listValueDependencyPaths(config) : [])
    return dependencies.map((dependency) => this.resolveTarget(config, dependency))
  }

  private resolveTarget(dependent: TerragruntConfig, dependency: DependencyPath): Target {
    const { kind, path, rawPath, position, isOptional } = dependency
    const resolved = path === undefined ? undefined : resolveInside(this.context.repository.tree, path)
    const target = resolved && this.findTarget(resolved.path, resolved.kind === 'file')
    if (target) return { kind, ...target }
    const exists =
      resolved?.kind === 'directory' || (path !== undefined && dependent.files.getKind(path) !== 'missing')
    if (!exists && !isOptional) {
      const { repository } = this.context
      const unit = quote(repository.toProjectPath(dependent.directory))
      repository.warnOnce(
        `The dependency ${quote(rawPath)} of ${unit} is not in the repository, and is ignored. Correct its path.`,
        position
      )
    }
    return { kind, stacks: [], enclosingStacks: [], units: [] }
  }

  private findTarget(path: RepositoryPath, isFile: boolean): Omit<Target, 'kind'> | undefined {
    const { loader } = this.units
    const directory = isFile ? getParentPath(path) : path
    const stack = this.units.findStack(directory)
    const generatedTarget = stack ? undefined : this.findGeneratedTarget(directory)
    if (generatedTarget) return generatedTarget
    const defaultFiles = loader.listConfigFiles(directory)
    const files = isFile ? [path] : defaultFiles
    if (!stack && files.length === 0) return undefined
    // The edges of a stack come from its default files, so only a file with a custom name needs to be followed.
    const followedFiles = stack ? files.filter((file) => !defaultFiles.includes(file)) : files
    const generatedUnits = flatMapArray(files, (file) =>
      file.endsWith(`/${STACK_FILE}`) ? this.units.listUnits(loader.loadConfig(file)) : []
    )
    const target = {
      stacks: stack ? [stack] : [],
      enclosingStacks: stack ? [] : this.findEnclosingStacks(directory),
      units: followedFiles.map((file) => loader.loadConfig(file)).filter(({ isStackFile }) => !isStackFile)
    }
    for (const { config, isAssumed } of generatedUnits) {
      const unitStack = this.units.findStack(config.directory)
      if (unitStack) target.stacks.push(unitStack)
      else if (!stack && !isAssumed) target.units.push(config)
    }
    return target
  }

  /** Resolves a directory that does not exist yet, or whose files are copies, through the stack file that generates it. */
  private findGeneratedTarget(directory: RepositoryPath): Omit<Target, 'kind'> | undefined {
    const { loader } = this.units
    for (const ancestor of listAncestors(getParentPath(directory))) {
      const file = loader.files.findFile(ancestor, STACK_FILE)
      if (file === undefined) continue
      const units = this.units
        .listUnits(loader.loadConfig(file))
        .filter(
          ({ config, isAssumed }) =>
            isWithin(config.directory, directory) || (isAssumed && isWithin(directory, config.directory))
        )
      if (units.length === 0) continue
      const stack = this.units.findStack(ancestor)
      if (stack) return { stacks: [stack], enclosingStacks: [], units: [] }
      const configs = units.filter(({ isAssumed }) => !isAssumed).map(({ config }) => config)
      return { stacks: [], enclosingStacks: this.findEnclosingStacks(ancestor), units: configs }
    }
    return undefined
  }

  /** Returns the nearest stack above `directory`, if the units in `directory` belong to it. */
  private findEnclosingStacks(directory: RepositoryPath): Stack[] {
    for (const ancestor of listAncestors(directory)) {
      const stack = this.units.findStack(ancestor)
      if (stack) return this.getUnitDirectories(stack).has(directory) ? [stack] : []
    }
    return []
  }

  private readonly getUnitDirectories = memoize(
    (stack: Stack) => new Set(this.units.listStackFiles(stack).map(getParentPath))
  )
}

/** Returns a function that gives the stacks that a stack's units depend on, directly or through units that are not stacks. */
export function createUnitDependencyResolver(context: AnalysisContext): (stack: Stack) => UnitDependencies {
  const resolver = new DependencyResolver(context)
  return (stack) => resolver.resolveDependencies(stack)
}
