import type { Handlers } from '../../../shared/command'
import type { questionCommands } from '../../../shared/question'
import type { Permissions } from '../../permissions/permissions'

export function questionHandlers(permissions: Permissions): Handlers<typeof questionCommands> {
  return {
    'question.list': () => permissions.open(),
    'question.answer': ({ id, answer }) => permissions.answer(id, answer),
  }
}
