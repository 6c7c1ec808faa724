import { fstatSync } from 'node:fs'
import { MOST_PROMPT_CHARACTERS } from '../../../shared/text-limits'
import { codeOf, UserError } from '../../support/errors'
import { warn } from './lines'

/** A program that starts Stet may leave the input open and never write to it. Node gives its children a socket. */
const PATIENCE_MS = { pipe: 3000, socket: 100 }

async function readAll(patience: number): Promise<string | undefined> {
  const { stdin } = process
  const timer = setTimeout(() => stdin.destroy(), patience)
  let text = ''
  try {
    for await (const piece of stdin.setEncoding('utf8') as AsyncIterable<string>) {
      clearTimeout(timer)
      text += piece
      if (text.includes('\0', text.length - piece.length)) throw new UserError('What was piped in is not text.')
      if (text.length > MOST_PROMPT_CHARACTERS)
        throw new UserError('What was piped in is over a million characters. Save it to a file, and name that.')
    }
    return text
  } catch (error) {
    if (codeOf(error) === 'ERR_STREAM_PREMATURE_CLOSE') return undefined
    throw error
  } finally {
    clearTimeout(timer)
  }
}

/** The text of a pipe or a redirected file, marked as such for the model. */
export async function readPipedInput(): Promise<string | undefined> {
  const input = fstatSync(0)
  if (input.isCharacterDevice()) return undefined
  const text = await readAll(PATIENCE_MS[input.isSocket() ? 'socket' : 'pipe'])
  if (text === undefined && !input.isSocket())
    warn([`Nothing came on standard input within ${PATIENCE_MS.pipe / 1000} s, so the prompt goes without it.`])
  return text?.trim() ? `<stdin>\n${text.trimEnd()}\n</stdin>` : undefined
}
