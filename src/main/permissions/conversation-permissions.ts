import { sep } from 'node:path'
import type { ToolItem } from '../../shared/conversation'
import type { GuestQuestion } from '../../shared/guest'
import type { Answer, QuestionSubject } from '../../shared/question'
import { isAllowedByRule } from './path-rules'
import type { ProjectSettings } from '../settings/types'
import { ruleOnCommand } from './command-rules'
import { ruleOnMcpTool, splitMcpName } from './mcp-rules'
import type { Questions } from './questions'

export type Verdict = { allowed: true } | Refused
/** `reason` is the person's own, which `report` holds too. */
type Refused = { allowed: false; report: string; reason?: string }

export type CommandPlace = NonNullable<ToolItem['ranIn']>

export interface CommandCall {
  callId: string
  command: string
  description?: string
  /** The agent asks to run it on the project, uncontained. */
  onProject?: boolean
  isInDraft: boolean
  /** A guest runs it, with the network open. */
  isInGuestSandbox?: boolean
  canBeContained(): Promise<boolean>
}

export interface McpCall {
  callId: string
  name: string
  input: unknown
  isInDraft: boolean
}

/** One conversation's side of permissions. It asks the person where no rule decides. */
export interface ConversationPermissions {
  allowCommand(call: CommandCall, signal: AbortSignal): Promise<{ allowed: true; place: CommandPlace } | Refused>
  allowMcpTool(call: McpCall, signal: AbortSignal): Promise<Verdict>
  allowOutsideRead(call: { callId: string; path: string }, signal: AbortSignal): Promise<Verdict>
  askForGuest(callId: string, subject: GuestQuestion, signal: AbortSignal): Promise<Answer | undefined>
}

/** What the person allowed for the rest of a conversation. */
export interface Grants {
  commands: Set<string>
  paths: Set<string>
  mcpTools: Set<string>
}

const ALLOWED: Verdict = { allowed: true }
const refused = (report: string): Refused => ({ allowed: false, report })
const denied = (rule: string, what = 'command'): Refused =>
  refused(`The rule ${rule} denies this ${what}. It must not be tried another way.`)

function verdictOf(answer: Answer | undefined, what: string): Verdict {
  if (!answer) return refused(`The turn was stopped before ${what} was allowed.`)
  if (answer.kind === 'allow') return ALLOWED
  const reason = answer.kind === 'decline' ? answer.reason?.trim() : undefined
  const next = reason ? `Reason: ${reason}` : 'It must not be tried another way without asking.'
  return { ...refused(`Permission for ${what} was declined. ${next}`), reason }
}

export function createConversationPermissions(options: {
  conversation: string
  grants: Grants
  questions: Questions
  settings: ProjectSettings
}): ConversationPermissions {
  const { conversation, grants, questions, settings } = options

  const ask = (callId: string, subject: QuestionSubject, signal: AbortSignal): Promise<Answer | undefined> =>
    questions.ask({ conversation, callId, subject }, signal)

  return {
    askForGuest: ask,

    async allowCommand(
      { callId, command, description, onProject, isInDraft, isInGuestSandbox, canBeContained },
      signal,
    ) {
      const ruling = await ruleOnCommand(command, settings.current().permissions)
      if (ruling.kind === 'deny') return denied(ruling.rule)
      const place = isInGuestSandbox ? 'guest' : isInDraft && !onProject ? 'draft' : 'project'
      const grant = `${place} ${command}`
      // A draft promises to leave the project alone, so no rule lets a command out of it.
      const leavesDraft = isInDraft && onProject
      const isAllowed = grants.commands.has(grant) || (ruling.kind === 'allow' && !leavesDraft)
      const prefersSandbox = !onProject && (isInDraft || !isAllowed)
      if (prefersSandbox && (await canBeContained())) return { allowed: true, place: 'sandbox' }
      if (isAllowed) return { allowed: true, place }

      const suggestedRule = ruling.kind === 'ask' && !leavesDraft ? ruling.suggestedRule : undefined
      const answer = await ask(callId, { kind: 'command', command, description, suggestedRule, place }, signal)
      const verdict = verdictOf(answer, 'this command')
      if (!verdict.allowed) return verdict
      // "Always" lives in the saved rule alone, so that removing the rule takes it back.
      if (answer?.kind === 'allow' && answer.scope === 'conversation') grants.commands.add(grant)
      // A rule may have been added while the command waited.
      const latest = await ruleOnCommand(command, settings.current().permissions)
      return latest.kind === 'deny' ? denied(latest.rule) : { allowed: true, place }
    },

    async allowMcpTool({ callId, name, input, isInDraft }, signal) {
      const ruling = ruleOnMcpTool(name, settings.current().permissions)
      if (ruling.kind === 'deny') return denied(ruling.rule, 'tool')
      // What was allowed outside a draft is asked again in one, where the question says that it is not contained.
      const grant = `${isInDraft} ${name}`
      if (ruling.kind === 'allow' || grants.mcpTools.has(grant)) return ALLOWED

      const { server = '', tool = name } = splitMcpName(name) ?? {}
      const about = { server, tool, input: JSON.stringify(input), suggestedRule: name, isInDraft }
      const answer = await ask(callId, { kind: 'mcp', ...about }, signal)
      if (answer?.kind === 'allow' && answer.scope === 'conversation') grants.mcpTools.add(grant)
      const latest = ruleOnMcpTool(name, settings.current().permissions)
      return latest.kind === 'deny' ? denied(latest.rule, 'tool') : verdictOf(answer, name)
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
