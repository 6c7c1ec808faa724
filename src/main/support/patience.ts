import { setTimeout as delay } from 'node:timers/promises'

/** Waits for `work`, but no longer than that, and gives undefined then. The work goes on. Throws on the signal. */
export async function waitAtMost<Value>(
  milliseconds: number,
  work: Promise<Value>,
  signal?: AbortSignal,
): Promise<Value | undefined> {
  const done = new AbortController()
  const ending = signal ? AbortSignal.any([signal, done.signal]) : done.signal
  try {
    return await Promise.race([work, delay(Math.max(0, milliseconds), undefined, { signal: ending })])
  } finally {
    done.abort()
  }
}
