import { delimiter, resolve } from 'node:path'
import { expect, test } from './fixtures'
import { button, cardOf, edit, fileOf, listedIn, numbered, openDraft, queueRewrite, read } from './support/cards'

const env = { PATH: `${resolve('node_modules/.bin')}${delimiter}${process.env.PATH}` }
const SERVER_START = { timeout: 60_000 }

test('a card shows the errors that an edit would introduce and fix', async ({ page, api, stet }) => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
    'a.ts':
      "export const port: number = 'eighty'\nexport const host: string = 'localhost'\n" +
      `${numbered(30)}export const url = host + port\n`,
    'user.ts': "export { host } from './a'\n",
    'b.py': 'count: int = 1\n',
  }
  await stet.start({ files, env })
  api.reply(...read('a.ts', 'b.py'))
  api.reply(
    edit('a.ts', "'eighty'\nexport const host: string = 'localhost'", '80\nexport const server: string = nowhere'),
  )
  const afterFirst = api.reply(edit('b.py', '= 1', '= "one"'))
  await stet.send('Go')

  const card = cardOf(page, 'Edit a.ts')
  await expect(card).toContainText('Introduces 2 errors, fixes 1 error.', SERVER_START)
  await expect(card.locator('[slot="annotation-additions-2"]')).toContainText("New error: Cannot find name 'nowhere'.")
  await expect(card.locator('[slot="annotation-deletions-1"]')).toContainText("Fixed: Type 'string' is not assignable")
  await button(card, 'Line 33').click()
  await expect(card.getByText("New error: Cannot find name 'host'.")).toBeInViewport()
  await expect(card).toContainText(/Introduces 1 error in files that it does not change.*user\.ts:1/)
  stet.write({ 'global.d.ts': 'declare const nowhere: string\n' })
  await expect(card).toContainText('Introduces 1 error, fixes 1 error.', SERVER_START)
  expect(stet.read('a.ts')).toBe(files['a.ts'])
  await button(card, 'Accept').click()
  const { told } = await afterFirst.request
  expect(told).toMatch(/Cannot find name 'host'[^]*user\.ts:1/)
  expect(told).not.toContain("Cannot find name 'nowhere'")

  const python = cardOf(page, 'Edit b.py')
  await expect(python).toContainText('Introduces 1 error.', SERVER_START)
  await expect(python.locator('[slot="annotation-additions-1"]')).toContainText('not assignable to declared type')
})

test('a draft marks new errors in its list, and names those in other files', async ({ page, api, stet }) => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
    'a.ts': 'export const port = 80\n',
    'b.ts': 'export const count: number = 1\n',
    'c.ts': "import { port } from './a'\nexport const next = port + 1\n",
  }
  // The sandbox has a /tmp of its own, which would hide the servers of a checkout there.
  await stet.start({ files, env, settings: { mode: 'draft', sandbox: { read: [resolve('node_modules')] } } })
  api.reply(...read('a.ts', 'b.ts'))
  api.reply(edit('a.ts', 'const port', 'const gate'), edit('b.ts', '= 1', "= 'one'"))
  const last = api.reply('All done.')
  await stet.send('Go')
  await last.request

  const view = await openDraft(page)
  const elsewhere = view.getByText(/Introduces 1 error in files that it does not change.*c\.ts:1/)
  await expect(listedIn(view, 'b.ts')).toHaveAccessibleName(/has new errors/, SERVER_START)
  await expect(elsewhere).toBeVisible(SERVER_START)
  await expect(fileOf(view, 'a.ts')).toContainText('No new problems')
  await expect(listedIn(view, 'a.ts')).not.toHaveAccessibleName(/has new errors/)

  await button(fileOf(view, 'a.ts'), 'Reject file').click()
  await expect(elsewhere).toBeHidden()
  await expect(listedIn(view, 'b.ts')).toHaveAccessibleName(/has new errors/)
})

test('a silent or crashed server holds up nothing and is never shown as no problems', async ({ page, api, stet }) => {
  const server = (name: string, script: string) => ({
    name,
    command: [process.execPath, '-e', script],
    languages: { [`.${name}`]: name },
  })
  await stet.start({
    files: { 'a.silent': 'one\n', 'b.crash': 'one\n' },
    settings: { languageServers: [server('silent', 'process.stdin.resume()'), server('crash', 'process.exit(3)')] },
  })
  api.reply(...read('a.silent'))
  api.reply(edit('a.silent', 'one', 'two'))
  const last = queueRewrite(api, 'b.crash', 'two\n')
  await stet.send('Go')

  for (const [path, state] of [
    ['a.silent', 'Checking for problems…'],
    ['b.crash', 'Not checked.'],
  ] as const) {
    const card = cardOf(page, `Edit ${path}`)
    await expect(card).toContainText(state)
    await expect(card).not.toContainText('No new problems')
    await button(card, 'Accept').click()
  }
  await last.request
  expect([stet.read('a.silent'), stet.read('b.crash')]).toEqual(['two\n', 'two\n'])
})
