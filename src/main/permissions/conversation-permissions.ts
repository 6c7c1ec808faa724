import { sep } from 'node:path'
import type { Answer, QuestionSubject } from '../../shared/question'
import { isAllowedByRule } from './path-rules'
import type { ProjectSettings } from '../settings/types'
import { ruleOnCommand } from './command-rules'
import type { Questions } from './questions'

export type Verdict = { allowed: true } | { allowed: false; report: string }

/** One conversation's side of permissions. It asks the person where no rule decides. */
export interface ConversationPermissions {
  /** It also waits for staged edits to be settled. */
  allowCommand(call: { callId: string; command: string; description?: string }, signal: AbortSignal): Promise<Verdict>
  allowOutsideRead(call: { callId: string; path: string }, signal: AbortSignal): Promise<Verdict>
}

export interface StagedEdits {
  staged(): Promise<{ size: number }>
  whenSettled(signal: AbortSignal): Promise<{ altered: boolean }>
}

/** What the person allowed for the rest of a conversation. */
export interface Grants {
  commands: Set<string>
  paths: Set<string>
}

const ALLOWED: Verdict = { allowed: true }
const refused = (report: string): Verdict => ({ allowed: false, report })
const denied = (rule: string): Verdict =>
  refused(`The rule ${rule} denies this command. It must not be tried another way.`)

function verdictOf(answer: Answer | undefined, what: string): Verdict {
  if (!answer) return refused(`The turn was stopped before ${what} was allowed.`)
  if (answer.kind === 'allow') return ALLOWED
  const reason = answer.reason?.trim()
  const next = reason ? `Reason: ${reason}` : 'It must not be tried another way without asking.'
  return refused(`Permission for ${what} was declined. ${next}`)
}

export function createConversationPermissions(options: {
  conversation: string
  review: StagedEdits
  grants: Grants
  questions: Questions
  settings: ProjectSettings
}): ConversationPermissions {
  const { conversation, review, grants, questions, settings } = options

  const ask = (callId: string, subject: QuestionSubject, signal: AbortSignal): Promise<Answer | undefined> =>
    questions.ask({ conversation, callId, subject }, signal)

  async function waitForStagedEdits(callId: string, command: string, signal: AbortSignal): Promise<Verdict> {
    if ((await review.staged()).size === 0) return ALLOWED
    const over = new AbortController()
    const waiting = AbortSignal.any([signal, over.signal])
    const answered = ask(callId, { kind: 'staged-edits', command }, waiting)
    const settled = review.whenSettled(waiting)
    try {
      return await Promise.race([
        answered.then((answer) => verdictOf(answer, 'this command')),
        settled.then(({ altered }) =>
          altered
            ? refused('Not run: staged edits were rejected or changed in review. Run it again if it still makes sense.')
            : ALLOWED,
        ),
      ])
    } catch (error) {
      if (signal.aborted) return verdictOf(undefined, 'this command')
      throw error
    } finally {
      over.abort()
    }
  }

  return {
    async allowCommand({ callId, command, description }, signal) {
      const ruling = await ruleOnCommand(command, settings.current().permissions)
      if (ruling.kind === 'deny') return denied(ruling.rule)
      if (ruling.kind === 'ask' && !grants.commands.has(command)) {
        const { suggestedRule } = ruling
        const answer = await ask(callId, { kind: 'command', command, description, suggestedRule }, signal)
        if (answer?.kind !== 'allow') return verdictOf(answer, 'this command')
        // "Always" lives in the saved rule alone, so that removing the rule takes it back.
        if (answer.scope === 'conversation') grants.commands.add(command)
      }
      const verdict = await waitForStagedEdits(callId, command, signal)
      // A rule may have been added while the command waited.
      const latest = await ruleOnCommand(command, settings.current().permissions)
      return latest.kind === 'deny' ? denied(latest.rule) : verdict
    },

    async allowOutsideRead({ callId, path }, signal) {
      if (grants.paths.has(path) || isAllowedByRule(settings.current(), 'Read', path.split(sep).join('/')))
        return ALLOWED
      const answer = await ask(callId, { kind: 'outside-read', path }, signal)
      if (answer?.kind === 'allow' && answer.scope === 'conversation') grants.paths.add(path)
      return verdictOf(answer, `reading ${path} (outside the project)`)
    },
  }
}
