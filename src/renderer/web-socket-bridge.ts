import { createBirpc } from 'birpc'
import type { Bridge, CoreEvent, SocketClient, SocketServer } from '../shared/contract'

const DISCONNECTED =
  'The connection to Stet is closed. Check that stet serve is running, then open the address it printed.'

const RESTARTED = 'Stet was started again, and has a new address. Open the one that stet serve printed last.'
const NOT_RUNNING = 'Nothing answers at this address. Start stet serve, then open the address that it prints.'

/** Loads the page again if it would load. Otherwise the page stays, with all that is typed on it, and this says why. */
export async function reconnect(): Promise<string | undefined> {
  const status = await fetch(location.href, { method: 'HEAD', cache: 'no-store' }).then(
    (response) => response.status,
    () => undefined,
  )
  if (status !== 200) return status === 401 ? RESTARTED : NOT_RUNNING
  location.reload()
  return undefined
}

export function connectWebSocket(): Bridge {
  const token = new URLSearchParams(location.search).get('token') ?? ''
  const socket = new WebSocket(`ws://${location.host}/socket?token=${encodeURIComponent(token)}`)
  const listeners = new Set<(event: CoreEvent) => void>()

  const emit = (event: CoreEvent): void => [...listeners].forEach((listener) => listener(event))
  const settled = new Promise((resolve) => {
    socket.addEventListener('open', resolve)
    socket.addEventListener('close', resolve)
  })
  const rpc = createBirpc<SocketServer, SocketClient>(
    // birpc would drop a listener's error in silence. Thrown from a microtask, it reaches the window.
    { emit: (event) => queueMicrotask(() => emit(event)) },
    {
      post: (text: string) => socket.send(text),
      on: (listener) => socket.addEventListener('message', ({ data }) => listener(data)),
      serialize: JSON.stringify,
      deserialize: JSON.parse,
      timeout: -1,
    },
  )
  socket.addEventListener('close', () => {
    rpc.$close()
    emit({ type: 'app.disconnected', message: DISCONNECTED })
  })

  return {
    async call(name, input, project) {
      await settled
      return rpc.call(name, input, project).catch((error: unknown) => {
        if (rpc.$closed) return { ok: false, message: DISCONNECTED }
        throw error
      })
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
