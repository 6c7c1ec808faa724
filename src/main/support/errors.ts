/** An expected failure whose message is written for the person: it names the cause and the next step. */
export class UserError extends Error {
  override name = 'UserError'
}

/** Takes a failure that no caller waits on. `doing` completes "Stet could not …". */
export type Report = (doing: string, error: unknown) => void

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

/** Nothing is at the path, or a file stands where a folder of it should be. */
export const isMissing = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR'

/** Undefined when `look` throws an error that is expected. */
export function unless<Value>(isExpected: (error: unknown) => boolean, look: () => Value): Value | undefined {
  try {
    return look()
  } catch (error) {
    if (isExpected(error)) return undefined
    throw error
  }
}
