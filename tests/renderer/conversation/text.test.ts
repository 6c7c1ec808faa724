import fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, test } from 'vitest'
import { sectionsOf } from '../../../src/renderer/conversation/markdown/sections'
import { shellCommandOf } from '../../../src/renderer/conversation/markdown/shell-command'
import { mentionAt, mentionOf } from '../../../src/renderer/conversation/prompt/mentions'

const FILLER = 'word '.repeat(320)
const BLOCKS = [
  FILLER,
  '# Title',
  `- ${FILLER}\n\n- loose`,
  `1. ${FILLER}\n\n   more\n\n2. next`,
  `\`\`\`js\n${FILLER}\n\nstill code\n\`\`\``,
  `\`\`\`\`md\n\`\`\`\n${FILLER}\n\nstill code\n\`\`\`\n\`\`\`\``,
  `~~~\n${FILLER}\n\n\`\`\`\n\nstill code\n~~~`,
  '```inline``` code',
  '| a | b |\n|---|---|\n| 1 | 2 |',
  '> quoted',
  '    indented code',
  '[a link][far]',
]

const render = (markdown: string) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, markdown))

test('Markdown renders the same in sections as whole', () => {
  const ending = fc.constantFrom('', '\n\n[far]: https://example.com')
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...BLOCKS), { minLength: 2, maxLength: 6 }), ending, (blocks, end) => {
      const markdown = blocks.join('\n\n') + end
      expect(sectionsOf(markdown).map(render).join('\n')).toBe(render(markdown))
    }),
    { numRuns: 40 },
  )
})

test('text that is appended changes only the last section', () => {
  const sections = sectionsOf(`${FILLER}\n\n${FILLER}\n\nThe e`)
  expect(sections).toHaveLength(3)
  expect(sectionsOf(`${sections.join('')}nd.`)).toEqual([...sections.slice(0, 2), 'The end.'])
})

test.each([
  ['npm test', 'sh', 'npm test'],
  ['$ ls\na.txt\n$ cat \\\n  a.txt\nhello', 'console', 'ls\ncat \\\n  a.txt'],
  ['echo $HOME', 'Bash', 'echo $HOME'],
  ['print(1)', 'python', undefined],
  [' ', 'sh', undefined],
])('the block %j in %s is the command %j', (code, language, command) => {
  expect(shellCommandOf(code, language)).toBe(command)
})

test.each([
  ['@', { start: 0, query: '' }],
  ['one\nsee @src/a', { start: 8, query: 'src/a' }],
  ['see @"my no', { start: 4, query: 'my no' }],
  ['me@example.com', undefined],
  ['@a.ts and', undefined],
  ['@"a b.ts"', undefined],
])('after %j the mention is %j', (text, mention) => {
  expect(mentionAt(`${text} rest`, text.length)).toEqual(mention)
})

test('a mention is quoted unless its path is plain', () => {
  expect(['src/a-b.ts', 'my notes.md', 'a(1)'].map(mentionOf)).toEqual(['@src/a-b.ts ', '@"my notes.md" ', '@"a(1)" '])
})
