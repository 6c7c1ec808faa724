import { existsSync, mkdtempSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { removeOwn, renameOwn } from '../support/held-files'
import { connect, damageMarkOf, isDamage } from './database'
import { salvage } from './salvage'

const PROBE_TIMEOUT_MS = 15_000

/** Only the header and the schema are read. Damage further in leaves a mark when a query meets it. */
function isDamaged(file: string): boolean {
  if (existsSync(damageMarkOf(file))) return true
  const connection = connect(file, PROBE_TIMEOUT_MS)
  try {
    connection.exec('CREATE TEMP VIEW probe AS SELECT 1 FROM sqlite_schema')
    return false
  } catch (error) {
    if (isDamage(error)) return true
    throw error
  } finally {
    connection.close()
  }
}

/** Gives the folder that now holds the database and its companions. */
function setAside(file: string): string {
  const aside = mkdtempSync(join(dirname(file), `damaged-${new Date().toISOString().slice(0, 10)}-`))
  for (const part of [`${file}-wal`, `${file}-shm`, file]) {
    if (existsSync(part)) renameOwn(part, join(aside, basename(part)))
  }
  return aside
}

const SUBJECTS: [tables: RegExp, subject: string][] = [
  [/^(contents|chunks|spooled)$/, 'the copies of files'],
  [/^(entries|changes|entry_tags)$/, 'the timeline'],
  [/^conversation/, 'the conversations'],
  [/^(review|cards|proposals|draft)/, 'the changes under review'],
]

function lossInWords(incomplete: string[]): string {
  const subjects = SUBJECTS.filter(([tables]) => incomplete.some((name) => tables.test(name))).map(
    ([, subject]) => subject,
  )
  if (subjects.length === 0) return 'history and conversations are whole'
  return `part of ${new Intl.ListFormat('en').format(subjects)} was lost, and the rest is whole`
}

function replaceDamaged(file: string): string {
  const salvaged = `${file}-salvaged`
  const removeSalvaged = (): void => ['', '-journal'].forEach((end) => removeOwn(salvaged + end))
  removeSalvaged()
  try {
    const incomplete = salvage(file, salvaged)
    const aside = setAside(file)
    if (!incomplete) {
      return `This project's history and conversations were damaged, so Stet began anew. The old data is kept in ${aside}.`
    }
    renameOwn(salvaged, file)
    return `Stet's data for this project was damaged. It kept all that could be read: ${lossInWords(incomplete)}. The damaged file is kept in ${aside}.`
  } finally {
    removeSalvaged()
  }
}

/** Leaves a database that can be opened, or none, and gives what the person should be told. */
export function recoverDatabase(file: string, wasInUse: boolean, isOpenElsewhere: () => boolean): string | undefined {
  const size = statSync(file, { throwIfNoEntry: false })?.size
  if (size && !isDamaged(file)) return undefined
  // What the other process wrote from here on would go into the file that was set aside.
  if (size && isOpenElsewhere()) {
    return "Part of Stet's data for this project is damaged. Close every Stet that has the project open, and the next start keeps all that can be read."
  }
  let warning: string | undefined
  if (size) warning = replaceDamaged(file)
  else if (wasInUse) {
    // SQLite would delete the log of an empty database.
    const rest = statSync(`${file}-wal`, { throwIfNoEntry: false })?.size
      ? ` What was left is in ${setAside(file)}.`
      : ''
    warning = `This project's history and conversations are gone, as ${file} was ${size === 0 ? 'empty' : 'missing'}. Stet began anew.${rest}`
  }
  removeOwn(damageMarkOf(file))
  return warning
}
