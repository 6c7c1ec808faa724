import { codeOf } from '../support/errors'
import { ENDING_SIGNALS } from '../support/signals'

/** Resolves at the first Ctrl-C or its like. A second one ends the process, as soon as no change is half written. */
export function untilAskedToEnd(): Promise<void> {
  return new Promise((resolve) => {
    const asked = (): void => {
      for (const signal of ENDING_SIGNALS) process.off(signal, asked)
      resolve()
    }
    for (const signal of ENDING_SIGNALS) process.on(signal, asked)
  })
}

/** A reader such as `head` may close the pipe early, and a terminal may go. The work under way still has to finish. */
export function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EIO') throw error
    })
  }
}
