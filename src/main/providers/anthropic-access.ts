import { assertSendable } from './endpoint'
import { ModelError } from './model'

export interface AnthropicAccess {
  baseUrl?: string
  key?: string
  /** In place of a key. */
  token?: string
  /** For a key that belongs to several. */
  workspace?: string
  /** Lines of `Name: value`. */
  headers?: string
}

const HEADER_LINE = /^([\w!#$%&'*+.^`|~-]+)\s*:\s*([\x20-\x7e]*)$/

function customHeadersOf(lines = ''): [name: string, value: string][] {
  return lines.split('\n').flatMap((line, index) => {
    if (!line.trim()) return []
    const [, name, value = ''] = HEADER_LINE.exec(line.trim()) ?? []
    if (name) return [[name.toLowerCase(), value]]
    throw new ModelError(
      'refused',
      `Line ${index + 1} of ANTHROPIC_CUSTOM_HEADERS is not a header such as Name: value.`,
    )
  })
}

/** Each value is checked here, because the error that fetch would give quotes it. */
export function headersOf({ key, token, workspace, headers }: AnthropicAccess, origin: string): Record<string, string> {
  assertSendable(key || token)
  return {
    // The SDK sends the key as a bearer token, and some gateways look only here.
    ...(key && origin !== 'https://api.anthropic.com' && { 'x-api-key': key }),
    ...(workspace?.trim() && { 'anthropic-workspace-id': encodeURI(workspace.trim()) }),
    ...Object.fromEntries(customHeadersOf(headers)),
  }
}
