import type { Handlers } from '../../../shared/command'
import type { reviewCommands } from '../../../shared/review'
import type { Reviews } from '../../review/reviews'
import type { ProjectSettings } from '../../settings/types'

export function reviewHandlers(parts: {
  root: string
  settings: ProjectSettings
  reviews: Reviews
}): Handlers<typeof reviewCommands> {
  const { reviews } = parts
  return {
    async 'review.list'({ conversation }) {
      await reviews.refresh(conversation)
      return reviews.list(conversation)
    },
    'review.files': ({ id }) => reviews.files(id),
    'review.diagnostics': ({ id, path }) => reviews.diagnostics(id, path),
    'review.amend': reviews.amend,
    'review.decide': reviews.decide,
    'review.revert': ({ id }) => reviews.revert(id),
    'review.batch': ({ conversation }) => reviews.batch(conversation),
    'review.batchDiagnostics': ({ conversation, path }) => reviews.batchDiagnostics(conversation, path),
    'review.amendBatch': reviews.amendBatch,
    'review.decideBatch': reviews.decideBatch,
    'review.openInEditor': async (place) => (await import('../../review/editor')).openInEditor(parts, place),
  }
}
