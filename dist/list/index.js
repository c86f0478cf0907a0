require('../core/index.js').PROGRAMS['list']()
