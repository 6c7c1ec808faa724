import { statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isWindows, shell, survey } from './helpers'
import { inChild, unprivileged, user } from './in-child'

const FILES = { a: 'a', 'd/b': 'b', 'd/e/c': 'c', linked: 'linked' }
const LINKS = 'ln linked d/twin; ln -s b d/link'

describe.skipIf(isWindows)('for a user whom modes bind', () => {
  test.each([
    ['rewind', 'echo > a; chmod 000 a d/b'],
    ['undo', 'echo > d/e/c; rm d/b; ln -sf e d/link; echo > d/new; chmod 000 d/e/c d/new d/e d'],
    ['rewind', 'echo > linked; echo > d/e/c; chmod -R a-w *'],
    ['undo', 'echo > linked; chmod 000 linked; chmod 644 d'],
    ['rewind', 'mkdir -p x/y; echo > x/y/z; chmod 000 x/y/z x/y; chmod 111 x'],
    ['undo', 'mv d moved; chmod 000 moved'],
    ['rewind', 'chmod u+w d/e; rm d/e/c; echo > d/e/new; chmod u-w d/e', 'chmod a-w d/e'],
  ])('%s takes back: %s', async (kind, script, setup = ':') => {
    const opened = await unprivileged(FILES, `${LINKS}; ${setup}`)
    const before = survey(opened)
    const { error, story } = await inChild(opened, { user, shell: script, [kind]: 1 })
    expect([error, survey(opened)]).toEqual([undefined, before])
    expect(story).toEqual([expect.stringMatching(/^outside/), expect.stringMatching(/^rewind/)])
    shell(opened, 'test linked -ef d/twin; chmod -R u+w .')
  })

  test.each(['chmod -R a-w .', 'chmod 000 .'])(
    "a rewind gives the project's own folder its mode back: %s",
    async (script) => {
      const opened = await unprivileged(FILES)
      const found = () => [statSync(opened.root).mode, survey(opened)]
      const before = found()
      const { error } = await inChild(opened, { user, shell: `echo > a; echo > new; ${script}`, rewind: 1 })
      expect([error, found()]).toEqual([undefined, before])
    },
  )

  test('what became unreadable is recorded as a change of mode, and keeps that mode', async () => {
    const opened = await unprivileged({ 'shut/a': 'a', 'blind/a': 'a', secret: 's' })
    const outcome = await inChild(opened, { user, shell: 'chmod 000 shut secret; chmod 400 blind' })
    const modes = ['shut', 'secret', 'blind'].map((name) => statSync(join(opened.root, name)).mode & 0o777)
    shell(opened, 'chmod 755 shut blind')
    expect([outcome.story, modes]).toEqual([['outside: modified blind, modified secret, modified shut'], [0, 0, 0o400]])
  })
})
