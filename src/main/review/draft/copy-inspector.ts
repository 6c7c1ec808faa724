import { readFile, stat } from 'node:fs/promises'
import type { Checked } from '../../diagnostics/compare'
import { serverFor, type ServerSpec } from '../../diagnostics/known-servers'
import { ServerPool, type ServerPoolOptions } from '../../diagnostics/server-pool'
import { MOST_CHECKED_BYTES, TOO_LARGE } from '../../diagnostics/types'
import type { DraftCopy } from '../../drafts/types'
import { signatureOf, type Change } from '../../history/file-state'
import { isMissing } from '../../support/errors'
import { textViewOf } from '../../text/encoding'

/** Servers that only push take a moment over each answer, so several are waited for together. */
const FILES_AT_ONCE = 10

/** What a server says of one file, or why that is not known. */
export type Finding = Checked | { reason: string }

export interface Inspection {
  /** Files that may have changed since the server read them. */
  edited?: string[]
  /** The encodings that files were read in, by path. */
  encodings: ReadonlyMap<string, string | undefined>
  signal: AbortSignal
  /** No further file is begun after this time. */
  until?: number
}

/** Asks language servers about the files of one copy of the project. They run in its sandbox, and cannot write there. */
export class CopyInspector {
  readonly #pool: ServerPool
  #shape?: string

  constructor(
    readonly copy: DraftCopy,
    private readonly options: ServerPoolOptions,
  ) {
    const { root, launchReadOnly: launch } = copy.sandbox
    this.#pool = new ServerPool(options, { root, launch, isContained: copy.isContained })
  }

  /**
   * The copy now holds `changes`, among `surroundings`. Nothing tells when a server has noticed a change on disk, so
   * it goes on only if it can be handed all that is new as texts, and answers when it is asked.
   */
  follow(changes: Change[], surroundings: string): void {
    const settings = this.options.settings.current()
    const unshown = changes.flatMap(({ path, before, after }) => {
      if (after?.kind !== 'file' || !serverFor(settings, path)) return [`${path} ${signatureOf(after)}`]
      return before?.kind === 'file' ? [] : [path]
    })
    const shape = JSON.stringify([surroundings, unshown])
    for (const [name, server] of this.#pool.running())
      if (shape !== this.#shape || !server.isAsked()) this.#pool.stop(name)
    this.#shape = shape
  }

  /** A path at which there is no plain file gets no finding. */
  async inspect(spec: ServerSpec, paths: string[], inspection: Inspection): Promise<Map<string, Finding>> {
    const { edited = [], encodings, signal, until = Infinity } = inspection
    const findings = new Map<string, Finding>()
    const textsOf = async (some: string[]): Promise<[string, string][]> => {
      const texts: [string, string][] = []
      for (const path of some) {
        const bytes = await this.#read(path)
        if (bytes === 'large') findings.set(path, { reason: TOO_LARGE })
        else if (bytes) texts.push([path, textViewOf(bytes, encodings.get(path))])
      }
      return texts
    }

    const shown = await textsOf(edited)
    for (let done = 0; done < paths.length && Date.now() < until; done += FILES_AT_ONCE) {
      const asked = new Map(await textsOf(paths.slice(done, done + FILES_AT_ONCE)))
      signal.throwIfAborted()
      if (asked.size === 0) continue
      const answer = await this.#pool.ask(spec, (server) => server.inspect(asked, new Map(shown)))
      signal.throwIfAborted()
      if ('reason' in answer) return new Map([...findings, ...paths.slice(done).map((path) => [path, answer] as const)])
      for (const [path, checked] of answer) findings.set(path, this.#inProjectTerms(checked))
    }
    return findings
  }

  isRunning({ name }: ServerSpec): boolean {
    return this.#pool.running().has(name)
  }

  close(): Promise<void> {
    return this.#pool.close()
  }

  #inProjectTerms({ text, problems }: Checked): Checked {
    const reworded = (message: string): string => message.replaceAll(this.copy.sandbox.root, () => this.options.root)
    return { text, problems: problems.map((problem) => ({ ...problem, message: reworded(problem.message) })) }
  }

  async #read(path: string): Promise<Buffer | 'large' | undefined> {
    try {
      // A link could lead to what the sandbox hides.
      if (this.copy.resolve(path).path !== path) return undefined
      const file = this.copy.locate(path)
      const stats = await stat(file)
      return !stats.isFile() ? undefined : stats.size > MOST_CHECKED_BYTES ? 'large' : await readFile(file)
    } catch (error) {
      if (isMissing(error)) return undefined
      throw error
    }
  }
}
