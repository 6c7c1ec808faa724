import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { closeSync, openSync, rmSync } from 'node:fs'
import type { Server } from 'node:http'
import { createServer, type AddressInfo, type Socket } from 'node:net'
import { join } from 'node:path'

export interface Proxy {
  /** Its port, when it listens on the machine's loopback. */
  port?: number
  /** What sends one command's requests through the proxy, which the command finds at `port`. */
  variables(port: number, commandId: string): Record<string, string>
  close(): void
}

/** Listens on a Unix socket, or else on loopback. The library loads at the first connection. */
export async function openProxy(options: {
  socket?: { folder: string; name: string }
  hosts: () => string[]
  onRefused: (host: string, commandId: string | undefined) => void
}): Promise<Proxy> {
  const { socket, hosts, onRefused } = options
  const token = randomBytes(16).toString('hex')
  const connections = new Set<Socket>()
  let server: Promise<Server> | undefined
  const listener = createServer({ pauseOnConnect: true, allowHalfOpen: true }, (connection) => {
    connections.add(connection.unref())
    connection.on('close', () => connections.delete(connection)).on('error', () => connection.destroy())
    server ??= import('./proxy-server').then(({ createProxyServer }) => createProxyServer({ token, hosts, onRefused }))
    server.then(
      (proxy) => proxy.emit('connection', connection) && connection.resume(),
      (error: Error) => connection.end(`HTTP/1.1 502 Bad Gateway\r\n\r\nStet's proxy did not load: ${error.message}`),
    )
  })

  // A socket's path holds about a hundred bytes, so its folder goes by a descriptor.
  const folder = socket && openSync(socket.folder, 'r')
  if (socket) rmSync(join(socket.folder, socket.name), { force: true })
  listener.listen(socket ? { path: `/proc/self/fd/${folder}/${socket.name}` } : { host: '127.0.0.1', port: 0 })
  await once(listener, 'listening')
  listener.unref()

  return {
    port: socket ? undefined : (listener.address() as AddressInfo).port,
    variables(port, commandId) {
      const url = `http://srt.${commandId}:${token}@127.0.0.1:${port}`
      const proxies = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: 'localhost,127.0.0.1,::1,0.0.0.0' }
      return {
        ...proxies,
        ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
        GIT_HTTP_PROXY_AUTHMETHOD: 'basic',
        // Some versions of Node warn of it at every start.
        ...(hosts().length > 0 && { NODE_USE_ENV_PROXY: '1' }),
      }
    },
    close() {
      listener.close()
      for (const connection of connections) connection.destroy()
      if (folder !== undefined) closeSync(folder)
    },
  }
}
