// On a full disk a sweep records that files changed without storing them, so that the way back stays open.
import type { Stats } from 'node:fs'
import type { FileState } from '../../history/file-state'
import { hash } from '../../support/hash'
import { isDenied, isUnstoredFile, readIn } from '../observe'
import type { TrackedProject } from '../tracked-project'

/** What is stored all the same of files that history knew. It fits in the reserve. */
const KNOWN_FILES_BYTES = 256 * 1024

export const isSetAside = (state: FileState): boolean => state?.kind === 'unstored' && state.reason === 'no-room'

/** The files that one scan does not store for want of room. They are stored by the first scan that has room for all. */
export class SetAside {
  readonly #earlierBytes: number
  readonly #isRoomBack: boolean
  #bytes = 0
  #allowance = KNOWN_FILES_BYTES

  constructor(
    private readonly project: TrackedProject,
    private readonly isShortOfRoom: boolean,
  ) {
    this.#earlierBytes = Number(project.history.fact('set-aside') ?? 0)
    this.#isRoomBack = !isShortOfRoom && project.history.db.hasRoomFor(this.#earlierBytes)
  }

  async takes(path: string, stats: Stats, known: FileState): Promise<boolean> {
    const isAsBefore = known?.kind === 'unstored' && isSetAside(known) && isUnstoredFile(stats, known)
    const isTaken = isAsBefore ? !this.#isRoomBack : this.isShortOfRoom && !(await this.#fits(path, stats, known))
    if (isTaken) this.#bytes += stats.size
    return isTaken
  }

  /** `isWhole`: the scan looked everywhere. */
  remember(isWhole: boolean): void {
    const bytes = isWhole ? this.#bytes : Math.max(this.#bytes, this.#earlierBytes)
    if (bytes !== this.#earlierBytes) this.project.history.setFact('set-aside', String(bytes))
  }

  async #fits(path: string, { size }: Stats, known: FileState): Promise<boolean> {
    if (size === 0 || (known?.kind === 'file' && size <= this.#allowance)) {
      this.#allowance -= size
      return true
    }
    try {
      const bytes = await readIn(this.project, path)
      return !bytes || this.project.history.contents.has(await hash(bytes))
    } catch (error) {
      // What cannot be read takes no room.
      if (isDenied(error)) return true
      throw error
    }
  }
}
