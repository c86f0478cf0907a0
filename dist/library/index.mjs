import library from './index.js'

export const { ExactNumber, Problem, analyzePlans, attributeType, blockType, configModules, decodePlan, decodeProviderSchemas, decodeState, encodeDocument, failedChecks, isCreate, isCreateBeforeDestroy, isDelete, isDestroyBeforeCreate, isForget, isForgetAndCreate, isImport, isMarked, isMove, isNoOp, isOpen, isRead, isReplace, isSupportedFormatVersion, isUpdate, listStacks, markedPaths, maskMarked, readExpression, stacksSchema, stateModules, stateResources, valueAt } = library
