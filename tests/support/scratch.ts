import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { isWindows } from './system'

export type Files = Record<string, string | Uint8Array>

export function writeFiles(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
}

/** libsql keeps a closed database's file open until it is collected, and Windows removes no open file. */
function removeScratch(base: string) {
  try {
    rmSync(base, { recursive: true, force: true, maxRetries: isWindows ? 0 : 5 })
  } catch (error) {
    if (!isWindows) throw error
  }
}

/** A project folder and a STET_HOME, side by side in a temporary folder. */
export function makeScratch(files: Files = {}) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'stet-test-')))
  const [root, home] = [join(base, 'project'), join(base, 'home')]
  mkdirSync(root)
  mkdirSync(home)
  writeFiles(root, files)
  return { base, root, home, remove: () => removeScratch(base) }
}
