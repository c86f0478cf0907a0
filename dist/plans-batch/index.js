require('../core/index.js').PROGRAMS['plans-batch']()
