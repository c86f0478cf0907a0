// Parses YAML to a syntax tree, for `yamldecode` and for bundle instances. Scalars are not interpreted here.
import type { Event, MappingEvent, ScalarEvent, SequenceEvent } from 'js-yaml'
import { loadYaml } from '../../common/lazy-modules.cjs'
import { LIMITS } from '../../common/limits.js'
import { convertToStandardYaml, mayDifferFromStandardYaml } from './yaml-dialect.js'

interface NodeBase {
  /** The offset in `ParsedYaml.text`. Undefined for an empty scalar. */
  readonly start: number | undefined
  /** With its handle expanded, as in `tag:yaml.org,2002:str` or `!hcl`. */
  readonly tag: string | undefined
}

export interface YamlScalar extends NodeBase {
  readonly kind: 'scalar'
  readonly style: 'plain' | 'quoted' | 'block'
  readonly text: string
}

export interface YamlCollection extends NodeBase {
  readonly kind: 'sequence' | 'mapping'
  /** For a mapping, keys and values alternate. */
  readonly children: YamlNode[]
}

export interface YamlAlias extends NodeBase {
  readonly kind: 'alias'
  readonly name: string
  /** Undefined if no earlier node has the anchor. It can be an ancestor of the alias. */
  readonly target: YamlScalar | YamlCollection | undefined
}

export type YamlNode = YamlScalar | YamlCollection | YamlAlias

export interface ParsedYaml {
  /** The text as parsed. It has the lines of the input, but can differ within a line. */
  readonly text: string
  readonly documents: readonly YamlNode[]
  readonly nodeCount: number
}

/** The message never quotes the text, which can contain a credential. */
export class YamlSyntaxError extends Error {
  constructor(
    message: string,
    readonly line: number,
    readonly exceedsNestingLimit: boolean
  ) {
    super(message)
  }
}

export const CORE_TAG_PREFIX = 'tag:yaml.org,2002:'

const NO_OFFSET = -1

function parseEvents(text: string): Event[] | YamlSyntaxError {
  const yaml = loadYaml()
  try {
    // The library counts up to two levels for each collection.
    return yaml.parseEvents(text, { maxDepth: 2 * LIMITS.nesting.max + 2 })
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error
    const reason = error.reason.replace(/: .*| ".*/s, '')
    return new YamlSyntaxError(reason, (error.mark?.line ?? 0) + 1, reason.includes('maxDepth'))
  }
}

class TreeBuilder {
  readonly documents: YamlNode[] = []
  private readonly yaml = loadYaml()
  private readonly parents: YamlNode[][] = []
  private readonly anchors = new Map<string, YamlScalar | YamlCollection>()
  private tagPrefixes = new Map<string, string>()

  constructor(private readonly text: string) {}

  addEvent(event: Event): void {
    const { EVENT_ID } = this.yaml
    const siblings = this.parents.at(-1) ?? this.documents
    if (event.type === EVENT_ID.POP) {
      this.parents.pop()
    } else if (event.type === EVENT_ID.DOCUMENT) {
      this.tagPrefixes = new Map([['!!', CORE_TAG_PREFIX]])
      for (const directive of event.directives) {
        if (directive.kind === 'tag') this.tagPrefixes.set(directive.handle, directive.prefix)
      }
      this.parents.push(this.documents)
    } else if (event.type === EVENT_ID.ALIAS) {
      const name = this.text.slice(event.anchorStart, event.anchorEnd)
      siblings.push({
        kind: 'alias',
        start: event.anchorStart,
        tag: undefined,
        name,
        target: this.anchors.get(name)
      })
    } else {
      const node = event.type === EVENT_ID.SCALAR ? this.createScalar(event) : this.openCollection(event)
      if (event.anchorStart !== NO_OFFSET)
        this.anchors.set(this.text.slice(event.anchorStart, event.anchorEnd), node)
      siblings.push(node)
    }
  }

  private createScalar(event: ScalarEvent): YamlScalar {
    const { SCALAR_STYLE, getScalarValue } = this.yaml
    const tag = this.readTag(event)
    if (event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK) {
      // The header of a block scalar is on the line before its content.
      return {
        kind: 'scalar',
        start: event.valueStart - 1,
        tag,
        style: 'block',
        text: this.readBlockScalar(event)
      }
    }
    const start = event.valueStart === NO_OFFSET ? undefined : event.valueStart
    const style = event.style === SCALAR_STYLE.PLAIN ? 'plain' : 'quoted'
    return { kind: 'scalar', start, tag, style, text: getScalarValue(this.text, event) }
  }

  /** At the end of a text without a final line break, the library adds one, and Go does not. */
  private readBlockScalar(event: ScalarEvent): string {
    const { text } = this
    const value = this.yaml.getScalarValue(text, event)
    if (event.valueEnd < text.length || text.endsWith('\n')) return value
    return value.endsWith('\n') ? value.slice(0, -1) : value
  }

  private openCollection(event: SequenceEvent | MappingEvent): YamlCollection {
    const kind = event.type === this.yaml.EVENT_ID.SEQUENCE ? 'sequence' : 'mapping'
    const node: YamlCollection = { kind, start: event.start, tag: this.readTag(event), children: [] }
    this.parents.push(node.children)
    return node
  }

  private readTag({ tagStart, tagEnd }: ScalarEvent | SequenceEvent | MappingEvent): string | undefined {
    if (tagStart === NO_OFFSET) return undefined
    const tag = this.text.slice(tagStart, tagEnd)
    if (tag.startsWith('!<')) return tag.slice(2, -1)
    const handle = tag.slice(0, tag.lastIndexOf('!') + 1)
    return (this.tagPrefixes.get(handle) ?? handle) + tag.slice(handle.length)
  }
}

/** @throws YamlSyntaxError */
export function parseYaml(input: string): ParsedYaml {
  let text = input.replace(/\r\n?|\x85/g, '\n')
  let events = parseEvents(text)
  if (events instanceof YamlSyntaxError || mayDifferFromStandardYaml(text)) {
    text = convertToStandardYaml(text)
    events = parseEvents(text)
  }
  if (events instanceof YamlSyntaxError) throw events
  const builder = new TreeBuilder(text)
  for (const event of events) builder.addEvent(event)
  return { text, documents: builder.documents, nodeCount: events.length }
}

/** Calls `visit` with each key and value of a mapping. */
export function forEachEntry(
  { children }: YamlCollection,
  visit: (key: YamlNode, value: YamlNode) => void
): void {
  for (let index = 0; index < children.length; index += 2) {
    const key = children[index]
    const value = children[index + 1]
    if (key && value) visit(key, value)
  }
}

/** Returns an upper bound of the number of nodes in `text`, so that its size can be checked before it is parsed. */
export function estimateNodeCount(text: string): number {
  const indicator = /[,[{]|[-?:][ \t\r\n]/g
  let count = 1
  while (indicator.test(text)) count += 2
  return count
}
