import type { Page } from '@playwright/test'
import { call, expect, expectAccessible, test, thinking } from './fixtures'
import { button } from './support/cards'
import { transcriptOf } from './support/steps'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

const boxOf = (page: Page) => page.getByRole('textbox', { name: 'Message' })

async function pick(page: Page, picker: string, option: string) {
  await page.getByRole('combobox', { name: picker }).click()
  await page.getByRole('option', { name: option }).click()
  await expect(boxOf(page)).toBeFocused()
}

function paste(page: Page, name: string, type: string) {
  return boxOf(page).evaluate(
    (box, file) => {
      const clipboardData = new DataTransfer()
      const bytes = Uint8Array.from(atob(file.data), (character) => character.charCodeAt(0))
      clipboardData.items.add(new File([bytes], file.name, { type: file.type }))
      box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
    },
    { name, type, data: PIXEL },
  )
}

test('a turn shows notes, tools, refusals, a sub-agent and safe Markdown', async ({ page, context, stet, api }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await stet.start({ files: { 'src/a.txt': 'alpha\n', 'b.txt': 'beta\n' } })
  const transcript = transcriptOf(page)
  api.reply(
    thinking('First a look around.'),
    call('Read', { file_path: 'src/a.txt' }),
    call('Grep', { pattern: 'beta' }),
  )
  api.reply(call('Edit', { file_path: 'b.txt', old_string: 'beta', new_string: 'gamma' }))
  const afterRefusal = api.reply(call('Agent', { description: 'List the files', prompt: 'List them.' }))
  api.reply(call('LS', { path: 'src' }))
  api.reply('There is one file.')
  api.reply(
    thinking(`${'Weighing it up. '.repeat(30)}\n\nSettled.`),
    [
      `**Bold**, <b>raw</b>, [a page](${api.url}/page), [a script](javascript:alert(1)), ![a chart](${api.url}/x.png)`,
      '| Name |\n|---|\n| alpha |',
      '```sh\n$ echo typed-$((2 + 2))\n```',
    ].join('\n\n'),
  )
  await stet.send('Look around')
  await expect(transcript.getByRole('cell', { name: 'alpha' })).toBeVisible()

  await test.step('Markdown brings in no HTML and no image', async () => {
    await expect(transcript.locator('strong')).toHaveText('Bold')
    await expect(transcript).toContainText('<b>raw</b>')
    await expect(transcript.locator('img, b')).toHaveCount(0)
    await expect(transcript.getByRole('link')).toHaveText(['a page', 'Image: a chart'])
    await expect(transcript.getByRole('link').first()).toHaveAttribute('target', '_blank')
  })

  await test.step('a shell block is copied, or typed without being run', async () => {
    await button(page, 'Copy the code').click()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('$ echo typed-$((2 + 2))')
    await button(page, 'Insert in terminal').click()
    const terminal = page.getByRole('region', { name: 'Terminal' })
    await expect(terminal).toContainText('echo typed-')
    await page.keyboard.type('0\n')
    await expect(terminal).toContainText('typed-40')
  })

  await test.step('details open on request', async () => {
    await expect(transcript).not.toContainText('Settled.')
    await transcript.getByRole('button', { name: /^Thinking/ }).click()
    await expect(transcript).toContainText('Settled.')
    await expect(transcript).toContainText('First a look around.')
    await expect(transcript.locator('[data-tool=Edit]')).toContainText((await afterRefusal.request).results[0].text)
    await transcript.locator('[data-tool=Read]').getByRole('button').click()
    await expect(transcript.getByRole('group', { name: 'Result' })).toContainText('alpha')
    await expect(transcript.locator('[data-nested] [data-tool=LS]')).toBeVisible()
    await expectAccessible(page)
    await transcript.getByRole('button', { name: /^Sub-agent/ }).click()
    await expect(transcript.locator('[data-nested]')).toHaveCount(0)
  })
})

