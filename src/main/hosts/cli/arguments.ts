import { parseArgs, type ParseArgsConfig } from 'node:util'
import { RULE_SYNTAX } from '../../../shared/rule-syntax'
import type { ReviewMode, Settings } from '../../../shared/settings-schema'
import { messageOf } from '../../support/errors'

export const USAGE = `Stet: a coding agent whose every change you can review and rewind.

  stet [DIR]                   open the app
  stet serve [DIR] [--port N]  serve the app to a browser on this machine
      --no-project               start on the first screen
  stet run [options] PROMPT    run one turn. Text that is piped in joins the prompt
      --mode MODE                review: ask about each edit. acceptEdits: apply it at once.
                                 draft: work in a private copy, and apply nothing
      --plan                     only read, until you approve a plan
      --commands ask|contained   outside a draft: ask about each command, or run it in the sandbox
      --allow RULE               allow without asking: Bash, "Bash(npm test *)", "Edit(src/**)"
      --provider NAME            a provider from the settings
      --model ID                 one of its models
      --agent NAME               another agent, such as claude-code. It always works in a draft
      --continue                 go on with the latest conversation
      --json                     print one JSON event a line
  stet history [FILE] [--json]                 list the changes, oldest first
  stet rewind ID [--file PATH]... [--dry-run]  put files back to just before entry ID
      --force                    go on without what was pruned, and discard named files that are not stored
  stet undo ID... [--dry-run]                  reverse just those entries
  stet doctor [--json]                         say what works on this machine, and how to mend the rest

  stet draft run [--draft ID] [--network] -- PROGRAM [ARG]...  run a program in a new or given draft
  stet draft list [--json]                                     list the drafts that hold a change
  stet draft diff ID                                           print a patch for git apply
  stet draft apply ID [--file PATH]... [--check COMMAND]       write a draft to the project
  stet draft drop ID                                           end a draft, and write nothing

Every command takes --project DIR. The default is the current folder.
`

export class UsageError extends Error {
  override name = 'UsageError'
}

export interface RunRequest {
  prompt: string
  mode?: ReviewMode
  isPlanning: boolean
  commands: NonNullable<Settings['commands']>
  allow: string[]
  provider?: string
  model?: string
  agent?: string
  continues: boolean
  json: boolean
}

export interface ProgramRequest {
  program: string
  args: string[]
  /** Unset for a new one. */
  draft?: string
  network: boolean
}

export interface ApplyRequest {
  draft: string
  files: string[]
  check?: string
}

export type DraftInvocation =
  | ({ command: 'draft run' } & ProgramRequest)
  | { command: 'draft list'; json: boolean }
  | { command: 'draft diff' | 'draft drop'; draft: string }
  | ({ command: 'draft apply' } & ApplyRequest)

export type Invocation =
  | { command: 'help' }
  | { command: 'version' }
  | { command: 'open'; folder?: string }
  | { command: 'doctor'; folder?: string; json: boolean }
  | { command: 'serve'; folder?: string; port: number }
  | ({ command: 'run'; folder: string } & RunRequest)
  | { command: 'history'; folder: string; file?: string; json: boolean }
  | { command: 'rewind'; folder: string; id: number; files: string[]; dryRun: boolean; force: boolean }
  | { command: 'undo'; folder: string; ids: number[]; dryRun: boolean }
  | (DraftInvocation & { folder: string })

const OPTIONS = {
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
  project: { type: 'string' },
  port: { type: 'string' },
  'no-project': { type: 'boolean' },
  mode: { type: 'string' },
  plan: { type: 'boolean' },
  commands: { type: 'string' },
  allow: { type: 'string', multiple: true },
  provider: { type: 'string' },
  model: { type: 'string' },
  agent: { type: 'string' },
  continue: { type: 'boolean' },
  json: { type: 'boolean' },
  file: { type: 'string', multiple: true },
  'dry-run': { type: 'boolean' },
  force: { type: 'boolean' },
  draft: { type: 'string' },
  network: { type: 'boolean' },
  check: { type: 'string' },
} satisfies ParseArgsConfig['options']

/** The options that each subcommand takes, and at most how many words follow its name. */
const SUBCOMMANDS = {
  serve: { options: ['port', 'no-project'], words: 1 },
  run: {
    options: ['mode', 'plan', 'commands', 'allow', 'provider', 'model', 'agent', 'continue', 'json'],
    words: Infinity,
  },
  history: { options: ['json'], words: 1 },
  rewind: { options: ['file', 'dry-run', 'force'], words: 1 },
  undo: { options: ['dry-run'], words: Infinity },
  doctor: { options: ['json'], words: 0 },
  'draft run': { options: ['draft', 'network'], words: Infinity },
  'draft list': { options: ['json'], words: 0 },
  'draft diff': { options: [], words: 1 },
  'draft apply': { options: ['file', 'check'], words: 1 },
  'draft drop': { options: [], words: 1 },
}

