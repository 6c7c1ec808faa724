import { call, expect, expectAccessible, test } from './fixtures'

const PLAN = '# Greet in French\n\n1. Change `hello.txt`.\n2. Rename every file.\n3. Read it again.'
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

const boxOf = (page) => page.getByRole('textbox', { name: 'Message', exact: true })
const todos = (first, second) =>
  call('TodoWrite', {
    todos: [
      { content: 'Change the greeting', status: first },
      { content: 'Check it', status: second },
    ],
  })

test('a task goes from a question through a plan to its to-do list', async ({ page, stet, api }) => {
  await stet.start({
    files: { '.claude/commands/greet.md': '---\nargument-hint: [language]\n---\nGreet in $1.' },
    settings: { mode: 'acceptEdits' },
  })
  const [box, plan] = [boxOf(page), page.getByRole('group', { name: 'Plan', exact: true }).last()]

  await test.step('slash commands turn plan mode on, and stand for a message', async () => {
    await box.fill('/')
    await expect(page.getByRole('listbox', { name: 'Commands' })).toContainText(/\/plan[^]*\/greet \[language\]/)
    await stet.send('/plan /greet French')
    await expect(page.getByRole('button', { name: 'Plan', exact: true })).toHaveAttribute('aria-pressed', 'true')
    const options = [{ label: 'Formal', description: 'Bonjour' }, { label: 'Casual' }]
    api.reply(call('AskUserQuestion', { questions: [{ question: 'Which tone?', options }] }))
    await box.press('Enter')
    await expect(page.getByRole('article', { name: 'You' })).toContainText('Greet in French.')
  })

  await test.step('a question is answered, and the plan is commented on', async () => {
    const answered = api.reply(call('ExitPlanMode', { plan: PLAN }))
    await page.getByRole('radio', { name: /Formal/ }).check()
    await page.getByRole('button', { name: 'Answer' }).click()
    expect((await answered.request).told).toContain('→ Formal')
    await plan.getByText('Rename every file.').selectText()
    await plan.getByRole('button', { name: 'Quote the selection' }).click()
    await page.keyboard.type('Leave this out.')
    await expectAccessible(page)
    const sentBack = api.reply(call('ExitPlanMode', { plan: '# Greet in French\n\nChange it.' }))
    await plan.getByRole('button', { name: 'Request changes' }).click()
    expect((await sentBack.request).told).toContain('> Rename every file.\nLeave this out.')
  })

  await test.step('the edited plan is approved, and the work shows its steps and its cost', async () => {
    await expect(plan).toContainText('Change it.')
    await plan.getByRole('button', { name: 'Edit' }).click()
    await plan.getByRole('textbox', { name: 'The plan, in Markdown' }).fill('# Greet\n\nWrite Bonjour.')
    const approved = api.reply(todos('in_progress', 'pending'))
    const held = api
      .reply(call('Write', { file_path: 'hello.txt', content: 'Bonjour' }), todos('completed', 'completed'))
      .held('start')
    await plan.getByRole('button', { name: 'Approve and start' }).click()
    expect((await approved.request).told).toContain('Write Bonjour.')
    await expect(page.getByRole('status').filter({ hasText: 'Change the greeting…' })).toBeVisible()
    held.release()
    await expect(page.getByRole('group', { name: 'To-do list' })).toContainText('2 of 2 done')
    expect(stet.read('hello.txt')).toBe('Bonjour')
    await expect(page.getByRole('button', { name: /^Context/ })).toContainText(/\$0\.\d\d/)
  })

  await test.step('the arrows bring back what was sent', async () => {
    for (const [key, text] of [
      ['ArrowUp', 'Carry out the plan: Greet'],
      ['ArrowUp', 'Greet in French.'],
      ['ArrowDown', 'Carry out the plan: Greet'],
      ['ArrowDown', ''],
    ]) {
      await box.press(key)
      await expect(box).toHaveValue(text)
    }
  })
})

test('an unsent message is one in every window, and outlasts a refusal and a restart', async ({
  page,
  context,
  stet,
}) => {
  await stet.start()
  const attach = (buffer) =>
    page.locator('input[type=file]').setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer })
  await attach(Buffer.from('no image'))
  await stet.send('Look')
  await expect(page.getByText('Image 1 cannot be sent')).toBeVisible()
  await expect(page.getByText('No conversations yet')).toBeVisible()
  await page.getByRole('button', { name: 'Remove image 1' }).click()
  await attach(Buffer.from(PIXEL, 'base64'))

  const other = await context.newPage()
  await other.goto(stet.server().url)
  await expect(boxOf(other)).toHaveValue('Look')
  await boxOf(other).fill('Look at this')
  await expect(boxOf(page)).toHaveValue('Look at this')
  await other.close()

  await stet.restart()
  await expect(boxOf(page)).toHaveValue('Look at this')
  await expect(page.getByRole('img', { name: 'Attached image 1' })).toBeVisible()
})
