import { CappedOutput } from './capped-output'

const BRISK = { everyMs: 50, limits: { head: 2000, tail: 8000 } }
const SPARING = { everyMs: 1000, limits: { head: 0, tail: 1000 } }
const BRISK_BUDGET = 200_000

/** Passes a command's output on in batches. Once it has printed a lot, only samples follow, so a flood stays small. */
export function streamLiveOutput(send: (text: string) => void): { add(text: string): void; end(): void } {
  let pace = BRISK
  let batch = new CappedOutput(pace.limits)
  let sent = 0
  let timer: NodeJS.Timeout | undefined

  function flush(): void {
    const text = batch.take()
    timer = undefined
    sent += text.length
    if (pace === BRISK && sent > BRISK_BUDGET) {
      pace = SPARING
      batch = new CappedOutput(pace.limits)
    }
    if (text) send(text)
  }

  return {
    add(text) {
      batch.add(text)
      timer ??= setTimeout(flush, pace.everyMs)
    },
    // The result takes the place of the live output, so the last batch is not needed.
    end: () => clearTimeout(timer),
  }
}
