import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, messageOf, type Report } from '../support/errors'
import { renameOwn } from '../support/held-files'
import { readOptional } from '../support/read-optional'
import { describeSystem, installation } from './installation'

const MAX_BYTES = 1024 * 1024
const SHOWN_LINES = 100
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

function append(home: string, heading: string, lines: string[] = []): void {
  const path = logPathOf(home)
  const entry = [`${new Date().toISOString()} ${heading}`, ...lines, '', ''].join('\n')
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameOwn(path, `${path}.old`)
    appendFileSync(path, entry, { mode: 0o600 })
  } catch (failure) {
    process.stderr.write(`Stet could not write its log: ${messageOf(failure)}\n`)
  }
}

export function openErrorLog(home: string): Report {
  return (doing, error) => append(home, `Could not ${doing}`, describe(error))
}

/** Says which Stet the failures after it belong to. */
export const logStart = (home: string, host: string): void =>
  append(home, `Started the ${host} host of Stet ${installation.version} on ${describeSystem()}`)

export function endOfLog(home: string): string {
  const lines = readOptional(logPathOf(home))?.toString().trimEnd().split('\n') ?? ['The log is empty.']
  return `${lines.slice(-SHOWN_LINES).join('\n')}\n`
}

export const describeFailure = (doing: string, error: unknown): string => `Stet could not ${doing}. ${messageOf(error)}`
