import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fileCommands } from '../../../src/main/conversation/file-commands'
import { createSlashCommands } from '../../../src/main/conversation/slash-commands'
import { fixedSettings, scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'

function slashIn(files, own = {}) {
  const { root, home } = scratch(files)
  writeFiles(home, own)
  const settings = fixedSettings({ permissions: { allow: [], deny: ['Read(denied.md)'] } })
  return createSlashCommands([fileCommands(root, home, settings)])
}

test("commands and skills are listed, and a project's wins over one's own", async () => {
  const slash = slashIn(
    {
      '.claude/commands/fix.md': '---\r\nargument-hint: [issue] [priority]\r\ndescription: Fix it\r\n---\r\nFix.',
      '.claude/commands/web/lint.md': '---\nargument-hint: [file]\n---\nLint the site.',
      '.claude/commands/denied.md': 'Secret.',
      '.claude/skills/ship/SKILL.md': '---\ndisable-model-invocation: true\n---\nShip it.',
      '.claude/skills/inner/SKILL.md': '---\nuser-invocable: false\n---\nFor the model.',
    },
    { 'commands/fix.md': 'My own.' },
  )
  expect(await slash.list()).toEqual([
    { name: 'fix', usage: '[issue] [priority]', description: 'Fix it' },
    { name: 'web:lint', usage: '[file]', description: 'Lint the site.' },
    { name: 'ship', usage: '', description: 'Ship it.' },
  ])
  expect((await slash.expand('/ship now'))?.text).toMatch(/relative to \.claude\/skills\/ship\.\n\nShip it\.\n\nnow$/)
  expect(await slash.expand('/usr/bin/env is missing')).toBeNull()
})

test.each([
  ['Fix $ARGUMENTS.', '$& "a b"', 'Fix $& "a b".'],
  ['From $1 to $2.', '"a b" $1', 'From a b to $1.'],
  ['From $0 to $1.', 'a b', 'From a to b.'],
  ['Take $ARGUMENTS[1].', 'a b', 'Take b.\n\na b'],
  ['It costs $1.50, see $1.', '', 'It costs $1.50, see $1.'],
])('%j with %j is %j', async (body, typed, text) => {
  expect(await slashIn({ '.claude/commands/a.md': body }).expand(`/a ${typed}`)).toEqual({ text, images: [] })
})

test('a command whose front matter is broken says so', async () => {
  const slash = slashIn({ '.claude/commands/a.md': '---\nname: [a,\n  b\n---\nText' })
  await expect(slash.expand('/a')).rejects.toThrow(/a\.md cannot be used.*YAML/)
})

test('a folder of commands that cannot be listed says so, and hides no other', async () => {
  const { root, home } = scratch({ '.claude/skills/ship/SKILL.md': 'Ship it.' })
  symlinkSync('commands', join(root, '.claude/commands'))
  const slash = createSlashCommands([fileCommands(root, home, fixedSettings({}))])
  expect(await slash.list()).toMatchObject([
    { name: '.claude/commands', description: expect.stringMatching(/cannot be used.*ELOOP/) },
    { name: 'ship' },
  ])
  expect((await slash.expand('/ship'))?.text).toContain('Ship it.')
})
