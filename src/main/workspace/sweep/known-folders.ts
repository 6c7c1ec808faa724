import type { Tree } from '../../history/tree'
import { isUntouched } from './bulk-baseline'
import type { Spool } from './spool'
import type { Listing } from './walker'

/** For one scan: the folders that were listed whole, be their rows in the tree or still in the spool. */
export class KnownFolders {
  readonly #tree: Tree
  readonly #spool: Spool
  #digests = new Map<string, string | null>()
  #spooled = new Map<string, string | null>()

  constructor(tree: Tree, spool: Spool) {
    this.#tree = tree
    this.#spool = spool
    this.#read()
  }

  has(folder: string): boolean {
    return this.#digests.has(folder)
  }

  /** That of a listing which agreed with what is known. */
  digestOf(folder: string): string | null | undefined {
    return this.#digests.get(folder)
  }

  all(): Iterable<string> {
    return this.#digests.keys()
  }

  /**
   * Afterwards the tree has all the rows of the listed folder, but for the paths that this gives: those stay in the
   * spool, since none of them has changed.
   */
  async unspoolIfTouched(listing: Listing): Promise<Set<string>> {
    const { folder } = listing
    if (!this.#spooled.has(folder)) return new Set()
    const spooled = this.#tree.isKnown(folder) ? undefined : this.#spool.wholeFolder(folder)
    if (spooled && isUntouched(spooled, listing)) return new Set(spooled.children.map(([path]) => path))
    await this.#spool.store([folder])
    this.#read()
    return new Set()
  }

  /** Afterwards the tree has all the rows beneath these folders. */
  async unspoolBeneath(tops: string[]): Promise<void> {
    if (this.#spooled.size > 0 && tops.length > 0 && (await this.#spool.store([], tops))) this.#read()
  }

  #read(): void {
    this.#digests = this.#tree.knownFolders()
    this.#spooled = this.#spool.digests()
    for (const [folder, digest] of this.#spooled)
      if (digest !== null && !this.has(folder)) this.#digests.set(folder, digest)
  }
}
