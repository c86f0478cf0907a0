import type { OpenEnum } from './values.js'

/** `open` is OpenTofu's, for an ephemeral resource. */
export type Action = OpenEnum<'no-op' | 'create' | 'read' | 'update' | 'delete' | 'forget' | 'open'>

/** The operations on one object, in order. A replacement has two, so use the predicates to test them. */
export type Actions = readonly Action[]

const createPredicate =
  (...expected: Actions) =>
  (actions: Actions): boolean =>
    actions.length === expected.length && expected.every((action, index) => actions[index] === action)

export const isNoOp = createPredicate('no-op')
export const isCreate = createPredicate('create')
export const isRead = createPredicate('read')
export const isOpen = createPredicate('open')
export const isUpdate = createPredicate('update')
export const isDelete = createPredicate('delete')
/** The object leaves the state and is not destroyed. */
export const isForget = createPredicate('forget')
export const isDestroyBeforeCreate = createPredicate('delete', 'create')
export const isCreateBeforeDestroy = createPredicate('create', 'delete')

export const isReplace = (actions: Actions): boolean =>
  isDestroyBeforeCreate(actions) || isCreateBeforeDestroy(actions)

/** A new object replaces one that is forgotten, not destroyed. Terraform and OpenTofu order the two differently. */
export const isForgetAndCreate = (actions: Actions): boolean =>
  actions.length === 2 && actions.includes('forget') && actions.includes('create')
