const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

/** These have their place in prose, as in an emoji or a Persian word. */
const INVISIBLE = /[\p{Cf}\p{Zl}\p{Zp}]/gu

const spelledOut = (character: string): string =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('')

/** Spells out control characters, with which a model or a file could redraw the terminal and hide what is asked. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) =>
    character === '\n' || character === '\t' ? character : spelledOut(character),
  )

/** For what the person is asked to allow: every invisible character is spelled out too. */
export const exact = (text: string): string => printable(text).replace(INVISIBLE, spelledOut)
