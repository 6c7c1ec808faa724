import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { codeOf, UserError } from '../support/errors'
import { endProcessTree } from '../support/process-tree'
import type { Program } from '../support/program'
import { nativeOf, textOf } from '../workspace/disk'

export interface GitOptions {
  input?: Buffer | string
  /** Another index file than the repository's. */
  index?: string
  /** Exit statuses beside 0 that are an answer and no failure. */
  answers?: number[]
  signal?: AbortSignal
  /** Told of all that is printed, as it comes. */
  onOutput?: (text: string) => void
}

/** Runs git at the top of the work tree, and gives its standard output. Throws UserError with what git said. */
export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>

export async function runGit({ file, args, cwd, env }: Program, options: GitOptions = {}): Promise<Buffer> {
  const { input, index, answers = [], signal, onOutput } = options
  signal?.throwIfAborted()
  // In a session of its own, a hook cannot wait on Stet's terminal, and can be ended with all that it started.
  const detached = process.platform !== 'win32'
  const child = spawn(file, args, { cwd, env: { ...env, GIT_INDEX_FILE: index }, detached, windowsHide: true })
  const [output, errors]: [Buffer[], string[]] = [[], []]
  child.stdout.on('data', (chunk: Buffer) => (onOutput ? onOutput(chunk.toString()) : output.push(chunk)))
  child.stderr.setEncoding('utf8').on('data', onOutput ?? ((text: string) => errors.push(text)))
  // Git's own status says why it stopped reading.
  child.stdin.on('error', (error) => ['EPIPE', 'EOF'].includes(codeOf(error) ?? '') || errors.push(error.message))
  child.stdin.end(input)

  let stopping: Promise<void> | undefined
  const stop = (): void => void (stopping = child.pid ? endProcessTree(child.pid, 'SIGTERM') : undefined)
  signal?.addEventListener('abort', stop)
  // A hook may leave a program behind that holds the pipes open.
  if (onOutput) child.once('exit', () => setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), 500).unref())
  const [status] = (await once(child, 'close').finally(() => signal?.removeEventListener('abort', stop))) as [number]
  await stopping
  if (status === 0 || answers.includes(status)) return Buffer.concat(output)
  throw new UserError(errors.join('').trim() || `git ${args[0]} did not succeed.`)
}

/** The fields of output that was asked for with `-z`. A name that is not UTF-8 is spelled as history spells it. */
export function fieldsOf(output: Buffer): string[] {
  const fields: string[] = []
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start)) {
    const field = output.subarray(start, end)
    fields.push(field.toString('latin1').split('/').map(spelled).join('/'))
  }
  return fields
}

const spelled = (name: string): string => (/[\x80-\xff]/.test(name) ? textOf(Buffer.from(name, 'latin1')) : name)

/** Input for `-z`. */
export const asFields = (fields: string[]): Buffer =>
  Buffer.concat(fields.map((field) => Buffer.from(nativeOf(`${field}\0`))))

export const lineOf = (output: Buffer): string => output.toString().replace(/\r?\n$/, '')
