import type { McpServerSetting } from './mcp-settings'

const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word))

/** Its command line or its address, with the variables as they were written. */
export const targetOf = (server: McpServerSetting): string =>
  'command' in server ? [server.command, ...(server.args ?? [])].map(quoted).join(' ') : server.url

/** All that the person is asked to trust of a project's server. */
export function describeServer(name: string, server: McpServerSetting): string {
  if ('command' in server) {
    const env = Object.entries(server.env ?? {}).map(([key, value]) => `${quoted(key)}=${quoted(value)} `)
    return `Run the MCP server ${name}: ${env.join('')}${targetOf(server)}`
  }
  const headers = Object.entries(server.headers ?? {}).map(([key, value]) => `, sending ${key}: ${value}`)
  return `Connect to the MCP server ${name}: ${server.url}${headers.join('')}`
}
