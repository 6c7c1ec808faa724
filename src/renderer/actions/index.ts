export { runAction, useAction, useKeyHints, type Action, type KeyHint } from './registry'
