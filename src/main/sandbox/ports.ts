import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type AddressInfo, type Socket } from 'node:net'
import { codeOf } from '../support/errors'
import { readOptional } from '../support/read-optional'
import type { Forward } from './types'

const LISTENING = /^ *\d+: ([0-9A-F]+):([0-9A-F]{4}) \S+ 0A /gm

/** What listens in a process's network, as ports with socat's address for each. */
export function listenersOf(pid: number): Map<number, string> {
  const listeners = new Map<number, string>()
  for (const table of ['tcp6', 'tcp']) {
    const rows = readOptional(`/proc/${pid}/net/${table}`)?.toString() ?? ''
    for (const [, host = '', hex = ''] of rows.matchAll(LISTENING)) {
      const port = parseInt(hex, 16)
      const isIPv6 = table === 'tcp6' && !host.startsWith('0000000000000000FFFF')
      listeners.set(port, isIPv6 ? `TCP6:[::1]:${port}` : `TCP4:127.0.0.1:${port}`)
    }
  }
  return listeners
}

/** Listens on the machine's loopback, and joins each connection to the program that `relay` names at that time. */
export async function openForward(wantedPort: number, relay: () => string[] | undefined): Promise<Forward> {
  const connections = new Set<Socket>()
  const server = createServer({ allowHalfOpen: true }, (connection) => {
    const drop = (): void => void connection.destroy()
    const [file, ...args] = relay() ?? []
    if (!file) return drop()
    const child = spawn(file, args, { cwd: '/', env: {}, stdio: ['pipe', 'pipe', 'ignore'], detached: true })
    for (const emitter of [connection, child, child.stdin, child.stdout] as NodeJS.EventEmitter[])
      emitter.on('error', drop)
    connections.add(connection)
    connection.on('close', () => {
      connections.delete(connection)
      child.stdin.destroy()
      child.stdout.destroy()
    })
    connection.pipe(child.stdin)
    child.stdout.pipe(connection)
  })
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening')
  try {
    await listen(wantedPort)
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE' && codeOf(error) !== 'EACCES') throw error
    await listen(0)
  }
  return {
    port: (server.unref().address() as AddressInfo).port,
    close() {
      server.close()
      for (const connection of connections) connection.destroy()
    },
  }
}
