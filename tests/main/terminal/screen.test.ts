import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Screen } from '../../../src/main/terminal/screen'

async function draw(data: string) {
  const screen = new Screen({ cols: 20, rows: 6 })
  await new Promise<void>((resolve) => screen.write(data, resolve))
  return screen
}

function describeScreen(screen: Screen) {
  const buffer = screen.terminal.buffer.active
  const colours = Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y)?.getCell(0))
  return {
    text: screen.read(0, screen.lastLine),
    colours: colours.map((cell) => cell?.getChars() && cell.getFgColor()),
    cursor: [buffer.cursorX, screen.cursorLine],
  }
}

test('a snapshot taken in pieces draws the same lines, wraps, colours and cursor', async () => {
  const piece = fc.constantFrom('\r\n', '\r\n\r\n', 'word', 'x'.repeat(50), '\x1b[31m', '\x1b[0m')
  const ending = fc.constantFrom('', '\x1b[H\x1b[2J')
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { minLength: 100, maxLength: 500, size: 'max' }), ending, async (pieces, end) => {
      const screen = await draw(`${pieces.join('')}\r\n${end}$`)
      const copy = await draw(await screen.holdStill(() => screen.serialize()))
      expect(describeScreen(copy)).toEqual(describeScreen(screen))
    }),
    { numRuns: 25, endOnFailure: true },
  )
})

test('output and a resize wait while the screen is held still', async () => {
  const screen = await draw('before')
  const seen = screen.holdStill(async () => {
    await new Promise<void>((resolve) => screen.terminal.write('', resolve))
    return [screen.read(0, 0), screen.terminal.cols]
  })
  screen.resize({ cols: 30, rows: 6 })
  await new Promise<void>((resolve) => screen.write(' after', resolve))
  expect(await seen).toEqual(['before', 20])
  expect([screen.read(0, 0), screen.terminal.cols]).toEqual(['before after', 30])
})
