import { expect, test } from 'vitest'
import { exportMarkdown } from '../../../src/main/conversation/export'
import type { Item } from '../../../src/shared/conversation'

test.each([
  ['Here:\n```ts\nconst a', '\n```'],
  ['````md\n```\ninner\n```\n', '````'],
  [' ~~~\n```', '\n~~~'],
  ['<!-- a note', '\n-->'],
  ['<pre>\ntext', '\n</pre>'],
  ['```\nwhole\n```', ''],
  ['- ```js\n  whole\n  ```', ''],
  ['1. The list ends it:\n   ```\n   code', ''],
])('a message that was cut short does not take in the rest of an export: %j', (text, end) => {
  const items = [
    { kind: 'user', text, images: [] },
    { kind: 'reply', text },
    { kind: 'user', text: 'Next', images: [] },
  ] as Item[]
  expect(exportMarkdown('Title', items).markdown).toBe(
    `# Title\n\n## You\n\n${text}${end}\n\n## Stet\n\n${text}${end}\n\n## You\n\nNext\n`,
  )
})
