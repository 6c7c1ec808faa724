import { codeOf, messageOf, UserError } from '../support/errors'

/** A file is not as the change expected it, so nothing was written. */
export class StaleFileError extends UserError {
  override name = 'StaleFileError'

  constructor(readonly path: string) {
    super(`${path} was changed, replaced or removed in the meantime, so nothing was written.`)
  }
}

const REASONS: Record<string, string> = {
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'there is no room left on the disk',
  EDQUOT: 'there is no room left in your disk quota',
  EFBIG: 'there is no room for it under the limit on file size',
  EBUSY: 'another program holds it open',
  ENAMETOOLONG: 'its name is too long',
}

export const isOutOfRoom = (failure: unknown): boolean =>
  failure instanceof Error && ['ENOSPC', 'EDQUOT'].includes(codeOf(failure.cause) ?? '')

/** Says in plain words why a write failed. */
export function writeFailure(path: string, error: unknown): UserError {
  if (error instanceof UserError) return error
  const reason = REASONS[codeOf(error) ?? ''] ?? messageOf(error)
  return new UserError(`Could not write ${path}: ${reason}. Nothing was changed.`, { cause: error })
}
