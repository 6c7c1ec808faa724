import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { isAbsolute } from 'node:path'
import { onDisk } from '../../support/on-disk'
import { Refusal } from '../refusals'

export interface Search {
  root: string
  /** Stet's own. Text from the model may only follow an `=` here. */
  flags: string[]
  /** Names from the root, or absolute. */
  paths: string[]
  /** Matches one whole record at the start of the output. */
  record: RegExp
  /** Returning false ends the search. */
  onRecord(fields: string[]): boolean | void
  signal?: AbortSignal
}

const TIMEOUT_SECONDS = 60
const MAX_ERROR_CHARACTERS = 2000
const STATUS_ERROR = 2

/** The name of a file as ripgrep prints it, without the `./` that it was given. */
export const nameOf = (printed: string): string => printed.replace(/^(\.\/)+/, '')

/** Runs ripgrep and hands over its output as it comes. Files that cannot be opened are passed over. */
export async function ripgrep({ root, flags, paths, record, onRecord, signal }: Search): Promise<void> {
  const { rgPath } = await import('@vscode/ripgrep')
  const operands = paths.map((path) => (isAbsolute(path) || path === '.' ? path : `./${path}`))
  const child = spawn(
    onDisk(rgPath),
    [
      '--no-config',
      '--no-messages',
      '--no-ignore-messages',
      '--null',
      '--path-separator=/',
      ...flags,
      '--',
      ...operands,
    ],
    { cwd: root, signal, timeout: TIMEOUT_SECONDS * 1000, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] },
  )
  const reader = new RegExp(record, 'y')
  let [pending, errors, hasEnough] = ['', '', false]

  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    if (hasEnough) return
    pending += chunk
    let read = 0
    for (let match = reader.exec(pending); match && !hasEnough; match = reader.exec(pending)) {
      read = reader.lastIndex
      hasEnough = onRecord(match.slice(1)) === false
    }
    pending = pending.slice(read)
    if (hasEnough) child.kill()
  })
  child.stderr
    .setEncoding('utf8')
    .on('data', (chunk: string) => (errors = (errors + chunk).slice(0, MAX_ERROR_CHARACTERS)))

  const [status] = (await once(child, 'close')) as [number | null]
  if (hasEnough) return
  if (status === null) errors = `It did not finish within ${TIMEOUT_SECONDS} seconds. Search a smaller folder.`
  const hasFailed = status === null || (status === STATUS_ERROR && errors !== '')
  if (hasFailed) throw new Refusal('', { kind: 'bad-search', problem: errors.trim() })
}
