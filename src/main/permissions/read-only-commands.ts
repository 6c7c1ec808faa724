// Commands that plainly only read. Anything that is not listed here, a flag included, is asked about.
import type { Part } from './command-parts'

/** What an unasked command may look at: no more than the Read tool could. */
export interface ReadingPlace {
  /** `content` is false where only names and sizes are shown, which a folder may give too. */
  mayRead(path: string, content: boolean): boolean
  isProjectFolder(path: string): boolean
  /** Git would run no program that the repository names and, for `content`, could show no denied file. */
  mayRunGit(content: boolean): Promise<boolean>
}

interface Reader {
  flags: RegExp
  /** What it shows of its operands. `text` ones are no paths. */
  operands: 'text' | 'names' | 'content' | 'none'
  /** Its first operand, such as a pattern. */
  script?: RegExp
}

const ANY = /^/
const NO_FLAGS = /^$/
const COUNTS = /^-([nc]?\d*|q|-(lines|bytes)=[+-]?\d+)$/

const READERS: Record<string, Reader | undefined> = {
  ...Object.fromEntries(
    ['echo', 'true', 'false', 'pwd', 'whoami', 'uname', 'which', 'basename', 'dirname', 'tr'].map(
      (name): [string, Reader] => [name, { flags: ANY, operands: 'text' }],
    ),
  ),
  ls: { flags: /^-([1AFRSacdhilprstu]+|-color(=\w+)?)$/, operands: 'names' },
  du: { flags: /^-[achkms]+$/, operands: 'names' },
  stat: { flags: NO_FLAGS, operands: 'names' },
  wc: { flags: /^-[clmw]+$/, operands: 'names' },
  find: { flags: /^-(i?name|i?path|type|(max|min)depth|not|o|a|or|and|prune|print|empty|size)$/, operands: 'names' },
  cat: { flags: /^-[Abenstv]+$/, operands: 'content' },
  head: { flags: COUNTS, operands: 'content' },
  tail: { flags: COUNTS, operands: 'content' },
  cut: { flags: /^-([cf][\d,-]*|d.?)$/, operands: 'content' },
  diff: { flags: /^-[bquw]+$/, operands: 'content' },
  sort: { flags: /^-([Vfhnru]+|k[\d,.nr]*|t.?)$/, operands: 'content' },
  uniq: { flags: /^-[cdiu]+$/, operands: 'none' },
  grep: { flags: /^-([EFHPchilnoqsvwx]*[ABCm]?\d*|-color(=\w+)?)$/, operands: 'content', script: ANY },
  sed: { flags: /^-n$/, operands: 'content', script: /^\d+(,(\d+|\$))?p$/ },
}

const GIT_READERS = /^(status|log|shortlog|diff|show|blame|describe|rev-parse|rev-list|merge-base|ls-files|ls-tree)$/
/** Verbs that write when given anything else. */
const GIT_LISTINGS =
  /^(branch( (-[arv]+|--(all|list|remotes|show-current)))*|tag( (-l|--list))?|remote( -v)?|(stash|worktree) list|--version)$/
/** These write, run a program or read another file. Git also takes any start of a name that is unique. */
const GIT_ESCAPES = [
  'output',
  'ext-diff',
  'textconv',
  'no-index',
  'contents',
  'show-signature',
  'help',
  'exclude-from',
  'exclude-per-directory',
  'ignore-revs-file',
  'resolve-git-dir',
  'remerge-diff',
  'diff-merges',
]
const GIT_SHOWS_CONTENT =
  /^(diff|show|blame|-[a-zA-Z]*[puvULc].*|--(patch.*|unified.*|verbose|cc|dd|word-diff.*|color-words.*|binary))$/

async function isGitReading(words: string[], place: ReadingPlace): Promise<boolean> {
  const [verb = '', ...args] = words[0] === '--no-pager' ? words.slice(1) : words
  if (GIT_LISTINGS.test([verb, ...args].join(' '))) return place.mayRunGit(false)
  function isSafe(word: string): boolean {
    const [, option] = /^--([^=]+)/.exec(word) ?? []
    if (option !== undefined) return !GIT_ESCAPES.some((name) => name.startsWith(option))
    if (/^-\w*[OX]/.test(word) || (verb === 'blame' && /^-\w*S/.test(word))) return false
    // `HEAD:.env` names a file too.
    return [word, ...word.split(':')].every((path) => place.mayRead(path, false))
  }
  if (!GIT_READERS.test(verb) || !args.every(isSafe)) return false
  return place.mayRunGit([verb, ...args].some((word) => GIT_SHOWS_CONTENT.test(word)))
}

export async function isReadOnly(
  { words: [program = '', ...args], expands }: Part,
  place: ReadingPlace,
): Promise<boolean> {
  if (expands === 'braces' || args.some((word) => word.startsWith('~'))) return false
  if (program === 'cd') return !expands && args.length === 1 && place.isProjectFolder(args[0] ?? '')
  if (program === 'git') return !expands && isGitReading(args, place)
  const reader = Object.hasOwn(READERS, program) ? READERS[program] : undefined
  // A glob could become a denied file's name, or a flag.
  const takesGlobs = program === 'ls' || (program === 'wc' && args.every((word) => /^[\w.-]/.test(word)))
  if (!reader || (expands && !takesGlobs)) return false

  const isFlag = (word: string): boolean => word.startsWith('-')
  if (!args.filter(isFlag).every((flag) => reader.flags.test(flag))) return false
  const operands = args.filter((word) => !isFlag(word))
  const scriptAt = args.findIndex((word, at) => !isFlag(word) && !/^-\w*[ABCm]$/.test(args[at - 1] ?? ''))
  if (reader.script && !reader.script.test(args[scriptAt] ?? '')) return false
  const paths = reader.script ? args.slice(scriptAt + 1).filter((word) => !isFlag(word)) : operands
  if (reader.operands === 'text' || reader.operands === 'none') return reader.operands === 'text' || paths.length === 0
  return paths.every((path) => place.mayRead(path, reader.operands === 'content'))
}
