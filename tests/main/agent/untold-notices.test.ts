import { expect, test, vi } from 'vitest'
import { UserError } from '../../../src/main/support/errors'
import { startAgent, write } from '../../support/conversations'

test('notices outlast a message that could not be logged, and are told once', async () => {
  const s = await startAgent({ 'a.txt': 'one' }, { mode: 'review' })
  s.api.reply(write('b.txt', 'b'))
  await s.send('Write')
  await s.card()
  await s.conversations.stop(s.id)
  await s.decide('reject', 'Not this file')
  s.put({ 'a.txt': 'changed outside' })

  const { run } = s.store.db
  const fullDisk = vi.spyOn(s.store.db, 'run').mockImplementation((sql, parameters) => {
    if (sql.startsWith('INSERT INTO conversation_log')) throw new UserError('The disk is full.')
    return run(sql, parameters)
  })
  expect(await s.turn()).toEqual({ outcome: 'failed', error: 'The disk is full.' })
  fullDisk.mockRestore()

  await s.conversations.retry(s.id)
  await s.idle()
  expect(s.told()).toMatch(/Not this file[^]*a\.txt: modified/)
  await s.turn()
  expect(s.told()).not.toMatch(/Not this file|a\.txt/)
})
