import { expect, test } from 'vitest'
import { scratch } from '../support/fixtures'
import { call } from '../support/scripted-api'
import { openMeasuredApp } from './window/measured-app'

const TURNS = 100
const STEPS = 9

const answer = (name: string) =>
  [
    `### ${name}`,
    `The cache in \`src/cache.ts\` is **never** emptied. ${'It grows with every request that misses. '.repeat(6)}`,
    '- evict the oldest entry\n- count the hits\n- add a test',
    '```ts\nconst cache = new Map<string, Entry>()\nif (cache.size > LIMIT) cache.delete(oldest(cache))\n```',
  ].join('\n\n')

test('a conversation of 2,000 messages', async () => {
  const { page, api, measure, url } = await openMeasuredApp(
    scratch({ 'src/cache.ts': 'export const cache = new Map()\n' }),
  )
  const box = page.getByRole('textbox', { name: 'Message' })
  const transcript = page.getByRole('region', { name: 'Transcript' })
  const heading = (name: string) => transcript.getByRole('heading', { name, exact: true })

  async function ask(text: string, lastHeading: string) {
    await box.fill(text)
    await box.press('Enter')
    await heading(lastHeading).waitFor()
    await page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' })
  }

  // Each turn is a prompt, nine remarks with a tool call each, and an answer.
  for (let turn = 1; turn <= TURNS; turn++) {
    const steps = Array.from({ length: STEPS }, (_, step) => [
      `Step ${step}: ${'reading on. '.repeat(step + 1)}`,
      call('Read', { file_path: 'src/cache.ts', limit: step + 1 }),
    ])
    api.reply(...steps.flat())
    api.reply(answer(`Answer ${turn}`))
    await ask(`Question ${turn}`, `Answer ${turn}`)
  }

  await page.getByRole('button', { name: 'New conversation' }).click()
  await page.reload()
  const openIt = async () => {
    await page.getByRole('button', { name: /^Question 1\b/ }).click()
    await heading(`Answer ${TURNS}`).waitFor()
  }
  await measure('open it', openIt)
  await page.goto('about:blank')
  await measure('load the page onto it', () => page.goto(url).then(openIt))
  await measure('type a prompt', () => box.pressSequentially('And what else could be wrong with the cache?'))
  await measure('stream a reply of 20 kB', () => {
    api.reply(Array.from({ length: 50 }, (_, part) => answer(`Part ${part + 1}`)).join('\n\n')).slowly(1)
    return ask('Tell me all of it', 'Part 50')
  })
  await page.getByRole('button', { name: 'New conversation' }).click()
  await measure('open it at that reply', async () => {
    await page.getByRole('button', { name: /^Question 1\b/ }).click()
    await heading('Part 50').waitFor()
  })
  await measure('scroll to its start', async () => {
    await transcript.hover()
    while (!(await heading('Answer 1').isVisible())) await page.mouse.wheel(0, -600)
  })

  expect(await transcript.locator('[data-item]').count()).toBeLessThan(100)
  expect(api.refusals).toEqual([])
})
