import { existsSync, readdirSync, watch } from 'node:fs'
import { join } from 'node:path'
import { bash, write } from '../support/tool-calls'
import { expect, runInTerminal, test } from './fixtures'
import {
  button,
  cardOf,
  commandOf,
  draftBarOf,
  edit,
  fileOf,
  hunkOf,
  listedIn,
  numbered,
  openDraft,
  press,
  read,
  row,
} from './support/cards'
import { transcriptOf } from './support/steps'
import { entriesOf } from './support/timeline'

test.skip(process.platform !== 'linux', 'These need bubblewrap.')

const settings = { mode: 'draft' } as const

test('the first copy shows its progress, can be stopped, and goes on from there', async ({ page, api, stet }) => {
  const files = Object.fromEntries(Array.from({ length: 6000 }, (_, index) => [`d${index % 60}/${index}.txt`, 'x']))
  await stet.start({ files, settings })
  // The page itself clicks, in the frame in which the progress appears.
  const progress = page.evaluate(
    () =>
      new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          const line = document.querySelector('progress[aria-label="Files copied"]')?.parentElement
          if (!line) return
          observer.disconnect()
          resolve(line.textContent)
          const buttons = [...document.querySelectorAll('button')]
          buttons.find((each) => (each.ariaLabel ?? each.textContent) === 'Stop')!.click()
        })
        observer.observe(document.body, { childList: true, subtree: true })
      }),
  )
  await stet.send('Go')
  expect(await progress).toMatch(/Making a private copy.* of [\d,]+ files/)
  await expect(button(page, 'Stop')).toBeHidden()

  // The model was asked while the copy was made, and that request may still be on its way.
  const isSecondTurn = ({ body }) => JSON.stringify(body.messages).includes('Go on')
  api.reply(bash('find . -name "*.txt" | wc -l')).when(isSecondTurn)
  const counted = api.reply('Counted.').when(isSecondTurn)
  await stet.send('Go on')
  expect((await counted.request).results).toMatchObject([{ text: '6000' }])
})

test('two tabs show one draft, and a hunk dropped in one is not written by the other', async ({
  page,
  context,
  api,
  stet,
}) => {
  const files = { 'a.txt': numbered(30), 'b.txt': 'bee\n', 'c.txt': 'sea\n', 'test.sh': 'test -f a.txt\n' }
  await stet.start({ files, settings })
  api.reply(bash(`sed -i 's/v3 = 3/three/; s/v27 = 27/last/; s/bee/wasp/; s/sea/ocean/' *.txt`), bash('bash test.sh'))
  api.reply('All done.')
  await stet.send('Go')
  await expect(transcriptOf(page)).toContainText('All done.')
  const view = await openDraft(page)
  const other = await context.newPage()
  await other.goto(stet.server().url)
  const otherView = await openDraft(other)

  await button(hunkOf(fileOf(otherView, 'a.txt'), 1), 'Reject hunk').click()
  await listedIn(otherView, 'b.txt').click()
  await press(other, 'c')
  await fileOf(otherView, 'b.txt').getByRole('textbox').fill('Wasps sting')
  await press(other, 'Enter', 'Shift+X')
  await expect(view).toContainText('2 of 3 files · 1 comment')
  await expect(view).toContainText('passed earlier')
  await expect(listedIn(view, 'a.txt')).toHaveAccessibleName(/partly kept/)
  await expect(fileOf(view, 'c.txt')).not.toContainText('Wasps sting')
  await button(view, 'Apply').click()
  await expect(otherView).toBeHidden()
  expect(['a.txt', 'b.txt', 'c.txt'].map(stet.read)).toEqual([numbered(30, { 27: 'const last' }), 'bee\n', 'ocean\n'])

  const card = cardOf(other, 'Change 3 files')
  await expect(card).toContainText(/2 of 3 files.*Partly applied/)
  await button(card, '2 of 3 files').click()
  await expect(fileOf(card, 'b.txt')).toContainText('Rejected')
  const next = api.reply('Noted.')
  await stet.send('And now?')
  expect((await next.request).told).toContain('is now in the project: a.txt, c.txt.')
})

