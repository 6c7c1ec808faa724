import { sep } from 'node:path'
import type { ToolItem } from '../../shared/conversation'
import type { Answer, PermissionSubject, QuestionSubject } from '../../shared/question'
import { isAllowedByRule } from './path-rules'
import type { ProjectSettings } from '../settings/types'
import { ruleOnCommand, type CommandRuling } from './command-rules'
import type { Grants } from './grants'
import { ruleOnMcpTool, splitMcpName } from './mcp-rules'
import type { Questions } from './questions'
import type { ReadingPlace } from './read-only-commands'
import { denyRulesFor, ruleOnHost, type Ruling } from './rules'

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
  /** Without it, a command that only reads is asked about like any other. */
  reading?: ReadingPlace
}

export interface McpCall {
  callId: string
  name: string
  input: unknown
  isInDraft: boolean
  isPlanning: boolean
}

/** One conversation's side of permissions. It asks the person where no rule decides. */
export interface ConversationPermissions {
  allowCommand(call: CommandCall, signal: AbortSignal): Promise<{ allowed: true; place: CommandPlace } | Refused>
  allowMcpTool(call: McpCall, signal: AbortSignal): Promise<Verdict>
  allowOutsideRead(call: { callId: string; path: string; tool?: string }, signal: AbortSignal): Promise<Verdict>
  allowHost(call: { callId: string; url: URL }, signal: AbortSignal): Promise<Verdict>
  /** For what no rule can answer. Undefined once the turn is stopped. */
  ask(
    callId: string,
    subject: Exclude<QuestionSubject, PermissionSubject>,
    signal: AbortSignal,
  ): Promise<Answer | undefined>
}

/** Something that runs once a rule, a grant or an answer allows it. */
interface Request {
  callId: string
  /** In words, for a refusal. */
  what: string
  /** What "for this conversation" allows. */
  grant: string[]
  subject: PermissionSubject
  ruling(): Ruling | Promise<Ruling>
}

const ALLOWED: Verdict = { allowed: true }
const refused = (report: string): Refused => ({ allowed: false, report })
const denied = (rule: string, what: string): Refused =>
  refused(`The rule ${rule} denies ${what}. It must not be tried another way.`)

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

  async function decide({ callId, what, grant, subject, ruling }: Request, signal: AbortSignal): Promise<Verdict> {
    async function withoutAsking(): Promise<Verdict | undefined> {
      const ruled = await ruling()
      if (ruled.kind === 'deny') return denied(ruled.rule, what)
      return ruled.kind === 'allow' || grants.has(conversation, grant) ? ALLOWED : undefined
    }
    const known = await withoutAsking()
    if (known) return known
    const isSettled = async (): Promise<boolean> => (await withoutAsking()) !== undefined
    const answer = await questions.ask({ conversation, callId, subject }, signal, isSettled)
    // "Always" lives in the saved rule alone, so that removing the rule takes it back.
    if (answer?.kind === 'allow' && answer.scope === 'conversation') grants.add(conversation, grant)
    if (answer?.kind === 'allow' && answer.scope !== 'once') await questions.closeSettled()
    // A rule may have been added while the question waited.
    const latest = await ruling()
    return latest.kind === 'deny' ? denied(latest.rule, what) : verdictOf(answer, what)
  }

  return {
    ask: (callId, subject, signal) => questions.ask({ conversation, callId, subject }, signal),

    async allowCommand(call, signal) {
      const { callId, command, description, onProject, isInDraft, isInGuestSandbox, reading } = call
      const what = 'this command'
      const place = isInGuestSandbox ? 'guest' : isInDraft && !onProject ? 'draft' : 'project'
      const grant = ['command', place, command]
      // A draft promises to leave the project alone, so no rule lets a command out of it.
      const leavesDraft = isInDraft && onProject
      const canBeContained = !onProject && (await call.canBeContained())
      const isAlwaysContained = isInDraft && canBeContained
      // Where the sandbox takes every command, only a denial matters.
      if (isAlwaysContained && denyRulesFor('Bash', settings.current().permissions).length === 0)
        return { allowed: true, place: 'sandbox' }
      const readingHere = leavesDraft || isAlwaysContained ? undefined : reading
      const byRules = (): Promise<CommandRuling> => ruleOnCommand(command, settings.current().permissions, readingHere)
      const first = await byRules()
      if (first.kind === 'deny') return denied(first.rule, what)
      const isAllowed = grants.has(conversation, grant) || (first.kind === 'allow' && !leavesDraft)
      if (canBeContained && (isInDraft || !isAllowed)) return { allowed: true, place: 'sandbox' }
      if (isAllowed || first.kind === 'reads-only') return { allowed: true, place }

      async function ruling(): Promise<Ruling> {
        const ruled = await byRules()
        return ruled.kind === 'deny' ? ruled : { kind: ruled.kind === 'ask' || leavesDraft ? 'ask' : 'allow' }
      }
      const { part, suggestedRule } = first.kind === 'ask' && !leavesDraft ? first : {}
      const subject = { kind: 'command', command, description, part, suggestedRule, place } as const
      const verdict = await decide({ callId, what, grant, subject, ruling }, signal)
      return verdict.allowed ? { allowed: true, place } : verdict
    },

    allowMcpTool({ callId, name, input, isInDraft, isPlanning }, signal) {
      const { server = '', tool = name } = splitMcpName(name) ?? {}
      function ruling(): Ruling {
        const ruled = ruleOnMcpTool(name, settings.current().permissions)
        // Only the person can say whether it merely reads.
        return isPlanning && ruled.kind === 'allow' ? { kind: 'ask' } : ruled
      }
      const suggestedRule = isPlanning ? undefined : name
      const subject = { kind: 'mcp', server, tool, input: JSON.stringify(input), suggestedRule, isInDraft } as const
      // What was allowed outside a draft is asked again in one, where the question says that it is not contained.
      const grant = ['mcp', isPlanning ? 'plan' : isInDraft ? 'draft' : 'project', name]
      return decide({ callId, what: name, grant, subject, ruling }, signal)
    },

    allowHost: ({ callId, url: { href, host, hostname } }, signal) =>
      decide(
        {
          callId,
          what: `fetching from ${host}`,
          grant: ['host', host],
          subject: { kind: 'host', url: href, host, suggestedRule: `WebFetch(domain:${hostname})` },
          ruling: () => ruleOnHost(hostname, settings.current().permissions),
        },
        signal,
      ),

    allowOutsideRead: ({ callId, path, tool = 'Read' }, signal) =>
      decide(
        {
          callId,
          what: `reading ${path} (outside the project)`,
          grant: ['read', path],
          subject: { kind: 'outside-read', path },
          ruling: () => ({
            kind: isAllowedByRule(settings.current(), tool, path.split(sep).join('/')) ? 'allow' : 'ask',
          }),
        },
        signal,
      ),
  }
}
