import { expect, onTestFinished, test } from 'vitest'
import { openProjectSettings } from '../../../src/main/permissions/project-settings'
import { parseSettings } from '../../../src/main/settings/parse'
import { openUserSettings } from '../../../src/main/settings/user-settings'
import { hashSync } from '../../../src/main/support/hash'
import { failOnReport } from '../../support/fixtures'
import { makeScratch, writeFiles } from '../../support/scratch'

function openWith(project: object) {
  const { root, home, remove } = makeScratch({ '.stet/settings.json': JSON.stringify(project) })
  onTestFinished(remove)
  writeFiles(home, { 'settings.json': '{ "checks": ["mine"] }' })
  return openProjectSettings({ home, root, user: openUserSettings(home), programs: () => [], report: failOnReport })
}

test.each([{ sandbox: { hosts: ['example.com'] } }, { commands: 'contained' }])('a project cannot set %j', (values) => {
  expect(parseSettings(JSON.stringify(values), 'user')).toEqual({ values })
  expect(parseSettings(JSON.stringify(values), 'project').problem).toContain('only in your own settings')
})

test.each([{ hosts: ['*'] }, { hosts: ['*.com'] }, { hosts: ['https://example.com'] }, { write: ['out'] }])(
  '%j is refused',
  (sandbox) => {
    expect(parseSettings(JSON.stringify({ sandbox }), 'user').problem).toMatch(/^"sandbox\..*expected/)
  },
)

test("a project's checks wait for trust", () => {
  const settings = openWith({ checks: ['npm test'] })
  expect(settings.current().checks).toEqual(['mine'])
  settings.answerTrust(settings.view().trust.fingerprint, true)
  expect(settings.current().checks).toEqual(['mine', 'npm test'])
})

test('an answer that was given before there were checks still holds', () => {
  const { fingerprint } = openWith({ permissions: { allow: ['Bash'] } }).view().trust
  expect(fingerprint).toBe(hashSync('[["Allow without asking: Bash"],null,null]'))
})
