import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** The first key names the step, as in `scripted-guest.mjs`. */
export type Step = Record<string, unknown>

export interface Traits {
  capabilities?: object
  protocolVersion?: number
  hasOnlyModes?: boolean
  /** What it prints as it exits. */
  failsToStart?: string
}

const CHECKOUT = join(import.meta.dirname, '../..')

/** A guest that keeps its script, its log and its sessions in `folder`. */
export function scriptedGuest(folder: string, traits: Traits = {}) {
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text)
  const read = (name: string) => readFileSync(join(folder, name), 'utf8')
  mkdirSync(folder, { recursive: true })
  write('traits', JSON.stringify(traits))
  write('turns', '[]')
  write('log', '')
  const log = () =>
    read('log')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
  const got = (method: string) => log().flatMap((entry) => (entry.method === method ? [entry.params] : []))
  const program = join(import.meta.dirname, 'scripted-guest.mjs')
  const setting = { command: process.execPath, args: [program], env: { GUEST_FOLDER: folder }, writable: [folder] }

  return {
    folder,
    setting,
    settings: {
      agents: { scripted: setting },
      // The checkout may lie in /tmp, which a sandbox does not show.
      sandbox: { hosts: [], read: [CHECKOUT, realpathSync(join(CHECKOUT, 'node_modules'))], write: [] },
    },
    got,
    /** Adds what it does on its next prompt. */
    will: (...steps: Step[]) => write('turns', JSON.stringify([...JSON.parse(read('turns')), steps])),
    /** Ends a `waitFor` step. */
    signal: (name: string) => write(name, ''),
    has: (name: string) => existsSync(join(folder, name)),
    /** The text of its last prompt. */
    told: (): string =>
      got('session/prompt')
        .at(-1)
        .prompt.map((block: { text?: string }) => block.text ?? '')
        .join('\n'),
  }
}
