require('../core/index.js').PROGRAMS['plans-redact']()
