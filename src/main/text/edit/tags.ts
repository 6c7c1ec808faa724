/** Forms in which a model may have been shown some tags, and the real ones. */
const SHORTENED: readonly [RegExp, string][] = [
  [/<(\/?)fnr>/g, '<$1function_results>'],
  [/<(\/?)n>/g, '<$1name>'],
  [/<(\/?)s>/g, '<$1system>'],
  [/\n\nH:/g, '\n\nHuman:'],
  [/\n\nA:/g, '\n\nAssistant:'],
]

/** Restores the tags that `oldText` has in short form, and the same ones in `newText`. Undefined when it has none. */
export function restoreTags(oldText: string, newText: string): { oldText: string; newText: string } | undefined {
  const used = SHORTENED.filter(([short]) => oldText.search(short) !== -1)
  if (used.length === 0) return undefined
  const restore = (text: string): string => used.reduce((result, [short, full]) => result.replace(short, full), text)
  return { oldText: restore(oldText), newText: restore(newText) }
}
