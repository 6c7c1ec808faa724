// A walk of a large project is mostly one `lstat` after another, of files that have not changed. A second thread
// takes those on from the far end. The walk never waits for it, and looks for itself wherever it has no answer.
import { availableParallelism } from 'node:os'
import { CLAIM, type CheckOrder } from './claims'

/** The files of one folder, as they were last seen. */
export interface StampedFiles {
  /** From `joinPaths`. */
  paths: string
  /** Size, modification time, change time and inode of each, in a row. */
  stamps: number[]
}

/** Whether the files were all found with their stamps after the check began. If not, the caller is to look at them. */
type AreUntouched = (files: StampedFiles | undefined) => boolean

/** With fewer, asking takes longer than it saves. */
const CHECKED_FROM_PATHS = 4000
/** Room for a project to grow before its order needs new memory. */
const GROWTH = 1.1

/** `spare` is the memory of an earlier order, if the thread is done with that. */
function orderOf(root: string, folders: StampedFiles[], spare?: CheckOrder): CheckOrder {
  const pathBytes = folders.reduce((sum, { paths }) => sum + Buffer.byteLength(paths), 0)
  const stampCount = folders.reduce((sum, { stamps }) => sum + stamps.length, 0)
  const memory = (bytes: number, earlier?: ArrayBufferLike): ArrayBufferLike =>
    earlier && earlier.byteLength >= bytes ? earlier : new SharedArrayBuffer(Math.ceil(bytes * GROWTH))
  const paths = Buffer.from(memory(pathBytes, spare?.paths), 0, pathBytes)
  const stamps = new Float64Array(memory(stampCount * 8, spare?.stamps.buffer), 0, stampCount)
  const starts = new Int32Array(memory(folders.length * 8 + 8, spare?.starts.buffer), 0, folders.length * 2 + 2)
  let [pathsEnd, stampsEnd] = [0, 0]
  folders.forEach((files, index) => {
    stamps.set(files.stamps, stampsEnd)
    starts[index * 2 + 2] = pathsEnd += paths.write(files.paths, pathsEnd)
    starts[index * 2 + 3] = stampsEnd += files.stamps.length
  })
  return {
    root,
    paths: paths.buffer,
    stamps,
    starts,
    claims: new Int32Array(new SharedArrayBuffer(folders.length * 4)),
  }
}

export class StampChecker {
  readonly #send: (order: CheckOrder) => Promise<void>
  #spare: CheckOrder | undefined

  /** `send` has the other thread run `checkStamps`. */
  constructor(send: (order: CheckOrder) => Promise<void>) {
    this.#send = send
  }

  /** For one walk of about `pathCount` paths, which is to meet the folders roughly in the order that `list` gives. */
  check(root: string, pathCount: number, list: () => StampedFiles[]): AreUntouched {
    if (pathCount < CHECKED_FROM_PATHS || availableParallelism() < 2) return () => false
    const folders = list()
    const order = orderOf(root, folders, this.#spare)
    this.#spare = undefined
    // Nothing depends on it, so its failure is only worth a warning.
    this.#send(order).then(
      () => (this.#spare = order),
      (error: Error) => process.emitWarning(error),
    )

    const places = new Map<StampedFiles | undefined, number>(folders.map((files, index) => [files, index]))
    return (files) => {
      const place = places.get(files)
      if (place === undefined) return false
      return Atomics.compareExchange(order.claims, place, CLAIM.free, CLAIM.taken) === CLAIM.same
    }
  }
}
