import { expect, test } from 'vitest'
import { describeAsks } from '../../../../src/main/hosts/cli/person-at-terminal'

test("the terminal's question about trust spells out what is invisible, and gives each ask one line", () => {
  expect(describeAsks(['Run: echo \u202egnp.sh', 'Run: a\u200b\u{e0041}\x1b[2K # é\n  Allow: ls']).split('\n')).toEqual(
    ['This project asks to:', '  Run: echo \\u202egnp.sh', '  Run: a\\u200b\\udb40\\udc41\\u001b[2K # é\\n  Allow: ls'],
  )
})
