import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { startAgent } from '../../support/conversations'
import { call } from '../../support/scripted-api'

const fetching = (url: string) => call('WebFetch', { url })

async function servePages(pages: Record<string, [status: number, headers: object, body?: string | Buffer]>) {
  const asked: string[] = []
  const server = createServer(({ url }, response) => {
    asked.push(url)
    const [status, headers, body] = pages[url]
    response.writeHead(status, headers).end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { origin: `http://127.0.0.1:${server.address().port}`, asked }
}

async function resultsOf(urls: string[], permissions = { allow: ['WebFetch(domain:127.0.0.1)'], deny: [] }) {
  const s = await startAgent({}, { permissions })
  s.api.reply(...urls.map(fetching))
  await s.turn()
  return s.api.requests[1].results
}

test('a page comes as Markdown, in its own encoding, without what a reader would not see', async () => {
  const html = `<title>Unseen</title><script>unseen()</script><h1>Café</h1><p><a href="../b">On</a><img src="data:,unseen" alt="a logo">
    <pre>x  = 1</pre><table><tr><th>A<th>B<tr><td>1<td>2</table>`
  const type = { 'content-type': 'text/html; charset=iso-8859-1' }
  const { origin } = await servePages({ '/docs/a': [200, type, Buffer.from(html, 'latin1')] })
  const [{ text }] = await resultsOf([`${origin}/docs/a`])
  expect(text.split('\n\n').slice(1)).toEqual([
    '# Café',
    `[On](${origin}/b)a logo`,
    '````\nx  = 1\n````',
    '| A | B |\n| 1 | 2 |',
  ])
})

test('each new host asks before anything is sent to it, also after a redirect', async () => {
  const other = await servePages({ '/c': [200, {}, 'Arrived'] })
  const first = await servePages({ '/a': [302, { location: '/b' }], '/b': [307, { location: `${other.origin}/c` }] })
  const s = await startAgent()
  for (let round = 0; round < 2; round++) s.api.reply(fetching(`${first.origin}/a`))
  await s.send('Go')
  expect((await s.question()).subject).toMatchObject({ url: `${first.origin}/a` })
  expect(first.asked).toEqual([])
  await s.answer({ kind: 'allow', scope: 'conversation' })
  expect((await s.question()).subject).toMatchObject({ url: `${other.origin}/c` })
  await s.answer({ kind: 'decline' })
  await s.question()
  expect(other.asked).toEqual([])
  await s.answer({ kind: 'allow', scope: 'once' })
  await s.idle()
  expect(s.api.requests.slice(1).map(({ told }) => /declined|Arrived/.exec(told)?.[0])).toEqual(['declined', 'Arrived'])
})

test('what cannot be fetched or read is refused with its cause, and a long text is capped', async () => {
  const { origin } = await servePages({
    '/image': [200, { 'content-type': 'image/png' }, 'x'],
    '/circle': [302, { location: '/circle' }],
    '/local': [302, { location: 'file:///notes.txt' }],
    '/gone': [404, {}, 'No such page'],
    '/long': [200, {}, 'word '.repeat(500_000)],
  })
  const paths = ['/image', '/circle', '/local', '/gone', '/long'].map((path) => origin + path)
  const results = await resultsOf(['not an address', origin.replace('//', '//me:word@'), ...paths])
  const causes = [/https:/, /password/, /image\/png/, /more than 10/, /redirects to file:/, /404[^]*No such page/]
  expect(results.slice(0, -1)).toMatchObject(
    causes.map((cause) => ({ isError: true, text: expect.stringMatching(cause) })),
  )
  expect(results.at(-1)!.text).toMatch(/rest of the output is in[^]*end is missing/)
  expect(results.at(-1)!.text.length).toBeLessThan(41_000)
})

test('a denied host gets no request', async () => {
  const { origin, asked } = await servePages({ '/': [200, {}] })
  const [{ text }] = await resultsOf([origin], { allow: ['WebFetch'], deny: ['WebFetch(domain:127.0.0.1)'] })
  expect(text).toContain('denies')
  expect(asked).toEqual([])
})
