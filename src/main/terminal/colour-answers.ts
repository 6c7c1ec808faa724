import type { Terminal } from '@xterm/headless'
import type { TerminalColours } from '../../shared/terminal'

const PALETTE_QUERY = 4
const FIRST_SPECIAL_QUERY = 10

/** Past the first 16, every terminal has the same: a cube of 6 by 6 by 6, then 24 greys. */
function paletteColour(index: number, { ansi }: TerminalColours): string | undefined {
  if (index < ansi.length) return ansi[index]
  if (!Number.isInteger(index) || index > 255) return undefined
  const step = (size: number): number => Math.floor((index - 16) / size) % 6
  const levels = [36, 6, 1].map((size) => (index < 232 ? step(size) && 55 + 40 * step(size) : 8 + 10 * (index - 232)))
  return `#${Buffer.from(levels).toString('hex')}`
}

/** A headless xterm answers every query but those for colours, which only a window knows. */
export function answerColourQueries(terminal: Terminal, shownColours: () => TerminalColours | undefined): void {
  function answer(query: string, colour: string | undefined): void {
    if (colour) terminal.input(`\x1b]${query};${colour.replace(/#(..)(..)(..)/, 'rgb:$1$1/$2$2/$3$3')}\x1b\\`, false)
  }

  terminal.parser.registerOscHandler(PALETTE_QUERY, (data) => {
    const colours = shownColours()
    for (const [, index] of data.matchAll(/(\d+);\?/g))
      answer(`${PALETTE_QUERY};${index}`, colours && paletteColour(Number(index), colours))
    return true
  })

  const specials = ['foreground', 'background', 'cursor'] as const
  for (const first of specials.keys()) {
    // Each further field is about the next colour.
    terminal.parser.registerOscHandler(FIRST_SPECIAL_QUERY + first, (data) => {
      for (const [offset, field] of data.split(';').entries()) {
        const name = specials[first + offset]
        if (field === '?' && name) answer(String(FIRST_SPECIAL_QUERY + first + offset), shownColours()?.[name])
      }
      return true
    })
  }
}
