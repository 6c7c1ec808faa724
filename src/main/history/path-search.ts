/** SQLite refuses a much longer pattern. */
const LONGEST_TEXT = 1000

/** SQLite knows the case of ASCII letters only, so each character gets a class of its own. */
function inAnyCase(character: string): string {
  const upper = character.toUpperCase()
  const cases = new Set([character, character.toLowerCase(), upper, upper.toLowerCase()])
  const single = [...cases].filter((each) => [...each].length === 1)
  return single.length > 1 || '*?['.includes(character) ? `[${single.join('')}]` : character
}

/** SQL for the paths that hold what a person typed, with accents composed or as macOS may store them, and its values. */
export function pathsHolding(typed: string): [string, ...string[]] {
  const text = typed
    .trim()
    .replace(/^(\.\/)+/, '')
    .slice(0, LONGEST_TEXT)
  // This takes half the time of a pattern.
  if (/^\p{ASCII}*$/u.test(text)) return ['instr(lower(path), lower(?)) > 0', text]
  const patternIn = (form: string): string => `*${[...text.normalize(form)].map(inAnyCase).join('')}*`
  return ['(path GLOB ? OR path GLOB ?)', patternIn('NFC'), patternIn('NFD')]
}
