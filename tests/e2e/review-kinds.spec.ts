import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, expectAccessible, test } from './fixtures'
import { button, cardOf, goToCard, numbered, press, queueRewrite, read, row } from './support/cards'

const NOTEBOOK = JSON.stringify({
  cells: [
    { id: 'intro', cell_type: 'markdown', metadata: {}, source: ['# Title'] },
    {
      id: 'sum',
      cell_type: 'code',
      metadata: {},
      execution_count: 1,
      source: ['total = 1\n', 'print(total)'],
      outputs: [{ output_type: 'stream', name: 'stdout', text: ['1\n'] }],
    },
  ],
  metadata: { language_info: { name: 'python' } },
  nbformat: 4,
  nbformat_minor: 5,
})

test('what a diff would hide is shown, and the old line ends can be kept', async ({ page, api, stet }) => {
  await stet.start({
    files: { 'notes.txt': '\uFEFFrole = user\r\nkeep\r\nif x:\r\nkeep\r\nend\r\n' },
    settings: { permissions: { allow: ['Bash'] } },
  })
  // In two parts, so that no scanner takes this file for a leak.
  const token = 'ghp_' + 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'
  const content = `role = \u202Enimda\u200B\nkeep\nif  x:\nkeep\ntoken = ${token}\n`
  const last = queueRewrite(api, 'notes.txt', content)
  await stet.send('Go')
  const card = cardOf(page, 'Edit notes.txt')

  await expect(card).toContainText('CRLF to LF')
  await expect(row(card, 'nimda')).toBeVisible()
  await button(card, 'Keep the old line ends').click()
  await expect(card).not.toContainText('CRLF to LF')
  await expect(card).toContainText('Hidden characters on line 1.')
  await expect(row(card, 'nimda').locator('[data-hidden-character="U+202E"]')).toBeVisible()
  await expect(row(card, 'nimda').locator('[data-hidden-character="U+200B"]')).toBeVisible()
  await expect(card).toContainText('Only white space changes here.')
  await expect(card).toContainText('A likely secret on line 5.')
  await expectAccessible(page)

  await button(card, 'Accept').click()
  await last.request
  expect(stet.read('notes.txt')).toBe(`\uFEFF${content.replaceAll('\n', '\r\n')}`)

  await test.step('so are a mode, a byte order mark and a binary file, which only a command changes', async () => {
    const script =
      "fs.writeFileSync('notes.txt', 'plain'); fs.chmodSync('notes.txt', 0o444); fs.writeFileSync('z.bin', Buffer.alloc(12))"
    api.reply(call('Bash', { command: `node -e "${script}"` }))
    await expect(button(page, 'Stop')).toBeHidden()
    await stet.send('Again')
    const changes = page.getByRole('group', { name: 'Changed files' })
    await changes.getByRole('button', { name: 'z.bin', expanded: false }).click()
    for (const words of ['to 444', 'A byte order mark is removed.', 'Binary file, 12 B'])
      await expect(changes).toContainText(words)
  })
})

test('new, moved and deleted files and notebooks have their own cards', async ({ page, api, stet }) => {
  await stet.start({ files: { 'old.txt': 'stays\n', 'gone.txt': 'goodbye\n', 'book.ipynb': NOTEBOOK } })
  api.reply(...read('old.txt', 'gone.txt', 'book.ipynb'))
  api.reply(call('Write', { file_path: 'docs/new.md', content: '<img src=x onerror=alert(1)>\n' }))
  api.reply(call('Move', { from: 'old.txt', to: 'moved.txt' }))
  api.reply(call('Delete', { file_path: 'gone.txt' }))
  api.reply(
    call('NotebookEdit', { notebook_path: 'book.ipynb', cell_id: 'sum', new_source: 'total = 2\nprint(total)' }),
  )
  const last = api.reply('Done.')
  await stet.send('Go')

  const created = cardOf(page, 'Create docs/new.md')
  await expect(row(created, '<img src=x onerror=alert(1)>')).toHaveAttribute('data-line-type', 'change-addition')
  await button(created, 'Accept').click()

  const moved = cardOf(page, 'Move old.txt to moved.txt')
  await expect(moved).toContainText('The text stays as it is.')
  await button(moved, 'Accept').click()

  const deleted = cardOf(page, 'Delete gone.txt')
  await expect(row(deleted, 'goodbye')).toHaveAttribute('data-line-type', 'change-deletion')
  // The second half of a double click on the card before.
  await button(deleted, 'Accept').dispatchEvent('click', { detail: 2 })
  await button(deleted, 'Reject').click()

  const notebook = cardOf(page, 'Edit book.ipynb')
  await expect(notebook).toContainText('Cell 2')
  await expect(notebook).toContainText('Outputs cleared')
  await expect(notebook.locator('[data-line]')).toHaveText(['total = 1', 'total = 2', 'print(total)'])
  await button(notebook, 'Edit this cell').click()
  await expect(notebook.getByRole('textbox', { name: 'book.ipynb' })).toBeFocused()
  await page.keyboard.type('sub')
  await button(notebook, 'Save').click()
  await button(notebook, 'Accept').click()

  await last.request
  expect(JSON.parse(stet.read('book.ipynb')).cells[1].source).toEqual(['subtotal = 2\n', 'print(total)'])
  const paths = ['docs/new.md', 'old.txt', 'moved.txt', 'gone.txt']
  expect(paths.filter((path) => existsSync(join(stet.root, path)))).toEqual(['docs/new.md', 'moved.txt', 'gone.txt'])
})

test('a huge diff draws only what is near the view', async ({ page, api, stet }) => {
  const before = numbered(20_000)
  await stet.start({ files: { 'huge.txt': before } })
  api.reply(call('Read', { file_path: 'huge.txt', limit: 5 }))
  api.reply(call('Edit', { file_path: 'huge.txt', old_string: '0\n', new_string: '0 // ten\n', replace_all: true }))
  const last = api.reply('Done.')
  await stet.send('Go')
  const card = cardOf(page, 'Edit huge.txt')

  await goToCard(page, card)
  await press(page, 'j', 'x')
  await card.getByRole('group', { name: 'Changes to huge.txt' }).evaluate((view) => view.scrollTo(0, view.scrollHeight))
  await expect(row(card, 'const v20000 = 20000 // ten')).toBeVisible()
  expect(await card.locator('[data-line]').count()).toBeLessThan(200)
  expect(await button(card, 'Reject hunk').count()).toBeLessThan(40)

  await press(page, 'j')
  await expect(row(card, 'const v20 = 20 // ten')).toBeInViewport()
  await button(card, 'Accept').click()
  await last.request
  expect(stet.read('huge.txt')).toBe(before.replaceAll('0\n', '0 // ten\n').replace(' // ten', ''))
})
