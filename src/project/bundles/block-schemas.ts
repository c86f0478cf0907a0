// The schemas of the `bundle`, `component` and `define` blocks.
import { LIST_FIELDS } from '../model.js'
import type { BlockSchema } from '../schema.js'

const OPAQUE: BlockSchema = { opaque: true }
const INPUT_VALUES: BlockSchema = { attributes: 'any' }

export const BUNDLE_SCHEMA: BlockSchema = {
  labels: 1,
  attributes: ['source', 'uuid', 'inputs'],
  blocks: {
    inputs: INPUT_VALUES,
    environment: { labels: 1, attributes: ['source'], blocks: { inputs: INPUT_VALUES } }
  }
}

export const COMPONENT_SCHEMA: BlockSchema = {
  labels: 1,
  attributes: ['source', 'condition', 'environment', 'inputs'],
  blocks: { inputs: INPUT_VALUES }
}

const METADATA: BlockSchema = {
  attributes: ['class', 'name', 'version', 'description', 'technologies'],
  warnsAboutUnknownAttributes: true
}

const TYPE_DECLARATION: BlockSchema = {
  labels: 1,
  warnsAboutUnknownAttributes: true,
  blocks: {
    prompt: OPAQUE,
    attribute: {
      labels: 1,
      attributes: ['type', 'default', 'required', 'description'],
      warnsAboutUnknownAttributes: true,
      blocks: { prompt: OPAQUE }
    }
  }
}

const DEPRECATED_INPUT_ATTRIBUTES = ['prompt', 'options', 'multiline', 'multiselect', 'required_for_scaffold']

const INPUT: BlockSchema = {
  ...TYPE_DECLARATION,
  attributes: ['type', 'default', 'description', 'immutable', ...DEPRECATED_INPUT_ATTRIBUTES]
}

const USES: BlockSchema = { labels: 2, attributes: ['source'] }

export const DEFINE_SCHEMA: BlockSchema = {
  blocks: {
    bundle: {
      attributes: ['alias'],
      blocks: {
        metadata: METADATA,
        input: INPUT,
        export: { labels: 1, attributes: ['value', 'description'], warnsAboutUnknownAttributes: true },
        lets: { attributes: 'any', blocks: { map: { labels: 1, opaque: true } } },
        environments: { attributes: ['required'] },
        uses: USES,
        scaffolding: OPAQUE,
        stack: {
          labels: 1,
          attributes: ['condition'],
          blocks: {
            metadata: { attributes: ['path', 'name', 'description', ...LIST_FIELDS] },
            component: COMPONENT_SCHEMA
          }
        }
      }
    },
    component: { blocks: { metadata: METADATA, input: INPUT, uses: USES } },
    schema: { ...TYPE_DECLARATION, attributes: ['type', 'description'] }
  }
}
