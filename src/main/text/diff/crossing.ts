// A message between threads is copied in one go, which for a huge file stalls the main thread.
// So large bytes cross in shared memory, copied in and out a slice at a time.
import { setImmediate } from 'node:timers/promises'
import { asBuffer } from '../../support/threads'

const SLICE_BYTES = 2 * 1024 * 1024

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

async function mapBytes<Value>(value: Value, convert: (bytes: Buffer) => Buffer | Promise<Buffer>): Promise<Value> {
  if (value instanceof Uint8Array) return (await convert(asBuffer(value))) as Value
  if (!isRecord(value)) return value
  const converted: Record<string, unknown> = {}
  for (const [key, member] of Object.entries(value)) converted[key] = await mapBytes(member, convert)
  return converted as Value
}

async function copyInSlices(source: Buffer, target: Buffer): Promise<Buffer> {
  for (let at = 0; at < source.length; at += SLICE_BYTES) {
    source.copy(target, at, at, at + SLICE_BYTES)
    await setImmediate()
  }
  return target
}

const isShared = (bytes: Buffer): boolean => bytes.buffer instanceof SharedArrayBuffer

export const forSending = <Value>(value: Value): Promise<Value> =>
  mapBytes(value, (bytes) =>
    bytes.length <= SLICE_BYTES || isShared(bytes)
      ? bytes
      : copyInSlices(bytes, Buffer.from(new SharedArrayBuffer(bytes.length))),
  )

/** Buffers arrive as plain arrays of bytes. */
export const receivedInWorker = <Value>(value: Value): Promise<Value> => mapBytes(value, (bytes) => bytes)

/** Web Crypto, for one, refuses shared memory, so none is handed on. */
export const receivedFromWorker = <Value>(value: Value): Promise<Value> =>
  mapBytes(value, (bytes) => (isShared(bytes) ? copyInSlices(bytes, Buffer.allocUnsafeSlow(bytes.length)) : bytes))

export function bytesIn(value: unknown): number {
  if (value instanceof Uint8Array || typeof value === 'string') return value.length
  return isRecord(value) ? Object.values(value).reduce<number>((sum, member) => sum + bytesIn(member), 0) : 0
}
