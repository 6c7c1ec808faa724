// What a guest is sent: the person's message, and before it what Stet has to tell.
import { pathToFileURL } from 'node:url'
import { join } from 'node:path'
import type { ContentBlock } from '@agentclientprotocol/sdk'
import type { Item } from '../../shared/conversation'
import type { UntoldNotices } from '../agent/loop/agent'
import { mentionedPaths } from '../agent/mentions'
import { recentEntries } from '../agent/notices/changes'
import { wordNotices } from '../agent/notices/wording'
import { cutMiddle, firstLine, reminder } from '../agent/text'
import { hiddenBy } from '../permissions/path-rules'
import type { WorkFolder } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import type { Workspace } from '../workspace/types'
import type { Conversation } from './conversation'
import type { UnsentPrompt } from './log/outbox'

const RECAP_CHARACTERS = 40_000

export const ABOUT_THE_DRAFT =
  'You work in a draft: a private copy of the project. The person reviews what you changed in Stet, and applies it ' +
  'themselves, so do not commit it. What you write in ignored folders or in .git is not applied. Programs that you ' +
  'leave running end with your turn.'

function lineOf(item: Item): string[] {
  if (item.kind === 'user') return [`The person: ${item.text}`]
  if (item.kind === 'reply') return [`You: ${item.text}`]
  if (item.kind !== 'tool') return []
  const { name, summary, status } = item
  return [`Your call: ${name} ${firstLine(summary.subject ?? '', 200)}${status === 'done' ? '' : ' (did not succeed)'}`]
}

/** For a guest that does not remember them. Undefined when there is nothing to tell. */
export function recapOf(items: Item[]): string | undefined {
  const lines = items.flatMap(lineOf)
  if (lines.length === 0) return undefined
  return `This conversation began earlier. So far:\n\n${cutMiddle(lines.join('\n\n'), RECAP_CHARACTERS)}`
}

/** The person's changes, decisions and comments that the guest has not heard of. */
export function untoldToGuest(
  conversation: Conversation,
  folder: Pick<WorkFolder, 'latestEntry'>,
  workspace: Workspace,
  settings: ProjectSettings,
): UntoldNotices {
  const { notes, seenEntry = 0 } = conversation.state
  const entries = recentEntries(workspace, seenEntry).filter(({ id }) => id <= folder.latestEntry())
  const isHidden = hiddenBy(settings.current())
  const changes = wordNotices({
    read: [],
    entries: entries.filter((entry) => entry.author !== 'agent' || entry.conversation !== conversation.id),
    timeline: workspace.timeline,
    conversation: conversation.id,
    isDenied: isHidden,
    isKnown: () => false,
  })
  const ofReview = conversation.review.untoldNotices()
  return {
    texts: [...notes, ...ofReview.texts, ...changes],
    markTold() {
      const seen = entries.at(-1)?.id ?? seenEntry
      conversation.update({ seenEntry: seen, notes: conversation.state.notes.slice(notes.length) })
      conversation.noticeItems.deliver(entries)
      ofReview.markTold()
    },
  }
}

export const noticeBlocks = (notices: string[]): ContentBlock[] =>
  notices.length > 0 ? [reminder(notices.join('\n\n'))] : []

/** A mention goes as a link, which the guest reads with its own tools. `cwd` is where it sees the draft. */
export function promptBlocks(
  { text, images }: Pick<UnsentPrompt, 'text' | 'images'>,
  folder: WorkFolder,
  cwd: string,
): ContentBlock[] {
  const linkTo = (name: string): ContentBlock => ({
    type: 'resource_link',
    name,
    uri: pathToFileURL(join(cwd, name)).href,
  })
  return [
    ...(text.trim() ? [{ type: 'text', text: text.toWellFormed() } as const] : []),
    ...images.map(({ mediaType, data }): ContentBlock => ({ type: 'image', mimeType: mediaType, data })),
    ...mentionedPaths(folder, text).map(linkTo),
  ]
}
