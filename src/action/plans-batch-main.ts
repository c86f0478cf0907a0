import { type BatchOptions, BATCH_OPTIONS } from '../options/plans-workflow.js'
import { batchDeletedRows, parseDeletedRows } from '../plans/deleted-rows.js'
import { runAction } from './run-action.js'

void runAction<BatchOptions>(BATCH_OPTIONS, ({ options: { deleted } }) => ({
  matrix: { include: deleted ? batchDeletedRows(parseDeletedRows(deleted)) : [] }
}))