test('the prompt box takes choices, mentions, images and queued messages', async ({ page, stet, api }) => {
  await stet.start({ files: { 'docs/my notes.md': 'The password is in the drawer.\n', 'b.txt': '' } })
  const box = boxOf(page)
  await pick(page, 'Model', 'Sonnet 5.6')
  await pick(page, 'Effort', 'Low effort')
  await pick(page, 'Review mode', 'Draft')
  // A stray letter must not choose Auto-apply.
  await page.getByRole('combobox', { name: 'Review mode' }).press('a')

  await test.step('an unsent message with a mention and an image survives a reload', async () => {
    await paste(page, 'notes.pdf', 'application/pdf')
    await expect(page.getByRole('alert')).toContainText('notes.pdf is not a PNG')
    await paste(page, 'shot.png', 'image/png')
    await expect(page.getByRole('img', { name: 'Attached image 1' })).toBeVisible()
    await box.pressSequentially('See @mynot')
    await expect(page.getByRole('option')).toHaveText(['docs/my notes.md'])
    await box.press('Enter')
    await page.reload()
    await expect(box).toHaveValue('See @"docs/my notes.md" ')
    await expect(page.getByRole('img', { name: 'Attached image 1' })).toBeVisible()
  })

  const first = api.reply('Working on it').held().counting(250_000)
  await test.step('neither Enter in a composition nor Shift+Enter sends', async () => {
    await box.press('End')
    await box.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
    await box.press('Shift+Enter')
    await page.keyboard.type('Thanks\n')
    const { body, told } = await first.request
    expect(told).toContain('See @"docs/my notes.md" \nThanks')
    expect(told).toContain('in the drawer')
    expect(JSON.stringify(body.messages)).toContain(PIXEL)
    expect(body).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'low' } })
    await expect(box).toHaveValue('')
    await expect(page.getByRole('combobox', { name: 'Review mode' })).toHaveText('Draft')
  })

  await test.step('what is sent meanwhile is queued, and can be taken back', async () => {
    const queued = page.getByRole('list', { name: 'Queued' }).getByRole('listitem')
    await stet.send('Never mind')
    await expect(box).toHaveValue('')
    await stet.send('And then this')
    await expect(queued).toHaveCount(2)
    await queued.first().getByRole('button', { name: 'Take back to edit' }).click()
    await expect(box).toHaveValue('Never mind')
    const second = api.reply('On that too').held().counting(250_000)
    first.release()
    expect((await second.request).told.trim()).toBe('And then this')
    await expect(queued).toHaveCount(0)
    await button(page, 'Stop').click()
    await expect(button(page, 'Stop')).toBeHidden()
  })

  await test.step('the meter shows the context, and compacts it', async () => {
    await button(page, 'Context 25% full').click()
    await expect(page.getByRole('dialog')).toContainText(/of 1,000,000.*Cache hits\d+%/)
    api.reply('What happened so far.')
    await button(page, 'Compact now').click()
    await button(page, 'Show the summary').click()
    await expect(transcriptOf(page)).toContainText('What happened so far.')
  })
})

test('a failure is retried, and the person can go back to a message', async ({ page, stet, api }) => {
  await stet.start()
  const transcript = transcriptOf(page)
  api.fail(529, { retryAfter: 60 })
  await stet.send('First')
  await expect(transcript.getByRole('status')).toContainText(/Trying again in [45]\d s/)
  await button(page, 'Stop').click()
  await expect(button(page, 'Stop')).toBeHidden()

  api.fail(400, { message: 'The request is odd.' })
  await stet.send('Second')
  await expect(transcript.getByRole('alert')).toContainText('The request is odd.')
  api.reply('Better now.')
  await button(page, 'Retry').click()
  await expect(transcript).toContainText('Better now.')
  await expect(button(page, 'Retry')).toBeHidden()

  await button(page, 'Go back to here').last().click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Go back/ })
    .click()
  await expect(boxOf(page)).toHaveValue('Second')
  await expect(boxOf(page)).toBeFocused()
  await expect(transcript).not.toContainText('Better now.')
  await button(page, 'Open the earlier branch').click()
  await expect(transcript).toContainText('Better now.')
})

test('streaming follows the end, but never moves what the person scrolled to', async ({ page, stet, api }) => {
  await stet.start()
  const transcript = transcriptOf(page)
  const paragraphs = (name: string) => Array.from({ length: 60 }, (_, index) => `${name}-${index}.`)
  const paragraph = (text: string) => transcript.getByText(text, { exact: true })
  const topOf = async (text: string) => (await paragraph(text).boundingBox())?.y

  const first = api.reply(...paragraphs('early'), call('LS', { path: '.' })).held()
  api.reply(paragraphs('late').join('\n\n')).slowly(5)
  await stet.send('Talk')
  await expect(paragraph('early-59.')).toBeInViewport()
  await expect(paragraph('early-0.')).toHaveCount(0)
  // A list that has just scrolled by itself must still take a click.
  const pointerEvents = await transcript.evaluate(async (scroller) => {
    scroller.scrollTop -= 1
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame)
    return getComputedStyle(scroller.querySelector('[data-item]')!).pointerEvents
  })
  expect(pointerEvents).toBe('auto')

  await transcript.hover()
  await page.mouse.wheel(0, -600)
  await expect(button(page, 'Jump to the latest')).toBeVisible()
  await expect.poll(stet.preferences).toContain('"scroll.')
  const before = await topOf('early-33.')
  first.release()
  await expect(button(page, 'Stop')).toBeHidden()
  expect(await topOf('early-33.')).toBe(before)

  await page.reload()
  await expect.poll(() => topOf('early-33.')).toBe(before)
  await button(page, 'Jump to the latest').click()
  await expect(paragraph('late-59.')).toBeInViewport()

  await test.step('cards that grow and shrink as they load are not taken for scrolling', async () => {
    await pick(page, 'Review mode', 'Auto-apply')
    for (const name of 'abcdef')
      api.reply(call('Write', { file_path: name, content: paragraphs(name).slice(0, 12).join('\n') }))
    api.reply('All written.')
    await stet.send('Write')
    await expect(paragraph('All written.')).toBeInViewport()
    await expect(button(page, 'Jump to the latest')).toBeHidden()
  })
})

test('a reply that stalls says so, and can be asked for again', async ({ page, stet, api }) => {
  test.slow()
  await stet.start()
  api.reply('Half a').held()
  api.reply('The whole answer')
  await stet.send('Go')
  await expect(page.getByText(/The model has sent nothing for \d+ s/)).toBeVisible({ timeout: 60_000 })
  await button(page, 'Ask again').click()
  await expect(page.getByText('The whole answer')).toBeVisible()
  await expect(page.getByText('Half a')).toHaveCount(0)
})
