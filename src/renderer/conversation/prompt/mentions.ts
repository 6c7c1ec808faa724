export interface Mention {
  /** Where its `@` is. */
  start: number
  query: string
}

/** The mention that is being typed just before the cursor. An `@` inside a word, as in an address, starts none. */
export function mentionAt(text: string, cursor: number): Mention | undefined {
  const line = text.slice(text.lastIndexOf('\n', cursor - 1) + 1, cursor)
  const match = /(?<=^|\s)@(?:"([^"]*)|([^\s"]*))$/.exec(line)
  return match ? { start: cursor - match[0].length, query: match[1] ?? match[2] ?? '' } : undefined
}

/** Quoted unless every character is one that cannot be taken for the sentence around it. */
export const mentionOf = (path: string): string => (/^[\w./-]*[\w/]$/.test(path) ? `@${path} ` : `@"${path}" `)
