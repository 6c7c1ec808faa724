/** Joiners and variation selectors are ordinary inside an emoji and in scripts such as Persian and Devanagari. */
const ORDINARY_USES = /(?<=[^\p{ASCII}\p{Cf}])[\u200C\u200D](?=\P{ASCII})|(?<=\p{Emoji})[\uFE0E\uFE0F]/gu

const KINDS: [RegExp, string][] = [
  [/\p{Bidi_Control}/u, 'a bidirectional control character (U+), which can make text read other than it runs'],
  [/\p{Default_Ignorable_Code_Point}/u, 'an invisible character (U+)'],
  [/(?![\t\f])[\p{Cc}\p{Zl}\p{Zp}]/u, 'a control character (U+)'],
  [/(?![ \u3000])\p{Zs}/u, 'a space that is not the ordinary one (U+)'],
]

/** Names the gravest character of a line that cannot be seen for what it is. */
export function hiddenCharacterIn(line: string): string | undefined {
  if (!/[^\t -~]/.test(line)) return undefined
  const rest = line.replace(ORDINARY_USES, '')
  for (const [pattern, words] of KINDS) {
    const code = pattern.exec(rest)?.[0].codePointAt(0)
    if (code !== undefined) return words.replace('U+', `U+${code.toString(16).toUpperCase().padStart(4, '0')}`)
  }
  return undefined
}
