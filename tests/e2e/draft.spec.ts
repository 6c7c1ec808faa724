import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { bash, write } from '../support/tool-calls'
import { expect, expectAccessible, runInTerminal, test } from './fixtures'
import { button, commandOf, draftBarOf, edit, listedIn, numbered, openDraft, press, read, row } from './support/cards'
import { readInDemo, temporaryFolderAt } from './support/demo'
import { transcriptOf } from './support/steps'
import { entriesOf } from './support/timeline'

test.skip(process.platform !== 'linux', 'These need bubblewrap.')

const TESTS = 'bash test.sh'
const FILES = {
  'a.txt': 'wrong\n',
  'b.txt': 'bee\n',
  'test.sh': 'grep -q right a.txt || { echo "a is not right"; exit 1; }\n',
  '.gitignore': 'deps/\n*.log\n.cache/\n__pycache__/\n',
  '.cache/old.txt': 'old\n',
  'deps/old.txt': 'old\n',
}

test('a task takes no approval and one review, which says what was tested', async ({ page, api, stet }) => {
  await stet.start({ files: FILES })
  await button(page, 'Work in a draft').click()
  const install = 'echo new > deps/new.txt; touch run.log .cache/new.txt; mkdir __pycache__; touch __pycache__/a.pyc'
  api.reply(bash(TESTS))
  api.reply(...read('a.txt', 'b.txt'))
  api.reply(edit('a.txt', 'wrong', 'right'), edit('b.txt', 'bee', 'wasp'), bash(install), bash(TESTS))
  const last = api.reply('Done.').held()
  await stet.send('Go')
  await last.request
  await expect(commandOf(page, TESTS)).toContainText('Contained')
  await expect(commandOf(page, install)).toContainText('What it wrote in deps stays private')
  await expect(commandOf(page, install).getByRole('group', { name: 'Output' })).toBeHidden()
  await expect(page.getByRole('region', { name: 'Conversations' }).getByLabel('Running')).toBeVisible()
  await expect(draftBarOf(page)).toContainText(/2 files.*bash test\.sh passed on exactly this/)

  const view = await openDraft(page)
  const runs = view.getByRole('list', { name: 'Test runs' })
  await test.step('it cannot be decided while the agent works in it', async () => {
    await expect(view).toContainText('The agent is at work in the draft')
    for (const name of ['Discard', 'Request changes', 'Apply']) await expect(button(view, name)).toBeDisabled()
    last.release()
    await expect(button(view, 'Apply')).toBeEnabled()
    await expect(view).toContainText(/What was written in deps is not applied.*not applied: run\.log\./)
    await expectAccessible(page)
  })

  await test.step('a dropped hunk makes the run stale, and a check runs on what is kept', async () => {
    await press(page, 'x')
    await expect(runs).toContainText('passed earlier')
    await button(runs, `Check ${TESTS}`).click()
    await expect(runs).toContainText('failed on exactly this')
    await runs.getByRole('button', { name: /Output/ }).click()
    await expect(runs).toContainText('a is not right')
    await press(page, 'x')
    await expect(runs).toContainText('passed on exactly this')
    await press(page, 't')
    await view.getByLabel('Command to check').fill('sleep 600')
    await press(page, 'Enter')
    await button(runs, 'Stop sleep 600').click()
    await expect(runs).not.toContainText('is running')
  })

  await test.step('Request changes keeps the draft, and no key in its field applies', async () => {
    await button(view, 'Request changes').click()
    await expect(view.getByRole('alert')).toContainText('Say what should change first')
    await expect(button(view, 'Request changes')).toBeEnabled()
    const asked = api.reply(edit('b.txt', 'wasp', 'hornet'), bash(TESTS))
    api.reply('Changed.')
    await view.getByLabel('What should change').fill('A larger insect')
    await press(page, 'ControlOrMeta+Enter', 'Enter')
    expect((await asked.request).told).toContain('A larger insect')
    await expect(transcriptOf(page)).toContainText('Changed.')
    expect(['a.txt', 'b.txt'].map(stet.read)).toEqual(['wrong\n', 'bee\n'])
  })

  await openDraft(page)
  await expect(runs).toContainText(`${TESTS} passed on exactly this`)
  await button(view, 'Apply').click()
  await expect(draftBarOf(page)).toBeHidden()
  await expect(page.getByText('Applied 2 files')).toBeVisible()
  await expect(entriesOf(page)).toHaveCount(1)
  await expect(page.getByRole('region', { name: 'Timeline' })).not.toContainText('A larger insect')
  expect(['a.txt', 'b.txt'].map(stet.read)).toEqual(['right\n', 'hornet\n'])
  expect(existsSync(join(stet.root, 'deps/new.txt'))).toBe(false)
  await button(page.getByRole('region', { name: 'Not applied' }), 'Run on the project').click()
  await expect(page.locator('.xterm:visible')).toContainText(install)
})

test('checks from the settings run when a turn ends, and the agent hears of a failure', async ({ page, api, stet }) => {
  await stet.start({ files: FILES, settings: { mode: 'draft', checks: [TESTS] } })
  api.reply(write('c.txt', 'sea\n'))
  api.reply('Done.')
  await stet.send('Go')
  await expect(draftBarOf(page)).toContainText(`${TESTS} failed on exactly this`)

  const told = api.reply(bash('echo right > a.txt'))
  api.reply('Mended.')
  await stet.send('Mend it')
  expect((await told.request).told).toContain('a is not right')
  await expect(draftBarOf(page)).toContainText(`${TESTS} passed on exactly this`)

  stet.write({ 'b.txt': 'ant\n' })
  await expect(draftBarOf(page)).toContainText(`${TESTS} passed earlier`)
  const view = await openDraft(page)
  await expect(view.getByRole('list', { name: 'Test runs' })).toContainText('The project has changed since.')
})

