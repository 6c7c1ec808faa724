import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { isFolder, type FileState } from '../../history/file-state'
import { parentOf } from '../../history/project-path'
import { isMissing } from '../../support/errors'
import { renameOwn } from '../../support/held-files'
import { joinPaths } from '../../support/joined-paths'
import type { StampChecker, StampedFiles } from '../../workspace/stamp-check/stamp-checker'
import { fingerprintFrom, sumFrom, termOf } from '../fingerprint'
import type { Fingerprint, NotCopied } from '../types'
import { blocksFor } from './disk'
import type { Stamp } from './stamp'

/** What Stet put at a path of the copy, or last collected there. */
export interface Entry {
  state: NonNullable<FileState>
  /** While the copy's file has this stamp, it has that state. Null: it must be read to know. */
  stamp: Stamp | null
  /** The stamp of the project's file that it was copied from. */
  source?: string
  /** One of the project's small ignored files. */
  ignored?: boolean
  /** Where its bytes start among the originals, until history holds them. */
  original?: number
}

export interface Facts extends NotCopied {
  /** The draft that the last whole update was for. */
  draft: string | null
  /** While this is set, a difference from the entries may be Stet's own doing. */
  isUpdating: boolean
  /** That of the last whole update. */
  ignoreRulesKey?: string
  /** Ignored paths that the draft has deleted. They count if a command makes them again. */
  deleted: string[]
  /** Leftovers that no ignore rule explains. */
  denied: string[]
}

interface Line {
  facts: Facts
  sum: Fingerprint
  entries: [path: string, entry: Entry | null][]
}

const NO_ENTRIES: ReadonlyMap<string, Entry> = new Map()
/** What a line costs when the log is read, in entries. */
const LINE_WEIGHT = 10
const SPARE_WEIGHT = 1000
/** Getting a check ready costs more than it saves once, so it waits until the first command has its result. */
const WALKS_ALONE = 2

const sizeOf = (entry: Entry | null | undefined): number =>
  entry ? blocksFor('size' in entry.state ? entry.state.size : 1) : 0

/** A copy's entries and facts. Each `save` appends one line of JSON, so a crash keeps all of it or none. */
export class Manifest {
  facts: Facts = { draft: null, isUpdating: false, lent: [], hidden: [], omitted: [], deleted: [], denied: [] }
  readonly #file: string
  readonly #folders = new Map<string, Map<string, Entry>>()
  readonly #stamped = new Map<string, StampedFiles>()
  readonly #unsaved = new Set<string>()
  #sum = 0n
  #count = 0
  #size = 0
  #walks = 0
  /** Infinite when the log must be written anew. */
  #weight = Infinity

  constructor(file: string) {
    this.#file = file
    const lines = readLog(file)
    const isWhole = lines.pop() === ''
    let weight = 0
    for (const { facts, sum, entries } of parseLog(lines)) {
      for (const [path, entry] of entries) this.#place(path, entry)
      this.facts = facts
      this.#sum = sumFrom(sum)
      weight += entries.length + LINE_WEIGHT
    }
    if (isWhole && weight > 0) this.#weight = weight
  }

  /** The entries' part of the fingerprint. */
  get sum(): bigint {
    return this.#sum
  }

  /** What the entries take on the disk, in bytes. */
  get size(): number {
    return this.#size
  }

  get(path: string): Entry | undefined {
    return this.#folders.get(parentOf(path))?.get(path)
  }

  childrenOf(folder: string): ReadonlyMap<string, Entry> {
    return this.#folders.get(folder) ?? NO_ENTRIES
  }

  *beneath(folder: string): Generator<[string, Entry]> {
    for (const [path, entry] of this.childrenOf(folder)) {
      yield [path, entry]
      if (isFolder(entry.state)) yield* this.beneath(path)
    }
  }

  /** For one walk of the copy at `root`: whether all of a folder's entries that have a stamp were found with it. */
  checkStamps(checker: StampChecker, root: string): (folder: string) => boolean {
    if (this.#walks++ < WALKS_ALONE) return () => false
    const list = (): StampedFiles[] => [...this.#folders].map(([folder, entries]) => this.#stampedIn(folder, entries))
    const areUntouched = checker.check(root, this.#count, list)
    return (folder) => areUntouched(this.#stamped.get(folder))
  }

  /** Null removes the entry. Unless it is a folder's, what was beneath it goes. */
  set(path: string, entry: Entry | null): void {
    const earlier = this.get(path)
    if (isFolder(earlier?.state) && !isFolder(entry?.state)) {
      for (const inner of [...this.childrenOf(path).keys()]) this.set(inner, null)
    }
    if (earlier?.state !== entry?.state) {
      this.#sum += termOf(path, entry?.state ?? null) - termOf(path, earlier?.state ?? null)
    }
    this.#place(path, entry)
    this.#unsaved.add(path)
  }

  /** Leaves one line, which is the quickest to read. */
  compact(): void {
    this.#weight = Infinity
    this.save()
  }

  save(): void {
    const weight = this.#weight + this.#unsaved.size + LINE_WEIGHT
    const lineOf = (entries: Line['entries']): string =>
      `${JSON.stringify({ facts: this.facts, sum: fingerprintFrom(this.#sum), entries } satisfies Line)}\n`
    // A write that fails may leave half a line, and nothing can follow that.
    this.#weight = Infinity
    if (weight > this.#count * 2 + SPARE_WEIGHT) {
      writeFileSync(`${this.#file}.new`, lineOf([...this.#folders.values()].flatMap((entries) => [...entries])))
      renameOwn(`${this.#file}.new`, this.#file)
      this.#weight = this.#count
    } else {
      appendFileSync(this.#file, lineOf([...this.#unsaved].map((path) => [path, this.get(path) ?? null])))
      this.#weight = weight
    }
    this.#unsaved.clear()
  }

  #stampedIn(folder: string, entries: Map<string, Entry>): StampedFiles {
    const known = this.#stamped.get(folder)
    if (known) return known
    const [paths, stamps]: [string[], number[]] = [[], []]
    for (const [path, { stamp }] of entries) {
      if (!stamp) continue
      paths.push(path)
      stamps.push(...stamp)
    }
    const files = { paths: joinPaths(paths), stamps }
    this.#stamped.set(folder, files)
    return files
  }

  #place(path: string, entry: Entry | null): void {
    const folder = parentOf(path)
    this.#stamped.delete(folder)
    const entries = this.#folders.get(folder) ?? new Map<string, Entry>()
    this.#size += sizeOf(entry) - sizeOf(entries.get(path))
    this.#count -= entries.size
    if (entry) entries.set(path, entry)
    else entries.delete(path)
    this.#count += entries.size
    if (entries.size > 0) this.#folders.set(folder, entries)
    else this.#folders.delete(folder)
  }
}

function readLog(file: string): string[] {
  try {
    return readFileSync(file).toString().split('\n')
  } catch (error) {
    if (isMissing(error)) return []
    throw error
  }
}

/** A damaged log counts as none: the folder is a cache, and is then made anew. */
function parseLog(lines: string[]): Line[] {
  try {
    return lines.map((line) => JSON.parse(line) as Line)
  } catch (error) {
    if (error instanceof SyntaxError) return []
    throw error
  }
}
