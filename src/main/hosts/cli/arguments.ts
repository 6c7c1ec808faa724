import { parseArgs, type ParseArgsConfig } from 'node:util'
import { RULE_SYNTAX } from '../../../shared/settings-schema'
import { messageOf } from '../../support/errors'

export const USAGE = `Stet: a coding agent whose every change you can review and rewind.

  stet [DIR]                   open the app
  stet serve [DIR] [--port N]  serve the app to a browser on this machine
      --no-project               start on the first screen
  stet run [options] PROMPT    run one turn
      --mode review|acceptEdits  ask about each edit, or apply it at once
      --allow RULE               allow without asking: Bash, "Bash(npm test *)", "Edit(src/**)"
      --continue                 go on with the latest conversation
      --json                     print one JSON event a line
  stet history [FILE] [--json]                 list the changes, oldest first
  stet rewind ID [--file PATH]... [--dry-run]  put files back to just before entry ID
  stet undo ID... [--dry-run]                  reverse just those entries

Every command takes --project DIR. The default is the current folder.
`

export class UsageError extends Error {
  override name = 'UsageError'
}

export interface RunRequest {
  prompt: string
  mode?: 'review' | 'acceptEdits'
  allow: string[]
  continues: boolean
  json: boolean
}

export type Invocation =
  | { command: 'help' }
  | { command: 'version' }
  | { command: 'open'; folder?: string }
  | { command: 'serve'; folder?: string; port: number }
  | ({ command: 'run'; folder: string } & RunRequest)
  | { command: 'history'; folder: string; file?: string; json: boolean }
  | { command: 'rewind'; folder: string; id: number; files: string[]; dryRun: boolean }
  | { command: 'undo'; folder: string; ids: number[]; dryRun: boolean }

const OPTIONS = {
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
  project: { type: 'string' },
  port: { type: 'string' },
  'no-project': { type: 'boolean' },
  mode: { type: 'string' },
  allow: { type: 'string', multiple: true },
  continue: { type: 'boolean' },
  json: { type: 'boolean' },
  file: { type: 'string', multiple: true },
  'dry-run': { type: 'boolean' },
} satisfies ParseArgsConfig['options']

const OPTIONS_OF = {
  serve: ['port', 'no-project'],
  run: ['mode', 'allow', 'continue', 'json'],
  history: ['json'],
  rewind: ['file', 'dry-run'],
  undo: ['dry-run'],
}

const isSubcommand = (word = ''): word is keyof typeof OPTIONS_OF => Object.hasOwn(OPTIONS_OF, word)

function entryId(word: string): number {
  if (!/^[1-9]\d{0,14}$/.test(word)) throw new UsageError(`"${word}" is not an entry's ID. stet history lists them.`)
  return Number(word)
}

function portOf(word = '0'): number {
  if (!/^\d{1,5}$/.test(word) || Number(word) > 65535) throw new UsageError('--port takes a number up to 65535.')
  return Number(word)
}

function modeOf(word: string | undefined): RunRequest['mode'] {
  if (word === undefined || word === 'review' || word === 'acceptEdits') return word
  throw new UsageError('--mode takes review or acceptEdits.')
}

function ruleOf(word: string): string {
  if (RULE_SYNTAX.test(word)) return word
  throw new UsageError(`"${word}" is not a rule. Write a tool's name, alone or with a pattern: Bash(npm test *).`)
}

function parse(args: string[]): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true })
  } catch (error) {
    throw new UsageError(messageOf(error))
  }
}

export function parseInvocation(args: string[]): Invocation {
  const { values, positionals } = parse(args)
  if (values.help) return { command: 'help' }
  if (values.version) return { command: 'version' }

  const [first] = positionals
  const command = isSubcommand(first) ? first : 'open'
  const name = command === 'open' ? 'stet' : `stet ${command}`
  const words = command === 'open' ? positionals : positionals.slice(1)
  const allowed = ['project', ...(command === 'open' ? [] : OPTIONS_OF[command])]
  const stray = Object.keys(values).find((option) => !allowed.includes(option))
  if (stray) throw new UsageError(`${name} does not take --${stray}.`)
  if (words.length > 1 && command !== 'run' && command !== 'undo')
    throw new UsageError(`${name} does not take "${words[1]}".`)

  // A shell variable that is not set must not come to mean the whole project, or the current folder.
  if (values.file?.includes('')) throw new UsageError('--file needs a path.')
  if (values.project === '') throw new UsageError('--project needs a folder.')

  const [word] = words
  const folder = values.project ?? '.'
  const dryRun = values['dry-run'] ?? false
  const json = values.json ?? false
  if ((command === 'open' || command === 'serve') && word !== undefined && values.project !== undefined) {
    throw new UsageError('Name the folder once: as DIR or with --project.')
  }
  if ((command === 'rewind' || command === 'undo') && word === undefined) {
    throw new UsageError(`${name} needs an entry's ID. stet history lists them.`)
  }

  switch (command) {
    case 'open':
      return { command, folder: word ?? values.project }
    case 'serve':
      return {
        command,
        folder: word ?? values.project ?? (values['no-project'] ? undefined : '.'),
        port: portOf(values.port),
      }
    case 'run': {
      const prompt = words.join(' ')
      if (prompt.trim() === '') throw new UsageError('stet run needs a prompt.')
      const allow = (values.allow ?? []).map(ruleOf)
      return { command, folder, prompt, mode: modeOf(values.mode), allow, continues: values.continue ?? false, json }
    }
    case 'history':
      return { command, folder, file: word, json }
    case 'rewind':
      return { command, folder, id: entryId(word ?? ''), files: values.file ?? [], dryRun }
    case 'undo':
      return { command, folder, ids: words.map(entryId), dryRun }
  }
}
