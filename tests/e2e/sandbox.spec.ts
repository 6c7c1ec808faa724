import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { writeFiles } from '../support/scratch'
import { bash, write } from '../support/tool-calls'
import { call, expect, expectAccessible, test } from './fixtures'
import { button, cardOf, commandOf, openDraft, row } from './support/cards'
import { transcriptOf } from './support/steps'

test.skip(process.platform !== 'linux', 'These need bubblewrap.')

test('a contained background command has its files on a card once it ends, with Revert', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({ files: { 'a.txt': 'wrong\n' }, settings: { mode: 'acceptEdits' } })
  api.reply(call('Bash', { command: 'echo right > a.txt', run_in_background: true }))
  await stet.send('Go')
  await expect.poll(() => stet.read('a.txt')).toBe('right\n')
  await button(cardOf(page, 'Edit a.txt'), 'Revert').click()
  await expect.poll(() => stet.read('a.txt')).toBe('wrong\n')
})

test('a contained command waits its turn, proposes its changes and names its wall', async ({ page, api, stet }) => {
  const server = createServer((_, reply) => reply.end('from outside')).unref()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const fetch = `curl -sSf --noproxy '' http://127.0.0.1:${(server.address() as AddressInfo).port}`
  await stet.start({ files: { 'a.txt': 'wrong\n' } })

  api.reply(bash('echo right > a.txt'), bash(fetch))
  api.reply('It was refused.')
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')
  await expect(row(card, 'right')).toBeVisible()
  await expect(commandOf(page, fetch)).toContainText('Queued')
  expect(stet.read('a.txt')).toBe('wrong\n')
  await button(card, 'Accept').click()
  await expect(transcriptOf(page)).toContainText('It was refused.')
  expect(stet.read('a.txt')).toBe('right\n')

  async function expectFetch(start: () => Promise<void>, text: RegExp, ending: string) {
    api.reply(bash(fetch))
    const answered = api.reply(ending)
    await start()
    expect((await answered.request).results[0].text).toMatch(text)
    await expect(transcriptOf(page)).toContainText(ending)
    await expect(button(page, 'Stop')).toBeHidden()
  }
  const tryAgain = () => button(commandOf(page, fetch), 'Tell the agent to try again').click()

  await test.step('opened once, it closes with the turn', async () => {
    await button(page, 'Allow once').click()
    await expectFetch(tryAgain, /^from outside$/, 'Got it once.')
    await expectFetch(() => stet.send('Again'), /403/, 'Refused again.')
  })

  await test.step('opened for the project, it outlasts a restart', async () => {
    await button(commandOf(page, fetch), 'Always for this project').click()
    await expectAccessible(page)
    await stet.restart()
    await expectFetch(() => stet.send('And now'), /^from outside$/, 'Got it for good.')
  })
  server.close()

  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('tab', { name: 'Sandbox' }).click()
  await expect(page.getByRole('region', { name: 'This machine' })).toContainText('Bubblewrap')
  await expectAccessible(page)
  await page.getByRole('button', { name: /^Stop allowing 127/ }).click()
  await expect(page.getByRole('region', { name: 'Allowed for this project' })).toContainText('Nothing so far')
})

test('a path is opened for reading and then for writing, and a denied file never is', async ({ page, api, stet }) => {
  const outside = join(dirname(stet.root), 'outside')
  const file = join(outside, 'list.txt')
  writeFiles(outside, { 'list.txt': 'one\n' })
  await stet.start({ files: { '.env': 'WORD=hidden\n' }, settings: { mode: 'draft' } })
  const command = `cat ${file} && echo two >> ${file}`
  const card = commandOf(page, command)

  api.reply(bash('cat ./.env'), bash(command))
  api.reply('Not read.')
  await stet.send('Go')
  await expect(transcriptOf(page)).toContainText('Not read.')
  await expect(transcriptOf(page)).not.toContainText('WORD=hidden')
  await expect(button(commandOf(page, '.env'), 'Allow once')).toBeHidden()

  for (const [verb, ending] of [
    ['read', 'Not written.'],
    ['write', 'Written.'],
  ] as const) {
    await expect(card).toContainText(`The sandbox did not let it ${verb} ${file}`)
    expect(readFileSync(file, 'utf8')).toBe('one\n')
    api.reply(bash(command))
    api.reply(ending)
    await button(card, 'Always for this project').click()
    await button(card, 'Tell the agent to try again').click()
    await expect(transcriptOf(page)).toContainText(ending)
  }
  expect(readFileSync(file, 'utf8')).toBe('one\ntwo\n')
})

test('with no sandbox, commands ask, and the window says what is real and names the cure', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({
    files: { '.gitignore': 'deps/\n', 'deps/old.txt': 'old\n' },
    settings: { mode: 'draft', draftsLimitMb: 50 },
    env: { STET_SANDBOX: 'none' },
  })
  api.reply(write('a.txt', 'a\n'), bash('echo new > deps/old.txt'))
  api.reply('All done.')
  await stet.send('Go')
  const question = page.getByRole('group', { name: 'Run this command in the draft, not contained?' })
  await expect(question).toContainText('is written in your project')
  expect(stet.read('deps/old.txt')).toBe('old\n')
  await button(question, 'Allow once').click()
  await expect(transcriptOf(page)).toContainText('All done.')
  expect(stet.read('deps/old.txt')).toBe('new\n')

  const view = await openDraft(page)
  await expect(view).toContainText(/lent folders.*is written in your project\. Start Stet without STET_SANDBOX/)
  await expect(view).not.toContainText('is not applied')

  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('tab', { name: 'Sandbox' }).click()
  await expect(page.getByRole('region', { name: 'This machine' })).toContainText(/No sandbox.*Start Stet without/)
  await page.getByRole('tab', { name: 'Drafts' }).click()
  await expect(page.getByRole('dialog')).toContainText(/drafts use [1-9].* of 50 MB/)
})