test('going back puts the draft back, and a conflict stays behind', async ({ page, api, stet }) => {
  await stet.start({ files: FILES, settings: { mode: 'draft' } })
  api.reply(...read('a.txt', 'b.txt'))
  api.reply(edit('a.txt', 'wrong', 'right'), edit('b.txt', 'bee', 'wasp'))
  api.reply('Two.')
  await stet.send('First')
  await expect(transcriptOf(page)).toContainText('Two.')
  api.reply(write('c.txt', 'sea\n'))
  api.reply('Three.')
  await stet.send('Second')
  await expect(transcriptOf(page)).toContainText('Three.')
  await expect(draftBarOf(page)).toContainText('3 files')

  const second = page.getByRole('article', { name: 'You' }).last()
  await second.hover()
  await second.getByRole('button', { name: 'Go back to here' }).click()
  await expect(page.getByRole('dialog')).toContainText('1 file of the draft will go back')
  await button(page.getByRole('dialog'), 'Go back').click()
  await expect(draftBarOf(page)).toContainText('2 files')

  stet.write({ 'b.txt': 'ant\n' })
  const view = await openDraft(page)
  await expect(view).toContainText('b.txt conflicts with changes in your project')
  await expect(listedIn(view, 'b.txt')).toHaveAccessibleName(/has a conflict/)
  await button(view, 'Apply').click()
  await expect(page.getByText('Applied all but 1 file in conflict')).toBeVisible()
  expect(['a.txt', 'b.txt'].map(stet.read)).toEqual(['right\n', 'ant\n'])

  await page.keyboard.press('ControlOrMeta+l')
  await expect(draftBarOf(page)).toContainText('1 file')
  await openDraft(page)
  const handed = api.reply(...read('b.txt'))
  api.reply(edit('b.txt', 'wasp', 'ant and wasp'))
  api.reply('Merged.')
  await button(view, 'Hand to the agent').click()
  expect((await handed.request).told).toContain('+ant')
  await expect(transcriptOf(page)).toContainText('Merged.')

  await openDraft(page)
  await expect(listedIn(view, 'b.txt')).toHaveAccessibleName(/needs another look/)
  await button(view, 'I have looked').click()
  await button(view, 'Apply').click()
  await expect.poll(() => stet.read('b.txt')).toBe('ant and wasp\n')
})

test('a terminal in the draft is marked, and its server opens in the browser', async ({ page, api, stet }) => {
  await stet.start({ files: FILES, settings: { mode: 'draft' } })
  api.reply(write('c.txt', 'sea\n'))
  api.reply('Done.')
  await stet.send('Go')
  const view = await openDraft(page)
  await button(view, 'Open a terminal here').click()
  await expect(page.getByRole('tab', { selected: true })).toContainText('Draft')

  await runInTerminal(page, 'echo mine > d.txt')
  await expect(row(view, 'mine')).toBeVisible()
  expect(existsSync(join(stet.root, 'd.txt'))).toBe(false)

  const serve = `http.createServer((_, reply) => reply.end(fs.readFileSync("c.txt"))).listen(4173)`
  await runInTerminal(page, `'${process.execPath}' -e '${serve}'`)
  const opened = page.context().waitForEvent('page')
  await button(page, 'Open port 4173').click()
  await expect((await opened).locator('body')).toHaveText('sea')
})

test('a conflict shows while a terminal is open in the draft, and a merge once it closes', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({ files: { 'a.txt': numbered(5), 'b.txt': 'bee\n' }, settings: { mode: 'draft' } })
  api.reply(bash(`sed -i 's/v1 = 1/one/; s/bee/wasp/' a.txt b.txt`))
  api.reply('Done.')
  await stet.send('Go')
  await expect(transcriptOf(page)).toContainText('Done.')
  const view = await openDraft(page)
  await button(view, 'Open a terminal here').click()
  await expect(page.getByRole('tab', { selected: true })).toContainText('Draft')
  await runInTerminal(page, 'cat b.txt')
  await expect(page.locator('.xterm:visible')).toContainText('wasp')

  stet.write({ 'a.txt': numbered(5, { 4: 'mine' }), 'b.txt': 'ant\n' })
  await expect(listedIn(view, 'b.txt')).toHaveAccessibleName(/has a conflict/)
  await runInTerminal(page, 'exit')
  await expect(row(view, 'mine')).toBeVisible()
  await button(view, 'Apply').click()
  await expect.poll(() => stet.read('a.txt')).toBe(numbered(5, { 1: 'const one', 4: 'mine' }))
  expect(stet.read('b.txt')).toBe('ant\n')
})

test('the first screen explains drafts, and the demo does one with no approval', async ({ page, stet }) => {
  const base = join(stet.root, '..')
  const env = { ANTHROPIC_API_KEY: undefined, ...temporaryFolderAt(base) }
  await stet.start({ openProject: false, env, settings: { checks: ['npm run lint'] } })
  await expect(page.getByRole('list', { name: 'How a draft works' })).toContainText('private copy')
  await button(page, 'Try the demo').click()
  await button(page, 'Fix the failing tests.').click()
  await expect(transcriptOf(page)).toContainText('Check runs the tests on what you kept.', { timeout: 60_000 })
  await expect(draftBarOf(page)).toContainText(`${TESTS} passed on exactly this`)
  expect(readInDemo(base, 'units.sh')).toContain('+ 23')
  const draft = await openDraft(page)
  await expect(draft).toContainText('passed on exactly this')
  await expect(draft).not.toContainText('npm run lint')
  await button(draft, 'Apply').click()
  await expect.poll(() => readInDemo(base, 'units.sh')).toContain('+ 32')
})
