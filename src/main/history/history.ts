import type { Database } from '../store/database'
import { Contents } from './contents'
import { SCHEMA } from './schema'
import { Timeline } from './timeline'
import { Tree } from './tree'

/** `baseline` is set once the baseline is whole. `head` is git's HEAD at the last sweep, and `swept` when the last full one began. */
type Fact = 'baseline' | 'head' | 'swept'

/** History's tables, on one connection. */
export interface History {
  db: Database
  contents: Contents
  tree: Tree
  timeline: Timeline
  fact(name: Fact): string | undefined
  setFact(name: Fact, value: string): void
}

export function openHistory(db: Database): History {
  db.exec(SCHEMA)
  return {
    db,
    contents: new Contents(db),
    tree: new Tree(db),
    timeline: new Timeline(db),
    fact: (name) => db.get<{ value: string }>('SELECT value FROM history_facts WHERE name = ?', [name])?.value,
    setFact: (name, value) => void db.run('INSERT OR REPLACE INTO history_facts VALUES (?, ?)', [name, value]),
  }
}
