require('../core/index.js').PROGRAMS['plans-run']()
