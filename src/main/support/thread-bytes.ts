// A message between threads is copied in one go, which for a huge file stalls the main thread, and its Buffers arrive
// as plain arrays of bytes. So large bytes cross in shared memory, copied in and out a slice at a time.
import { setImmediate } from 'node:timers/promises'

const SLICE_BYTES = 2 * 1024 * 1024

const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype

const isShared = (bytes: Buffer): boolean => bytes.buffer instanceof SharedArrayBuffer

function holdsBytes(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsBytes)
  return value instanceof Uint8Array || (isPlainObject(value) && Object.values(value).some(holdsBytes))
}

/** Reaches through arrays and plain objects, and copies only those that hold bytes. */
function mapBytes(value: unknown, convert: (bytes: Buffer) => Buffer): unknown {
  if (!holdsBytes(value)) return value
  if (value instanceof Uint8Array) return convert(Buffer.from(value.buffer, value.byteOffset, value.byteLength))
  if (Array.isArray(value)) return value.map((item) => mapBytes(item, convert))
  return Object.fromEntries(Object.entries(value as object).map(([key, member]) => [key, mapBytes(member, convert)]))
}

/** Copies each Buffer for which `allocate` gives a new place. */
async function copyBytes<Value>(value: Value, allocate: (bytes: Buffer) => Buffer | undefined): Promise<Value> {
  const copies: [source: Buffer, target: Buffer][] = []
  const result = mapBytes(value, (source) => {
    const target = allocate(source)
    if (target) copies.push([source, target])
    return target ?? source
  })
  for (const [source, target] of copies) {
    for (let at = 0; at < source.length; at += SLICE_BYTES) {
      source.copy(target, at, at, at + SLICE_BYTES)
      await setImmediate()
    }
  }
  return result as Value
}

export const forSending = <Value>(value: Value): Promise<Value> =>
  copyBytes(value, (bytes) =>
    bytes.length <= SLICE_BYTES || isShared(bytes) ? undefined : Buffer.from(new SharedArrayBuffer(bytes.length)),
  )

export const receivedInWorker = <Value>(value: Value): Value => mapBytes(value, (bytes) => bytes) as Value

/** Web Crypto, for one, refuses shared memory, so none is handed on. */
export const receivedFromWorker = <Value>(value: Value): Promise<Value> =>
  copyBytes(value, (bytes) => (isShared(bytes) ? Buffer.allocUnsafeSlow(bytes.length) : undefined))

/** The length of all Buffers and strings in a value, as a measure of the work that it makes. */
export function bytesIn(value: unknown): number {
  if (value instanceof Uint8Array || typeof value === 'string') return value.length
  if (!Array.isArray(value) && !isPlainObject(value)) return 0
  return Object.values(value).reduce<number>((sum, member) => sum + bytesIn(member), 0)
}
