import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

export type Files = Record<string, string | Uint8Array>

export function writeFiles(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
}

/** A project folder and a STET_HOME, side by side in a temporary folder. */
export function makeScratch(files: Files = {}) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'stet-test-')))
  const [root, home] = [join(base, 'project'), join(base, 'home')]
  mkdirSync(root)
  mkdirSync(home)
  writeFiles(root, files)
  return { base, root, home, remove: () => rmSync(base, { recursive: true, force: true, maxRetries: 5 }) }
}
