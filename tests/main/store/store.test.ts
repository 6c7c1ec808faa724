import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { upgrade } from '../../../src/main/store/format'
import { openStore } from '../../../src/main/store/store'
import { scratch } from '../../support/fixtures'

function open(place = scratch()) {
  const store = openStore(place)
  onTestFinished(() => store.close())
  return { ...store, place }
}

function filled() {
  const store = open()
  store.db.exec('CREATE TABLE notes (id INTEGER PRIMARY KEY, body BLOB)')
  for (let id = 1; id <= 50; id++) store.db.run('INSERT INTO notes VALUES (?, ?)', [id, Buffer.alloc(3000, id)])
  return store
}

test('a statement answers for its own parameters, also after a failure', () => {
  const { db } = filled()
  const select = 'SELECT id FROM notes WHERE id = ?'
  expect([db.all(select, [1]), db.get(select, [2]), db.get(select, [99])]).toEqual([[{ id: 1 }], { id: 2 }, undefined])
  expect(() => db.run('INSERT INTO notes (id) VALUES (?)', [1])).toThrow(/UNIQUE/)
  expect(db.run('INSERT INTO notes (id) VALUES (?)', [51])).toEqual({ changes: 1, lastInsertRowid: 51 })
  expect(db.get('SELECT length(?) AS size', [Buffer.from('abc')])).toEqual({ size: 3 })
})

test('a transaction that throws leaves nothing, nested work included', () => {
  const { db } = filled()
  const work = () => {
    db.transaction(() => db.run('DELETE FROM notes'))
    throw new Error('no')
  }
  expect(() => db.transaction(work)).toThrow('no')
  expect(db.all('SELECT id FROM notes')).toHaveLength(50)
})

test('a closed store throws', () => {
  const store = filled()
  store.close()
  expect(() => store.db.transaction(() => 1)).toThrow(/closed/)
})

test.skipIf(process.platform === 'win32')('only the owner can read anything in the data folder', () => {
  const store = filled()
  store.tryLock('one')
  const paths = readdirSync(store.folder, { recursive: true, encoding: 'utf8' })
  expect(paths).toEqual(expect.arrayContaining(['stet.db', 'stet.db-wal', 'locks/one']))
  expect(['', ...paths].filter((path) => statSync(join(store.folder, path)).mode & 0o077)).toEqual([])
})

test('data of a newer format is refused and left as it is', () => {
  const store = filled()
  store.db.exec('PRAGMA user_version = 1000')
  store.close()
  const before = readFileSync(store.file)
  expect(() => openStore(store.place)).toThrow(/newer Stet/)
  expect(readFileSync(store.file).equals(before)).toBe(true)
})

test('migrations run in order, and one that fails changes nothing', () => {
  const { db, file } = filled()
  db.exec('PRAGMA user_version = 1')
  const addColumn = () => db.exec('ALTER TABLE notes ADD title TEXT')
  expect(() => upgrade(db, file, [addColumn, () => db.exec('nonsense')])).toThrow()
  upgrade(db, file, [addColumn, () => db.exec("UPDATE notes SET title = 'x'")])
  expect(db.get('SELECT title, user_version FROM notes, pragma_user_version')).toEqual({ title: 'x', user_version: 3 })
})

/** A copy in a fresh home, since this process may still have the original open. */
function damagedCopy(damage: (bytes: Buffer) => Buffer) {
  const original = filled()
  original.close()
  const bytes = damage(readFileSync(original.file))
  const place = { ...scratch(), root: original.place.root }
  const file = original.file.replace(original.home, place.home)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, bytes)
  return { place, bytes }
}

function expectSetAside(store: ReturnType<typeof open>, bytes: Buffer) {
  const aside = join(
    store.folder,
    readdirSync(store.folder).find((name) => name.startsWith('damaged-'))!,
  )
  expect(store.warnings).toEqual([expect.stringContaining(aside)])
  expect(readFileSync(join(aside, 'stet.db')).equals(bytes)).toBe(true)
}

test.each([
  ['header', (bytes: Buffer) => bytes.fill('x', 0, 100)],
  ['schema', (bytes: Buffer) => bytes.fill('x', 100, 4096)],
])('a database with a damaged %s is set aside and reported', (_, damage) => {
  const { place, bytes } = damagedCopy(damage)
  const store = open(place)
  expectSetAside(store, bytes)
  expect([store.warnings[0], store.db.all('SELECT 1 FROM sqlite_schema')]).toEqual([
    expect.stringContaining('began anew'),
    [],
  ])
})

const notesIn = ({ db }: ReturnType<typeof open>) => db.all<{ id: number }>('SELECT id FROM notes').map(({ id }) => id)
const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => from + index)

test('a database that was cut short keeps the rows before the cut', () => {
  // Each note fills a page, and three pages come before them.
  const { place, bytes } = damagedCopy((bytes) => bytes.subarray(0, 13 * 4096))
  const store = open(place)
  expectSetAside(store, bytes)
  expect(notesIn(store)).toEqual(range(1, 10))
})

test.each([
  ['empty', (file: string) => writeFileSync(file, '')],
  ['missing', (file: string) => rmSync(file)],
])('a database that is %s where one was is reported, once', (word, lose) => {
  const original = filled()
  original.close()
  const place = { ...original.place, home: scratch().home }
  cpSync(original.home, place.home, { recursive: true })
  lose(original.file.replace(original.home, place.home))
  expect(open(place).warnings).toEqual([expect.stringContaining(`stet.db was ${word}`)])
  expect(open(place).warnings).toEqual([])
})

test('damage that a query meets is explained, and the next start keeps the rows around it', () => {
  const { place, bytes } = damagedCopy((bytes) => bytes.fill('x', 40_960, 81_920))
  const store = open(place)
  expect(() => store.db.all('SELECT body FROM notes')).toThrow(/damaged.*Start Stet again/)
  store.close()
  const salvaged = open(place)
  expectSetAside(salvaged, bytes)
  expect(notesIn(salvaged)).toEqual([...range(1, 7), ...range(18, 50)])
  expect(open(place).warnings).toEqual([])
})

test('a damaged database is not replaced under another Stet that has it open', () => {
  const { place, bytes } = damagedCopy((bytes) => bytes.fill('x', 40_960, 81_920))
  const first = open(place)
  expect(() => notesIn(first)).toThrow(/damaged/)
  const second = open(place)
  expect(second.warnings).toEqual([expect.stringContaining('Close every Stet')])
  for (const store of [first, second]) store.close()
  expectSetAside(open(place), bytes)
})

test('a lock has one holder, and is freed by release or by closing', () => {
  const first = open()
  const second = open(first.place)
  const lock = first.tryLock('a/b')
  expect([first.tryLock('a/b'), second.tryLock('a/b')]).toEqual([undefined, undefined])
  lock!.release()
  expect(second.tryLock('a/b')).toBeDefined()
  second.close()
  expect(first.tryLock('a/b')).toBeDefined()
})

test('data that cannot be opened, or a damaged lock, gets a message that names the place', () => {
  const place = scratch()
  const store = openStore(place)
  writeFileSync(join(store.folder, 'locks/queue'), 'not a database at all')
  expect(() => store.tryLock('queue')).toThrow(/locks.queue is damaged/)
  store.close()

  const other = scratch()
  const blocked = join(other.home, 'projects', basename(store.folder), 'locks/opening')
  mkdirSync(blocked, { recursive: true })
  expect(() => openStore({ home: other.home, root: place.root })).toThrow(/cannot keep its data in .*STET_HOME/s)
})
