// A walk of a large project is mostly one `lstat` after another, of files that have not changed. A second thread
// takes those on from the far end. The walk never waits for it, and looks for itself wherever it has no answer.
import { availableParallelism } from 'node:os'
import { openThread, type Thread } from '../../support/threads'
import { CLAIM, NUMBERS_PER_STAMP, type CheckOrder } from './claims'
import type { StampCheckJobs } from './stamp-check-worker'

/** The files of one folder, as they were last seen. */
export interface StampedFiles {
  /** From `joinPaths`, since one string crosses between threads many times faster than an array of them. */
  paths: string
  /** Size, modification time, change time and inode of each, in a row. */
  stamps: number[]
}

/** Whether the files were all found with their stamps after the check began. If not, the caller is to look at them. */
export type AreUntouched = (files: StampedFiles | undefined) => boolean

/** With fewer, the thread would save less than it costs. */
const CHECKED_FROM_PATHS = 4000
const IDLE_MS = 60_000

export const NO_CHECK: AreUntouched = () => false

export const joinPaths = (paths: string[]): string => [...paths, ''].join('\0')

const countOf = ({ stamps }: StampedFiles): number => stamps.length / NUMBERS_PER_STAMP

function orderOf(root: string, folders: StampedFiles[]): CheckOrder {
  const stamps = new Float64Array(folders.reduce((sum, files) => sum + files.stamps.length, 0))
  let end = 0
  for (const files of folders) {
    stamps.set(files.stamps, end)
    end += files.stamps.length
  }
  return {
    root,
    paths: folders.map(({ paths }) => paths).join(''),
    stamps,
    counts: new Int32Array(folders.map(countOf)),
    claims: new Int32Array(new SharedArrayBuffer(folders.length * Int32Array.BYTES_PER_ELEMENT)),
  }
}

export class StampChecker {
  readonly #thread: Thread<StampCheckJobs>
  readonly #resting = setTimeout(() => void this.rest(), IDLE_MS).unref()
  #isAwake = false

  /** The main thread names `workerPath`, since the build gives a worker no workers of its own. */
  constructor(workerPath: string) {
    this.#thread = openThread(workerPath, { resourceLimits: { maxYoungGenerationSizeMb: 2 } })
  }

  get isAwake(): boolean {
    return this.#isAwake
  }

  /** Call it after a walk of that many paths, for the next. A thread that starts during a walk only slows it down. */
  wakeAfter(pathCount: number): void {
    if (this.#isAwake || pathCount < CHECKED_FROM_PATHS || availableParallelism() < 2) return
    this.#isAwake = true
    // The walk's answer goes out first.
    setImmediate(() => this.check('', []))
  }

  /** For one walk, which is to meet the folders in about this order. */
  check(root: string, folders: StampedFiles[]): AreUntouched {
    if (!this.#isAwake) return NO_CHECK
    const order = orderOf(root, folders)
    this.#resting.refresh()
    // Nothing depends on it, so its failure is only worth a warning.
    this.#thread.run('check', order).catch((error: Error) => this.#isAwake && process.emitWarning(error))

    const places = new Map<StampedFiles | undefined, number>(folders.map((files, index) => [files, index]))
    return (files) => {
      const place = places.get(files)
      if (place === undefined) return false
      return Atomics.compareExchange(order.claims, place, CLAIM.free, CLAIM.taken) === CLAIM.same
    }
  }

  /** Ends the thread, which gives its memory back. */
  rest(): Promise<void> {
    this.#isAwake = false
    return this.#thread.close()
  }
}
