import type { Handlers } from '../../../shared/command'
import type { draftCommands } from '../../../shared/draft'
import type { Conversations } from '../../conversation/conversations'
import type { Drafting } from '../../review/draft/drafting'
import { UserError } from '../../support/errors'
import type { Terminals } from '../../terminal/terminals'

export function draftHandlers(
  { drafts, opened, checks, walls, usage, sandboxSupport }: Drafting,
  conversations: Pick<Conversations, 'sendAfter' | 'summary'>,
  terminals: Pick<Terminals, 'openShell'>,
): Handlers<typeof draftCommands> {
  return {
    'draft.system': async () => ({ sandbox: await sandboxSupport(), ...usage() }),
    'draft.status': ({ id }) => drafts.status(id),
    'draft.output': ({ id, run }) => drafts.output(id, run),
    'draft.check': async ({ id, command }) => void (await drafts.check(id, command)),
    'draft.stopChecks': ({ id }) => checks.stop(id),
    'draft.requestChanges': (request) =>
      conversations.sendAfter(drafts.get(request.id).conversation, () => drafts.requestChanges(request)),
    'draft.handOverConflicts': ({ id }) =>
      conversations.sendAfter(drafts.get(id).conversation, () => drafts.handOverConflicts(id)),
    async 'draft.openTerminal'({ conversation, size }) {
      const { id } = conversations.summary(conversation)
      return (await terminals.openShell(size, await drafts.holdCopy(id))).info
    },
    'draft.ports': async ({ id }) => (await opened.peek(id)?.copy.sandbox.ports()) ?? [],
    async 'draft.openPort'({ id, port }) {
      const forward = await opened.peek(id)?.copy.sandbox.forward(port)
      if (!forward) throw new UserError('Nothing is running in this draft.')
      return { url: `http://127.0.0.1:${forward.port}/` }
    },
    'draft.openWall': ({ conversation, wall, scope }) => walls.open(conversation, wall, scope),
    'draft.openedWalls': () => walls.ofProject(),
    'draft.closeWall': ({ wall }) => walls.close(wall),
  }
}
