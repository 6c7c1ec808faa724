import { nameOf } from '../../history/project-path'
import { nativeOf } from '../disk'

// The `ignore` package cannot judge a path apart from its folders, which a `!` in a deeper file needs.

interface Pattern {
  isNegated: boolean
  isForFolders: boolean
  /** It is matched against the whole path, and not only its last name. */
  isAnchored: boolean
  source: string
}

/** Neighbouring patterns with the same verdict, which are tried as one. */
interface Run {
  ignores: boolean
  name?: RegExp
  path?: RegExp
}

const CLASSES = new Map(
  Object.entries({
    alnum: 'a-zA-Z0-9',
    alpha: 'a-zA-Z',
    blank: ' \\t',
    cntrl: '\\x00-\\x1f\\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-/:-@\\[-`{-~',
    space: ' \\t\\n\\r',
    upper: 'A-Z',
    xdigit: '0-9a-fA-F',
  }),
)

const NEVER = '[]'
/** Stars, a set in brackets, an escaped character, or any other. */
const TOKEN = /\*+|\[(?:[!^]|(?![!^]))(?:\]|(?!\]))(?:\[:[^\]]*:\]|\\.|(?!\[:[^\]]*:\])[^\]\\])*\]|\\.|./gs
const MEMBER = /\[:([^\]]*):\]|(\\.|.)(?:-(\\.|.))?/gs

/** Git compares bytes, and folds only ASCII. So each byte above 127 becomes a character that has no case. */
export const charactersOf = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xe000 + byte.charCodeAt(0)))

function subjectOf(path: string): string {
  if (/^[ -~]*$/.test(path)) return path
  return charactersOf(Buffer.from(nativeOf(process.platform === 'darwin' ? path.normalize() : path)))
}

const unescaped = (token: string): string => token.slice(-1)
const literal = (token: string): string => `\\u${unescaped(token).charCodeAt(0).toString(16).padStart(4, '0')}`

function setSource(token: string): string {
  const isNegated = /^\[[!^]/.test(token)
  let members = ''
  for (const [, name, from = '', to] of token.slice(isNegated ? 2 : 1, -1).matchAll(MEMBER)) {
    if (name !== undefined && !CLASSES.has(name)) return NEVER
    if (name !== undefined) members += CLASSES.get(name)
    else members += to && unescaped(to) > unescaped(from) ? `${literal(from)}-${literal(to)}` : literal(from)
  }
  return `(?!/)[${isNegated ? '^' : ''}${members}]`
}

function tokenSource(token: string): string {
  if (token === '?') return '[^/]'
  if (token === '[' || token === '\\') return NEVER
  return token.startsWith('[') ? setSource(token) : literal(token)
}

/** What lies between two stars is taken where it first fits, so that many stars cannot make a match take for ever. */
function nameSource(tokens: string[]): string {
  const [first = '', ...later] = split(tokens, (token) => token.startsWith('*')).map((part) =>
    part.map(tokenSource).join(''),
  )
  const last = later.pop()
  return (
    first + later.map((part) => `(?:(?!${part})[^/])*${part}`).join('') + (last === undefined ? '' : `[^/]*${last}`)
  )
}

function split(tokens: string[], isSeparator: (token: string) => boolean): string[][] {
  const parts: string[][] = [[]]
  for (const token of tokens) {
    if (isSeparator(token)) parts.push([])
    else parts.at(-1)?.push(token)
  }
  return parts
}

function globSource(glob: string): string {
  const names = split(glob.match(TOKEN) ?? [], (token) => token === '/' || token === '\\/')
  const isAnyDepth = (name: string[] = []): boolean => name.length === 1 && name.join('').startsWith('**')
  const sources = names.map((name, index) => {
    const isLast = index === names.length - 1
    if (!isAnyDepth(name)) return nameSource(name) + (isLast ? '' : '/')
    if (isLast) return '.*'
    return isAnyDepth(names[index + 1]) ? '' : '(?:.*/)?'
  })
  return sources.join('')
}

function patternOf(line: string): Pattern {
  const trimmed = line.replace(/(\\.)| +$/gs, '$1')
  const glob = trimmed.replace(/^!/, '').replace(/\/$/, '')
  return {
    isNegated: trimmed.startsWith('!'),
    isForFolders: trimmed.endsWith('/'),
    isAnchored: glob.includes('/'),
    source: globSource(glob.replace(/^\//, '')),
  }
}

/** Last first, as the last pattern that matches decides. */
function runsOf(patterns: Pattern[], ignoresCase: boolean): Run[] {
  const groups: Pattern[][] = []
  for (const pattern of patterns.toReversed()) {
    if (groups.at(-1)?.[0]?.isNegated === pattern.isNegated) groups.at(-1)?.push(pattern)
    else groups.push([pattern])
  }
  const anyOf = (some: Pattern[]): RegExp | undefined =>
    some.length > 0
      ? new RegExp(`^(?:${some.map(({ source }) => source).join('|')})$`, ignoresCase ? 'is' : 's')
      : undefined
  return groups.map((group) => ({
    ignores: !group[0]?.isNegated,
    name: anyOf(group.filter(({ isAnchored }) => !isAnchored)),
    path: anyOf(group.filter(({ isAnchored }) => isAnchored)),
  }))
}

/** The lines of an ignore file, as git reads them. */
export class IgnorePatterns {
  readonly #forFiles: Run[]
  readonly #forFolders: Run[]

  /** `text` is from `charactersOf`. */
  constructor(text: string, ignoresCase: boolean) {
    const lines = text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'))
    const patterns = lines.map(patternOf)
    const forFiles = patterns.filter(({ isForFolders }) => !isForFolders)
    this.#forFiles = runsOf(forFiles, ignoresCase)
    this.#forFolders = runsOf(patterns, ignoresCase)
  }

  /** Undefined when no pattern matches. `path` starts at the ignore file's folder; the folders on it are not judged. */
  ignores(path: string, isFolder: boolean): boolean | undefined {
    const subject = subjectOf(path)
    const name = nameOf(subject)
    const runs = isFolder ? this.#forFolders : this.#forFiles
    return runs.find((run) => run.name?.test(name) || run.path?.test(subject))?.ignores
  }
}
