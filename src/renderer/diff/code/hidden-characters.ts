/** Joiners and variation selectors are ordinary inside an emoji and in scripts such as Persian. */
const ORDINARY = /(?<=[^\p{ASCII}\p{Cf}])[\u200C\u200D](?=\P{ASCII})|(?<=\p{Emoji})[\uFE0E\uFE0F]/uy
const HIDDEN = /(?![\t\n \u3000])[\p{Bidi_Control}\p{Default_Ignorable_Code_Point}\p{Cc}\p{Z}]/gu

/** Wraps each character that cannot be seen in a label with its code. The text, and so a copy, stays as it is. */
export function labelHiddenCharacters(row: HTMLElement): void {
  if (!/[^\t\n -~]/.test(row.textContent) || row.querySelector('[data-hidden-character]')) return
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT)
  const nodes: Text[] = []
  while (walker.nextNode()) nodes.push(walker.currentNode as Text)

  for (const node of nodes) {
    const found = [...node.data.matchAll(HIDDEN)].filter(({ index }) => {
      ORDINARY.lastIndex = index
      return !ORDINARY.test(node.data)
    })
    for (const { 0: character, index } of found.reverse()) {
      const label = document.createElement('span')
      const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase()
      label.dataset.hiddenCharacter = `U+${code.padStart(4, '0')}`
      const own = node.splitText(index)
      own.splitText(character.length)
      own.replaceWith(label)
      label.append(own)
    }
  }
}
