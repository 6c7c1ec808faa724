import type { Database } from '../store/database'
import { Contents, type ContentSources } from './contents'
import type { StoredFile } from './file-state'
import { SCHEMA } from './schema'
import { keepCountOfSize } from './size'
import { Timeline } from './timeline'
import { Tree } from './tree'

/**
 * `baseline` is set once that is whole. `head` is git's HEAD at the last sweep, `swept` when the last full one began,
 * `checked` the last path whose copy was checked, `set-aside` the bytes that found no room, and `writing until` when
 * Stet last wrote a file without staging it.
 */
type Fact = 'baseline' | 'head' | 'swept' | 'checked' | 'set-aside' | 'writing until'

/** The bytes of the project's file at `path`, if they are those of `file`. */
export type ReadFile = (path: string, file: StoredFile) => Promise<Buffer | undefined>

/** History's tables, on one connection. */
export interface History {
  db: Database
  contents: Contents
  tree: Tree
  timeline: Timeline
  fact(name: Fact): string | undefined
  setFact(name: Fact, value: string): void
}

function sourcesOf(db: Database, tree: Tree, readFile: ReadFile): ContentSources {
  const latestChange =
    'SELECT path FROM changes WHERE instr(before, ?1) OR instr(after, ?1) ORDER BY entry DESC LIMIT 1'
  return {
    async bytesOnDisk(hash) {
      for (const { path, state } of tree.withContent(hash)) {
        const bytes = state?.kind === 'file' && (await readFile(path, state))
        if (bytes) return bytes
      }
      return undefined
    },
    pathOf: (hash) => db.get<{ path: string }>(latestChange, [hash])?.path ?? tree.withContent(hash)[0]?.path,
  }
}

export function openHistory(db: Database, readFile: ReadFile): History {
  db.exec(SCHEMA)
  keepCountOfSize(db)
  const tree = new Tree(db)
  return {
    db,
    contents: new Contents(db, sourcesOf(db, tree, readFile)),
    tree,
    timeline: new Timeline(db),
    fact: (name) => db.get<{ value: string }>('SELECT value FROM history_facts WHERE name = ?', [name])?.value,
    setFact: (name, value) => void db.run('INSERT OR REPLACE INTO history_facts VALUES (?, ?)', [name, value]),
  }
}
