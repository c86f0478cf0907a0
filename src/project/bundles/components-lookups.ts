// `tm_bundle` and `tm_bundles` in generated code. All bundles are evaluated by then, so no lookup has to wait.
import { memoize, once } from '../../common/cache.js'
import { sortByKey } from '../../common/sort.js'
import { type HclFunction, type Scope, withFunction } from '../../hcl/eval/scope.js'
import { type LazyValue, type Value, createTuple, forceValue } from '../../hcl/values/value.js'
import { type BundleEvaluator, createLookupFunction } from './evaluator.js'
import type { BundleLookup } from './scheduler.js'
import { parseUuid } from './uuid.js'

const ANY_CLASS = '*'

/** A bundle without an environment is visible from every environment. */
const isVisibleFrom = (bundle: BundleEvaluator, environment: string): boolean =>
  bundle.environment === '' || bundle.environment === environment

export class BundleRegistry {
  private readonly getBundlesByAlias = once(() =>
    Map.groupBy(this.bundles, (bundle) => `${bundle.class}\0${bundle.getAlias()}`)
  )
  private readonly getBundlesByUuid = once(() =>
    Map.groupBy(this.bundles, (bundle) => `${bundle.class}\0${bundle.uuid}`)
  )

  /** `key` is the class and the environment. The result is sorted by class, environment and alias. */
  private readonly listBundles = memoize((key: string): Value => {
    const [bundleClass, environment] = JSON.parse(key) as [string, string]
    const matches = this.bundles.filter(
      (bundle) =>
        (bundleClass === ANY_CLASS || bundle.class === bundleClass) && isVisibleFrom(bundle, environment)
    )
    const sorted = sortByKey(
      matches,
      (bundle) => `${bundle.class}\0${bundle.environment}\0${bundle.getAlias()}`
    )
    return createTuple(sorted.map((bundle) => forceValue(bundle.getLookupResult())))
  })

  /** The functions are identical for all stacks of an environment, which lets those stacks share cached results. */
  private readonly getFunctions = memoize((defaultEnvironment: string) => {
    const listFunction: HclFunction = {
      arity: [1, 2],
      selects: true,
      call: (args) => {
        args.scope.limiter.chargeSteps(this.bundles.length / 8)
        return this.listBundles(
          JSON.stringify([args.getString(0), args.length > 1 ? args.getString(1) : defaultEnvironment])
        )
      }
    }
    return { findFunction: createLookupFunction(this.createLookup(defaultEnvironment)), listFunction }
  })

  constructor(private readonly bundles: readonly BundleEvaluator[]) {}

  /** The lookup returns null for a bundle that does not exist. `defaultEnvironment` is an id, or empty for none. */
  createLookup(defaultEnvironment: string): BundleLookup {
    return (bundleClass, key, environment = defaultEnvironment): LazyValue => {
      const bundlesByKey = parseUuid(key) === undefined ? this.getBundlesByAlias() : this.getBundlesByUuid()
      const bundle = bundlesByKey
        .get(`${bundleClass}\0${key}`)
        ?.find((candidate) => isVisibleFrom(candidate, environment))
      return bundle?.getLookupResult() ?? null
    }
  }

  addFunctions(scope: Scope, defaultEnvironment: string): Scope {
    const { findFunction, listFunction } = this.getFunctions(defaultEnvironment)
    return withFunction(withFunction(scope, 'tm_bundle', findFunction), 'tm_bundles', listFunction)
  }
}
