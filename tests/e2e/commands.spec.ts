import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { isRunning, pidsIn } from '../support/processes'
import { call, expect, expectAccessible, test } from './fixtures'

test.skip(process.platform === 'win32', 'These look at POSIX processes.')

const PRETTIER = join(import.meta.dirname, '../../node_modules/prettier/bin/prettier.cjs')

const cardOf = (page: Page, text: string) =>
  page.getByRole('group', { name: 'Command', exact: true }).filter({ hasText: text }).last()

test('a command asks, runs live, shows what it changed, and is remembered when allowed', async ({
  page,
  stet,
  api,
}) => {
  await stet.start({
    files: { 'a.txt': 'old\n' },
    settings: { commands: 'ask', permissions: { deny: ['Bash(git push *)'] } },
  })
  const message = page.getByRole('textbox', { name: 'Message', exact: true })
  const change = 'echo work""ing; until [ -e ../go ]; do sleep 0.05; done; echo new > a.txt; exit 3'

  const first = api.reply(call('Bash', { command: 'touch declined # \u202e' })).held()
  const afterDecline = api.reply(call('Bash', { command: change, description: 'Change a file' }))
  const afterChange = api.reply('Finished.')
  await stet.send('Go')

  await test.step('a question takes no keystroke or stray click, survives a reload and is declined from the keyboard', async () => {
    await message.pressSequentially('typing ')
    first.release()
    await expect(page.getByRole('button', { name: 'Allow once' })).toBeVisible()
    await page.keyboard.type('y a n')
    await expect(message).toHaveValue('typing y a n')
    await page.getByRole('button', { name: 'Allow once' }).hover()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await page.reload()
    await expect(cardOf(page, 'touch declined')).toContainText('U+202E')
    await expect(page.getByRole('button', { name: 'Allow once' })).toBeVisible()
    await expectAccessible(page)
    await page.keyboard.press('ControlOrMeta+Shift+D')
    await page.keyboard.type('not that file\n')
    expect((await afterDecline.request).results).toMatchObject([
      { isError: true, text: expect.stringContaining('not that file') },
    ])
    expect(existsSync(join(stet.root, 'declined'))).toBe(false)
  })

  await test.step('live output, the status, the diff and Revert', async () => {
    const card = cardOf(page, 'Change a file')
    await expect(card.getByRole('button', { name: 'Allow once' })).toBeVisible()
    await page.keyboard.press('ControlOrMeta+Shift+Y')
    await expect(card.getByRole('group', { name: 'Output' })).toHaveText('working')
    stet.write({ '../go': '' })
    await expect(card).toContainText('Exit 3')
    expect((await afterChange.request).results).toMatchObject([{ isError: true, text: 'working\n\nExit status 3' }])
    await expect(card.getByText('old', { exact: true })).toBeVisible()
    await card.getByRole('button', { name: 'Revert' }).click()
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^(Revert|Undo)/ })
      .click()
    await expect.poll(() => stet.read('a.txt')).toBe('old\n')
  })

  await test.step('for this conversation, always, and never', async () => {
    const commands = ['echo a > b', 'echo a > b', 'git version', 'git version --build-options', 'true && git push']
    for (const command of commands) api.reply(call('Bash', { command }))
    const last = api.reply('All done.')
    await stet.send('Again')
    await page.getByRole('button', { name: 'Allow for this conversation' }).click()
    await page.getByRole('button', { name: 'Always allow Bash(git version *) here' }).click()
    expect((await last.request).told).toContain('Bash(git push *) denies')
    expect(readFileSync(join(stet.home, 'project-rules.json'), 'utf8')).toContain('Bash(git version *)')
  })
})

