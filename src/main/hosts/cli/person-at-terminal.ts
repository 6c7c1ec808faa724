import { createInterface } from 'node:readline/promises'
import pLimit from 'p-limit'
import type { FileDiff, TextDiff } from '../../../shared/diff'
import { isPermission, type Answer, type PermissionSubject } from '../../../shared/question'
import { answerAgent } from './agent-questions'
import type { Choice, DecisionMaker } from './decision-maker'
import { exact, printable } from './printable'

const COLOURS: Record<string, number> = { '+': 32, '-': 31, '@': 36 }

function linesOf({ hunks }: TextDiff): string[] {
  return hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ])
}

function bodyLines({ body }: FileDiff): string[] {
  switch (body.kind) {
    case 'text':
      return linesOf(body)
    case 'notebook':
      return body.cells.flatMap((cell) => [`Cell ${cell.cellId} (${cell.change})`, ...linesOf(cell.source)])
    case 'binary':
      return ['A binary file.']
    case 'described':
      return [body.description]
  }
}

function drawFile(file: FileDiff): string {
  const hasColours = process.stderr.isTTY && process.stderr.hasColors()
  const paint = (line: string): string => {
    const colour = hasColours && COLOURS[line.charAt(0)]
    return colour ? `\x1b[${colour}m${line}\x1b[0m` : line
  }
  const title = file.movedFrom ? `${file.movedFrom} → ${file.path}` : `${file.path} (${file.change})`
  const notes = file.notes.map(({ message }) => `Note: ${message}`)
  return [printable(title), ...bodyLines(file).map(printable).map(paint), ...notes.map(printable)].join('\n')
}

/** One line for each, so that none can pass for several. */
export const describeAsks = (asks: string[]): string =>
  ['This project asks to:', ...asks.map((ask) => `  ${exact(ask).replaceAll('\n', '\\n')}`)].join('\n')

function describeQuestion(subject: PermissionSubject): string {
  if (subject.kind === 'mcp') {
    const reach = subject.isInDraft
      ? 'is not contained: what it writes goes to the project, not the draft'
      : 'can write to the project unreviewed'
    return `The MCP server ${subject.server} ${reach}.\n${subject.tool} ${subject.input}`
  }
  if (subject.kind === 'host') return `Fetch from ${subject.host}: ${subject.url}`
  if (subject.kind === 'outside-read') return `Read outside the project: ${subject.path}`
  const because = subject.part === undefined ? '' : `\nIt asks because of: ${subject.part}`
  if (subject.place === 'guest') return `In the draft, with the network open:\n$ ${subject.command}${because}`
  return `${subject.place === 'draft' ? 'In the draft' : 'On the project'}, with no sandbox:\n$ ${subject.command}${because}`
}

/** Asks one thing at a time. Ctrl-C or the end of input calls `interrupt`, and `signal` withdraws the question. */
export function personAtTerminal(signal: AbortSignal, interrupt: () => void): DecisionMaker {
  const oneAtATime = pLimit(1)
  const show = (text: string): void => void process.stderr.write(`\n${text}\n`)

  async function ask(prompt: string): Promise<string> {
    const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false })
    lines.on('close', interrupt)
    try {
      return (await lines.question(prompt, { signal })).trim()
    } finally {
      lines.off('close', interrupt).close()
    }
  }

  async function choose(prompt: string, letters: string): Promise<string> {
    for (;;) {
      const letter = (await ask(prompt)).toLowerCase().charAt(0)
      if (letter && letters.includes(letter)) return letter
    }
  }

  const askReason = async (): Promise<string | undefined> => (await ask('Tell the agent why (optional): ')) || undefined

  return {
    async trust(asks) {
      show(describeAsks(asks))
      return (await choose('Trust it? [y]es, [n]o: ', 'yn')) === 'y'
    },
    edit: (loadFiles) =>
      oneAtATime(async (): Promise<Choice> => {
        show((await loadFiles()).map(drawFile).join('\n\n'))
        if ((await choose('Accept this edit? [y]es, [n]o: ', 'yn')) === 'y') return { accepted: true }
        return { accepted: false, reason: await askReason() }
      }),
    answer: (subject) =>
      oneAtATime(async (): Promise<Answer> => {
        if (!isPermission(subject)) return answerAgent(subject, { show, ask })
        show(exact(describeQuestion(subject)))
        const letter = await choose('Allow it? [y]es once, for this [c]onversation, [n]o: ', 'ycn')
        if (letter === 'n') return { kind: 'decline', reason: await askReason() }
        return { kind: 'allow', scope: letter === 'y' ? 'once' : 'conversation' }
      }),
  }
}
