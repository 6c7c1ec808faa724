import { expect, test } from 'vitest'
import { command, rewind, shell, story, survey } from './helpers'
import { project } from './in-child'

test.each([
  'echo 2 > p; ln -f p r',
  'echo 2 > p; ln -f p a; ln p new',
  'echo other > p; ln -f p r',
  'echo 2 > p; mv q s',
  'echo 2 > p; ln -f r q',
  'echo 2 > p; echo 3 > r; mv q t; mv r q; mv t r',
  'chmod 600 p; ln -f p r',
])('a rewind takes back: %s', async (script) => {
  const opened = await project({ a: 'a\n', p: '1\n', r: 'other\n' }, 'ln p q')
  const before = survey(opened)
  const entry = await command(opened.workspace, script)
  const after = survey(opened)
  const rewound = await rewind(opened.workspace, entry)
  expect(survey(opened)).toEqual(before)
  await rewind(opened.workspace, rewound!)
  await opened.workspace.sweep()
  expect([survey(opened), story(opened.workspace).length]).toEqual([after, 3])
})

test('a rewind of one name leaves the others as the preview showed them', async () => {
  const opened = await project({ p: '1' }, 'ln p q')
  await rewind(opened.workspace, await command(opened.workspace, 'printf 2 > p'), ['p'])
  expect(shell(opened, 'cat p q')).toBe('12')
})

test('a name that was moved comes back as a link', async () => {
  const opened = await project({ p: '1' }, 'mkdir d; ln p d/q')
  await rewind(opened.workspace, await command(opened.workspace, 'mv d e'))
  expect(shell(opened, 'test p -ef d/q; ls -A; ls -A d')).toBe('d\np\nq\n')
})
