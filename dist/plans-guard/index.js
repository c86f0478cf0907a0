require('../core/index.js').PROGRAMS['plans-guard']()
