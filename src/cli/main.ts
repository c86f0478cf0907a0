import { tuneEngineForShortRun } from '../common/engine.js'

const args = process.argv.slice(2)
// This precedes loading the commands, because cached bytecode is valid only under the flags that a run ends with.
if (args[0] !== 'plans' && args[0] !== 'tfjson') tuneEngineForShortRun()
void import('./commands.js').then(({ runCli }) => runCli(args))
