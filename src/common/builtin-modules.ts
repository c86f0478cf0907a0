// Modules of Node that take milliseconds to load, and that many runs do not need.
import { once } from './cache.js'
import { withDefaultFlags } from './engine.js'

const createLoader = <T>(load: () => T): (() => T) => once(() => withDefaultFlags(load))

export const loadChildProcess = createLoader(() => process.getBuiltinModule('node:child_process'))
export const loadCrypto = createLoader(() => process.getBuiltinModule('node:crypto'))
export const loadHttp = createLoader(() => process.getBuiltinModule('node:http'))
export const loadHttps = createLoader(() => process.getBuiltinModule('node:https'))
export const loadWorkerThreads = createLoader(() => process.getBuiltinModule('node:worker_threads'))
export const loadZlib = createLoader(() => process.getBuiltinModule('node:zlib'))
