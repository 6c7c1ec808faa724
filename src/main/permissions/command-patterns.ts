import { splitCommand, type CommandParts, type Part } from './command-parts'
import { isReadOnly, type ReadingPlace } from './read-only-commands'
import { matchesWildcards } from './rules'

/** No word can hold it, so `a "b c"` and `a b c` stay apart. */
const BETWEEN_WORDS = '\0'
const DEEPEST_NESTING = 3
const LONGEST_LAUNCHER = 12

/** Programs that run the rest of their line, and programs that run a string. */
const LAUNCHERS = /^(sudo|doas|env|command|builtin|exec|nohup|nice|setsid|stdbuf|time|timeout|watch|xargs)$/
const SHELLS = /^(eval|sh|bash|dash|zsh)$/

/** Variables that change only how a program prints or asks, and launchers that change only its time. */
const HARMLESS_ASSIGNMENT =
  /^(CI|NO_COLOR|FORCE_COLOR|TERM|COLUMNS|LANG|LC_ALL|TZ|RUST_BACKTRACE|PYTHONUNBUFFERED)=[\w.-]*$/
const HARMLESS_LAUNCHER = /^(timeout\0\d+(\.\d+)?[smh]?|nice(\0-n\0\d+)?|stdbuf(\0-[eo][L0])+|command)\0(?!-)/

/** Tools whose second word says what they do, and second words that need a third. */
const TOOLS_WITH_VERBS = /^(npm|npx|pnpm|yarn|bun|deno|git|cargo|go|make|just|uv|poetry|dotnet|mvn|gradle|swift)$/
const RUNNING_VERBS = /^(run|run-script|exec|dlx|x|task|tool)$/

/** A last word of `*` also stands for no words at all. */
function matchesWords(pattern: string[], words: string[], between: string): boolean {
  const forms = pattern.at(-1) === '*' ? [pattern, pattern.slice(0, -1)] : [pattern]
  return forms.some((form) => matchesWildcards(form.join(between), words.join(between)))
}

const allWords = ({ assignments, words }: Part): string[] => [...assignments, ...words]

/** The words of a line that is one plain command. */
function simpleWords({ parts, unclear, isValid }: CommandParts): string[] | undefined {
  const [part] = parts
  return part && parts.length === 1 && unclear === undefined && isValid ? allWords(part) : undefined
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

/** `npm test:*` is an older way to write `npm test *`. It also still matches as it stands. */
const formsOf = (pattern: string): string[] => [...new Set([pattern, pattern.replace(/:\*$/, ' *')])]

/** The part without what changes nothing about what runs. */
function essenceOf(part: Part): Part {
  const assignments = part.assignments.filter((text) => !HARMLESS_ASSIGNMENT.test(text))
  const [launcher] = HARMLESS_LAUNCHER.exec(part.words.join(BETWEEN_WORDS)) ?? []
  if (!launcher) return { ...part, assignments }
  return essenceOf({ ...part, assignments, words: part.words.slice(launcher.split(BETWEEN_WORDS).length - 1) })
}

/** A pattern that allows a part and its close kin, where one can be written. */
function patternFor(part: Part): string | undefined {
  const words = allWords(essenceOf(part))
  const [program = '', verb = ''] = words
  const length = RUNNING_VERBS.test(verb) ? 3 : 2
  const stem = words.slice(0, length)
  const isStem = stem.length === length && stem.every((word) => /^[a-z][\w:-]*$/.test(word))
  if (TOOLS_WITH_VERBS.test(program) && isStem) return `${stem.join(' ')} *`
  // In a rule, a star would stand for far more than it does here.
  return /[*\n]/.test(part.text + words.join()) ? undefined : part.text
}

export type Allowance =
  | { kind: 'allow' | 'reads-only' }
  /** `part` is the piece of the line that nothing allows. With `pattern`, all of the line would be. */
  | { kind: 'ask'; part?: string; pattern?: string }

export interface PatternMatcher {
  /** False when the line does not parse, so that what it would run is not known. */
  readonly isValid: boolean
  /** Errs toward a match: one part is enough, wherever it stands. */
  isDeniedBy(pattern: string): boolean
  /** Errs toward asking: every part must match one of the patterns, or only read in `place`. */
  allowanceBy(patterns: string[], place?: ReadingPlace): Promise<Allowance>
}

export function matcherFor(command: string): PatternMatcher {
  const { parts, unclear, isValid } = splitCommand(command)
  const spellings = parts.flatMap((part) => spellingsOf(part))

  return {
    isValid,
    isDeniedBy: (pattern) =>
      formsOf(pattern).some((form) => {
        const words = simpleWords(splitCommand(form))
        if (!words) return matchesWildcards(form, command.trim())
        return spellings.some((spelling) => matchesWords(words, spelling, ' '))
      }),
    async allowanceBy(patterns, place) {
      if (!command.includes('*') && patterns.includes(command.trim())) return { kind: 'allow' }
      if (!isValid || unclear !== undefined || parts.length === 0) return { kind: 'ask', part: unclear }
      const allowed = patterns.flatMap(formsOf).map((pattern) => simpleWords(splitCommand(pattern)))
      const isAllowed = (part: Part): boolean =>
        allowed.some((words) => words && matchesWords(words, allWords(part), BETWEEN_WORDS))
      const unruled = parts.filter((part) => !isAllowed(part) && !isAllowed(essenceOf(part)))
      const asking: Part[] = []
      for (const part of unruled) {
        const essence = essenceOf(part)
        if (!place || essence.assignments.length > 0 || !(await isReadOnly(essence, place))) asking.push(part)
      }
      const [first] = asking
      if (!first) return { kind: unruled.length < parts.length ? 'allow' : 'reads-only' }
      const [pattern, ...others] = new Set(asking.map(patternFor))
      return { kind: 'ask', part: first.text, pattern: others.length === 0 ? pattern : undefined }
    },
  }
}
