const SECTION_LENGTH = 1500
const FENCE = /^\s*(`{3,}|~{3,})(.*)$/
const CONTINUES_A_BLOCK = /^(\s|[-+*]\s|\d+[.)]\s|$)/
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m

/**
 * Cuts Markdown into sections that render the same apart as together. Text only grows at its end while it streams,
 * so every section but the last is parsed once.
 */
export function sectionsOf(markdown: string): string[] {
  // A link's or a footnote's definition reaches across the whole text.
  if (DEFINITION.test(markdown)) return [markdown]

  const sections: string[] = []
  let section = ''
  let openFence: string | undefined
  for (const line of markdown.split(/(?<=\n)/)) {
    const mayCut = !openFence && section.length >= SECTION_LENGTH && section.endsWith('\n\n')
    if (mayCut && !CONTINUES_A_BLOCK.test(line)) {
      sections.push(section)
      section = ''
    }
    section += line

    const [, fence, info = ''] = FENCE.exec(line.trimEnd()) ?? []
    if (!fence) continue
    if (!openFence) openFence = fence.startsWith('`') && info.includes('`') ? undefined : fence
    else if (fence.startsWith(openFence) && !info) openFence = undefined
  }
  return [...sections, section]
}