test("a background command's card lists its files as they change, and reverts them all", async ({
  page,
  stet,
  api,
}) => {
  await stet.start({
    files: { 'a.txt': 'mine\n' },
    settings: { mode: 'acceptEdits', commands: 'ask', permissions: { allow: ['Bash'] } },
  })
  const go = `${stet.home}/go`
  const command = `echo $((1+1))nd > a.txt; until [ -e '${go}' ]; do sleep 0.05; done; echo $((1+2))rd | tee a.txt > b.txt`
  api.reply(call('Bash', { command, run_in_background: true }))
  await stet.send('Build')
  const [changes, dialog] = [page.getByRole('group', { name: 'Changed files' }), page.getByRole('dialog')]
  await expect(changes).toContainText(/Changed 1 file[^]*2nd/)
  writeFileSync(go, '')
  await expect(changes).toContainText(/Changed 2 files[^]*mine[^]*3rd[^]*b\.txt/)
  await expect(changes).not.toContainText('2nd')

  await page.reload()
  await changes.getByRole('button', { name: 'Revert' }).click()
  await dialog.getByRole('checkbox', { name: 'b.txt' }).uncheck()
  await dialog.getByRole('button', { name: 'Undo 1 file' }).click()
  await expect(changes).toContainText('Partly reverted')
  await changes.getByRole('button', { name: 'Revert' }).click()
  await dialog.getByRole('button', { name: 'Undo 1 file' }).click()
  await expect(changes.getByText('Reverted', { exact: true })).toBeVisible()
  expect([stet.read('a.txt'), readdirSync(stet.root)]).toEqual(['mine\n', ['a.txt']])
})

test('Stop, a background server and a formatter', async ({ page, stet, api }) => {
  const afterWrite = [{ files: '*.js', command: `'${process.execPath}' '${PRETTIER}' --write "$STET_FILE"` }]
  await stet.start({
    settings: { mode: 'acceptEdits', commands: 'ask', permissions: { allow: ['Bash'] }, hooks: { afterWrite } },
  })

  await test.step('Stop ends the command but not the server', async () => {
    api.reply(call('Bash', { command: 'echo serving pid=$$; sleep 600', run_in_background: true }))
    const started = api.reply(call('Bash', { command: 'sleep 600 & echo pid=$!; wait' }))
    await stet.send('Serve')
    const output = cardOf(page, 'wait').getByRole('group', { name: 'Output' })
    await expect(output).toContainText(/pid=\d+/)
    const waiting = pidsIn(await output.innerText())
    await page.getByRole('button', { name: 'Stop', exact: true }).click()
    await expect(cardOf(page, 'wait')).toContainText('Stopped')
    expect(waiting.map(isRunning)).toEqual([false])

    await cardOf(page, 'serving').getByRole('button', { name: 'Show terminal' }).click()
    const screen = page.locator('.xterm:visible .xterm-rows')
    await expect(screen).toContainText(/serving pid=\d+/)
    const server = pidsIn(await screen.innerText())
    expect(server.map(isRunning)).toEqual([true])

    const shell_id = /shell_id (\w+)/.exec((await started.request).told)![1]
    api.reply(call('BashOutput', { shell_id }))
    const read = api.reply(call('KillShell', { shell_id }))
    api.reply('Server ended.')
    await stet.send('End it')
    expect((await read.request).told).toMatch(/serving pid=\d+\s+Still running/)
    await expect(page.getByText('Server ended.')).toBeVisible()
    expect(server.map(isRunning)).toEqual([false])
  })

  await test.step('a hook formats what is written', async () => {
    api.reply(call('Write', { file_path: 'a.js', content: 'let a  =  1' }))
    api.reply(call('Bash', { command: 'cat a.js' }))
    const after = api.reply(call('Edit', { file_path: 'a.js', old_string: 'a = 1;', new_string: 'a = 2;' }))
    const edited = api.reply('Edited.')
    await stet.send('Write it')

    // The formatter has run by the time the command does, and the next edit needs no new Read.
    expect((await after.request).results).toMatchObject([{ text: 'let a = 1;' }])
    expect((await edited.request).results).toMatchObject([{ isError: false }])
    await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('Hook:')
  })
})
