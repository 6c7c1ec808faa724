import type { Handlers } from '../../../shared/command'
import type { reviewCommands } from '../../../shared/review'
import type { Reviews } from '../../review/reviews'
import type { ProjectSettings } from '../../settings/types'

export function reviewHandlers(
  commands: Reviews['commands'],
  root: string,
  settings: ProjectSettings,
): Handlers<typeof reviewCommands> {
  return {
    ...commands,
    'review.openInEditor': async (place) =>
      (await import('../../review/editor')).openInEditor({ root, settings }, place),
  }
}
