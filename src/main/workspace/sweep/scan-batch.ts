import type { Packed } from '../../history/contents'
import type { History } from '../../history/history'
import type { TreeRow } from '../../history/tree'
import type { Spool } from './spool'

const ROWS_PER_BATCH = 1000
const BYTES_PER_BATCH = 2 * 1024 * 1024

/** What a scan has found that is no change, for one short transaction. */
export class ScanBatch {
  readonly adopted: TreeRow[] = []
  readonly refreshed: [old: TreeRow, row: TreeRow][] = []
  readonly folders: [path: string, digest: string | null][] = []
  readonly spooledFolders: ScanBatch['folders'] = []
  readonly ignoredFolders: ScanBatch['folders'] = []
  readonly #contents: Packed[] = []
  #bytes = 0

  get isFull(): boolean {
    const rows = Math.max(this.#contents.length, this.adopted.length, this.refreshed.length)
    return rows >= ROWS_PER_BATCH || this.#bytes >= BYTES_PER_BATCH
  }

  addContent(packed: Packed): void {
    this.#contents.push(packed)
    this.#bytes += packed.data?.length ?? 0
  }

  save({ db, contents, tree }: History, spool: Spool): void {
    const lists = [this.#contents, this.adopted, this.refreshed, this.folders, this.spooledFolders, this.ignoredFolders]
    if (lists.every((list) => list.length === 0)) return
    db.assertRoomFor(this.#bytes)
    db.transaction(() => {
      contents.saveAll(this.#contents)
      tree.adopt(this.adopted)
      for (const [old, row] of this.refreshed) tree.refresh(old, row)
      tree.markKnown(this.folders)
      for (const [folder, digest] of this.spooledFolders) spool.markWhole(folder, digest)
      for (const [folder, digest] of this.ignoredFolders) tree.markIgnored(folder, digest)
    })
  }
}
