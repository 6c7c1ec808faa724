import { readdirSync, readlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { edit, read, startAgent } from '../../support/conversations'

const OTHERS = 30

function openLockFiles(home: string): number {
  const targets = readdirSync('/proc/self/fd', { withFileTypes: true }).flatMap(({ name }) => {
    try {
      return [readlinkSync(`/proc/self/fd/${name}`)]
    } catch {
      return [] // The listing's own descriptor.
    }
  })
  return targets.filter((target) => target.startsWith(home) && target.includes('conversation-')).length
}

test('idle conversations are let go, and one that waits is not', async () => {
  const { api, chat, conversations, home, text, ...first } = await startAgent({ 'a.txt': 'one\n', 'b.txt': 'one\n' })
  api.reply(read('a.txt'))
  api.reply('Read.')
  await first.turn()
  const waiting = chat()
  await conversations.configure(waiting.id, { mode: 'review' })
  api.reply(read('b.txt'))
  api.reply(edit('b.txt', 'one', 'two'))
  await waiting.send('Go')
  await waiting.card()

  for (let count = 0; count < OTHERS; count++) await conversations.configure(chat().id, { title: `Other ${count}` })
  if (process.platform === 'linux') expect(openLockFiles(home)).toBeLessThan(OTHERS / 2)

  api.reply('Edited.')
  await waiting.decide('accept')
  expect(await waiting.idle()).toEqual({ outcome: 'done' })

  api.reply(edit('a.txt', 'one', 'two'))
  api.reply('I must read it again.')
  expect(await first.turn()).toEqual({ outcome: 'done' })
  expect(first.told()).toMatch(/read/i)
  expect([text('a.txt'), text('b.txt')]).toEqual(['one\n', 'two\n'])
  expect(await first.itemsOf('user')).toHaveLength(2)
})