test('a save during a command, Stop, Ctrl-C and a crash lose nothing', async ({ page, api, stet }) => {
  await stet.start({ files: { 'a.txt': numbered(30) }, settings })
  const slow = `sed -i 's/v3 = 3/three/' a.txt; echo "be""gun"; sleep 600`
  api.reply(bash(slow))
  await stet.send('Go')
  await expect(commandOf(page, slow)).toContainText('begun')
  stet.write({ 'a.txt': numbered(30, { 28: 'mine' }) })
  await button(page, 'Stop').click()
  await expect(commandOf(page, slow)).toContainText('Stopped')

  const view = await openDraft(page)
  await expect(row(view, 'three')).toBeVisible()
  await button(view, 'Open a terminal here').click()
  await runInTerminal(page, 'echo "slee""ping"; sleep 600')
  await expect(page.locator('.xterm:visible')).toContainText('sleeping')
  await press(page, 'Control+c')
  await runInTerminal(page, 'grep mine a.txt > b.txt; echo "writ""ten"')
  await expect(page.locator('.xterm:visible')).toContainText('written')

  await stet.restart('SIGKILL')
  await expect(draftBarOf(page)).toContainText('2 files')
  await openDraft(page)
  await button(view, 'Apply').click()
  await expect(view).toBeHidden()
  expect(['a.txt', 'b.txt'].map(stet.read)).toEqual([numbered(30, { 3: 'const three', 28: 'mine' }), 'mine\n'])
})

test('nothing waits after going back to the start, or after a crash at the end of Apply', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({ settings })
  api.reply(write('first.txt', 'one\n'))
  api.reply('One.')
  await stet.send('Go')
  await expect(transcriptOf(page)).toContainText('One.')
  await expect(draftBarOf(page)).toContainText('1 file')
  await page.getByRole('article', { name: 'You' }).hover()
  await button(page, 'Go back to here').click()
  await button(page.getByRole('dialog'), 'Go back').click()
  await expect(page.getByLabel('Message', { exact: true })).toHaveValue('Go')
  await expect(draftBarOf(page)).toBeHidden()

  api.reply(bash('for n in $(seq 10 69); do echo $n > $n.txt; done'))
  api.reply('Sixty.')
  await stet.send('Many')
  await expect(transcriptOf(page)).toContainText('Sixty.')
  const view = await openDraft(page)
  const written = () => readdirSync(stet.root).filter((name) => /^\d+\.txt$/.test(name))
  const killed = new Promise((resolve) => {
    const watcher = watch(stet.root, () => {
      if (written().length < 60) return
      watcher.close()
      resolve(stet.server().stop('SIGKILL'))
    })
  })
  await button(view, 'Apply').click()
  await killed
  await stet.restart()
  await expect(cardOf(page, 'Change 60 files')).toContainText('Applied')
  await expect(draftBarOf(page)).toBeHidden()
  await expect(entriesOf(page)).toHaveCount(1)
  expect([written().length, existsSync(join(stet.root, 'first.txt'))]).toEqual([60, false])
})

test('a long file stays at its line when the layout changes', async ({ page, api, stet }) => {
  const changes = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [index * 10 + 5, `hunk ${index + 1}.`]))
  await stet.start({ files: { 'a.txt': numbered(600), 'b.txt': 'bee\n' }, settings })
  api.reply(...read('a.txt', 'b.txt'))
  api.reply(write('a.txt', numbered(600, changes)), edit('b.txt', 'bee', 'wasp'))
  api.reply('All done.')
  await stet.send('Go')
  await expect(transcriptOf(page)).toContainText('All done.')
  const view = await openDraft(page)
  await press(page, ...Array(40).fill('j'))
  await expect(row(view, 'hunk 40.')).toBeInViewport()
  for (const layout of ['split', 'single']) {
    await press(page, 's')
    await expect(fileOf(view, 'a.txt').locator(`[data-diff-type="${layout}"]`)).toBeVisible()
    await expect(row(view, 'hunk 40.')).toBeInViewport()
  }
})
