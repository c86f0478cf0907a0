require('../core/index.js').PROGRAMS['plans-verify']()
