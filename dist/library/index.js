module.exports = require('../core/index.js').loadLibrary()
