import { isRecord } from '../call-input'
import type { Answer } from '../failures'

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    // A proxy's page says no more than its status does.
    return { message: text.trimStart().startsWith('<') ? undefined : text.trim() }
  }
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

/** Reads an error's body, or an error inside a stream, in any of the shapes that servers give it. */
export function answerOf(body: unknown, status?: number, headers?: Headers): Answer {
  const [outer] = [typeof body === 'string' ? parsed(body) : body].flat()
  const inner = isRecord(outer) ? (outer.error ?? outer) : outer
  const { message, detail, type, code, statusCode } = isRecord(inner) ? inner : { message: inner }
  return {
    status: status ?? [statusCode, code].map(Number).find((number) => number >= 400 && number < 600),
    type: textOf(type),
    code: textOf(code),
    message: textOf(message) ?? textOf(detail),
    whole: typeof body === 'string' ? body : JSON.stringify(body),
    headers,
  }
}
