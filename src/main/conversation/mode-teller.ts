import { modeInWords, planningInWords } from '../agent/mode'
import type { Role } from '../agent/system-prompt'
import type { WorkFolder } from '../review/work-folder'
import type { Conversation } from './conversation'

/** A turn that began on the project stays there, so a change to draft in its course asks about each edit. */
export async function modeTellerOf(conversation: Conversation, folder: WorkFolder, role: Role): Promise<() => string> {
  const sandbox = await folder.sandbox()
  const onProject = (): 'review' | 'acceptEdits' =>
    conversation.state.mode === 'acceptEdits' ? 'acceptEdits' : 'review'
  return () =>
    conversation.state.isPlanning
      ? planningInWords(role)
      : modeInWords(folder.draft === undefined ? onProject() : 'draft', sandbox)
}
