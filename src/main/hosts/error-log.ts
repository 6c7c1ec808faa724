import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, messageOf, type Report } from '../support/errors'
import { renameOwn } from '../support/held-files'

const MAX_BYTES = 1024 * 1024
const STACK_FRAME = /^ {4}at .*:\d+:\d+\)?$/

export const logPathOf = (home: string): string => join(home, 'stet.log')

/** An error's message may quote a file or a key, so only its kind and its place in the code are kept. */
function describe(error: unknown): string[] {
  if (!(error instanceof Error)) return [typeof error]
  const frames = (error.stack ?? '')
    .replace(error.message, '')
    .split('\n')
    .filter((line) => STACK_FRAME.test(line))
  const cause = error.cause === undefined ? [] : ['caused by', ...describe(error.cause)]
  return [[error.name, codeOf(error)].filter(Boolean).join(' '), ...frames, ...cause]
}

export function openErrorLog(home: string): Report {
  const path = logPathOf(home)
  return (doing, error) => {
    const entry = [`${new Date().toISOString()} Could not ${doing}`, ...describe(error), '', ''].join('\n')
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameOwn(path, `${path}.old`)
      appendFileSync(path, entry, { mode: 0o600 })
    } catch (failure) {
      process.stderr.write(`Stet could not write its log: ${messageOf(failure)}\n`)
    }
  }
}

export const describeFailure = (doing: string, error: unknown): string => `Stet could not ${doing}. ${messageOf(error)}`
