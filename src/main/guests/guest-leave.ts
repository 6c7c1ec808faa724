// Decides what a guest asks leave for: by Stet's rules where they speak, and otherwise by the person.
import type { PermissionOption } from '@agentclientprotocol/sdk'
import { cutMiddle } from '../agent/text'
import { ruleOnCommand } from '../permissions/command-rules'
import type { ConversationPermissions, Verdict } from '../permissions/conversation-permissions'
import type { GuestPlace } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import { UserError } from '../support/errors'
import { denialsOf } from '../tools/files/denied'
import { commandOf, isLookup, isWrite, pathsOf, textOf, titleOf, type CallFacts } from './calls'
import type { Guest } from './guest'
import { rulingOnMcpCall } from './mcp-servers'

const DETAIL_CHARACTERS = 100_000

export interface Leave {
  verdict: Verdict
  /** Unset when the guest offers no answer that fits. */
  option?: PermissionOption
}

const allows = ({ kind }: PermissionOption): boolean => kind === 'allow_once' || kind === 'allow_always'
const refused = (report: string): Verdict => ({ allowed: false, report })

function detailOf(facts: CallFacts): string {
  const input = JSON.stringify(facts.rawInput ?? {}, null, 2)
  const text = textOf(facts)
  // The input of a call that leaves a planning mode is the plan once more.
  const showsInput = input !== '{}' && !(text && facts.kind === 'switch_mode')
  const parts = [text, ...(showsInput ? [input] : pathsOf(facts))]
  return cutMiddle(parts.filter(Boolean).join('\n\n'), DETAIL_CHARACTERS)
}

export class GuestLeave {
  constructor(
    private readonly guest: Pick<Guest, 'title' | 'titlesAreCommands'>,
    /** The names of the MCP servers that it was handed. */
    private readonly servers: string[],
    private readonly place: Pick<GuestPlace, 'pathInDraft' | 'isContained'>,
    private readonly permissions: ConversationPermissions,
    private readonly settings: ProjectSettings,
  ) {}

  async decide(callId: string, facts: CallFacts, options: PermissionOption[], signal: AbortSignal): Promise<Leave> {
    const refusing = options.find(({ kind }) => kind === 'reject_once')
    // Stet never answers "always" by itself, since the guest would then stop asking.
    const allowing = options.find(({ kind }) => kind === 'allow_once')
    const ruled = await this.#byRules(callId, facts, signal).catch((error: unknown) => {
      if (error instanceof UserError) return refused(error.message)
      throw error
    })
    if (ruled && (allowing || !ruled.allowed)) return { verdict: ruled, option: ruled.allowed ? allowing : refusing }

    const answers = options.map((option) => ({ id: option.optionId, label: option.name, allows: allows(option) }))
    const subject = { guest: this.guest.title, title: titleOf(facts), detail: detailOf(facts), answers }
    const answer = await this.permissions.ask(callId, { kind: 'guest-call', ...subject }, signal)
    const option = answer?.kind === 'choose' ? options.find(({ optionId }) => optionId === answer.id) : refusing
    if (option && allows(option)) return { verdict: { allowed: true }, option }
    const reason = answer?.kind === 'decline' ? answer.reason?.trim() : undefined
    const report = `Permission for this call was declined.${reason ? ` Reason: ${reason}` : ''}`
    return { verdict: { allowed: false, report, reason }, option }
  }

  /** The rule that denies an MCP tool, or a command of which only the guest's title may be known. */
  async ruleDenying(facts: CallFacts): Promise<string | undefined> {
    const settings = this.settings.current()
    const command = facts.kind === 'execute' && (commandOf(facts)?.command ?? facts.title)
    const ruling = command
      ? await ruleOnCommand(command, settings.permissions)
      : rulingOnMcpCall(facts, this.servers, settings)
    return ruling?.kind === 'deny' ? ruling.rule : undefined
  }

  #commandOf(facts: CallFacts): ReturnType<typeof commandOf> {
    const { kind, title } = facts
    const isTitled = this.guest.titlesAreCommands && kind === 'execute' && title
    return commandOf(facts) ?? (isTitled ? { command: title, description: textOf(facts) || undefined } : undefined)
  }

  async #byRules(callId: string, facts: CallFacts, signal: AbortSignal): Promise<Verdict | undefined> {
    const { place, permissions, settings } = this
    const ruling = rulingOnMcpCall(facts, this.servers, settings.current())
    if (ruling?.kind === 'deny') return refused(`The rule ${ruling.rule} denies this tool.`)
    if (ruling) return ruling.kind === 'allow' ? { allowed: true } : undefined
    const command = this.#commandOf(facts)
    if (command) {
      const where = {
        isInDraft: true,
        isInGuestSandbox: place.isContained,
        canBeContained: () => Promise.resolve(false),
      }
      return permissions.allowCommand({ callId, ...command, ...where }, signal)
    }
    if (facts.kind === 'execute') {
      const rule = await this.ruleDenying(facts)
      return rule === undefined ? undefined : refused(`The rule ${rule} denies this command.`)
    }
    if (!isWrite(facts) && !isLookup(facts)) return undefined

    const denyingRule = denialsOf(settings, isWrite(facts) ? 'write' : 'read')
    const paths = pathsOf(facts).map((named) => ({ named, inDraft: place.pathInDraft(named) }))
    for (const { named, inDraft = named } of paths) {
      const rule = inDraft ? denyingRule(inDraft) : undefined
      if (rule !== undefined) return refused(`The rule ${rule} denies ${inDraft}.`)
    }
    if (paths.length === 0) return isWrite(facts) && place.isContained ? { allowed: true } : undefined
    const outside = paths.filter(({ inDraft }) => inDraft === undefined)
    if (outside.length > 0 && isWrite(facts)) return undefined
    for (const { named: path } of outside) {
      const verdict = await permissions.allowOutsideRead({ callId, path }, signal)
      if (!verdict.allowed) return verdict
    }
    return { allowed: true }
  }
}
