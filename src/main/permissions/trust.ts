import { join } from 'node:path'
import { z } from 'zod'
import { describeServer } from '../../shared/mcp-words'
import type { TrustView } from '../../shared/settings'
import type { Hook, SettingsFile } from '../../shared/settings-schema'
import { UserError, type Report } from '../support/errors'
import { hashSync } from '../support/hash'
import { openStateFile, type StateFile } from '../settings/state-file'

const answersSchema = z.record(z.string(), z.object({ fingerprint: z.string(), trusted: z.boolean() }))

export interface Trust {
  view(project: SettingsFile): TrustView
  answer(project: SettingsFile, fingerprint: string, trusted: boolean): void
  /** Gives the function that moves the answer on to `edited`, if it was given for `project`. */
  carry(project: SettingsFile, edited: SettingsFile): () => void
}

/** What counts of a project's settings before the person trusts it. */
export function withoutPowers(project: SettingsFile): SettingsFile {
  return {
    ...project,
    hooks: {},
    languageServers: [],
    checks: [],
    mcpServers: {},
    permissions: { deny: project.permissions?.deny },
  }
}

function asksOf(project: SettingsFile, programs: string[]): string[] {
  const { hooks, permissions, languageServers = [], checks = [], mcpServers = {} } = project
  const describeHook = (when: string) => (hook: Hook) =>
    `Run ${when} a write${hook.files ? ` of ${hook.files}` : ''}: ${hook.command}`
  return [
    ...(hooks?.beforeWrite ?? []).map(describeHook('before')),
    ...(hooks?.afterWrite ?? []).map(describeHook('after')),
    ...(permissions?.allow ?? []).map((rule) => `Allow without asking: ${rule}`),
    ...languageServers.map(({ command }) => `Run a language server: ${command.join(' ')}`),
    ...checks.map((command) => `Check a draft when a turn ends: ${command}`),
    ...Object.entries(mcpServers).map(([name, server]) => describeServer(name, server)),
    ...programs.map((program) => `Check edits with the project's own program: ${program}`),
  ]
}

const answersIn = (home: string, report: Report): StateFile<z.infer<typeof answersSchema>> =>
  openStateFile(join(home, 'trust.json'), { schema: answersSchema, empty: {}, report })

/** The answer goes with a renamed folder, and is not left for whatever takes its place. */
export function moveTrust(home: string, from: string, to: string, report: Report): void {
  const answers = answersIn(home, report)
  if (answers.read()[from])
    answers.update(({ [from]: answer, ...others }) => (answer ? { ...others, [to]: answer } : others))
}

/** An answer holds for one folder and for exactly what was shown, so any change but the person's own asks again. */
export function openTrust(options: { home: string; root: string; programs: () => string[]; report: Report }): Trust {
  const { home, root, programs, report } = options
  const answers = answersIn(home, report)

  function view(project: SettingsFile): TrustView {
    const asks = asksOf(project, programs())
    // Without servers this adds nothing, so an answer from before there were any still holds.
    const servers = Object.entries(project.mcpServers ?? {})
    const fingerprint = hashSync(JSON.stringify([asks, project.hooks, project.languageServers, ...servers]))
    const given = asks.length > 0 ? answers.read()[root] : undefined
    if (given?.fingerprint !== fingerprint) return { status: 'undecided', asks, fingerprint }
    return { status: given.trusted ? 'trusted' : 'declined', asks, fingerprint }
  }

  return {
    view,
    carry(project, edited) {
      const [from, to] = [view(project).fingerprint, view(edited).fingerprint]
      return () => {
        const given = answers.read()[root]
        if (given?.fingerprint === from) answers.update((all) => ({ ...all, [root]: { ...given, fingerprint: to } }))
      }
    },
    answer(project, fingerprint, trusted) {
      if (fingerprint !== view(project).fingerprint) {
        throw new UserError("The project's settings changed while you were reading. Look at them again.")
      }
      answers.update((all) => ({ ...all, [root]: { fingerprint, trusted } }))
    },
  }
}
