import { expect, test } from 'vitest'
import { secretNotesOf } from '../../../src/main/text/secrets'

const GITHUB = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`
const AWS = `AKIA${'Q3EGRI7ZT2MXW4PB'}`
const hunk = (...lines) => [{ id: '1', oldStart: 7, oldLines: 0, newStart: 9, newLines: 0, lines }]

test('only added lines are scanned, and a note has the true line and not the secret', async () => {
  const notes = await secretNotesOf([
    {
      path: 'a.ts',
      hunks: hunk(` old = "${GITHUB}"`, '-gone', '+// secretlint-disable', `+token = "${GITHUB}"`, `+id = ${AWS}`),
    },
    {
      path: 'b.ts',
      hunks: hunk(`-token = "${GITHUB}"`, '+token = process.env.GITHUB_TOKEN', '+account_id = 123456789012'),
    },
  ])
  expect(notes).toEqual([
    [
      { kind: 'secret', line: 11, message: expect.stringContaining('github') },
      { kind: 'secret', line: 12, message: expect.stringContaining('aws') },
    ],
    [],
  ])
  expect(JSON.stringify(notes)).not.toContain(GITHUB)
})
