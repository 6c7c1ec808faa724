import type { McpServerSetting } from '../../shared/mcp-settings'
import type { Settings } from '../../shared/settings-schema'

const ANTHROPIC_SECRETS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_CUSTOM_HEADERS']
const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g

interface Common {
  name: string
  timeout?: number
  /** Variables that are unset or kept back, and so stand as they were written. */
  unexpanded: string[]
  /** Values that a log must not show, each with what it shows in their place. */
  secrets: { value: string; standIn: string }[]
}

export interface StdioServer extends Common {
  type: 'stdio'
  command: string
  args: string[]
  env: Record<string, string>
}

export interface HttpServer extends Common {
  type: 'http' | 'sse'
  url: string
  headers: Record<string, string>
  oauth?: Extract<McpServerSetting, { url: string }>['oauth']
}

/** It may hold secrets, so it is for starting the server and never for the window or a log. */
export type ServerInForce = StdioServer | HttpServer

function expanded(
  name: string,
  setting: McpServerSetting,
  valueOf: (name: string) => string | undefined,
): ServerInForce {
  const unexpanded: string[] = []
  const secrets: Common['secrets'] = []
  const expand = (text: string): string =>
    text.replace(VARIABLE, (written, variable: string, fallback?: string) => {
      const value = fallback === undefined ? valueOf(variable) : valueOf(variable) || fallback
      if (value === undefined && !unexpanded.includes(variable)) unexpanded.push(variable)
      if (value && value !== fallback) secrets.push({ value, standIn: `\${${variable}}` })
      return value ?? written
    })
  const expandValues = (record: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(
      Object.entries(record).map(([key, written]) => {
        if (!written.includes('${'))
          secrets.push({ value: written.replace(/^(Bearer|Basic) /i, ''), standIn: `[${key}]` })
        return [key, expand(written)]
      }),
    )

  const common = { name, timeout: setting.timeout, unexpanded, secrets }
  if ('command' in setting) {
    const { command, args = [], env } = setting
    return { ...common, type: 'stdio', command: expand(command), args: args.map(expand), env: expandValues(env) }
  }
  const { type, url, headers, oauth } = setting
  return { ...common, type: type === 'sse' ? type : 'http', url: expand(url), headers: expandValues(headers), oauth }
}

/** The servers in force, with `${VAR}` and `${VAR:-default}` filled in. A model's key counts as unset. */
export function serversInForce(
  { mcpServers = {}, providers = {} }: Pick<Settings, 'mcpServers' | 'providers'>,
  env: NodeJS.ProcessEnv,
): ServerInForce[] {
  const keyVariables = Object.values(providers).flatMap(({ keyVariable }) => keyVariable ?? [])
  const spelled = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name)
  const values = new Map(Object.entries(env).map(([name, value]) => [spelled(name), value]))
  for (const name of [...ANTHROPIC_SECRETS, ...keyVariables]) values.delete(spelled(name))
  const valueOf = (name: string): string | undefined => values.get(spelled(name))
  return Object.entries(mcpServers).map(([name, setting]) => expanded(name, setting, valueOf))
}
