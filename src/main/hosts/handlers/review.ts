import type { Handlers } from '../../../shared/command'
import type { reviewCommands } from '../../../shared/review'
import type { Reviews } from '../../review/reviews'
import type { ProjectSettings } from '../../settings/types'

export function reviewHandlers(parts: {
  root: string
  settings: ProjectSettings
  reviews: Reviews
}): Handlers<typeof reviewCommands> {
  return {
    ...parts.reviews.commands,
    'review.openInEditor': async (place) => (await import('../../review/editor')).openInEditor(parts, place),
  }
}
