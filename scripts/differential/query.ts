export interface Query {
  readonly directory: string
  readonly tags: readonly string[]
  readonly noTags: readonly string[]
  readonly filters: readonly string[]
  readonly runOrder?: boolean
  /** If true, the query is compared with `terramate run`, and otherwise with `terramate list`. */
  readonly includeWanted?: boolean
  readonly changed?: { readonly base: string | undefined; readonly disabledModes: readonly string[] }
}

export const UNFILTERED_QUERY: Query = { directory: '/', tags: [], noTags: [], filters: [] }

/** Returns the flags that Terramate and our CLI have in common. */
export function formatFlags({
  directory,
  tags,
  noTags,
  filters,
  runOrder,
  includeWanted,
  changed
}: Query): string[] {
  return [
    ...(directory === '/' ? [] : ['-C', directory.slice(1)]),
    ...tags.map((tagQuery) => `--tags=${tagQuery}`),
    ...noTags.map((tagQuery) => `--no-tags=${tagQuery}`),
    ...filters.map((filter) => `--${filter}`),
    ...(runOrder ? ['--run-order'] : []),
    ...(changed ? ['--changed'] : []),
    ...(changed && !includeWanted ? ['--why'] : []),
    ...(changed?.base ? ['-B', changed.base] : []),
    ...(changed?.disabledModes ?? []).map((mode) => `--disable-change-detection=${mode}`)
  ]
}

/** Returns the value of our option `includeWanted`: undefined if its default, the value of `changed`, must apply. */
export function getIncludeWantedOption({ includeWanted = false, changed }: Query): boolean | undefined {
  return includeWanted === (changed !== undefined) ? undefined : includeWanted
}

export function formatCliFlags(query: Query): string[] {
  const includeWanted = getIncludeWantedOption(query)
  if (includeWanted === undefined) return formatFlags(query)
  return [...formatFlags(query), includeWanted ? '--include-wanted' : '--no-include-wanted']
}
