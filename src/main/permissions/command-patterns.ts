import { splitCommand, type CommandParts, type Part } from './command-parts'

/** No word can hold it, so `a "b c"` and `a b c` stay apart. */
const BETWEEN_WORDS = '\0'
const DEEPEST_NESTING = 3
const LONGEST_LAUNCHER = 12

/** Programs that run the rest of their line, and programs that run a string. */
const LAUNCHERS = /^(sudo|doas|env|command|builtin|exec|nohup|nice|setsid|stdbuf|time|timeout|watch|xargs)$/
const SHELLS = /^(eval|sh|bash|dash|zsh)$/

/** Tools whose second word says what they do, and second words that need a third. */
const TOOLS_WITH_VERBS = /^(npm|npx|pnpm|yarn|bun|deno|git|cargo|go|make|just|uv|poetry|dotnet|mvn|gradle|swift)$/
const RUNNING_VERBS = /^(run|run-script|exec|dlx|x|task|tool)$/

/** `*` stands for any text. There is no backtracking, so no pattern is slow. */
function matchesWildcards(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop()
  if (last === undefined) return text === pattern
  if (!text.startsWith(first)) return false
  let position = first.length
  for (const piece of rest) {
    const found = text.indexOf(piece, position)
    if (found < 0) return false
    position = found + piece.length
  }
  return text.length - last.length >= position && text.endsWith(last)
}

/** A last word of `*` also stands for no words at all. */
function matchesWords(pattern: string[], words: string[], between: string): boolean {
  const forms = pattern.at(-1) === '*' ? [pattern, pattern.slice(0, -1)] : [pattern]
  return forms.some((form) => matchesWildcards(form.join(between), words.join(between)))
}

const allWords = ({ assignments, words }: Part): string[] => [...assignments, ...words]

/** The words of a line that is one plain command. */
function simpleWords({ parts, isPlain, isValid }: CommandParts): string[] | undefined {
  const [part] = parts
  return part && parts.length === 1 && isPlain && isValid ? allWords(part) : undefined
}

/** The commands that a part may run: itself, and what it hands to a launcher or a shell. */
function spellingsOf(part: Part, depth = 0): string[][] {
  const bare = ([program = '', ...args]: string[]): string[] => [program.slice(program.lastIndexOf('/') + 1), ...args]
  const starts = LAUNCHERS.test(bare(part.words)[0] ?? '') ? Math.min(part.words.length, LONGEST_LAUNCHER) : 1
  const commands = Array.from({ length: starts }, (_, start) => part.words.slice(start))
  const scripts = commands.map(bare).flatMap(([program = '', ...args]) => {
    if (!SHELLS.test(program) || depth === DEEPEST_NESTING) return []
    return program === 'eval' ? [args.join(' ')] : args.slice(0, LONGEST_LAUNCHER)
  })
  const nested = scripts.flatMap((script) => splitCommand(script).parts).flatMap((one) => spellingsOf(one, depth + 1))
  return [allWords(part), ...commands, ...commands.map(bare), ...nested]
}

export interface PatternMatcher {
  /** False when the line does not parse, so that what it would run is not known. */
  readonly isValid: boolean
  /** Errs toward a match: one part is enough, wherever it stands. */
  isDeniedBy(pattern: string): boolean
  /** Errs toward none: every part must match one of the patterns. */
  isAllowedBy(patterns: string[]): boolean
  /** A pattern that allows this command and its close kin, where one can be written. */
  suggestPattern(): string | undefined
}

export function matcherFor(command: string): PatternMatcher {
  const split = splitCommand(command)
  const { parts, isPlain, isValid } = split
  const spellings = parts.flatMap((part) => spellingsOf(part))

  return {
    isValid,
    isDeniedBy(pattern) {
      const words = simpleWords(splitCommand(pattern))
      if (!words) return matchesWildcards(pattern, command.trim())
      return spellings.some((spelling) => matchesWords(words, spelling, ' '))
    },
    isAllowedBy(patterns) {
      const allowed = patterns.map((pattern) => simpleWords(splitCommand(pattern)))
      const isAllowed = (part: Part): boolean =>
        allowed.some((words) => words && matchesWords(words, allWords(part), BETWEEN_WORDS))
      return isValid && isPlain && parts.length > 0 && parts.every(isAllowed)
    },
    suggestPattern() {
      const words = simpleWords(split)
      if (!words) return undefined
      const [program = '', verb = ''] = words
      const length = RUNNING_VERBS.test(verb) ? 3 : 2
      const stem = words.slice(0, length)
      const isStem = stem.length === length && stem.every((word) => /^[a-z][\w:-]*$/.test(word))
      if (TOOLS_WITH_VERBS.test(program) && isStem) return `${stem.join(' ')} *`
      // In a rule, a star would stand for far more than it does here.
      return /[*\n]/.test(command.trim() + words.join()) ? undefined : command.trim()
    },
  }
}