type Subcommand = keyof typeof SUBCOMMANDS

const isSubcommand = (name: string): name is Subcommand => Object.hasOwn(SUBCOMMANDS, name)

function splitCommand(positionals: string[]): { command: Subcommand | 'open'; words: string[] } {
  const length = positionals[0] === 'draft' ? 2 : 1
  const name = positionals.slice(0, length).join(' ')
  if (isSubcommand(name)) return { command: name, words: positionals.slice(length) }
  if (length === 2) throw new UsageError('stet draft takes run, list, diff, apply or drop.')
  return { command: 'open', words: positionals }
}

function draftId(command: Subcommand, word: string | undefined): string {
  if (word) return word
  throw new UsageError(`stet ${command} needs a draft's ID. stet draft list shows them.`)
}

function entryId(word: string): number {
  if (!/^[1-9]\d{0,14}$/.test(word)) throw new UsageError(`"${word}" is not an entry's ID. stet history lists them.`)
  return Number(word)
}

function portOf(word = '0'): number {
  if (!/^\d{1,5}$/.test(word) || Number(word) > 65535) throw new UsageError('--port takes a number up to 65535.')
  return Number(word)
}

function modeOf(word: string | undefined): RunRequest['mode'] {
  if (word === 'batch') return 'draft'
  if (word === undefined || word === 'review' || word === 'acceptEdits' || word === 'draft') return word
  throw new UsageError('--mode takes review, acceptEdits or draft.')
}

function commandsOf(word = 'ask'): RunRequest['commands'] {
  if (word === 'ask' || word === 'contained') return word
  throw new UsageError('--commands takes ask or contained.')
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
  const { command, words } = splitCommand(positionals)
  // Without the two dashes, the program's own options would be taken for Stet's.
  if (command === 'draft run' && (words.length === 0 || args.at(-words.length - 1) !== '--')) {
    throw new UsageError('Name the program after two dashes: stet draft run -- npm test')
  }
  if (values.version) return { command: 'version' }

  const name = command === 'open' ? 'stet' : `stet ${command}`
  const takes = command === 'open' ? { options: [], words: 1 } : SUBCOMMANDS[command]
  const stray = Object.keys(values).find((option) => !['project', ...takes.options].includes(option))
  if (stray) throw new UsageError(`${name} does not take --${stray}.`)
  if (words.length > takes.words) throw new UsageError(`${name} does not take "${words[takes.words]}".`)

  // A shell variable that is not set must not come to mean the whole project, or the current folder.
  if (values.file?.includes('')) throw new UsageError('--file needs a path.')
  if (values.project === '') throw new UsageError('--project needs a folder.')
  if (values.draft === '') throw new UsageError("--draft needs a draft's ID.")
  for (const option of ['provider', 'model', 'agent'] as const) {
    if (values[option] === '') throw new UsageError(`--${option} needs a name.`)
  }
  if (values.check?.trim() === '') throw new UsageError('--check needs a command.')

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
    case 'doctor':
      return { command, folder: values.project, json }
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
      const [mode, commands] = [modeOf(values.mode), commandsOf(values.commands)]
      const { provider, model, agent, continue: continues = false, plan: isPlanning = false } = values
      return { command, folder, prompt, mode, isPlanning, commands, allow, provider, model, agent, continues, json }
    }
    case 'history':
      return { command, folder, file: word, json }
    case 'rewind':
      return {
        command,
        folder,
        id: entryId(word ?? ''),
        files: values.file ?? [],
        dryRun,
        force: values.force ?? false,
      }
    case 'undo':
      return { command, folder, ids: words.map(entryId), dryRun }
    case 'draft run':
      if (!word) throw new UsageError("The program's name is empty.")
      return {
        command,
        folder,
        program: word,
        args: words.slice(1),
        draft: values.draft,
        network: values.network ?? false,
      }
    case 'draft list':
      return { command, folder, json }
    case 'draft diff':
    case 'draft drop':
      return { command, folder, draft: draftId(command, word) }
    case 'draft apply':
      return { command, folder, draft: draftId(command, word), files: values.file ?? [], check: values.check }
  }
}
