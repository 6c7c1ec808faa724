import { setImmediate as nextTurn } from 'node:timers/promises'

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Time to tell the person how the work ended. */
const LAST_WORDS_MS = 1000

const holds = new Set<AbortController>()
let heldBack: NodeJS.Signals | undefined

function hold(signal: NodeJS.Signals): void {
  // With another listener the process would not have ended, and that listener knows what to do.
  if (process.listenerCount(signal) > 1) return
  heldBack = signal
  for (const each of holds) each.abort()
}

function endSoon(signal: NodeJS.Signals): void {
  // Windows cannot send a process every signal that it can receive.
  const end = (): void => void process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal)
  setTimeout(end, LAST_WORDS_MS).unref()
  process.once('exit', end)
}

/** A signal that Node has caught but not yet announced is lost with its listener. It takes a whole turn of the loop. */
async function untilSignalsArrive(): Promise<void> {
  await nextTurn()
  await nextTurn()
}

/** Ctrl-C and its like end the process only after `work`. It learns of them by `asked`, and may give up early. */
export async function holdingSignals<Result>(work: (asked: AbortSignal) => Promise<Result>): Promise<Result> {
  const asked = new AbortController()
  if (heldBack) asked.abort()
  if (holds.size === 0) for (const signal of ENDING_SIGNALS) process.prependListener(signal, hold)
  holds.add(asked)
  try {
    return await work(asked.signal)
  } finally {
    await untilSignalsArrive()
    holds.delete(asked)
    if (holds.size === 0) {
      for (const signal of ENDING_SIGNALS) process.off(signal, hold)
      if (heldBack) endSoon(heldBack)
    }
  }
}
