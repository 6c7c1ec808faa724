import { expect, test } from './fixtures'
import { button, cardOf, edit, goToCard, numbered, press, queueRewrite, read, row } from './support/cards'
import { lastNotice } from './support/steps'

test('a file that changes under a card gives a new revision, and nothing typed is lost', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({ files: { 'a.txt': numbered(40) } })
  const last = queueRewrite(api, 'a.txt', numbered(40, { 10: 'ten', 30: 'thirty' }))
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')
  await expect(row(card, 'thirty')).toBeVisible()
  await goToCard(page, card)
  await press(page, 'j', 'j', 'x', 'k', 'ArrowDown', 'c')
  await card.getByRole('textbox', { name: 'Comment on line 10' }).fill('About ')

  await test.step('a comment and a rejected hunk follow their lines', async () => {
    stet.write({ 'a.txt': `header\n${numbered(40)}` })
    await expect(card).toContainText('A new revision')
    await page.keyboard.type('ten')
    await press(page, 'Enter')
    await expect(card).toContainText('merged onto the new text')
    await expect(row(card, 'thirty')).toHaveAttribute('data-line', '31')
    await expect(row(card, 'thirty')).toHaveAttribute('data-struck')
    await expect(button(card, 'Delete the comment on line 11')).toBeVisible()
  })

  await test.step('a conflict cannot be accepted, until it goes away', async () => {
    stet.write({ 'a.txt': `header\n${numbered(40, { 10: 'mine' })}` })
    await expect(card).toContainText('Conflict')
    await expect(button(card, 'Accept')).toBeDisabled()
    stet.write({ 'a.txt': `header\n${numbered(40)}` })
    await expect(button(card, 'Accept')).toBeEnabled()
  })

  await test.step('edited text is merged with a revision that came meanwhile', async () => {
    await press(page, 'k', 'e')
    await expect(card.getByRole('textbox', { name: 'a.txt' })).toBeFocused()
    await press(page, 'End')
    await page.keyboard.type('th')
    stet.write({ 'a.txt': `header\n${numbered(40)}footer\n` })
    await expect(card).toContainText('The proposal changed while you were editing.')
    await button(card, 'Save').click()
  })

  await button(card, 'Accept').click()
  expect((await last.request).told).toContain('About ten')
  expect(stet.read('a.txt')).toBe(`header\n${numbered(40, { 10: 'tenth' })}footer\n`)
})

test('notices do not push a waiting card out of view', async ({ page, api, stet }) => {
  const others = Array.from({ length: 4 }, (_, index) => `other${index}.txt`)
  await stet.start({ files: { 'a.txt': 'one\n', ...Object.fromEntries(others.map((path) => [path, 'old\n'])) } })
  api.reply(...read(...others))
  queueRewrite(api, 'a.txt', 'two\n')
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')
  await expect(row(card, 'two')).toBeVisible()

  for (const [index, path] of others.entries()) {
    if (index === 2) await button(page, 'Stop').click()
    stet.write({ [path]: numbered(30) })
    await expect(lastNotice(page)).toContainText(path)
    for (const part of [row(card, 'two'), button(card, 'Accept')]) await expect(part).toBeInViewport({ ratio: 1 })
  }
})

test('a decision on an old revision is refused', async ({ page, api, stet }) => {
  let sendHeldDecision: (() => void) | undefined
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer()
    socket.onMessage((message) => {
      if (String(message).includes('review.decide') && !sendHeldDecision) sendHeldDecision = () => server.send(message)
      else server.send(message)
    })
  })
  await stet.start({ files: { 'a.txt': numbered(20) } })
  const last = queueRewrite(api, 'a.txt', numbered(20, { 15: 'fifteen' }))
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')

  await button(card, 'Accept').click()
  stet.write({ 'a.txt': numbered(20, { 1: 'mine' }) })
  await expect(card).toContainText('merged onto the new text')
  sendHeldDecision!()
  await expect(card.getByRole('alert')).toContainText(/changed|revision/)
  expect(stet.read('a.txt')).toBe(numbered(20, { 1: 'mine' }))

  await button(card, 'Accept').click()
  await last.request
  expect(stet.read('a.txt')).toBe(numbered(20, { 1: 'mine', 15: 'fifteen' }))
})

test('a waiting card survives Stop and a restart, and the agent hears of the decision', async ({ page, api, stet }) => {
  await stet.start({ files: { 'a.txt': 'one\n' } })
  api.reply(...read('a.txt'))
  api.reply(edit('a.txt', 'one', 'two'))
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')
  await card.getByRole('textbox', { name: 'Reason' }).fill('Typed before the restart')

  await button(page, 'Stop').click()
  await expect(button(page, 'Stop')).toBeHidden()
  await page.reload()
  await expect(button(card, 'Accept')).toBeEnabled()
  await stet.restart('SIGKILL')
  await expect(card.getByRole('textbox', { name: 'Reason' })).toHaveValue('Typed before the restart')
  expect(stet.read('a.txt')).toBe('one\n')

  await button(card, 'Accept').click()
  await expect(card).toContainText('Applied')
  expect(stet.read('a.txt')).toBe('two\n')
  const next = api.reply('Good.')
  await stet.send('And now?')
  expect((await next.request).told).toContain('Typed before the restart')
})
