import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect, runInTerminal, sendPrompt } from '../fixtures'
import { button } from './cards'
import { lastNotice, leaveProject, rejectWaitingCard, rewindToStart, transcriptOf } from './steps'

const ORIGINAL = readFileSync(join(import.meta.dirname, '../../../resources/demo/config.py'), 'utf8')

/** Makes the demo put its copy in `folder`. */
export const temporaryFolderAt = (folder: string) => ({ TMPDIR: folder, TEMP: folder })

const demoIn = (folder: string) =>
  join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('stet-demo-'))!,
  )
export const readInDemo = (folder: string, path: string) => readFileSync(join(demoIn(folder), 'forecast', path), 'utf8')

/** Plays the demo from the first screen to its end, accepting both of its edits or neither. */
export async function playDemo(page: Page, temporaryFolder: string, { accepts }: { accepts: boolean }) {
  const transcript = transcriptOf(page)
  const decide = () => (accepts ? button(page, 'Accept').click() : rejectWaitingCard(page, 'No thanks'))
  await button(page, 'Try the demo').click()
  await expect(page.getByText('Demo: the replies are scripted')).toBeVisible()
  const copy = demoIn(temporaryFolder)
  const config = () => readInDemo(temporaryFolder, 'config.py')

  await button(page, 'Raise the production timeout to 60 seconds.').click()
  await expect(transcript.locator('[data-item=tool]')).toContainText([
    /read/i,
    /config\.py/,
    /2 (times|matches|places)/,
  ])
  await decide()
  const command = transcript.locator('pre', { hasText: 'agreed with ops' })
  await expect(transcript).toContainText('Raise the retries to 5')
  await runInTerminal(page, (await command.innerText()).trim())
  await expect(lastNotice(page)).toContainText('agreed with ops')

  await sendPrompt(page, 'Raise the retries to 5')
  await decide()
  await expect(transcript).toContainText('You get a preview first')
  const prod = accepts ? 'TIMEOUT = 60\n    RETRIES = 5' : 'TIMEOUT = 30\n    RETRIES = 3'
  expect(config()).toBe(ORIGINAL.replace('TIMEOUT = 30\n    RETRIES = 3', `${prod}  # agreed with ops`))

  await rewindToStart(page, ['config.py'])
  expect(config()).toBe(ORIGINAL)
  await sendPrompt(page, 'What now?')
  await expect(transcript).toContainText('The file is back as it was.')
  await leaveProject(page, 'Leave the demo')
  await expect.poll(() => existsSync(copy)).toBe(false)
}
