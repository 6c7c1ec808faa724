// The protocol's messages over a guest's standard streams.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { Readable, Writable } from 'node:stream'
import { ndJsonStream, type AnyMessage, type Stream } from '@agentclientprotocol/sdk'

export interface WireListener {
  heard(): void
  /** It sent a line that is no message of the protocol. */
  heardNonsense(): void
}

/** The library tells only the other side of a line that it cannot read, by an error that answers no request. */
const isComplaint = (line: Uint8Array): boolean =>
  Buffer.from(line.subarray(0, 40)).toString().startsWith('{"jsonrpc":"2.0","id":null,"error"')

export function openWire({ stdin, stdout }: ChildProcessWithoutNullStreams, listener: WireListener): Stream {
  const input = Writable.toWeb(stdin).getWriter()
  const output = new WritableStream<Uint8Array>({
    write: (line) => (isComplaint(line) ? listener.heardNonsense() : input.write(line)),
  })
  const { readable, writable } = ndJsonStream(output, Readable.toWeb(stdout) as ReadableStream<Uint8Array>)
  const watched = new TransformStream<AnyMessage, AnyMessage>({
    transform(message, controller) {
      // Stet numbers its requests, and the library would print any other id on the terminal as it is.
      if (!('method' in message) && typeof message.id !== 'number') return listener.heardNonsense()
      listener.heard()
      controller.enqueue(message)
    },
  })
  return { writable, readable: readable.pipeThrough(watched) }
}
