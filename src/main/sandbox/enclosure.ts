import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Program } from '../support/program'
import { wrapInBubblewrap } from './bubblewrap'
import { tempFolderOf, type Layout } from './layout'
import type { Loan } from './loans'
import { openNamespaces, PROXY_PORT, PROXY_SOCKET } from './namespaces'
import { listenersOf } from './ports'
import { findPrograms } from './programs'
import { openProxy } from './proxy'

/** A started sandbox: the part that differs between Linux and macOS. */
export interface Enclosure {
  /** The prefix under which this process sees its mounts. */
  mountsRoot: string
  /** The /proc that lists its processes alone. */
  processTable?: string
  /** The temporary folder, as commands see it. */
  tempFolder: string
  proxyVariables(commandId: string): Record<string, string>
  wrap(program: Program, layout: Layout, hasNetwork: boolean): Program
  ports(): number[]
  /** The command line that joins its standard streams to a port inside. */
  relayTo(port: number): string[] | undefined
  isAlive(): boolean
  end(): Promise<void>
}

interface Options {
  layersFolder: string
  loans: Loan[]
  network: boolean
  hosts: () => string[]
  onRefused: (host: string, commandId: string | undefined) => void
}

export async function encloseOnLinux({ layersFolder, loans, network, hosts, onRefused }: Options): Promise<Enclosure> {
  const programs = findPrograms()
  mkdirSync(tempFolderOf(layersFolder), { recursive: true })
  const namespaces = await openNamespaces({ programs, layersFolder, loans, network })
  const socket = { folder: layersFolder, name: PROXY_SOCKET }
  const proxy = network
    ? undefined
    : await openProxy({ socket, hosts, onRefused }).catch(async (error: unknown) => {
        await namespaces.end()
        throw error
      })
  const listeners = (): Map<number, string> =>
    network || !namespaces.isAlive() ? new Map<number, string>() : listenersOf(namespaces.pid)
  return {
    mountsRoot: `/proc/${namespaces.pid}/root`,
    processTable: `/proc/${namespaces.pid}/root/proc`,
    tempFolder: '/tmp',
    proxyVariables: (commandId) => proxy?.variables(PROXY_PORT, commandId) ?? {},
    wrap: (program, layout, hasNetwork) => wrapInBubblewrap(program, layout, namespaces.enter(hasNetwork), programs),
    ports: () => [...listeners().keys()].filter((port) => port !== PROXY_PORT).sort((a, b) => a - b),
    relayTo(port) {
      const address = listeners().get(port)
      return address ? [...namespaces.enter(false), programs.socat, '-t', '30', '-,shut-down', address] : undefined
    },
    isAlive: namespaces.isAlive,
    async end() {
      proxy?.close()
      await namespaces.end()
    },
  }
}

export async function encloseOnMacOS({ layersFolder, network, hosts, onRefused }: Options): Promise<Enclosure> {
  const { wrapInSeatbelt } = await import('./seatbelt')
  const tempFolder = tempFolderOf(layersFolder)
  mkdirSync(tempFolder, { recursive: true })
  const aliveFile = join(layersFolder, `alive-${randomUUID()}`)
  writeFileSync(aliveFile, '')
  const proxy = network ? undefined : await openProxy({ hosts, onRefused })
  return {
    mountsRoot: '/',
    tempFolder,
    proxyVariables: (commandId) => (proxy?.port ? proxy.variables(proxy.port, commandId) : {}),
    wrap: (program, layout, hasNetwork) => wrapInSeatbelt(program, layout, { network: hasNetwork, aliveFile }),
    ports: () => [],
    relayTo: () => undefined,
    isAlive: () => true,
    end() {
      proxy?.close()
      rmSync(aliveFile, { force: true })
      return Promise.resolve()
    },
  }
}
