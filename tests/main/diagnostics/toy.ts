import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratch } from '../../support/fixtures'

/** The setting for a small real server of `.toy` files, and what that server has been sent. */
export function toyServer(manner: 'versions' | 'no-versions' | 'pull' | 'silent' = 'versions') {
  const log = join(scratch().base, 'log')
  const command = [process.execPath, join(import.meta.dirname, 'toy-server.mjs'), log, manner]
  const events = (): { pid: number; method: string; text?: string }[] =>
    (existsSync(log) ? readFileSync(log, 'utf8') : '')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  return { languageServers: [{ name: 'toy', command, languages: { '.toy': 'toy' } }], events, log }
}
