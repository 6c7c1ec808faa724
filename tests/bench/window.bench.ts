// The longest task in the window and the longest stall of the core's main thread, under four heavy loads.
// With STET_BENCH_PROFILES set to a folder, each step also leaves a CPU profile of both there.
import { setTimeout } from 'node:timers/promises'
import { expect as expectOnPage, type Locator, type Page } from '@playwright/test'
import { expect, onTestFinished, test } from 'vitest'
import { runInTerminal, sendPrompt } from '../e2e/fixtures'
import { seedTimeline } from '../e2e/support/seed-timeline'
import { entriesOf, expectBaseline, timelineOf } from '../e2e/support/timeline'
import { makeScratch, type Files } from '../support/scratch'
import { call, thinking } from '../support/scripted-api'
import { connectToCore } from './window/core-client'
import { openMeasuredApp } from './window/measured-app'

const eventually = expectOnPage.configure({ timeout: 180_000 })

function project(files: Files = {}) {
  const scratch = makeScratch(files)
  onTestFinished(scratch.remove)
  return scratch
}

/** Turns the wheel over the middle of `target`, one notch to a frame. */
async function scroll(page: Page, target: Locator, pixels: number, notches: number) {
  await target.hover()
  for (let notch = 0; notch < notches; notch++) {
    await page.mouse.wheel(0, pixels)
    await page.evaluate(() => new Promise(requestAnimationFrame))
  }
}

const source = (lines: number, word: string) =>
  Array.from({ length: lines }, (_, n) => `export const value${n} = compute('${word}', ${n}) // line ${n}\n`).join('')

const answer = (turn: number) =>
  `## Step ${turn}\n\nThe **value** now follows \`compute\`:\n\n- first\n- second\n\n\`\`\`ts\n${source(6, 'shown')}\`\`\`\n\nFinished ${turn}.`

test('a conversation of 2,000 messages', async () => {
  const scratch = project({ 'state.ts': `${source(10, 'kept')}export const turn = 0\n` })
  const { page, api, measure, url } = await openMeasuredApp(scratch, { mode: 'acceptEdits' })
  const transcript = page.getByRole('region', { name: 'Transcript' })
  const turns = 250

  /** Eight rows: the prompt, reasoning, two remarks, two reads, an edit and the answer. */
  function script(turn: number) {
    const read = () => call('Read', { file_path: 'state.ts', limit: 20 })
    const edit = call('Edit', { file_path: 'state.ts', old_string: `turn = ${turn - 1}`, new_string: `turn = ${turn}` })
    api.reply(thinking('The file comes first.'), 'Reading it.', read(), 'Changing it.', edit, read())
    return api.reply(answer(turn))
  }
  await page.goto('about:blank')
  const core = await connectToCore(url)
  const { id } = await core.call('conversation.create', {})
  for (let turn = 1; turn <= turns; turn++) {
    const { request } = script(turn)
    await core.call('conversation.send', { id, prompt: { text: `Go on with step ${turn}` } })
    await request
    while ((await core.call('conversation.list', {}))[0].activity.kind !== 'idle') await setTimeout(5)
    api.requests.length = 0
  }
  expect((await core.call('conversation.open', { id })).items.length).toBeGreaterThanOrEqual(2000)
  core.close()

  await measure('conversation: open', async () => {
    await page.goto(url)
    await page.getByRole('region', { name: 'Conversations' }).getByText('Go on with step 1').click()
    await transcript.getByText(`Finished ${turns}.`).waitFor()
  })
  await measure('conversation: one more turn', async () => {
    script(turns + 1).slowly(10)
    await sendPrompt(page, 'One more')
    await transcript.getByText(`Finished ${turns + 1}.`).waitFor()
  })
  await measure('conversation: scroll', () => scroll(page, transcript, -400, 100))
  expect(api.refusals).toEqual([])
})

test('a diff of 20,000 lines', async () => {
  const { page, api, measure } = await openMeasuredApp(project({ 'big.ts': source(10_000, 'before') }))
  const edit = { file_path: 'big.ts', old_string: 'before', new_string: 'after', replace_all: true }
  api.reply(call('Read', { file_path: 'big.ts', limit: 20 }))
  api.reply(call('Edit', edit))
  const firstLine = page.getByText("value0 = compute('before'").first()

  await measure('diff: arrive', async () => {
    await sendPrompt(page, 'Change every line')
    await firstLine.waitFor()
  })
  await measure('diff: scroll', () => scroll(page, firstLine, 2000, 100))
  await measure('diff: split view', () => page.getByRole('button', { name: 'Split view' }).click())
  await measure('diff: accept', async () => {
    await page.getByRole('button', { name: 'Accept', exact: true }).click()
    await eventually(entriesOf(page)).toContainText(['+10,000−10,000'])
  })
  await measure('diff: preview its undo', async () => {
    await timelineOf(page).getByRole('grid').press('Home')
    await page.keyboard.press('u')
    await page.getByRole('dialog').getByText("value0 = compute('before'").waitFor()
  })
  expect(api.refusals).toEqual([])
})

test('a timeline of 10,000 entries, one of them of 5,000 files', async () => {
  const scratch = project()
  await seedTimeline(scratch, { entries: 10_000, filesInLast: 5000 })
  const { page, measure } = await openMeasuredApp(scratch)
  const [list, entries, dialog] = [timelineOf(page).getByRole('grid'), entriesOf(page), page.getByRole('dialog')]
  await expectBaseline(page)

  await measure('timeline: open', async () => {
    await page.reload()
    await eventually(entries.first()).toContainText('4,999 more')
  })
  await measure('timeline: open 5,000 files', async () => {
    await entries.first().click()
    await eventually(dialog).toContainText('5,000 files')
    await scroll(page, dialog.getByRole('grid'), 2000, 50)
  })
  await measure('timeline: rewind 5,000 files', async () => {
    await dialog.getByRole('button', { name: 'Rewind to before this…' }).click()
    await page.getByRole('button', { name: 'Rewind 5,000 files' }).click()
    await page.getByText('Restored 5,000 files.').waitFor()
  })
  await measure('timeline: scroll to the end', async () => {
    while (!(await entries.last().textContent())?.includes('Edit number 1.')) await scroll(page, list, 3000, 10)
  })
  await measure('timeline: filter', async () => {
    await timelineOf(page).getByLabel('Filter by file').pressSequentially('file-7.txt')
    await eventually(entries.first()).toContainText('file-7.txt')
  })
  expect(await entries.count()).toBeLessThan(60)
})

test.skipIf(process.platform === 'win32')('a terminal that prints 100 MB', async () => {
  const { page, measure } = await openMeasuredApp(project())
  await expectBaseline(page)
  await measure('terminal: flood', async () => {
    await runInTerminal(page, `yes ${'flood '.repeat(13)}| head -c 100000000; echo; echo ended-$((6 * 7))`)
    await page.locator('.xterm').getByText('ended-42').first().waitFor({ timeout: 600_000 })
  })
  expect(await page.locator('.xterm').textContent()).toContain('flood flood')
})
