import type { KeyboardEvent } from 'react'
import { matchKeyBindingPress, parseKeybinding } from 'tinykeys'
import type { KeyHint } from '../actions'
import { isComposing, isTyping } from '../ui'

/** Whatever writes or refuses takes a modifier, so that words typed at a card by mistake decide nothing. */
const BINDINGS = {
  accept: ['$mod+Enter', 'Accept, or apply the draft'],
  acceptRest: ['$mod+Shift+Enter', 'Accept, and the rest of this turn'],
  reject: ['$mod+Backspace', 'Reject, or discard the draft'],
  requestChanges: ['Alt+Enter', 'Request changes to the draft'],
  check: ['T', 'Type a command to check the draft with'],
  terminal: ['Shift+T', 'Open a terminal in the draft'],
  reason: ['R', 'Type a reason'],
  nextHunk: ['J', 'Next hunk'],
  previousHunk: ['K', 'Previous hunk'],
  nextLine: ['ArrowDown', 'Next line'],
  previousLine: ['ArrowUp', 'Previous line'],
  nextFile: ['N', 'Next file'],
  previousFile: ['P', 'Previous file'],
  rejectHunk: ['X', 'Reject the hunk, or take it back'],
  rejectFile: ['Shift+X', 'Reject the file, or take it back'],
  reviewed: ['V', 'Mark the file as reviewed or, in Changes, choose it'],
  comment: ['C', 'Comment on the line'],
  edit: ['E', 'Edit the proposed text'],
  expand: ['M', 'Show more lines around the hunk'],
  enlarge: ['F', 'Review the card in the whole window'],
  layout: ['S', 'Split or unified view'],
  open: ['O', 'Open in editor'],
  leave: ['Escape', 'Back to the conversation or the message box'],
} as const

export type ReviewKey = keyof typeof BINDINGS
export type KeyHandlers = Partial<Record<ReviewKey, () => void>>

export const keysFor = (name: ReviewKey): string => BINDINGS[name][0]

export const KEY_HINTS: KeyHint[] = Object.values(BINDINGS).map(([keys, title]) => ({
  keys,
  title,
  group: 'On a card',
}))

const WHILE_HELD: ReviewKey[] = ['nextHunk', 'previousHunk', 'nextLine', 'previousLine', 'nextFile', 'previousFile']

export function isPress(event: KeyboardEvent, keys: string): boolean {
  return !isComposing(event) && parseKeybinding(keys).every((press) => matchKeyBindingPress(event.nativeEvent, press))
}

export function handleKey(event: KeyboardEvent, handlers: KeyHandlers): void {
  // React also brings the keys of a menu that is drawn elsewhere in the page.
  if (event.defaultPrevented || !event.currentTarget.contains(event.target as Node)) return
  const name = (Object.keys(handlers) as ReviewKey[]).find((other) => isPress(event, keysFor(other)))
  const handler = name && handlers[name]
  if (!handler || isTyping(event.nativeEvent)) return
  event.preventDefault()
  if (!event.repeat || WHILE_HELD.includes(name)) handler()
}
