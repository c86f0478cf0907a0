// Writes each action.yml, and the tables of docs/reference/actions.md, from the option tables.
import { writeFiles } from './files.js'
import { renderManifestFiles } from './manifests/render.js'

writeFiles('.', await renderManifestFiles())
