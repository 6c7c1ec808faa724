import type { Bridge, CoreEvent, Reply } from '../shared/contract'

type Incoming = { event: CoreEvent } | { id: number; reply: Reply }

const DISCONNECTED =
  'The connection to Stet is closed. Check that stet serve is running, then open the address it printed.'

export function connectWebSocket(): Bridge {
  const token = new URLSearchParams(location.search).get('token') ?? ''
  const socket = new WebSocket(`ws://${location.host}/socket?token=${encodeURIComponent(token)}`)
  const listeners = new Set<(event: CoreEvent) => void>()
  const waiting = new Map<number, (reply: Reply) => void>()
  let lastId = 0

  const emit = (event: CoreEvent): void => [...listeners].forEach((listener) => listener(event))
  const settled = new Promise((resolve) => {
    socket.addEventListener('open', resolve)
    socket.addEventListener('close', resolve)
  })

  socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
    const message = JSON.parse(data) as Incoming
    if ('event' in message) return emit(message.event)
    waiting.get(message.id)?.(message.reply)
    waiting.delete(message.id)
  })
  socket.addEventListener('close', () => {
    waiting.forEach((answer) => answer({ ok: false, message: DISCONNECTED }))
    waiting.clear()
    emit({ type: 'app.disconnected', message: DISCONNECTED })
  })

  return {
    async call(name, input) {
      await settled
      if (socket.readyState !== WebSocket.OPEN) return { ok: false, message: DISCONNECTED }
      const id = ++lastId
      socket.send(JSON.stringify({ id, name, input }))
      return new Promise((resolve) => waiting.set(id, resolve))
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
