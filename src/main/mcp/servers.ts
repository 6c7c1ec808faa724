import type { Publish } from '../../shared/contract'
import type { Fetch } from '../network/fetch'
import { serverKeyOf } from '../permissions/mcp-rules'
import type { ProjectSettings } from '../settings/types'
import { UserError, type Report } from '../support/errors'
import { waitAtMost } from '../support/patience'
import { McpServer } from './server'
import { serversInForce, type ServerInForce } from './servers-in-force'

const LOG_NEWS_MS = 200

export interface McpServersOptions {
  root: string
  home: string
  version: string
  settings: Pick<ProjectSettings, 'current'>
  /** Where `${VAR}` is looked up. It may have to wait for the login shell. */
  environment: () => Promise<NodeJS.ProcessEnv>
  fetch: Fetch
  publish: Publish
  report: Report
}

/** The servers of one open project. None starts until something asks for them. */
export class McpServers {
  /** By the part that each has in its tools' names. Of two with the same, the later in the settings is left out. */
  readonly #servers = new Map<string, McpServer>()
  readonly #ending = new Set<Promise<void>>()
  #environment: NodeJS.ProcessEnv | undefined
  #isClosed = false

  constructor(private readonly options: McpServersOptions) {}

  async start(): Promise<void> {
    const { settings, environment } = this.options
    if (Object.keys(settings.current().mcpServers ?? {}).length > 0) this.#environment = await environment()
    this.followSettings()
  }

  /** For another agent, which starts them itself. */
  async inForce(): Promise<ServerInForce[]> {
    const environment = await this.options.environment()
    return serversInForce(this.options.settings.current(), environment)
  }

  /** Starts and stops servers, so that those in force are the ones that run. */
  followSettings(): void {
    if (!this.#environment || this.#isClosed) return
    const inForce = serversInForce(this.options.settings.current(), this.#environment)
    const wanted = new Map<string, ServerInForce>()
    for (const setting of inForce)
      if (!wanted.has(serverKeyOf(setting.name))) wanted.set(serverKeyOf(setting.name), setting)

    for (const key of new Set([...this.#servers.keys(), ...wanted.keys()])) {
      const [running, setting] = [this.#servers.get(key), wanted.get(key)]
      if (JSON.stringify(running?.setting) === JSON.stringify(setting)) continue
      const ended = running && this.#end(running)
      if (setting) this.#servers.set(key, this.#create(setting, ended))
      else this.#servers.delete(key)
      this.options.publish({ type: 'mcp.changed' })
    }
  }

  all(): McpServer[] {
    this.followSettings()
    return [...this.#servers.values()]
  }

  /** By its name, or by its part in its tools' names. */
  find(name: string): McpServer | undefined {
    this.followSettings()
    return this.#servers.get(serverKeyOf(name))
  }

  get(name: string): McpServer {
    const server = this.find(name)
    if (!server) throw new UserError(`There is no MCP server named ${name}.`)
    return server
  }

  /** Starts them, and waits for each until it is that old. So a slow server is waited for only once. */
  async whenStarted(milliseconds: number, signal?: AbortSignal): Promise<void> {
    await this.start()
    const waits = this.all().map(({ createdAt, started }) =>
      waitAtMost(createdAt + milliseconds - Date.now(), started, signal),
    )
    await Promise.all(waits)
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const server of this.#servers.values()) void this.#end(server)
    this.#servers.clear()
    await Promise.all(this.#ending)
  }

  #end(server: McpServer): Promise<void> {
    const ended = server.close().finally(() => this.#ending.delete(ended))
    this.#ending.add(ended)
    return ended
  }

  #create(setting: ServerInForce, after?: Promise<void>): McpServer {
    const { root, home, version, fetch, publish, report } = this.options
    let isNewsDue = false
    function onLogged(): void {
      if (isNewsDue) return
      isNewsDue = true
      setTimeout(() => {
        isNewsDue = false
        publish({ type: 'mcp.logged', name: setting.name })
      }, LOG_NEWS_MS).unref()
    }
    const onChange = (): void => publish({ type: 'mcp.changed' })
    return new McpServer(setting, { root, home, version, fetch, report, onChange, onLogged }, after)
  }
}
