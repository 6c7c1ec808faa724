import type { StoredFile } from '../../../src/main/history/file-state'
import { openHistory } from '../../../src/main/history/history'
import { openStore } from '../../../src/main/store/store'
import { writeFiles } from '../../support/scratch'

/**
 * Gives a new project a long past in one transaction, since real edits would each wait for the disk. All entries but
 * the last edit one of 50 files, five to a turn. The last one adds `filesInLast` files.
 */
export async function seedTimeline(place: { root: string; home: string }, { entries = 10_000, filesInLast = 5000 }) {
  const store = openStore(place)
  const { db, contents, timeline } = openHistory(store.db)
  const texts = ['even\n', 'odd\n']
  const states: StoredFile[] = []
  for (const text of texts) {
    const packed = await contents.pack(Buffer.from(text))
    contents.save(packed)
    states.push({ kind: 'file', hash: packed.hash, size: text.length, mode: 0o666 & ~process.umask() })
  }

  const present: Record<string, string> = {}
  db.transaction(() => {
    for (let id = 1; id < entries; id++) {
      const [path, round, turn] = [`src/file-${id % 50}.txt`, Math.floor(id / 50), String(Math.floor(id / 5))]
      const origin = { author: 'agent' as const, label: `Edit number ${id}.`, turn, turnTitle: `Turn ${turn}` }
      timeline.append(origin, [{ path, before: states[round % 2], after: states[(round + 1) % 2] }])
      present[path] = texts[(round + 1) % 2]
    }
    const added = Array.from({ length: filesInLast }, (_, index) => `generated/${String(index).padStart(4, '0')}.txt`)
    timeline.append(
      { author: 'terminal', label: 'git switch generated' },
      added.map((path) => ({ path, before: null, after: states[0] })),
    )
    for (const path of added) present[path] = texts[0]
  })
  store.close()
  writeFiles(place.root, present)
}
