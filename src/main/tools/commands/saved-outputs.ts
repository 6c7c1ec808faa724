import { randomUUID } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '../../support/errors'
import { whenReleased } from '../../support/held-files'
import { MAX_LINE_CHARACTERS } from '../../text/lines'
import { pathWithin } from '../../workspace/paths'

const MOST_KEPT = 20
const LONG_LINE = new RegExp(`[^\\n]{${MAX_LINE_CHARACTERS / 2}}(?=[^\\n]{${MAX_LINE_CHARACTERS / 2}})`, 'gu')

/** The latest outputs that were too long to send, as files that the agent may read unasked. */
export class SavedOutputs {
  readonly #folder: string

  constructor(storeFolder: string) {
    this.#folder = join(realpathSync.native(storeFolder), 'outputs')
  }

  holds(absolute: string): boolean {
    return Boolean(pathWithin(this.#folder, absolute))
  }

  /** Gives the note that tells the model where it is. Lines too long for Read are broken. */
  async save(output: string): Promise<string> {
    const file = join(this.#folder, `${Date.now()}-${randomUUID().slice(0, 8)}.txt`)
    try {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 })
      const stale = (await readdir(this.#folder)).sort().slice(0, 1 - MOST_KEPT)
      await Promise.all(stale.map((name) => whenReleased(() => rm(join(this.#folder, name), { force: true }))))
      await writeFile(file, output.replaceAll('\0', '').replace(LONG_LINE, '$&\n'), { mode: 0o600 })
      return `[The rest of the output is in ${file}. Use Read or Grep on it.]`
    } catch (error) {
      return `[The rest of the output could not be saved: ${messageOf(error)}]`
    }
  }
}
