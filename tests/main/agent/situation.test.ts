import { expect, test } from 'vitest'
import { bash, read, startAgent } from '../../support/conversations'
import { commitAll, git } from '../../support/git'

test("the model is told its branch, git's status and the allowed commands, and again only when they change", async () => {
  const s = await startAgent({ 'a.txt': 'a' }, { permissions: { allow: ['Bash(npm test *)'], deny: [] } })
  commitAll(s.root)
  git(s.root, 'switch', '--create', 'first')
  s.put({ 'a.txt': 'b', '.env': '' })
  await s.turn()
  expect(JSON.stringify(s.api.requests[0].body.system)).toContain('npm test *')
  expect(s.told()).toMatch(/branch: first[^]*M a\.txt/)
  expect(s.told()).not.toContain('.env')

  await s.turn('Again')
  expect(s.told()).toBe('Again')
  git(s.root, 'switch', '--create', 'second')
  s.settings.values.permissions.allow.push('Bash(make)')
  await s.turn()
  expect(s.told()).toMatch(/- make[^]*branch: second/)
})

test.skipIf(process.platform === 'win32')('output that was cut can be read in full, with no question', async () => {
  const s = await startAgent()
  s.api.reply(bash('seq -f "row %g" 20000'))
  await s.turn()
  const [{ text }] = s.api.requests.at(-1)!.results
  expect(text).not.toContain('row 10000\n')
  const { input, ...reading } = read(/is in (.*?)\. Use Read/.exec(text)![1])
  s.api.reply({ ...reading, input: { ...input, offset: 10_000, limit: 1 } })
  await s.turn()
  expect(s.api.requests.at(-1)!.results[0].text).toContain('row 10000')
})
