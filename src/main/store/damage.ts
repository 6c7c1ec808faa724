import { existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { connect, damageMarkOf, isDamage } from './database'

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

/** Moves a damaged database into a folder of its own, and gives that folder. */
export function setAsideIfDamaged(file: string): string | undefined {
  if (!existsSync(file) || !isDamaged(file)) return undefined
  const aside = mkdtempSync(join(dirname(file), `damaged-${new Date().toISOString().slice(0, 10)}-`))
  for (const part of [`${file}-wal`, `${file}-shm`, file]) {
    if (existsSync(part)) renameSync(part, join(aside, basename(part)))
  }
  rmSync(damageMarkOf(file), { force: true })
  return aside
}
