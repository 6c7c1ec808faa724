import type { Tree } from '../../history/tree'
import { areUntouched } from './bulk-baseline'
import type { Spool } from './spool'
import type { Listing } from './walker'

/** For one scan: the folders that were listed whole, be their rows in the tree or still in the spool. */
export class KnownFolders {
  readonly #tree: Tree
  readonly #spool: Spool
  #digests = new Map<string, string | null>()
  #spooled = new Set<string>()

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
    const children = this.#spool.childrenOf(folder)
    const canStay = children.length > 0 && !this.#tree.isKnown(folder) && areUntouched(children, listing)
    if (canStay) return new Set(children.map(([path]) => path))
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
    this.#spooled = new Set()
    for (const [folder, isWhole, digest] of this.#spool.folders()) {
      this.#spooled.add(folder)
      if (isWhole && !this.has(folder)) this.#digests.set(folder, digest)
    }
  }
}
