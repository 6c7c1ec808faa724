/** SQLite refuses a much longer pattern. */
const LONGEST_TEXT = 1000

/** SQLite knows the case of ASCII letters only, so each character gets a class of its own. */
function inAnyCase(character: string): string {
  const upper = character.toUpperCase()
  const cases = new Set([character, character.toLowerCase(), upper, upper.toLowerCase()])
  const single = [...cases].filter((each) => [...each].length === 1)
  return single.length > 1 || '*?['.includes(character) ? `[${single.join('')}]` : character
}

/** GLOB patterns for the paths that hold what a person typed: with accents composed, and as macOS may store them. */
export function patternsFor(typed: string): [composed: string, decomposed: string] {
  const text = typed
    .trim()
    .replace(/^(\.\/)+/, '')
    .slice(0, LONGEST_TEXT)
  const patternIn = (form: string): string => `*${[...text.normalize(form)].map(inAnyCase).join('')}*`
  return [patternIn('NFC'), patternIn('NFD')]
}
