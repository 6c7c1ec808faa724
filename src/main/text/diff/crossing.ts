import { asBuffer } from '../../support/threads'

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Makes Buffers again of the bytes in a value that crossed between threads. */
export function withBuffers<Value>(value: Value): Value {
  if (value instanceof Uint8Array) return asBuffer(value) as Value
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withBuffers(member)])) as Value
}

export function bytesIn(value: unknown): number {
  if (value instanceof Uint8Array || typeof value === 'string') return value.length
  return isRecord(value) ? Object.values(value).reduce<number>((sum, member) => sum + bytesIn(member), 0) : 0
}
