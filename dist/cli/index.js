#!/usr/bin/env node
require('./code-cache/index.js').loadBundle(require.resolve('../core/index.js')).PROGRAMS['cli']()
